//! Reads at an offset that is symbolic, or that lies over a symbolic write.
//!
//! Walks down the block's layers and lists what the read can give, each with its condition, the
//! newest first. Whole values are listed while alignment shows that the read cannot straddle a
//! write; otherwise each byte is read alone.

use super::Machine;
use crate::{
    Reason, Step, Stop, Work,
    memory::{Byte, Bytes, Fill, Patch, PatchSource},
};
use allpaths_ir::{BinaryOp, CompareOp, Value, Width};
use allpaths_smt::{Symbol, Term};
use smallvec::SmallVec;
use std::rc::Rc;

pub(super) type CopiedReads = rustc_hash::FxHashMap<(*const Bytes, Term, Width), Value>;

/// The offsets that a term can have: from `first` to `last`, multiples of `stride`.
#[derive(Clone, Copy)]
pub(super) struct Places {
    pub first: u64,
    pub last: u64,
    pub stride: u64,
}

impl Places {
    pub fn iter(self) -> impl Iterator<Item = u64> {
        (self.first.checked_next_multiple_of(self.stride).unwrap_or(u64::MAX)..=self.last)
            .step_by(self.stride as usize)
    }
}

/// The value of the first case whose condition holds is the result.
type Cases = Vec<(Term, Value)>;

/// Whether the cases were listed, or the read may straddle a write.
type Listed = bool;

#[derive(Clone, Copy)]
struct Read {
    offset: Term,
    width: Width,
    /// Holds whenever this layer is consulted for this offset.
    guard: Term,
}

