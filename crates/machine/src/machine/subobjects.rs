//! Where in its object a pointer points: windows, regions and alignment.

use super::context::Machine;
use crate::{Reason, Region, Step, Window};
use allpaths_ir::{BinaryOp, CompareOp, Kind, RegionId, Value, Width};

impl Machine<'_> {
    /// The pointer, with access to only the `size` bytes that begin at it.
    pub(super) fn narrow(&mut self, pointer: Value, size: Value) -> Step<Value> {
        let pointer = self.determinate(pointer)?;
        if pointer.object().is_none() {
            return Ok(pointer);
        }
        let window = Window { start: pointer.with_object(None), size };
        if let Some(outer) = self.program.windows.of(pointer)
            && self.sticks_out(window, outer)?
        {
            return Ok(pointer);
        }
        let Some(id) = self.program.windows.add(window) else {
            self.leave_gap(Reason::Unsupported(
                "pointers are taken to more than a million inner arrays".into(),
            ));
            return Ok(pointer);
        };
        Ok(pointer.with_window(id))
    }

    /// The pointer, which loses its window if that lies within the `size` bytes that begin at it.
    pub(super) fn widen(&mut self, pointer: Value, size: Value) -> Step<Value> {
        let Some(window) = self.program.windows.of(pointer) else { return Ok(pointer) };
        let stays = self.sticks_out(window, Window { start: pointer.with_object(None), size })?;
        Ok(if stays { pointer } else { pointer.with_object(pointer.object()) })
    }

    /// Decides whether some of the inner range is outside the outer one.
    pub(super) fn sticks_out(&mut self, inner: Window, outer: Window) -> Step<bool> {
        let distance = self.binary(BinaryOp::Sub, inner.start, outer.start)?;
        let slack = self.binary(BinaryOp::Sub, outer.size, inner.size)?;
        Ok(self.holds(CompareOp::ULt, outer.size, inner.size)?
            || self.holds(CompareOp::ULt, slack, distance)?)
    }

    /// The offset, with 64 bits, at which the bytes end that a valid pointer may access.
    pub fn end_of_access(&mut self, pointer: Value) -> Step<Value> {
        let (id, _) = self.resolve(pointer)?;
        let size = self.size_of(id)?;
        let Some(window) = self.program.windows.of(pointer) else { return Ok(size) };
        let end = self.binary(BinaryOp::Add, window.start, window.size)?;
        let end = self.resize(end, Width::W64, false)?;
        let is_inside = self.compare(CompareOp::ULt, end, size)?;
        self.select(is_inside, end, size)
    }

    pub(super) fn is_aligned(&mut self, pointer: Value, alignment: u64) -> Step<Value> {
        let (id, offset) = self.resolve(pointer)?;
        let object = self.object(id)?;
        let (class, size) = (object.class, object.length);
        if !object.is_live() {
            return Ok(Value::TRUE);
        }
        let presumed = self.program.load_alignment(self.language, class)?;
        let excess = self.binary_with(
            BinaryOp::And,
            if presumed >= alignment { offset } else { pointer },
            alignment - 1,
        )?;
        let is_aligned = self.compare_with(CompareOp::Eq, excess, 0)?;
        if is_aligned == Value::TRUE {
            return Ok(is_aligned);
        }
        // An access that is out of bounds as well is reported as that.
        let room = self.binary(BinaryOp::Sub, size, offset)?;
        let (is_outside, is_short) = (
            self.compare(CompareOp::ULt, size, offset)?,
            self.compare_with(CompareOp::ULt, room, alignment)?,
        );
        [is_outside, is_short]
            .into_iter()
            .try_fold(is_aligned, |any, case| self.binary(BinaryOp::Or, any, case))
    }

    pub(super) fn avoids(&mut self, pointer: Value, region: RegionId) -> Step<Value> {
        let (id, offset) = self.resolve(pointer)?;
        let object = self.object(id)?;
        let (class, size) = (object.class, object.length);
        if !object.is_live() {
            return Ok(Value::TRUE);
        }
        let region = self.program.load_region(self.language, class, region)?;
        let (is_inside, is_there) =
            (self.compare(CompareOp::ULt, offset, size)?, self.is_in(&region, offset)?);
        self.binary(BinaryOp::And, is_inside, is_there).and_then(|lies_there| self.not(lies_there))
    }

    fn is_in(&mut self, region: &Region, offset: Value) -> Step<Value> {
        match region {
            Region::Elements(size, inner) if offset.kind() == Kind::Symbolic => {
                let within = self.binary_with(BinaryOp::URem, offset, *size)?;
                self.is_in(inner, within)
            }
            Region::Members(members) if offset.kind() == Kind::Symbolic => {
                members.iter().try_fold(Value::FALSE, |any, (range, inner)| {
                    let within = self.binary_with(BinaryOp::Sub, offset, range.start)?;
                    let is_inside =
                        self.compare_with(CompareOp::ULt, within, range.end - range.start)?;
                    let is_there = self.is_in(inner, within)?;
                    let is_there = self.binary(BinaryOp::And, is_inside, is_there)?;
                    self.binary(BinaryOp::Or, any, is_there)
                })
            }
            _ => Ok(Value::bool(region.contains(offset.bits()))),
        }
    }
}
