//! Says "some value of this symbol satisfies these facts" without the symbol, in the cases where
//! that is short.

use rustc_hash::FxHashMap;

use super::Fact;
use crate::values::Values;
use crate::values::monotone::Order;
use crate::{BinaryOp, CompareOp, Node, Symbol, Term, Terms, Width};
use crate::{concrete::odd_inverse, rewrite::Sum};

/// How far below a comparison the symbol may be.
const VIEW_DEPTH: u32 = 6;
/// A symbol between bounds is replaced by at most this many comparisons of a lower with an upper
/// one.
const MAX_PAIRS: usize = 4;

/// Facts without `symbol` that hold exactly when it has a value that satisfies `facts`, all of
/// which mention it.
pub(super) fn eliminate(terms: &mut Terms, symbol: Symbol, facts: &[Fact]) -> Option<Vec<Fact>> {
    if facts.is_empty() {
        return Some(Vec::new());
    }
    let unknown = scalar_term(terms, symbol, facts[0].term)?;
    let (domains, relations): (Vec<&Fact>, Vec<&Fact>) =
        facts.iter().partition(|fact| fact.term == unknown);
    let domain = domains
        .iter()
        .fold(Values::full(terms.width(unknown)), |all, fact| all.intersection(&fact.values));
    if domain.is_empty() {
        return None;
    }
    let mut dead = Dead { terms, symbol, unknown, domain };
    if let Some((view, value)) = dead.definition(&relations) {
        return dead.substitute(&relations, view, value);
    }
    if dead.can_always_satisfy(&relations) {
        return Some(Vec::new());
    }
    let conditions = dead.between_bounds(&relations).or_else(|| dead.by_cases(&relations))?;
    conditions.into_iter().try_fold(Vec::new(), |mut all, condition| {
        all.extend(Fact::of(terms, condition)?);
        Some(all)
    })
}

/// The symbol as it occurs in `term`, unless it is an array.
fn scalar_term(terms: &Terms, symbol: Symbol, term: Term) -> Option<Term> {
    let mut found = None;
    terms.visit([term], |next| {
        if *terms.node(next) == Node::Symbol(symbol) {
            found = Some(next);
        }
        found.is_none() && terms.glance(next).newest >= symbol
    });
    found
}

struct Dead<'a> {
    terms: &'a mut Terms,
    symbol: Symbol,
    unknown: Term,
    domain: Values,
}

/// A term that the dead symbol must be above or below.
struct Bound {
    term: Term,
    strict: bool,
}

