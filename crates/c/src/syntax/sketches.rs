//! Finds a unit's contracts and the parts of each, in the C that its annotations became.

use super::{DeclRef, SUFFIX, Unit, contract::Annotation};
use rucc_sema::{DeclId, DeclKind, ExprId, ExprKind, ExprList, Linkage, Stmt, StmtId};
use rucc_types::Qualifiers;
use rustc_hash::FxHashMap;

/// A contract as one unit states it.
pub struct Stated {
    pub function: DeclRef,
    pub sketch: DeclRef,
    /// Its tokens.
    pub spelling: String,
    pub is_axiom: bool,
    pub is_static: bool,
}

/// A statement that the rewriting made.
#[derive(Clone, Copy)]
pub enum Marker {
    Setup(StmtId),
    Assertion(StmtId),
    Invariant { invariant: StmtId, body: StmtId },
}

impl Unit {
    pub fn contracts(&self) -> Vec<Stated> {
        let top_level =
            self.tast.top_level().iter().filter(|id| self.tast[**id].kind == DeclKind::Function);
        let functions: FxHashMap<_, _> =
            top_level.filter_map(|&id| Some((self.tast[id].name?, id))).collect();
        let stated = |annotation: &Annotation| {
            let (function, sketch) =
                (*functions.get(&annotation.function)?, *functions.get(&annotation.sketch)?);
            Some(Stated {
                function: DeclRef(function),
                sketch: DeclRef(sketch),
                spelling: annotation.spelling.clone(),
                is_axiom: annotation.is_axiom,
                is_static: self.tast[function].linkage != Linkage::External,
            })
        };
        self.annotations.iter().flatten().filter_map(stated).collect()
    }

    pub(super) fn is_sketch(&self, id: DeclId) -> bool {
        self.tast[id].name.is_some_and(|name| self.names.resolve(name).ends_with(SUFFIX))
    }

    /// Whether other files can call it.
    pub fn is_public(&self, DeclRef(function): DeclRef) -> bool {
        self.tast[function].linkage == Linkage::External
    }

    pub fn is_in_header(&self, DeclRef(function): DeclRef) -> bool {
        !self.sources.include_stack(self.tast.definition_span(function).lo).is_empty()
    }

    /// For each parameter, whether it points to `const`.
    pub fn constant_pointees(&self, DeclRef(function): DeclRef) -> Vec<bool> {
        let is_constant = |ty| {
            self.pointee(ty).is_some_and(|to| self.types.object_quals(to).has(Qualifiers::CONST))
        };
        let signature = self.signature_of(self.tast[function].ty);
        signature
            .iter()
            .flat_map(|signature| &signature.params)
            .map(|ty| is_constant(*ty))
            .collect()
    }

    /// Whether the function plainly can end without a `return`, as old code with an implicit `int`
    /// does.
    pub fn falls_off_its_end(&self, DeclRef(function): DeclRef) -> bool {
        self.tast[function].body.is_some_and(|body| self.completes(body))
    }

    fn completes(&self, id: StmtId) -> bool {
        match self.tast[id] {
            Stmt::Block(list) => self.tast[list].last().is_none_or(|last| self.completes(*last)),
            Stmt::If { then, otherwise, .. } => {
                self.completes(then) || otherwise.is_none_or(|it| self.completes(it))
            }
            Stmt::While { cond, .. } | Stmt::For { cond: Some(cond), .. } => {
                !matches!(self.tast[self.unconverted(cond)].kind, ExprKind::Const(_))
            }
            Stmt::Expr(expr) => {
                !matches!(self.call_by_name(self.unconverted(expr)), Some(("abort" | "exit", _)))
            }
            Stmt::Empty | Stmt::Decls(_) => true,
            _ => false,
        }
    }

    pub fn unconverted(&self, id: ExprId) -> ExprId {
        match self.tast[id].kind {
            ExprKind::Convert { operand, .. } => self.unconverted(operand),
            _ => id,
        }
    }

    pub fn call_by_name(&self, id: ExprId) -> Option<(&str, ExprList)> {
        let ExprKind::Call { callee, args } = self.tast[id].kind else { return None };
        Some((self.callee_name(callee)?, args))
    }

    pub fn callee_name(&self, callee: ExprId) -> Option<&str> {
        let ExprKind::Decl(decl) = self.tast[self.unconverted(callee)].kind else { return None };
        self.tast[decl]
            .name
            .filter(|_| self.tast[decl].kind == DeclKind::Function)
            .map(|name| self.names.resolve(name))
    }

    pub fn marker(&self, id: StmtId) -> Option<Marker> {
        self.annotations.as_ref()?;
        let Stmt::If { cond, then, otherwise: Some(otherwise) } = self.tast[id] else {
            return None;
        };
        match self.call_by_name(self.unconverted(cond))?.0 {
            "__sketch_setup" => Some(Marker::Setup(otherwise)),
            "__sketch_assertion" => Some(Marker::Assertion(then)),
            "__sketch_invariant" => Some(Marker::Invariant { invariant: then, body: otherwise }),
            _ => None,
        }
    }

    pub fn holds_setup(&self, id: StmtId) -> bool {
        match (self.marker(id), self.tast[id]) {
            (Some(marker), _) => matches!(marker, Marker::Setup(_)),
            (_, Stmt::Block(list)) => self.tast[list].iter().any(|inner| self.holds_setup(*inner)),
            (_, Stmt::If { then, otherwise, .. }) => {
                otherwise.into_iter().chain([then]).any(|it| self.holds_setup(it))
            }
            (_, Stmt::While { body, .. } | Stmt::DoWhile { body, .. } | Stmt::For { body, .. }) => {
                self.holds_setup(body)
            }
            (_, Stmt::Switch { body, .. } | Stmt::Case { body, .. } | Stmt::Default { body }) => {
                self.holds_setup(body)
            }
            _ => false,
        }
    }

    pub fn has_setup(&self, DeclRef(sketch): DeclRef) -> bool {
        self.tast[sketch].body.is_some_and(|body| self.holds_setup(body))
    }

    /// Whether the setup always assigns the parameter.
    pub fn is_set_up(&self, DeclRef(sketch): DeclRef, parameter: DeclRef) -> bool {
        self.tast[sketch].body.is_some_and(|body| self.assigns(body, parameter, false))
    }

    fn assigns(&self, id: StmtId, parameter: DeclRef, is_in_setup: bool) -> bool {
        match (self.marker(id), self.tast[id]) {
            (Some(Marker::Setup(inner)), _) => self.assigns(inner, parameter, true),
            (_, Stmt::Block(list)) => {
                self.tast[list].iter().any(|inner| self.assigns(*inner, parameter, is_in_setup))
            }
            (_, Stmt::Expr(expr))
                if let ExprKind::Assign { op: None, lhs, .. } =
                    self.tast[self.unconverted(expr)].kind =>
            {
                is_in_setup
                    && matches!(self.tast[lhs].kind, ExprKind::Decl(decl) if decl == parameter.0)
            }
            _ => false,
        }
    }
}
