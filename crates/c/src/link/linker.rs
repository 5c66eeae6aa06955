//! The units of a program, and which definition each external name stands for.

use super::{Loops, Selected, Selection, Trace, contracts::Contracts, learned::Learned};
use crate::{
    annotations::is_x_file,
    build::{LeftOut, Options, Target},
    checks::{Check, Policy},
    config::Config,
    ids::{Callable, Class, Definition, Global, Linked, Native},
    library,
    syntax::{Area, Strength, Survey, TypeRef, Unit, UnitId, Uses},
    tree::{Repr, Signature},
};
use allpaths_frontend::InputError;
use allpaths_ir::{FileId, Function, Interner, Location, ObjectId, Optimise, Type, Width};
use allpaths_machine::{Checks, Leaks, ViolationKind};
use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{
    cell::RefCell,
    collections::hash_map::Entry,
    path::Path,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};
use thread_local::ThreadLocal;

pub struct Linker {
    pub policy: Policy,
    pub pointer_width: Width,
    pub optimise: Optimise,
    defers_arguments: AtomicBool,
    pub contracts: Contracts,
    pub target: Target,
    /// Only gcc for x86 evaluates a call's arguments from last to first.
    pub evaluates_arguments_forwards: bool,
    /// Sentences for the report about the target, and about the files and options that were left
    /// out.
    pub build_assumptions: Vec<String>,
    left_out: Vec<LeftOut>,
    /// The one that the user has named, or else `main` or a fuzz target.
    pub entry_name: String,
    subjects: Vec<UnitId>,
    harmless: Vec<String>,
    pub(super) removed_bodies: Vec<String>,
    /// The functions that stubs replace, and what runs in their place.
    pub(super) replacements: FxHashMap<Linked, Linked>,
    user_units: Vec<Unit>,
    pub(super) externals: FxHashMap<Arc<str>, (Definition, Strength)>,
    /// Each file of the library is parsed when it is first needed. Their ids follow the user's.
    library_units: Vec<OnceLock<Unit>>,
    can_leak: OnceLock<bool>,
    survey: OnceLock<Survey>,
    wanted: Checks,
    pub uses: Uses,
    /// The entry function.
    pub verified: Option<Definition>,
    pub loops: Loops,
    /// Nothing else is locked or lowered while this is locked.
    pub learned: Mutex<Learned>,
    pub trace: ThreadLocal<RefCell<Trace>>,
    pub functions: Interner<Callable, Function>,
    pub globals: Interner<Global>,
    pub natives: Interner<Native>,
    pub checks: Interner<Check>,
    /// The lines translated so far that access `volatile` memory.
    pub volatile_lines: RwLock<FxHashSet<(FileId, u32)>>,
    pub classes: Interner<Class>,
    pub areas: Interner<Area>,
    pub files: Interner<Arc<str>>,
    pub types: Interner<(UnitId, TypeRef), Arc<Type>>,
}

impl Linker {
    pub fn new(config: &Config, target: Target) -> Linker {
        Linker {
            policy: Policy::new(config),
            pointer_width: Width::new(target.pointer_bits()),
            optimise: config.optimise,
            defers_arguments: false.into(),
            contracts: Contracts::default(),
            target,
            evaluates_arguments_forwards: !target.is_x86(),
            build_assumptions: Vec::new(),
            left_out: Vec::new(),
            entry_name: String::new(),
            subjects: Vec::new(),
            harmless: config.harmless.clone(),
            removed_bodies: Vec::new(),
            replacements: FxHashMap::default(),
            user_units: Vec::new(),
            externals: FxHashMap::default(),
            library_units: library::FILES.iter().map(|_| OnceLock::new()).collect(),
            can_leak: OnceLock::new(),
            survey: OnceLock::new(),
            wanted: config.checks.clone(),
            uses: Uses::default(),
            verified: None,
            loops: Loops::default(),
            learned: Mutex::default(),
            trace: ThreadLocal::new(),
            functions: Interner::default(),
            globals: Interner::default(),
            natives: Interner::default(),
            checks: Interner::default(),
            volatile_lines: RwLock::default(),
            classes: Interner::default(),
            areas: Interner::default(),
            files: Interner::default(),
            types: Interner::default(),
        }
    }

