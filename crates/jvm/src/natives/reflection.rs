//! What the models of `Class` and of reflection ask about classes and their members.

use super::{
    arrays::SLOT_STRIDE,
    call::{NOTHING, NULL, give, int, truth},
};
use crate::{
    classes::{Class, LinkError, Member, Method, is_immutable},
    descriptor,
    globals::modified_utf8,
    ids::{Body, Global},
    load::{Attributes, Holder, Origin},
    program::{Call, Model},
};
use allpaths_ir::{ClassId, Value, Width};
use allpaths_machine::{Effect, Fault, Step, Stop};
use cafebabe::ClassAccessFlags;

pub(super) fn model(name: &str) -> Option<Model> {
    Some(match name {
        "classOf" => {
            |call| call.class_of(call.arguments[0]).and_then(|class| call.mirror(Some(class)))
        }
        "findClass" => |call| call.find_class(),
        "initialise" => |call| {
            let class = call.class(0)?;
            if !call.program.classes.needs_initialising(class)? {
                return NOTHING;
            }
            Ok(Effect::Call(call.program.function_id(Body::Initialiser(class.id)), Vec::new()))
        },
        "className" => {
            |call| call.name(Some(&call.program.classes.name(call.mirrored(0)?).replace('/', ".")))
        }
        "innerName" => |call| call.name(call.class(0)?.inner_name()),
        "modifiers" => |call| {
            let class = call.class(0)?;
            int(class.nesting().map_or((class.flags - ClassAccessFlags::SUPER).bits(), |entry| {
                entry.access_flags.bits()
            }))
        },
        "isPrimitive" => |call| {
            truth(descriptor::is_primitive_class(call.program.classes.name(call.mirrored(0)?)))
        },
        "isUsers" => |call| truth(call.class(0)?.origin == Origin::User),
        "isImmutable" => |call| truth(is_immutable(call.class(0)?.name)),
        "isSubtype" => {
            |call| truth(call.program.classes.is_subtype(call.mirrored(0)?, call.mirrored(1)?)?)
        }
        "superclass" => |call| call.mirror(call.class(0)?.superclass.map(|class| class.id)),
        "component" => |call| call.mirror(call.program.classes.component(call.mirrored(0)?)),
        "superinterface" => |call| {
            let name = call.class(0)?.interfaces.get(call.index()?);
            call.mirror(name.map(|name| call.program.classes.id(name)))
        },
        "caller" => |call| {
            let bodies = call
                .machine
                .state
                .stack
                .frames()
                .map(|(frame, _)| call.program.bodies[frame.function.index()]);
            let methods =
                bodies.filter_map(|body| call.program.classes.method(body.method()?).ok());
            let caller = methods
                .filter(|method| method.origin != Origin::Model)
                .nth(call.arguments[0].bits() as usize);
            call.mirror(Some(
                call.program.classes.id(caller.unwrap_or(call.program.entry).member.class),
            ))
        },
        "memberName" => |call| call.name(call.member()?.map(|(member, _)| member.name)),
        "memberDescriptor" => |call| call.name(call.member()?.map(|(member, _)| member.descriptor)),
        "memberModifiers" => |call| int(call.member()?.map_or(0, |(_, modifiers)| modifiers)),
        "isAdded" => |call| {
            let file = call.class(0)?.file;
            truth(file.is_some_and(|file| match call.holder() {
                Ok(Holder::Field(index)) => index >= file.fields.len(),
                Ok(Holder::Method(index)) => index >= file.methods.len(),
                _ => false,
            }))
        },
        "attribute" => |call| {
            let (name, holder) = (call.text(2)?, call.holder()?);
            give(call.bytes(call.attributes()?.and_then(|it| it.named(holder, &name))))
        },
        "constantText" => |call| {
            let index = call.index()?;
            let units = call.attributes()?.and_then(|it| it.text(index)).map(modified_utf8);
            give(units.map_or(NULL, |units| call.program.reference(Global::Literal(units.into()))))
        },
        "constantBits" => |call| {
            let index = call.index()?;
            give(Value::int(
                Width::W64,
                call.attributes()?.and_then(|it| it.bits(index)).unwrap_or(0),
            ))
        },
        "proxyClass" => |call| call.proxy_class(),
        "access" => |call| {
            let has_arguments = !call.machine.array_length(call.arguments[3])?.is_null();
            let body =
                Body::Reflected { class: call.mirrored(0)?, member: call.index()?, has_arguments };
            Ok(Effect::Call(call.program.function_id(body), call.arguments[2..].to_vec()))
        },
        "enumConstants" => |call| {
            let class = call.class(0)?;
            let is_values = |method: &Method| {
                method.member.name == "values" && method.member.descriptor.starts_with("()")
            };
            let Some(index) = class.methods.iter().position(is_values) else { return give(NULL) };
            let body = Body::Reflected {
                class: class.id,
                member: class.fields.len() + index,
                has_arguments: false,
            };
            Ok(Effect::Call(call.program.function_id(body), vec![NULL, NULL]))
        },
        "fieldOffset" => |call| {
            let slot = call.class(0)?.slot(&call.text(1)?);
            give(Value::int(
                Width::W64,
                slot.map_or(u64::MAX, |slot| u64::from(slot) * SLOT_STRIDE),
            ))
        },
        _ => return None,
    })
}

