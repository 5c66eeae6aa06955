//! What stands in for a call to a function with a contract, and the pieces that it shares with the
//! harness.

use crate::{
    draft::{Draft, Pointers},
    ids::{Callable, Definition, Global, Operation, Purpose},
    link::{Contract, Linker},
    tree::{Body, Expr, LocalId, Node, Repr, Variable},
};
use allpaths_ir::{Callee, InputSource, TypeId};
use std::sync::Arc;

impl Contract {
    /// Has the function's signature. Checks the setup, and runs the abstract.
    pub fn stand_in(&self, linker: &Linker) -> Body {
        let why = match self.body {
            _ if self.is_axiom => Some("is an axiom"),
            None => Some("has no body among the inputs"),
            Some(body) => (linker.contracts.are_assumed && linker.verified != Some(body))
                .then_some("is not verified here"),
        };
        linker
            .learned
            .lock()
            .contract_assumptions
            .extend(why.map(|why| format!("`{}` keeps its contract: it {why}.", self.name)));
        let (at, signature, has_setup) =
            (linker.nowhere(), linker.signature_of(self.declaration), self.has_setup(linker));
        let mut draft = Draft::new(linker, self.name.clone(), at, true);
        let result_address = draft.result_address(signature.result);
        let locals: Vec<_> =
            signature.parameters.iter().map(|repr| draft.parameter(*repr)).collect();
        draft.name_parameters(self, &locals);

        // The body was verified for every value of a parameter, but not for none.
        let (mut code, mut sketch) = (Vec::new(), Vec::new());
        for (local, repr) in locals.iter().zip(&signature.parameters) {
            match repr {
                Repr::Aggregate(_) => draft.forget_variable(&mut sketch, *local),
                _ => code.push(draft.read(*local).convert(Repr::Void)),
            }
        }
        if has_setup || !sketch.is_empty() {
            let sketch = draft.run_setup(self, &locals).after(sketch);
            code.push(draft.attempt(Purpose::Setup(self.id), None, sketch));
        }
        code.extend([
            draft.measure_call(self, &locals),
            draft.check_globals(self),
            draft.forget_errno(),
        ]);
        let function = draft.linker.function(Callable::Abstract(self.id));
        let arguments = locals.iter().map(|local| draft.read(*local)).collect();
        let call = draft.call_defined(&self.name, function, &signature, arguments);
        code.push(draft.give_back(result_address, call));
        draft.finish(code)
    }

    pub fn abstract_body(&self, linker: &Linker) -> Body {
        if let Some(sketch) = self.sketch {
            return linker.unit(sketch.unit).abstract_of(linker, self, sketch.decl);
        }
        let (at, result) = (linker.nowhere(), linker.signature_of(self.declaration).result);
        let mut draft = Draft::new(linker, self.name.clone(), at, true);
        let (result_address, value) =
            (draft.result_address(result), draft.unspecified_result(self));
        let code = vec![draft.give_back(result_address, value)];
        draft.finish(code)
    }

    pub fn setup_body(&self, linker: &Linker) -> Body {
        let sketch = self.sketch.expect("only an annotation has a setup");
        linker.unit(sketch.unit).setup_of(linker, self, sketch.decl)
    }
}

impl Draft<'_> {
    /// The body was verified for every value of a global, but not for none.
    fn check_globals(&mut self, contract: &Contract) -> Expr {
        if self.linker.has_x_file() {
            return Expr::NOTHING;
        }
        let address = |variable: &Definition| {
            Node::Global(self.linker.global(Global::Variable(*variable)), 0)
        };
        let addresses: Vec<_> = contract.variables.iter().map(address).collect();
        let addresses = addresses.into_iter().map(|address| address.of(self.pointer())).collect();
        self.operation(Operation::CheckGlobals, addresses, Repr::Void)
    }

    pub(super) fn run_setup(&mut self, contract: &Contract, parameters: &[LocalId]) -> Expr {
        if !contract.has_setup(self.linker) {
            return Expr::NOTHING;
        }
        let addresses = parameters.iter().map(|parameter| self.address_of(*parameter)).collect();
        Node::Call(Callee::Function(self.linker.function(Callable::Setup(contract.id))), addresses)
            .effect()
    }

    pub(super) fn name_parameters(&mut self, contract: &Contract, locals: &[LocalId]) {
        let unit = self.linker.unit(contract.declaration.unit);
        for (local, decl) in locals.iter().zip(unit.parameters(contract.declaration.decl)) {
            let ty = self.linker.type_id(unit.id, unit.type_of(decl));
            self.name_variable(*local, unit.name(decl), ty);
        }
    }

    /// Puts it in memory, where a trial compares it.
    pub(super) fn name_variable(&mut self, local: LocalId, name: Arc<str>, ty: TypeId) {
        let size = self.linker.describe(ty).size;
        self.body.locals[local.0].variable = Some(Variable { name, ty, size });
        self.address_of(local);
    }

    pub(super) fn forget_variable(&mut self, code: &mut Vec<Expr>, local: LocalId) {
        let Variable { name, ty, size } =
            self.body.locals[local.0].variable.clone().expect("it has been named");
        let (address, place) = (self.address_of(local), self.place_of(local));
        code.push(self.fill(address, Node::Indeterminate.of(Repr::BYTE), size));
        self.make_arbitrary(code, place, &name, ty, Pointers::Opaque(InputSource::Parameter));
    }
}
