//! A candidate for one general state, and the arrivals that it has to cover.
//!
//! Its symbols are of two kinds. Those of the first arrival stay wherever no later arrival
//! differed, and an arrival's own symbol of the same name stands in for each. The others are the
//! candidate's variables, one for each varying leaf.

use super::{
    fact::{Atom, Fact, Order},
    guess::Guesses,
    samples::{Samples, Trace},
    source_types::float_format,
    thresholds::Constants,
};
use crate::tuning;
use allpaths_ir::{Kind, Value};
use allpaths_machine::{Bytes, Machine, Reason, State, Step, Stop, VARIABLE_SYMBOL, Work};
use allpaths_proof::{Knowledge, Shape, Shaper};
use allpaths_smt::{Constraints, Symbol, Term, Terms};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// The version of a candidate that a path has come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin {
    pub candidate: u32,
    pub version: u32,
}

impl Origin {
    /// Whether the candidate stood for more than its first state.
    pub fn is_widened(self) -> bool {
        self.version > 0
    }
}

/// Whether a weaker version has replaced the one that a path came from.
pub(super) fn is_stale(candidates: &[Candidate], origin: Option<Origin>) -> bool {
    origin.is_some_and(|origin| candidates[origin.candidate as usize].version != origin.version)
}

pub(super) struct Tools<'a> {
    pub shaper: &'a mut Shaper,
    pub constants: &'a mut Constants,
    pub symbols: &'a mut u32,
    pub is_relational: bool,
    /// Given if polynomials are to be guessed.
    pub samples: Option<&'a Samples>,
}

impl Tools<'_> {
    fn symbol(&mut self) -> Symbol {
        *self.symbols += 1;
        Symbol(VARIABLE_SYMBOL | *self.symbols)
    }
}

pub(super) struct Arrival {
    pub origin: Option<Origin>,

    pub constraints: Constraints,
    /// Numbers and offsets, without their objects.
    pub leaves: Vec<Value>,
    proved: FxHashSet<Term>,
}

pub(super) struct Candidate {
    pub first: Box<State>,
    pub shape: Shape,
    /// For each leaf, its variable if it varies.
    pub variables: Vec<Option<Symbol>>,
    pub blocks: Vec<Knowledge>,
    /// Those of the first arrival's constraints that every arrival has.
    pub inherited: Vec<Term>,
    has_lost_inherited: bool,
    pub guesses: Guesses,
    pub arrivals: Vec<Arrival>,
    /// The leaves of the version that is being explored.
    pub leaves: Vec<Value>,
    /// What is known at its start.
    pub constraints: Constraints,
    /// Whether every symbolic leaf is a variable, so that the facts can be used without the first
    /// arrival.
    pub stands_alone: bool,
    pub version: u32,
    pub closed_paths: u64,
}

impl Arrival {
    fn new(state: &State, origin: Option<Origin>, shape: &Shape) -> Arrival {
        Arrival {
            origin,

            constraints: state.constraints.clone(),
            leaves: shape.leaves.iter().map(|leaf| leaf.value.with_object(None)).collect(),
            proved: FxHashSet::default(),
        }
    }

    pub fn atoms(&self, machine: &mut Machine, atoms: &[Atom]) -> Vec<Term> {
        atoms.iter().map(|atom| machine.number_term(self.leaves[atom.leaf])).collect()
    }

    /// This arrival, narrowed to where the condition fails, unless it never does.
    fn refuting(&mut self, machine: &mut Machine, condition: Term) -> Option<Constraints> {
        if self.proved.contains(&condition) {
            return None;
        }
        let (mut narrowed, fails) = (self.constraints.clone(), machine.terms.not(condition));
        if machine.solver.assume(&mut machine.terms, &mut narrowed, fails) {
            return Some(narrowed);
        }
        self.proved.insert(condition);
        None
    }
}

impl Candidate {
    pub fn new(machine: &mut Machine, origin: Option<Origin>, shape: Shape) -> Candidate {
        machine.state.stack.share();
        let arrival = Arrival::new(&machine.state, origin, &shape);
        Candidate {
            first: machine.state.clone(),
            variables: vec![None; shape.leaves.len()],
            blocks: vec![Knowledge::Unchanged; shape.blocks.len()],
            inherited: machine.state.constraints.facts(&mut machine.terms),
            has_lost_inherited: false,
            guesses: Guesses::default(),
            leaves: arrival.leaves.clone(),
            constraints: arrival.constraints.clone(),
            arrivals: vec![arrival],
            shape,
            stands_alone: false,
            version: 0,
            closed_paths: 0,
        }
    }

