//! The pieces that annotations, stand-ins and harnesses are all made of.

use super::{Draft, Pointers};
use crate::{
    checks::Check,
    ids::{Cycle, Native, Operation, Purpose},
    link::Contract,
    tree::{Expr, LocalId, Node, Place, Repr},
};
use allpaths_ir::Location;

impl Draft<'_> {
    pub fn operation(&mut self, operation: Operation, arguments: Vec<Expr>, result: Repr) -> Expr {
        self.native(Native::Contract(operation), arguments, result)
    }

    /// Checks that the state is an outcome of the sketch, run from the snapshot or from the state
    /// itself.
    pub fn attempt(&mut self, purpose: Purpose, snapshot: Option<Expr>, sketch: Expr) -> Expr {
        let mut steps = Vec::new();
        let fits = self.operation(Operation::Try(purpose), Vec::from_iter(snapshot), Repr::TRUTH);
        let fits = self.keep(&mut steps, fits);
        let sketch =
            self.operation(Operation::End(purpose), Vec::new(), Repr::Void).after(vec![sketch]);
        steps.push(self.operation(Operation::Enters, Vec::new(), Repr::TRUTH).then(sketch));
        let message = purpose.headline(self.linker);
        self.check(fits, Check::Contract(message.into())).after(steps)
    }

    /// What an abstract returns if it does not say.
    pub fn unspecified_result(&mut self, contract: &Contract) -> Expr {
        let unit = self.linker.unit(contract.declaration.unit);
        let Some(ty) = unit.result_type(contract.declaration.decl) else { return Expr::NOTHING };
        let repr = unit.signature(contract.declaration.decl).result;
        if contract.may_lack_result && repr.width().is_some() {
            return Node::Indeterminate.of(repr);
        }
        let (local, ty, mut steps) =
            (self.temporary(repr), self.linker.type_id(unit.id, ty), Vec::new());
        let place = self.place_of(local);
        self.make_arbitrary(
            &mut steps,
            place,
            &format!("{}()", contract.name),
            ty,
            Pointers::Opaque(self.linker.choices()),
        );
        self.read(local).after(steps)
    }

    /// Makes a call return what an earlier one with the same arguments did.
    pub fn repeatable_call(
        &mut self,
        contract: &Contract,
        arguments: Vec<Expr>,
        call: impl FnOnce(&mut Self, Vec<Expr>) -> Expr,
    ) -> Expr {
        let (signature, mut steps) = (self.linker.signature_of(contract.declaration), Vec::new());
        let mut kept: Vec<_> =
            arguments.into_iter().rev().map(|argument| self.keep(&mut steps, argument)).collect();
        kept.reverse();
        let (value, result) = (call(self, kept.clone()), self.temporary(signature.result));
        let (address, place) = (self.address_of(result), self.place_of(result));
        steps.push(self.assign(place, value));
        let passed = kept
            .into_iter()
            .zip(signature.parameters)
            .map(|(argument, repr)| argument.convert(repr));
        steps.push(self.operation(
            Operation::Recall(contract.id),
            [address].into_iter().chain(passed).collect(),
            Repr::Void,
        ));
        match signature.result {
            Repr::Aggregate(_) => self.read(result),
            scalar => Node::ReadRaw(Place::Local(result)).of(scalar),
        }
        .after(steps)
    }

    /// No contract has to mention `errno`: an abstract or an invariant starts by choosing it.
    pub fn forget_errno(&mut self) -> Expr {
        let errno = self.errno();
        errno.map_or(Expr::NOTHING, |errno| {
            errno.store(self.input("errno", Repr::INT, self.linker.choices()))
        })
    }

    /// Remembers the variables at the start of a round. Gives the code for its end.
    pub fn measure_round(
        &mut self,
        code: &mut Vec<Expr>,
        at: Location,
        variables: &[LocalId],
    ) -> Expr {
        let mut values = Vec::new();
        for &variable in variables {
            let repr = self.body.locals[variable.0].repr;
            if matches!(repr, Repr::Int { .. } | Repr::Pointer(_)) {
                let before = self.temporary(repr);
                let [earlier, now] =
                    [before, variable].map(|local| Node::ReadRaw(Place::Local(local)).of(repr));
                code.push(Place::Local(before).assign(now.clone()));
                values.extend([earlier, now]);
            }
        }
        self.operation(Operation::Step(Cycle::Loop(at)), values, Repr::Void)
    }
}
