//! The public functions of a library, and the types that it makes handles of.

use super::{
    footprint::Footprints,
    names::Name,
    parameters::{HandleType, Parameter, Role, assign_roles},
    success::Success,
};
use crate::{
    ids::Definition,
    link::Linker,
    syntax::{TypeRef, Unit},
};
use indexmap::IndexMap;
use rucc_types::Qualifiers;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Api {
    pub(super) footprints: Footprints,
    /// The public ones, in the order of the source.
    pub(super) functions: IndexMap<Definition, Vec<Parameter>, FxBuildHasher>,
    /// A type's constructors need only handles of the types before it.
    pub(super) constructors: IndexMap<HandleType, Vec<Constructor>, FxBuildHasher>,
    /// The functions that make a handle, whether or not a caller can give them what they need.
    pub(super) making: FxHashMap<Definition, HandleType>,
    /// The structs that some public function may change.
    changed: FxHashSet<HandleType>,
}

#[derive(Clone, Copy, Debug)]
pub struct Constructor {
    pub function: Definition,
    pub delivery: Delivery,
    pub success: Success,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    Returned,
    /// Through this parameter, which is the address of a pointer.
    Stored(usize),
    /// It sets up the caller's object, which this parameter points to.
    InPlace(usize),
}

struct Candidate {
    ty: HandleType,
    function: Definition,
    delivery: Delivery,
}

impl Api {
    pub fn new(linker: &Linker) -> Api {
        let footprints = Footprints::new(linker);
        let public = linker.user_units().flat_map(|unit| {
            let callable = unit.functions().filter(|it| is_callable(unit, *it));
            callable.map(|decl| Definition { unit: unit.id, decl })
        });
        let functions: IndexMap<_, _, _> =
            public.map(|it| (it, Parameter::all_of(linker, &footprints, it))).collect();
        let writable = functions.values().flatten().filter(|it| !it.is_constant);
        let changed = writable.filter_map(|it| it.handle.clone()).collect();
        let (constructors, making) = Default::default();
        let mut api = Api { footprints, functions, constructors, making, changed };
        // A call through a contract checks a setup that no sequence of calls is meant to meet.
        let candidates =
            if linker.contracts.is_empty() { api.candidates(linker) } else { Vec::new() };
        api.making = candidates.iter().map(|it| (it.function, it.ty.clone())).collect();
        while api.add_a_type(linker, &candidates) {}
        for index in 0..api.functions.len() {
            let function = *api.functions.get_index(index).expect("it is in range").0;
            let own = candidates.iter().find(|it| it.function == function);
            api.functions[index] = api.parameters(linker, function, own.map(|it| it.delivery));
        }
        api
    }

    /// Those of any function, public or not.
    pub fn parameters_of<T>(
        &self,
        linker: &Linker,
        function: Definition,
        then: impl FnOnce(&[Parameter]) -> T,
    ) -> T {
        match self.functions.get(&function) {
            Some(parameters) => then(parameters),
            None => then(&self.parameters(linker, function, None)),
        }
    }

    pub fn constructors_of(&self, ty: &HandleType) -> &[Constructor] {
        &self.constructors[ty]
    }

    pub fn constructor(&self, function: Definition) -> Option<Constructor> {
        self.constructors.values().flatten().find(|it| it.function == function).copied()
    }

    /// Whether a constructor of the one type takes a handle of the other.
    pub fn is_made_from(&self, one: &HandleType, other: &HandleType) -> bool {
        let mut parameters =
            self.constructors[one].iter().flat_map(|it| &self.functions[&it.function]);
        parameters.any(|it| it.handle_type() == Some(other))
    }

    /// The type of handle that the function returns.
    pub fn result_of(&self, linker: &Linker, function: Definition) -> Option<HandleType> {
        linker.unit(function.unit).returned_handle_type(function.decl)
    }

    fn parameters(
        &self,
        linker: &Linker,
        function: Definition,
        own: Option<Delivery>,
    ) -> Vec<Parameter> {
        let mut parameters = Parameter::all_of(linker, &self.footprints, function);
        for (index, parameter) in parameters.iter_mut().enumerate() {
            let made = |ty: &Option<HandleType>| {
                ty.clone().filter(|it| self.constructors.contains_key(it))
            };
            if let Some(Delivery::InPlace(at) | Delivery::Stored(at)) = own
                && let Some(pointee) = parameter.pointee(linker).filter(|_| at == index)
            {
                parameter.role = Role::Unwritten { pointee };
            } else if let Some(ty) = made(&parameter.handle) {
                parameter.role = Role::Handle(ty);
            } else if let Some(ty) =
                made(&parameter.handle_behind).filter(|_| parameter.uses.reads_first)
            {
                parameter.role = Role::HandleVariable(ty);
            }
            // An array of them is no handle.
            let is_struct = |it| matches!(linker.describe(it).shape, allpaths_ir::Shape::Record(_));
            if parameter.uses.is_indexed
                && (matches!(parameter.role, Role::HandleVariable(_))
                    || parameter.pointee(linker).is_some_and(is_struct))
                && parameter.handle_type().is_some()
            {
                parameter.role = Role::Value;
            }
        }
        let is_data =
            |it: &Parameter| it.handle.as_ref().is_none_or(|ty| !self.changed.contains(ty));
        assign_roles(linker, function, &mut parameters, is_data);
        parameters
    }

