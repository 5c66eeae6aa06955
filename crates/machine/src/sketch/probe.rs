//! One byte of a block at any offset, as terms. Unlike a read, that never forks and gives no
//! pointer an address.

use crate::{
    Step, Stop,
    memory::{Byte, Bytes, Fill, PatchSource},
};
use allpaths_ir::{BinaryOp, CompareOp, Kind, ObjectId, Value, Width};
use allpaths_smt::{Symbol, Term, Terms};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub bits: Term,
    /// The bits that are indeterminate.
    pub gaps: Term,
    /// Zero for a number. For a pointer, its object and which byte of it this is.
    pub tag: Term,
}

/// For an array that is a hole: the block that gives its witness, and where.
pub(super) type ArrayWitnesses = FxHashMap<Symbol, (Rc<Bytes>, Term)>;

pub(super) struct Prober<'a> {
    pub terms: &'a mut Terms,
    arrays: &'a ArrayWitnesses,
    known: FxHashMap<(*const Bytes, Term), Probe>,
}

impl<'a> Prober<'a> {
    pub fn new(terms: &'a mut Terms, arrays: &'a ArrayWitnesses) -> Prober<'a> {
        Prober { terms, arrays, known: FxHashMap::default() }
    }

    /// Whether a sketch's byte allows the state's. One that is indeterminate allows any.
    pub fn allows(&mut self, sketch: Probe, actual: Probe) -> Term {
        let terms = &mut *self.terms;
        let (stated, differing) =
            (terms.not(sketch.gaps), terms.binary(BinaryOp::Xor, sketch.bits, actual.bits));
        let differing = terms.binary(BinaryOp::Or, differing, actual.gaps);
        let wrong = terms.binary(BinaryOp::And, differing, stated);
        let [are_bits_right, is_open] =
            [wrong, stated].map(|bits| terms.compare_with(CompareOp::Eq, bits, 0));
        let has_same_tag = terms.compare(CompareOp::Eq, sketch.tag, actual.tag);
        let is_tag_right = terms.or(is_open, has_same_tag);
        terms.and(are_bits_right, is_tag_right)
    }

    pub fn byte(&mut self, bytes: &Bytes, offset: Term) -> Step<Probe> {
        if let Some(known) = self.known.get(&(std::ptr::from_ref(bytes), offset)) {
            return Ok(*known);
        }
        let probe = match self.terms.as_constant(offset).map(|offset| bytes.byte(offset as u64)) {
            Some(Byte::Absent) => self.fill(bytes, offset)?,
            Some(byte) => self.stored(byte),
            None => self.paged(bytes, offset)?,
        };
        self.known.insert((std::ptr::from_ref(bytes), offset), probe);
        Ok(probe)
    }

    fn paged(&mut self, bytes: &Bytes, offset: Term) -> Step<Probe> {
        let mut probe = self.fill(bytes, offset)?;
        for (mut start, page) in bytes.pages() {
            let all: Vec<_> = (0..page.len()).map(|at| page.byte(at)).collect();
            for run in all.chunk_by(|one, next| one == next) {
                if run[0] != bytes.blank() {
                    let distance = self.terms.binary_with(BinaryOp::Sub, offset, start.into());
                    let is_here =
                        self.terms.compare_with(CompareOp::ULt, distance, run.len() as u128);
                    let stored = self.stored(run[0]);
                    probe = self.choose(is_here, stored, probe);
                }
                start += run.len() as u64;
            }
        }
        Ok(probe)
    }

    fn fill(&mut self, bytes: &Bytes, offset: Term) -> Step<Probe> {
        let patch = match &bytes.fill {
            Fill::Zero | Fill::Indeterminate => return Ok(self.stored(bytes.blank())),
            Fill::Forgotten => {
                return Err(Stop::unsupported(
                    "a block is compared whose contents were generalised away",
                ));
            }
            &Fill::Unknown { symbol, element } => return self.element(symbol, element, offset),
            Fill::Patch(patch) => patch,
        };
        let distance = self.terms.binary(BinaryOp::Sub, offset, patch.offset);
        let is_inside = self.terms.compare(CompareOp::ULt, distance, patch.length);
        if is_inside == Term::FALSE {
            return self.byte(&patch.under, offset);
        }
        let written = match &patch.source {
            PatchSource::Repeat(byte) => self.stored(Byte::Part(*byte, 0)),
            PatchSource::Copy { from, offset } => {
                let offset = self.terms.binary(BinaryOp::Add, *offset, distance);
                self.byte(from, offset)?
            }
            PatchSource::Value(value) => (1..value.width().bytes() as u8).fold(
                self.stored(Byte::Part(*value, 0)),
                |others, index| {
                    let is_here = self.terms.compare_with(CompareOp::Eq, distance, index.into());
                    let part = self.stored(Byte::Part(*value, index));
                    self.choose(is_here, part, others)
                },
            ),
        };
        let under =
            if is_inside == Term::TRUE { written } else { self.byte(&patch.under, offset)? };
        Ok(self.choose(is_inside, written, under))
    }

    pub fn element(&mut self, symbol: Symbol, element: Width, offset: Term) -> Step<Probe> {
        let number = self.stored(Byte::Known(0));
        if let Some((witness, start)) = self.arrays.get(&symbol) {
            let offset = self.terms.binary(BinaryOp::Add, *start, offset);
            return Ok(Probe { gaps: number.gaps, ..self.byte(witness, offset)? });
        }
        let (terms, size) = (&mut *self.terms, element.bytes());
        let index = terms.binary_with(BinaryOp::LShr, offset, size.trailing_zeros().into());
        let (array, within) = (
            terms.array_symbol(symbol, element),
            terms.binary_with(BinaryOp::And, offset, (size - 1).into()),
        );
        let whole = terms.select(array, index);
        let bits = (1..size).fold(terms.extract(whole, 0, Width::W8), |others, index| {
            let is_here = terms.compare_with(CompareOp::Eq, within, index.into());
            let part = terms.extract(whole, 8 * index, Width::W8);
            terms.ite(is_here, part, others)
        });
        Ok(Probe { bits, ..number })
    }

    fn stored(&mut self, byte: Byte) -> Probe {
        let (value, index) = match byte {
            Byte::Known(byte) => (Value::int(Width::W8, byte.into()), 0),
            Byte::Part(value, index) => (value, index),
            Byte::Indeterminate | Byte::Absent => (Value::indeterminate(Width::W8), 0),
        };
        let terms = &mut *self.terms;
        let (whole, index) = match value.kind() {
            Kind::PointerByte => {
                (terms.constant(Width::W128, value.bits().into()), value.byte_index())
            }
            _ => (
                value.term().unwrap_or_else(|| terms.constant(value.width(), value.bits().into())),
                index,
            ),
        };
        let gaps = match value.indeterminate_mask() {
            Some(mask) => terms.extract(mask, 8 * u32::from(index), Width::W8),
            None => terms
                .constant(Width::W8, if value.kind() == Kind::Indeterminate { 0xff } else { 0 }),
        };
        let tag = |id: ObjectId| {
            (2 * id.index() as u128 + 1 + u128::from(id.is_global())) << 4 | u128::from(index)
        };
        let tag = terms.constant(Width::new(40), value.object().map_or(0, tag));
        Probe { bits: terms.extract(whole, 8 * u32::from(index), Width::W8), gaps, tag }
    }

    fn choose(&mut self, condition: Term, then: Probe, otherwise: Probe) -> Probe {
        Probe {
            bits: self.terms.ite(condition, then.bits, otherwise.bits),
            gaps: self.terms.ite(condition, then.gaps, otherwise.gaps),
            tag: self.terms.ite(condition, then.tag, otherwise.tag),
        }
    }
}
