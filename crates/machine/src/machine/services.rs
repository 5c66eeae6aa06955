//! What a model may ask about the run that it is part of, or add to its record.

use super::context::Machine;
use crate::state::UnknownRounds;

impl Machine<'_> {
    /// Whether inputs are concrete, as in a replay. The program must behave the same either way.
    pub fn is_concrete(&self) -> bool {
        self.mode.oracle.is_some()
    }

    /// Asks whether a model may answer with an unknown value under true facts, where the exact
    /// answer is costly.
    ///
    /// Ask only when that would help. If a violation on such a path does not replay, the search
    /// starts again and the answer is no, as it always is in a concrete run.
    pub fn may_approximate(&mut self) -> bool {
        let may = self.mode.approximates
            && !self.is_concrete()
            && self.state.history.unknown_rounds.count < UnknownRounds::MOST_APPROXIMATE;
        self.state.history.is_approximate |= may;
        self.state.history.stretch.has_approximated |=
            may && self.state.is_in_starting_loop(&self.program);
        may
    }

    /// Lists something that the verdict rests on.
    pub fn note_assumption(&mut self, sentence: &str) {
        if !self.remarks.assumptions.contains(sentence) {
            self.remarks.assumptions.insert(sentence.to_owned());
        }
    }

    /// Appends to the program's standard output. A model need not format anything while `output` is
    /// `None`.
    pub fn print(&mut self, bytes: &[u8]) {
        if let Some(output) = &mut self.mode.output {
            output.extend_from_slice(bytes);
        }
    }
}
