//! The implicit `toString`, `hashCode` and `equals` of a record, over its instance fields in order.

use super::{
    Lowering,
    conditions::{Relation, Sides, Test},
};
use crate::{
    classes::{Class, Field, Linked, Member},
    descriptor::{self, REFERENCE},
    program::{Native, Program},
};
use allpaths_ir::{BinaryOp, Reg};

const OBJECTS: &str = "java/util/Objects";

pub(super) fn lower(program: &Program, member: Member) -> Linked<Lowering<'_>> {
    let class = program.classes.named(member.class)?;
    let parameters = descriptor::parameters(member.descriptor).count();
    let mut lowering = Lowering::generated(program, member, class.origin, parameters);
    let fields: Vec<_> = class.fields.iter().filter(|field| !field.is_static()).collect();
    match (member.name, parameters) {
        ("toString", 1) => lowering.record_text(class, &fields)?,
        ("hashCode", 1) => lowering.record_hash(&fields)?,
        ("equals", 2) => lowering.record_equality(class, &fields)?,
        _ => return Err(lowering.malformed("no such method of a record")),
    }
    lowering.return_as(descriptor::result(member.descriptor))?;
    Ok(lowering)
}

impl Lowering<'_> {
    fn component(&mut self, parameter: usize, field: &Field) -> Linked<()> {
        self.push(Reg::at(parameter), REFERENCE);
        self.get_field(field.member)
    }

    fn record_text(&mut self, class: &Class, fields: &[&Field]) -> Linked<()> {
        let units = |text: &str| text.encode_utf16().collect::<Vec<_>>();
        let simple_name = class.inner_name().or(class.name.rsplit('/').next()).unwrap_or_default();
        let mut pieces = 0;
        self.append_text(&mut pieces, &units(&format!("{simple_name}[")))?;
        for (index, field) in fields.iter().enumerate() {
            let separator = if index == 0 { "" } else { ", " };
            self.append_text(&mut pieces, &units(&format!("{separator}{}=", field.member.name)))?;
            self.component(0, field)?;
            self.append(&mut pieces, field.member.descriptor)?;
        }
        self.append_text(&mut pieces, &units("]"))
    }

    fn record_hash(&mut self, fields: &[&Field]) -> Linked<()> {
        self.push_int(0);
        for field in fields {
            self.push_int(31);
            self.binary(BinaryOp::Mul)?;
            self.component(0, field)?;
            match descriptor::primitive(field.member.descriptor) {
                Some(found) => self.invoke_static(
                    found.wrapper,
                    "hashCode",
                    format!("({})I", found.descriptor).leak(),
                )?,
                None => self.invoke_static(OBJECTS, "hashCode", "(Ljava/lang/Object;)I")?,
            }
            self.binary(BinaryOp::Add)?;
        }
        Ok(())
    }

    fn record_equality(&mut self, class: &Class, fields: &[&Field]) -> Linked<()> {
        let (differs, is_zero) = (self.builder.label(), Test(Relation::Eq, Sides::Zero));
        self.push(Reg::at(1), REFERENCE);
        self.call_native(Native::InstanceOf(class.id), 1, "Z")?;
        self.jump_if(is_zero, differs)?;
        for field in fields {
            self.component(0, field)?;
            self.component(1, field)?;
            let test = match field.member.descriptor {
                "F" => self
                    .invoke_static("java/lang/Float", "compare", "(FF)I")
                    .map(|()| is_zero.negated())?,
                "D" => self
                    .invoke_static("java/lang/Double", "compare", "(DD)I")
                    .map(|()| is_zero.negated())?,
                other if descriptor::primitive(other).is_some() => {
                    Test(Relation::Ne, Sides::Integers(descriptor::width(other)))
                }
                _ => self
                    .invoke_static(OBJECTS, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z")
                    .map(|()| is_zero)?,
            };
            self.jump_if(test, differs)?;
        }
        self.push_int(1);
        self.return_as("Z")?;
        self.builder.bind(differs);
        self.push_int(0);
        Ok(())
    }
}
