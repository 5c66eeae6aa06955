//! Functions that a JVM has built in: class initialisation, reflective access, and methods without
//! bytecode.

use super::{Lowering, calls::Dispatch, earlier::Phase};
use crate::{
    classes::{Class, LinkError, Linked, Member, Method},
    descriptor::{self, Name, OBJECT, REFERENCE},
    globals::{Initialisation, STATUS_SLOT},
    ids::Body,
    load::Origin,
    program::{Native, Program},
};
use allpaths_ir::{Callee, Handler, Instr, Reg};
use cafebabe::MethodAccessFlags;

const BYTECODES: Name = "allpaths/model/Bytecodes";

/// JVMS 5.5, for one thread.
pub(super) fn initialiser<'p>(program: &'p Program, class: &'static Class) -> Linked<Lowering<'p>> {
    let mut lowering = Lowering::generated(
        program,
        Member::new(class.name, "<initialise>", "()V"),
        class.origin,
        0,
    );
    let [done, failed_before, fails] = [(); 3].map(|()| lowering.builder.label());
    lowering.jump_if_status(class, Initialisation::Started, done);
    lowering.jump_if_status(class, Initialisation::Failed, failed_before);
    lowering.set_status(class, Initialisation::Started);
    let phase = if class.origin == Origin::User {
        lowering.enter_phase(Phase::Initialisation)?
    } else {
        None
    };
    let start = lowering.builder.here();
    program
        .classes
        .initialised_before(class)?
        .into_iter()
        .try_for_each(|before| lowering.initialise(before))?;
    if let Some(method) = class.initialiser() {
        lowering.call(
            Callee::Function(program.function_id(Body::Method(method.member))),
            0,
            "V",
        )?;
    }
    lowering.resume_phase(phase)?;
    lowering.builder.bind(done);
    lowering.return_as("V")?;

    lowering.builder.bind(fails);
    let exception = lowering.push_result(REFERENCE);
    lowering.builder.handler(Handler {
        covers: start..done,
        catches: None,
        exception,
        target: fails,
    });
    if class.origin != Origin::User {
        // On a JVM it succeeds, so this is no fault of the program.
        let name = descriptor::source_name(class.name);
        lowering.unsupported(
            format!("{name} cannot be initialised without the JDK's start-up"),
            0,
            "V",
        )?;
    }
    lowering.resume_phase(phase)?;
    lowering.set_status(class, Initialisation::Failed);
    lowering
        .throw_result_of("initialiserFailed", "(Ljava/lang/Throwable;)Ljava/lang/Throwable;")?;

    lowering.builder.bind(failed_before);
    lowering.push_value(program.mirror(class.id));
    lowering
        .throw_result_of("initialiserFailedBefore", "(Ljava/lang/Class;)Ljava/lang/Throwable;")?;
    Ok(lowering)
}

/// `Engine.access`.
pub(super) fn reflected<'p>(
    program: &'p Program,
    class: &'static Class,
    index: usize,
    has_arguments: bool,
) -> Linked<Lowering<'p>> {
    let mut lowering =
        Lowering::generated(program, Member::new(class.name, "<reflect>", ""), class.origin, 2);
    let result = if let Some(field) = class.fields.get(index) {
        let member = field.member;
        if !field.is_static() {
            lowering.push(Reg::at(0), REFERENCE);
        }
        if has_arguments {
            lowering.boxed_argument(0, member.descriptor)?;
            if field.is_static() { lowering.put_static(member) } else { lowering.put_field(member) }
                .map(|()| "V")?
        } else {
            if field.is_static() {
                lowering.get_static(member)
            } else {
                lowering.get_field(member)
            }?;
            member.descriptor
        }
    } else {
        let method = &class.methods[index - class.fields.len()];
        let (dispatch, result) = match method.member.name {
            "<init>" => {
                lowering.new_instance(class.name)?;
                lowering.duplicate(1, 0)?;
                (Dispatch::Special, OBJECT)
            }
            _ if method.is_static() => {
                (Dispatch::Static, descriptor::result(method.member.descriptor))
            }
            _ => {
                lowering.push(Reg::at(0), REFERENCE);
                (Dispatch::Virtual, descriptor::result(method.member.descriptor))
            }
        };
        for (index, parameter) in descriptor::parameters(method.member.descriptor).enumerate() {
            lowering.boxed_argument(index, parameter)?;
        }
        lowering.invoke(dispatch, method.member)?;
        result
    };
    lowering.adapt(result, OBJECT)?;
    lowering.return_as(OBJECT)?;
    Ok(lowering)
}

