//! What a function's declarations promise of its pointers: `nonnull`, `returns_nonnull` and
//! `[static N]`.
//!
//! The optimiser relies on these, so a broken one is a fault even if the body would cope. The type
//! checker drops them.

use rucc_ast::{ArraySize, Ast, AttrArg, AttrList, BinaryOp, Decl, DeclaratorId, Derived};
use rucc_base::{Interner, Symbol};
use rustc_hash::FxHashMap;

/// Parameters are counted from 0.
#[derive(Clone, Default)]
pub struct Promise {
    has_no_null_parameter: bool,
    not_null: Vec<usize>,
    /// The arrays that have at least their declared length, with that length if it is plain
    /// arithmetic.
    pub long_enough: FxHashMap<usize, Option<u64>>,
    pub never_returns_null: bool,
    /// The lengths of all parameters that are declared as arrays, `static` or not.
    pub declared_lengths: FxHashMap<usize, u64>,
    /// For a pointer, the parameter that an `access` attribute names as its length.
    pub length_parameters: FxHashMap<usize, usize>,
}

impl Promise {
    pub fn forbids_null(&self, index: usize) -> bool {
        self.has_no_null_parameter
            || self.not_null.contains(&index)
            || self.long_enough.contains_key(&index)
    }
}

/// By the function's name.
#[derive(Default)]
pub struct Promises(FxHashMap<Symbol, Promise>);

impl Promises {
    pub fn of(&self, name: Symbol) -> Option<&Promise> {
        self.0.get(&name)
    }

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
        let index = |position: &AttrArg| match *position {
            AttrArg::Expr(position) => (number(ast, position)? as usize).checked_sub(1),
            _ => None,
        };
        for attribute in lists.iter().chain(after_stars).flat_map(|list| &ast[*list]) {
            match (names.resolve(attribute.name).trim_matches('_'), &ast[attribute.args]) {
                ("returns_nonnull", _) => promise.never_returns_null = true,
                ("nonnull", []) => promise.has_no_null_parameter = true,
                ("nonnull", positions) => {
                    promise.not_null.extend(positions.iter().filter_map(index))
                }
                ("access", [_, pointer, length]) => {
                    promise.length_parameters.extend(index(pointer).zip(index(length)))
                }
                _ => {}
            }
        }
        for (index, parameter) in ast[params].iter().enumerate() {
            let Some(&Derived::Array { has_static, size: ArraySize::Expr(length), .. }) =
                ast[ast[parameter.declarator].derived].first()
            else {
                continue;
            };
            if has_static {
                promise.long_enough.insert(index, number(ast, length));
            }
            promise.declared_lengths.extend(number(ast, length).map(|length| (index, length)));
            if let rucc_ast::Expr::Name(name) = ast[length] {
                let named = ast[params].iter().position(|it| ast[it.declarator].name == Some(name));
                promise.length_parameters.extend(named.map(|length| (index, length)));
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
