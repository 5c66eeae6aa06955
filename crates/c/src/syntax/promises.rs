//! What a function's declarations promise of its pointers: `nonnull`, `returns_nonnull` and
//! `[static N]`.
//!
//! The optimiser relies on these, so a broken one is a fault even if the body would cope. The type
//! checker drops them.

use super::{DeclRef, Translator, Unit};
use crate::{
    checks::Check,
    library::Native,
    link::Linked,
    tree::{Expr, Repr},
};
use rucc_ast::{ArraySize, Ast, AttrArg, AttrList, BinaryOp, Decl, DeclaratorId, Derived};
use rucc_base::{Interner, Symbol};
use rucc_sema::DeclId;
use rustc_hash::FxHashMap;

/// Parameters are counted from 0.
#[derive(Clone, Default)]
struct Promise {
    has_no_null_parameter: bool,
    not_null: Vec<usize>,
    /// The arrays that have at least their declared length, with that length if it is plain
    /// arithmetic.
    long_enough: FxHashMap<usize, Option<u64>>,
    never_returns_null: bool,
}

impl Promise {
    fn forbids_null(&self, index: usize) -> bool {
        self.has_no_null_parameter
            || self.not_null.contains(&index)
            || self.long_enough.contains_key(&index)
    }
}

/// By the function's name.
#[derive(Default)]
pub(super) struct Promises(FxHashMap<Symbol, Promise>);

impl Promises {
    pub fn new(ast: &Ast, names: &Interner) -> Promises {
        let mut promises = Promises::default();
        for &decl in ast.top_level() {
            match ast[decl] {
                Decl::Function { specs, declarator, .. } => {
                    promises.read(ast, names, declarator, &[ast[specs].attrs])
                }
                Decl::Var { specs, declarators } => {
                    for each in &ast[declarators] {
                        promises.read(ast, names, each.declarator, &[ast[specs].attrs, each.attrs]);
                    }
                }
                _ => {}
            }
        }
        promises
    }

    fn read(&mut self, ast: &Ast, names: &Interner, declarator: DeclaratorId, lists: &[AttrList]) {
        let derived = &ast[ast[declarator].derived];
        let (Some(name), Some(&Derived::Function { params, .. })) =
            (ast[declarator].name, derived.first())
        else {
            return;
        };
        let promise = self.0.entry(name).or_default();
        // In `char *__attribute__((nonnull)) f()` the attribute is the function's too.
        let after_stars = derived.iter().filter_map(|step| {
            if let Derived::Pointer { attrs, .. } = step { Some(attrs) } else { None }
        });
        for attribute in lists.iter().chain(after_stars).flat_map(|list| &ast[*list]) {
            match (names.resolve(attribute.name).trim_matches('_'), &ast[attribute.args]) {
                ("returns_nonnull", _) => promise.never_returns_null = true,
                ("nonnull", []) => promise.has_no_null_parameter = true,
                ("nonnull", positions) => promise.not_null.extend(positions.iter().filter_map(
                    |position| match *position {
                        AttrArg::Expr(position) => (number(ast, position)? as usize).checked_sub(1),
                        _ => None,
                    },
                )),
                _ => {}
            }
        }
        for (index, parameter) in ast[params].iter().enumerate() {
            if let Some(&Derived::Array {
                has_static: true, size: ArraySize::Expr(length), ..
            }) = ast[ast[parameter.declarator].derived].first()
            {
                promise.long_enough.insert(index, number(ast, length));
            }
        }
    }
}

/// The value of an expression of literals and operators.
fn number(ast: &Ast, id: rucc_ast::ExprId) -> Option<u64> {
    match ast[id] {
        rucc_ast::Expr::Int(literal) => ast[literal].value.try_into().ok(),
        rucc_ast::Expr::Binary { op, lhs, rhs } => {
            let (lhs, rhs) = (number(ast, lhs)?, number(ast, rhs)?);
            match op {
                BinaryOp::Add => lhs.checked_add(rhs),
                BinaryOp::Sub => lhs.checked_sub(rhs),
                BinaryOp::Mul => lhs.checked_mul(rhs),
                BinaryOp::Div => lhs.checked_div(rhs),
                BinaryOp::Shl => lhs.checked_shl(rhs.try_into().ok()?),
                _ => None,
            }
        }
        _ => None,
    }
}

