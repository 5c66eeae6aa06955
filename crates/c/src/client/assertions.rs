//! The lines on which a function tests what its caller has given it, or uses a number as an
//! address.

use super::{footprint::written_by, handles::Api, parameters::Parameter};
use crate::{
    ids::Definition,
    link::Linker,
    syntax::{DeclRef, Unit},
};
use allpaths_ir::Location;
use rucc_ast::UnaryOp;
use rucc_sema::{DeclId, ExprId, ExprKind, Stmt, StmtId};

const FAILURES: &[&str] = &["__assert_fail", "__assert_func", "__assert", "assert", "abort"];

/// What a failed assertion of a public function says about its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stated {
    /// It stands at the function's top, and speaks only of the values of parameters.
    Rejection,
    /// It may as well be the caller's duty as a claim of the library's.
    Precondition,
}

struct Assertion {
    statement: StmtId,
    is_at_top: bool,
    /// The parameters that it speaks of, and that are numbers.
    numbers: Vec<usize>,
    meaning: Option<Stated>,
}

/// What an assertion's condition speaks of.
#[derive(Default)]
struct Subjects {
    fails: bool,
    numbers: Vec<usize>,
    pointer_parameter: bool,
    contents: bool,
    call: bool,
    other_variable: bool,
}

impl Api {
    /// What it means if the function fails at this place, unless that is a violation.
    pub fn stated_by(&self, linker: &Linker, function: Definition, at: Location) -> Option<Stated> {
        let unit = linker.unit(function.unit);
        let assertions = self.assertions(unit, function);
        let own = assertions.iter().find(|it| spans(linker, unit, it.statement, at))?;
        let is_on_trust = !own.numbers.is_empty() && self.trusts_its_caller(linker, function);
        own.meaning.or(is_on_trust.then_some(Stated::Precondition))
    }

    /// Whether the function rejects there a value that each of its callers has only passed on. The
    /// innermost of those comes first.
    pub fn rejects_what_is_passed_on(
        &self,
        linker: &Linker,
        function: Definition,
        at: Location,
        callers: &[Definition],
    ) -> bool {
        let unit = linker.unit(function.unit);
        let mut assertions = self.assertions(unit, function).into_iter();
        let Some(own) = assertions.find(|it| spans(linker, unit, it.statement, at)) else {
            return false;
        };
        let is_passed_on = |index: &usize| {
            let mut links = [function].into_iter().chain(callers.iter().copied()).zip(callers);
            links
                .try_fold(*index, |index, (callee, caller)| {
                    self.source_of(linker, *caller, callee, index)
                })
                .is_some()
        };
        own.meaning.is_some() && own.numbers.iter().all(is_passed_on) && !own.numbers.is_empty()
    }

    /// The caller's parameter that it never changes, and passes as this argument in some call.
    fn source_of(
        &self,
        linker: &Linker,
        caller: Definition,
        callee: Definition,
        index: usize,
    ) -> Option<usize> {
        let (unit, footprint) = (linker.unit(caller.unit), self.footprints.of(caller));
        let parameter = |id: ExprId| {
            let ExprKind::Decl(named) = unit.tast[unit.uncast(id)].kind else { return None };
            unit.parameters(caller.decl).position(|it| it.0 == named)
        };
        let passed = footprint.expressions().filter_map(|id| {
            let ExprKind::Call { callee: called, args } = unit.tast[id].kind else { return None };
            let linked = unit.link(linker, unit.function_named_by(called)?);
            parameter(
                *unit.tast[args]
                    .get(index)
                    .filter(|_| linker.users_body(&linked) == Some(callee))?,
            )
        });
        let changed =
            footprint.expressions().filter_map(|id| parameter(written_by(unit.tast[id].kind)?));
        let changed: Vec<_> = changed.collect();
        passed.into_iter().find(|it| !changed.contains(it))
    }

    /// Whether the function takes a number on trust that tells it what the caller has done to a
    /// handle.
    pub fn trusts_its_caller(&self, linker: &Linker, function: Definition) -> bool {
        let assertions = self.assertions(linker.unit(function.unit), function);
        let takes_handle = |all: &[Parameter]| all.iter().any(|it| it.handle_type().is_some());
        assertions.iter().any(|it| !it.is_at_top && it.meaning.is_some())
            && self.parameters_of(linker, function, takes_handle)
    }

