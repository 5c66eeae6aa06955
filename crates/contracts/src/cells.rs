//! Lists what was written whole into a block. The list only guides a comparison, so it need not be
//! complete.

use allpaths_ir::{BinaryOp, CompareOp, Kind, Value, Width};
use allpaths_machine::{Below, Bytes, Fill, PatchSource};
use allpaths_smt::{Symbol, Term, Terms};
use std::convert::Infallible;

/// Layers share their sources, so a walk through all of them could take exponential time.
const MOST_LAYERS: usize = 256;

pub(crate) struct Cell {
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

/// How a layer shows in the block.
#[derive(Clone)]
struct Shifted {
    /// What to add to the layer's offsets.
    shift: Term,
    /// The start and the length of each copy that has brought it here.
    copies: Vec<[Term; 2]>,
}

/// Leaves out the layers that `other` has too.
pub(crate) fn cells(terms: &mut Terms, bytes: &Bytes, other: Option<&Bytes>) -> Cells {
    let shared = other.map(Bytes::chain).unwrap_or_default();
    let (mut found, mut layers) = (Cells::default(), 0);
    let top = Shifted { shift: terms.constant(Width::W64, 0), copies: Vec::new() };
    let Ok(()) = bytes.descend(top, |layer, shifted| {
        layers += 1;
        let is_shared =
            shifted.copies.is_empty() && shared.iter().any(|it| std::ptr::eq(*it, layer));
        if layers > MOST_LAYERS || is_shared {
            return Ok::<_, Infallible>(Below::NOTHING);
        }
        Ok(found.add_layer(terms, layer, shifted))
    });
    found
}

impl Cells {
    fn add_layer(&mut self, terms: &mut Terms, layer: &Bytes, shifted: Shifted) -> Below<Shifted> {
        for (start, page) in layer.pages() {
            for &(at, value) in page.digest().cells.iter().filter(|cell| cell.0 >= 0) {
                let offset = terms.constant(Width::W64, u128::from(start) + at as u128);
                self.add(terms, &shifted, offset, value);
            }
        }
        let mut source = None;
        match &layer.fill {
            Fill::Unknown { symbol, element: Width::W8 } => {
                self.arrays.push((*symbol, shifted.shift))
            }
            Fill::Patch(patch) => match patch.source {
                PatchSource::Value(value) => self.add(terms, &shifted, patch.offset, value),
                PatchSource::Copy { offset, .. } => {
                    let start = terms.binary(BinaryOp::Add, patch.offset, shifted.shift);
                    let copies = [&shifted.copies[..], &[[start, patch.length]]].concat();
                    source =
                        Some(Shifted { shift: terms.binary(BinaryOp::Sub, start, offset), copies });
                }
                PatchSource::Repeat(_) => {}
            },
            _ => {}
        }
        Below { source, under: Some(shifted) }
    }

    fn add(&mut self, terms: &mut Terms, shifted: &Shifted, offset: Term, value: Value) {
        let offset = terms.binary(BinaryOp::Add, offset, shifted.shift);
        let mut is_copied = None;
        for [start, length] in &shifted.copies {
            let is_inside = is_within(terms, [offset, *start, *length], value.width().bytes());
            is_copied = Some(terms.and(is_copied.unwrap_or(Term::TRUE), is_inside));
        }
        if matches!(value.kind(), Kind::Concrete | Kind::Symbolic | Kind::Partial) {
            self.values.push(Cell { offset, value, is_copied });
        }
    }
}

fn is_within(terms: &mut Terms, [offset, start, length]: [Term; 3], size: u32) -> Term {
    let first = terms.binary(BinaryOp::Sub, offset, start);
    let last = terms.binary_with(BinaryOp::Add, first, (size - 1).into());
    let [first, last] =
        [first, last].map(|distance| terms.compare(CompareOp::ULt, distance, length));
    terms.and(first, last)
}