impl Unit {
    pub(super) fn forbids_null(&self, DeclRef(function): DeclRef, parameter: usize) -> bool {
        let promise = self.tast[function].name.and_then(|name| self.promises.0.get(&name));
        promise.is_some_and(|promise| promise.forbids_null(parameter))
    }
}

impl Translator<'_> {
    fn promise(&self, function: DeclId) -> Option<Promise> {
        self.unit
            .promises
            .0
            .get(&self.unit.tast[function].name?)
            .filter(|_| self.checks_language())
            .cloned()
    }

    /// Checks the arguments of a call by name. The library's models check their own.
    pub(super) fn check_arguments(
        &mut self,
        function: Option<DeclId>,
        callee: Option<&Linked>,
        arguments: &mut [Expr],
    ) {
        let linker = &self.draft.linker;
        let is_own = callee.is_some_and(|it| {
            linker.users_body(it).is_some() || linker.is_harmless(&linker.name_of(it))
        });
        let Some(function) = function.filter(|_| is_own) else { return };
        let Some(promise) = self.promise(function) else { return };
        for (index, argument) in arguments.iter_mut().enumerate() {
            if matches!(argument.repr, Repr::Pointer(_)) && promise.forbids_null(index) {
                let mut steps = Vec::new();
                let pointer =
                    self.draft.share(&mut steps, std::mem::replace(argument, Expr::NOTHING));
                steps.push(self.check_not_null(pointer.clone(), function, index));
                *argument = pointer.after(steps);
            }
        }
    }

    fn check_not_null(&mut self, pointer: Expr, function: DeclId, index: usize) -> Expr {
        let (name, position) = (self.unit.name(DeclRef(function)), index + 1);
        let message =
            format!("argument {position} of `{name}` is null, which its declaration rules out");
        self.draft.check(pointer.convert(Repr::TRUTH), Check::Promise(message.into()))
    }

    /// Checks the arguments again as the function begins, since a call through a pointer sees no
    /// promise.
    pub(super) fn check_promises(&mut self, code: &mut Vec<Expr>, function: DeclId) {
        let (unit, tast) = (self.unit, &self.unit.tast);
        let Some(promise) = self.promise(function) else { return };
        self.never_returns_null = promise.never_returns_null;
        // The entry may take them for granted.
        if self
            .draft
            .linker
            .verified
            .is_some_and(|entry| entry.unit == unit.id && entry.decl.0 == function)
        {
            return;
        }
        for (index, &parameter) in tast[tast[function].params].iter().enumerate() {
            if !promise.forbids_null(index) || unit.pointee(tast[parameter].ty).is_none() {
                continue;
            }
            let pointer = self.draft.read(self.locals[&parameter]);
            code.push(self.check_not_null(pointer.clone(), function, index));
            let element = unit.pointee(tast[parameter].ty).and_then(|element| unit.size(element));
            let size = match (promise.long_enough.get(&index), tast.adjusted_from(parameter)) {
                (Some(_), Some(array)) => self.size_of(array).ok(),
                (Some(length), None) => length.zip(element).map(|(length, each)| {
                    self.draft.size().constant(u128::from(length) * u128::from(each))
                }),
                (None, _) => None,
            };
            if let Some(size) = size {
                code.push(self.draft.native(
                    Native::CheckReadable,
                    vec![pointer, size],
                    Repr::Void,
                ));
            }
        }
    }

    pub(super) fn checked_result(&mut self, value: Expr) -> Expr {
        if !self.never_returns_null {
            return value;
        }
        let (mut steps, message) = (
            Vec::new(),
            format!(
                "`{}` returns null, and has the attribute `returns_nonnull`",
                self.draft.body.name
            ),
        );
        let value = self.draft.share(&mut steps, value);
        steps.push(
            self.draft.check(value.clone().convert(Repr::TRUTH), Check::Promise(message.into())),
        );
        value.after(steps)
    }
}
