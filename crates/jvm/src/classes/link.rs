//! Makes a class from its file and its patch, by the rules in `Engine.java`, and lays its fields
//! out.

use super::{Class, Classes, Code, Failures, Field, LinkError, Linked, Member, Method};
use crate::{
    descriptor::{self, Name},
    load::{Origin, Parsed},
};
use allpaths_ir::{Value, Width};
use cafebabe::{ClassAccessFlags, MethodAccessFlags, attributes::AttributeData};

impl Classes {
    pub(super) fn link(&self, name: Name, failures: &mut Failures) -> Linked<Class> {
        let sealed =
            ClassAccessFlags::PUBLIC | ClassAccessFlags::FINAL | ClassAccessFlags::ABSTRACT;
        if descriptor::is_primitive_class(name) {
            return Ok(Class { flags: sealed, ..self.bare(name, Origin::Jdk, None) });
        }
        if name.starts_with('[') {
            let interfaces = vec!["java/lang/Cloneable", "java/io/Serializable"];
            let object = self.load(self.id("java/lang/Object"), failures)?;
            return Ok(Class {
                flags: sealed,
                interfaces,
                ..self.bare(name, Origin::Jdk, Some(object))
            });
        }
        let missing = || LinkError::MissingClass {
            name,
            wanted_by: self.wanted_by.lock().get(name).copied(),
        };
        let (file, origin) = self.loader.class(name)?.ok_or_else(missing)?;
        file.super_class
            .iter()
            .chain(&file.interfaces)
            .for_each(|supertype| self.note_use(supertype, name));
        let superclass = file
            .super_class
            .as_deref()
            .map(|superclass| self.load(self.id(superclass), failures))
            .transpose()?;
        if let Some(above) = superclass.filter(|_| origin == Origin::User)
            && above.flags.intersects(ClassAccessFlags::FINAL | ClassAccessFlags::INTERFACE)
        {
            let [name, above] = [name, above.name].map(descriptor::source_name);
            return Err(format!(
                "{name} was compiled against another {above}, which it could extend"
            )
            .into());
        }
        let mut class = Class {
            flags: file.access_flags,
            interfaces: file.interfaces.iter().map(|interface| &**interface).collect(),
            fields: fields(file).collect(),
            methods: methods(file, origin).collect(),
            file: Some(file),
            ..self.bare(name, origin, superclass)
        };
        if origin == Origin::Jdk
            && let Some(patch) = self.loader.patch(name)?
        {
            class.apply(patch);
        }
        class
            .fields
            .iter_mut()
            .for_each(|field| field.has_age = self.has_ages && origin == Origin::User);
        class.lay_out();
        Ok(class)
    }

    /// A class with no members.
    pub fn bare(&self, name: Name, origin: Origin, superclass: Option<&'static Class>) -> Class {
        let (interfaces, fields, methods) = Default::default();
        let (id, flags) = (self.id(name), ClassAccessFlags::FINAL | ClassAccessFlags::SYNTHETIC);
        Class {
            name,
            id,
            origin,
            flags,
            superclass,
            interfaces,
            fields,
            methods,
            slots: Vec::new(),
            file: None,
        }
    }
}

impl Class {
    fn apply(&mut self, patch: Parsed) {
        for field in fields(patch) {
            match self.fields.iter_mut().find(|own| own.member.name == field.member.name) {
                Some(own) => own.constant = field.constant.or(own.constant),
                None => self.fields.push(field),
            }
        }
        for method in methods(patch, Origin::Model) {
            let is_visible =
                method.flags.intersects(MethodAccessFlags::PUBLIC | MethodAccessFlags::PROTECTED);
            if matches!(method.code, Code::Absent)
                || (method.member.name == "<init>" && !is_visible)
            {
                continue;
            }
            let added = match self.methods.iter_mut().find(|own| own.member == method.member) {
                Some(own) => {
                    let mut replaced =
                        std::mem::replace(own, Method { flags: own.flags, ..method });
                    replaced.member.name = format!("jdk_{}", replaced.member.name).leak();
                    replaced.flags |= MethodAccessFlags::PRIVATE;
                    replaced
                }
                None => method,
            };
            self.methods.push(added);
        }
    }

    /// The statics start at slot 1, after the state of the class's initialisation.
    pub fn lay_out(&mut self) {
        let mut slots =
            self.superclass.map_or_else(Vec::new, |superclass| superclass.slots.clone());
        let mut statics = 0;
        for field in &mut self.fields {
            if field.is_static() {
                field.slot = statics + 1;
                statics += 1 + u32::from(field.has_age);
            } else {
                field.slot = slots.len() as u32;
                slots.push(Value::int(descriptor::width(field.member.descriptor), 0));
                slots.extend(field.has_age.then_some(Value::int(Width::W32, 0)));
            }
        }
        self.slots = slots;
    }
}

fn fields(file: Parsed) -> impl Iterator<Item = Field> {
    file.fields.iter().map(|field| Field {
        member: Member::new(&file.this_class, &field.name, field.descriptor.to_string().leak()),
        flags: field.access_flags,
        slot: 0,
        has_age: false,
        constant: field.attributes.iter().find_map(|attribute| match &attribute.data {
            AttributeData::ConstantValue(constant) => Some(constant),
            _ => None,
        }),
    })
}

fn methods(file: Parsed, origin: Origin) -> impl Iterator<Item = Method> {
    file.methods.iter().map(move |method| {
        let code = method.attributes.iter().find_map(|attribute| match &attribute.data {
            AttributeData::Code(code) => Some(Code::Bytecode(code, file)),
            _ => None,
        });
        let member =
            Member::new(&file.this_class, &method.name, method.descriptor.to_string().leak());
        Method { member, flags: method.access_flags, origin, code: code.unwrap_or(Code::Absent) }
    })
}
