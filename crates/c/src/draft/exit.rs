//! The hooks that run before `main` and after it, and `exit`.

use super::Draft;
use crate::{
    ids::{Definition, Descriptor, Linked, Native, Word},
    tree::{Expr, Repr},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Start,
    End,
}

impl Draft<'_> {
    /// Calls to the functions with a `constructor` or a `destructor` attribute, in their order.
    pub fn hooks(&mut self, moment: Moment) -> Vec<Expr> {
        let mut hooks = Vec::new();
        for unit in self.linker.user_units() {
            let rank = |ranks: [Option<u32>; 2]| ranks[moment as usize];
            hooks.extend(unit.hooks().filter_map(|(decl, ranks)| {
                Some((rank(ranks)?, Definition { unit: unit.id, decl }))
            }));
        }
        hooks.sort_by_key(|(rank, _)| *rank);
        if moment == Moment::End {
            hooks.reverse();
        }
        hooks
            .into_iter()
            .map(|(_, hook)| self.call(&Linked::Defined(hook), Vec::new(), Repr::Void))
            .collect()
    }

    /// Runs what `atexit` has registered and the destructors, and ends the program.
    /// The `kept` values are live to the end, and the last is the status.
    pub fn exit(&mut self, kept: Vec<Expr>) -> Expr {
        let mut steps = vec![self.call_hook(Word::ExitHook)];
        steps.extend(self.hooks(Moment::End));
        if self.linker.policy.checks_all {
            steps.push(self.call_hook(Word::FlushHook));
        }
        steps.push(self.look_for_lost_descriptors(Descriptor::FindLost));
        self.native(Native::Exit, kept, Repr::Void).after(steps)
    }

    /// What comes before each `return`.
    pub fn before_return(&mut self) -> Expr {
        if &*self.body.name != "main" {
            return Expr::NOTHING;
        }
        self.look_for_lost_descriptors(Descriptor::LeaveMain)
    }

    fn look_for_lost_descriptors(&mut self, how: Descriptor) -> Expr {
        if !self.linker.follows_descriptors() {
            return Expr::NOTHING;
        }
        self.native(Native::Descriptor(how), Vec::new(), Repr::Void)
    }

    fn call_hook(&mut self, word: Word) -> Expr {
        let hook = self.address_of_word(word).load(self.pointer());
        hook.clone().convert(Repr::TRUTH).then(self.call_through(hook, Vec::new(), Repr::Void))
    }
}
