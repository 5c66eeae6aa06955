//! The calls that a caller may make before it calls the entry.

use super::{
    footprint::Definitions,
    handles::Api,
    names::Name,
    parameters::{HandleType, Parameter, Role},
    success::Success,
};
use crate::{
    ids::{Definition, GUESSED_CALLS, ONE_HANDLE},
    link::Linker,
};
use allpaths_ir::Shape;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

#[derive(Default)]
pub struct Plan {
    /// The handles that the caller keeps, in the order in which it makes them, each with a name.
    pub handles: Vec<(HandleType, Arc<str>)>,
    /// The functions that set up globals, and are called once before any other.
    pub setups: Vec<(Definition, Success)>,
    /// The functions that may change what the entry can see, and take none of those handles.
    global_calls: Vec<Definition>,
    handle_calls: Vec<Definition>,
    /// The functions after which a handle, or the library, is not used again.
    pub destructors: Vec<Definition>,
    /// The globals that code may change which those calls do not lead to.
    pub unsettled: Vec<Definition>,
    /// What the sequences of calls leave out, each with the most that they have of it.
    pub limits: Vec<(&'static str, u64)>,
}

impl Plan {
    pub fn new(linker: &Linker, api: &Api, entry: Definition) -> Plan {
        let mut plan = Plan::default();
        api.parameters_of(linker, entry, |own| own.iter().for_each(|it| plan.keep(api, it)));
        plan.add_handle_calls(linker, api);
        if !linker.starts_program() && linker.policy.checks_all && !linker.has_x_file() {
            plan.add_global_calls(linker, api, entry);
        }
        let is_left_out = |it: &Definition| {
            linker.signature_of(*it).is_variadic || api.trusts_its_caller(linker, *it)
        };
        if plan.handle_calls.iter().chain(&plan.global_calls).any(is_left_out) {
            plan.limits.push(GUESSED_CALLS);
            plan.handle_calls.retain(|it| !is_left_out(it));
            plan.global_calls.retain(|it| !is_left_out(it));
        }
        if plan.handles.iter().any(|(ty, _)| api.lacks_a_constructor(ty)) {
            plan.limits.push(GUESSED_CALLS);
        }
        plan
    }

    pub fn slot_of(&self, ty: &HandleType) -> Option<usize> {
        self.handles.iter().position(|(own, _)| own == ty)
    }

    /// The calls that can be made once this many of the handles exist.
    pub fn calls_with(&self, api: &Api, made_handles: usize) -> Vec<Definition> {
        let can_be_made = |function: &&Definition| {
            let types = api.functions[*function].iter().filter_map(Parameter::handle_type);
            types.filter_map(|ty| self.slot_of(ty)).all(|slot| slot < made_handles)
        };
        self.handle_calls.iter().filter(can_be_made).chain(&self.global_calls).copied().collect()
    }

    /// Adds the parameter's handle, after those that its constructors take.
    fn keep(&mut self, api: &Api, parameter: &Parameter) {
        let Some(ty) = parameter.handle_type().filter(|it| self.slot_of(it).is_none()) else {
            return;
        };
        for constructor in api.constructors_of(ty) {
            for needed in &api.functions[&constructor.function] {
                let earlier = needed.handle_type().and_then(|it| api.constructors.get_index_of(it));
                if earlier.is_some() && earlier < api.constructors.get_index_of(ty) {
                    self.keep(api, needed);
                    // Several could be made from it, at any time.
                    self.limits.extend((!needed.is_constant).then_some(ONE_HANDLE));
                }
            }
        }
        let mut name = parameter.name.to_string();
        while self.handles.iter().any(|(_, taken)| **taken == name) {
            name.push('_');
        }
        self.handles.push((ty.clone(), name.into()));
    }

    fn takes_a_handle(&self, parameters: &[Parameter]) -> bool {
        parameters.iter().filter_map(Parameter::handle_type).any(|ty| self.slot_of(ty).is_some())
    }

    fn add_handle_calls(&mut self, linker: &Linker, api: &Api) {
        if self.handles.is_empty() {
            return;
        }
        let writing = api.footprints.leading_to(|it| it.writes);
        let ended = destructors(linker, api, &writing);
        for (&function, parameters) in &api.functions {
            if !self.takes_a_handle(parameters) {
                continue;
            }

            let result = api.result_of(linker, function);
            let gives_another = result.is_some_and(|ty| self.slot_of(&ty).is_some());
            if let Some(ty) = ended.get(&function) {
                self.destructors.extend(self.slot_of(ty).map(|_| function));
            } else if let Some(made) = api.making.get(&function) {
                let changes_another =
                    |it: &Parameter| it.handle_type().is_some() && !it.is_constant;
                if self.slot_of(made).is_none() && parameters.iter().any(changes_another) {
                    self.limits.push(ONE_HANDLE);
                }
                // As `format` does for `mount`, it may prepare what a constructor then finds.
                self.handle_calls.extend(api.constructor(function).is_none().then_some(function));
            } else if writing.contains(&function) || gives_another {
                self.handle_calls.push(function);
            }
        }
    }

