//! Lowers a toy function to the IR. It panics on what the language does not have.

use allpaths_ir::{
    BinaryOp, Builder, Callee, CheckId, Checks, ClassId, CompareOp, FileId, Function, FunctionId,
    InputInfo, InputSource, Instr, Location, NativeId, Operand, Optimise, Pc, Reg, Scalar, Value,
    Width,
};
use std::collections::HashMap;
use syn::{BinOp, Block, Expr, FnArg, ItemFn, Lit, Member, Pat, Stmt};

pub const BLOCK: ClassId = ClassId(0);
pub const NODE: ClassId = ClassId(1);
pub(crate) const WORD: Width = Width::W32;
/// By their `NativeId`.
pub(crate) const NATIVES: [&str; 7] = ["alloc", "free", "root", "length", "more", "limit", "stuck"];

struct Lowering<'a> {
    builder: Builder,
    functions: &'a [ItemFn],
    variables: HashMap<String, Reg>,
    /// Where `break` goes, the innermost loop last.
    loop_ends: Vec<Pc>,
}

pub(crate) fn lower(function: &ItemFn, functions: &[ItemFn]) -> Function {
    let start = Location { file: FileId(0), line: 1, column: 1 };
    let builder = Builder::new(function.sig.ident.to_string(), function.sig.inputs.len(), start);
    let mut lowering =
        Lowering { builder, functions, variables: HashMap::new(), loop_ends: Vec::new() };
    for (index, parameter) in function.sig.inputs.iter().enumerate() {
        let FnArg::Typed(parameter) = parameter else { panic!("there are no methods") };
        lowering.variables.insert(name_of(&parameter.pat), Reg::at(index));
    }
    lowering.block(&function.block);
    lowering.builder.finish(Optimise::Yes)
}

fn name_of(pattern: &Pat) -> String {
    let Pat::Ident(name) = pattern else { panic!("a pattern is one name") };
    name.ident.to_string()
}

fn name_in(expression: &Expr) -> String {
    let Expr::Path(path) = expression else { panic!("a name is expected") };
    path.path.segments[0].ident.to_string()
}

fn slot(member: &Member) -> u32 {
    let Member::Unnamed(index) = member else { panic!("slots have numbers") };
    index.index
}

