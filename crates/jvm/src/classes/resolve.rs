//! Questions about the hierarchy: which member a name means, which method a call runs, and what is
//! a subtype of what.

use super::{ASSERTIONS_DISABLED, Class, Classes, Code, Field, LinkError, Linked, Member, Method};
use crate::{descriptor, load::Origin};
use allpaths_ir::ClassId;
use cafebabe::{MethodAccessFlags as Flags, bytecode::Opcode};

impl Classes {
    /// JVMS 5.4.3.2.
    pub fn field(&self, member: Member) -> Linked<&'static Field> {
        let declared = |class: &'static Class| {
            let mut fields = class.fields.iter();
            fields.find(|field| {
                field.member.name == member.name && field.member.descriptor == member.descriptor
            })
        };
        for class in self.named(member.class)?.lineage() {
            if let Some(field) = declared(class) {
                return Ok(field);
            }
            if let Some(field) = self.superinterfaces([class])?.into_iter().find_map(declared) {
                return Ok(field);
            }
        }
        Err(LinkError::Unusable(format!("the field {member} is missing")))
    }

    /// JVMS 5.4.3.3 and 5.4.3.4.
    pub fn method(&self, member: Member) -> Linked<&'static Method> {
        let class = self.named(member.class)?;
        match class.lineage().find_map(|class| class.method(member.name, member.descriptor)) {
            Some(method) => Ok(method),
            None => self.interface_method(class, member),
        }
    }

    /// The method that a virtual call runs on an instance of `class` (JVMS 5.4.6).
    pub fn select(&self, class: ClassId, member: Member) -> Linked<&'static Method> {
        let resolved = self.method(member)?;
        if resolved.flags.contains(Flags::PRIVATE) {
            return Ok(resolved);
        }
        let class = self.get(class)?;
        let mut candidates: Vec<_> = (class.lineage())
            .filter_map(|class| class.method(member.name, member.descriptor))
            .filter(|method| !method.flags.intersects(Flags::PRIVATE | Flags::STATIC))
            .collect();
        if candidates.is_empty() {
            return self.interface_method(class, member);
        }
        // From the resolved method down: a method of another package overrides only through a
        // visible one (JVMS 5.4.5).
        candidates.truncate(
            candidates.iter().position(|own| own.member == resolved.member).unwrap_or(usize::MAX),
        );
        let package =
            |method: &Method| method.member.class.rsplit_once('/').map(|(package, _)| package);
        let (mut selected, mut is_visible) = (resolved, false);
        for candidate in candidates.into_iter().rev() {
            is_visible |= selected.flags.intersects(Flags::PUBLIC | Flags::PROTECTED);
            if is_visible || package(candidate) == package(resolved) {
                selected = candidate;
            }
        }
        Ok(selected)
    }

    /// The maximally specific method among the superinterfaces.
    fn interface_method(&self, class: &'static Class, member: Member) -> Linked<&'static Method> {
        let declared = |interface: &'static Class| {
            let method = interface.method(member.name, member.descriptor)?;
            (!method.flags.intersects(Flags::PRIVATE | Flags::STATIC))
                .then_some((interface, method))
        };
        let mut found: Vec<_> =
            self.superinterfaces(class.lineage())?.into_iter().filter_map(declared).collect();
        let overridden = self.superinterfaces(found.iter().map(|(interface, _)| *interface))?;
        found.retain(|(interface, _)| !overridden.iter().any(|other| other.id == interface.id));
        let mut defaults =
            found.iter().filter(|(_, method)| !method.flags.contains(Flags::ABSTRACT));
        match (defaults.next().or(found.first()), defaults.next()) {
            (Some((_, method)), None) => Ok(method),
            (None, _) => Err(LinkError::Unusable(format!(
                "the method {member}{} is missing",
                member.descriptor
            ))),
            _ => Err(LinkError::Unusable(format!("{member} has conflicting default methods"))),
        }
    }

    /// All that these classes name, directly or not. Each comes after its own superinterfaces (JVMS
    /// 5.5, step 7).
    pub fn superinterfaces(
        &self,
        classes: impl IntoIterator<Item = &'static Class>,
    ) -> Linked<Vec<&'static Class>> {
        fn visit(
            all: &Classes,
            class: &Class,
            seen: &mut Vec<ClassId>,
            found: &mut Vec<&'static Class>,
        ) -> Linked<()> {
            for name in &class.interfaces {
                let interface = all.named(name)?;
                if !seen.contains(&interface.id) {
                    seen.push(interface.id);
                    visit(all, interface, seen, found)?;
                    found.push(interface);
                }
            }
            Ok(())
        }
        let (mut seen, mut found) = (Vec::new(), Vec::new());
        classes.into_iter().try_for_each(|class| visit(self, class, &mut seen, &mut found))?;
        Ok(found)
    }

    pub fn component(&self, class: ClassId) -> Option<ClassId> {
        self.name(class)
            .strip_prefix('[')
            .map(|component| self.id(descriptor::class_name(component)))
    }

    /// The rules of `checkcast`.
    pub fn is_subtype(&self, class: ClassId, of: ClassId) -> Linked<bool> {
        if class == of {
            return Ok(true);
        }
        let subtypes = self.subtypes.get_or_default();
        if let Some(known) = subtypes.borrow().get(&(class, of)) {
            return Ok(*known);
        }
        let is_subtype =
            if let (Some(component), Some(other)) = (self.component(class), self.component(of)) {
                self.is_subtype(component, other)?
            } else {
                let class = self.get(class)?;
                class.lineage().any(|class| class.id == of)
                    || (self.get(of)?.is_interface()
                        && self.superinterfaces(class.lineage())?.iter().any(|i| i.id == of))
            };
        subtypes.borrow_mut().insert((class, of), is_subtype);
        Ok(is_subtype)
    }

    /// What must be initialised before the class itself, leaving out those with nothing to do.
    ///
    /// The initialiser of a class of the JDK only sets its own statics. So it waits until one of
    /// them is used.
    pub fn initialised_before(&self, class: &'static Class) -> Linked<Vec<&'static Class>> {
        let mut before = Vec::new();
        if class.origin != Origin::User || class.is_interface() {
            return Ok(before);
        }
        if let Some(superclass) =
            class.superclass.filter(|superclass| superclass.origin == Origin::User)
            && self.needs_initialising(superclass)?
        {
            before.push(superclass);
        }
        if class.interfaces.iter().any(|name| !name.starts_with("java/")) {
            let has_default = |class: &Class| {
                class.methods.iter().any(|m| !m.flags.intersects(Flags::ABSTRACT | Flags::STATIC))
            };
            let interfaces = self.superinterfaces([class])?.into_iter();
            before.extend(interfaces.filter(|i| {
                i.origin == Origin::User && has_default(i) && i.initialiser().is_some()
            }));
        }
        Ok(before)
    }

    pub fn needs_initialising(&self, class: &'static Class) -> Linked<bool> {
        Ok(class.initialiser().is_some() || !self.initialised_before(class)?.is_empty())
    }
}

impl Class {
    /// `<clinit>`, unless all it does is to ask whether assertions are on, which lowering knows.
    pub fn initialiser(&self) -> Option<&Method> {
        self.method("<clinit>", "()V").filter(|method| {
            let Code::Bytecode(code, _) = method.code else { return false };
            let opcodes = code.bytecode.as_ref().map_or(&[][..], |bytecode| &bytecode.opcodes);
            !matches!(opcodes,
                [_, _, _, _, _, _, (_, Opcode::Putstatic(field)), (_, Opcode::Return)]
                if field.name_and_type.name == ASSERTIONS_DISABLED)
        })
    }
}