impl Call<'_, '_> {
    /// The class that an argument is the mirror of. Faults on null.
    pub(super) fn mirrored(&self, index: usize) -> Step<ClassId> {
        match self.program.global_at(self.arguments[index]) {
            Some(Global::Mirror(class)) => Ok(class),
            _ => Err(Fault::NullDereference.into()),
        }
    }

    fn class(&self, index: usize) -> Step<&'static Class> {
        Ok(self.program.classes.get(self.mirrored(index)?)?)
    }

    /// The second argument, which numbers a member or an interface.
    fn index(&self) -> Step<usize> {
        let index = self.arguments[1]
            .as_number()
            .ok_or_else(|| Stop::unsupported("reflection on a symbolic member"))?;
        Ok(index as usize)
    }

    /// The member that the second argument numbers, or the class if that is negative.
    fn holder(&self) -> Step<Holder> {
        let (index, fields) = (self.index()?, self.class(0)?.fields.len());
        Ok(match index.checked_sub(fields) {
            _ if (index as i32) < 0 => Holder::Class,
            Some(method) => Holder::Method(method),
            None => Holder::Field(index),
        })
    }

    fn attributes(&self) -> Step<Option<&'static Attributes>> {
        Ok(self.class(0)?.file.and_then(|file| file.unparsed_attributes()))
    }

    fn proxy_class(&mut self) -> Step<Effect> {
        let (names, classes) = (self.text(0)?, &self.program.classes);
        let interfaces =
            names.split_whitespace().map(|name| classes.named(&name.replace('.', "/")));
        self.mirror(Some(classes.proxy(&interfaces.collect::<Result<Vec<_>, _>>()?)?.id))
    }

    fn member(&self) -> Step<Option<(Member, u16)>> {
        let class = self.class(0)?;
        let fields = class.fields.iter().map(|field| (field.member, field.flags.bits()));
        Ok(fields
            .chain(class.methods.iter().map(|method| (method.member, method.flags.bits())))
            .nth(self.index()?))
    }

    fn mirror(&self, class: Option<ClassId>) -> Step<Effect> {
        give(class.map_or(NULL, |class| self.program.mirror(class)))
    }

    fn name(&self, text: Option<&str>) -> Step<Effect> {
        give(text.map_or(NULL, |text| self.program.literal(text)))
    }

    fn find_class(&mut self) -> Step<Effect> {
        let descriptor = self.text(0)?;
        let element = descriptor.trim_start_matches('[');
        let name = descriptor::class_name(element);
        if descriptor::of_class(name) != element || name.split('/').any(str::is_empty) {
            return give(NULL);
        }
        match self.program.classes.named(name) {
            Ok(_) => {
                self.mirror(Some(self.program.classes.id(descriptor::class_name(&descriptor))))
            }
            Err(LinkError::MissingClass { name: missing, .. }) if missing == name => give(NULL),
            Err(error) => Err(error.into()),
        }
    }
}
