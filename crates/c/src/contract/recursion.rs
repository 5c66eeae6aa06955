//! Passes the arguments of each recursive call to the model that shows that recursion ends.

use crate::{
    draft::Draft,
    ids::{Cycle, Operation, Word},
    link::Contract,
    tree::{Expr, LocalId, Repr},
};

impl Draft<'_> {
    /// Remembers the arguments of the function that is verified, if it may call itself.
    pub(super) fn remember_arguments(
        &mut self,
        contract: &Contract,
        parameters: &[LocalId],
    ) -> Expr {
        if !self.linker.may_recur_through(contract) {
            return Expr::NOTHING;
        }
        let stores =
            self.measured_arguments(parameters).into_iter().map(|(word, value)| word.store(value));
        Expr::NOTHING.after(stores.collect())
    }

    /// The step that a call to this function makes, if it can lead back to the one that is
    /// verified.
    pub(super) fn measure_call(&mut self, callee: &Contract, parameters: &[LocalId]) -> Expr {
        if !self.linker.may_recur_through(callee) {
            return Expr::NOTHING;
        }
        // The arguments of another function say nothing.
        let is_direct = callee.body == self.linker.verified;
        let arguments = if is_direct { self.measured_arguments(parameters) } else { Vec::new() };
        let values = arguments
            .into_iter()
            .flat_map(|(word, value)| [word.load(value.repr), value])
            .collect();
        self.operation(Operation::Step(Cycle::Recursion), values, Repr::Void)
    }

    /// Each integer, with the address where its first value is kept.
    fn measured_arguments(&mut self, parameters: &[LocalId]) -> Vec<(Expr, Expr)> {
        let mut arguments = Vec::new();
        for (index, local) in parameters.iter().enumerate() {
            let repr = self.body.locals[local.0].repr;
            if matches!(repr, Repr::Int { .. }) && repr.size() <= self.size().size() {
                arguments.push((self.address_of_word(Word::Argument(index)), self.read(*local)));
            }
        }
        arguments
    }
}
