//! What the engine has to know of a program beyond its instructions, to judge a whole run: whether
//! it hangs, whether the stack holds it, and whether it checks anything.

use crate::State;
use allpaths_ir::{Callee, FrameSize, Function, FunctionId, Instr, Location};

/// What a function of the library has to do with the world outside the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contact {
    /// It ends the program. Its last argument is the status, if there is one.
    Exit,
    /// It reads, writes or waits.
    InputOutput,
}

pub trait Conduct {
    /// Whether the program is judged by the rules of SV-COMP or Xr0. There the stack never runs
    /// out, and a harness that checks nothing is safe.
    fn has_own_rules(&self) -> bool;

    /// The bytes of stack that a program has unless the user says otherwise.
    fn usual_stack_size(&self) -> u32;

    /// What a call of the function adds to the stack, without the blocks that it allocates.
    fn frame_size(&self, id: FunctionId, function: &Function) -> FrameSize;

    /// Whether the function is in the user's own code. Answers without lowering it.
    fn is_users(&self, id: FunctionId) -> bool;

    fn contact(&self, callee: Callee) -> Option<Contact>;

    /// Whether code that the search does not follow, such as a signal handler, may run on this path
    /// and end a loop.
    fn may_be_interrupted(&self, _state: &State) -> bool {
        false
    }

    /// Whether this instruction runs only when an `assert` fails.
    fn is_assertion(&self, instr: Instr) -> bool;

    /// The user's assertions that the build leaves out, as `NDEBUG` does.
    fn removed_assertions(&self) -> Vec<Location> {
        Vec::new()
    }
}
