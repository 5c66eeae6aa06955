//! Lambdas and method references. Each place that makes one has a class, whose fields hold what it
//! captures.

use super::{Lowering, calls::Dispatch, dynamic::Arguments};
use crate::{
    classes::{Class, Code, Field, Lambda, Linked, Member, Method},
    descriptor::{self, Name, REFERENCE},
    ids::Global,
    program::Program,
};
use allpaths_ir::{Instr, Reg};
use cafebabe::{
    FieldAccessFlags, MethodAccessFlags,
    constant_pool::{BootstrapArgument, LiteralConstant, ReferenceKind},
};

/// `LambdaMetafactory.FLAG_SERIALIZABLE`.
const SERIALIZABLE: i32 = 1;

impl Lowering<'_> {
    /// `call` has the name of the interface's method, and a descriptor from the captures to the
    /// interface.
    pub(super) fn new_lambda(
        &mut self,
        call: Member,
        arguments: Arguments,
        offset: usize,
    ) -> Linked<()> {
        use BootstrapArgument as Argument;
        let [
            Argument::MethodType(erased),
            Argument::MethodHandle(target),
            Argument::MethodType(instantiated),
            more @ ..,
        ] = arguments
        else {
            return Err(self.malformed("a lambda lacks its method"));
        };
        let (mut interfaces, mut descriptors) =
            (vec![descriptor::class_name(descriptor::result(call.descriptor))], vec![&**erased]);
        for (index, argument) in more.iter().enumerate() {
            match argument {
                Argument::ClassInfo(marker) => interfaces.push(marker),
                Argument::MethodType(bridge) => descriptors.push(bridge),
                Argument::LiteralConstant(LiteralConstant::Integer(flags))
                    if index == 0 && flags & SERIALIZABLE != 0 =>
                {
                    interfaces.push("java/io/Serializable");
                }
                _ => {}
            }
        }
        let classes = &self.program.classes;
        let host = classes
            .named(self.member.class)?
            .methods
            .iter()
            .position(|method| method.member == self.member);
        let name = classes.name(classes.id(&format!(
            "{}$$Lambda${}_{offset}",
            self.member.class,
            host.unwrap_or_default()
        )));
        let code = Code::Lambda(Box::leak(Box::new(Lambda { target, instantiated })));
        let method = |descriptor| Method {
            member: Member { class: name, descriptor, ..call },
            flags: MethodAccessFlags::PUBLIC,
            origin: self.origin,
            code,
        };
        let capture = |(index, descriptor)| {
            let member = Member::new(name, format!("arg${}", index + 1).leak(), descriptor);
            Field {
                member,
                flags: FieldAccessFlags::PRIVATE | FieldAccessFlags::FINAL,
                slot: 0,
                has_age: false,
                constant: None,
            }
        };
        let mut class = Class {
            interfaces,
            methods: descriptors.into_iter().map(method).collect(),
            fields: descriptor::parameters(call.descriptor).enumerate().map(capture).collect(),
            ..classes.bare(name, self.origin, Some(classes.named("java/lang/Object")?))
        };
        class.lay_out();
        let (id, captures) = (class.id, class.fields.len());
        let class = classes.define(class);
        // As for any class, the interfaces that have default methods are initialised (JVMS 5.5,
        // step 7).
        self.initialise(class)?;
        if captures == 0 {
            self.push_value(self.program.reference(Global::Singleton(id)));
            return Ok(());
        }
        let first = self.below(captures)?;
        let object = self.push_result(REFERENCE);
        self.builder.emit(Instr::New { dst: object, class: id });
        for (slot, entry) in (0..).zip(self.stack.drain(first..first + captures)) {
            self.builder.emit(Instr::SetSlot { object: object.into(), slot, value: entry.operand });
        }
        Ok(())
    }
}

impl Lambda {
    pub(super) fn lower<'p>(&self, program: &'p Program, method: &Method) -> Linked<Lowering<'p>> {
        let own: Vec<_> = descriptor::parameters(method.member.descriptor).collect();
        let mut lowering =
            Lowering::generated(program, method.member, method.origin, own.len() + 1);
        let target = Member::new(
            &self.target.class_name,
            &self.target.member_ref.name,
            &self.target.member_ref.descriptor,
        );
        let owner: Name = descriptor::of_class(target.class).leak();
        let (dispatch, receiver, result) = match self.target.kind {
            ReferenceKind::InvokeStatic => {
                (Dispatch::Static, None, descriptor::result(target.descriptor))
            }
            ReferenceKind::InvokeSpecial => {
                (Dispatch::Special, Some(owner), descriptor::result(target.descriptor))
            }
            ReferenceKind::NewInvokeSpecial => {
                lowering.new_instance(target.class)?;
                lowering.duplicate(1, 0)?;
                (Dispatch::Special, None, owner)
            }
            _ => (Dispatch::Virtual, Some(owner), descriptor::result(target.descriptor)),
        };
        let captures = &program.classes.named(method.member.class)?.fields;
        for capture in captures {
            lowering.push(Reg::at(0), REFERENCE);
            lowering.get_slot(capture.slot, capture.member.descriptor)?;
        }
        let wanted = receiver
            .into_iter()
            .chain(descriptor::parameters(target.descriptor))
            .skip(captures.len());
        for (index, (instantiated, wanted)) in
            descriptor::parameters(self.instantiated).zip(wanted).enumerate()
        {
            let given = *own
                .get(index)
                .ok_or_else(|| lowering.malformed("a lambda's signatures disagree"))?;
            lowering.push(Reg::at(index + 1), descriptor::width(given));
            lowering.adapt(given, instantiated)?;
            lowering.adapt(instantiated, wanted)?;
        }
        lowering.invoke(dispatch, target)?;
        let own_result = descriptor::result(method.member.descriptor);
        lowering.adapt(result, own_result)?;
        lowering.return_as(own_result)?;
        Ok(lowering)
    }
}