    /// Whether the running path was covered already. Afterwards it is, with all the earlier
    /// arrivals.
    pub fn cover(
        &mut self,
        machine: &mut Machine,
        origin: Option<Origin>,
        shape: &Shape,
        tools: &mut Tools,
    ) -> Step<bool> {
        let mut arrival = Arrival::new(&machine.state, origin, shape);
        let has_new_variables = self.vary_leaves(&arrival, tools)?;
        let inherited = self.inherited.len();
        self.inherited.retain(|condition| arrival.refuting(machine, *condition).is_none());
        let has_lost = self.inherited.len() < inherited;
        let mut has_changed = self.vary_blocks(shape, tools) || has_new_variables || has_lost;
        let starts_afresh =
            has_new_variables || (has_lost && tools.is_relational && !self.has_lost_inherited);
        self.has_lost_inherited |= has_lost;
        self.arrivals.push(arrival);
        if starts_afresh {
            self.guess_afresh(machine, tools);
        }
        let mut unchecked = if starts_afresh { 0 } else { self.arrivals.len() - 1 };
        while unchecked < self.arrivals.len() {
            if machine.is_interrupted() {
                return Err(Stop::Abandoned(Reason::Interrupted).into());
            }
            let is_weaker = self.weaken_for(machine, unchecked);
            has_changed |= is_weaker;
            // Weakening can bring out a fact that was implied before, so every arrival is checked
            // again.
            unchecked = if is_weaker { 0 } else { unchecked + 1 };
        }
        self.version += u32::from(has_changed);
        self.closed_paths += u64::from(!has_changed);
        if self.version > tuning::MOST_VERSIONS {
            Err(Stop::unsupported("no invariant was found"))
        } else {
            Ok(!has_changed)
        }
    }

    fn vary_leaves(&mut self, arrival: &Arrival, tools: &mut Tools) -> Step<bool> {
        let mut has_new = false;
        for ((variable, first), new) in
            self.variables.iter_mut().zip(&self.shape.leaves).zip(&arrival.leaves)
        {
            let first = first.value.with_object(None);
            if first != *new && [first, *new].iter().any(|value| value.kind() == Kind::Partial) {
                return Err(Stop::unsupported("a partly indeterminate value varies"));
            }
            if variable.is_none()
                && (first != *new || (self.stands_alone && first.kind() == Kind::Symbolic))
            {
                (*variable, has_new) = (Some(tools.symbol()), true);
            }
        }
        Ok(has_new)
    }

    fn vary_blocks(&mut self, shape: &Shape, tools: &mut Tools) -> bool {
        let before = self.blocks.clone();
        for ((known, (_, first)), (_, new)) in
            self.blocks.iter_mut().zip(&self.shape.blocks).zip(&shape.blocks)
        {
            let are_numbers =
                |blocks: &[&Rc<Bytes>]| blocks.iter().all(|block| block.is_plain_numbers());
            *known = match *known {
                Knowledge::Unchanged if first.is_same(new) => continue,
                Knowledge::Unchanged if are_numbers(&[first, new]) => {
                    Knowledge::Numbers(tools.symbol())
                }
                Knowledge::Numbers(_) if are_numbers(&[new]) => continue,
                _ => Knowledge::Nothing,
            };
        }
        self.blocks != before
    }

    fn guess_afresh(&mut self, machine: &mut Machine, tools: &mut Tools) {
        let (mut atoms, mut fixed, is_relational) = (Vec::new(), Vec::new(), tools.is_relational);
        for (index, leaf) in
            self.shape.leaves.iter().enumerate().filter(|(_, leaf)| leaf.value.width().bits() <= 64)
        {
            let (is_variable, value) =
                (self.variables[index].is_some(), leaf.value.with_object(None));
            let is_new_fixed =
                is_relational && value.kind() == Kind::Symbolic && !fixed.contains(&value);
            if is_variable || (is_new_fixed && fixed.len() < tuning::MOST_FIXED_ATOMS) {
                fixed.extend((!is_variable).then_some(value));
                let float = float_format(machine, tools.shaper, &self.first, leaf);
                let is_bounded = is_variable || self.has_lost_inherited;
                atoms.push(Atom {
                    leaf: index,
                    width: value.width(),
                    float,
                    is_variable,
                    is_bounded,
                });
            }
        }
        let thresholds =
            tools.constants.near(machine, self.first.stack.top().function, &self.shape);
        self.guesses = Guesses::new(atoms, thresholds, is_relational);
        for arrival in &self.arrivals {
            let atoms = arrival.atoms(machine, &self.guesses.atoms);
            self.guesses.add_bounds_as_thresholds(machine, &arrival.constraints, &atoms);
            self.guesses.admit(&sample(machine, &arrival.constraints, &atoms));
        }
        if let Some(samples) = tools.samples {
            let traces = self.agreeing(samples.of(self.shape.hash));
            self.guesses.learn_from(machine, &traces);
        }
    }

