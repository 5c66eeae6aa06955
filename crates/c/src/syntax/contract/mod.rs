//! Annotations, from tokens to the front end's tree.
//!
//! `rewrite` turns them into C that the parser accepts: a contract becomes a function of its own,
//! and the other forms become calls to the functions of [`PRELUDE`]. The rest of this module gives
//! those calls their meaning.

mod digest;
mod invariant;
mod rewrite;
mod statement;
mod tokens;
mod top_level;
mod value;

pub(super) use digest::Digests;
pub(super) use rewrite::rewrite;
pub(super) use statement::Marker;

use super::{DeclRef, Unit};
use crate::link::{Linked, Linker};
use rucc_base::Symbol;
use rucc_sema::{DeclId, DeclKind, ExprId, ExprKind, ExprList, Linkage, Stmt, StmtId};
use rucc_types::Qualifiers;
use rustc_hash::FxHashMap;

pub(super) const PRELUDE: &str = "
int __sketch_setup(void), __sketch_assertion(void), __sketch_invariant(void);
int __sketch_range(int bounds, ...), __sketch_is_on_heap(const volatile void *);
void *__sketch_malloc(int counts_elements, __SIZE_TYPE__), *__sketch_clump(int counts_elements, \
                                  __SIZE_TYPE__);
void __sketch_free(const volatile void *), __sketch_any(const volatile void *, __SIZE_TYPE__);
char *__sketch_string(void);
";

/// Ends the name of the function that a contract becomes. No name in C does.
pub const SUFFIX: char = '~';

/// A contract, as the rewriting found it.
pub(super) struct Annotation {
    function: Symbol,
    sketch: Symbol,
    spelling: String,
    is_axiom: bool,
}

/// A contract as one unit states it.
pub struct Stated {
    pub function: DeclRef,
    pub sketch: DeclRef,
    /// Its tokens.
    pub spelling: String,
    pub is_axiom: bool,
    pub is_static: bool,
}

/// What the statements that are being translated are part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Code,
    /// A contract, of which only the setups and the branches around them are wanted.
    AroundSetup,
    Setup,
    /// An abstract without its setups, or an invariant.
    Effect,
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

    pub fn linked(&self, linker: &Linker, DeclRef(function): DeclRef) -> Linked {
        self.link(linker, function)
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

    fn unconverted(&self, id: ExprId) -> ExprId {
        match self.tast[id].kind {
            ExprKind::Convert { operand, .. } => self.unconverted(operand),
            _ => id,
        }
    }

    fn call_by_name(&self, id: ExprId) -> Option<(&str, ExprList)> {
        let ExprKind::Call { callee, args } = self.tast[id].kind else { return None };
        Some((self.callee_name(callee)?, args))
    }

    fn callee_name(&self, callee: ExprId) -> Option<&str> {
        let ExprKind::Decl(decl) = self.tast[self.unconverted(callee)].kind else { return None };
        self.tast[decl]
            .name
            .filter(|_| self.tast[decl].kind == DeclKind::Function)
            .map(|name| self.names.resolve(name))
    }
}
