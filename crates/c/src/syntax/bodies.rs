//! Which statements and expressions belong to which definition.

use super::{DeclRef, Unit};
use rucc_sema::{DeclId, DeclKind, ExprId, ExprKind, Stmt, StmtId};
use std::ops::Range;

impl Unit {
    /// Each function and variable at file scope, with the numbers of its expressions. The type
    /// checker numbers an expression after its operands, and one definition after another.
    pub fn expressions_by_definition(&self) -> Vec<(DeclRef, Range<usize>)> {
        let mut ends = Vec::new();
        for &decl in self.tast.top_level() {
            let mut roots = Vec::from_iter(self.initialisers(decl));
            for statement in self.statements_of(DeclRef(decl)) {
                self.add_roots(statement, &mut roots);
            }
            ends.extend(roots.iter().map(|root| (root.index() + 1, decl)).max());
        }
        ends.sort();
        ends.dedup();
        let mut start = 0;
        let range = |(end, decl)| (DeclRef(decl), std::mem::replace(&mut start, end)..end);
        ends.into_iter().map(range).collect()
    }

    /// In the order of the text, without those inside expressions.
    pub fn statements_of(&self, DeclRef(function): DeclRef) -> Vec<StmtId> {
        self.tast[function].body.map_or_else(Vec::new, |body| self.statements_within(body))
    }

    /// The statement itself is the first.
    pub fn statements_within(&self, statement: StmtId) -> Vec<StmtId> {
        let (mut found, mut pending) = (Vec::new(), vec![statement]);
        while let Some(id) = pending.pop() {
            found.push(id);
            match self.tast[id] {
                Stmt::Block(list) => pending.extend(self.tast[list].iter().rev()),
                Stmt::If { then, otherwise, .. } => pending.extend(otherwise.iter().chain([&then])),
                Stmt::For { init, body, .. } => pending.extend([body].into_iter().chain(init)),
                Stmt::While { body, .. }
                | Stmt::DoWhile { body, .. }
                | Stmt::Switch { body, .. }
                | Stmt::Case { body, .. }
                | Stmt::Default { body }
                | Stmt::Label { body, .. } => pending.push(body),
                _ => {}
            }
        }
        found
    }

    /// Adds the expressions that the statement itself holds.
    pub fn add_roots(&self, statement: StmtId, roots: &mut Vec<ExprId>) {
        match self.tast[statement] {
            Stmt::Expr(root)
            | Stmt::Return(Some(root))
            | Stmt::IndirectGoto(root)
            | Stmt::If { cond: root, .. }
            | Stmt::While { cond: root, .. }
            | Stmt::DoWhile { cond: root, .. }
            | Stmt::Switch { cond: root, .. } => roots.push(root),
            Stmt::For { cond, step, .. } => roots.extend(cond.into_iter().chain(step)),
            Stmt::Decls(list) => {
                roots.extend(self.tast[list].iter().flat_map(|decl| self.initialisers(*decl)))
            }
            _ => {}
        }
    }

    /// The function that a callee names, unless the call goes through a pointer.
    pub fn function_named_by(&self, callee: ExprId) -> Option<DeclId> {
        match self.tast[self.uncast(callee)].kind {
            ExprKind::Decl(it) if self.tast[it].kind == DeclKind::Function => Some(it),
            _ => None,
        }
    }

    fn initialisers(&self, variable: DeclId) -> impl Iterator<Item = ExprId> {
        let entries = self.tast[variable].init.into_iter().flat_map(|list| &self.tast[list]);
        entries.map(|entry| entry.value)
    }
}
