//! Merges states of one shape: each leaf that differs becomes a choice between the two.

use super::{Shape, Shaper};
use crate::{
    Machine, State, Step, Work,
    memory::{Bytes, PatchSource},
    state::Choices,
};
use allpaths_ir::{CompareOp, Kind, ObjectId, Value, Width};
use allpaths_smt::{Bounds, Term};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Merging {
    /// A leaf that differs keeps only its range. The result covers more than the two paths did.
    Coarse,
    /// A leaf that differs becomes an if-then-else. Nothing is lost.
    Exact,
}

/// The last merge on the way to a state. A model of the guards picks one real path out of the
/// merged ones.
pub(crate) struct Merge {
    pub guard: Term,
    /// Where the guard holds, and where it does not.
    pub sides: [Side; 2],
}

pub(crate) struct Side {
    pub choices: Choices,
    pub inputs: u32,
    pub earlier: Option<Rc<Merge>>,
}

impl Merge {
    /// The number of the first input that is read after it.
    pub fn next_input(&self) -> u32 {
        self.sides[0].inputs.max(self.sides[1].inputs)
    }
}

/// Merges what can be merged among states that are at one instruction.
pub(crate) fn merge_all(
    machine: &mut Machine,
    shaper: &mut Shaper,
    merging: Merging,
    states: &mut Vec<Box<State>>,
) {
    let mut groups = std::collections::BTreeMap::<_, Vec<(Box<State>, Shape)>>::new();
    for mut state in std::mem::take(states) {
        let shape = machine.with_state(&mut state, |machine| shaper.of(machine));
        if !shape.tangled.is_empty() {
            states.push(state);
            continue;
        }
        // The search for hangs needs to know which summary a state came from, and what it has done
        // since.
        let lineage =
            machine.rules.reports_hangs.then_some((state.history.origin, state.history.stretch));
        groups
            .entry((
                shape.hash,
                state.history.call,
                state.history.induction,
                lineage.filter(|lineage| lineage.0.is_some()),
            ))
            .or_default()
            .push((state, shape));
    }
    for mut group in groups.into_values() {
        // The paths that parted last go first: they differ in one condition, which then cancels
        // out.
        group.sort_by_key(|(state, _)| state.history.branches);
        while let Some((mut state, mut shape)) = group.pop() {
            match group.pop_if(|(_, other)| can_merge(&shape, other)) {
                None => states.push(state),
                Some((mut other, other_shape)) => {
                    let unmerged = state.clone();
                    let merge = |machine: &mut Machine| {
                        merge(machine, merging, &mut shape, &mut other, &other_shape)
                    };
                    if machine.with_state(&mut state, merge).is_err() {
                        states.extend([unmerged, other]);
                        continue;
                    }
                    let at = group.partition_point(|(waiting, _)| {
                        waiting.history.branches <= state.history.branches
                    });
                    group.insert(at, (state, shape));
                }
            }
        }
    }
}

fn can_merge(shape: &Shape, other: &Shape) -> bool {
    let mut blocks = shape.blocks.iter().zip(&other.blocks);
    blocks.all(|((_, own), (_, other))| own.is_same(other) || own.pointers().next().is_none())
}

