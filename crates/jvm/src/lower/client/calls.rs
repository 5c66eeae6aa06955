//! The calls that the entry's caller makes, and the endless loop of those that come first.
//!
//! A summary skips that loop, and lets each field that can change hold anything (`earlier.rs`). If
//! that gives no proof, the search starts again and makes the calls.

use crate::{
    classes::{Linked, Member},
    client::{Form, Invocation, is_all_users, limit, signature::erasure},
    descriptor::{self, Name, REFERENCE},
    ids::{Body, Wanted},
    journal::Note,
    load::Origin,
    lower::{Lowering, calls::Dispatch, earlier::Phase},
    program::{Native, Program},
};
use allpaths_ir::{Callee, Pc, Reg};
use cafebabe::ClassAccessFlags;
use std::{ops::Range, sync::Arc};

const EARLIER: Name = "allpaths/model/Earlier";
const EARLIER_CALLS: Name = "earlier calls";

impl<'p> Lowering<'p> {
    pub(super) fn of_client(program: &'p Program, name: Name, parameters: usize) -> Self {
        let member = Member { name, ..program.entry.member };
        Lowering::generated(program, member, Origin::User, parameters)
    }

    /// One step of the history of an object, which is its argument, or else of the statics.
    pub(in crate::lower) fn earlier_call(
        program: &'p Program,
        object: Option<Wanted>,
        step: usize,
    ) -> Linked<Self> {
        let history = match object {
            Some(wanted) => program.client().history(wanted.ty)?,
            None => program.client().static_history(),
        };
        let call = &history.steps[step];
        let mut lowering = Lowering::of_client(program, "<call>", object.iter().count());
        if let Some(wanted) = object {
            lowering.push(Reg::at(0), REFERENCE);
            lowering.note(Note::Again(wanted.name))?;
        }
        let prefix = format!("{}.", call.member.name);
        let covers = lowering.perform(call, &prefix, 1, Some(Note::Statement))?;
        lowering.stack.clear();
        lowering.return_as("V")?;
        // Any other failure is that method's own, and no caller goes on from it.
        lowering.catch(covers, &["java/lang/Throwable"]);
        lowering.call_native(Native::Rejects(call.member), 1, "Z")?;
        lowering.assume()?;
        lowering.note(Note::Rejected)?;
        lowering.return_as("V")?;
        Ok(lowering)
    }

    /// Makes the arguments, and then the call. Any receiver is on the stack. Gives the code that
    /// may throw.
    pub(super) fn perform(
        &mut self,
        call: &Invocation,
        prefix: &str,
        depth: u8,
        then: Option<Note>,
    ) -> Linked<Range<Pc>> {
        self.prepare_call(call, prefix, depth)?;
        then.into_iter().try_for_each(|note| self.note(note))?;
        let start = self.builder.here();
        self.finish_call(call)?;
        Ok(start..self.builder.here())
    }

    pub(super) fn prepare_call(
        &mut self,
        call: &Invocation,
        prefix: &str,
        depth: u8,
    ) -> Linked<()> {
        if matches!(call.form, Form::Constructor | Form::InnerConstructor) {
            self.new_instance(call.member.class)?;
            self.duplicate(1, 0)?;
        }
        self.arguments(call, prefix, depth)?;
        self.note(Note::Invoke(Arc::new(call.clone())))
    }

    pub(super) fn finish_call(&mut self, call: &Invocation) -> Linked<()> {
        match call.form {
            Form::Constructor | Form::InnerConstructor => {
                self.invoke(Dispatch::Special, call.member)
            }
            Form::Static => self.invoke(Dispatch::Static, call.member),
            Form::Virtual => self.invoke(Dispatch::Virtual, call.member),
            Form::GetStatic => self.get_static(call.member),
            Form::Set => self.put_field(call.member),
            Form::SetStatic => self.put_static(call.member),
        }
    }

    /// If the calls to come are all that can change the new object, it does not count as old.
    pub(super) fn prepare_history(&mut self, wanted: Wanted, maker: &Invocation) -> Linked<()> {
        if !self.program.classes.has_ages || !self.has_history(wanted) {
            return Ok(());
        }
        let history = self.program.client().history(wanted.ty)?;
        let class = self.program.classes.named(maker.member.class)?;
        let is_new = maker.form == Form::Constructor
            || maker.form == Form::Static && class.flags.contains(ClassAccessFlags::FINAL);
        if !history.is_complete || !is_new {
            return Ok(());
        }
        self.invoke_static(EARLIER, "skipsCalls", "()Z")?;
        self.if_else(|_| Ok(()), |it| it.enter_phase(Phase::Call).map(drop))
    }

    fn has_history(&self, wanted: Wanted) -> bool {
        wanted.depth == 0 && self.program.makes_earlier_calls()
    }

    /// For the object on top of the stack.
    pub(super) fn change_in_any_way(&mut self, wanted: Wanted) -> Linked<()> {
        let class = self.program.classes.named(descriptor::class_name(&erasure(wanted.ty)))?;
        if self.program.classes.has_ages && class.origin == Origin::User && !is_all_users(class) {
            // The fields that it inherits from the JDK have no ages.
            self.limit(limit::OTHER_CHANGES)?;
        }
        if !self.has_history(wanted) {
            return Ok(());
        }
        let steps = self.program.client().history(wanted.ty)?.steps.len();
        let sentence =
            format!("earlier calls on `{}` have returned, or have been rejected", wanted.name);
        self.any_calls(Some(wanted), steps, &sentence)
    }

    pub(super) fn change_statics(&mut self) -> Linked<()> {
        if !self.program.makes_earlier_calls() {
            return Ok(());
        }
        let steps = self.program.client().static_history().steps.len();
        self.any_calls(
            None,
            steps,
            "earlier calls of static methods have returned, or have been rejected",
        )
    }

    fn any_calls(&mut self, object: Option<Wanted>, steps: usize, sentence: &str) -> Linked<()> {
        if steps == 0 {
            return Ok(());
        }
        if self.program.classes.has_ages {
            self.invoke_static(EARLIER, "skipsCalls", "()Z")?;
            self.pop::<1>()?;
        }
        self.repeat(EARLIER_CALLS, |this| {
            this.invoke_static(EARLIER, "beforeCall", "()V")?;
            this.call_native(Native::OneMore(EARLIER_CALLS), 0, "V")?;
            this.rely_on(sentence)?;
            this.any_of(0..steps, &|this, step| {
                object.iter().try_for_each(|_| this.duplicate(1, 0))?;
                let function = this.program.function_id(Body::EarlierCall(object, step));
                this.call(Callee::Function(function), object.iter().count(), "V")
            })
        })
    }
}