    fn add_global_calls(&mut self, linker: &Linker, api: &Api, entry: Definition) {
        let (footprints, changing) = (&api.footprints, linker.changing_variables());
        let constructors = self.handles.iter().flat_map(|(ty, _)| api.constructors_of(ty));
        let mut with_handles: Vec<_> = constructors.map(|it| it.function).collect();
        with_handles.extend(self.handle_calls.iter().chain(&self.destructors));
        let mut roots = [&with_handles[..], &[entry]].concat();
        // In a program with a `main`, no outside caller chooses the order of the calls.
        let is_library = api.functions.contains_key(&entry)
            && linker.entry("main").is_err()
            && linker.contracts.is_empty();
        let (variables, changers) = loop {
            let mut variables = footprints.reach(roots.iter().copied());
            variables.retain(|it| changing.contains(it));
            let changers = changers_of(linker, api, &variables);
            let public = api.functions.keys().filter(|it| is_library && changers.contains(it));
            let new: Vec<_> = public.filter(|it| !roots.contains(it)).copied().collect();
            if new.is_empty() {
                break (variables, changers);
            }
            roots.extend(new);
        };
        let called = footprints.reach(api.functions.keys().copied().filter(|_| is_library));
        let is_unsettled = |variable: &&Definition| {
            let changes_it = |it: Definition| footprints.of(it).changes.contains(variable);
            footprints.definitions().any(|it| !called.contains(&it) && changes_it(it))
        };
        self.unsettled = variables.iter().filter(is_unsettled).copied().collect();
        if !is_library {
            return;
        }
        for (&function, parameters) in api.functions.iter().filter(|it| changers.contains(it.0)) {
            let (name, takes_handle) =
                (name_of(linker, function), parameters.iter().any(|it| it.handle_type().is_some()));
            if takes_handle || api.making.contains_key(&function) {
                // Through the globals, a call on one handle can change what happens to another.
                self.limits.push(ONE_HANDLE);
                let is_new =
                    !self.handle_calls.contains(&function) && !self.destructors.contains(&function);
                self.global_calls.extend(is_new.then_some(function));
            } else if name.initialising_rank() == Some(0)
                && !parameters
                    .iter()
                    .any(|it| matches!(it.role, Role::Object { is_data: false, .. }))
            {
                self.setups.push((function, Success::of(linker, footprints, function)));
            } else if name.destroying_rank(&[]).is_some() && parameters.is_empty() {
                self.destructors.push(function);
            } else {
                self.global_calls.push(function);
            }
        }
        if let Some(own) = self.setups.iter().position(|it| it.0 == entry) {
            self.setups.truncate(own);
            self.global_calls.clear();
        }
        if self.setups.is_empty() {
            // Without a setup to pair it with, such a function only resets something.
            let is_global = |it: &mut Definition| api.functions[&*it].is_empty();
            self.global_calls.extend(self.destructors.extract_if(.., is_global));
        }
    }
}

fn name_of(linker: &Linker, function: Definition) -> Name {
    Name::new(&linker.unit(function.unit).name(function.decl))
}

/// Each with the type that it ends. Beside a `conn_free`, a `conn_close` is an ordinary call.
fn destructors<'a>(
    linker: &Linker,
    api: &'a Api,
    writing: &FxHashSet<Definition>,
) -> FxHashMap<Definition, &'a HandleType> {
    let candidate = |(&function, parameters): (&Definition, &'a Vec<Parameter>)| {
        let types: Option<Vec<_>> = parameters.iter().map(Parameter::handle_type).collect();
        let ty = *types?.last().filter(|_| writing.contains(&function))?;
        let makers = api.constructors_of(ty).iter().map(|it| name_of(linker, it.function));
        Some((function, ty, name_of(linker, function).destroying_rank(&Vec::from_iter(makers))?))
    };
    let all: Vec<_> = api.functions.iter().filter_map(candidate).collect();
    let surest = all.iter().filter(|own| all.iter().all(|it| it.1 != own.1 || it.2 >= own.2));
    surest.map(|it| (it.0, it.1)).collect()
}

/// The functions that may change the variables, or what those point to.
fn changers_of(linker: &Linker, api: &Api, variables: &Definitions) -> FxHashSet<Definition> {
    let leads_on = |it: &&Definition| may_lead_to_writable(linker, linker.type_of(**it));
    let leading_on: FxHashSet<_> = variables.iter().filter(leads_on).collect();
    let writing = api.footprints.leading_to(|it| it.writes);
    let mut changers = api.footprints.leading_to(|it| {
        it.changes.iter().any(|it| variables.contains(it))
            || it.mentions.iter().any(|it| leading_on.contains(it))
    });
    changers.retain(|it| writing.contains(it));
    changers
}

fn may_lead_to_writable(linker: &Linker, ty: allpaths_ir::TypeId) -> bool {
    match &linker.describe(ty).shape {
        Shape::Pointer(pointee) => {
            let is_constant = linker.describe(*pointee).name.starts_with("const ");
            !linker.is_function_type(*pointee) && (!is_constant || linker.holds_pointers(*pointee))
        }
        Shape::Array { element, .. } => may_lead_to_writable(linker, *element),
        Shape::Record(fields) => fields.iter().any(|it| may_lead_to_writable(linker, it.ty)),
        _ => false,
    }
}
