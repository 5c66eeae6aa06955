//! What the engine asks of Java. Everything here is a cache or a numbering: what a program can
//! change is in the state.
//!
//! One program serves all threads. The first to ask for a function lowers it while the others wait.
//! Lowering may load classes, and loading never lowers, so no two threads wait for each other.

use crate::{
    Config,
    classes::{Classes, Linked, Member, Method},
    descriptor::{self, Name, REFERENCE},
    entry,
    globals::Global,
    load::{LoadError, Loader},
    lower::{self, Body},
    natives::Native,
    types::TypeKey,
};
use allpaths_ir::{
    ClassId, FileId, Function, FunctionId, Interner, NativeId, Optimise, Selector, Type, TypeId,
    Value,
};
use allpaths_machine::{
    Assumption, Effect, Fault, Language, Leaks, Machine, Object, Property, Rules, Step,
};
use rustc_hash::FxHashMap;
use std::{
    cell::RefCell,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};
use thread_local::ThreadLocal;

pub struct Program {
    pub(crate) classes: Classes,
    pub(crate) entry: &'static Method,
    pub(crate) property: Property,
    pub(crate) optimise: Optimise,
    /// Whether an array may hold the marks of `Elements.java`.
    pub(crate) has_unmade_elements: bool,
    pub(crate) defers_arguments: AtomicBool,
    pub(crate) bodies: Interner<Body, Linked<Function>>,
    pub(crate) globals: Interner<Global>,
    pub(crate) types: Interner<TypeKey>,
    pub(crate) selectors: Interner<Member>,
    /// Each is a package's folder and a file's name.
    pub(crate) files: Interner<PathBuf>,
    texts: Interner<Name>,
    natives: boxcar::Vec<Native>,
    /// Virtual calls ask so often that each thread keeps its own answers.
    selected: ThreadLocal<RefCell<FxHashMap<(ClassId, Selector), FunctionId>>>,
}

const _: fn(&Program) -> &(dyn Language + Send + Sync) = |program| program;

impl Program {
    pub(crate) fn new(loader: Loader, config: &Config) -> Result<Program, LoadError> {
        let (property, optimise) = (config.property, config.optimise);
        let mut classes = Classes::new(loader);
        let mut entry = entry::find(&classes, config.entry.as_deref())?;
        // Nothing comes before `main`, and the debugger shows a first call.
        if !entry::is_main(entry) && property == Property::Default && optimise == Optimise::Yes {
            classes = classes.with_ages();
            entry = classes
                .method(entry.member)
                .map_err(|error| LoadError::Other(error.to_string()))?;
        }
        let has_unmade_elements = lower::takes_array_of_objects(entry, property);
        let (defers_arguments, bodies, globals, types, selectors, files, texts, natives, selected) =
            Default::default();
        Ok(Program {
            classes,
            entry,
            property,
            optimise,
            has_unmade_elements,
            defers_arguments,
            bodies,
            globals,
            types,
            selectors,
            files,
            texts,
            natives,
            selected,
        })
    }

    pub(crate) fn starts_at_main(&self) -> bool {
        entry::is_main(self.entry)
    }

    pub(crate) fn defers_arguments(&self) -> bool {
        self.defers_arguments.load(Relaxed)
    }

    /// Keeps one copy of a text.
    pub(crate) fn text(&self, text: &str) -> Name {
        self.texts[self.texts.intern_text(text)]
    }

    pub(crate) fn function_id(&self, body: Body) -> FunctionId {
        FunctionId::at(self.bodies.intern(body))
    }

    pub(crate) fn native_id(&self, native: Native) -> NativeId {
        NativeId::at(self.natives.push(native))
    }
}

impl Language for Program {
    fn rules(&self) -> Rules {
        let reports_hangs = self.property == Property::Default;
        Rules {
            pointer_width: REFERENCE,
            indeterminate_is_input: false,
            leaks: Leaks::Ignored,
            reports_hangs,
        }
    }

    fn entry(&self) -> FunctionId {
        self.function_id(Body::Entry)
    }

    fn function(&self, id: FunctionId) -> Step<Function> {
        let lower = || lower::lower(self, self.bodies[id.index()]);
        Ok(self.bodies.value(id.index()).get_or_init(lower).clone()?)
    }

    fn global(&self, index: usize) -> Step<Object> {
        self.image(self.globals[index].clone())
    }

    fn native(&self, machine: &mut Machine, id: NativeId, arguments: &[Value]) -> Step<Effect> {
        self.run_native(machine, &self.natives[id.index()], arguments)
    }

    fn fault(&self, machine: &mut Machine, fault: Fault) -> Step<Effect> {
        self.throw_for(machine, &fault)
    }

    fn uncaught(&self, machine: &mut Machine, exception: Value) -> Step<Effect> {
        Err(self.end_by(machine, exception)?.into())
    }

    fn assumptions(&self) -> Vec<Assumption> {
        self.classes.loader.omissions().into_iter().map(Assumption::from).collect()
    }

    fn feed_sources(&self, feed: &mut dyn FnMut(&[u8])) {
        feed(&self.classes.loader.digest().to_le_bytes());
    }

    fn method(&self, class: ClassId, selector: Selector) -> Step<FunctionId> {
        let selected = self.selected.get_or_default();
        if let Some(id) = selected.borrow().get(&(class, selector)) {
            return Ok(*id);
        }
        let method = self.classes.select(class, self.selectors[selector.index()])?;
        let id = self.function_id(Body::Method(method.member));
        selected.borrow_mut().insert((class, selector), id);
        Ok(id)
    }

    fn is_subclass(&self, class: ClassId, catches: ClassId) -> Step<bool> {
        Ok(self.classes.get(class)?.lineage().any(|class| class.id == catches))
    }

    fn default_slots(&self, class: ClassId) -> Step<Vec<Value>> {
        Ok(self.classes.get(class)?.slots.clone())
    }

    fn is_same_interned(&self, machine: &mut Machine, left: Value, right: Value) -> Step<Value> {
        let string = self.classes.id("java/lang/String");
        let [left_id, right_id] = [machine.referent(left)?, machine.referent(right)?];
        if machine.object(left_id)?.class == string && machine.object(right_id)?.class == string {
            return self.is_same_string(machine, left, right);
        }
        crate::natives::is_same_box(machine, left, right)
    }

    fn class_name(&self, class: ClassId) -> String {
        descriptor::source_name(self.classes.name(class))
    }

    fn class_type(&self, class: ClassId) -> Option<TypeId> {
        Some(self.type_id(TypeKey::Contents(class)))
    }

    fn describe(&self, ty: TypeId) -> Arc<Type> {
        Arc::new(self.type_of(self.types[ty.index()]))
    }

    fn file(&self, file: FileId) -> PathBuf {
        let relative = &self.files[file.index()];
        self.classes.loader.source(relative).unwrap_or(relative).clone()
    }
}
