//! Notices where a class was compiled against another version of one that it uses, so that a JVM
//! would not link them.
//!
//! JVMS 5.4.4 has the rules of access. A member that is missing altogether is reported where it is
//! resolved.

use super::{Lowering, calls::Dispatch};
use crate::{
    classes::{Field, Member},
    descriptor::{self, Name},
    load::Origin,
};
use allpaths_frontend::Property;
use cafebabe::{ClassAccessFlags, FieldAccessFlags, MethodAccessFlags};

fn package(class: &str) -> Option<&str> {
    class.rsplit_once('/').map(|(package, _)| package)
}

fn outermost(class: &str) -> Option<&str> {
    class.split('$').next()
}

impl Lowering<'_> {
    /// Only the user's bytecode can be out of date. Generated code may use any member.
    fn checks_use_of(&self, class: Name) -> bool {
        self.is_bytecode
            && self.origin == Origin::User
            && self.program.property == Property::Default
            && class != self.member.class
            && !class.starts_with('[')
            && !class.starts_with("java/")
            && !class.starts_with("allpaths/model/")
    }

    fn misfit(&self, class: Name, fits: bool) -> Option<String> {
        if fits {
            return None;
        }
        let [user, used] = [self.member.class, class].map(descriptor::source_name);
        Some(format!("{user} was compiled against another {used}, and a JVM would not link them"))
    }

    fn can_name(&self, class: Name) -> bool {
        let is_hidden = self
            .program
            .classes
            .named(class)
            .is_ok_and(|it| !it.flags.contains(ClassAccessFlags::PUBLIC));
        !is_hidden || package(class) == package(self.member.class)
    }

    fn can_access(&self, owner: Name, is_private: bool, is_exported: bool) -> bool {
        let user = self.member.class;
        if is_private {
            outermost(owner) == outermost(user)
        } else {
            is_exported || package(owner) == package(user)
        }
    }

    pub(super) fn misfit_of_call(&self, dispatch: Dispatch, member: Member) -> Option<String> {
        if !self.checks_use_of(member.class) {
            return None;
        }
        let method = self.program.classes.method(member).ok()?;
        let is_exported =
            method.flags.intersects(MethodAccessFlags::PUBLIC | MethodAccessFlags::PROTECTED);
        let fits = method.is_static() == (dispatch == Dispatch::Static)
            && (member.name != "<init>" || method.member.class == member.class)
            && self.can_name(member.class)
            && self.can_access(
                method.member.class,
                method.flags.contains(MethodAccessFlags::PRIVATE),
                is_exported,
            );
        self.misfit(member.class, fits)
    }

    pub(super) fn misfit_of_field(&self, field: &Field, writes: bool) -> Option<String> {
        let (owner, flags) = (field.member.class, field.flags);
        let is_exported = flags.intersects(FieldAccessFlags::PUBLIC | FieldAccessFlags::PROTECTED);
        let fits = self.can_access(owner, flags.contains(FieldAccessFlags::PRIVATE), is_exported)
            && !(writes && flags.contains(FieldAccessFlags::FINAL));
        self.misfit(owner, fits || !self.checks_use_of(owner))
    }

    pub(super) fn misfit_of_new(&self, name: Name) -> Option<String> {
        let is_abstract = || {
            self.program
                .classes
                .named(name)
                .is_ok_and(|it| it.flags.contains(ClassAccessFlags::ABSTRACT))
        };
        self.misfit(name, !self.checks_use_of(name) || !is_abstract())
    }
}
