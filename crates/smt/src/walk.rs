//! Passes over whole terms. A term can be as deep as a run is long, so they keep their own stacks.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{Node, Symbol, Term, Terms};

/// The symbols of a deep term's subterms are remembered at depths that are multiples of this.
const LANDMARK_SPACING: u32 = 32;

impl Terms {
    /// The symbols that occur in the term, arrays included, in ascending order.
    pub fn symbols(&mut self, term: Term) -> Rc<[Symbol]> {
        if let Some(known) = self.symbol_sets.get(&term) {
            return known.clone();
        }
        // A loop asks about one test of its running value after another. They all meet this subterm
        // on their way down.
        let landmark_depth =
            self.depth(term).saturating_sub(1) / LANDMARK_SPACING * LANDMARK_SPACING;
        if landmark_depth > 0 {
            let deepest = |&above: &Term| {
                self.operands(above).into_iter().max_by_key(|&operand| self.depth(operand))
            };
            let landmark = std::iter::successors(Some(term), deepest)
                .find(|&below| self.depth(below) == landmark_depth);
            self.collect_symbols(landmark.expect("depth falls by one along the deepest operands"));
        }
        self.collect_symbols(term)
    }

    fn collect_symbols(&mut self, term: Term) -> Rc<[Symbol]> {
        let mut symbols = Vec::new();
        self.visit([term], |next| match self.symbol_sets.get(&next) {
            Some(known) => {
                symbols.extend_from_slice(known);
                false
            }
            None => {
                symbols.extend(self.as_symbol(next));
                true
            }
        });
        symbols.sort();
        symbols.dedup();
        self.symbol_sets.entry(term).or_insert(symbols.into()).clone()
    }

    /// Shows each subterm of the roots to `enter` once, and goes below those for which it returns
    /// true.
    pub(crate) fn visit(
        &self,
        roots: impl IntoIterator<Item = Term>,
        mut enter: impl FnMut(Term) -> bool,
    ) {
        let mut seen = FxHashSet::default();
        let mut pending: SmallVec<[Term; 16]> = roots.into_iter().collect();
        while let Some(next) = pending.pop() {
            if seen.insert(next) && enter(next) {
                self.for_each_operand(*self.node(next), |operand| pending.push(operand));
            }
        }
    }

    /// Replaces subterms as `map` says, all at once, and rewrites what is above them. The map also
    /// serves as the memo.
    pub fn substitute(&mut self, term: Term, map: &mut FxHashMap<Term, Term>) -> Term {
        let mut pending = vec![term];
        while let Some(&next) = pending.last() {
            if !map.contains_key(&next) {
                let operands = self.operands(next);
                let waiting = pending.len();
                pending.extend(operands.iter().filter(|operand| !map.contains_key(operand)));
                if pending.len() > waiting {
                    continue;
                }
                let unchanged = operands.iter().all(|operand| map[operand] == *operand);
                let replacement = if unchanged {
                    next
                } else {
                    self.with_operands(next, |operand| map[&operand])
                };
                map.insert(next, replacement);
            }
            pending.pop();
        }
        map[&term]
    }

    fn with_operands(&mut self, term: Term, replace: impl Fn(Term) -> Term) -> Term {
        let width = self.width(term);
        match *self.node(term) {
            Node::Opaque(call) => {
                let (name, arguments) = self.call(call);
                let arguments: Vec<Term> = arguments.iter().copied().map(replace).collect();
                self.opaque(name, &arguments, width)
            }
            node => self.build(node.map(replace), width),
        }
    }
}
