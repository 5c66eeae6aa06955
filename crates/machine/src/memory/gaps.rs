//! Gives the indeterminate bytes of a block the values that another block has at the same offsets.

use super::{Byte, Bytes, Fill, Patch, PatchSource};
use crate::{Machine, Step, Stop};
use allpaths_ir::{BinaryOp, Kind, Value, Width};
use std::rc::Rc;

impl Machine<'_> {
    /// `source` holds only numbers.
    pub(crate) fn without_gaps(&mut self, bytes: &Bytes, source: &Bytes) -> Step<Bytes> {
        let mut filled =
            if matches!(bytes.fill, Fill::Indeterminate) { source.clone() } else { bytes.clone() };
        if let Fill::Patch(patch) = &bytes.fill {
            let is_whole =
                |value: &Value| !matches!(value.kind(), Kind::Indeterminate | Kind::Partial);
            let written = match &patch.source {
                PatchSource::Value(value) if is_whole(value) => PatchSource::Value(*value),
                PatchSource::Repeat(byte) if is_whole(byte) => PatchSource::Repeat(*byte),
                PatchSource::Copy { from, offset } if !from.has_gaps() => {
                    PatchSource::Copy { from: from.clone(), offset: *offset }
                }
                _ => {
                    return Err(Stop::unsupported(
                        "a setup that copies uninitialised memory is not supported",
                    ));
                }
            };
            let under = Rc::new(self.without_gaps(&patch.under, source)?);
            let holds = under.holds() | written.holds();
            filled.fill = Fill::Patch(Rc::new(Patch { source: written, under, holds, ..**patch }));
        }
        let is_over_source = matches!(bytes.fill, Fill::Indeterminate);
        for (start, page) in bytes.pages() {
            let is_gap = |byte: Byte| match byte {
                Byte::Part(value, _) => value.kind() == Kind::Partial,
                byte => byte == Byte::Indeterminate,
            };
            let mut at = 0;
            while at < page.len() {
                let (offset, byte) = (start + at as u64, page.byte(at));
                let length = if is_gap(byte) {
                    1
                } else {
                    (at..page.len()).take_while(|at| !is_gap(page.byte(*at))).count()
                };
                match byte {
                    Byte::Indeterminate if is_over_source => {}
                    _ if is_gap(byte) => {
                        filled.write(offset, Width::W8, self.completed(bytes, source, offset)?)
                    }
                    _ if is_over_source => filled.copy(offset, bytes, offset, length as u64),
                    _ => {}
                }
                at += length;
            }
        }
        Ok(filled)
    }

    fn completed(&mut self, bytes: &Bytes, source: &Bytes, offset: u64) -> Step<Value> {
        let offset = self.terms.constant(Width::W64, offset.into());
        let (own, other) =
            (self.look_up(bytes, offset, Width::W8)?, self.look_up(source, offset, Width::W8)?);
        let ((own, mask), other) = (self.term_and_mask(own)?, self.term(other)?);
        let differing = self.terms.binary(BinaryOp::Xor, own, other);
        let taken = self.terms.binary(BinaryOp::And, differing, mask);
        let byte = self.terms.binary(BinaryOp::Xor, own, taken);
        Ok(self.value(byte))
    }
}