    /// Reads and links the user's files, and their annotations too if the functions are to be
    /// verified in turn.
    pub fn read(config: &Config, is_by_function: bool) -> Result<Linker, InputError> {
        let Selection { target, files, entry, assumptions: build_assumptions, left_out, .. } =
            Selection::new(config, is_by_function)?;
        let mut linker = Linker {
            build_assumptions,
            left_out,
            entry_name: entry,
            ..Linker::new(config, target)
        };
        linker.evaluates_arguments_forwards |=
            files.iter().any(|file| file.options.target_macros.defines("__clang__"));
        linker.policy.allocation_may_fail &= !files.iter().any(|file| is_x_file(&file.path));
        let paths: Vec<_> = files.iter().map(|file| file.path.clone()).collect();
        for file in files {
            linker.add(file)?;
        }
        if let Some(cbmc) = &config.cbmc {
            linker.link_as_cbmc(cbmc, &paths);
        }
        linker.apply_stubs(&config.stubs)?;
        if is_by_function {
            // An abstract can allocate without naming an allocator.
            linker.can_leak = true.into();
        }
        Ok(linker)
    }

    fn add(&mut self, file: Selected) -> Result<(), InputError> {
        let (unit, parsed) = (file.unit.id, file.unit);
        // CBMC's rules settle the names once all the files are read.
        let exports = parsed.exports().filter(|_| !self.policy.is_cbmc);
        let exports: Vec<_> = exports.filter(|it| !file.overridden.contains(&it.0)).collect();
        self.subjects.extend(file.is_subject.then_some(unit));
        self.user_units.push(parsed);
        for (name, decl, strength) in exports {
            let definition = Definition { unit, decl };
            match self.externals.entry(name) {
                Entry::Vacant(vacant) => _ = vacant.insert((definition, strength)),
                Entry::Occupied(mut known) if known.get().1 < strength => {
                    _ = known.insert((definition, strength))
                }
                Entry::Occupied(known)
                    if strength == Strength::Strong && known.get().0 != definition =>
                {
                    let (name, first) = (known.key().clone(), known.get().0);
                    let [first, second] = [first, definition].map(|each| self.place_of(each));
                    return Err(InputError::Invalid(format!(
                        "{second}: `{name}` is already defined at {first}"
                    )));
                }
                Entry::Occupied(_) => {}
            }
        }
        Ok(())
    }

    /// Whether `--all-functions` verifies this public function.
    pub fn is_subject(&self, function: Definition) -> bool {
        self.subjects.contains(&function.unit) && !self.is_overridden(function)
    }

    pub fn is_overridden(&self, function: Definition) -> bool {
        let symbol = self.unit(function.unit).symbol(function.decl.0);
        self.externals.get(&symbol).is_some_and(|(winner, _)| *winner != function)
    }

    pub fn defers_arguments(&self) -> bool {
        self.defers_arguments.load(Relaxed)
    }

    pub fn defer_arguments(&self) {
        self.defers_arguments.store(true, Relaxed);
    }

    pub fn unit(&self, UnitId(index): UnitId) -> &Unit {
        let Some(file) = index.checked_sub(self.user_units.len()) else {
            return &self.user_units[index];
        };
        self.library_units[file].get_or_init(|| {
            let path = Path::new(library::FILES[file].0);
            Unit::parse(UnitId(index), path, &Options::for_library(self.target))
                .expect("the library is valid C")
        })
    }

    pub fn user_units(&self) -> impl Iterator<Item = &Unit> {
        self.user_units.iter()
    }

