//! Sources of inputs for a replay. Each gives zeros once it has run out.

use crate::{Given, Machine, Oracle, machine::Numbering};
use allpaths_ir::InputInfo;
use allpaths_smt::{Model, Symbol};

/// The inputs of a symbolic path: its choices, and the solver's values for its symbols.
pub(crate) struct Solution {
    model: Model,
    numbering: Numbering,
    /// Here and in `choices`, the next one last.
    inputs: Vec<u32>,
    choices: Vec<bool>,
}

impl Solution {
    /// For the running path. If that stands for several, the model's values for the guards pick
    /// one.
    pub fn new(machine: &Machine, model: Model) -> Solution {
        let (mut inputs, mut choices) = (Vec::new(), Vec::new());
        let mut part = (&machine.state.choices, machine.state.history.inputs, &machine.state.merge);
        loop {
            choices.extend(part.0.backwards());
            inputs.extend((part.2.as_ref().map_or(0, |merge| merge.next_input())..part.1).rev());
            let Some(merge) = part.2 else {
                return Solution { model, numbering: machine.numbering, inputs, choices };
            };
            let side = &merge.sides[usize::from(machine.terms.evaluate(merge.guard, &model) == 0)];
            part = (&side.choices, side.inputs, &side.earlier);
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

/// Inputs in the order that the program reads them.
#[derive(Default)]
pub struct Tape(std::vec::IntoIter<Given>);

impl FromIterator<Given> for Tape {
    fn from_iter<I: IntoIterator<Item = Given>>(inputs: I) -> Tape {
        Tape(Vec::from_iter(inputs).into_iter())
    }
}

impl Oracle for Tape {
    fn scalar(&mut self, _: &InputInfo) -> u128 {
        if let Some(Given::Scalar(bits)) = self.0.next() { bits } else { 0 }
    }

    fn elements(&mut self, _: &InputInfo, _length: u64) -> Vec<(u64, u128)> {
        if let Some(Given::Elements { nonzero, .. }) = self.0.next() { nonzero } else { Vec::new() }
    }
}
