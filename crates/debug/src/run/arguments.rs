//! Gives each pointer among the entry's arguments its value when the program first uses it.
//!
//! Until then it points to a placeholder. Its maker runs as a call before the instruction that uses
//! it, and the result is kept in the placeholder, so that every copy of the pointer stands for the
//! same value.

use super::point::Trail;
use allpaths_frontend::Outline;
use allpaths_ir::{Callee, FunctionId, Instr, Kind, ObjectId, Value};
use allpaths_machine::{Machine, Step};

/// A maker that is running.
#[derive(Clone, Copy)]
pub struct Making {
    placeholder: ObjectId,
    depth: usize,
}

pub enum Settled {
    Value(Value),
    /// With its placeholder and its maker.
    NotYet(ObjectId, FunctionId),
}

/// What a value stands for.
pub fn settled(machine: &mut Machine, outline: &dyn Outline, value: Value) -> Step<Settled> {
    let global = value.object().filter(|id| id.is_global());
    let Some((placeholder, maker)) = global.and_then(|id| Some((id, outline.maker(id)?))) else {
        return Ok(Settled::Value(value));
    };
    let made = machine.get_slot(value, 0)?;
    Ok(Settled::Value(match (value.kind(), made.object()) {
        _ if made.kind() == Kind::Indeterminate => return Ok(Settled::NotYet(placeholder, maker)),
        (Kind::PointerByte, Some(id)) => Value::pointer_byte(id, 0, value.byte_index()),
        _ => machine.resize(made, value.width(), false)?,
    }))
}

/// Sees to it that the next instruction meets no placeholder, if need be by starting a maker.
pub(super) fn prepare(machine: &mut Machine, outline: &dyn Outline, trail: &mut Trail) -> Step<()> {
    finish_making(machine, trail)?;
    let (function, pc) = (machine.function().clone(), machine.state.stack.top().pc);
    let is_making = !trail.making.is_empty();
    let mut used = Vec::new();
    match function.code[pc.index()] {
        Instr::Return { .. } => {}
        _ if !is_making && (trail.steps == 0 || trail.calls.is_empty()) => {}
        // A maker only passes the next placeholders on.
        Instr::Move { .. } if is_making => {}
        Instr::Store { pointer: target, .. } | Instr::SetSlot { object: target, .. }
            if is_making =>
        {
            used.push(target)
        }
        Instr::Call { site }
            if is_making && matches!(function.calls[site.index()].callee, Callee::Function(_)) => {}
        _ => function.operands_of(pc, |operand| used.push(operand)),
    }
    for reg in used.into_iter().filter_map(|operand| operand.reg()) {
        match settled(machine, outline, machine.state.stack.get(reg))? {
            Settled::Value(value) => machine.state.stack.set(reg, value),
            Settled::NotYet(placeholder, maker) => {
                machine.enter(maker, &[], None)?;
                trail
                    .making
                    .push_front_mut(Making { placeholder, depth: machine.state.stack.depth() });
                break;
            }
        }
    }
    Ok(())
}

fn finish_making(machine: &mut Machine, trail: &mut Trail) -> Step<()> {
    let (function, stack) = (machine.function(), &machine.state.stack);
    // An error may have been thrown out of a maker.
    while trail.making.first().is_some_and(|making| making.depth > stack.depth()) {
        trail.making.drop_first_mut();
    }
    if let Some(&Making { placeholder, depth }) = trail.making.first()
        && depth == stack.depth()
        && let Instr::Return { value: Some(result) } = function.code[stack.top().pc.index()]
    {
        let made =
            result.reg().map_or_else(|| function.constants[result.index()], |reg| stack.get(reg));
        let site = stack.top().site();
        if let Some(object) = made.object().filter(|id| !id.is_global()) {
            // Otherwise it would seem to be allocated where it is first used.
            machine.object_mut(object)?.origin = Some(site);
        }
        machine.set_slot(machine.pointer_to(placeholder), 0, made)?;
        machine.pop_frame();
        trail.making.drop_first_mut();
    }
    Ok(())
}
