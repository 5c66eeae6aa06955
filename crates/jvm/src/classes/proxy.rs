//! The classes that `java.lang.reflect.Proxy` asks for.

use super::{Class, Classes, Code, Linked, Member, Method};
use crate::{descriptor::Name, load::Origin};
use cafebabe::{ClassAccessFlags, MethodAccessFlags};
use xxhash_rust::xxh3::xxh3_64;

const PROXY: Name = "java/lang/reflect/Proxy";

impl Classes {
    /// Its methods have no code. They are lowered to calls of its handler.
    pub fn proxy(&self, interfaces: &[&'static Class]) -> Linked<&'static Class> {
        let names: Vec<_> = interfaces.iter().map(|interface| interface.name).collect();
        let hidden = interfaces.iter().find(|it| !it.flags.contains(ClassAccessFlags::PUBLIC));
        let package = hidden.map_or("jdk/proxy1/", |it| it.name.trim_end_matches(|c| c != '/'));
        let number = xxh3_64(names.join(" ").as_bytes());
        let name = self.name(self.id(&format!("{package}$Proxy{number}")));

        let of_object = self.named("java/lang/Object")?.methods.iter();
        let of_object =
            of_object.filter(|it| matches!(it.member.name, "equals" | "hashCode" | "toString"));
        let inherited = self.superinterfaces(interfaces.iter().copied())?;
        let declared = interfaces.iter().chain(&inherited).flat_map(|it| &it.methods);
        let mut class = Class {
            interfaces: names,
            flags: ClassAccessFlags::FINAL,
            ..self.bare(name, Origin::Model, Some(self.named(PROXY)?))
        };
        class.flags.set(ClassAccessFlags::PUBLIC, hidden.is_none());
        for method in of_object.chain(declared) {
            let member = Member { class: name, ..method.member };
            if !method.flags.intersects(MethodAccessFlags::STATIC | MethodAccessFlags::PRIVATE)
                && class.method(member.name, member.descriptor).is_none()
            {
                let flags = MethodAccessFlags::PUBLIC | MethodAccessFlags::FINAL;
                class.methods.push(Method {
                    member,
                    flags,
                    origin: Origin::Model,
                    code: Code::Absent,
                });
            }
        }
        class.lay_out();
        Ok(self.define(class))
    }
}

impl Class {
    pub fn is_proxy(&self) -> bool {
        self.file.is_none() && self.superclass.is_some_and(|superclass| superclass.name == PROXY)
    }
}
