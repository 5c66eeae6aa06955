//! One byte of a block at any offset, as terms. It is the machine's symbolic read, but unlike the
//! program's reads it never forks and gives no pointer an address.

use allpaths_ir::{BinaryOp, CompareOp, Kind, ObjectId, Value, Width};
use allpaths_machine::{Byte, Bytes, Machine, Patch, Reading, Step};
use allpaths_smt::{Symbol, Term, Terms};
use rustc_hash::FxHashMap;
use std::{mem::take, rc::Rc};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct StoredByte {
    pub bits: Term,
    /// The bits that are indeterminate.
    pub lacking: Term,
    /// Zero for a number. For a pointer, its object and which byte of it this is.
    pub tag: Term,
}

/// For an array that is a hole: the block that gives its witness, and where.
pub(crate) type ArrayWitnesses = FxHashMap<Symbol, (Rc<Bytes>, Term)>;

pub(crate) struct ByteReader<'a> {
    arrays: &'a ArrayWitnesses,
    known: FxHashMap<(*const Bytes, Term), StoredByte>,
}

impl<'a> ByteReader<'a> {
    pub fn new(arrays: &'a ArrayWitnesses) -> ByteReader<'a> {
        ByteReader { arrays, known: FxHashMap::default() }
    }

    pub fn byte(&mut self, machine: &mut Machine, bytes: &Bytes, offset: Term) -> Step<StoredByte> {
        let stored = machine.terms.as_constant(offset).map(|offset| bytes.byte(offset as u64));
        if let Some(byte) = stored
            && byte != Byte::Absent
        {
            return Ok(StoredByte::of(&mut machine.terms, byte));
        }
        let key = (std::ptr::from_ref(bytes), offset);
        if let Some(known) = self.known.get(&key) {
            return Ok(*known);
        }
        // The path's constraints speak of holes, whose witnesses need not satisfy them.
        let constraints = take(&mut machine.state.constraints);
        let cases = machine.list_cases(self, bytes, offset, Width::W8);
        machine.state.constraints = constraints;
        let mut cases = cases?.expect("a byte straddles nothing");
        let (_, mut byte) = cases.pop().expect("the last case always holds");
        for (condition, then) in cases.into_iter().rev() {
            byte = StoredByte {
                bits: machine.terms.ite(condition, then.bits, byte.bits),
                lacking: machine.terms.ite(condition, then.lacking, byte.lacking),
                tag: machine.terms.ite(condition, then.tag, byte.tag),
            };
        }
        self.known.insert(key, byte);
        Ok(byte)
    }

    /// A byte of an array symbol, or of its witness if it has one.
    pub fn array_byte(
        &mut self,
        machine: &mut Machine,
        (symbol, element): (Symbol, Width),
        offset: Term,
    ) -> Step<StoredByte> {
        let number = StoredByte::of(&mut machine.terms, Byte::Known(0));
        if let Some((witness, start)) = self.arrays.get(&symbol) {
            let offset = machine.terms.binary(BinaryOp::Add, *start, offset);
            return Ok(StoredByte {
                lacking: number.lacking,
                ..self.byte(machine, witness, offset)?
            });
        }
        let bits = machine.unknown_element(symbol, element, offset, Width::W8);
        Ok(StoredByte { bits: bits.expect("a byte straddles nothing"), ..number })
    }
}

impl Reading for ByteReader<'_> {
    type Item = StoredByte;

    fn whole(&mut self, machine: &mut Machine, value: Value) -> StoredByte {
        StoredByte::of(&mut machine.terms, Byte::Part(value, 0))
    }

    fn assembled(&mut self, machine: &mut Machine, parts: &[Byte]) -> Step<StoredByte> {
        Ok(StoredByte::of(&mut machine.terms, parts[0]))
    }

    fn unknown(
        &mut self,
        machine: &mut Machine,
        array: (Symbol, Width),
        offset: Term,
        _: Width,
    ) -> Step<Option<StoredByte>> {
        self.array_byte(machine, array, offset).map(Some)
    }

    fn copied(
        &mut self,
        machine: &mut Machine,
        (_, source): (&Patch, &Rc<Bytes>),
        offset: Term,
        _: Width,
    ) -> Step<Option<StoredByte>> {
        self.byte(machine, source, offset).map(Some)
    }
}

impl StoredByte {
    fn of(terms: &mut Terms, byte: Byte) -> StoredByte {
        let (value, index) = match byte {
            Byte::Known(byte) => (Value::int(Width::W8, byte.into()), 0),
            Byte::Part(value, index) => (value, index),
            Byte::Indeterminate | Byte::Absent => (Value::indeterminate(Width::W8), 0),
        };

        let (whole, index) = match value.kind() {
            Kind::PointerByte => {
                (terms.constant(Width::W128, value.bits().into()), value.byte_index())
            }
            _ => (
                value.term().unwrap_or_else(|| terms.constant(value.width(), value.bits().into())),
                index,
            ),
        };
        let lacking = match value.indeterminate_mask() {
            Some(mask) => terms.extract(mask, 8 * u32::from(index), Width::W8),
            None => terms
                .constant(Width::W8, if value.kind() == Kind::Indeterminate { 0xff } else { 0 }),
        };
        let tag = |id: ObjectId| {
            (2 * id.index() as u128 + 1 + u128::from(id.is_global())) << 4 | u128::from(index)
        };
        let tag = terms.constant(Width::new(40), value.object().map_or(0, tag));
        StoredByte { bits: terms.extract(whole, 8 * u32::from(index), Width::W8), lacking, tag }
    }

    /// Whether a sketch's byte allows the state's. One that is indeterminate allows any.
    pub fn allows(self, terms: &mut Terms, actual: StoredByte) -> Term {
        let (stated, differing) =
            (terms.not(self.lacking), terms.binary(BinaryOp::Xor, self.bits, actual.bits));
        let differing = terms.binary(BinaryOp::Or, differing, actual.lacking);
        let wrong = terms.binary(BinaryOp::And, differing, stated);
        let [are_bits_right, is_open] =
            [wrong, stated].map(|bits| terms.compare_with(CompareOp::Eq, bits, 0));
        let has_same_tag = terms.compare(CompareOp::Eq, self.tag, actual.tag);
        let is_tag_right = terms.or(is_open, has_same_tag);
        terms.and(are_bits_right, is_tag_right)
    }
}
