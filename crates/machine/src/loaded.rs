//! A function, with the marks and the inline caches of one worker.

use allpaths_ir::{CallId, ClassId, Function, FunctionId, Pc};
use std::{cell::Cell, fmt, ops::Deref};

/// A function, with what one worker has learned by running it.
pub struct Loaded {
    function: Function,
    /// For each instruction, whether a branch, a call or a return has led there on some path.
    branched_to: Box<[Cell<bool>]>,
    last_targets: Box<[Cell<Option<Target>>]>,
}

/// The receiver's class at a virtual call, and the method that it chose.
type Target = (ClassId, FunctionId);

impl Loaded {
    pub fn new(function: Function) -> Loaded {
        Loaded {
            branched_to: vec![Cell::new(false); function.code.len()].into(),
            last_targets: vec![Cell::new(None); function.calls.len()].into(),
            function,
        }
    }

    #[inline]
    pub(crate) fn note_branch_to(&self, pc: Pc) {
        self.branched_to[pc.index()].set(true);
    }

    pub fn was_branched_to(&self, pc: Pc) -> bool {
        self.branched_to[pc.index()].get()
    }

    pub(crate) fn note_target(&self, call: CallId, target: Target) {
        self.last_targets[call.index()].set(Some(target));
    }

    /// Where a virtual call went when it last ran.
    #[inline]
    pub fn last_target(&self, call: CallId) -> Option<Target> {
        self.last_targets[call.index()].get()
    }
}

impl Deref for Loaded {
    type Target = Function;

    #[inline]
    fn deref(&self) -> &Function {
        &self.function
    }
}

impl fmt::Display for Loaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.function.fmt(f)
    }
}
