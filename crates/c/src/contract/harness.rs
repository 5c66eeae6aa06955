//! The program that verifies one function against its contract.
//!
//! After the setup it splits. One side runs the abstract, so that a caller never meets a fault in
//! it. The other runs the body, and then tries the abstract against what the body has done.

use crate::{
    draft::{Draft, Moment},
    ids::{Callable, Definition, Native, Operation, Purpose},
    link::{Contract, Linker},
    tree::{Body, Expr, LocalId, Repr},
};
use allpaths_ir::InputSource;

impl Contract {
    pub fn harness(&self, linker: &Linker, body: Definition) -> Body {
        let (at, signature, has_setup) =
            (linker.location_of(body), linker.signature_of(body), self.has_setup(linker));
        let unit = linker.unit(self.declaration.unit);
        let mut draft = Draft::new(linker, "<start>".into(), at, true);
        let mut code = vec![draft.operation(Operation::Begin, Vec::new(), Repr::Void)];
        if self.is_main() {
            code.push(draft.constructors());
        }
        code.push(draft.forget_errno());
        self.variables.iter().for_each(|variable| draft.forget_global(&mut code, *variable));

        let locals: Vec<_> =
            signature.parameters.iter().map(|repr| draft.temporary(*repr)).collect();
        draft.name_parameters(self, &locals);
        for (local, decl) in locals.iter().zip(unit.parameters(self.declaration.decl)) {
            if !self.sketch.is_some_and(|sketch| unit.is_set_up(sketch.decl, decl)) {
                draft.forget_variable(&mut code, *local);
            }
        }
        code.push(draft.run_setup(self, &locals));
        code.push(draft.operation(Operation::SetUp, Vec::new(), Repr::Void));
        code.push(draft.remember_arguments(self, &locals));

        if self.sketch.is_some() {
            let side = draft.side(self, Callable::Abstract(self.id), &locals);
            code.push(draft.input("the abstract runs", Repr::TRUTH, InputSource::Case).then(side));
        }
        // Memory that the setup leaves open may be uninitialised, which shows every use of it. Or
        // it may hold anything, which shows every change to it. An integer that is wide enough can
        // lead to it as a pointer does.
        let pointer_size = draft.pointer().size();
        let may_be_open = |repr: &Repr| {
            matches!(repr, Repr::Aggregate(_)) || (has_setup && repr.size() >= pointer_size)
        };
        if (self.sketch.is_some() && signature.parameters.iter().any(may_be_open))
            || (has_setup && !self.variables.is_empty())
        {
            let is_filled = draft.input(
                "memory that the setup leaves open holds values",
                Repr::TRUTH,
                InputSource::Case,
            );
            let fill = draft.operation(Operation::FillGaps, Vec::new(), Repr::Void);
            code.push(is_filled.negated().choose(Expr::NOTHING, fill));
        }
        code.push(draft.side(self, Callable::Defined(body), &locals));
        draft.finish(code)
    }
}

impl Draft<'_> {
    /// They get a path of their own, since `main` is verified for any values of the globals.
    fn constructors(&mut self) -> Expr {
        let calls = self.hooks(Moment::Start);
        if calls.is_empty() {
            return Expr::NOTHING;
        }
        let side = self.native(Native::Exit, Vec::new(), Repr::Void).after(calls);
        self.input("the constructors run", Repr::TRUTH, InputSource::Case).then(side)
    }

    /// Runs the abstract or the body, and ends the path.
    fn side(&mut self, contract: &Contract, callable: Callable, parameters: &[LocalId]) -> Expr {
        let (unit, is_body) =
            (self.linker.unit(contract.declaration.unit), matches!(callable, Callable::Defined(_)));
        self.open_scope();
        let result = unit.result_type(contract.declaration.decl).map(|ty| {
            let (local, ty) = (
                self.temporary(unit.signature(contract.declaration.decl).result),
                self.linker.type_id(unit.id, ty),
            );
            self.name_variable(local, format!("{}()", contract.name).into(), ty);
            local
        });
        // It is live up to the exit, so the setup's blocks never count as lost: the caller may well
        // point to them.
        let (mut steps, snapshot) =
            (Vec::new(), self.operation(Operation::Snapshot, Vec::new(), self.pointer()));
        let snapshot = self.keep(&mut steps, snapshot);
        if !is_body {
            steps.push(self.forget_errno());
        }
        steps.push(self.run(contract, callable, parameters, result));
        if is_body {
            let errno = self.forget_errno();
            let sketch = self
                .run(contract, Callable::Abstract(contract.id), parameters, result)
                .after(vec![errno]);
            steps.push(self.attempt(Purpose::Return, Some(snapshot.clone()), sketch));
        }
        let exit = if is_body && contract.is_main() {
            self.exit(vec![snapshot])
        } else {
            self.native(Native::Exit, vec![snapshot], Repr::Void)
        };
        self.close_scope(exit.after(steps))
    }

    fn run(
        &mut self,
        contract: &Contract,
        callable: Callable,
        parameters: &[LocalId],
        result: Option<LocalId>,
    ) -> Expr {
        let (function, signature) =
            (self.linker.function(callable), self.linker.signature_of(contract.declaration));
        self.open_scope();
        let arguments = parameters.iter().map(|parameter| self.read(*parameter)).collect();
        let mut call = self.call_defined(&contract.name, function, &signature, arguments);
        if let Some(result) = result {
            let place = self.place_of(result);
            call = self.assign(place, call);
        }
        self.close_scope(call.convert(Repr::Void))
    }
}
