//! Finds out whether a function expects a pointer parameter to be null.
//!
//! The body is followed once, in the order of its text, as if the parameter were null.

use super::Linker;
use crate::{
    ids::{Definition, Linked},
    syntax::{DeclRef, Unit},
};
use rucc_ast::{BinaryOp, UnaryOp};
use rucc_sema::{Conversion, DeclId, DeclKind, ExprId, ExprKind, Stmt, StmtId, StorageDuration};
use rustc_hash::FxHashMap;

const FAILURES: &[&str] = &["__assert_fail", "__assert_func", "__assert", "abort"];
const ASSERTIONS: &[&str] = &["assert", "__VERIFIER_assert"];

/// What a function does with a null pointer. Of two findings the later variant prevails.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Handling {
    Ignores,
    /// A loop's condition, a test of a copy, or a callee's test. Each may be meant for other
    /// pointers.
    Tolerates,
    Uses,
    Tests,
    /// An assertion or the declaration makes it a precondition that the pointer is not null.
    Forbids,
}

type Known = FxHashMap<(Definition, usize), Handling>;

impl Linker {
    pub fn expects_null(&self, function: Definition, parameter: usize) -> bool {
        matches!(
            handling(self, &mut Known::default(), function, parameter),
            Handling::Tolerates | Handling::Tests
        )
    }
}

fn handling(linker: &Linker, known: &mut Known, function: Definition, index: usize) -> Handling {
    if let Some(found) = known.get(&(function, index)) {
        return *found;
    }
    let unit = linker.unit(function.unit);
    let (Some(DeclRef(parameter)), Some(body)) =
        (unit.parameters(function.decl).nth(index), unit.tast[function.decl.0].body)
    else {
        return Handling::Uses;
    };
    if unit.forbids_null(function.decl, index) {
        return Handling::Forbids;
    }
    // A recursive call adds nothing.
    known.insert((function, index), Handling::Ignores);
    let (holders, found) = (vec![parameter], Handling::Ignores);
    let mut walk =
        Walk { linker, known, unit, parameter, holders, found, meaning_of_test: Handling::Tests };
    walk.statement(body);
    let found = walk.found;
    known.insert((function, index), found);
    found
}

struct Walk<'a> {
    linker: &'a Linker,
    known: &'a mut Known,
    unit: &'a Unit,
    parameter: DeclId,
    /// The variables that hold the null pointer.
    holders: Vec<DeclId>,
    found: Handling,
    meaning_of_test: Handling,
}

