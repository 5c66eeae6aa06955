//! Summaries for recursive functions, from the same machinery as for loops.
//!
//! A call is cut off from its caller and made again from a wrapper frame that keeps the arguments.
//! The wrapper has two heads, before and after its call, so one summary covers all arguments, and
//! another relates them to the result. The caller goes on from that relation, again whenever it is
//! weakened.
//!
//! This holds for functions that leave the graph of objects as it is. They may write numbers, and
//! do anything to the objects of the pool.

use super::{Generaliser, linked::fold, summary::Summary};
use crate::{
    Machine, State, Step, Stop, Work,
    joining::{Shape, Shaper},
    matching::Place,
};
use allpaths_ir::{
    Builder, Callee, ClassId, CompareOp, FunctionId, Handler, Instr, Kind, NativeId, Operand,
    Optimise, Pc, Reg, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) const BEFORE_CALL: Pc = Pc(1);
const AFTER_CALL: Pc = Pc(2);

/// What an attempt has found out about recursion. Whenever this grows, it starts again.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Recursion {
    /// Each function that is summarised, and its wrapper.
    wrappers: FxHashMap<FunctionId, FunctionId>,
    /// The slots, and with no slot the blocks, that a summarised call may write.
    written: FxHashSet<(ClassId, Option<u32>)>,
}

/// The calls that have one shape.
#[derive(Default)]
pub(super) struct Calls {
    callers: Vec<Caller>,
    /// The summaries of their ends.
    ends: Vec<u32>,
}

pub(super) struct Caller {
    /// With the callee's frame on top.
    pub state: Box<State>,
    shape: Shape,
    /// The version of each end that it has gone on from.
    resumed: Vec<Option<u32>>,
}

fn unsuitable() -> Box<Stop> {
    Stop::unsupported("a recursive function does more than compute with numbers")
}

impl Recursion {
    pub fn is_empty(&self) -> bool {
        self.wrappers.is_empty()
    }

    pub(super) fn wrapped_by(&self, wrapper: FunctionId) -> Option<FunctionId> {
        self.wrappers.iter().find(|entry| *entry.1 == wrapper).map(|entry| *entry.0)
    }

    /// Summarises the function that is most often on the stack from now on. False if that is
    /// nothing new.
    pub fn learn_from_stack(&mut self, machine: &mut Machine) -> bool {
        let mut counts = std::collections::BTreeMap::<_, usize>::new();
        machine
            .state
            .stack
            .frames()
            .for_each(|(frame, _)| *counts.entry(frame.function).or_default() += 1);
        let Some((function, 4..)) = counts.into_iter().max_by_key(|entry| entry.1) else {
            return false;
        };
        let is_new = !self.wrappers.contains_key(&function);
        self.wrappers.entry(function).or_insert_with(|| wrapper(machine, function));
        is_new
    }

    /// Notes what the next instruction writes, if it runs within a summarised call.
    pub fn watch_writes(&mut self, machine: &mut Machine, pools: bool) -> Step<()> {
        if machine.state.history.call.is_none() {
            return Ok(());
        }
        let function = machine.function().clone();
        let (target, slot, value) = match function.code[machine.state.stack.top().pc.index()] {
            Instr::SetSlot { object, slot, value } => (object, Some(slot), value),
            Instr::SetElement { array: target, value, .. }
            | Instr::Store { pointer: target, value, .. }
            | Instr::FillBytes { to: target, byte: value, .. } => (target, None, value),
            Instr::CopyBytes { .. } => return Err(unsuitable()),
            _ => return Ok(()),
        };
        let [target, value] = [target, value].map(|operand| machine.operand(&function, operand));
        let id = target.object().ok_or_else(unsuitable)?;
        let class = machine.object(id)?.class;
        if pools
            && slot.is_some()
            && !id.is_global()
            && (value.object().is_some() || machine.pool.takes(class))
        {
            // Such an object is new, or a view. The callers' views have read nothing that could
            // change.
            machine.pool.take(class);
            return Ok(());
        }
        if value.object().is_some() || !matches!(value.kind(), Kind::Concrete | Kind::Symbolic) {
            return Err(unsuitable());
        }
        self.written.insert((class, slot));
        Ok(())
    }