impl Machine<'_> {
    pub(super) fn places(&mut self, offset: Term) -> Places {
        let (first, last) =
            self.solver.bounds(&mut self.terms, &self.state.constraints, offset).unsigned;
        let stride = if first == last { 1 } else { 1 << self.terms.trailing_zeros(offset).min(32) };
        Places { first: first as u64, last: last as u64, stride }
    }

    pub(crate) fn look_up(&mut self, bytes: &Bytes, offset: Term, width: Width) -> Step<Value> {
        if !self.copied_reads.is_empty() {
            self.copied_reads.clear();
        }
        self.look_up_within(bytes, offset, width)
    }

    fn look_up_within(&mut self, bytes: &Bytes, offset: Term, width: Width) -> Step<Value> {
        let mut cases = Cases::new();
        if self.list_cases(bytes, Read { offset, width, guard: Term::TRUE }, &mut cases)? {
            return self.choose_among(&cases);
        }
        let mut parts = SmallVec::<[Value; 8]>::new();
        for index in 0..width.bytes() {
            let index = self.terms.constant(Width::W64, index.into());
            let at = self.terms.binary(BinaryOp::Add, offset, index);
            parts.push(self.look_up_within(bytes, at, Width::W8)?);
        }
        self.join_bytes(&parts)
    }

    fn list_cases(&mut self, mut bytes: &Bytes, read: Read, cases: &mut Cases) -> Step<Listed> {
        let places = self.places(read.offset);
        loop {
            self.own_work += Work::STEP;
            if self.is_interrupted() {
                return Err(Stop::Abandoned(Reason::Interrupted).into());
            }
            if !self.list_paged(bytes, read, places, cases)? {
                return Ok(false);
            }
            let last = match &bytes.fill {
                _ if cases.last().is_some_and(|case| case.0 == read.guard) => return Ok(true),
                Fill::Zero => self.constant(read.width, 0),
                Fill::Forgotten => {
                    return Err(Stop::unsupported(
                        "a block is read whose contents were generalised away",
                    ));
                }
                Fill::Indeterminate => Value::indeterminate(read.width),
                &Fill::Unknown { symbol, element } => {
                    match self.unknown_element(symbol, element, read) {
                        Some(term) => self.value(term),
                        None => return Ok(false),
                    }
                }
                Fill::Patch(patch) => {
                    if !self.list_patched(patch, read, cases)? {
                        return Ok(false);
                    }
                    bytes = &patch.under;
                    continue;
                }
            };
            cases.push((read.guard, last));
            return Ok(true);
        }
    }

    fn list_paged(
        &mut self,
        bytes: &Bytes,
        read: Read,
        places: Places,
        cases: &mut Cases,
    ) -> Step<Listed> {
        let (size, blank) = (u64::from(read.width.bytes()), bytes.blank());
        // Neighbours with one value make one case, so a table costs what its distinct entries do.
        let mut runs = Vec::<(u64, u64, Value)>::new();
        let mut next = places.first;
        for (start, _) in bytes.pages() {
            let near_page = Places {
                first: next.max(start.saturating_sub(size - 1)),
                last: places.last.min(start + bytes.page_size() as u64 - 1),
                ..places
            };
            next = next.max(near_page.last + 1);
            for place in near_page.iter() {
                self.own_work += Work::STEP;
                let parts: SmallVec<[Byte; 8]> =
                    (place..place + size).map(|at| bytes.byte(at)).collect();
                if parts.iter().all(|part| *part == blank) {
                    continue;
                }
                let value = match bytes.read(place, read.width) {
                    Some(value) => value,
                    None if !self.can_be_at(read, place) => continue,
                    None if parts.contains(&Byte::Absent) => return Ok(false),
                    None => self.assemble(&parts)?,
                };
                match runs.last_mut() {
                    Some(run) if run.2 == value && run.1 + places.stride == place => run.1 = place,
                    _ => runs.push((place, place, value)),
                }
            }
        }
        for (first, last, value) in runs {
            let is_within = if (first, last) == (places.first, places.last) {
                Term::TRUE
            } else if first == last {
                self.equals_constant(read.offset, first.into())
            } else {
                let (start, span) = (self.terms.constant(Width::W64, first.into()), last - first);
                let (distance, span) = (
                    self.terms.binary(BinaryOp::Sub, read.offset, start),
                    self.terms.constant(Width::W64, span.into()),
                );
                self.terms.compare(CompareOp::ULe, distance, span)
            };
            cases.push((self.terms.and(read.guard, is_within), value));
        }
        Ok(true)
    }

    /// Spares assembling the halves of two fields, at an offset that the stride alone does not rule
    /// out.
    fn can_be_at(&mut self, read: Read, place: u64) -> bool {
        let is_here = self.equals_constant(read.offset, place.into());
        is_here == Term::TRUE
            || self.solver.is_possible(&mut self.terms, &self.state.constraints, is_here)
    }

    fn list_patched(&mut self, patch: &Patch, read: Read, cases: &mut Cases) -> Step<Listed> {
        let size = read.width.bytes();
        let distance = self.terms.binary(BinaryOp::Sub, read.offset, patch.offset);
        let is_aligned = |term| {
            size.is_power_of_two() && self.terms.trailing_zeros(term) >= size.trailing_zeros()
        };
        if !is_aligned(distance) || !is_aligned(patch.length) {
            return Ok(false);
        }
        let is_inside = match patch.source {
            PatchSource::Value(value) if value.width() == read.width => {
                self.terms.compare(CompareOp::Eq, read.offset, patch.offset)
            }
            _ => self.terms.compare(CompareOp::ULt, distance, patch.length),
        };
        let guard = match self
            .solver
            .bounds(&mut self.terms, &self.state.constraints, is_inside)
            .unsigned
        {
            (0, 0) => return Ok(true),
            (1, 1) => read.guard,
            _ => self.terms.and(read.guard, is_inside),
        };
        match patch.source {
            PatchSource::Value(value) if value.width() == read.width => cases.push((guard, value)),
            PatchSource::Value(value) => {
                for first in (0..value.width().bytes() as u8).step_by(size as usize) {
                    let parts: SmallVec<[Byte; 8]> =
                        (first..first + size as u8).map(|at| Byte::Part(value, at)).collect();
                    let is_here = self.equals_constant(distance, first.into());
                    cases.push((self.terms.and(guard, is_here), self.assemble(&parts)?));
                }
            }
            PatchSource::Repeat(byte) => {
                cases.push((guard, self.join_bytes(&vec![byte; size as usize])?))
            }
            PatchSource::Copy { ref from, offset } => {
                let offset = self.terms.binary(BinaryOp::Add, offset, distance);
                if patch.holds.pointers {
                    return self.list_cases(from, Read { offset, guard, ..read }, cases);
                }
                // Copies share their sources, and listing each one's cases again would take
                // exponential time.
                let key = (Rc::as_ptr(from), offset, read.width);
                let value = match self.copied_reads.get(&key) {
                    Some(value) => *value,
                    None => self.look_up_within(from, offset, read.width)?,
                };
                self.copied_reads.insert(key, value);
                cases.push((guard, value));
            }
        }
        Ok(true)
    }

    fn unknown_element(&mut self, symbol: Symbol, element: Width, read: Read) -> Option<Term> {
        let shift = element.bytes().trailing_zeros();
        let is_whole = read.width == element && self.terms.trailing_zeros(read.offset) >= shift;
        if !is_whole && read.width != Width::W8 {
            return None;
        }
        let terms = &mut self.terms;
        let (array, amount) =
            (terms.array_symbol(symbol, element), terms.constant(Width::W64, shift.into()));
        let index = terms.binary(BinaryOp::LShr, read.offset, amount);
        let whole = terms.select(array, index);
        if is_whole {
            return Some(whole);
        }
        let (byte, zeros) =
            (terms.extract(read.offset, 0, Width::new(shift)), terms.constant(Width::new(3), 0));
        let bit = terms.concat(byte, zeros);
        let bit = terms.resize(bit, element, false);
        let shifted = terms.binary(BinaryOp::LShr, whole, bit);
        Some(terms.extract(shifted, 0, Width::W8))
    }
}
