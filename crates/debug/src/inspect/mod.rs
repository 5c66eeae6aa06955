//! Looks at a point without changing it: frames, variables, values, and questions to the solver.
//!
//! The machine works on a copy of the state, so a read that splits the path or faults does no harm.

mod heap;
mod items;
mod query;
mod range;
mod terms;
mod text;
mod types;
mod values;

pub use items::{Home, Item};
pub use types::{Form, INT, Ty, common, promoted};

use crate::{
    Proof,
    run::{End, Point, Stage},
};
use allpaths_frontend::{Dialect, ListedLine, Outline, StaticVariable};
use allpaths_ir::{Function, FunctionId, Instr, Location, Pc, Place, TypeId, Value, Width};
use allpaths_machine::{Loaded, Machine};
use rustc_hash::FxHashMap;
use std::{ops::Range, rc::Rc, sync::Arc};

/// What the front end has said about each function so far.
#[derive(Default)]
pub struct Sources {
    listings: FxHashMap<FunctionId, Rc<[ListedLine]>>,
    statics: FxHashMap<FunctionId, Rc<[StaticVariable]>>,
    contexts: FxHashMap<(FunctionId, Vec<TypeId>), Rc<[String]>>,
    proof: Option<Proof>,
}

impl Sources {
    pub fn new(proof: Option<Proof>) -> Sources {
        Sources { proof, ..Sources::default() }
    }
}

pub struct Inspector<'a, 'l> {
    pub machine: &'a mut Machine<'l>,
    pub outline: &'l dyn Outline,
    pub point: &'a Point,
    pub dialect: Dialect,
    sources: &'a mut Sources,
    heap: Option<Rc<[Item]>>,
}

/// A frame of the user's code.
#[derive(Clone)]
pub struct Frame {
    /// How many of the user's frames lie under it.
    pub number: usize,
    /// Among all frames, from 1.
    pub depth: usize,
    pub id: FunctionId,
    pub function: Rc<Loaded>,
    pub pc: Pc,
    registers: Rc<[Value]>,
}

#[derive(Clone)]
pub struct Variable {
    pub name: Arc<str>,
    pub declared: TypeId,
    pub is_parameter: bool,
    pub item: Item,
}

/// The instructions of the statement that holds this one.
pub fn statement_around(function: &Function, pc: Pc) -> Range<usize> {
    let next = function.statements.partition_point(|start| *start <= pc);
    let start = next.checked_sub(1).map_or(0, |own| function.statements[own].index());
    start..function.statements.get(next).map_or(function.code.len(), |start| start.index())
}

impl Frame {
    pub fn location(&self) -> Location {
        self.function.locations[self.pc.index()]
    }
}

impl<'a, 'l> Inspector<'a, 'l> {
    pub fn new(
        machine: &'a mut Machine<'l>,
        outline: &'l dyn Outline,
        sources: &'a mut Sources,
        point: &'a Point,
    ) -> Self {
        machine.state.clone_from(&point.state);
        machine.begin_instruction();
        Inspector { dialect: outline.dialect(), machine, outline, point, sources, heap: None }
    }

    /// The innermost first.
    pub fn frames(&self) -> impl Iterator<Item = Frame> {
        let (stack, calls) = (&self.point.state.stack, &self.point.trail.calls);
        let mut all = (1..=stack.depth()).rev().zip(stack.frames());
        (0..calls.len()).rev().zip(calls).filter_map(move |(number, call)| {
            let (depth, (frame, registers)) = all.find(|(depth, _)| *depth == call.depth)?;
            let function = self.machine.program.function(frame.function).clone();
            Some(Frame {
                number,
                depth,
                id: frame.function,
                function,
                pc: frame.pc,
                registers: registers.into(),
            })
        })
    }

    pub fn frame_at(&self, depth: usize) -> Option<Frame> {
        self.frames().find(|frame| frame.depth <= depth).filter(|frame| frame.depth == depth)
    }

    /// Whether the frame's next instruction returns from it.
    pub fn is_at_end(&self, frame: &Frame) -> bool {
        let has_stopped_there =
            matches!(self.point.trail.stage, Stage::Returning | Stage::Ended(_));
        has_stopped_there && matches!(frame.function.code[frame.pc.index()], Instr::Return { .. })
    }

    pub fn returned(&mut self, frame: &Frame) -> Option<Item> {
        let Instr::Return { value } = frame.function.code[frame.pc.index()] else { return None };
        let ty = self.ty(self.outline.result_type(frame.id).filter(|_| self.is_at_end(frame))?);
        if !ty.is_scalar() {
            // A struct is returned in a block that the caller passes first.
            return Some(self.item_at(ty, *frame.registers.first()?));
        }
        let operand = value?;
        let values =
            if operand.is_constant() { &frame.function.constants[..] } else { &frame.registers };
        Some(Item::value(ty, values[operand.index()]))
    }