    fn may_change(&self, state: &State, place: Place) -> bool {
        let (id, slot) = match place {
            Place::Slot(id, slot) => (id, Some(slot)),
            Place::Cell(id, _) => (id, None),
            _ => return false,
        };
        state.heap.get(id).is_some_and(|object| self.written.contains(&(object.class, slot)))
    }
}

/// `result = function(arguments)`, followed by a use of all of them, which never runs.
fn wrapper(machine: &mut Machine, function: FunctionId) -> FunctionId {
    let callee = machine.program.function(function);
    let mut builder = Builder::new(callee.name.clone(), callee.parameters, callee.locations[0]);
    builder.mark_library();
    let result = builder.reg();
    let all: Vec<Operand> = (0..=result.0).map(|reg| Reg(reg).into()).collect();
    builder.emit(Instr::Nop);
    let start = builder.here();
    builder.call(Callee::Function(function), &all[..result.index()], Some(result));
    let end = builder.here();
    builder.call(Callee::Native(NativeId(u32::MAX)), &all, None);
    let target = builder.here();
    builder.handler(Handler { covers: start..end, catches: None, exception: result, target });
    machine.program.add_own(builder.finish(Optimise::No))
}

impl Generaliser {
    /// Called after each step once some function is summarised. Whether the running path is closed.
    pub fn closes_call(
        &mut self,
        machine: &mut Machine,
        shaper: &mut Shaper,
        has_called: bool,
    ) -> Step<bool> {
        let (frame, depth) = (*machine.state.stack.top(), machine.state.stack.depth());
        let is_inside = machine.state.history.call.is_some();
        if is_inside && machine.model_has_written() {
            return Err(unsuitable());
        }
        match self.recursion.wrappers.get(&frame.function) {
            Some(&wrapper) if has_called && !(is_inside && depth == 2) => {
                self.begin_call(machine, shaper, wrapper)
            }
            _ if !is_inside || depth > 1 || frame.pc == BEFORE_CALL => Ok(false),
            _ if frame.pc == AFTER_CALL => self.end_call(machine, shaper).map(|()| true),
            _ => Err(unsuitable()),
        }
    }

    fn begin_call(
        &mut self,
        machine: &mut Machine,
        shaper: &mut Shaper,
        wrapper: FunctionId,
    ) -> Step<bool> {
        fold(machine, shaper)?;
        let (caller, parameters) = (machine.state.clone(), machine.function().parameters);
        let arguments: Vec<Value> =
            (0..parameters).map(|reg| caller.stack.get(Reg::at(reg))).collect();
        machine.state.stack = Default::default();
        machine.enter(wrapper, &arguments, None)?;
        machine.state.stack.top_mut().pc = BEFORE_CALL;
        let reserved = super::depth::reserved(machine);
        machine.state.stack.reserve(reserved);
        let shape = Self::call_shape(machine, shaper)?;
        machine.state.history.call = Some(shape.hash);
        self.calls.entry(shape.hash).or_default().callers.push(Caller {
            state: caller,
            shape,
            resumed: Vec::new(),
        });
        self.closes(machine, shaper)
    }

    fn call_shape(machine: &mut Machine, shaper: &mut Shaper) -> Step<Shape> {
        fold(machine, shaper)?;
        let shape = shaper.of(machine);
        // Without its callers' frames, a call cannot tell what is lost.
        let may_leak =
            machine.rules.leaks != crate::Leaks::Ignored && machine.state.heap.leakable() > 0;
        if may_leak || !shape.tangled.is_empty() { Err(unsuitable()) } else { Ok(shape) }
    }

    fn end_call(&mut self, machine: &mut Machine, shaper: &mut Shaper) -> Step<()> {
        let result = machine.state.stack.get(Reg::at(machine.function().parameters));
        if let Some(id) = result.object().filter(|id| self.precision.pools && !id.is_global()) {
            let class = machine.object(id)?.class;
            machine.pool.take(class);
            // The caller gets a view of its own, whichever object this is.
            fold(machine, shaper)?;
            let view = machine.new_view(class);
            machine.state.stack.set(Reg::at(machine.function().parameters), view);
        } else if result.object().is_some() {
            return Err(unsuitable());
        }
        machine.state.stack.top_mut().pc = BEFORE_CALL;
        let hash = Self::call_shape(machine, shaper)?.hash;
        machine.state.stack.top_mut().pc = AFTER_CALL;
        if machine.state.history.call != Some(hash) || result.kind() == Kind::Partial {
            return Err(unsuitable());
        }
        for (mut state, case) in self.cases(machine) {
            machine
                .with_state(&mut state, |machine| self.cover_end(machine, shaper, hash, case))?;
        }
        Ok(())
    }

