//! Hands a query that every layer has given up on to another solver, as an SMT-LIB script.

use std::fmt::{Debug, Write as _};
use std::time::Duration;

use crate::constraints::Fact;
use crate::evaluate::Source;
use crate::smtlib::{self, bits, name, reply::Reply};
use crate::{Model, Node, Term, Terms};

use super::{Outcome, Solver};

/// A caller that allows fewer conflicts wants a quick answer or none, and asks again if it matters.
const LEAST_CONFLICT_BUDGET: u32 = 1_000;
const TIME_PER_CONFLICT: Duration = Duration::from_millis(1);
/// Work is not timed, so an answer counts as 20 ms, and silence as all the time that was allowed.
const ANSWER_WORK: u64 = 2_000_000;
const SILENCE_WORK_PER_CONFLICT: u64 = 100_000;

pub trait ExternalSolver: Debug + Send + Sync {
    /// What the solver prints for the script, if it ends in time.
    fn run(&self, script: &str, time_limit: Duration) -> Option<String>;
}

impl Solver {
    /// Changes `model`, for the unknowns of the facts only, so that it satisfies them.
    pub(super) fn ask_external(&mut self, terms: &Terms, facts: &[Fact], model: &Model) -> Outcome {
        let Some(external) =
            self.external.as_ref().filter(|_| self.conflict_budget >= LEAST_CONFLICT_BUDGET)
        else {
            return Outcome::GaveUp;
        };
        let mut cone = Vec::new();
        terms.visit(facts.iter().map(|fact| fact.term), |term| {
            cone.push(term);
            true
        });
        cone.sort_unstable();
        let output =
            external.run(&script(terms, &cone, facts), TIME_PER_CONFLICT * self.conflict_budget);
        self.work += if output.is_some() {
            ANSWER_WORK
        } else {
            SILENCE_WORK_PER_CONFLICT * u64::from(self.conflict_budget)
        };
        let values = match smtlib::reply::read(&output.unwrap_or_default()) {
            Reply::Sat(values) => values,
            Reply::Unsat => {
                self.statistics.external_refutations += 1;
                return Outcome::Unsat(facts.to_vec());
            }
            Reply::Unknown => return Outcome::GaveUp,
        };
        // Operands come first, so an index is settled before the element that it selects.
        let mut model = model.clone();
        for (term, value) in cone.iter().filter_map(|term| Some((*term, *values.get(term)?))) {
            if let Some(Source::Model(unknown)) =
                terms.source(term, |operand| terms.evaluate(operand, &model))
            {
                model.set(unknown, value & terms.width(term).mask());
            }
        }
        if facts.iter().all(|fact| fact.holds(terms, &model)) {
            Outcome::Sat(model)
        } else {
            Outcome::GaveUp
        }
    }
}

fn script(terms: &Terms, cone: &[Term], facts: &[Fact]) -> String {
    let needs_theory = |term: &Term| {
        let node = terms.node(*term);
        terms.is_array(*term)
            || node.operand_format().is_some()
            || matches!(node, Node::Opaque(_) | Node::IntToFloat { .. })
    };
    let logic = if cone.iter().any(needs_theory) { "ALL" } else { "QF_BV" };
    let mut script = format!("(set-option :produce-models true)\n(set-logic {logic})\n");
    script += &smtlib::definitions(terms, cone.iter().copied());
    for fact in facts {
        let (own, width) = (name(fact.term), terms.width(fact.term));
        let intervals = fact.values.intervals().map(|(low, high)| {
            match [low, high].map(|end| bits(width, end)) {
                [only, _] if low == high => format!(" (= {own} {only})"),
                [low, high] => format!(" (and (bvule {low} {own}) (bvule {own} {high}))"),
            }
        });
        let _ = writeln!(script, "(assert (or false{}))", intervals.collect::<String>());
    }
    let is_unknown = |term: &Term| {
        matches!(terms.node(*term), Node::Symbol(_) | Node::Select(..) | Node::Opaque(_))
    };
    let unknowns: Vec<_> = cone.iter().copied().filter(is_unknown).map(name).collect();
    script + &format!("(check-sat)\n(get-value ({}))\n(exit)\n", unknowns.join(" "))
}