/// A method that has no bytecode, and no model in Java.
pub(super) fn native<'p>(program: &'p Program, method: &Method) -> Linked<Lowering<'p>> {
    let Member { class, name, descriptor } = method.member;
    let parameters: Vec<_> = descriptor::parameters(descriptor).collect();
    let first = usize::from(!method.is_static());
    let mut lowering =
        Lowering::generated(program, method.member, method.origin, first + parameters.len());
    let result = descriptor::result(descriptor);
    match (class, &parameters[..]) {
        _ if method.flags.contains(MethodAccessFlags::ABSTRACT) => {
            return Err(LinkError::Unusable(format!(
                "{} is abstract, and nothing implements it",
                method.member
            )));
        }
        _ if program.classes.named(class)?.is_proxy() => lowering.call_handler(method.member)?,
        (_, [])
            if matches!(name, "registerNatives" | "initIDs") && method.origin != Origin::User => {}
        ("jdk/internal/misc/Unsafe", [OBJECT, "J", value @ ..])
            if name.starts_with("get") || name.starts_with("put") =>
        {
            (first..)
                .zip(&parameters)
                .for_each(|(index, ty)| lowering.push(Reg::at(index), descriptor::width(ty)));
            lowering.call_native(
                Native::Unsafe(value.first().copied().unwrap_or(result)),
                parameters.len(),
                result,
            )?;
        }
        _ => {
            return Err(LinkError::Unusable(format!(
                "the native method {} has no model",
                method.member
            )));
        }
    }
    lowering.return_as(result)?;
    Ok(lowering)
}

impl Lowering<'_> {
    /// Passes a call of a proxy's method on, with its arguments boxed.
    fn call_handler(&mut self, member: Member) -> Linked<()> {
        let types: Vec<_> = descriptor::parameters(member.descriptor).collect();
        self.push(Reg::at(0), REFERENCE);
        (1..).zip(&types).for_each(|(index, ty)| self.push(Reg::at(index), descriptor::width(ty)));
        self.gather("[Ljava/lang/Object;", types.len(), |lowering, index| {
            lowering.adapt(types[index], OBJECT)
        })?;
        self.push_value(self.program.literal(member.name));
        self.push_value(self.program.literal(member.descriptor));
        let invoke = "(Ljava/lang/Object;[Ljava/lang/Object;Ljava/lang/String;Ljava/lang/String;)\
                      Ljava/lang/Object;";
        self.invoke_static("allpaths/model/Proxies", "invoke", invoke)?;
        self.adapt(OBJECT, descriptor::result(member.descriptor))
    }

    fn set_status(&mut self, class: &Class, status: Initialisation) {
        let (object, value) = (self.statics(class), self.builder.constant(status.into()));
        self.builder.emit(Instr::SetSlot { object, slot: STATUS_SLOT, value });
    }

    fn throw_result_of(&mut self, name: Name, descriptor: Name) -> Linked<()> {
        self.invoke_static(BYTECODES, name, descriptor)?;
        self.pop().map(|[exception]| self.builder.emit(Instr::Throw { exception }))
    }

    fn boxed_argument(&mut self, index: usize, ty: Name) -> Linked<()> {
        self.push(Reg::at(1), REFERENCE);
        self.push_int(index as i32);
        self.get_element(REFERENCE, false)?;
        self.adapt(OBJECT, ty)
    }
}
