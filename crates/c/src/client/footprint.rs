//! What each function and variable of the user's code mentions and changes.

use crate::{
    ids::{Definition, Linked},
    library,
    link::Linker,
    syntax::{DeclRef, Unit},
};
use indexmap::IndexSet;
use rucc_ast::UnaryOp;
use rucc_sema::{DeclId, DeclKind, ExprId, ExprKind, StorageDuration};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::ops::Range;

/// The library's functions that change nothing, or end the program.
const ONLY_READING: &[&str] = &[
    "__assert_fail",
    "abort",
    "abs",
    "expect",
    "fabs",
    "memchr",
    "memcmp",
    "strchr",
    "strcmp",
    "strlen",
    "strncmp",
    "strnlen",
    "strrchr",
    "strstr",
    "tolower",
    "toupper",
];

pub(super) type Definitions = IndexSet<Definition, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Footprint {
    expressions: Range<usize>,
    /// The user's functions, and the variables with static storage.
    pub mentions: Vec<Definition>,
    /// The variables that it mentions other than to read them.
    pub changes: Vec<Definition>,
    /// Whether it may write anything but its own locals, apart from the user's functions it names.
    pub writes: bool,
    pub allocates: bool,
}

#[derive(Default)]
pub(super) struct Footprints {
    all: FxHashMap<Definition, Footprint>,
    /// That of a definition with no expression.
    empty: Footprint,
}

impl Footprints {
    pub fn new(linker: &Linker) -> Footprints {
        let exported: FxHashSet<_> =
            linker.user_units().flat_map(Unit::exports).map(|export| export.0).collect();
        let mut all = FxHashMap::default();
        for unit in linker.user_units() {
            let (read, mut linked) = (unit.mentions_that_only_read(), FxHashMap::default());
            let mut link = |decl: DeclId| {
                *linked.entry(decl).or_insert_with(|| {
                    // Linking a name of the library would parse its model.
                    let name = unit.name(DeclRef(decl));
                    let is_own = unit.is_defined(decl) || exported.contains(&name);
                    if !is_own && library::file_defining(&name).is_some() {
                        return None;
                    }
                    match unit.link(linker, decl) {
                        Linked::Defined(it) if !linker.unit(it.unit).is_library => Some(it),
                        _ => None,
                    }
                })
            };
            for (decl, expressions) in unit.expressions_by_definition() {
                let mut footprint = Footprint { expressions, ..Footprint::default() };
                footprint.fill(unit, &read, &mut link);
                all.insert(Definition { unit: unit.id, decl }, footprint);
            }
        }
        Footprints { all, empty: Footprint::default() }
    }

    pub fn of(&self, definition: Definition) -> &Footprint {
        self.all.get(&definition).unwrap_or(&self.empty)
    }

    pub fn definitions(&self) -> impl Iterator<Item = Definition> {
        self.all.keys().copied()
    }

    /// The roots, and all that they lead to.
    pub fn reach(&self, roots: impl IntoIterator<Item = Definition>) -> Definitions {
        let (mut reached, mut next) = (Definitions::from_iter(roots), 0);
        while let Some(&definition) = reached.get_index(next) {
            reached.extend(&self.of(definition).mentions);
            next += 1;
        }
        reached
    }

    /// All that lead to a definition which passes the test, those included.
    pub fn leading_to(&self, test: impl Fn(&Footprint) -> bool) -> FxHashSet<Definition> {
        let mut users = FxHashMap::<_, Vec<_>>::default();
        for (user, footprint) in &self.all {
            footprint.mentions.iter().for_each(|used| users.entry(*used).or_default().push(*user));
        }
        let mut pending: Vec<_> = self.definitions().filter(|it| test(self.of(*it))).collect();
        let mut found = FxHashSet::default();
        while let Some(definition) = pending.pop() {
            if found.insert(definition) {
                pending.extend(users.get(&definition).into_iter().flatten());
            }
        }
        found
    }
}

impl Footprint {
    /// Each after its operands.
    pub fn expressions(&self) -> impl DoubleEndedIterator<Item = ExprId> + use<> {
        self.expressions.clone().map(ExprId::from_usize)
    }

    fn fill(
        &mut self,
        unit: &Unit,
        read: &FxHashSet<ExprId>,
        link: &mut impl FnMut(DeclId) -> Option<Definition>,
    ) {
        let is_local = |decl: DeclId| {
            unit.tast[decl].kind == DeclKind::Object
                && unit.tast[decl].duration == StorageDuration::Automatic
        };
        for id in self.expressions() {
            match unit.tast[id].kind {
                ExprKind::Decl(decl) if !is_local(decl) => {
                    let Some(definition) = link(decl) else {
                        let name = unit.name(DeclRef(decl));
                        let name = name.trim_start_matches("__builtin_");
                        self.allocates |= library::ALLOCATORS.contains(&name);
                        self.writes |= unit.tast[decl].kind == DeclKind::Function
                            && !ONLY_READING.contains(&name);
                        continue;
                    };
                    self.mentions.push(definition);
                    let is_variable = unit.tast[decl].kind == DeclKind::Object;
                    if is_variable && !read.contains(&id) && !unit.is_constant(DeclRef(decl)) {
                        self.changes.push(definition);
                    }
                }
                ExprKind::Call { callee, .. } => {
                    self.writes |= unit.function_named_by(callee).is_none()
                }
                ExprKind::Atomic { .. } | ExprKind::Overflow { .. } => self.writes = true,
                kind => {
                    let Some(target) = written_by(kind) else { continue };
                    let variable = unit.variable_around(target).map(|it| unit.tast[it].kind);
                    self.writes |= !matches!(variable, Some(ExprKind::Decl(it)) if is_local(it));
                }
            }
        }
    }
}

/// The lvalue that the expression assigns to, or steps.
pub(super) fn written_by(kind: ExprKind) -> Option<ExprId> {
    match kind {
        ExprKind::Assign { lhs, .. } => Some(lhs),
        ExprKind::Unary {
            op: UnaryOp::PreInc | UnaryOp::PreDec | UnaryOp::PostInc | UnaryOp::PostDec,
            operand,
        } => Some(operand),
        _ => None,
    }
}
