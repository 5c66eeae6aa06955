//! Translates the parser's typed tree to the front end's own, a function at a time.

mod aliasing;
mod arithmetic;
mod assignment;
mod atomic;
mod builtin;
mod contract;
mod decided;
mod declaration;
mod expression;
mod function;
mod indirect;
mod inner_array;
mod lanes;
mod order;
mod place;
mod promises;
mod restrict;
mod rounding;
mod statement;
mod stub;
mod types;
mod unchecked;
mod wrapping;

use crate::{
    checks::Assumption,
    draft::Draft,
    ids::Definition,
    link::Contract,
    syntax::{Translated, Unit, Unsupported},
    tree::{Expr, Label, LocalId, Repr, ScopeId},
};
use allpaths_ir::Location;
use allpaths_machine::ViolationKind;
use rucc_diag::Span;
use rucc_sema::{CaseId, DeclFlags, DeclId, ExprId, ExprList, LabelId};
use rustc_hash::FxHashMap;

/// Translates one function.
struct Translator<'a> {
    unit: &'a Unit,
    draft: Draft<'a>,
    /// The innermost scope that is a block of the source, and not just an expression's.
    block: ScopeId,
    locals: FxHashMap<DeclId, LocalId>,
    /// The variable whose initialiser is being translated.
    initialising: Option<LocalId>,
    /// Expressions that occur several times and are evaluated once: lengths of arrays, and the `a`
    /// of `a ?: b`.
    evaluated: FxHashMap<ExprId, LocalId>,
    labels: FxHashMap<LabelId, Label>,
    jumps: Jumps,
    effects: Effects,
    /// The arguments of the call whose result is being assigned, and the steps that evaluate them
    /// before its target.
    early_arguments: Option<(ExprList, Vec<Expr>)>,
    /// The rows of matrices whose address stands for several rows.
    runs_of_rows: Vec<ExprId>,
    restrictions: Restrictions,
    flags: DeclFlags,
    never_returns_null: bool,
    /// Whether returning is a violation.
    may_not_return: bool,
    result: Repr,
    result_address: Option<Expr>,
    variadic_arguments: Option<Expr>,
    mode: Mode,
    /// The innermost expression that is being translated.
    span: Span,
    /// The contract whose abstract this is.
    abstract_of: Option<&'a Contract>,
    /// Whether this is the function that is being verified on its own, and whether it has a
    /// contract too.
    is_verified: bool,
    is_traced: bool,
    is_wary: bool,
    /// See [`Unit::callees_if_closed`].
    callees: Option<Vec<Definition>>,
    is_in_cut_loop: bool,
    /// The variables that have been assigned so far, in order.
    assigned: Vec<LocalId>,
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

/// Where `break`, `continue` and the labels of a `switch` lead.
#[derive(Default)]
pub(super) struct Jumps {
    on_break: Option<Label>,
    on_continue: Option<Label>,
    on_default: Option<Label>,
    cases: FxHashMap<CaseId, Label>,
    /// Where every computed `goto` leaves its operand and goes.
    dispatch: Option<(LocalId, Label)>,
}

/// What has been translated so far.
#[derive(Default)]
pub(super) struct Effects {
    /// Calls to the program's own functions, which may write any memory.
    pub calls: usize,
    /// Reads of memory.
    pub reads: usize,
    /// The lvalues that the current full expression reads or writes whenever it is evaluated.
    pub touched: Vec<ExprId>,
    /// Those that it writes, each with whether no sequence point has followed yet.
    written: Vec<(ExprId, bool)>,
}

#[derive(Default)]
pub(super) struct Restrictions {
    watches: Vec<Watch>,
    /// Whether any parameter has a ledger.
    is_active: Option<LocalId>,
    /// For each pointer variable, the parameter or the variable that it leads into, if that is
    /// always the same.
    origins: FxHashMap<DeclId, Option<DeclId>>,
    /// The variables with static storage that the function accesses.
    globals: Vec<DeclId>,
}

#[derive(Clone, Copy)]
struct Watch {
    parameter: DeclId,
    /// The value that the parameter came with.
    first: LocalId,
    /// Null unless its block is shared.
    ledger: LocalId,
}

impl Translator<'_> {
    /// Whether the finer rules of C apply: in the user's own code, but not under SV-COMP's rules or
    /// Xr0's.
    fn checks_language(&self) -> bool {
        self.draft.linker.policy.checks_all
            && !self.unit.is_library
            && !self.unit.is_x_file
            && self.mode == Mode::Code
    }

    /// Whether indices and arithmetic are checked, which CBMC's rules ask for too.
    fn checks_numbers(&self) -> bool {
        self.checks_language() || (self.draft.linker.policy.is_cbmc && !self.unit.is_library)
    }

    /// Whether a pragma has switched this check on or off here.
    fn pragma(&self, kind: ViolationKind) -> Option<bool> {
        self.unit.pragmas.at(self.span, kind)
    }

    fn in_expression<T>(&mut self, id: ExprId, translate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, self.unit.tast.expr_span(id));
        let result = translate(self);
        self.span = outer;
        result
    }

    fn location(&mut self, span: Span) -> Location {
        self.unit.location(self.draft.linker, span)
    }

    fn rely_on(&mut self, assumption: Assumption, expr: ExprId) {
        let at = self.location(self.unit.tast.expr_span(expr));
        self.draft.rely_on(assumption, at);
    }

    fn or_stop(&mut self, translated: Translated, repr: Repr) -> Expr {
        translated.unwrap_or_else(|Unsupported(what)| self.draft.unsupported(what, repr))
    }
}
