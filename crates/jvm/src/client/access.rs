//! What a test in the entry's package can name, and what a class offers to its users.

use super::Client;
use crate::{
    classes::{Class, Member, Method},
    descriptor::{self, Name},
};
use cafebabe::{ClassAccessFlags, MethodAccessFlags as Flags, attributes::InnerClassAccessFlags};

pub(super) fn package(class: &str) -> &str {
    class.rsplit_once('/').map_or("", |(package, _)| package)
}

/// The top-level class that holds this one.
pub(super) fn nest(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}

/// Whether the class makes no difference between public and other members that are not private.
pub(super) fn is_informal(class: &Class) -> bool {
    !class.flags.contains(ClassAccessFlags::PUBLIC) || package(class.name).is_empty()
}

pub(super) fn is_offered(class: &Class, method: &Method) -> bool {
    !method.flags.intersects(Flags::PRIVATE | Flags::SYNTHETIC)
        && (method.flags.contains(Flags::PUBLIC) || is_informal(class))
}

/// The class whose instance an inner class's constructors take first.
pub(super) fn outer_instance(class: &Class) -> Option<Name> {
    let nesting = class.nesting()?;
    let is_inner = !nesting.access_flags.contains(InnerClassAccessFlags::STATIC);
    nesting.outer_class_info.as_deref().filter(|_| is_inner)
}

impl Client<'_> {
    pub fn can_name(self, ty: &str) -> bool {
        let name = descriptor::class_name(ty.trim_start_matches('['));
        let Ok(class) = self.classes.named(name) else { return false };
        let is_near = package(name) == package(self.entry.member.class);
        let Some(nesting) = class.nesting() else {
            return is_near || class.flags.contains(ClassAccessFlags::PUBLIC);
        };
        let outer = nesting.outer_class_info.as_deref().filter(|outer| outer.len() < name.len());
        outer.is_some_and(|outer| self.can_name(&descriptor::of_class(outer)))
            && !nesting.access_flags.contains(InnerClassAccessFlags::PRIVATE)
            && (is_near || nesting.access_flags.contains(InnerClassAccessFlags::PUBLIC))
    }

    pub(super) fn can_use(self, member: Member, is_public: bool, is_private: bool) -> bool {
        let is_near = package(member.class) == package(self.entry.member.class);
        (is_public || is_near && !is_private) && self.can_name(&descriptor::of_class(member.class))
    }
}
