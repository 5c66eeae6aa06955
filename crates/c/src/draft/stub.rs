//! Calls to a function that `--stub NAME` has taken the body from.

use super::Draft;
use crate::{
    ids::{Definition, Native, Passed, StubCall},
    syntax::TypeRef,
    tree::{Expr, Repr},
};
use allpaths_ir::InputSource;

impl Draft<'_> {
    /// `known` has what the call's own text says of each argument. The prototype overrules its
    /// type.
    pub fn call_stub(
        &mut self,
        stub: Definition,
        arguments: Vec<Expr>,
        known: &[Passed],
        result: Repr,
    ) -> Expr {
        let (unit, mut steps) = (self.linker.unit(stub.unit), Vec::new());
        let (name, declared) = (unit.name(stub.decl), unit.parameter_types(stub.decl));
        let mut order: Vec<_> = arguments.into_iter().enumerate().collect();
        if !self.linker.evaluates_arguments_forwards {
            order.reverse();
        }
        let mut followed = Vec::new();
        for (index, argument) in order {
            let of_prototype = declared.get(index).map(|ty| (stub.unit, *ty));
            let own = known.get(index).copied().unwrap_or_default();
            let passed = Passed { index, ty: of_prototype.or(own.ty), ..own };
            let is_record = |(unit, TypeRef(ty))| self.linker.unit(unit).pointee(ty).is_none();
            match argument.repr {
                Repr::Pointer(_) if !passed.ty.is_some_and(is_record) => {}
                Repr::Aggregate(_) if passed.ty.is_some_and(is_record) => {}
                _ => {
                    steps.push(argument);
                    continue;
                }
            }
            followed.push((passed, self.keep(&mut steps, argument).reinterpret(self.pointer())));
        }
        followed.sort_by_key(|(passed, _)| passed.index);
        steps.push(self.note(format!(
            "`{name}` returns any value, and changes only what its pointers lead to."
        )));
        if unit.never_returns(stub.decl) {
            return self.native(Native::Exit, Vec::new(), Repr::Void).convert(result).after(steps);
        }
        if !followed.is_empty() {
            let (passed, pointers) = followed.into_iter().unzip();
            let call = StubCall { name: name.clone(), passed };
            steps.push(self.native(Native::Overwrite(call.into()), pointers, Repr::Void));
        }
        let own = unit.signature(stub.decl).result;
        let value = self.input(&format!("{name}()"), own, InputSource::Environment);
        // A replay knows the input by its name, so no variable may lend it another.
        let value = if own == Repr::Void { value } else { self.keep(&mut steps, value) };
        value.convert(result).after(steps)
    }
}
