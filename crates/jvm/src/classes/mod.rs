//! Loaded classes: their members, and the slots of their fields. A class has an id long before it
//! is loaded, if ever.

mod changes;
mod link;
mod proxy;
mod resolve;

pub(crate) use changes::{bodies, callee, is_immutable, only_reads, opcodes};

use crate::{
    descriptor::{self, Name},
    load::{LoadError, Loader, Origin, Parsed},
};
use allpaths_ir::{ClassId, Interner, Value};
use allpaths_machine::{Reason, Stop};
use cafebabe::{
    ClassAccessFlags, FieldAccessFlags, MethodAccessFlags, MethodInfo,
    attributes::{AttributeData, CodeData, InnerClassEntry},
    constant_pool::{LiteralConstant, MemberRef, MethodHandle},
};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::{cell::RefCell, fmt};
use thread_local::ThreadLocal;

/// The field that javac tests before each `assert`.
pub(crate) const ASSERTIONS_DISABLED: Name = "$assertionsDisabled";
/// The age of a field whose object no constructor has made.
pub(crate) const UNCONSTRUCTED: i32 = -1;

/// A field or a method as an instruction names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    pub class: Name,
    pub name: Name,
    pub descriptor: Name,
}

impl Member {
    pub const fn new(class: Name, name: Name, descriptor: Name) -> Member {
        Member { class, name, descriptor }
    }
}

impl From<&'static MemberRef<'static>> for Member {
    fn from(member: &'static MemberRef<'static>) -> Member {
        Member::new(
            &member.class_name,
            &member.name_and_type.name,
            &member.name_and_type.descriptor,
        )
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", descriptor::source_name(self.class), self.name)
    }
}

pub(crate) struct Field {
    pub member: Member,
    pub flags: FieldAccessFlags,
    /// In an instance, or in the class's statics.
    pub slot: u32,
    /// Whether the next slot holds its age, for `lower/earlier.rs`.
    pub has_age: bool,
    pub constant: Option<&'static LiteralConstant<'static>>,
}

impl Field {
    pub fn is_static(&self) -> bool {
        self.flags.contains(FieldAccessFlags::STATIC)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    None,
    /// The field keeps its object, but that may be written.
    Contents,
    Value,
}

#[derive(Clone, Copy)]
pub(crate) enum Code {
    /// Abstract or native.
    Absent,
    /// With the file that holds it, which is the patch's for a model.
    Bytecode(&'static CodeData<'static>, Parsed),
    Lambda(&'static Lambda),
    /// Returns this slot of the object, if it returns anything.
    Constant {
        slot: u32,
    },
}

pub(crate) struct Lambda {
    pub target: &'static MethodHandle<'static>,
    /// The interface's method, with its type arguments in place.
    pub instantiated: Name,
}

#[derive(Clone)]
pub(crate) struct Method {
    pub member: Member,
    pub flags: MethodAccessFlags,
    pub origin: Origin,
    pub code: Code,
}

impl Method {
    /// Where a parameter lies among the locals.
    pub fn parameter_slot(&self, index: usize) -> u16 {
        let before = descriptor::parameters(self.member.descriptor).take(index);
        u16::from(!self.is_static())
            + before.map(|ty| descriptor::width(ty).bits() as u16 / 32).sum::<u16>()
    }

    pub fn parameter_name(&self, index: usize) -> String {
        let attributes =
            if let Code::Bytecode(code, _) = self.code { &code.attributes[..] } else { &[] };
        let mut variables = attributes.iter().flat_map(|attribute| match &attribute.data {
            AttributeData::LocalVariableTable(variables) => &variables[..],
            _ => &[],
        });
        let variable =
            variables.find(|it| it.index == self.parameter_slot(index) && it.start_pc == 0);
        variable.map_or_else(|| format!("arg{index}"), |it| it.name.to_string())
    }

    pub fn is_static(&self) -> bool {
        self.flags.contains(MethodAccessFlags::STATIC)
    }
}

pub(crate) struct Class {
    pub name: Name,
    pub id: ClassId,
    pub origin: Origin,
    pub flags: ClassAccessFlags,
    pub superclass: Option<&'static Class>,
    pub interfaces: Vec<Name>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    /// Those of a new instance, with the inherited ones first.
    pub slots: Vec<Value>,
    /// `None` for an array, a primitive or a lambda.
    pub file: Option<Parsed>,
}

impl Class {
    pub fn is_interface(&self) -> bool {
        self.flags.contains(ClassAccessFlags::INTERFACE)
    }

    /// The class of a constant with a body is none.
    pub fn is_enum(&self) -> bool {
        self.superclass.is_some_and(|it| it.name == "java/lang/Enum")
    }

