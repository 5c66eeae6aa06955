//! What a field holds when earlier calls may have changed it. `lower/earlier.rs` says when this is
//! asked.

use super::call::give;
use crate::{
    classes::{Change, Field, UNCONSTRUCTED},
    client::limit,
    descriptor,
    program::Call,
};
use allpaths_ir::{CompareOp, Value, Width};
use allpaths_machine::{Effect, Step, Stop};

const EARLIER: &str = "allpaths/model/Earlier";

impl Call<'_, '_> {
    pub(super) fn earlier_value(&mut self, field: &Field) -> Step<Effect> {
        let (program, holder, ty) = (self.program, self.arguments[0], field.member.descriptor);
        let (value, age) = (
            self.machine.get_slot(holder, field.slot)?,
            self.machine.get_slot(holder, field.slot + 1)?,
        );
        if program.has_made_all_changes_to(field) && !self.machine.mode.approximates {
            return give(value);
        }
        let is_unconstructed = self.machine.compare(
            CompareOp::Eq,
            age,
            Value::int(Width::W32, UNCONSTRUCTED as u64),
        )?;
        let is_constructed = !self.machine.decide(is_unconstructed)?;
        let member = field.member;
        let reason = format!("a summary cannot tell what earlier calls leave in `{member}`");
        if let Some(primitive) = descriptor::primitive(ty) {
            if self.machine.may_approximate() {
                let any = self.machine.unknown(primitive.scalar.width());
                return give(self.machine.resize(
                    any,
                    descriptor::width(ty),
                    primitive.scalar.is_signed(),
                )?);
            } else if !is_constructed {
                return Err(Stop::unsupported(reason));
            }
            self.note_limit(limit::OTHER_CHANGES);
            return give(value);
        }
        let mut arguments = vec![value, program.literal(&reason)];
        if is_constructed && program.classes.change_of(field)? == Change::Contents {
            let signature = "(Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/Object;";
            return Ok(program.model_call(EARLIER, "shared", signature, arguments));
        }
        let class = program.mirror(program.classes.id(descriptor::class_name(ty)));
        arguments.extend([class, Value::int(Width::W32, is_constructed.into())]);
        let signature =
            "(Ljava/lang/Object;Ljava/lang/String;Ljava/lang/Class;Z)Ljava/lang/Object;";
        Ok(program.model_call(EARLIER, "replaced", signature, arguments))
    }
}