    /// The function to start at. A `static` one serves if no other has its name.
    pub fn entry(&self, name: &str) -> Result<Definition, InputError> {
        let found = |unit: &Unit| Some(Definition { unit: unit.id, decl: unit.find(name)? });
        let mut candidates: Vec<_> = match self.externals.get(name) {
            Some((definition, _)) => vec![*definition],
            None => self.user_units().filter_map(found).collect(),
        };
        candidates.retain(|candidate| self.unit(candidate.unit).has_body(candidate.decl));
        Err(InputError::Invalid(match candidates[..] {
            [definition] => return Ok(definition),
            [] if name == "main" => {
                "no input file defines `main`: name the function to start at with --entry".into()
            }
            [] => format!("no input file defines the entry function `{name}`"),
            [first, second, ..] => {
                format!(
                    "the entry `{name}` is defined at both {} and {}",
                    self.place_of(first),
                    self.place_of(second)
                )
            }
        }))
    }

    /// What a name with external linkage stands for in the user's code.
    pub fn external(&self, symbol: &str, name: &str) -> Linked {
        match self.externals.get(symbol) {
            _ if self.is_harmless(name) => Linked::Bodiless(name.into()),
            Some((definition, _)) => Linked::Defined(*definition),
            None => self.in_library(name),
        }
    }

    /// Why a weak name may stand for something else, if a file that was left out may define it.
    pub fn doubt_of_weak(&self, symbol: &str) -> Option<Arc<str>> {
        if !self.policy.checks_all
            || self.externals.get(symbol).is_some_and(|known| known.1 > Strength::Weak)
        {
            return None;
        }
        let file = self.left_out.iter().find(|file| file.may_define(symbol))?.name.display();
        let advice = "If it does not, keep only the other commands with --only-commands";
        Some(
            format!("`{symbol}` is weak, and {file}, which is not C, may define it. {advice}")
                .into(),
        )
    }

    /// The same for a function, under any of its names.
    pub fn doubt_of_overriding(&self, function: Definition) -> Option<Arc<str>> {
        if self.left_out.is_empty() {
            return None;
        }
        let names = self.externals.iter().filter(|(_, known)| known.0 == function);
        names.filter_map(|(symbol, _)| self.doubt_of_weak(symbol)).min()
    }

    pub fn in_library(&self, name: &str) -> Linked {
        let name = library::plain_name(name);
        let Some(file) = library::file_defining(name) else { return Linked::Bodiless(name.into()) };
        let unit = UnitId(self.user_units.len() + file);
        let decl = self.unit(unit).find(name).expect("the file defines it");
        Linked::Defined(Definition { unit, decl })
    }

    pub fn is_harmless(&self, name: &str) -> bool {
        self.harmless.iter().any(|harmless| harmless == name) && !self.externals.contains_key(name)
    }

    pub fn is_checked(&self, kind: ViolationKind) -> bool {
        self.wanted.is_on(kind)
    }

    pub fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| {
            let mut survey = Survey::default();
            self.user_units().for_each(|unit| survey.add(unit));
            survey
        })
    }

    /// Whether leaks are checked in a program that can have any.
    pub fn can_leak(&self) -> bool {
        let allocates = || self.user_units().any(|unit| unit.mentions_any(library::ALLOCATORS));
        self.policy.leaks != Leaks::Ignored && *self.can_leak.get_or_init(allocates)
    }

    /// Whether the object is a defined variable of just this kind, which can always be read.
    pub fn is_scalar_variable(&self, object: ObjectId, repr: Repr) -> bool {
        let Global::Variable(variable) = self.globals[object.index()] else { return false };
        self.unit(variable.unit).repr_of(variable.decl) == repr
    }

    pub fn signature_of(&self, function: Definition) -> Signature {
        self.unit(function.unit).signature(function.decl)
    }

    pub fn name_of(&self, linked: &Linked) -> Arc<str> {
        match linked {
            Linked::Defined(it) | Linked::Stub(it) => self.unit(it.unit).name(it.decl),
            Linked::Bodiless(name) => name.clone(),
        }
    }

    pub fn location_of(&self, definition: Definition) -> Location {
        self.unit(definition.unit).location_of(self, definition.decl)
    }

    pub fn place_of(&self, definition: Definition) -> String {
        let location = self.location_of(definition);
        self.describe_location(location)
    }

    /// `FILE:LINE`.
    pub fn describe_location(&self, location: Location) -> String {
        format!("{}:{}", self.files[location.file.index()], location.line)
    }
}