impl Dead<'_> {
    fn occurs_in(&mut self, term: Term) -> bool {
        self.terms.symbols(term).binary_search(&self.symbol).is_ok()
    }

    /// Of two operands, the only one with the symbol, the other, and whether they are in that
    /// order.
    fn sides(&mut self, a: Term, b: Term) -> Option<(Term, Term, bool)> {
        match (self.occurs_in(a), self.occurs_in(b)) {
            (true, false) => Some((a, b, true)),
            (false, true) => Some((b, a, false)),
            _ => None,
        }
    }

    /// The symbol or an extension of it, and the one value that the facts leave that, as a term
    /// without the symbol.
    fn definition(&mut self, relations: &[&Fact]) -> Option<(Term, Term)> {
        if let Some(value) = self.domain.as_single() {
            return Some((
                self.unknown,
                self.terms.constant(self.terms.width(self.unknown), value),
            ));
        }
        relations.iter().find_map(|fact| {
            let (a, b) = match (*self.terms.node(fact.term), fact.values.as_single()?) {
                (Node::Compare(CompareOp::Eq, a, b), 1) => (a, b),
                (_, value) => (fact.term, self.terms.constant(self.terms.width(fact.term), value)),
            };
            let mut rest = Sum::difference(self.terms, a, b);
            let position = rest.parts.iter().position(|&(part, factor)| {
                factor % 2 == 1
                    && match *self.terms.node(part) {
                        Node::ZeroExtend(inner) | Node::SignExtend(inner) => inner == self.unknown,
                        _ => part == self.unknown,
                    }
            })?;
            let (view, factor) = rest.parts.remove(position);
            rest.scale(odd_inverse(factor).wrapping_neg());
            let value = self.terms.sum(rest);
            (!self.occurs_in(value)).then_some((view, value))
        })
    }

    fn substitute(&mut self, relations: &[&Fact], view: Term, value: Term) -> Option<Vec<Fact>> {
        let image = self.image(view, VIEW_DEPTH)?;
        let mut facts = Fact::of_membership(self.terms, value, image)?.into_vec();
        let narrow = self.terms.extract(value, 0, self.terms.width(self.unknown));
        let mut map = FxHashMap::from_iter([(view, value), (self.unknown, narrow)]);
        for fact in relations {
            let term = self.terms.substitute(fact.term, &mut map);
            facts.extend(Fact::of_membership(self.terms, term, Values::clone(&fact.values))?);
        }
        Some(facts)
    }

    /// The values that `view` runs through, each once, as the symbol runs through its domain, if
    /// they do not depend on other symbols.
    fn image(&mut self, view: Term, depth: u32) -> Option<Values> {
        let (width, depth) = (self.terms.width(view), depth.checked_sub(1)?);
        match *self.terms.node(view) {
            _ if view == self.unknown => Some(self.domain.clone()),
            Node::ZeroExtend(inner) => self.image(inner, depth),
            Node::SignExtend(inner) => {
                Some(self.image(inner, depth)?.sign_extended(self.terms.width(inner), width))
            }
            Node::Not(inner) => {
                Some(self.image(inner, depth)?.subtracted_from(width, width.mask()))
            }
            Node::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor), a, b) => {
                let (inner, other, _) = self.sides(a, b)?;
                let image = self.image(inner, depth)?;
                match self.terms.as_constant(other) {
                    Some(offset) if op == BinaryOp::Add => Some(image.shifted(width, offset)),
                    _ => image.is_full(width).then_some(image),
                }
            }
            _ => None,
        }
    }

    /// Whether the relations together rule out fewer values than the domain has, whatever the other
    /// symbols are.
    fn can_always_satisfy(&mut self, relations: &[&Fact]) -> bool {
        let ruled_out = relations.iter().try_fold(0u128, |total, fact| {
            let count = match *self.terms.node(fact.term) {
                Node::Compare(CompareOp::Eq, a, b) if fact.values.contains(0) => {
                    let (view, ..) = self.sides(a, b)?;
                    self.image(view, VIEW_DEPTH).map(|_| 1)?
                }
                _ => {
                    let excluded = fact.values.complement(self.terms.width(fact.term));
                    self.image(fact.term, VIEW_DEPTH)?.intersection(&excluded).count()
                }
            };
            total.checked_add(count)
        });
        ruled_out.is_some_and(|count| count < self.domain.count())
    }

    /// For relations that all compare one view of the symbol in one order: each lower bound is
    /// below each upper one.
    fn between_bounds(&mut self, relations: &[&Fact]) -> Option<Vec<Term>> {
        let (mut lower, mut upper, mut shared) = (Vec::new(), Vec::new(), None);
        for fact in relations {
            let Node::Compare(op @ (CompareOp::ULt | CompareOp::SLt), a, b) =
                *self.terms.node(fact.term)
            else {
                return None;
            };
            let (view, term, is_first) = self.sides(a, b)?;
            if *shared.get_or_insert((op, view)) != (op, view) {
                return None;
            }
            let strict = fact.values.contains(1);
            (if is_first == strict { &mut upper } else { &mut lower }).push(Bound { term, strict });
        }
        let (less, view) = shared?;
        let (width, order) = (self.terms.width(view), Order::of_integers(less == CompareOp::SLt));
        let keys = order.keys(width, &self.image(view, VIEW_DEPTH)?);
        let pairs = lower.len() * upper.len();
        if pairs > MAX_PAIRS || pairs > 0 && keys.intervals().len() > 1 {
            return None;
        }
        let [least, greatest] = <[u128; 2]>::from(keys.bounds()).map(|key| Bound {
            term: self.terms.constant(width, order.value(width, key)),
            strict: false,
        });
        lower.push(least);
        upper.push(greatest);
        let pairs = lower.iter().flat_map(|low| upper.iter().map(move |high| (low, high)));
        Some(pairs.map(|(low, high)| self.leaves_room(less, low, high)).collect())
    }

    fn leaves_room(&mut self, less: CompareOp, low: &Bound, high: &Bound) -> Term {
        if !low.strict && !high.strict {
            let crossed = self.terms.compare(less, high.term, low.term);
            return self.terms.not(crossed);
        }
        let below = self.terms.compare(less, low.term, high.term);
        if low.strict != high.strict {
            return below;
        }
        let next = self.terms.binary_with(BinaryOp::Add, low.term, 1);
        let apart = self.terms.compare(less, next, high.term);
        self.terms.and(below, apart)
    }

    /// For a truth value: one case or the other, if that is no deeper than the relations are.
    fn by_cases(&mut self, relations: &[&Fact]) -> Option<Vec<Term>> {
        if self.terms.width(self.unknown) != Width::W1 {
            return None;
        }
        let all = relations.iter().fold(Term::TRUE, |all, fact| {
            let condition = fact.values.condition(self.terms, fact.term);
            self.terms.and(all, condition)
        });
        let [a, b] = [Term::FALSE, Term::TRUE].map(|case| {
            self.terms.substitute(all, &mut FxHashMap::from_iter([(self.unknown, case)]))
        });
        let either = self.terms.or(a, b);
        (self.terms.depth(either) < self.terms.depth(all)).then(|| vec![either])
    }
}