impl Walk<'_> {
    /// An assertion that comes after a test is a claim, and no precondition.
    fn note(&mut self, handling: Handling) {
        if self.found != Handling::Tests {
            self.found = self.found.max(handling);
        }
    }

    /// Whether the next statement can be reached from this one.
    fn statement(&mut self, id: StmtId) -> bool {
        let tast = &self.unit.tast;
        match tast[id] {
            Stmt::Expr(expr) => _ = self.evaluate(expr),
            Stmt::Block(list) => {
                let mut is_reached = true;
                for &each in &tast[list] {
                    if is_reached
                        || matches!(
                            tast[each],
                            Stmt::Label { .. } | Stmt::Case { .. } | Stmt::Default { .. }
                        )
                    {
                        is_reached = self.statement(each);
                    }
                }
                return is_reached;
            }
            Stmt::Decls(list) => {
                for &variable in &tast[list] {
                    for entry in tast[variable].init.iter().flat_map(|entries| &tast[*entries]) {
                        self.assign(variable, entry.value);
                    }
                }
            }
            Stmt::If { cond, then, otherwise } => {
                let fails = [Some(then), otherwise]
                    .map(|side| side.is_some_and(|side| self.ends_in_failure(side)));
                let holds = self.branch(cond, fails);
                let after_then = holds != Some(false) && self.statement(then);
                let after_otherwise =
                    holds != Some(true) && otherwise.is_none_or(|side| self.statement(side));
                return after_then || after_otherwise;
            }
            Stmt::While { cond, body } => self.round(Some(cond), body, None),
            Stmt::For { init, cond, step, body } => {
                if let Some(init) = init {
                    self.statement(init);
                }
                self.round(cond, body, step);
            }
            Stmt::DoWhile { body, cond } => {
                self.statement(body);
                self.condition(cond, Handling::Tolerates);
            }
            Stmt::Switch { cond, body, .. } => {
                self.evaluate(cond);
                self.statement(body);
            }
            Stmt::Case { body, .. } | Stmt::Default { body } | Stmt::Label { body, .. } => {
                return self.statement(body);
            }
            Stmt::Return(Some(value)) => {
                self.evaluate(value);
                return false;
            }
            Stmt::Return(None) | Stmt::Goto(_) | Stmt::Break | Stmt::Continue => return false,
            _ => {}
        }
        true
    }

    fn round(&mut self, condition: Option<ExprId>, body: StmtId, step: Option<ExprId>) {
        if condition.and_then(|condition| self.condition(condition, Handling::Tolerates))
            != Some(false)
        {
            self.statement(body);
            if let Some(step) = step {
                self.evaluate(step);
            }
        }
    }

    /// `fails` says of the true and the false side whether it is the failure of an assertion.
    fn branch(&mut self, condition: ExprId, fails: [bool; 2]) -> Option<bool> {
        if fails == [false; 2] {
            return self.evaluate(condition);
        }
        let before = self.found;
        let holds = self.condition(condition, Handling::Forbids);
        if holds.is_some_and(|holds| !fails[usize::from(!holds)]) {
            self.found = before;
        }
        holds
    }

    fn condition(&mut self, condition: ExprId, meaning_of_test: Handling) -> Option<bool> {
        let outer = std::mem::replace(&mut self.meaning_of_test, meaning_of_test);
        let holds = self.evaluate(condition);
        self.meaning_of_test = outer;
        holds
    }

    /// Gives the truth of the expression, if the null pointer settles it.
    fn evaluate(&mut self, id: ExprId) -> Option<bool> {
        let unit = self.unit;
        match unit.tast[id].kind {
            ExprKind::Convert { kind: Conversion::Bool, operand } => return self.test(operand),
            ExprKind::Unary { op: UnaryOp::Not, operand } => {
                return self.test(operand).map(|holds| !holds);
            }
            ExprKind::Binary { op: op @ (BinaryOp::Eq | BinaryOp::Ne), lhs, rhs } => {
                if let Some((other, _)) =
                    [(lhs, rhs), (rhs, lhs)].into_iter().find(|it| unit.literal(it.1) == Some(0))
                {
                    return self.test(other).map(|holds| holds == (op == BinaryOp::Ne));
                }
                self.evaluate_unless_held(lhs);
                self.evaluate_unless_held(rhs);
            }
            ExprKind::Binary { op: op @ (BinaryOp::LogAnd | BinaryOp::LogOr), lhs, rhs } => {
                let (settling, left) = (Some(op == BinaryOp::LogOr), self.evaluate(lhs));
                let right = if left == settling { left } else { self.evaluate(rhs) };
                return if left.is_some() || right == settling { right } else { None };
            }
            ExprKind::Cond { cond, then, otherwise } => {
                let holds = self.branch(cond, [then, otherwise].map(|side| self.is_failure(side)));
                for (side, is_taken_if) in [(then, true), (otherwise, false)] {
                    if holds != Some(!is_taken_if) {
                        self.evaluate(side);
                    }
                }
            }
            ExprKind::Cast(operand) | ExprKind::Convert { operand, .. }
                if rucc_types::is_void(&unit.types, unit.tast[id].ty) =>
            {
                self.evaluate_unless_held(operand)
            }
            ExprKind::Cast(operand)
            | ExprKind::Convert { operand, .. }
            | ExprKind::Expect { value: operand, .. } => {
                return self.evaluate(operand);
            }
            ExprKind::Assign { op: None, lhs, rhs, .. }
                if let ExprKind::Decl(variable) = unit.tast[lhs].kind =>
            {
                self.assign(variable, rhs)
            }
            ExprKind::Assign { lhs, rhs, .. }
            | ExprKind::Binary { lhs, rhs, .. }
            | ExprKind::Comma { lhs, rhs }
            | ExprKind::Subscript { base: lhs, index: rhs } => {
                self.evaluate(lhs);
                self.evaluate(rhs);
            }
            ExprKind::Unary { op: UnaryOp::AddrOf, operand }
                if let ExprKind::Decl(variable) = unit.tast[operand].kind =>
            {
                self.evaluate(operand);
                self.holders.retain(|holder| *holder != variable);
            }
            ExprKind::Unary { operand, .. } | ExprKind::Member { base: operand, .. } => {
                _ = self.evaluate(operand)
            }
            ExprKind::Call { callee, args } => self.call(id, callee, &unit.tast[args]),
            ExprKind::StmtExpr(block) => _ = self.statement(block),
            ExprKind::Decl(variable) if self.holders.contains(&variable) => {
                self.note(Handling::Uses)
            }
            _ => {}
        }
        None
    }

    fn evaluate_unless_held(&mut self, id: ExprId) {
        if self.holder(id).is_none() {
            self.evaluate(id);
        }
    }

    fn test(&mut self, id: ExprId) -> Option<bool> {
        let Some(holder) = self.holder(id) else { return self.evaluate(id) };
        let is_copy = holder != self.parameter && self.meaning_of_test == Handling::Tests;
        self.note(if is_copy { Handling::Tolerates } else { self.meaning_of_test });
        Some(false)
    }

    fn assign(&mut self, variable: DeclId, value: ExprId) {
        let declared = &self.unit.tast[variable];
        let is_local_pointer = declared.duration == StorageDuration::Automatic
            && self.unit.pointee(declared.ty).is_some();
        if is_local_pointer && self.holder(value).is_some() {
            self.holders.push(variable);
        } else {
            self.evaluate(value);
            self.holders.retain(|holder| *holder != variable);
        }
    }

    fn call(&mut self, call: ExprId, callee: ExprId, arguments: &[ExprId]) {
        let name = self.unit.called_name(call).unwrap_or("");
        self.evaluate(callee);
        for (index, &argument) in arguments.iter().enumerate() {
            match self.holder(argument) {
                Some(_) if ASSERTIONS.contains(&name) => self.note(Handling::Forbids),
                None if ASSERTIONS.contains(&name) => _ = self.branch(argument, [false, true]),
                Some(_) if name == "free" => {}
                Some(_) => {
                    let handling = self.handling_by(callee, index);
                    self.note(handling);
                }
                None => _ = self.evaluate(argument),
            }
        }
    }

    fn handling_by(&mut self, callee: ExprId, index: usize) -> Handling {
        let tast = &self.unit.tast;
        let linked: Linked = match tast[self.unit.uncast(callee)].kind {
            ExprKind::Decl(it) if tast[it].kind == DeclKind::Function => {
                self.unit.link(self.linker, it)
            }
            _ => return Handling::Uses,
        };
        match self.linker.users_body(&linked) {
            Some(body) if self.linker.contracts.of(&linked).is_none() => {
                match handling(self.linker, self.known, body, index) {
                    Handling::Tests => Handling::Tolerates,
                    other => other.min(Handling::Uses),
                }
            }
            _ => Handling::Uses,
        }
    }

    fn holder(&self, id: ExprId) -> Option<DeclId> {
        let ExprKind::Decl(variable) = self.unit.tast[self.unit.uncast(id)].kind else {
            return None;
        };
        let is_pointer = self.unit.pointee(self.unit.tast[id].ty).is_some();
        (is_pointer && self.holders.contains(&variable)).then_some(variable)
    }

    fn ends_in_failure(&self, id: StmtId) -> bool {
        match self.unit.tast[id] {
            Stmt::Expr(expr) => self.is_failure(expr),
            Stmt::Block(list) => {
                self.unit.tast[list].last().is_some_and(|last| self.ends_in_failure(*last))
            }
            _ => false,
        }
    }

    fn is_failure(&self, id: ExprId) -> bool {
        let id = self.unit.uncast(id);
        match self.unit.tast[id].kind {
            ExprKind::Trap | ExprKind::Unreachable => true,
            ExprKind::Comma { lhs, rhs } => self.is_failure(lhs) || self.is_failure(rhs),
            _ => self.unit.called_name(id).is_some_and(|name| FAILURES.contains(&name)),
        }
    }
}
