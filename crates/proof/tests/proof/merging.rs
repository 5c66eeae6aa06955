//! A merged state stands for both of its sides.

use allpaths_ir::{
    BinaryOp, CompareOp, InputInfo, InputSource, ObjectId, Reg, Scalar, Value, Width,
};
use allpaths_machine::{Machine, Path, State, Storage};
use allpaths_proof::{Abreast, Lineage, Merging};
use allpaths_toy::{BLOCK, Toy};
use fastrand::Rng;

/// The first register is live at the entry.
const READS_A_BLOCK: &str = "fn main(block: i32) { assert(block[0]); }";
const SIZES: [u64; 3] = [16, 1024, 2048];
const SEEDS: u64 = 200;

/// A path with one block, and the bytes of that.
struct Side {
    state: Box<State>,
    bytes: Vec<Option<u8>>,
}

fn offset(at: usize) -> Value {
    Value::int(Width::W64, at as u64)
}

fn block_of(machine: &Machine) -> ObjectId {
    machine.state.stack.get(Reg(0)).object().unwrap()
}

fn fill(machine: &mut Machine, range: std::ops::Range<usize>, byte: u8) {
    let byte = Value::int(Width::W8, byte.into());
    machine.fill_at(block_of(machine), offset(range.start), byte, offset(range.len())).unwrap();
}

/// Two paths that have parted on an input, with the condition of each.
fn sides(machine: &mut Machine, random: &mut Rng) -> [(Side, Value); 2] {
    let info =
        InputInfo { name: "side".into(), scalar: Scalar::Bool, source: InputSource::Requested };
    let (first, start) = (machine.input(&info), machine.state.clone());
    [first, machine.not(first).unwrap()].map(|condition| {
        machine.state = start.clone();
        machine.assume(condition).unwrap();
        let size = SIZES[random.usize(..SIZES.len())];
        let id =
            machine.allocate_unwritten(BLOCK, Storage::Heap, Value::int(Width::W32, size)).unwrap();
        let pointer = machine.pointer_to(id);
        machine.state.stack.set(Reg(0), pointer);
        let mut bytes = vec![None; size as usize];
        for _ in 0..random.usize(..3) {
            let (start, byte) = (4 * random.usize(..2), random.u8(..));
            let end = if random.bool() { bytes.len() } else { start + 4 };
            fill(machine, start..end, byte);
            bytes[start..end].fill(Some(byte));
        }
        (Side { state: machine.state.clone(), bytes }, condition)
    })
}

/// Makes the merged state the running one. False if the two were not merged.
fn merge(machine: &mut Machine, merging: Merging, sides: &[(Side, Value); 2]) -> bool {
    let mut abreast = Abreast::<Lineage<()>>::new(Some(merging));
    for (side, _) in sides {
        abreast.add(Path { state: side.state.clone(), extra: Lineage::default() });
    }
    let (path, merged) = abreast.take(machine, |_| false).unwrap();
    machine.state = path.state;
    merged == 1
}

/// Whether the running path allows this byte there, and whether it allows no other.
fn allows(machine: &mut Machine, at: usize, expected: Option<u8>) -> (bool, bool) {
    let Ok(value) = machine.read_at(block_of(machine), offset(at), Width::W8) else {
        // The contents were forgotten, so a read gives up.
        return (true, false);
    };
    let [bits, mask] =
        <[_; 2]>::from(machine.term_and_mask(value).unwrap()).map(|term| machine.value(term));
    let mut is_expected = machine
        .compare_with(CompareOp::Eq, mask, if expected.is_some() { 0 } else { 0xff })
        .unwrap();
    if let Some(byte) = expected {
        let is_byte = machine.compare_with(CompareOp::Eq, bits, byte.into()).unwrap();
        is_expected = machine.binary(BinaryOp::And, is_expected, is_byte).unwrap();
    }
    let is_other = machine.not(is_expected).unwrap();
    (machine.is_possible(is_expected).unwrap(), !machine.is_possible(is_other).unwrap())
}

#[test]
fn each_side_is_among_the_executions_and_an_exact_merge_adds_none() {
    let toy = Toy::new(READS_A_BLOCK);
    for merging in [Merging::Exact, Merging::Hull] {
        let mut merges = 0;
        for seed in 0..SEEDS {
            let mut machine = toy.machine();
            let sides = sides(&mut machine, &mut Rng::with_seed(seed));
            if !merge(&mut machine, merging, &sides) {
                continue;
            }
            merges += 1;
            let merged = machine.state.clone();
            for (side, condition) in &sides {
                machine.state = merged.clone();
                machine.assume(*condition).unwrap();
                let size = machine.size_of(block_of(&machine)).unwrap();
                let has_size =
                    machine.compare(CompareOp::Eq, size, offset(side.bytes.len())).unwrap();
                assert!(machine.is_possible(has_size).unwrap(), "seed {seed}");
                for at in [0, 5, 9, side.bytes.len() - 1] {
                    let (is_allowed, is_alone) = allows(&mut machine, at, side.bytes[at]);
                    assert!(
                        is_allowed && (is_alone || merging == Merging::Hull),
                        "seed {seed}, byte {at}"
                    );
                }
            }
        }
        assert!(merges > SEEDS / 4);
    }
}

#[test]
fn a_merged_block_counts_as_written_only_once_both_sides_are() {
    let toy = Toy::new(READS_A_BLOCK);
    let mut unwritten = 0;
    for seed in 0..SEEDS {
        let mut machine = toy.machine();
        let sides = sides(&mut machine, &mut Rng::with_seed(seed));
        let shortest = sides.iter().map(|(side, _)| side.bytes.len()).min().unwrap();
        if !merge(&mut machine, Merging::Exact, &sides) {
            continue;
        }
        fill(&mut machine, 0..shortest, 1);
        if sides.iter().any(|(side, _)| side.bytes[shortest..].contains(&None)) {
            unwritten += 1;
            assert!(!machine.bytes(block_of(&machine)).unwrap().is_plain_numbers(), "seed {seed}");
        }
    }
    assert!(unwritten > 10);
}
