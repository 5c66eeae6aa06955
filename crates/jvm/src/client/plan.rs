//! What the entry's caller can do: the ways to make a value, and the calls that may come first.

use super::signature::erasure;
use crate::{
    classes::Member,
    descriptor::{self, Name},
};

/// Stands for the type of a parameter that is given null.
pub(crate) const NULL: Name = "=null";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Constructor,
    /// Its first parameter is the object that encloses the new one.
    InnerConstructor,
    Static,
    Virtual,
    GetStatic,
    Set,
    SetStatic,
}

#[derive(Clone)]
pub(crate) struct Invocation {
    pub member: Member,
    pub form: Form,
    /// Their types, without the receiver.
    pub parameters: Vec<Name>,
    /// If not, a test needs reflection.
    pub is_accessible: bool,
    /// If so, a test needs casts.
    pub is_overloaded: bool,
    /// How a test writes a call of a model, with `{}` for each argument.
    pub template: Option<Name>,
}

impl Invocation {
    pub fn has_receiver(&self) -> bool {
        matches!(self.form, Form::Virtual | Form::Set)
    }

    /// Those of the parameters.
    pub fn descriptors(&self) -> Vec<Name> {
        match self.form {
            Form::GetStatic => Vec::new(),
            Form::Set | Form::SetStatic => vec![self.member.descriptor],
            _ => descriptor::parameters(self.member.descriptor).collect(),
        }
    }

    /// As a descriptor.
    pub fn result(&self) -> String {
        match self.form {
            Form::Constructor | Form::InnerConstructor => descriptor::of_class(self.member.class),
            Form::Static | Form::Virtual => descriptor::result(self.member.descriptor).to_owned(),
            Form::GetStatic => self.member.descriptor.to_owned(),
            Form::Set | Form::SetStatic => "V".to_owned(),
        }
    }
}

#[derive(Clone)]
pub(crate) enum Source {
    Anything,
    As(Name),
    /// With the type of its elements.
    List(Name),
    Class(Name),
    /// It implements these methods, and each always returns one value of the type beside it.
    Implementation(Vec<(Member, Name)>),
    /// A constructor, a static method or a static field.
    Use(Invocation),
    /// A method of an object of this type.
    From(Name, Invocation),
}

impl Source {
    /// That of what it makes, if that is known and has a name.
    pub fn class(&self) -> Option<String> {
        match self {
            Source::As(ty) => Some(descriptor::class_name(&erasure(ty)).to_owned()),
            Source::List(_) => Some("java/util/ArrayList".to_owned()),
            Source::Use(call) if call.member.name == "<init>" => Some(call.member.class.to_owned()),
            _ => None,
        }
    }

    /// Completes a sentence about what it makes.
    pub fn describe(&self) -> String {
        let (Source::Use(call) | Source::From(_, call)) = self else {
            return format!(
                "is {}",
                self.class().map_or("a stand-in".into(), |it| descriptor::with_article(&it))
            );
        };
        let types = call
            .descriptors()
            .into_iter()
            .map(|it| descriptor::source_name(descriptor::class_name(it)));
        let types: Vec<_> = types.map(|it| descriptor::simple_name(&it).to_owned()).collect();
        let (class, name) = (descriptor::simple_name(call.member.class), call.member.name);
        match call.form {
            Form::GetStatic => format!("is {class}.{name}"),
            _ if name == "<init>" => format!("comes from new {class}({})", types.join(", ")),
            _ => format!("comes from {class}.{name}({})", types.join(", ")),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Coverage {
    All,
    /// Other classes could take the place of those that are made.
    AllThatBehaveAlike,
    #[default]
    Some,
}

#[derive(Clone, Default)]
pub(crate) struct Ways {
    /// The simplest first. Empty if the type cannot be made.
    pub sources: Vec<Source>,
    pub coverage: Coverage,
    /// The method that fills a new collection.
    pub adder: Option<Invocation>,
    /// About how many inputs the simplest needs.
    pub(super) cost: u32,
}

impl Ways {
    /// Unless those are all that there are.
    pub fn without_null_links(&self) -> Ways {
        let has_null =
            |it: &Source| matches!(it, Source::Use(call) if call.parameters.contains(&NULL));
        let mut ways = self.clone();
        if !ways.sources.iter().all(has_null) {
            ways.sources.retain(|it| !has_null(it));
        }
        ways
    }
}

#[derive(Default)]
pub(crate) struct History {
    pub steps: Vec<Invocation>,
    /// Whether nothing else can change a newly constructed object, or these statics.
    pub is_complete: bool,
    pub statics: Vec<Member>,
}