    /// Adds the first type that a caller can now make. Tells whether there was one.
    fn add_a_type(&mut self, linker: &Linker, candidates: &[Candidate]) -> bool {
        let is_new = |it: &&Candidate| !self.constructors.contains_key(&it.ty);
        let is_usable = |it: &&Candidate| {
            let parameters = self.parameters(linker, it.function, Some(it.delivery));
            !linker.signature_of(it.function).is_variadic
                && !parameters.iter().any(|it| needs_a_guess(linker, it))
        };
        let Some(ty) = candidates.iter().filter(is_new).find(is_usable).map(|it| it.ty.clone())
        else {
            return false;
        };
        let rank = |it: &Candidate| match it.delivery {
            Delivery::InPlace(_) => {
                Name::new(&linker.unit(it.function.unit).name(it.function.decl)).initialising_rank()
            }
            _ => None,
        };
        let usable: Vec<_> = candidates.iter().filter(|it| it.ty == ty).filter(is_usable).collect();
        // A less sure name, such as `format` beside `mount`, may leave nothing that can be used.
        let surest = usable.iter().filter_map(|it| rank(it)).min();
        let usable = usable.into_iter().filter(|it| rank(it) <= surest);
        let usable = usable.map(|&Candidate { function, delivery, .. }| Constructor {
            function,
            delivery,
            success: Success::of(linker, &self.footprints, function),
        });
        let usable = usable.collect();
        self.constructors.insert(ty, usable);
        true
    }

    /// Whether some way to make the type was left out, for want of its arguments.
    pub(super) fn lacks_a_constructor(&self, ty: &HandleType) -> bool {
        self.making.values().filter(|it| *it == ty).count() > self.constructors[ty].len()
    }

    fn candidates(&self, linker: &Linker) -> Vec<Candidate> {
        let allocating = self.footprints.leading_to(|it| it.allocates);
        let changing = linker.changing_variables();
        let stateful =
            self.footprints.leading_to(|it| it.mentions.iter().any(|it| changing.contains(it)));
        let mut candidates = Vec::new();
        for (&function, parameters) in &self.functions {
            let unit = linker.unit(function.unit);
            let is_named = Name::new(&unit.name(function.decl)).initialising_rank().is_some();
            let takes =
                |ty: &HandleType| parameters.iter().any(|it| it.handle.as_ref() == Some(ty));
            let mut add = |ty, delivery| candidates.push(Candidate { ty, function, delivery });
            if let Some(ty) = unit.returned_handle_type(function.decl).filter(|it| !takes(it)) {
                // Otherwise it may only lend out a part of something else.
                let lends = !allocating.contains(&function)
                    && (stateful.contains(&function)
                        || parameters.iter().any(|it| it.handle.is_some()));
                let is_constant = returns_constant(unit, function);
                if if is_constant { !self.changed.contains(&ty) } else { is_named || !lends } {
                    add(ty, Delivery::Returned);
                }
            } else if let Some(index) =
                parameters.iter().position(|it| it.handle_behind.is_some() && !it.uses.reads_first)
                && let Some(ty) =
                    parameters[index].handle_behind.clone().filter(|it| is_named && !takes(it))
            {
                add(ty, Delivery::Stored(index));
            }
        }
        candidates.extend(self.initialisers(linker));
        candidates
    }

    /// The functions whose names say that they set up a struct, and that read none of it first.
    fn initialisers(&self, linker: &Linker) -> Vec<Candidate> {
        let mut ranked = Vec::new();
        for (&function, parameters) in &self.functions {
            let name = linker.unit(function.unit).name(function.decl);
            let Some(rank) = Name::new(&name).initialising_rank() else { continue };
            let is_set_up =
                |it: &Parameter| it.handle.is_some() && !it.is_constant && it.is_output();
            if let Some(index) = parameters.iter().position(is_set_up)
                && let Some(ty) = parameters[index].handle.clone()
            {
                let candidate = Candidate { ty, function, delivery: Delivery::InPlace(index) };
                ranked.push((rank, parameters[index].uses.written(), candidate));
            }
        }
        // One that writes less than the surest of its type, as `x_open` may after `x_init`, is an
        // ordinary call.
        let surest = |ty: &HandleType| {
            let own = ranked.iter().filter(|it| it.2.ty == *ty);
            own.map(|it| (it.0, it.1)).min().expect("it is among them")
        };
        let is_full: Vec<_> = ranked.iter().map(|it| it.1 >= surest(&it.2.ty).1).collect();
        ranked.into_iter().zip(is_full).filter(|it| it.1).map(|it| it.0.2).collect()
    }
}

/// Whether another file could call it as a part of a library.
fn is_callable(unit: &Unit, function: crate::syntax::DeclRef) -> bool {
    let name = unit.name(function);
    unit.is_public(function)
        && !unit.is_in_header(function)
        && &*name != "main"
        && !name.starts_with("LLVMFuzzer")
}

fn returns_constant(unit: &Unit, function: Definition) -> bool {
    let pointee = unit.result_type(function.decl).and_then(|TypeRef(it)| unit.pointee(it));
    pointee.is_some_and(|it| unit.types.object_quals(it).has(Qualifiers::CONST))
}

/// Whether the function cannot do without contents that only a guess could give.
fn needs_a_guess(linker: &Linker, parameter: &Parameter) -> bool {
    !parameter.may_be_null
        && match parameter.role {
            Role::Object { is_data, .. } => !is_data && parameter.uses.reads_first,
            Role::Raw => parameter.expects_structure(linker),
            _ => false,
        }
}
