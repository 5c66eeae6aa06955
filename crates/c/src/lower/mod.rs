//! From a function's tree to the IR.
//!
//! A scalar whose address is never taken lives in a register, and every other local in a block.
//! Temporaries are taken from a stack of registers, and given back at the end of the node that
//! asked for them.

mod branch;
mod jump;
mod memory;
mod operator;
mod scope;

use crate::{
    ids::Callable,
    link::Linker,
    tree::{Body, Expr, Node, Repr, ScopeId, Storage},
};
use allpaths_ir::{
    Builder, Callee, Function, InputInfo, InputSource, Instr, Operand, Optimise, Pc, Reg, Value,
    VariableId, Width,
};

struct Lowering<'a> {
    body: &'a Body,
    linker: &'a Linker,
    builder: Builder,
    pointer_width: Width,
    /// For each local, the register with its value or its address.
    homes: Vec<Reg>,
    labels: Vec<Pc>,
    scope: ScopeId,
    /// The variables in view, the innermost last.
    in_view: Vec<VariableId>,
    temporaries: Vec<Reg>,
    temporaries_in_use: usize,
    landing: Option<Landing>,
    /// Whether conditions may be computed without jumps.
    may_flatten: bool,
}

pub(super) struct Landing {
    token: Reg,
    value: Reg,
    start: Pc,
    /// Where each call to `setjmp` returns.
    sites: Vec<(u64, Pc)>,
    /// For each local that a jump can clobber, its word of changes.
    changes: Vec<Option<Reg>>,
}

pub fn lower(linker: &Linker, body: &Body) -> Function {
    let mut builder = Builder::new(body.name.clone(), body.parameters, body.at);
    if body.is_library {
        builder.mark_library();
    }
    if body.has_short_loops {
        builder.mark_short_loops();
    }
    let mut lowering = Lowering {
        body,
        pointer_width: linker.pointer_width,
        may_flatten: linker.optimise == Optimise::Yes,
        linker,
        homes: assign_registers(body, &mut builder),
        labels: body.labels.iter().map(|_| builder.label()).collect(),
        builder,
        scope: ScopeId(0),
        in_view: Vec::new(),
        temporaries: Vec::new(),
        temporaries_in_use: 0,
        landing: None,
    };
    lowering.prologue();
    lowering.prepare_landing();
    lowering.effect(&body.code);
    lowering.land();
    lowering.builder.finish(lowering.linker.optimise)
}

/// The register of each local. Scopes that are never open together share theirs.
fn assign_registers(body: &Body, builder: &mut Builder) -> Vec<Reg> {
    let mut homes: Vec<Reg> = (0..body.locals.len()).map(Reg::at).collect();
    let (mut pool, mut ends) = (Vec::new(), Vec::<usize>::with_capacity(body.scopes.len()));
    for scope in &body.scopes {
        let mut next = if body.calls_setjmp {
            pool.len()
        } else {
            scope.parent.map_or(0, |parent| ends[parent.0])
        };
        for local in &scope.locals {
            if local.0 >= body.parameters || body.locals[local.0].storage != Storage::Register {
                pool.extend((next == pool.len()).then(|| builder.reg()));
                homes[local.0] = pool[next];
                next += 1;
            }
        }
        ends.push(next);
    }
    homes
}

