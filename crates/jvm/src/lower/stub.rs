//! What runs in the place of a method that the user has replaced with `--stub`.

use super::{Lowering, calls::Dispatch};
use crate::{
    classes::{Linked, Member, Method},
    descriptor::{self, Name, OBJECT, REFERENCE, STRING},
    ids::Body,
    load::Origin,
    program::Program,
};
use allpaths_ir::{Callee, CompareOp, InputSource, Instr, Reg, Width};
use cafebabe::ClassAccessFlags;

const STUBS: Name = "allpaths/model/Stubs";

pub(super) fn lower<'p>(program: &'p Program, method: &Method) -> Linked<Lowering<'p>> {
    let member = method.member;
    let receiver = (!method.is_static()).then_some(OBJECT);
    let types: Vec<_> =
        receiver.into_iter().chain(descriptor::parameters(member.descriptor)).collect();
    let mut lowering = Lowering::generated(program, member, Origin::User, types.len());
    let result = descriptor::result(member.descriptor);
    if let Some(other) = program.stubs.of(method).flatten() {
        lowering.rely_on(&format!("`{other}` is called in the place of `{member}`"))?;
        let skipped = types.len() - descriptor::parameters(other.descriptor).count();
        for (index, ty) in types.iter().enumerate().skip(skipped) {
            lowering.push(Reg::at(index), descriptor::width(ty));
        }
        lowering.invoke(Dispatch::Static, other)?;
    } else {
        lowering.rely_on(&format!(
            "`{member}` throws nothing, and changes only the arrays of numbers that it is given"
        ))?;
        for (index, ty) in types.iter().enumerate().filter(|(_, ty)| is_array_of_numbers(ty)) {
            lowering.push(Reg::at(index), descriptor::width(ty));
            let name = format!(
                "{} writes its argument {}",
                member.name,
                index + 1 - receiver.iter().len()
            );
            lowering.push_value(program.literal(&name));
            lowering.invoke_static(
                STUBS,
                "overwrite",
                "(Ljava/lang/Object;Ljava/lang/String;)V",
            )?;
        }
        lowering.any_result(member, result)?;
    }
    lowering.return_as(result)?;
    Ok(lowering)
}

fn is_array_of_numbers(ty: &str) -> bool {
    matches!(ty, "[B" | "[C" | "[S" | "[I" | "[J" | "[F" | "[D")
}

impl Lowering<'_> {
    /// Tells whether the call is one of the user's that goes to a stub.
    pub(super) fn call_stub(
        &mut self,
        dispatch: Dispatch,
        member: Member,
        arguments: usize,
    ) -> Linked<bool> {
        let Program { stubs, classes, .. } = self.program;
        if self.origin != Origin::User || !stubs.may_replace(member.name) {
            return Ok(false);
        }
        let Ok(method) = classes.method(member) else { return Ok(false) };
        if stubs.of(method).is_none() || stubs.replaces_body(method) {
            return Ok(false);
        }
        if dispatch != Dispatch::Static {
            self.require_non_null(self.below(arguments)?);
        }
        let stub = Callee::Function(self.program.function_id(Body::Stub(method.member)));
        self.call(stub, arguments, descriptor::result(member.descriptor))?;
        Ok(true)
    }

    fn any_result(&mut self, member: Member, ty: Name) -> Linked<()> {
        if ty == "V" {
            return Ok(());
        }
        let (name, source) = (format!("{}()", member.name), InputSource::Environment);
        if descriptor::primitive(ty).is_some() {
            return self.input(name.into(), ty, source);
        }
        self.return_null_if(format!("{name} == null"))?;
        let classes = &self.program.classes;
        let class = descriptor::class_name(ty);
        if ty == STRING || is_array_of_numbers(ty) {
            self.input(name.into(), ty, source)
        } else if let Some(primitive) = descriptor::unboxed(class) {
            self.input(name.into(), primitive.descriptor, source)?;
            self.adapt(primitive.descriptor, ty)
        } else if classes.named(class).is_ok_and(|it| it.flags.contains(ClassAccessFlags::ENUM)) {
            self.input(format!("{name}.ordinal()").into(), "I", source)?;
            self.push_value(self.program.mirror(classes.id(class)));
            self.invoke_static(STUBS, "constant", "(ILjava/lang/Class;)Ljava/lang/Object;")
        } else {
            let class = descriptor::source_name(class);
            let why = format!("a stub cannot make a {class}: pass --stub {member}=Class.method");
            self.unsupported(why, 0, ty)
        }
    }

    fn return_null_if(&mut self, input: String) -> Linked<()> {
        self.input(input.into(), "Z", InputSource::Environment)?;
        let ([lhs], rhs) = (self.pop()?, self.builder.int(Width::W32, 0));
        let target = self.builder.label();
        self.builder.emit(Instr::Branch { op: CompareOp::Eq, width: Width::W32, lhs, rhs, target });
        let value = Some(self.builder.int(REFERENCE, 0));
        self.builder.emit(Instr::Return { value });
        self.builder.bind(target);
        Ok(())
    }
}
