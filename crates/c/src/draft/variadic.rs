//! Variadic arguments.
//!
//! The caller packs them into a block, each behind a tag that tells its size and whether it is
//! floating. A `va_list` holds a pointer to the next tag, so `va_arg` can check that the argument
//! exists and has the type asked for. A tag's last byte tells the same of what the argument points
//! to, for `scanf`.

use super::Draft;
use crate::{
    checks::Check,
    tree::{Expr, Place, Repr},
};
use allpaths_ir::{BinaryOp, CompareOp, Scalar};

const TAG_SIZE: u64 = 4;
const END_TAG: u128 = u32::MAX as u128;

fn tag(repr: Repr) -> u128 {
    u128::from(repr.size()) << 1 | u128::from(matches!(repr, Repr::Float(_)))
}

const POINTEE_SHIFT: u128 = 24;

fn pointee_tag(pointee: Option<Scalar>) -> u128 {
    pointee.map_or(0, |it| {
        u128::from(it.width().bytes()) << 1 | u128::from(matches!(it, Scalar::Float(_)))
    })
}

impl Draft<'_> {
    /// The address of a block with these arguments.
    pub(super) fn pack(&mut self, arguments: Vec<Expr>) -> Expr {
        let mut offset: u64 =
            arguments.iter().map(|argument| TAG_SIZE + argument.repr.size()).sum();
        let block = self.temporary(Repr::Aggregate(offset + TAG_SIZE));
        let address = self.address_of(block);
        let slot = |offset| Place::at(address.clone()).part(offset, None);
        let mut steps = vec![slot(offset).assign(Repr::INT.constant(END_TAG))];
        for argument in arguments.into_iter().rev() {
            offset -= TAG_SIZE + argument.repr.size();
            let tag = tag(argument.repr) | pointee_tag(argument.pointee) << POINTEE_SHIFT;
            steps.push(slot(offset).assign(Repr::INT.constant(tag)));
            steps.push(self.assign(slot(offset + TAG_SIZE), argument));
        }
        address.after(steps)
    }

    /// The tag of what the next argument points to, or 0 if its type does not tell.
    pub fn next_pointee(&mut self, list: Expr) -> Expr {
        list.load(self.pointer()).load(Repr::INT).binary_with(BinaryOp::LShr, POINTEE_SHIFT)
    }

    /// `va_arg`, on the address of a `va_list`.
    pub fn next_argument(&mut self, list: Expr, repr: Repr) -> Expr {
        let mut steps = Vec::new();
        let list = self.keep(&mut steps, list);
        let next = self.keep(&mut steps, list.clone().load(self.pointer()));
        let mut found = next.clone().load(Repr::INT);
        if self.linker.policy.checks_all {
            let message = "the `va_list` has been ended, or used up by a function such as \
                           `vprintf`: use `va_copy`";
            steps.push(
                self.check(next.clone().convert(Repr::TRUTH), Check::Argument(message.into())),
            );
            found = found.binary_with(BinaryOp::And, (1 << POINTEE_SHIFT) - 1);
        }
        let found = self.keep(&mut steps, found);
        let mut fits = found.clone().compare_with(CompareOp::Eq, tag(repr));
        // On x86-64 an `int` can be read from a `long`. That is undefined, but breaks none of
        // SV-COMP's properties.
        if !self.linker.policy.checks_all && tag(repr) == tag(Repr::INT) {
            fits = fits.or(found.clone().compare_with(CompareOp::Eq, tag(self.size())));
        }
        let size = found.binary_with(BinaryOp::LShr, 1).convert(self.size());
        steps.push(
            self.check(fits, if self.body.is_library { Check::Format } else { Check::Variadic }),
        );
        steps.push(list.store(next.clone().offset_by(TAG_SIZE).binary(BinaryOp::Add, size)));
        Place::at(next).part(TAG_SIZE, None).read(repr).after(steps)
    }
}
