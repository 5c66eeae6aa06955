//! Which pointers a block still holds, where a write at an unknown offset or of a few bytes may
//! have replaced them.
//!
//! Each byte of a pointer, in any layer, is there under a condition: that no later write covers it.

use super::context::Machine;
use crate::{Below, Byte, Bytes, Fill, PatchSource, Reason, Step, Stop, Work, memory::Reach};
use allpaths_ir::{BinaryOp, CompareOp, Kind, ObjectId, Value, Width};
use allpaths_smt::{Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

/// Copies share their sources, so that a block's layers can unfold into exponentially many.
const MOST_TESTS: u64 = 2_000_000;

/// What it takes to keep a block from being lost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hold {
    /// A byte of a pointer, or an address that the program has seen as a number.
    AnyTrace,
    WholePointer,
}

impl Hold {
    /// Whether every pointer that is stored in the block counts.
    pub fn is_evident_in(self, bytes: &Bytes) -> bool {
        let is_whole =
            |(_, pointer, is_whole): (_, Value, _)| is_whole && pointer.kind() != Kind::PointerByte;
        !bytes.under_pages().pointers && (self == Hold::AnyTrace || bytes.pointers().all(is_whole))
    }
}

/// A range of the block, in which a layer shows or in which it does not.
#[derive(Clone, Copy)]
struct Mask {
    start: Term,
    length: Term,
    shows: bool,
}

/// How a layer shows in its block.
struct Opening {
    /// The offset in the block at which the layer begins.
    origin: Term,
    /// How many of the masks lie over the patch that leads to it.
    masks_above: usize,
    /// That patch's own.
    mask: Option<Mask>,
}

/// Lists the objects that one block points to, each with its condition.
struct Links<'a> {
    terms: &'a mut Terms,
    sure: &'a Reach,
    hold: Hold,
    pointer_size: u64,
    /// What lies between the layer in hand and the top.
    masks: Vec<Mask>,
    tests: u64,
    found: Vec<(ObjectId, Term)>,
}

impl Machine<'_> {
    /// For the objects beyond those that are surely reached: when they are reached too.
    pub(super) fn conditions_of_reach(
        &mut self,
        sure: &Reach,
        hold: Hold,
    ) -> Step<FxHashMap<ObjectId, Term>> {
        let (heap, start) = (&self.state.heap, self.terms.constant(Width::W64, 0));
        let pointer_size = self.rules.pointer_width.bytes().into();
        let mut links = Links {
            terms: &mut self.terms,
            sure,
            hold,
            pointer_size,
            masks: Vec::new(),
            tests: 0,
            found: Vec::new(),
        };
        let mut edges = Vec::new();
        for (id, object) in heap.written_globals().chain(heap.allocated()) {
            if let Some(bytes) = object.bytes() {
                let top = Opening { origin: start, masks_above: 0, mask: None };
                bytes.descend(top, |layer, opening| links.in_layer(layer, opening))?;
            }
            edges.extend(links.found.drain(..).map(|(to, is_there)| (id, to, is_there)));
        }
        self.own_work += Work::STEP * links.tests;
        let mut held = FxHashMap::default();
        // A shortest route passes no object twice.
        let targets: FxHashSet<_> = edges.iter().map(|edge| edge.1).collect();
        for _ in 0..targets.len() {
            let mut next = FxHashMap::default();
            for &(from, to, is_there) in &edges {
                let is_reached =
                    if sure.contains(from) { Some(&Term::TRUE) } else { held.get(&from) };
                let Some(&is_reached) = is_reached else { continue };
                let (leads_there, known) =
                    (self.terms.and(is_reached, is_there), next.entry(to).or_insert(Term::FALSE));
                *known = self.terms.or(*known, leads_there);
            }
            self.own_work += Work::STEP * edges.len() as u64;
            if self.is_interrupted() {
                return Err(Stop::Abandoned(Reason::Interrupted).into());
            }
            if next == held {
                break;
            }
            held = next;
        }
        Ok(held)
    }
}

