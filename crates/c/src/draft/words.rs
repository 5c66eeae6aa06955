//! Code that uses the library's state outside its C files.

use super::Draft;
use crate::{
    ids::{Global, Word},
    tree::{Expr, Node, Repr},
};
use allpaths_ir::BinaryOp;

impl Draft<'_> {
    pub fn address_of_word(&mut self, word: Word) -> Expr {
        Node::Global(self.linker.global(Global::Word(word)), 0).of(self.pointer())
    }

    /// Records a failure of the environment if the condition holds, without a fork.
    pub(super) fn note_failure(&mut self, has_failed: Expr) -> Expr {
        if !self.linker.reports_aborts() {
            return has_failed.convert(Repr::Void);
        }
        let (word, size) = (self.address_of_word(Word::HasFailed), self.size());
        word.clone().store(has_failed.convert(size).binary(BinaryOp::Or, word.load(size)))
    }
}
