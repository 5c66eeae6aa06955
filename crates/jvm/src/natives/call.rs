//! What every model needs: its results, and common questions about its arguments.

use crate::{descriptor::REFERENCE, program::Call};
use allpaths_frontend::Property;
use allpaths_ir::{ClassId, Value, Width};
use allpaths_machine::{Effect, Reason, Step};

pub(super) const NOTHING: Step<Effect> = Ok(Effect::Return(None));
pub(super) const NULL: Value = Value::int(REFERENCE, 0);

pub(super) fn give(value: Value) -> Step<Effect> {
    Ok(Effect::Return(Some(value)))
}

pub(super) fn int(number: impl Into<i64>) -> Step<Effect> {
    give(Value::int(Width::W32, number.into() as u64))
}

pub(super) fn truth(holds: bool) -> Step<Effect> {
    int(holds)
}

impl Call<'_, '_> {
    /// The path goes on with one case of `what`.
    pub(super) fn narrow(&mut self, what: &str) {
        if self.program.property == Property::Default {
            self.machine.leave_gap(Reason::Unsupported(format!(
                "the result may depend on {what}, and one case was tried"
            )));
        } else {
            self.machine.note_assumption(&format!("nothing depends on {what}"));
        }
    }

    /// Faults on null.
    pub(super) fn class_of(&mut self, reference: Value) -> Step<ClassId> {
        let id = self.machine.referent(reference)?;
        Ok(self.machine.object(id)?.class)
    }

    pub(super) fn is_instance(&mut self, reference: Value, of: ClassId) -> Step<bool> {
        let class = self.class_of(reference)?;
        Ok(self.program.classes.is_subtype(class, of)?)
    }

    pub(super) fn allocate(&mut self, object: allpaths_machine::Object) -> Value {
        let id = self.machine.allocate(object);
        self.machine.pointer_to(id)
    }
}
