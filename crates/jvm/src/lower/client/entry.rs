//! The function that verification starts in.

use crate::{
    classes::Linked,
    client::Form,
    descriptor::{self, STRING},
    entry::{MAIN_WITH_ARGUMENTS, is_main},
    ids::{Kind, Wanted},
    journal::Note,
    lower::{Lowering, earlier::Phase},
    program::Program,
};
use std::sync::Arc;

pub(in crate::lower) fn lower(program: &Program) -> Linked<Lowering<'_>> {
    let (method, client) = (program.entry, program.client());
    let class = program.classes.named(method.member.class)?;
    let (mut lowering, call) =
        (Lowering::of_client(program, "<start>", 0), client.entry_call(class));
    lowering.enter_phase(Phase::Construction)?;
    lowering.change_statics()?;
    if call.form == Form::Virtual {
        lowering.initialise_users(class.name)?;
        let ty = program.text(&descriptor::of_class(class.name));
        match class.method("<init>", "()V").filter(|_| is_main(method)) {
            Some(own) => _ = lowering.perform(&client.invocation(class, own, ty), "", 0, None)?,
            None => {
                lowering.any_value(Wanted { name: "this", ty, kind: Kind::Receiver, depth: 0 })?
            }
        }
    }
    if is_main(method) && method.member.descriptor == MAIN_WITH_ARGUMENTS {
        lowering.command_line()?;
        lowering.note(Note::Invoke(Arc::new(call.clone())))?;
    } else {
        lowering.prepare_call(&call, "", 0)?;
    }
    lowering.note(Note::Statement)?;
    lowering.enter_phase(Phase::Call)?;
    lowering.finish_call(&call)?;
    Ok(lowering)
}

impl Lowering<'_> {
    fn command_line(&mut self) -> Linked<()> {
        let (method, ty) = (self.program.entry, "[Ljava/lang/String;");
        if !self.program.has_unmade_elements {
            self.push_int(0);
            self.new_array(self.program.classes.id(ty))?;
            return self.note(Note::Literal("new String[0]"));
        }
        let name = self.program.text(&method.parameter_name(0));
        if !self.defer(Wanted { name, ty, kind: Kind::Argument, depth: 0 })? {
            self.any_array(name, STRING, ty)?;
        }
        Ok(())
    }
}
