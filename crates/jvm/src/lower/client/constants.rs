//! The classes that are made for an interface. Each method returns one value, so it is as
//! consistent as a real one.

use crate::{
    classes::{Class, Code, Field, Linked, Member, Method},
    client::limit,
    descriptor::{self, Name, REFERENCE},
    load::Origin,
    lower::Lowering,
    program::Program,
};
use allpaths_ir::Reg;
use cafebabe::{FieldAccessFlags, MethodAccessFlags};

/// It has a field for the result of each method.
pub(super) fn class_for(
    program: &Program,
    interface: Name,
    methods: &[Member],
) -> Linked<&'static Class> {
    let (classes, name) = (&program.classes, program.text(&format!("{interface}$$Constant")));
    let field = |method: &Member| Field {
        member: Member::new(
            name,
            method.name,
            Some(descriptor::result(method.descriptor)).filter(|it| *it != "V").unwrap_or("I"),
        ),
        flags: FieldAccessFlags::PRIVATE | FieldAccessFlags::FINAL,
        slot: 0,
        has_age: false,
        constant: None,
    };
    let method = |(slot, method): (u32, &Member)| Method {
        member: Member { class: name, ..*method },
        flags: MethodAccessFlags::PUBLIC,
        origin: Origin::Model,
        code: Code::Constant { slot },
    };
    let mut class = Class {
        interfaces: vec![interface],
        methods: (0..).zip(methods).map(method).collect(),
        fields: methods.iter().map(field).collect(),
        ..classes.bare(name, Origin::Model, Some(classes.named("java/lang/Object")?))
    };
    class.lay_out();
    Ok(classes.define(class))
}

pub(in crate::lower) fn lower<'p>(
    program: &'p Program,
    method: &Method,
    slot: u32,
) -> Linked<Lowering<'p>> {
    let signature = method.member.descriptor;
    let (parameters, result) =
        (1 + descriptor::parameters(signature).count(), descriptor::result(signature));
    let mut lowering = Lowering::generated(program, method.member, method.origin, parameters);
    lowering.limit(limit::OTHER_CALLBACKS)?;
    if result != "V" {
        lowering.push(Reg::at(0), REFERENCE);
        lowering.get_slot(slot, result)?;
    }
    lowering.return_as(result)?;
    Ok(lowering)
}
