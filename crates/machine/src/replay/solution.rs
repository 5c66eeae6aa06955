//! Turns a symbolic path and a model of its constraints into the inputs of a replay.

use crate::{Machine, Numbering, Oracle, State};
use allpaths_ir::InputInfo;
use allpaths_smt::{Model, Symbol};

/// The inputs of a symbolic path: its choices, and the solver's values for its symbols.
pub struct Solution {
    model: Model,
    numbering: Numbering,
    /// Here and in `choices`, the next one last.
    inputs: Vec<u32>,
    choices: Vec<bool>,
}

impl Solution {
    /// If the state stands for several paths, the model's values for the guards pick one.
    pub fn new(machine: &Machine, state: &State, model: Model) -> Solution {
        let (mut inputs, mut choices) = (Vec::new(), Vec::new());
        let (mut decisions, mut end) = (&state.decisions, state.history.inputs);
        loop {
            choices.extend(decisions.choices.backwards());
            let start = decisions.merge.as_ref().map_or(0, |merge| merge.next_input());
            inputs.extend((start..end).rev());
            let Some(merge) = &decisions.merge else {
                return Solution { model, numbering: machine.mode.numbering, inputs, choices };
            };
            let side = &merge.sides[usize::from(machine.terms.evaluate(merge.guard, &model) == 0)];
            (decisions, end) = (&side.0, side.1);
        }
    }

    fn symbol(&mut self, info: &InputInfo, is_array: bool) -> Option<Symbol> {
        Some(self.numbering.symbol(self.inputs.pop()?, info.scalar.width(), is_array))
    }
}

impl Oracle for Solution {
    fn scalar(&mut self, info: &InputInfo) -> u128 {
        self.symbol(info, false).map_or(0, |symbol| self.model.value(symbol))
    }

    fn choice(&mut self, _: &InputInfo) -> u128 {
        self.choices.pop().unwrap_or(false).into()
    }

    fn elements(&mut self, info: &InputInfo, _length: u64) -> Vec<(u64, u128)> {
        self.symbol(info, true).map(|symbol| self.model.array(symbol)).unwrap_or_default()
    }
}