impl Lowering<'_> {
    fn emit(&mut self, instr: Instr) {
        self.builder.emit(instr);
    }

    /// An aggregate is handled by its address.
    fn width(&self, repr: Repr) -> Width {
        repr.width().unwrap_or(self.pointer_width)
    }

    fn temporary(&mut self) -> Reg {
        if self.temporaries_in_use == self.temporaries.len() {
            self.temporaries.push(self.builder.reg());
        }
        self.temporaries_in_use += 1;
        self.temporaries[self.temporaries_in_use - 1]
    }

    /// Emits an instruction with a result, which takes the place of the temporaries above `mark`.
    fn result(&mut self, mark: usize, instr: impl FnOnce(Reg) -> Instr) -> Operand {
        self.temporaries_in_use = mark;
        let dst = self.temporary();
        self.emit(instr(dst));
        dst.into()
    }

    /// Runs `inside` at a node's location.
    fn at<T>(&mut self, expr: &Expr, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.builder.location();
        self.builder.locate(expr.at.unwrap_or(outer));
        let result = inside(self);
        self.builder.locate(outer);
        result
    }

    fn constant(&mut self, width: Width, bits: u128) -> Operand {
        if width <= Width::W64 {
            return self.builder.int(width, bits as u64);
        }
        let dst = self.temporary();
        self.builder.wide_constant(dst, width, bits);
        dst.into()
    }

    fn indeterminate(&mut self, width: Width) -> Operand {
        self.builder.constant(Value::indeterminate(width))
    }

    fn input(&mut self, info: InputInfo) -> Operand {
        let (width, input) = (info.scalar.width(), self.builder.input(info));
        self.result(self.temporaries_in_use, |dst| Instr::Input { dst, width, input })
    }

    fn values<const N: usize>(&mut self, exprs: &[Expr; N]) -> [Operand; N] {
        exprs.each_ref().map(|expr| self.value(expr))
    }

    fn value(&mut self, expr: &Expr) -> Operand {
        self.at(expr, |this| this.value_here(expr))
    }

    fn value_here(&mut self, expr: &Expr) -> Operand {
        let (mark, width) = (self.temporaries_in_use, self.width(expr.repr));
        match &expr.node {
            _ if expr.repr == Repr::Void => {
                self.effect(expr);
                self.indeterminate(width)
            }
            Node::Constant(bits) => self.constant(width, *bits),
            Node::Indeterminate => {
                match expr.repr.scalar().filter(|_| !self.linker.policy.checks_all) {
                    Some(scalar) => self.input(InputInfo {
                        name: "a missing value".into(),
                        scalar,
                        source: InputSource::Indeterminate,
                    }),
                    None => self.indeterminate(width),
                }
            }
            Node::Global(object, offset) => {
                self.builder.constant(Value::pointer(width, *object, *offset))
            }
            Node::AddressOf(local) => self.homes[local.0].into(),
            Node::Read(place) => self.read(place, expr.repr, false),
            Node::ReadRaw(place) => self.read(place, expr.repr, true),
            Node::Assign(place, value) => self.assign(place, value),
            Node::Reinterpret(inner) => self.value(inner),
            Node::Conditional(parts) => self.conditional(expr, parts),
            Node::Call(callee, arguments) => self.call(*callee, arguments, true),
            Node::Input(info) => self.input(info.clone()),
            Node::Alloca(size) => self.alloca(size),
            Node::SetJump(buffer) => self.set_jump(buffer),
            Node::Sequence(steps) => {
                let (last, others) =
                    steps.split_last().expect("a sequence with a value has a step");
                others.iter().for_each(|step| self.effect(step));
                self.value(last)
            }
            Node::Scoped(scope, inner) => self.in_scope(*scope, |this| {
                // The value may be in the register of one of the scope's own locals.
                let src = this.value(inner);
                let is_at_risk = this.body.scopes[scope.0]
                    .locals
                    .iter()
                    .any(|local| src.reg() == Some(this.homes[local.0]));
                if is_at_risk { this.result(mark, |dst| Instr::Move { dst, src }) } else { src }
            }),
            _ => self.operator(expr, Self::value),
        }
    }

    fn call(&mut self, callee: Callee, arguments: &[Expr], has_result: bool) -> Operand {
        let mark = self.temporaries_in_use;
        let mut operands: Vec<Operand> =
            arguments.iter().rev().map(|argument| self.value(argument)).collect();
        operands.reverse();
        self.temporaries_in_use = mark;
        let result = self.temporary();
        let raw = arguments.iter().zip(&operands).filter(|(argument, _)| argument.is_raw());
        let raw: Vec<Reg> = raw.filter_map(|(_, operand)| operand.reg()).collect();
        let dst = has_result.then_some(result);
        let Some(wary) = self.wary_copy(callee).filter(|_| !raw.is_empty()) else {
            self.builder.call(callee, &operands, dst);
            return result.into();
        };
        self.unless_unwritten(
            &raw,
            |this| this.builder.call(callee, &operands, dst),
            |this| {
                let wary = Callee::Function(this.linker.function(wary));
                this.builder.call(wary, &operands, dst);
            },
        );
        result.into()
    }

    fn wary_copy(&self, callee: Callee) -> Option<Callable> {
        let Callee::Function(id) = callee else { return None };
        if let Callable::Defined(function) = self.linker.functions[id.index()] {
            Some(Callable::Wary(function))
        } else {
            None
        }
    }

    /// Lowers the usual code, and other code for the runs in which one of the registers is
    /// indeterminate.
    fn unless_unwritten(
        &mut self,
        registers: &[Reg],
        usual: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let (target, end) = (self.builder.label(), self.builder.label());
        registers.iter().for_each(|&reg| self.emit(Instr::JumpIfUnwritten { reg, target }));
        usual(self);
        self.builder.jump(end);
        self.builder.bind(target);
        otherwise(self);
        self.builder.bind(end);
    }

    fn effect(&mut self, expr: &Expr) {
        let mark = self.temporaries_in_use;
        self.at(expr, |this| this.effect_here(expr));
        self.temporaries_in_use = mark;
    }

    fn effect_here(&mut self, expr: &Expr) {
        match &expr.node {
            _ if expr.is_fixed() => {}
            Node::Sequence(steps) => steps.iter().for_each(|step| self.effect(step)),
            Node::Scoped(scope, inner) => self.in_scope(*scope, |this| this.effect(inner)),
            Node::Convert(inner) | Node::Reinterpret(inner) => self.effect(inner),
            Node::Conditional(parts) => self.either(parts, Self::effect),
            Node::Call(callee, arguments) => _ = self.call(*callee, arguments, false),
            Node::Assume(condition) => self.assume(condition),
            Node::Check(condition, check) => {
                let condition = self.value(condition);
                self.emit(Instr::Check { condition, check: *check });
            }
            Node::Copy(operands) => {
                let [to, from, size] = self.values(operands);
                self.emit(Instr::CopyBytes { to, from, size });
            }
            Node::Fill(operands) => {
                let [to, byte, size] = self.values(operands);
                self.emit(Instr::FillBytes { to, byte, size });
            }
            Node::LongJump(operands) => self.long_jump(operands),
            Node::Statement => {
                self.builder.statement(self.builder.location());
                // The debugger also stops at a statement that needs no instruction.
                if self.linker.optimise == Optimise::No {
                    self.emit(Instr::Nop);
                }
            }
            Node::Unprotect(local) if self.body.has_gotos || self.body.calls_setjmp => {
                self.set_read_only(*local, false)
            }
            Node::Unprotect(_) => {}
            Node::Declare(local) => self.declare(*local),
            Node::Forget(local) => self.forget(*local),
            Node::Allocate(local, size) => self.allocate_array(*local, size),
            Node::Label(label) => self.builder.bind(self.labels[label.0]),
            Node::Gap if self.linker.policy.checks_all => self.emit(Instr::Nop),
            Node::Gap => {}
            Node::Goto(label) => self.go_to(*label),
            Node::Unless(condition, label) => self.branch(condition, false, self.labels[label.0]),
            Node::Switch { value, cases, default } => self.switch(value, cases, *default),
            Node::Return(value) => self.give_back(value.as_deref()),
            _ => _ = self.value_here(expr),
        }
    }
}
