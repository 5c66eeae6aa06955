//! Bounds the depth of summarised recursion, so that a proof can show that the stack holds it.
//!
//! A *measure* is an argument, or the difference of two. If one falls on every recursive call, its
//! range bounds the depth, and if it is halved, its width does.

use crate::{Caller, Recursion, recursion::reserved_stack};
use allpaths_ir::{BinaryOp, CompareOp, FunctionId, Kind, Value, Width};
use allpaths_machine::{Machine, Site};
use allpaths_smt::{Term, Terms};
use std::collections::BTreeMap;

/// More calls than it takes to halve any argument to nothing, even if only every second one does.
const MOST_HALVINGS: u64 = 140;
const MOST_ARGUMENTS: usize = 8;

#[derive(Clone, Copy)]
struct Measure {
    plus: Option<usize>,
    minus: Option<usize>,
    is_signed: bool,
}

/// Fails with a call whose depth has no bound that the stack holds.
pub(crate) fn rule_out_stack_overflow(
    machine: &mut Machine,
    recursion: &Recursion,
    callers: &[&Caller],
) -> Result<(), Site> {
    if machine.stack_limit().is_none() {
        return Ok(());
    }
    let reserved = u64::from(reserved_stack(machine).most);
    let mut recursive = BTreeMap::<FunctionId, Vec<&Caller>>::new();
    // What the stack holds beside the recursion of one function: its outermost callers, and the
    // calls of others.
    let (mut outside, mut across) = (0, Vec::new());
    for &caller in callers {
        let stack = &caller.state.stack;
        let within =
            stack.frames().last().and_then(|(frame, _)| recursion.wrapped_by(frame.function));
        match within {
            None => outside = outside.max(u64::from(stack.used().most)),
            Some(function) if function == stack.top().function => {
                recursive.entry(function).or_default().push(caller)
            }
            Some(function) => across.push((function, caller)),
        }
    }
    let level =
        |caller: &Caller| u64::from(caller.state.stack.used().most).saturating_sub(reserved);
    let calls = across.iter().map(|(from, caller)| (*from, caller.state.stack.top().function));
    if petgraph::algo::is_cyclic_directed(&petgraph::graphmap::DiGraphMap::<_, ()>::from_edges(
        calls,
    )) {
        return Err(call_site(across[0].1));
    }
    outside += across.iter().map(|(_, caller)| level(caller)).sum::<u64>();
    let room = reserved.saturating_sub(outside) / recursive.len().max(1) as u64;
    for (function, callers) in recursive {
        let levels = room / callers.iter().map(|caller| level(caller)).max().unwrap_or(0).max(1);
        let parameters = machine.program.function(function).parameters.min(MOST_ARGUMENTS);
        let indices = || [None].into_iter().chain((0..parameters).map(Some));
        let pairs = indices()
            .flat_map(|plus| indices().map(move |minus| (plus, minus)))
            .filter(|(a, b)| a != b);
        let mut measures = pairs.flat_map(|(plus, minus)| {
            [true, false].map(|is_signed| Measure { plus, minus, is_signed })
        });
        if !is_euclidean(machine, &callers, parameters, levels)
            && !measures.any(|measure| measure.bounds(machine, &callers, levels).is_some())
        {
            return Err(call_site(callers[0]));
        }
    }
    Ok(())
}

/// Whether each call turns two arguments `(a, b)` into `(b, a % b)`. That halves them every two
/// calls.
fn is_euclidean(
    machine: &mut Machine,
    callers: &[&Caller],
    parameters: usize,
    levels: u64,
) -> bool {
    let is_step = |machine: &mut Machine, caller: &Caller, (a, b): (usize, usize)| {
        let (inner, outer) = arguments(caller)?;
        let values = [outer[a], outer[b], inner[a], inner[b]];
        values
            .iter()
            .all(|value| is_number(*value) && value.width() == outer[a].width())
            .then_some(())?;
        let [a, b, next_a, next_b] = values.map(|value| machine.number_term(value));
        let remainders = [BinaryOp::URem, BinaryOp::SRem].map(|op| machine.terms.binary(op, a, b));
        Some(next_a == b && remainders.contains(&next_b))
    };
    let mut pairs =
        (0..parameters).flat_map(|a| (0..parameters).map(move |b| (a, b))).filter(|(a, b)| a != b);
    levels > MOST_HALVINGS
        && pairs
            .any(|pair| callers.iter().all(|caller| is_step(machine, caller, pair) == Some(true)))
}

