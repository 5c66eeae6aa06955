//! What the library's models and the start-up code ask about a unit.

use super::{DeclRef, Unit};
use crate::library::plain_name;
use allpaths_ir::Scalar;
use rucc_ast::{BinaryOp, UnaryOp};
use rucc_diag::Span;
use rucc_sema::{Conversion, ExprId, ExprKind, Stmt, StmtId};
use rucc_types::{TypeId, TypeKind};
use rustc_hash::FxHashSet;

impl Unit {
    pub fn expressions(&self) -> impl Iterator<Item = (ExprId, ExprKind)> {
        (0..self.tast.counts().exprs).map(ExprId::from_usize).map(|id| (id, self.tast[id].kind))
    }

    /// Whether it asks for inputs or makes assumptions.
    pub fn is_harness(&self) -> bool {
        self.expressions().any(|(_, kind)| {
            let ExprKind::Decl(decl) = kind else { return false };
            let name = self.tast[decl].name.map_or("", |name| self.names.resolve(name));
            ["__allpaths_", "__VERIFIER_", "__CPROVER_"]
                .iter()
                .any(|prefix| name.starts_with(prefix))
        })
    }

    /// The mention of the variable that an lvalue is a part of.
    pub fn variable_around(&self, lvalue: ExprId) -> Option<ExprId> {
        match self.tast[lvalue].kind {
            ExprKind::Decl(_) => Some(lvalue),
            ExprKind::Member { base, .. } => self.variable_around(base),
            ExprKind::Subscript { base, .. } => self.variable_behind(base),
            _ => None,
        }
    }

    /// The same for what a pointer points to.
    pub fn variable_behind(&self, pointer: ExprId) -> Option<ExprId> {
        match self.tast[pointer].kind {
            ExprKind::Convert { kind: Conversion::ArrayDecay, operand }
            | ExprKind::Unary { op: UnaryOp::AddrOf, operand } => self.variable_around(operand),
            _ => None,
        }
    }

    /// Whether it has a `__builtin_trap`.
    pub fn has_trap(&self) -> bool {
        self.expressions().any(|(_, kind)| matches!(kind, ExprKind::Trap))
    }

    /// Whether one of these functions is mentioned other than in a call whose result is dropped.
    pub fn uses_result_of(&self, functions: &[&str]) -> bool {
        if !self.mentions_function(functions) {
            return false;
        }
        let mut dropped = FxHashSet::default();
        let statements = (0..self.tast.counts().stmts).map(|id| self.tast[StmtId::from_usize(id)]);
        let mut pending: Vec<_> = Vec::new();
        let values: FxHashSet<_> =
            self.expressions().filter_map(|(_, kind)| self.last_expression(kind)).collect();
        for statement in statements {
            if let Stmt::Expr(id) | Stmt::For { step: Some(id), .. } = statement
                && !values.contains(&id)
            {
                pending.push(id);
            }
        }
        while let Some(id) = pending.pop() {
            match self.tast[id].kind {
                ExprKind::Cast(operand) | ExprKind::Convert { operand, .. } => {
                    pending.push(operand)
                }
                ExprKind::Comma { lhs, rhs } | ExprKind::Cond { then: lhs, otherwise: rhs, .. } => {
                    pending.extend([lhs, rhs])
                }
                ExprKind::Call { callee, .. } => _ = dropped.insert(callee),
                _ => {}
            }
        }
        self.expressions().any(|(id, kind)| {
            let ExprKind::Convert { kind: Conversion::FunctionDecay, operand } = kind else {
                return false;
            };
            let ExprKind::Decl(decl) = self.tast[operand].kind else { return false };
            let name = self.name(DeclRef(decl));
            let name = plain_name(name.trim_start_matches("__builtin_"));
            !dropped.contains(&id) && functions.contains(&name)
        })
    }

    /// Whether a loop calls one of these functions, and has a `++`, a `--` or a `+=`.
    pub fn counts_in_loops_that_call(&self, functions: &[&str]) -> bool {
        if !self.mentions_any(functions) {
            return false;
        }
        let (mut calls, mut counts) = (Vec::new(), Vec::new());
        for (id, kind) in self.expressions() {
            use UnaryOp::{PostDec, PostInc, PreDec, PreInc};
            match kind {
                ExprKind::Call { callee, .. }
                    if self.callee_name(callee).is_some_and(|name| functions.contains(&name)) =>
                {
                    calls.push(self.tast.expr_span(id).lo)
                }
                ExprKind::Unary { op: PreInc | PostInc | PreDec | PostDec, .. }
                | ExprKind::Assign { op: Some(BinaryOp::Add), .. } => {
                    counts.push(self.tast.expr_span(id).lo)
                }
                _ => {}
            }
        }
        self.loop_spans().into_iter().any(|span| {
            let is_inside = |place| (span.lo..span.hi).contains(place);
            calls.iter().any(is_inside) && counts.iter().any(is_inside)
        })
    }

    pub(super) fn loop_spans(&self) -> Vec<Span> {
        let is_loop = |id: &StmtId| {
            matches!(self.tast[*id], Stmt::While { .. } | Stmt::DoWhile { .. } | Stmt::For { .. })
        };
        let statements = (0..self.tast.counts().stmts).map(StmtId::from_usize);
        statements.filter(is_loop).map(|id| self.tast.stmt_span(id)).collect()
    }

    /// The expression that gives a statement expression its value.
    fn last_expression(&self, kind: ExprKind) -> Option<ExprId> {
        let ExprKind::StmtExpr(block) = kind else { return None };
        let Stmt::Block(list) = self.tast[block] else { return None };
        if let Stmt::Expr(last) = self.tast[*self.tast[list].last()?] { Some(last) } else { None }
    }

    /// The type itself, or that of its elements if it is an array.
    pub fn element(&self, ty: TypeId) -> Option<Scalar> {
        match self.kind(ty) {
            TypeKind::Array { elem, .. } => self.element(elem),
            _ => self.repr(ty).scalar(),
        }
    }
}
