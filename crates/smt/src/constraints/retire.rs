//! Forgets what a path knows about symbols that the state no longer holds, so that a loop's rounds
//! can look alike.
//!
//! The values that the live symbols can take together stay exactly the same. What is forgotten goes
//! to a list that only a full solution reads.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::eliminate::eliminate;
use super::{Constraints, Fact, Path};
use crate::{Model, Symbol, Terms};

pub(crate) enum Retired {
    /// A symbol that no relation mentioned, with a value from its domain. The halves keep the
    /// list's links small.
    Value(Symbol, [u64; 2]),
    /// Facts that can be satisfied whatever the symbols that outlived them are, and a model of that
    /// time.
    Facts(Rc<[Fact]>, Model),
}

impl Constraints {
    /// `live` holds the symbols that the state still mentions, in any order.
    pub fn retire(&mut self, terms: &mut Terms, live: &[Symbol]) {
        if self.is_empty() {
            return;
        }
        let path = self.path();
        let mut live = SmallVec::<[Symbol; 16]>::from_slice(live);
        live.sort_unstable();
        let is_live = |symbol: Symbol| live.binary_search(&symbol).is_ok();

        let mut rest =
            Path { retired: path.retired.clone(), uncertain: path.uncertain, ..Path::default() };
        rest.has_retired_facts = path.has_retired_facts;
        let mut kept = Vec::new();
        let mut changed = false;
        for (symbol, fact) in path.domains().filter(|(symbol, _)| !path.is_related(*symbol)) {
            if is_live(*symbol) {
                kept.push(fact.clone());
                continue;
            }
            changed = true;
            let value = fact.values.nearest(terms.width(fact.term), 0);
            // A zero goes without saying, unless an older batch could choose another value.
            if value != 0 || path.has_retired_facts {
                rest.retired.push(Retired::Value(*symbol, [value as u64, (value >> 64) as u64]));
            }
        }
        if !path.relations.is_empty() {
            let related =
                path.domains().filter(|(symbol, _)| path.is_related(*symbol)).map(|entry| &entry.1);
            let mut facts: Vec<Fact> = related.chain(path.relations()).cloned().collect();
            let dropped = project(terms, &mut facts, is_live);
            if !dropped.is_empty() {
                (changed, rest.has_retired_facts) = (true, true);
                rest.retired.push(Retired::Facts(dropped.into(), path.model.clone()));
            }
            kept.append(&mut facts);
        }
        if changed && rest.restate(terms, kept, &path.model) {
            drop(path);
            self.set(rest);
        }
    }
}

impl Path {
    /// Fills an empty path. False if the facts contradict each other, which only those of an
    /// uncertain path can.
    fn restate(&mut self, terms: &mut Terms, mut facts: Vec<Fact>, model: &Model) -> bool {
        facts.sort_by_key(|fact| fact.term);
        if !self.add_all(terms, &facts) {
            return false;
        }
        facts.dedup_by_key(|fact| fact.term);
        for Fact { term, .. } in facts {
            let values = self.fact(terms, term).expect("just added").values.clone();
            self.record(values.condition(terms, term));
            terms.symbols(term).iter().for_each(|&symbol| self.model.copy(model, symbol));
            if terms.glance(term).has_opaque {
                self.model.copy_results(model);
            }
        }
        true
    }
}

/// Removes dead symbols from the facts where that is exact, and returns the facts that were taken
/// out.
fn project(
    terms: &mut Terms,
    facts: &mut Vec<Fact>,
    is_live: impl Fn(Symbol) -> bool,
) -> Vec<Fact> {
    if facts.iter().all(|fact| terms.symbols(fact.term).iter().all(|&symbol| is_live(symbol))) {
        return Vec::new();
    }
    let mut table = Table::default();
    facts.drain(..).for_each(|fact| table.insert(terms, fact));
    let mut dropped = table.take_unconnected(terms, &is_live);
    let mut dead: Vec<Symbol> =
        table.uses.keys().copied().filter(|&symbol| !is_live(symbol)).collect();
    dead.sort_unstable();
    let mut progress = true;
    while std::mem::take(&mut progress) {
        dead.retain(|&symbol| {
            let about: Vec<Fact> =
                table.uses[&symbol].iter().filter_map(|&row| table.rows[row].clone()).collect();
            let Some(replacement) = eliminate(terms, symbol, &about) else { return true };
            table.uses[&symbol].iter().for_each(|&row| table.rows[row] = None);
            dropped.extend(about);
            replacement.into_iter().for_each(|fact| table.insert(terms, fact));
            progress = true;
            false
        });
    }
    dropped.append(&mut table.take_unconnected(terms, &is_live));
    facts.extend(table.rows.into_iter().flatten());
    dropped
}

/// Facts that can be struck out, indexed by their symbols.
#[derive(Default)]
struct Table {
    rows: Vec<Option<Fact>>,
    uses: FxHashMap<Symbol, SmallVec<[usize; 4]>>,
}

impl Table {
    fn insert(&mut self, terms: &mut Terms, fact: Fact) {
        for &symbol in terms.symbols(fact.term).iter() {
            self.uses.entry(symbol).or_default().push(self.rows.len());
        }
        self.rows.push(Some(fact));
    }

    /// Takes the facts that no chain of facts ties to a live symbol. One without symbols may be
    /// about any state.
    fn take_unconnected(
        &mut self,
        terms: &mut Terms,
        is_live: impl Fn(Symbol) -> bool,
    ) -> Vec<Fact> {
        let mut pending: Vec<Symbol> =
            self.uses.keys().copied().filter(|&symbol| is_live(symbol)).collect();
        let mut reached: FxHashSet<Symbol> = pending.iter().copied().collect();
        let mut connected = vec![false; self.rows.len()];
        while let Some(symbol) = pending.pop() {
            for &row in &self.uses[&symbol] {
                if let Some(fact) = &self.rows[row]
                    && !std::mem::replace(&mut connected[row], true)
                {
                    pending.extend(
                        terms.symbols(fact.term).iter().filter(|&&other| reached.insert(other)),
                    );
                }
            }
        }
        let unconnected = self.rows.iter_mut().zip(connected).filter(|(_, connected)| !connected);
        unconnected
            .filter_map(|(row, _)| row.take_if(|fact| !terms.symbols(fact.term).is_empty()))
            .collect()
    }
}