    /// With the inherited ones.
    pub fn instance_fields(&'static self) -> impl Iterator<Item = &'static Field> {
        self.lineage().flat_map(|class| &class.fields).filter(|field| !field.is_static())
    }

    /// What its class file says about one of its methods.
    pub fn declaration_of(&self, method: &Method) -> Option<&'static MethodInfo<'static>> {
        let Member { name, descriptor, .. } = method.member;
        self.file?
            .methods
            .iter()
            .find(|it| it.name == name && it.descriptor.to_string() == descriptor)
    }

    /// This class, then its superclasses.
    pub fn lineage(&'static self) -> impl Iterator<Item = &'static Class> {
        std::iter::successors(Some(self), |class| class.superclass)
    }

    pub fn method(&self, name: &str, descriptor: &str) -> Option<&Method> {
        self.methods
            .iter()
            .find(|method| method.member.name == name && method.member.descriptor == descriptor)
    }

    /// An instance field, which may be inherited.
    pub fn slot(&'static self, name: &str) -> Option<u32> {
        let mut fields = self.lineage().flat_map(|class| &class.fields);
        fields.find(|field| field.member.name == name && !field.is_static()).map(|field| field.slot)
    }

    /// How the source declares it, if it is nested.
    pub fn nesting(&self) -> Option<&'static InnerClassEntry<'static>> {
        self.file?.attributes.iter().find_map(|attribute| match &attribute.data {
            AttributeData::InnerClasses(entries) => {
                entries.iter().find(|entry| entry.inner_class_info == self.name)
            }
            _ => None,
        })
    }

    /// The name that the source gives a nested class, which is empty for an anonymous one.
    pub fn inner_name(&self) -> Option<Name> {
        self.nesting().map(|entry| entry.inner_name.as_deref().unwrap_or_default())
    }
}

/// Why a class or a member cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum LinkError {
    #[error("the class {} is missing{}", descriptor::source_name(.name), needed_by(*.wanted_by))]
    MissingClass { name: Name, wanted_by: Option<Name> },
    #[error("{0}")]
    Unusable(String),
    #[error(transparent)]
    Load(#[from] LoadError),
}

impl From<String> for LinkError {
    fn from(reason: String) -> LinkError {
        LinkError::Unusable(reason)
    }
}

impl From<&str> for LinkError {
    fn from(reason: &str) -> LinkError {
        reason.to_owned().into()
    }
}

fn needed_by(class: Option<Name>) -> String {
    class
        .map(|class| format!(", and {} needs it", descriptor::source_name(class)))
        .unwrap_or_default()
}

impl From<LinkError> for Box<Stop> {
    fn from(error: LinkError) -> Self {
        match error {
            LinkError::Load(error) => Stop::Abandoned(Reason::BadInput(error.to_string())).into(),
            _ => Stop::unsupported(error.to_string()),
        }
    }
}

pub(crate) type Linked<T> = Result<T, LinkError>;

/// The classes that cannot be loaded, and why.
type Failures = FxHashMap<ClassId, LinkError>;

pub(crate) struct Classes {
    pub loader: Loader,
    /// Whether the fields of the user's classes have ages.
    pub has_ages: bool,
    changes: Mutex<FxHashMap<Member, Change>>,
    /// Each with its class, once that is loaded.
    names: Interner<Name, &'static Class>,
    /// Whoever loads a class holds this lock, so that each is loaded once.
    failures: Mutex<Failures>,
    /// For each class, the first that named it.
    wanted_by: Mutex<FxHashMap<Name, Name>>,
    /// Casts ask so often that each thread keeps its own answers.
    subtypes: ThreadLocal<RefCell<FxHashMap<(ClassId, ClassId), bool>>>,
}

impl Classes {
    pub fn new(loader: Loader) -> Classes {
        let (names, failures, wanted_by, subtypes, has_ages, changes) = Default::default();
        Classes { loader, has_ages, changes, names, failures, wanted_by, subtypes }
    }

    /// Loads the classes anew, with an age for each field of the user's.
    pub fn with_ages(self) -> Classes {
        Classes { has_ages: true, ..Classes::new(self.loader) }
    }

    pub fn id(&self, name: &str) -> ClassId {
        ClassId::at(self.names.intern_text(name))
    }

    pub fn name(&self, id: ClassId) -> Name {
        self.names[id.index()]
    }

    pub fn array_of(&self, component: &str) -> ClassId {
        self.id(&format!("[{}", descriptor::of_class(component)))
    }

    pub fn note_use(&self, name: Name, by: Name) {
        if name != by && !name.starts_with("java/") {
            self.wanted_by
                .lock()
                .entry(descriptor::class_name(name.trim_start_matches('[')))
                .or_insert(by);
        }
    }

    pub fn named(&self, name: &str) -> Linked<&'static Class> {
        self.get(self.id(name))
    }

    pub fn get(&self, id: ClassId) -> Linked<&'static Class> {
        match self.names.value(id.index()).get() {
            Some(class) => Ok(class),
            None => self.load(id, &mut self.failures.lock()),
        }
    }

    fn load(&self, id: ClassId, failures: &mut Failures) -> Linked<&'static Class> {
        if let Some(class) = self.names.value(id.index()).get() {
            return Ok(class);
        }
        if let Some(failure) = failures.get(&id) {
            return Err(failure.clone());
        }
        let name = self.name(id);
        // This is what the class finds if its superclasses lead back to it.
        let circular = format!("{} is its own superclass", descriptor::source_name(name));
        failures.insert(id, circular.into());
        match self.link(name, failures) {
            Ok(class) => {
                failures.remove(&id);
                Ok(self.define(class))
            }
            Err(failure) => {
                failures.insert(id, failure.clone());
                Err(failure)
            }
        }
    }

    /// Adds a class, unless one of its name is there already.
    pub fn define(&self, class: Class) -> &'static Class {
        self.names.value(class.id.index()).get_or_init(|| Box::leak(Box::new(class)))
    }
}
