//! Blocks behave as arrays of bytes do, whatever mix of known and symbolic places they are written
//! at.

use crate::{EMPTY, input};
use allpaths_ir::{ObjectId, Value, Width};
use allpaths_machine::{Import, Machine, Storage};
use allpaths_smt::Model;
use allpaths_toy::{BLOCK, Toy};
use fastrand::Rng;

/// It has two pages, and the accesses lie around the border between them.
const SIZE: u64 = 1_100;
const FIRST_PLACE: u64 = 990;
const PLACES: Width = Width::new(6);

/// Two blocks, and the bytes that they have where the symbols are as the model says.
struct Blocks<'l> {
    machine: Machine<'l>,
    ids: [ObjectId; 2],
    expected: [Vec<Option<u8>>; 2],
    model: Model,
    random: Rng,
}

impl<'l> Blocks<'l> {
    fn written_at_random(toy: &'l Toy, seed: u64) -> Blocks<'l> {
        let mut machine = toy.machine();
        let size = Value::int(Width::W32, SIZE);
        let ids = [(); 2].map(|()| machine.allocate_unwritten(BLOCK, Storage::Heap, size).unwrap());
        let expected = [(); 2].map(|()| vec![None; SIZE as usize]);
        let mut blocks = Blocks {
            machine,
            ids,
            expected,
            model: Model::default(),
            random: Rng::with_seed(seed),
        };
        for _ in 0..blocks.random.usize(1..12) {
            blocks.change();
        }
        blocks
    }

    /// A number or a new symbol, and what it is in the model.
    fn number(&mut self, width: Width) -> (Value, u64) {
        let bits = self.random.u64(..) & width.mask() as u64;
        if self.random.bool() {
            return (Value::int(width, bits), bits);
        }
        let value = input(&mut self.machine, width);
        let symbol = self.machine.terms.as_symbol(value.term().unwrap()).unwrap();
        self.model.set_value(symbol, bits.into());
        (value, bits)
    }

    fn wide_number(&mut self, width: Width, least: u64) -> (Value, usize) {
        let (value, bits) = self.number(width);
        let value = self.machine.resize(value, Width::W64, false).unwrap();
        let value = self.machine.binary_with(allpaths_ir::BinaryOp::Add, value, least).unwrap();
        (value, (least + bits) as usize)
    }

    fn width(&mut self) -> Width {
        [Width::W8, Width::W16, Width::W32, Width::W64][self.random.usize(..4)]
    }

    fn change(&mut self) {
        let (block, (offset, at)) = (self.random.usize(..2), self.wide_number(PLACES, FIRST_PLACE));
        let (id, (size, length)) = (self.ids[block], self.wide_number(Width::new(5), 0));
        let written: Vec<_> = match self.random.u8(..4) {
            0 => {
                let (byte, bits) = self.number(Width::W8);
                self.machine.fill_at(id, offset, byte, size).unwrap();
                vec![Some(bits as u8); length]
            }
            1 => {
                let (source, (from, start)) =
                    (self.random.usize(..2), self.wide_number(PLACES, FIRST_PLACE));
                self.machine.copy_at((id, offset), (self.ids[source], from), size).unwrap();
                self.expected[source][start..start + length].to_vec()
            }
            _ => {
                let width = self.width();
                let (value, bits) = self.number(width);
                self.machine.write_at(id, offset, value).unwrap();
                bits.to_le_bytes()[..width.bytes() as usize].iter().copied().map(Some).collect()
            }
        };
        self.expected[block][at..at + written.len()].copy_from_slice(&written);
    }

    fn read(&mut self, block: usize, offset: Value, width: Width) -> Vec<Option<u8>> {
        let value = self.machine.read_at(self.ids[block], offset, width).unwrap();
        let (bits, mask) = self.machine.term_and_mask(value).unwrap();
        let [bits, mask] =
            [bits, mask].map(|term| self.machine.terms.evaluate(term, &self.model).to_le_bytes());
        (0..width.bytes() as usize).map(|at| (mask[at] == 0).then_some(bits[at])).collect()
    }
}

#[test]
fn a_read_gives_what_was_last_written_there() {
    let toy = Toy::new(EMPTY);
    for seed in 0..150 {
        let mut blocks = Blocks::written_at_random(&toy, seed);
        for _ in 0..6 {
            let (block, width) = (blocks.random.usize(..2), blocks.width());
            let (offset, at) = blocks.wide_number(PLACES, FIRST_PLACE);
            let expected = blocks.expected[block][at..at + width.bytes() as usize].to_vec();
            assert_eq!(blocks.read(block, offset, width), expected, "seed {seed}");
        }
    }
}

#[test]
fn a_write_leaves_an_earlier_copy_of_the_state_alone() {
    let toy = Toy::new(EMPTY);
    for seed in 0..60 {
        let mut blocks = Blocks::written_at_random(&toy, seed);
        let (earlier, expected) = (blocks.machine.state.heap.clone(), blocks.expected.clone());
        (0..4).for_each(|_| blocks.change());
        blocks.machine.state.heap = earlier;
        for at in FIRST_PLACE..FIRST_PLACE + 64 {
            let byte = blocks.read(0, Value::int(Width::W64, at), Width::W8);
            assert_eq!(byte, [expected[0][at as usize]], "seed {seed}");
        }
    }
}

#[test]
fn an_imported_state_has_the_same_contents() {
    let toy = Toy::new(EMPTY);
    for seed in 0..60 {
        let mut blocks = Blocks::written_at_random(&toy, seed);
        let (from, mut to) = (blocks.machine, toy.machine());
        // With terms of its own, an id that was not translated means something else.
        (0..20).for_each(|number| {
            to.terms.constant(Width::W64, 7_000 + number);
        });
        to.state =
            Import::new(&from.terms, &from.program.windows).state(&mut to, &from.state).unwrap();
        blocks.machine = to;
        for at in FIRST_PLACE..FIRST_PLACE + 64 {
            let byte = blocks.read(1, Value::int(Width::W64, at), Width::W8);
            assert_eq!(byte, [blocks.expected[1][at as usize]], "seed {seed}");
        }
    }
}
