//! `malloc` and its kin (C17 7.22.3). Where the standard leaves a choice, they do what glibc does.

use super::{Native, intrinsic::Arguments};
use crate::{
    link::Class,
    program::Program,
    tree::{Draft, Expr, Repr},
};
use allpaths_ir::{BinaryOp, ClassId, CompareOp, InputSource, ObjectId, OverflowOp, Value, Width};
use allpaths_machine::{Blank, Machine, Object, Step, Stop, Storage, Violation, ViolationKind};

const ENOMEM: u128 = 12;
/// What a `FILE` is from.
const OPENER: &str = "fopen";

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
        fails.or(bytes.compare_with(CompareOp::SLt, 0)).choose(self.out_of_memory(), block)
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

pub(super) fn allocate(
    machine: &mut Machine,
    class: ClassId,
    storage: Storage,
    size: Value,
    blank: Blank,
) -> Step<Value> {
    let size = machine.term(size).map(|term| machine.value(term))?;
    let id = match blank {
        Blank::Indeterminate => machine.allocate_unwritten(class, storage, size)?,
        Blank::Zero => machine.allocate(Object::block(class, storage, size, blank)),
    };
    Ok(machine.pointer_to(id))
}

pub(super) fn reallocate(
    program: &Program,
    machine: &mut Machine,
    class: ClassId,
    size: Value,
    old: Value,
) -> Step<Value> {
    if machine.is_in_trial() {
        // It would keep more of a caller's larger block than the body was shown to.
        return Err(Stop::unsupported("an annotation cannot call `realloc`"));
    }
    let Some(old) = freeable(program, machine, old)? else {
        return allocate(machine, class, Storage::Heap, size, Blank::Indeterminate);
    };
    let (old_size, new_size) = (machine.size_of(old)?, machine.resize(size, Width::W64, false)?);
    let grows = machine.compare(CompareOp::ULt, old_size, new_size)?;
    let kept = machine.select(grows, old_size, new_size)?;
    let (new, start) = (
        allocate(machine, class, Storage::Heap, size, Blank::Indeterminate)?,
        Value::int(Width::W64, 0),
    );
    let new_id = machine.referent(new)?;
    machine.copy_at((new_id, start), (old, start), kept)?;
    machine.free_replaced(old);
    Ok(new)
}

/// The block that `free` may end, or none for a null pointer.
pub(super) fn freeable(
    program: &Program,
    machine: &mut Machine,
    pointer: Value,
) -> Step<Option<ObjectId>> {
    let block = live_block(program, machine, pointer)?;
    if let Some(id) = block
        && program.policy.checks_all
        && program.class(machine.object(id)?.class) == Class::From(OPENER)
    {
        return Err(invalid_free(
            program,
            "a `FILE` is freed, and not closed with `fclose`".into(),
        ));
    }
    Ok(block)
}

fn invalid_free(program: &Program, message: String) -> Box<Stop> {
    let violation = Violation::new(ViolationKind::INVALID_FREE, message);
    program.policy.judge(Violation { rule: Some("C17 7.22.3.3p2"), ..violation })
}

/// The heap block that the pointer is the start of, or none for a null pointer.
pub(super) fn live_block(
    program: &Program,
    machine: &mut Machine,
    pointer: Value,
) -> Step<Option<ObjectId>> {
    let null = Value::int(pointer.width(), 0);
    if machine.holds(CompareOp::Eq, pointer, null)? {
        return Ok(None);
    }
    let message = match machine.resolve(pointer) {
        Err(stop) if !matches!(*stop, Stop::Fault(_)) => return Err(stop),
        Err(_) => "the pointer that is freed points to no object".to_owned(),
        Ok((id, offset)) => {
            let block = machine.object(id)?;
            let is_foreign = matches!(block.storage, Storage::Static | Storage::Stack { .. })
                || (block.storage == Storage::Managed
                    && matches!(program.class(block.class), Class::Library(_)));
            match block.ended_at() {
                _ if is_foreign => {
                    format!("{} is freed, but is not from `malloc`", machine.describe_block(id))
                }
                Some(site) => {
                    format!(
                        "{} was already freed at {}",
                        machine.describe_block(id),
                        machine.describe_site(site)
                    )
                }
                _ if machine.holds(CompareOp::Ne, offset, null)? => {
                    let offset = offset.width().signed(machine.example(offset));
                    format!(
                        "the pointer that is freed is at offset {offset} of {}",
                        machine.describe_block(id)
                    )
                }
                _ => return Ok(Some(id)),
            }
        }
    };
    Err(invalid_free(program, message))
}
