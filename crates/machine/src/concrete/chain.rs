//! A chain of closures, one for each instruction, and what they work on.

use super::{objects::Objects, page_cache::PageCache};
use crate::{Loaded, state::HeadFilter};
use allpaths_ir::{Pc, Value};

/// Registers and constants alike, indexed by a byte.
pub(super) type Slots = [Value; 256];

pub(super) struct Context<'a> {
    pub slots: &'a mut Slots,
    pub pages: &'a mut PageCache,
    pub objects: Objects<'a>,
    pub heads: HeadFilter,
    pub function: &'a Loaded,
}

#[derive(Clone, Copy)]
pub(super) struct Exit {
    /// The instructions that the chain has run. With none, it cannot go on.
    pub steps: u32,
    pub next: Pc,
}

pub(super) type Chain = Box<dyn Fn(&mut Context) -> Exit>;

#[derive(Clone, Copy)]
pub(super) struct Slot(pub u8);

impl Context<'_> {
    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Value {
        self.slots[usize::from(slot.0)]
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, value: Value) -> Option<()> {
        self.slots[usize::from(slot.0)] = value;
        Some(())
    }
}

/// The place of one instruction in its chain.
pub(super) struct Link {
    /// For when the instruction cannot run here.
    pub before: Exit,
    pub rest: Chain,
}

impl Link {
    #[inline(always)]
    pub fn does(self, action: impl Fn(&mut Context) -> Option<()> + 'static) -> Option<Chain> {
        let Link { before, rest } = self;
        Some(Box::new(
            move |context| if action(context).is_some() { rest(context) } else { before },
        ))
    }

    /// The same with two ways to do it. Trying the second out of line keeps the first short.
    #[inline(always)]
    pub fn tries(
        self,
        quick: impl Fn(&mut Context) -> Option<()> + 'static,
        thorough: impl Fn(&mut Context) -> Option<()> + 'static,
    ) -> Option<Chain> {
        #[inline(never)]
        fn second_try(
            link: &Link,
            thorough: &impl Fn(&mut Context) -> Option<()>,
            context: &mut Context,
        ) -> Exit {
            if thorough(context).is_some() { (link.rest)(context) } else { link.before }
        }
        Some(Box::new(move |context| {
            if quick(context).is_some() {
                (self.rest)(context)
            } else {
                second_try(&self, &thorough, context)
            }
        }))
    }

    #[inline(always)]
    pub fn branches(
        self,
        target: Pc,
        is_taken: impl Fn(&Context) -> Option<bool> + 'static,
    ) -> Option<Chain> {
        let Link { before, rest } = self;
        Some(Box::new(move |context| {
            let Some(is_taken) = is_taken(context) else { return before };
            context.function.note_branch_to(if is_taken { target } else { Pc(before.next.0 + 1) });
            if is_taken { Exit { steps: before.steps + 1, next: target } } else { rest(context) }
        }))
    }
}
