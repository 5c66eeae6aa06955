//! Describes a use that the entry's caller makes of a method or a field.

use super::{Client, Form, Invocation, access::outer_instance, signature::Bindings};
use crate::{
    classes::{Class, Field, Method},
    descriptor,
};
use cafebabe::{FieldAccessFlags, MethodAccessFlags};

impl Client<'_> {
    /// `ty` is the type of the object that the method is called on, or that it makes.
    pub fn invocation(self, class: &'static Class, method: &Method, ty: &str) -> Invocation {
        let (member, flags) = (method.member, method.flags);
        let is_own = super::signature::erasure(ty) == descriptor::of_class(class.name);
        let bindings = Bindings::of(class, if is_own { ty } else { "" });
        let count = |it: &Method| descriptor::parameters(it.member.descriptor).count();
        let mut rivals = class.lineage().flat_map(|it| &it.methods).filter(|other| {
            other.member.name == member.name
                && other.member.descriptor != member.descriptor
                && (member.name != "<init>" || other.member.class == member.class)
        });
        Invocation {
            member,
            form: match member.name {
                "<init>" if outer_instance(class).is_some() => Form::InnerConstructor,
                "<init>" => Form::Constructor,
                _ if method.is_static() => Form::Static,
                _ => Form::Virtual,
            },
            parameters: bindings
                .types_of(class, method, ty)
                .0
                .iter()
                .map(|it| self.name(it))
                .collect(),
            is_accessible: self.can_use(
                member,
                flags.contains(MethodAccessFlags::PUBLIC),
                flags.contains(MethodAccessFlags::PRIVATE),
            ),
            is_overloaded: rivals.any(|other| count(other) == count(method)),
            template: None,
        }
    }

    pub(super) fn field_access(self, field: &Field, form: Form) -> Invocation {
        let has = |flag| field.flags.contains(flag);
        let (is_public, is_private) =
            (has(FieldAccessFlags::PUBLIC), has(FieldAccessFlags::PRIVATE));
        Invocation {
            member: field.member,
            form,
            parameters: Vec::from_iter(
                (form != Form::GetStatic).then_some(field.member.descriptor),
            ),
            is_accessible: self.can_use(field.member, is_public, is_private),
            is_overloaded: false,
            template: None,
        }
    }

    /// The call of the entry itself.
    pub fn entry_call(self, class: &'static Class) -> Invocation {
        let mut call = self.invocation(class, self.entry, "");
        // A collection's `contains(Object)` is meant for its own elements.
        if super::signature::count_variables(class) > 0 && self.entry.member.name != "equals" {
            for ty in call.parameters.iter_mut().filter(|ty| **ty == descriptor::OBJECT) {
                *ty = super::signature::VARIABLE;
            }
        }
        call
    }
}
