//! Calls, and the boxing and casting that generated code does between one signature and another.

use super::{Lowering, result_width};
use crate::{
    classes::{Linked, Member},
    descriptor::{self, Name, OBJECT},
    ids::Body,
    program::Native,
};
use allpaths_ir::{Callee, Instr, Selector};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dispatch {
    Static,
    /// A constructor, or a method of a superclass.
    Special,
    Virtual,
}

impl Lowering<'_> {
    pub(super) fn invoke(&mut self, dispatch: Dispatch, member: Member) -> Linked<()> {
        self.class_id(member.class);
        let arguments = descriptor::parameters(member.descriptor).count()
            + usize::from(dispatch != Dispatch::Static);
        let (first, result) = (self.below(arguments)?, descriptor::result(member.descriptor));
        if self.call_stub(dispatch, member, arguments)?
            || self.call_in_test(member)?
            || self.intrinsic(dispatch, member, arguments)?
        {
            return Ok(());
        }
        if let Some(misfit) = self.misfit_of_call(dispatch, member) {
            return self.unsupported(misfit, arguments, result);
        }
        if dispatch == Dispatch::Static && self.may_initialise(member.class) {
            match self.program.classes.method(member) {
                Ok(method) => self.initialise_users(method.member.class)?,
                Err(error) => return self.unsupported(error, arguments, result),
            }
        }
        if dispatch == Dispatch::Special && member.name != "<init>" {
            self.require_non_null(first);
        }
        let callee = match dispatch {
            Dispatch::Virtual => {
                Callee::Virtual(Selector::at(self.program.selectors.intern(member)))
            }
            _ => Callee::Function(self.program.function_id(Body::Method(member))),
        };
        self.call(callee, arguments, result)
    }

    pub(super) fn invoke_static(
        &mut self,
        class: Name,
        name: Name,
        descriptor: Name,
    ) -> Linked<()> {
        self.invoke(Dispatch::Static, Member::new(class, name, descriptor))
    }

    pub(super) fn call(&mut self, callee: Callee, arguments: usize, result: &str) -> Linked<()> {
        let arguments = self.pop_many(arguments)?;
        let result = result_width(result).map(|width| self.push_result(width));
        self.builder.call(callee, &arguments, result);
        Ok(())
    }

    pub(super) fn call_native(
        &mut self,
        native: Native,
        arguments: usize,
        result: &str,
    ) -> Linked<()> {
        self.call(Callee::Native(self.program.native_id(native)), arguments, result)
    }

    /// Returns the top of the stack, or nothing.
    pub(super) fn return_as(&mut self, result: &str) -> Linked<()> {
        let value = if result == "V" { None } else { Some(self.pop::<1>()?[0]) };
        self.builder.emit(Instr::Return { value });
        Ok(())
    }

    /// Turns the top of the stack from one type into another, as a method handle would. `void`
    /// gives null.
    pub(super) fn adapt(&mut self, from: Name, to: Name) -> Linked<()> {
        match (descriptor::primitive(from), descriptor::primitive(to)) {
            _ if from == to => Ok(()),
            _ if to == "V" => self.pop::<1>().map(drop),
            _ if from == "V" => {
                self.push_null();
                Ok(())
            }
            (Some(_), Some(_)) => self.convert(from, to),
            (Some(primitive), None) => {
                self.invoke_static(primitive.wrapper, "valueOf", primitive.value_of)
            }
            (None, Some(wanted)) => {
                let boxed = descriptor::unboxed(descriptor::class_name(from)).unwrap_or(wanted);
                // An erased type hides which box it is: `Map.Entry::getValue` may give an `Integer`
                // for a `double`.
                let is_any_number =
                    boxed.wrapper != descriptor::class_name(from) && !matches!(to, "Z" | "C");
                let class = if is_any_number { "java/lang/Number" } else { boxed.wrapper };
                self.cast(self.class_id(class))?;
                self.invoke(Dispatch::Virtual, Member::new(class, boxed.unbox.0, boxed.unbox.1))?;
                self.convert(boxed.descriptor, to)
            }
            (None, None) if to == OBJECT => Ok(()),
            (None, None) => self.cast(self.class_id(descriptor::class_name(to))),
        }
    }
}
