//! Propagates ranges and known bits through terms: from operands to results, and from facts back to
//! operands.
//!
//! A term that is left without a value refutes the facts. Otherwise the ranges guide the layers
//! that follow.

mod backward;
mod forward;
mod range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::constraints::{Fact, Path};
use crate::values::Values;
use crate::{Node, Term, Terms};
use range::{Bits, Clash, Range};

const ROUNDS: u32 = 4;
/// The work of one rule, and of one on floats.
const RULE_WORK: u64 = 30;
const FLOAT_RULE_WORK: u64 = 150;

#[derive(Clone)]
struct Cell {
    term: Term,
    range: Range,
    /// The positions of the operands' cells, if the term was looked into.
    operands: SmallVec<[u32; 4]>,
    /// Whether a fact or a user says more than the operands do, so that there is something to pass
    /// down.
    is_constrained: bool,
    /// When the range last changed, and when the rules in each direction last ran.
    changed: u32,
    pushed: [u32; 2],
}

/// The state of propagation at one time.
pub(super) struct Snapshot(Vec<Cell>);

pub(super) struct Ranges {
    cells: Vec<Cell>,
    positions: FxHashMap<Term, usize>,
    /// For each overflow check, the result that it is about.
    results: FxHashMap<Term, Term>,
    /// The open cells, operands before their users.
    order: Vec<usize>,
    clock: u32,
    /// The facts that the ranges rest on.
    pub facts: Vec<Fact>,
    pub work: u64,
}

impl Ranges {
    /// Looks into the `limit` terms that are nearest to the roots. The others keep the ranges of
    /// their summaries.
    pub fn new(
        terms: &mut Terms,
        path: &Path,
        roots: impl Iterator<Item = Term>,
        limit: usize,
    ) -> Ranges {
        let mut ranges = Ranges {
            cells: Vec::with_capacity(8),
            positions: FxHashMap::with_capacity_and_hasher(8, Default::default()),
            results: FxHashMap::default(),
            order: Vec::new(),
            clock: 1,
            facts: Vec::new(),
            work: 0,
        };
        for root in roots {
            ranges.include(terms, path, root);
        }
        let mut next = 0;
        while next < ranges.cells.len().min(limit) {
            let term = ranges.cells[next].term;
            ranges.order.extend((terms.depth(term) > 0).then_some(next));
            terms.for_each_operand(*terms.node(term), |operand| {
                let position = ranges.include(terms, path, operand);
                ranges.cells[next].operands.push(position as u32);
            });
            if let Node::Overflows(op, a, b) = *terms.node(term)
                && path.values(terms, term).is_some_and(|values| values.contains(0))
            {
                let result = terms.binary(op.wrapping(), a, b);
                ranges.include(terms, path, result);
                ranges.results.insert(term, result);
            }
            next += 1;
        }
        ranges.order.sort_unstable_by_key(|&position| ranges.cells[position].term);
        ranges
    }

    fn include(&mut self, terms: &Terms, path: &Path, term: Term) -> usize {
        *self.positions.entry(term).or_insert_with(|| {
            let range = Range::of(terms, term);
            self.cells.push(Cell {
                term,
                range,
                operands: SmallVec::new(),
                is_constrained: false,
                changed: 1,
                pushed: [0; 2],
            });
            self.facts.extend(path.fact(terms, term).cloned());
            self.work += RULE_WORK;
            self.cells.len() - 1
        })
    }

    /// A superset of the term's values, if it was looked at. For an array, of its elements.
    pub fn values(&self, term: Term) -> Option<&Values> {
        self.positions.get(&term).map(|&position| &self.cells[position].range.values)
    }

    fn range(&self, term: Term) -> &Range {
        &self.cells[self.positions[&term]].range
    }

    /// False if the facts clash.
    #[must_use]
    pub fn propagate(&mut self, terms: &Terms) -> bool {
        self.run(terms).is_ok()
    }

    fn run(&mut self, terms: &Terms) -> Result<(), Clash> {
        for Fact { term, values } in self.facts.clone() {
            self.constrain(terms, term, Some(&values), Bits::default())?;
        }
        self.sweep_up(terms)?;
        for _ in 1..ROUNDS {
            let clock = self.clock;
            for step in (0..self.order.len()).rev() {
                let position = self.order[step];
                if self.cells[position].is_constrained && self.is_due(terms, position, true) {
                    self.backward(terms, self.cells[position].term)?;
                }
            }
            if self.clock == clock {
                break;
            }
            self.sweep_up(terms)?;
        }
        Ok(())
    }

    fn sweep_up(&mut self, terms: &Terms) -> Result<(), Clash> {
        for step in 0..self.order.len() {
            let position = self.order[step];
            if self.is_due(terms, position, false) {
                let (values, bits) = self.forward(terms, self.cells[position].term);
                self.narrow(terms, position, values.as_ref(), bits)?;
            }
        }
        Ok(())
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.cells.clone())
    }

    /// Starts again from the snapshot with these terms narrowed. False if one pass upwards finds a
    /// clash.
    pub fn admits<'a>(
        &mut self,
        terms: &Terms,
        start: &Snapshot,
        mut narrowed: impl Iterator<Item = (Term, &'a Values)>,
    ) -> bool {
        self.cells.clone_from(&start.0);
        self.work += 3 * self.cells.len() as u64;
        let result = narrowed.try_for_each(|(term, values)| {
            self.constrain(terms, term, Some(values), Bits::default())
        });
        result.and_then(|()| self.sweep_up(terms)).is_ok()
    }

    /// Whether what the rule reads has changed since it last ran. If so, it is taken to run now.
    fn is_due(&mut self, terms: &Terms, position: usize, backward: bool) -> bool {
        let cell = &self.cells[position];
        let node = *terms.node(cell.term);
        let own = if backward { cell.changed } else { 1 };
        let changed = cell
            .operands
            .iter()
            .map(|&operand| self.cells[operand as usize].changed)
            .fold(own, u32::max);
        let is_due = changed
            > std::mem::replace(
                &mut self.cells[position].pushed[usize::from(backward)],
                self.clock,
            );
        self.work += if !is_due {
            1
        } else if node.operand_format().is_some() {
            FLOAT_RULE_WORK
        } else {
            RULE_WORK
        };
        is_due
    }

    fn narrow(
        &mut self,
        terms: &Terms,
        position: usize,
        values: Option<&Values>,
        bits: Bits,
    ) -> Result<bool, Clash> {
        let cell = &mut self.cells[position];
        let changed = cell.range.narrow(terms.width(cell.term), values, bits)?;
        if changed {
            self.clock += 1;
            cell.changed = self.clock;
        }
        Ok(changed)
    }

    /// Narrows a term from above.
    fn constrain(
        &mut self,
        terms: &Terms,
        term: Term,
        values: Option<&Values>,
        bits: Bits,
    ) -> Result<(), Clash> {
        let position = self.positions[&term];
        let changed = self.narrow(terms, position, values, bits)?;
        self.cells[position].is_constrained |= changed;
        Ok(())
    }
}
