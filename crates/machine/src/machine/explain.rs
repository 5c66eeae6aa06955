//! Says what a fault means in the program's terms.

use super::context::Machine;
use crate::{Access, Detail, Fault, Site, Storage, Violation, ViolationKind};
use allpaths_ir::{BinaryOp, ObjectId, Value};

impl Machine<'_> {
    /// The fault as a violation. A language adds the rule, and explains its own checks.
    pub fn explain(&mut self, fault: &Fault) -> Violation {
        let (kind, message) = match *fault {
            Fault::NullDereference => {
                (ViolationKind::NULL_DEREF, "a null pointer is dereferenced".to_owned())
            }
            Fault::InvalidPointer => {
                (ViolationKind::INVALID_POINTER, "the pointer points to no object".to_owned())
            }
            Fault::OutOfBounds { object, offset, size, access } => {
                let (size, offset) = (bytes(self.example(size)), self.signed_example(offset));
                let message = format!(
                    "{} of {size} at offset {offset} of {}",
                    noun(access),
                    self.describe_block(object)
                );
                (ViolationKind::OUT_OF_BOUNDS, message)
            }
            Fault::OutsideWindow { window, access, .. } if window.size.is_null() => (
                ViolationKind::OUT_OF_BOUNDS,
                format!(
                    "{} through a pointer that an index has moved all round the address space",
                    noun(access)
                ),
            ),
            Fault::OutsideWindow { object, window, offset, size, access } => {
                let (start, room) =
                    (self.signed_example(window.start), bytes(self.example(window.size)));
                let (size, offset) =
                    (bytes(self.example(size)), self.signed_example(offset) - start);
                let array = format!(
                    "an array of {room} that begins at offset {start} of {}",
                    self.describe_block(object)
                );
                (
                    ViolationKind::OUT_OF_BOUNDS,
                    format!("{} of {size} at offset {offset} of {array}", noun(access)),
                )
            }
            Fault::Unmade { .. } => unreachable!("a language that leaves inputs unmade makes them"),
            Fault::IndexWraps { index } => (
                ViolationKind::OUT_OF_BOUNDS,
                format!("index {} is outside every array", self.signed_example(index)),
            ),
            Fault::IndexOutOfBounds { index, length } => {
                let (index, length) = (self.signed_example(index), self.example(length));
                (
                    ViolationKind::OUT_OF_BOUNDS,
                    format!("index {index} is outside an array of length {length}"),
                )
            }
            Fault::Dangling { object, access } => {
                let message = format!(
                    "{} of {}{}",
                    noun(access),
                    self.describe_block(object),
                    self.describe_end(object)
                );
                (ViolationKind::USE_AFTER_FREE, message)
            }
            Fault::ReadOnly { object } => (
                ViolationKind::READ_ONLY,
                format!("write to {}, which is read-only", self.describe_block(object)),
            ),
            Fault::Indeterminate { ref what } => {
                let what = what.as_deref().unwrap_or("a value");
                (ViolationKind::UNINITIALIZED, format!("{what} is used before it is given a value"))
            }
            Fault::Overflow { op, lhs, rhs } => {
                let (bits, lhs, rhs) =
                    (lhs.width().bits(), self.signed_example(lhs), self.signed_example(rhs));
                (
                    ViolationKind::OVERFLOW,
                    format!("{lhs} {} {rhs} overflows a signed {bits}-bit integer", symbol(op)),
                )
            }
            Fault::DivisionByZero => {
                (ViolationKind::DIVISION_BY_ZERO, "division by zero".to_owned())
            }
            Fault::InvalidShift { count } => {
                let (bits, count) = (count.width().bits(), self.signed_example(count));
                (ViolationKind::INVALID_SHIFT, format!("a {bits}-bit value is shifted by {count}"))
            }
            Fault::StackOverflow { limit } => {
                let depth = self
                    .state
                    .stack
                    .frames()
                    .filter(|(frame, _)| !self.program.function(frame.function).is_library);
                let frames = match depth.count() {
                    1 => "the frame needs".to_owned(),
                    depth => format!("{depth} nested calls need"),
                };
                (
                    ViolationKind::STACK_OVERFLOW,
                    format!("{frames} more than the stack's {}", bytes(limit.into())),
                )
            }
            Fault::Check(_) => (ViolationKind::ASSERTION, "a check fails".to_owned()),
        };
        let detail = match fault {
            Fault::OutsideWindow { window, .. } if !window.size.is_null() => {
                Some(Detail::WithinBlock)
            }
            Fault::OutsideWindow { .. }
            | Fault::IndexWraps { .. }
            | Fault::IndexOutOfBounds { .. } => Some(Detail::IndexOutsideArray),
            _ => None,
        };
        Violation { detail, ..Violation::new(kind, message) }
    }

    /// Names a block, with its size, and its origin if its name does not give that.
    pub fn describe_block(&mut self, id: ObjectId) -> String {
        let Ok(block) = self.object(id).cloned() else { return "an object".to_owned() };
        let origin = block.origin.filter(|_| block.storage == Storage::Heap);
        let origin = origin
            .map(|site| format!(", allocated at {}", self.describe_site(site)))
            .unwrap_or_default();
        format!(
            "{} ({}{origin})",
            self.language.class_name(block.class),
            bytes(self.example(block.length))
        )
    }

    fn describe_end(&self, id: ObjectId) -> String {
        let Some((block, site)) =
            self.state.heap.get(id).and_then(|block| Some((block, block.ended_at()?)))
        else {
            return String::new();
        };
        let how =
            if block.storage == Storage::Heap { "it was freed" } else { "its lifetime ended" };
        format!(" after {how} at {}", self.describe_site(site))
    }

    /// `FILE:LINE`, without the file's folders.
    pub fn describe_site(&self, site: Site) -> String {
        let location = self.program.location(site);
        let path = self.language.file(location.file);
        format!("{}:{}", path.file_name().unwrap_or_default().display(), location.line)
    }

    fn signed_example(&mut self, value: Value) -> i128 {
        value.width().signed(self.example(value))
    }
}

fn bytes(count: u128) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

fn noun(access: Access) -> &'static str {
    if access == Access::Read { "read" } else { "write" }
}

fn symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Sub => "-",
        BinaryOp::Mul => "*",
        BinaryOp::UDiv | BinaryOp::SDiv => "/",
        BinaryOp::URem | BinaryOp::SRem => "%",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::Shl => "<<",
        BinaryOp::LShr | BinaryOp::AShr => ">>",
    }
}