/// Those of the call, and those of the summarised call that makes it.
fn arguments(caller: &Caller) -> Option<(&[Value], &[Value])> {
    Some((caller.state.stack.frames().next()?.1, caller.state.stack.frames().last()?.1))
}

fn is_number(value: Value) -> bool {
    matches!(value.kind(), Kind::Concrete | Kind::Symbolic) && value.width() <= Width::W64
}

fn call_site(caller: &Caller) -> Site {
    let stack = &caller.state.stack;
    stack.frames().nth(1).map_or(stack.top(), |(frame, _)| frame).site()
}

impl Measure {
    /// `Some` if no more than so many of these calls can be nested.
    fn bounds(self, machine: &mut Machine, callers: &[&Caller], levels: u64) -> Option<()> {
        let mut steps = Vec::new();
        for caller in callers {
            let (inner, outer) = arguments(caller)?;
            steps.push((
                &caller.state.constraints,
                self.of(machine, outer)?,
                self.of(machine, inner)?,
            ));
        }
        let width = machine.terms.width(steps[0].1);
        steps
            .iter()
            .all(|step| [step.1, step.2].map(|term| machine.terms.width(term)) == [width; 2])
            .then_some(())?;
        let sample =
            width.signed(machine.solver.example(&mut machine.terms, steps[0].0, steps[0].1));
        let mut always = |holds: &dyn Fn(&mut Terms, Term, Term) -> Term| {
            steps.iter().all(|(constraints, outer, inner)| {
                let condition = holds(&mut machine.terms, *outer, *inner);
                let fails = machine.terms.not(condition);
                !machine.solver.is_possible(&mut machine.terms, constraints, fails)
            })
        };
        always(&|terms, outer, inner| terms.compare(CompareOp::SLt, inner, outer)).then_some(())?;
        // The measure stays within a window of that many values, which is tried in three places.
        let size = i128::from(levels).min(width.mask() as i128);
        let stays_within = |low: i128| {
            move |terms: &mut Terms, outer, _| {
                let offset = terms.binary_with(BinaryOp::Sub, outer, low as u128 & width.mask());
                terms.compare_with(CompareOp::ULe, offset, size as u128)
            }
        };
        let is_bounded =
            [0, -size, sample - size / 2].into_iter().any(|low| always(&stays_within(low)))
                || (levels > MOST_HALVINGS && always(&is_halved));
        is_bounded.then_some(())
    }

    /// It has two more bits than its arguments, so that it does not wrap.
    fn of(self, machine: &mut Machine, arguments: &[Value]) -> Option<Term> {
        let values = [self.plus, self.minus]
            .map(|index| index.map(|index| arguments[index].with_object(None)));
        let width = values
            .iter()
            .flatten()
            .map(|value| value.width())
            .max()
            .filter(|width| *width <= Width::W64)?;
        let width = Width::new(width.bits() + 2);
        let [plus, minus] = values.map(|value| {
            let Some(value) = value else { return Some(machine.terms.constant(width, 0)) };
            let term = is_number(value).then(|| machine.number_term(value))?;
            Some(machine.terms.resize(term, width, self.is_signed))
        });
        Some(machine.terms.binary(BinaryOp::Sub, plus?, minus?))
    }
}

/// Rounds up, as a search does that splits an odd range.
fn is_halved(terms: &mut Terms, outer: Term, inner: Term) -> Term {
    let (next, is_negative) =
        (terms.binary_with(BinaryOp::Add, outer, 2), terms.compare_with(CompareOp::SLt, outer, 0));
    let half = terms.binary_with(BinaryOp::LShr, next, 1);
    let (is_halved, is_positive) =
        (terms.compare(CompareOp::SLe, inner, half), terms.not(is_negative));
    terms.and(is_halved, is_positive)
}
