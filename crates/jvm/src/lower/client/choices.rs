//! The control flow of the entry's caller.

use crate::{
    classes::Linked,
    descriptor::{Name, REFERENCE},
    journal::Note,
    lower::{
        Lowering,
        conditions::{Relation, Sides, Test},
    },
    program::Native,
};
use allpaths_ir::{Handler, InputSource, Instr, Pc};
use std::ops::Range;

pub(super) const IS_ZERO: Test = Test(Relation::Eq, Sides::Zero);

impl Lowering<'_> {
    pub(super) fn note(&mut self, note: Note) -> Linked<()> {
        self.call_native(Native::Note(note), 0, "V")
    }

    /// A path that comes here turns a proof into a bound.
    pub(in crate::lower) fn limit(&mut self, what: Name) -> Linked<()> {
        self.call_native(Native::Limit(what), 0, "V")
    }

    pub(super) fn end_path(&mut self) -> Linked<()> {
        self.push_int(0);
        self.assume()
    }

    /// Pops a condition. Neither side changes the stack.
    pub(super) fn if_else(
        &mut self,
        yes: impl FnOnce(&mut Self) -> Linked<()>,
        no: impl FnOnce(&mut Self) -> Linked<()>,
    ) -> Linked<()> {
        let [otherwise, done] = [(); 2].map(|()| self.builder.label());
        let initialised = self.initialised.len();
        self.jump_if(IS_ZERO, otherwise)?;
        yes(self)?;
        self.initialised.truncate(initialised);
        self.builder.jump(done);
        self.builder.bind(otherwise);
        no(self)?;
        self.initialised.truncate(initialised);
        self.builder.bind(done);
        Ok(())
    }

    /// The same where each side pushes a reference.
    pub(super) fn either(
        &mut self,
        yes: impl FnOnce(&mut Self) -> Linked<()>,
        no: impl FnOnce(&mut Self) -> Linked<()>,
    ) -> Linked<()> {
        let dst = self.builder.reg();
        let finish =
            |this: &mut Self| this.pop().map(|[src]| this.builder.emit(Instr::Move { dst, src }));
        self.if_else(
            |it| yes(it).and_then(|()| finish(it)),
            |it| no(it).and_then(|()| finish(it)),
        )?;
        self.push(dst, REFERENCE);
        Ok(())
    }

    /// Pushes an input that says whether the sentence is true.
    pub(super) fn ask(&mut self, sentence: String) -> Linked<()> {
        self.input(sentence.into(), "Z", InputSource::Case)
    }

    /// Runs `one` for one of the numbers. The choices need no solver.
    pub(super) fn any_of(
        &mut self,
        numbers: Range<usize>,
        one: &dyn Fn(&mut Self, usize) -> Linked<()>,
    ) -> Linked<()> {
        if numbers.len() == 1 {
            return one(self, numbers.start);
        }
        let middle = numbers.start + numbers.len() / 2;
        self.ask("which call".into())?;
        self.if_else(
            |it| it.any_of(middle..numbers.end, one),
            |it| it.any_of(numbers.start..middle, one),
        )
    }

    /// Runs `round` any number of times. A bounded search counts them as `what`.
    pub(super) fn repeat(
        &mut self,
        what: Name,
        round: impl FnOnce(&mut Self) -> Linked<()>,
    ) -> Linked<()> {
        let (again, done, initialised) =
            (self.builder.here(), self.builder.label(), self.initialised.len());
        self.ask(format!("more {what}"))?;
        self.jump_if(IS_ZERO, done)?;
        round(self)?;
        self.builder.jump(again);
        self.builder.bind(done);
        self.initialised.truncate(initialised);
        Ok(())
    }

    /// Lets the code from `start` on jump here, with what it throws on the stack.
    pub(super) fn catch(&mut self, covers: Range<Pc>, classes: &[Name]) {
        let (target, exception) = (self.builder.here(), self.push_result(REFERENCE));
        for class in classes {
            let catches = Some(self.class_id(class));
            self.builder.handler(Handler { covers: covers.clone(), catches, exception, target });
        }
    }
}