    /// What of the traces has this candidate's fixed numbers.
    fn agreeing(&self, traces: &[Trace]) -> Vec<Trace> {
        let agrees = |sample: &&Vec<Value>| {
            self.shape.leaves.iter().zip(&self.variables).zip(*sample).all(
                |((first, variable), own)| {
                    variable.is_some()
                        || !first.value.is_concrete()
                        || first.value.with_object(None) == *own
                },
            )
        };
        traces.iter().map(|trace| trace.iter().filter(agrees).cloned().collect()).collect()
    }

    /// Weakens the guesses by what this arrival refutes. False if it satisfies them all.
    fn weaken_for(&mut self, machine: &mut Machine, index: usize) -> bool {
        let arrival = &mut self.arrivals[index];
        let atoms = arrival.atoms(machine, &self.guesses.atoms);
        let mut is_weaker = self.guesses.admit(&sample(machine, &arrival.constraints, &atoms));
        let mut samples: Vec<Vec<u64>> = Vec::new();
        machine.own_work += Work::STEP * (20 * atoms.len() * atoms.len()) as u64;
        for fact in self.guesses.facts() {
            if samples.iter().any(|sample| !fact.holds(&self.guesses.atoms, sample)) {
                continue;
            }
            let condition = fact.condition(&mut machine.terms, &atoms);
            let most_conflicts = match fact {
                Fact::Bound { order: Order::Float(_), .. } => u32::MAX,
                _ if self.guesses.has_polynomials() => tuning::CONFLICTS_BESIDE_POLYNOMIALS,
                Fact::Below { .. } => tuning::CONFLICTS_FOR_ORDERS,
                _ => u32::MAX,
            };
            let refuting = machine.with_conflict_budget_up_to(most_conflicts, |machine| {
                arrival.refuting(machine, condition)
            });
            let Some(narrowed) = refuting else { continue };
            let sample = sample(machine, &narrowed, &atoms);
            if fact.holds(&self.guesses.atoms, &sample) {
                // The solver gave up.
                self.guesses.ban(fact);
            } else {
                self.guesses.admit(&sample);
                samples.push(sample);
            }
            is_weaker = true;
        }
        is_weaker
    }

    /// Its facts, said of these values of its leaves.
    pub fn facts_about(&self, terms: &mut Terms, leaves: &[Term]) -> Vec<Term> {
        let atoms: Vec<_> = self.guesses.atoms.iter().map(|atom| leaves[atom.leaf]).collect();
        self.guesses.facts().iter().map(|fact| fact.condition(terms, &atoms)).collect()
    }

    /// Makes the current version the running path.
    pub fn instantiate(&mut self, machine: &mut Machine) -> Step<()> {
        let steps = machine.state.history.steps;
        State::clone_from(&mut machine.state, &self.first);
        (machine.state.constraints, machine.state.history.steps) = (Constraints::default(), steps);
        machine.state.history.heads.disturb();
        self.leaves = self.shape.leaves.iter().map(|leaf| leaf.value.with_object(None)).collect();
        for (leaf, symbol) in self.leaves.iter_mut().zip(&self.variables) {
            *leaf = symbol.map_or(*leaf, |symbol| {
                Value::symbolic(leaf.width(), machine.terms.symbol(symbol, leaf.width()))
            });
        }
        let mut atoms: Vec<Term> = self
            .guesses
            .atoms
            .iter()
            .map(|atom| machine.number_term(self.leaves[atom.leaf]))
            .collect();
        let facts = self.guesses.facts();
        // An equality that defines a variable replaces it, so that rewriting alone can show that it
        // is kept.
        let mut is_defined = vec![false; atoms.len()];
        for fact in &facts {
            let Some((atom, definition)) = fact.definition(&mut machine.terms, &atoms) else {
                continue;
            };
            if std::mem::replace(&mut is_defined[atom], true) {
                continue;
            }
            atoms[atom] = definition;
            self.leaves[self.guesses.atoms[atom].leaf] = machine.value(definition);
        }
        let conditions: Vec<Term> =
            facts.iter().map(|fact: &Fact| fact.condition(&mut machine.terms, &atoms)).collect();
        for &condition in self.inherited.iter().chain(&conditions) {
            machine
                .assume(machine.value(condition))
                .map_err(|_| Stop::unsupported("the guessed facts contradict"))?;
        }
        self.constraints = machine.state.constraints.clone();
        for ((leaf, value), variable) in
            self.shape.leaves.iter().zip(&self.leaves).zip(&self.variables)
        {
            if variable.is_some() {
                machine.state.replace(leaf.place, value.pointing_like(leaf.value));
            }
        }
        for ((id, _), known) in self.shape.blocks.iter().zip(&self.blocks) {
            known.apply(machine, *id)?;
        }
        Ok(())
    }
}

fn sample(machine: &mut Machine, constraints: &Constraints, atoms: &[Term]) -> Vec<u64> {
    atoms
        .iter()
        .map(|atom| machine.solver.example(&mut machine.terms, constraints, *atom) as u64)
        .collect()
}