impl Links<'_> {
    fn in_layer(&mut self, layer: &Bytes, opening: Opening) -> Step<Below<Opening>> {
        let Opening { origin, masks_above, mask } = opening;
        self.masks.truncate(masks_above);
        self.masks.extend(mask);
        self.count(1)?;
        self.in_pages(layer, origin)?;
        let patch = match &layer.fill {
            Fill::Patch(patch) if patch.holds.pointers => patch,
            _ => return Ok(Below::NOTHING),
        };
        self.mask_pages(layer, origin);
        let masks_above = self.masks.len();
        let start = self.terms.binary(BinaryOp::Add, origin, patch.offset);
        let mask = Mask { start, length: patch.length, shows: true };
        let mut below = Below::under(Opening {
            origin,
            masks_above,
            mask: Some(Mask { shows: false, ..mask }),
        });
        match &patch.source {
            PatchSource::Value(value) | PatchSource::Repeat(value) => {
                if let Some(id) = value.object() {
                    self.masks.push(mask);
                    self.add(id, start, value.width().bytes().into())?;
                }
            }
            PatchSource::Copy { offset, .. } => {
                let origin = self.terms.binary(BinaryOp::Sub, start, *offset);
                below.source = Some(Opening { origin, masks_above, mask: Some(mask) });
            }
        }
        Ok(below)
    }

    fn in_pages(&mut self, bytes: &Bytes, origin: Term) -> Step<()> {
        // The object that a byte points to, and where its pointer begins.
        let pointer_at = |offset: u64| match bytes.byte(offset) {
            Byte::Part(value, index) => {
                let index =
                    if value.kind() == Kind::PointerByte { value.byte_index() } else { index };
                Some((value.object()?, offset.wrapping_sub(index.into())))
            }
            _ => None,
        };
        if bytes.pointers().next().is_none() {
            return Ok(());
        }
        for (offset, length, (id, _)) in runs(bytes, pointer_at) {
            let start = self.terms.binary_with(BinaryOp::Add, origin, offset.into());
            self.add(id, start, length)?;
        }
        Ok(())
    }

    fn mask_pages(&mut self, bytes: &Bytes, origin: Term) {
        for (offset, length, ()) in
            runs(bytes, |offset| (bytes.byte(offset) != Byte::Absent).then_some(()))
        {
            let start = self.terms.binary_with(BinaryOp::Add, origin, offset.into());
            self.masks.push(Mask {
                start,
                length: self.terms.constant(Width::W64, length.into()),
                shows: false,
            });
        }
    }

    /// Notes `length` bytes of a pointer.
    fn add(&mut self, id: ObjectId, start: Term, length: u64) -> Step<()> {
        let needs_all = self.hold == Hold::WholePointer;
        if self.sure.contains(id) || (needs_all && length < self.pointer_size) {
            return Ok(());
        }
        self.count(length * self.masks.len() as u64)?;
        let terms = &mut *self.terms;
        let mut is_there = if needs_all { Term::TRUE } else { Term::FALSE };
        for index in 0..length {
            let at = terms.binary_with(BinaryOp::Add, start, index.into());
            let shows = self.masks.iter().fold(Term::TRUE, |shows, mask| {
                let distance = terms.binary(BinaryOp::Sub, at, mask.start);
                let is_inside = terms.compare(CompareOp::ULt, distance, mask.length);
                let passes = if mask.shows { is_inside } else { terms.not(is_inside) };
                terms.and(shows, passes)
            });
            is_there =
                if needs_all { terms.and(is_there, shows) } else { terms.or(is_there, shows) };
        }
        self.found.push((id, is_there));
        Ok(())
    }

    fn count(&mut self, tests: u64) -> Step<()> {
        self.tests += tests;
        if self.tests > MOST_TESTS {
            return Err(Stop::unsupported(
                "too many writes at unknown offsets lie over pointers to look for a leak",
            ));
        }
        Ok(())
    }
}

/// The stretches of the pages on which `key` has one value: the offset, the length and that value.
fn runs<Key: PartialEq>(bytes: &Bytes, key: impl Fn(u64) -> Option<Key>) -> Vec<(u64, u64, Key)> {
    let mut runs: Vec<(u64, u64, Key)> = Vec::new();
    for offset in bytes.pages().flat_map(|(start, page)| start..start + page.len() as u64) {
        let Some(key) = key(offset) else { continue };
        match runs.last_mut() {
            Some((start, length, last)) if *start + *length == offset && *last == key => {
                *length += 1
            }
            _ => runs.push((offset, 1, key)),
        }
    }
    runs
}