    fn assertions(&self, unit: &Unit, function: Definition) -> Vec<Assertion> {
        let Some(Stmt::Block(outermost)) = unit.tast[function.decl.0].body.map(|it| unit.tast[it])
        else {
            return Vec::new();
        };
        let parameters: Vec<_> = unit.parameters(function.decl).map(|DeclRef(it)| it).collect();
        let mut expressions = self.footprints.of(function).expressions().peekable();
        let (mut assertions, mut is_at_top, mut has_work) = (Vec::new(), true, false);
        for statement in unit.statements_of(function.decl) {
            let is_outermost = unit.tast[outermost].contains(&statement);
            let last = last_expression(unit, statement, is_outermost && is_guard(unit, statement));
            let own = std::iter::from_fn(|| expressions.next_if(|it| Some(*it) <= last));
            let subjects = Subjects::of(unit, &parameters, own);
            if subjects.fails {
                let is_at_top = is_at_top && is_outermost;
                let meaning = subjects.meaning(is_at_top, &parameters, unit);
                assertions.push(Assertion {
                    statement,
                    is_at_top,
                    numbers: subjects.numbers,
                    meaning,
                });
            } else if is_outermost && does_work(unit, statement) {
                let is_declaration = matches!(unit.tast[statement], Stmt::Decls(_));
                is_at_top &= is_declaration;
                has_work |= !is_declaration;
            }
        }
        // Where assertions are all that a function does, they are what is to be checked.
        if has_work { assertions } else { Vec::new() }
    }

    /// Whether the function makes a pointer of a number on this line, as a driver does of a
    /// register's address.
    pub fn makes_up_address(&self, linker: &Linker, function: Definition, at: Location) -> bool {
        let unit = linker.unit(function.unit);
        let is_pointer = |id: ExprId| unit.pointee(unit.tast[id].ty).is_some();
        let (mut makes_pointer, mut makes_number) = (false, false);
        for id in self.footprints.of(function).expressions() {
            let ExprKind::Cast(operand) = unit.tast[id].kind else { continue };
            if unit.location(linker, unit.tast.expr_span(id)).line == at.line {
                makes_pointer |=
                    is_pointer(id) && !is_pointer(operand) && unit.literal(operand) != Some(0);
                makes_number |= !is_pointer(id) && is_pointer(operand);
            }
        }
        makes_pointer && !makes_number
    }
}

impl Subjects {
    fn of(
        unit: &Unit,
        parameters: &[DeclId],
        expressions: impl Iterator<Item = ExprId>,
    ) -> Subjects {
        let mut subjects = Subjects::default();
        for id in expressions {
            match unit.tast[id].kind {
                ExprKind::Decl(it)
                    if let Some(index) = parameters.iter().position(|own| *own == it) =>
                {
                    let is_pointer = unit.pointee(unit.tast[it].ty).is_some();
                    subjects.pointer_parameter |= is_pointer;
                    subjects.numbers.extend((!is_pointer).then_some(index));
                }
                ExprKind::Decl(_) => {
                    // The macro itself names a function, and an array with the caller's name.
                    let ty = unit.tast[id].ty;
                    subjects.other_variable |=
                        !rucc_types::is_array(&unit.types, ty) && unit.signature_of(ty).is_none();
                }
                ExprKind::Unary { op: UnaryOp::Deref, .. } | ExprKind::Subscript { .. } => {
                    subjects.contents = true
                }
                ExprKind::Call { .. } => match unit.called_name(id) {
                    Some(name) if FAILURES.contains(&name) => subjects.fails = true,
                    _ => subjects.call = true,
                },
                _ => {}
            }
        }
        subjects
    }

    fn meaning(&self, is_at_top: bool, parameters: &[DeclId], unit: &Unit) -> Option<Stated> {
        let has_parameter = !self.numbers.is_empty() || self.pointer_parameter;
        if is_at_top && has_parameter && !(self.contents || self.call || self.other_variable) {
            return Some(Stated::Rejection);
        }
        let takes_pointer = parameters.iter().any(|it| unit.pointee(unit.tast[*it].ty).is_some());
        let is_duty = if is_at_top {
            self.pointer_parameter || !self.call
        } else {
            !self.numbers.is_empty() && self.contents && takes_pointer
        };
        is_duty.then_some(Stated::Precondition)
    }
}

/// Whether it is an `if` or a `do` that may stand for an assertion, as a macro's would.
fn is_guard(unit: &Unit, statement: StmtId) -> bool {
    let is_small = unit.statements_within(statement).len() <= 5;
    is_small
        && matches!(unit.tast[statement], Stmt::If { otherwise: None, .. } | Stmt::DoWhile { .. })
}

/// That of the statement itself, or with `is_whole` of all within it.
fn last_expression(unit: &Unit, statement: StmtId, is_whole: bool) -> Option<ExprId> {
    let (mut roots, statements) =
        (Vec::new(), if is_whole { unit.statements_within(statement) } else { vec![statement] });
    statements.into_iter().for_each(|it| unit.add_roots(it, &mut roots));
    roots.into_iter().max()
}

fn does_work(unit: &Unit, statement: StmtId) -> bool {
    match unit.tast[statement] {
        Stmt::Empty | Stmt::Return(None) => false,
        Stmt::Return(Some(value)) | Stmt::Expr(value) => unit.literal(value).is_none(),
        _ => true,
    }
}

fn spans(linker: &Linker, unit: &Unit, statement: StmtId, at: Location) -> bool {
    let span = unit.tast.stmt_span(statement);
    let end = rucc_diag::Span::empty_at(span.hi.saturating_sub(1));
    let [first, last] = [span, end].map(|it| unit.location(linker, it));
    first.file == at.file
        && (first.line, first.column) <= (at.line, at.column)
        && at.line <= last.line.max(first.line)
}