/// Makes the running path, and its shape, stand for the other path as well.
fn merge(
    machine: &mut Machine,
    merging: Merging,
    shape: &mut Shape,
    other: &mut Box<State>,
    other_shape: &Shape,
) -> Step<()> {
    machine.own_work += Work::MERGE;
    let own_constraints = machine.state.constraints.clone();
    let (history, other_history) = (&mut machine.state.history, other.history);
    let own_inputs = history.inputs;
    history.join(&other_history);
    let guard = match merging {
        Merging::Coarse => {
            machine.state.constraints =
                own_constraints.hull(&mut machine.terms, &other.constraints);
            None
        }
        Merging::Exact => {
            let selector = machine.next_unknown(Width::W1, false);
            let (joined, guard) =
                own_constraints.join(&mut machine.terms, &other.constraints, selector);
            let state = &mut machine.state;
            let own = Side {
                choices: std::mem::take(&mut state.choices),
                inputs: own_inputs,
                earlier: state.merge.take(),
            };
            let other = Side {
                choices: other.choices.clone(),
                inputs: other_history.inputs,
                earlier: other.merge.clone(),
            };
            (state.constraints, state.merge) =
                (joined, Some(Rc::new(Merge { guard, sides: [own, other] })));
            Some(machine.value(guard))
        }
    };
    for (leaf, other_leaf) in shape.leaves.iter_mut().zip(&other_shape.leaves) {
        let (own, theirs) = (leaf.value.with_object(None), other_leaf.value.with_object(None));
        if own == theirs {
            continue;
        }
        let merged = match guard {
            Some(guard) => machine.select(guard, own, theirs)?,
            None if own.kind() == Kind::Partial || theirs.kind() == Kind::Partial => {
                return Err(unmergeable());
            }
            None => {
                let [own, theirs] = [(own, &own_constraints), (theirs, &other.constraints)].map(
                    |(value, constraints)| {
                        let term = machine.number_term(value);
                        machine.solver.bounds(&mut machine.terms, constraints, term)
                    },
                );
                unknown_within(machine, leaf.value.width(), own, theirs)?
            }
        };
        leaf.value = merged.pointing_like(leaf.value);
        machine.state.replace(leaf.place, leaf.value);
    }
    for ((id, bytes), (_, other_bytes)) in shape.blocks.iter_mut().zip(&other_shape.blocks) {
        if !bytes.is_same(other_bytes) {
            merge_blocks(machine, guard, *id, other_bytes)?;
            *bytes = machine.bytes(*id)?.clone();
        }
    }
    Ok(())
}

fn unknown_within(
    machine: &mut Machine,
    width: Width,
    first: Bounds,
    second: Bounds,
) -> Step<Value> {
    let unknown = machine.unknown(width);
    let unsigned =
        (first.unsigned.0.min(second.unsigned.0), first.unsigned.1.max(second.unsigned.1));
    let signed =
        (first.signed.0.min(second.signed.0) as u128, first.signed.1.max(second.signed.1) as u128);
    for (at_most, (low, high)) in [(CompareOp::ULe, unsigned), (CompareOp::SLe, signed)] {
        let (low, high) = (machine.constant(width, low), machine.constant(width, high));
        for (lhs, rhs) in [(low, unknown), (unknown, high)] {
            machine.compare(at_most, lhs, rhs).and_then(|fact| machine.assume(fact))?;
        }
    }
    Ok(unknown)
}

fn merge_blocks(
    machine: &mut Machine,
    guard: Option<Value>,
    id: ObjectId,
    other: &Rc<Bytes>,
) -> Step<()> {
    let own = machine.bytes(id)?.clone();
    let Some(guard) = guard else {
        let is_readable = own.is_plain_numbers() && other.is_plain_numbers();
        return machine.forget_contents(id, is_readable, None);
    };
    let element = machine.element_width_of(id)?;
    if let Some(offsets) = own.differences(other, element.bytes().into()) {
        for offset in offsets {
            let (at, term) =
                (Value::int(Width::W64, offset), machine.terms.constant(Width::W64, offset.into()));
            let (then, otherwise) =
                (machine.look_up(&own, term, element)?, machine.look_up(other, term, element)?);
            machine
                .select(guard, then, otherwise)
                .and_then(|merged| machine.write_at(id, at, merged))?;
        }
        return Ok(());
    }
    let length =
        machine.select(guard, Value::int(Width::W64, 0), Value::int(Width::W64, 1 << 63))?;
    let (zero, length) = (machine.terms.constant(Width::W64, 0), machine.term(length)?);
    Bytes::patch(
        machine.bytes_mut(id)?,
        zero,
        length,
        PatchSource::Copy { from: other.clone(), offset: zero },
    );
    Ok(())
}

fn unmergeable() -> Box<crate::Stop> {
    crate::Stop::internal("these states cannot be merged")
}