    fn cover_end(
        &mut self,
        machine: &mut Machine,
        shaper: &mut Shaper,
        hash: u128,
        case: u32,
    ) -> Step<()> {
        let (summary, _) = self.cover(machine, shaper, case)?;
        if !std::mem::replace(&mut self.summaries[summary as usize].stands_alone, true) {
            self.cover(machine, shaper, case)?;
        }
        let ends = &mut self.calls.entry(hash).or_default().ends;
        ends.extend((!ends.contains(&summary)).then_some(summary));
        Ok(())
    }

    pub(super) fn callers(&self) -> impl Iterator<Item = &Caller> {
        let all = self.calls.values().flat_map(|calls| &calls.callers);
        all.filter(|caller| !self.is_stale(caller.state.history.origin))
    }

    /// The callers that have not yet gone on from the current version of each end, after their
    /// calls.
    pub fn resume_callers(&mut self, machine: &mut Machine) -> Step<Vec<Box<State>>> {
        let mut resumed = Vec::new();
        let summaries = &self.summaries;
        for calls in self.calls.values_mut() {
            calls.callers.retain(|caller| !super::is_stale(summaries, caller.state.history.origin));
            for caller in &mut calls.callers {
                caller.resumed.resize(calls.ends.len(), None);
                for (end, version) in
                    calls.ends.iter().map(|end| &summaries[*end as usize]).zip(&mut caller.resumed)
                {
                    if version.replace(end.version) == Some(end.version) {
                        continue;
                    }
                    machine.own_work += Work::MERGE;
                    let mut state = caller.state.clone();
                    match machine.with_state(&mut state, |machine| {
                        resume(machine, &self.recursion, &caller.shape, end)
                    }) {
                        Ok(()) => resumed.push(state),
                        Err(stop) if matches!(*stop, Stop::Infeasible) => {}
                        Err(stop) => return Err(stop),
                    }
                }
            }
        }
        Ok(resumed)
    }
}

/// Returns from the running call with any result and effects that the end's summary allows.
fn resume(machine: &mut Machine, recursion: &Recursion, call: &Shape, end: &Summary) -> Step<()> {
    let result_place = Place::Register { above: 0, reg: Reg::at(machine.function().parameters) };
    let (mut before, mut result, mut leaves) = (call.leaves.iter(), None, Vec::new());
    for (leaf, variable) in end.shape.leaves.iter().zip(&end.variables) {
        let (width, own) =
            (leaf.value.width(), (leaf.place != result_place).then(|| before.next()).flatten());
        let kept = own.filter(|own| {
            own.value.object().is_some() || !recursion.may_change(&machine.state, own.place)
        });
        let value = kept.map_or_else(|| machine.unknown(width), |own| own.value.with_object(None));
        if value.kind() == Kind::Partial || leaf.value.kind() == Kind::Partial {
            return Err(unsuitable());
        }
        let fixed = Some(leaf.value.with_object(None))
            .filter(|fixed| variable.is_none() && fixed.is_concrete());
        if let Some(fixed) = fixed {
            machine
                .compare(CompareOp::Eq, value, fixed)
                .and_then(|is_equal| machine.assume(is_equal))?;
        }
        match own {
            None if let Some(view) = leaf.value.object().and_then(|id| end.first.heap.get(id)) => {
                result = Some(machine.new_view(view.class));
            }
            None => result = fixed.or(Some(value)),
            Some(own) if kept.is_none() => {
                drop(machine.state.replace(own.place, fixed.unwrap_or(value)))
            }
            Some(_) => {}
        }
        leaves.push(machine.number_term(value));
    }
    let atoms: Vec<_> = end.guesses.atoms.iter().map(|atom| leaves[atom.leaf]).collect();
    for fact in end.guesses.facts() {
        let condition = fact.condition(&mut machine.terms, &atoms);
        machine.assume(machine.value(condition))?;
    }
    for (id, bytes) in &call.blocks {
        if recursion.may_change(&machine.state, Place::Cell(*id, 0)) {
            machine.forget_contents(*id, bytes.is_plain_numbers(), None)?;
        }
    }
    machine.leave(result)
}