    /// Those in scope, parameters first. A C variable appears once its initialiser has run.
    pub fn variables(&mut self, frame: &Frame) -> Vec<Variable> {
        let statement = statement_around(&frame.function, frame.pc).start;
        let is_declared = |start: Pc| self.dialect == Dialect::Java || start.index() <= statement;
        let in_scope = frame
            .function
            .variables
            .iter()
            .filter(|each| each.scope.contains(&frame.pc) && is_declared(each.scope.start));
        let in_scope: Vec<_> = in_scope.filter(|each| !each.name.is_empty()).collect();
        let describe = |variable: &allpaths_ir::Variable| {
            let (ty, held) = (self.ty(variable.ty), frame.registers[variable.reg().index()]);
            let item = match variable.place {
                Place::Register(_) => Item::value(ty, held),
                Place::Block(_) => self.item_at(ty, held),
            };
            Variable {
                name: variable.name.clone(),
                declared: variable.ty,
                is_parameter: variable.is_parameter,
                item,
            }
        };
        in_scope.into_iter().map(describe).collect()
    }

    /// If the frame is at the head of a loop that a proof has an invariant for: what that says.
    pub fn invariant(&self, frame: &Frame) -> Option<String> {
        let here = self.machine.position(frame.location());
        frame
            .function
            .loops
            .iter()
            .find(|each| frame.function.locations[each.head.index()].line == here.line)?;
        let mut loops = self.sources.proof.as_ref()?.iter();
        let closed = loops.find(|closed| {
            closed.position.file == here.file && closed.position.line == here.line
        })?;
        Some(format!("this loop {}", closed.why))
    }

    /// The function whose view of the program's names counts.
    pub fn function(&self, frame: Option<&Frame>) -> FunctionId {
        frame.map_or_else(|| self.point.user_site().function, |frame| frame.id)
    }

    pub fn statics(&mut self, function: FunctionId) -> Rc<[StaticVariable]> {
        self.sources
            .statics
            .entry(function)
            .or_insert_with(|| self.outline.statics(function).into())
            .clone()
    }

    pub fn static_variable(&mut self, variable: &StaticVariable) -> Variable {
        let (ty, pointer) = (self.ty(variable.ty), self.machine.pointer_to(variable.object));
        let item = match variable.slot {
            Some(slot) => Item::value(
                ty,
                self.machine.get_slot(pointer, slot).unwrap_or(Value::indeterminate(Width::W64)),
            ),
            None => self.item_at(ty, pointer),
        };
        Variable { name: variable.name.clone(), declared: variable.ty, is_parameter: false, item }
    }

    /// Of many, only those that the path has written or the function mentions.
    pub fn statics_in_view(&mut self, frame: Option<&Frame>) -> Vec<Variable> {
        const FEW: usize = 16;
        let id = self.function(frame);
        let (all, function) = (self.statics(id), self.machine.program.function(id).clone());
        let is_in_view = |variable: &&StaticVariable| {
            (all.len() <= FEW && self.dialect == Dialect::C)
                || self.point.state.heap.get(variable.object).is_some()
                || function
                    .constants
                    .iter()
                    .any(|constant| constant.object() == Some(variable.object))
        };
        let in_view: Vec<_> = all.iter().filter(is_in_view).collect();
        let mut variables: Vec<_> =
            in_view.into_iter().map(|variable| self.static_variable(variable)).collect();
        // A Java enum's constants are only their own names.
        variables.retain(|it| self.dialect == Dialect::C || !self.is_enum_constant(it));
        variables
    }

    fn is_enum_constant(&mut self, variable: &Variable) -> bool {
        let name =
            self.read(&variable.item).ok().and_then(|value| self.java_literal(value.object()?));
        name.is_some_and(|(_, name)| variable.name.ends_with(&format!(".{name}")))
    }

    pub fn listing(&mut self, function: FunctionId) -> Rc<[ListedLine]> {
        self.sources
            .listings
            .entry(function)
            .or_insert_with(|| self.outline.listing(function).into())
            .clone()
    }

    pub fn context(&mut self, function: FunctionId, used: Vec<TypeId>) -> Rc<[String]> {
        let ask = |(function, used): &(FunctionId, Vec<TypeId>)| {
            self.outline.context(*function, used).into()
        };
        self.sources.contexts.entry((function, used)).or_insert_with_key(ask).clone()
    }

    /// `FILE:LINE`, without the file's folders.
    pub fn place(&self, location: Location) -> String {
        let path = self.machine.language.file(location.file);
        format!("{}:{}", path.file_name().unwrap_or_default().display(), location.line)
    }

    /// Completes "path N ...".
    pub fn describe_end(&self, end: &End) -> String {
        match end {
            End::Exit => "ends".to_owned(),
            End::Infeasible => "ends: an assumption cannot hold".to_owned(),
            End::Matched(path, step) => {
                format!("is closed: its state at the loop head matches {path}, step {step}")
            }
            End::Violation(violation, location) => {
                let rule = violation.rule.map(|rule| format!(" ({rule})")).unwrap_or_default();
                format!(
                    "ends in VIOLATION: {} at {}: {}{rule}",
                    violation.kind.0,
                    self.place(*location),
                    violation.message
                )
            }
            End::Abandoned(reason) => format!("is given up: {reason}"),
        }
    }
}

impl Drop for Inspector<'_, '_> {
    /// Leaves nothing for the next step to find.
    fn drop(&mut self) {
        self.machine.discard_offshoots();
        self.machine.remarks.assumptions.clear();
        self.machine.state.heap = Default::default();
    }
}