impl Lowering<'_> {
    /// Each statement counts as a line.
    fn block(&mut self, block: &Block) {
        for statement in &block.stmts {
            let before = self.builder.location();
            self.builder.statement(Location { line: before.line + 1, ..before });
            match statement {
                Stmt::Local(local) => {
                    let src = self.value(&local.init.as_ref().expect("a `let` has a value").expr);
                    let dst = self.builder.reg();
                    self.builder.emit(Instr::Move { dst, src });
                    self.variables.insert(name_of(&local.pat), dst);
                }
                Stmt::Expr(expression, _) => self.statement(expression),
                _ => panic!("there is no such statement"),
            }
        }
    }

    fn statement(&mut self, statement: &Expr) {
        match statement {
            Expr::Assign(assign) => self.assign(&assign.left, &assign.right),
            Expr::Block(inner) => self.block(&inner.block),
            Expr::Loop(looping) => self.repeat(None, &looping.body),
            Expr::While(looping) => self.repeat(Some(&looping.cond), &looping.body),
            Expr::Break(_) => self.builder.jump(*self.loop_ends.last().expect("it is in a loop")),
            Expr::If(branch) => {
                let (otherwise, end) = (self.builder.label(), self.builder.label());
                self.jump_unless(&branch.cond, otherwise);
                self.block(&branch.then_branch);
                self.builder.jump(end);
                self.builder.bind(otherwise);
                if let Some((_, other)) = &branch.else_branch {
                    self.statement(other);
                }
                self.builder.bind(end);
            }
            Expr::Return(exit) => {
                let value = exit.expr.as_ref().map(|value| self.value(value));
                self.builder.emit(Instr::Return { value });
            }
            _ => {
                self.value(statement);
            }
        }
    }

    fn repeat(&mut self, condition: Option<&Expr>, body: &Block) {
        let (head, end) = (self.builder.here(), self.builder.label());
        if let Some(condition) = condition {
            self.jump_unless(condition, end);
        }
        self.loop_ends.push(end);
        self.block(body);
        self.loop_ends.pop();
        self.builder.jump(head);
        self.builder.bind(end);
    }

    fn jump_unless(&mut self, condition: &Expr, target: Pc) {
        let condition = self.truth(condition);
        self.builder.branch_on(condition, false, target);
    }

    fn assign(&mut self, target: &Expr, value: &Expr) {
        let value = self.value(value);
        let instr = match target {
            Expr::Index(word) => {
                Instr::Store { width: WORD, pointer: self.address(word), offset: 0, value }
            }
            Expr::Field(field) => {
                Instr::SetSlot { object: self.value(&field.base), slot: slot(&field.member), value }
            }
            _ => Instr::Move { dst: self.variables[&name_in(target)], src: value },
        };
        self.builder.emit(instr);
    }

    fn compute(&mut self, instr: impl FnOnce(Reg) -> Instr) -> Operand {
        let dst = self.builder.reg();
        self.builder.emit(instr(dst));
        dst.into()
    }

    fn binary(&mut self, op: BinaryOp, width: Width, lhs: Operand, rhs: Operand) -> Operand {
        self.compute(|dst| Instr::Binary { op, width, checks: Checks::Operands, dst, lhs, rhs })
    }

    fn in_bytes(&mut self, words: Operand) -> Operand {
        let size = self.builder.int(WORD, WORD.bytes().into());
        self.binary(BinaryOp::Mul, WORD, words, size)
    }

    fn address(&mut self, word: &syn::ExprIndex) -> Operand {
        let (pointer, index) = (self.value(&word.expr), self.value(&word.index));
        let offset = self.in_bytes(index);
        self.binary(BinaryOp::Add, WORD, pointer, offset)
    }

    /// With one bit.
    fn truth(&mut self, expression: &Expr) -> Operand {
        let (op, left, right) = match expression {
            Expr::Paren(inner) => return self.truth(&inner.expr),
            Expr::Binary(both) => (Some(&both.op), &*both.left, &*both.right),
            _ => (None, expression, expression),
        };
        let (op, left, right) = match op {
            Some(BinOp::And(_) | BinOp::Or(_)) => {
                let op =
                    if matches!(op, Some(BinOp::And(_))) { BinaryOp::And } else { BinaryOp::Or };
                let (lhs, rhs) = (self.truth(left), self.truth(right));
                return self.binary(op, Width::W1, lhs, rhs);
            }
            Some(BinOp::Eq(_)) => (CompareOp::Eq, left, Some(right)),
            Some(BinOp::Ne(_)) => (CompareOp::Ne, left, Some(right)),
            Some(BinOp::Lt(_)) => (CompareOp::SLt, left, Some(right)),
            Some(BinOp::Le(_)) => (CompareOp::SLe, left, Some(right)),
            Some(BinOp::Gt(_)) => (CompareOp::SLt, right, Some(left)),
            Some(BinOp::Ge(_)) => (CompareOp::SLe, right, Some(left)),
            _ => (CompareOp::Ne, expression, None),
        };
        let lhs = self.value(left);
        let rhs = match right {
            Some(right) => self.value(right),
            None => self.builder.int(WORD, 0),
        };
        self.compute(|dst| Instr::Compare { op, width: WORD, dst, lhs, rhs })
    }

    fn value(&mut self, expression: &Expr) -> Operand {
        match expression {
            Expr::Paren(inner) => self.value(&inner.expr),
            Expr::Path(_) => self.variables[&name_in(expression)].into(),
            Expr::Lit(literal) => {
                let Lit::Int(number) = &literal.lit else { panic!("there are only integers") };
                self.builder.int(WORD, number.base10_parse().expect("it fits"))
            }
            Expr::Index(word) => {
                let pointer = self.address(word);
                self.compute(|dst| Instr::Load { dst, width: WORD, raw: false, pointer, offset: 0 })
            }
            Expr::Field(field) => {
                let object = self.value(&field.base);
                self.compute(|dst| Instr::GetSlot { dst, object, slot: slot(&field.member) })
            }
            Expr::Binary(both) => {
                let op = match both.op {
                    BinOp::Add(_) => BinaryOp::Add,
                    BinOp::Sub(_) => BinaryOp::Sub,
                    BinOp::Mul(_) => BinaryOp::Mul,
                    BinOp::Div(_) => BinaryOp::SDiv,
                    BinOp::Rem(_) => BinaryOp::SRem,
                    BinOp::BitAnd(_) => BinaryOp::And,
                    BinOp::BitXor(_) => BinaryOp::Xor,
                    _ => panic!("a condition is no number"),
                };
                let (lhs, rhs) = (self.value(&both.left), self.value(&both.right));
                self.binary(op, WORD, lhs, rhs)
            }
            Expr::Call(call) => {
                self.call(&name_in(&call.func), &call.args.iter().collect::<Vec<_>>())
            }
            _ => panic!("there is no such expression"),
        }
    }

    fn call(&mut self, name: &str, arguments: &[&Expr]) -> Operand {
        let instr = match (name, arguments) {
            ("input", []) => return self.input(Scalar::Signed(WORD)),
            ("choice", []) => return self.input(Scalar::Bool),
            ("node", []) => return self.compute(|dst| Instr::New { dst, class: NODE }),
            ("assert", [condition]) => {
                Instr::Check { condition: self.truth(condition), check: CheckId(0) }
            }
            ("assume", [condition]) => Instr::Assume { condition: self.truth(condition) },
            ("fill", [pointer, words]) => {
                let (to, words) = (self.value(pointer), self.value(words));
                let (byte, size) = (self.builder.int(Width::W8, 0), self.in_bytes(words));
                Instr::FillBytes { to, byte, size }
            }
            _ => {
                let callee = match NATIVES.iter().position(|native| *native == name) {
                    Some(native) => Callee::Native(NativeId::at(native)),
                    None => {
                        let known = self.functions.iter().position(|it| it.sig.ident == name);
                        Callee::Function(FunctionId::at(known.expect("the function is defined")))
                    }
                };
                let arguments: Vec<_> = arguments.iter().map(|it| self.value(it)).collect();
                let result = self.builder.reg();
                self.builder.call(callee, &arguments, Some(result));
                return result.into();
            }
        };
        self.builder.emit(instr);
        self.builder.constant(Value::indeterminate(WORD))
    }

    fn input(&mut self, scalar: Scalar) -> Operand {
        let input = self.builder.input(InputInfo {
            name: "input".into(),
            scalar,
            source: InputSource::Requested,
        });
        self.compute(|dst| Instr::Input { dst, width: WORD, input })
    }
}
