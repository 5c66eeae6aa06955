//! Lists what was written whole into a block. The list only guides a comparison, so it need not be
//! complete.

use crate::memory::{Bytes, Fill, PatchSource};
use allpaths_ir::{BinaryOp, CompareOp, Kind, Value, Width};
use allpaths_smt::{Symbol, Term, Terms};

/// Layers share their sources, so a walk through all of them could take exponential time.
const MOST_LAYERS: usize = 256;

pub(super) struct Cell {
    pub offset: Term,
    /// It may have been overwritten since.
    pub value: Value,
    /// If it lies in the source of a copy: whether it was among what was copied.
    pub is_copied: Option<Term>,
}

#[derive(Default)]
pub(super) struct Cells {
    /// The newest first.
    pub values: Vec<Cell>,
    /// The arrays of bytes that show through, each with the offset of its first element.
    pub arrays: Vec<(Symbol, Term)>,
}

/// Leaves out the layers that `other` has too.
pub(super) fn cells(terms: &mut Terms, bytes: &Bytes, other: Option<&Bytes>) -> Cells {
    let shared: Vec<_> =
        std::iter::successors(other, |layer| under(layer)).map(std::ptr::from_ref).collect();
    let mut found = Cells::default();
    // Each layer with what to add to its offsets, and the ranges of the copies that have brought it
    // here.
    let mut layers = vec![(bytes, terms.constant(Width::W64, 0), Vec::<[Term; 2]>::new())];
    for _ in 0..MOST_LAYERS {
        let Some((layer, shift, ranges)) = layers.pop() else { break };
        if ranges.is_empty() && shared.contains(&std::ptr::from_ref(layer)) {
            continue;
        }
        let mut add = |terms: &mut Terms, offset: Term, value: Value| {
            let (offset, size) =
                (terms.binary(BinaryOp::Add, offset, shift), value.width().bytes());
            let mut is_copied = None;
            for [start, length] in &ranges {
                let is_inside = is_within(terms, [offset, *start, *length], size);
                is_copied = Some(terms.and(is_copied.unwrap_or(Term::TRUE), is_inside));
            }
            if matches!(value.kind(), Kind::Concrete | Kind::Symbolic | Kind::Partial) {
                found.values.push(Cell { offset, value, is_copied });
            }
        };
        for (start, page) in layer.pages() {
            for &(at, value) in page.summary().cells.iter().filter(|cell| cell.0 >= 0) {
                let offset = terms.constant(Width::W64, u128::from(start) + at as u128);
                add(terms, offset, value);
            }
        }
        match &layer.fill {
            Fill::Unknown { symbol, element: Width::W8 } => found.arrays.push((*symbol, shift)),
            Fill::Patch(patch) => {
                layers.push((&patch.under, shift, ranges.clone()));
                match &patch.source {
                    PatchSource::Value(value) => add(terms, patch.offset, *value),
                    PatchSource::Copy { from, offset } => {
                        let start = terms.binary(BinaryOp::Add, patch.offset, shift);
                        let ranges = [&ranges[..], &[[start, patch.length]]].concat();
                        layers.push((from, terms.binary(BinaryOp::Sub, start, *offset), ranges));
                    }
                    PatchSource::Repeat(_) => {}
                }
            }
            _ => {}
        }
    }
    found
}

pub(super) fn under(layer: &Bytes) -> Option<&Bytes> {
    if let Fill::Patch(patch) = &layer.fill { Some(&patch.under) } else { None }
}

fn is_within(terms: &mut Terms, [offset, start, length]: [Term; 3], size: u32) -> Term {
    let first = terms.binary(BinaryOp::Sub, offset, start);
    let last = terms.binary_with(BinaryOp::Add, first, (size - 1).into());
    let [first, last] =
        [first, last].map(|distance| terms.compare(CompareOp::ULt, distance, length));
    terms.and(first, last)
}
