//! Assembles a function from instructions and labels, then runs the passes over it.

use crate::{
    CallId, CallSite, Callee, CompareOp, Function, Handler, InputId, InputInfo, Instr, Location,
    Operand, Optimise, Pc, Place, Reg, SwitchId, SwitchTable, TypeId, Value, Variable, WideId,
    Width, passes,
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub struct VariableId(usize);

/// Every [`Pc`] that a builder takes or gives is a label.
pub struct Builder {
    function: Function,
    location: Location,
    labels: Vec<Option<Pc>>,
    /// Labels the end of the code.
    end: Pc,
    constants: FxHashMap<Value, Operand>,
}

impl Builder {
    /// Starts a function whose arguments arrive in its first `parameters` registers.
    pub fn new(name: impl Into<Arc<str>>, parameters: usize, location: Location) -> Builder {
        let function = Function {
            name: name.into(),
            parameters,
            registers: parameters,
            ..Function::default()
        };
        Builder {
            function,
            location,
            labels: vec![None],
            end: Pc(0),
            constants: FxHashMap::default(),
        }
    }

    pub fn mark_library(&mut self) {
        self.function.is_library = true;
    }

    pub fn mark_short_loops(&mut self) {
        self.function.has_short_loops = true;
    }

    /// A new register. Calls and forks copy all of a frame's registers, so reuse temporaries.
    pub fn reg(&mut self) -> Reg {
        self.function.registers += 1;
        Reg::at(self.function.registers - 1)
    }

    pub fn constant(&mut self, value: Value) -> Operand {
        *self.constants.entry(value).or_insert_with(|| {
            self.function.constants.push(value);
            Operand::constant(self.function.constants.len() - 1)
        })
    }

    /// A constant of at most 64 bits.
    pub fn int(&mut self, width: Width, bits: u64) -> Operand {
        self.constant(Value::int(width, bits))
    }

    /// Loads a constant of more than 64 bits.
    pub fn wide_constant(&mut self, dst: Reg, width: Width, bits: u128) {
        let constant = WideId::at(self.function.wide_constants.len());
        self.function.wide_constants.push(bits);
        self.emit(Instr::WideConstant { dst, width, constant });
    }

    pub fn value_of(&self, operand: Operand) -> Option<Value> {
        operand.is_constant().then(|| self.function.constants[operand.index()])
    }

    pub fn input(&mut self, info: InputInfo) -> InputId {
        self.function.inputs.push(info);
        InputId::at(self.function.inputs.len() - 1)
    }

    pub fn label(&mut self) -> Pc {
        self.labels.push(None);
        Pc::at(self.labels.len() - 1)
    }

    /// Puts the label on the next instruction.
    pub fn bind(&mut self, label: Pc) {
        self.labels[label.index()] = Some(Pc::at(self.function.code.len()));
    }

    /// A new label on the next instruction.
    pub fn here(&mut self) -> Pc {
        let label = self.label();
        self.bind(label);
        label
    }

    pub fn location(&self) -> Location {
        self.location
    }

    /// Sets the location of the instructions that follow.
    pub fn locate(&mut self, location: Location) {
        self.location = location;
    }

    /// Starts a source statement: a place where the debugger stops.
    pub fn statement(&mut self, location: Location) {
        self.locate(location);
        let start = self.here();
        self.function.statements.push(start);
    }

    pub fn emit(&mut self, instr: Instr) {
        self.function.code.push(instr);
        self.function.locations.push(self.location);
    }

    pub fn jump(&mut self, target: Pc) {
        self.emit(Instr::Jump { target });
    }

    /// Jumps if the truth value equals `when`.
    pub fn branch_on(&mut self, condition: Operand, when: bool, target: Pc) {
        let (op, rhs) =
            (if when { CompareOp::Ne } else { CompareOp::Eq }, self.constant(Value::FALSE));
        self.emit(Instr::Branch { op, width: Width::W1, lhs: condition, rhs, target });
    }

    /// Case values are zero-extended, and the width is at most 64.
    pub fn switch(&mut self, width: Width, value: Operand, mut cases: Vec<(u64, Pc)>, default: Pc) {
        cases.sort_by_key(|case| case.0);
        let table = SwitchId::at(self.function.switches.len());
        self.function.switches.push(SwitchTable { cases: cases.into(), default });
        self.emit(Instr::Switch { width, value, table });
    }

    pub fn call(&mut self, callee: Callee, arguments: &[Operand], result: Option<Reg>) {
        let site = CallId::at(self.function.calls.len());
        self.function.calls.push(CallSite { callee, arguments: arguments.into(), result });
        self.emit(Instr::Call { site });
    }

    /// Adds a handler that is tried after those added before it.
    pub fn handler(&mut self, handler: Handler) {
        self.function.handlers.push(handler);
    }

    /// Brings a variable into scope, until [`Builder::end_scope`] or the end of the function.
    pub fn declare(&mut self, name: impl Into<Arc<str>>, ty: TypeId, place: Place) -> VariableId {
        let scope = self.here()..self.end;
        let variable =
            Variable { name: name.into(), ty, place, is_parameter: false, is_pinned: false, scope };
        self.function.variables.push(variable);
        VariableId(self.function.variables.len() - 1)
    }

    pub fn variable_mut(&mut self, id: VariableId) -> &mut Variable {
        &mut self.function.variables[id.0]
    }

    pub fn end_scope(&mut self, id: VariableId) {
        self.function.variables[id.0].scope.end = self.here();
    }

    /// Running off the end of the code returns no value.
    ///
    /// # Panics
    /// If a label was used and never bound.
    pub fn finish(mut self, optimise: Optimise) -> Function {
        self.emit(Instr::Return { value: None });
        self.bind(self.end);
        let mut function = self.function;
        function.relocate(|label| {
            self.labels[label.index()].expect("every label that is used is bound")
        });
        passes::run(&mut function, optimise);
        function
    }
}
