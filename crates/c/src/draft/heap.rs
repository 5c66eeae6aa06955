//! Calls to `malloc` and its kin (C17 7.22.3), which may fail. Where the standard leaves a choice,
//! they do what glibc does.

use super::{Draft, intrinsic::Arguments};
use crate::{
    ids::{Class, FOLDER_OPENER, Native, OPENER},
    tree::{Expr, Repr},
};
use allpaths_ir::{BinaryOp, ClassId, CompareOp, InputSource, OverflowOp};

const ENOMEM: u128 = 12;

impl Draft<'_> {
    pub(super) fn allocation(
        &mut self,
        name: &str,
        given: &mut Arguments,
        steps: &mut Vec<Expr>,
    ) -> Option<Expr> {
        let (pointer, size) = (self.pointer(), self.size());
        Some(match name {
            "malloc" => {
                let [bytes] = self.arguments(given, steps, [size]);
                self.allocate("malloc", Native::Allocate, vec![bytes])
            }
            "__allpaths_allocate_stream" => {
                self.allocate(OPENER, Native::Allocate, vec![given.take(0, size)])
            }
            "__allpaths_allocate_folder" => {
                self.allocate(FOLDER_OPENER, Native::Allocate, vec![given.take(0, size)])
            }
            "calloc" => {
                let [count, each] = self.arguments(given, steps, [size, size]);
                let bytes = self.keep(steps, count.clone().binary(BinaryOp::Mul, each.clone()));
                let block = self.allocate("calloc", Native::AllocateZeroed, vec![bytes]);
                count.overflows(OverflowOp::UMul, each).choose(self.out_of_memory(), block)
            }
            "aligned_alloc" | "memalign" => {
                let [alignment, bytes] = self.arguments(given, steps, [size, size]);
                self.allocate("aligned_alloc", |_| Native::AllocateAligned, vec![bytes, alignment])
            }
            "realloc" => {
                let [old, bytes] = self.arguments(given, steps, [pointer, size]);
                let frees = old
                    .clone()
                    .convert(Repr::TRUTH)
                    .and(bytes.clone().convert(Repr::TRUTH).negated());
                let freed = pointer.constant(0).after(vec![self.native(
                    Native::Free,
                    vec![old.clone()],
                    Repr::Void,
                )]);
                frees.choose(freed, self.allocate("realloc", Native::Reallocate, vec![bytes, old]))
            }
            "free" => self.native(Native::Free, vec![given.take(0, pointer)], Repr::Void),
            _ => return None,
        })
    }

    /// The size is the first argument.
    fn allocate(
        &mut self,
        name: &'static str,
        native: fn(ClassId) -> Native,
        arguments: Vec<Expr>,
    ) -> Expr {
        let (class, bytes) = (self.linker.class(Class::From(name)), arguments[0].clone());
        let block = self.native(native(class), arguments, self.pointer());
        if !self.linker.policy.allocation_may_fail {
            return block;
        }
        let fails =
            self.input(&format!("{name} fails"), Repr::TRUTH, InputSource::AllocationFailure);
        let is_too_large = match self.linker.policy.object_bits {
            Some(taken) => {
                let bits = self.linker.pointer_width.bits().saturating_sub(taken + 1);
                bytes.compare_with(CompareOp::ULe, 1 << bits).negated()
            }
            None => bytes.compare_with(CompareOp::SLt, 0),
        };
        fails.or(is_too_large).choose(self.out_of_memory(), block)
    }

    fn out_of_memory(&mut self) -> Expr {
        let errno = self.errno().map(|errno| errno.store(Repr::INT.constant(ENOMEM)));
        let failure = self.note_failure(Expr::truth(true));
        self.pointer().constant(0).after(errno.into_iter().chain([failure]).collect())
    }

    /// The address of `errno`, if the program can see it.
    pub fn errno(&mut self) -> Option<Expr> {
        self.linker
            .reads_errno()
            .then(|| self.call_library("__errno_location", Vec::new(), self.pointer()))
    }
}
