//! What methods may change and whom they may hand an object to, as far as their bytecode shows.
//! What it cannot follow counts as a change.

use super::{
    Client,
    access::{nest, package},
    signature::VARIABLE,
};
use crate::{
    classes::{
        Change, Class, Code, Field, Member, Method, bodies, callee, is_immutable, only_reads,
        opcodes,
    },
    descriptor::{self, OBJECT},
    load::Origin,
};
use cafebabe::{ClassAccessFlags, MethodAccessFlags, bytecode::Opcode};

/// How many levels of calls, or of fields, are followed.
const DEEPEST: u32 = 4;

pub(super) fn code_of(method: &Method) -> impl Iterator<Item = &'static Opcode<'static>> + use<> {
    let code = if let Code::Bytecode(code, _) = method.code { opcodes(code) } else { &[] };
    code.iter().map(|it| &it.1)
}

/// The field or the method that an instruction names.
pub(super) fn member_of(opcode: &'static Opcode<'static>) -> Option<Member> {
    use Opcode::*;
    match opcode {
        Getfield(it) | Putfield(it) | Getstatic(it) | Putstatic(it) => Some(it.into()),
        _ => callee(opcode).map(Member::from),
    }
}

/// Whether all of an object's state is in fields of the user's.
pub(crate) fn is_all_users(class: &'static Class) -> bool {
    class.lineage().all(|class| class.origin == Origin::User || is_immutable(class.name))
}

impl Client<'_> {
    /// Whether the entry asks for inputs of its own.
    pub fn is_harness(self) -> bool {
        code_of(self.entry).filter_map(callee).any(|it| it.class_name.ends_with("/Verifier"))
    }

    /// Whether nothing can change a value of this type.
    pub(super) fn is_inert(self, ty: &str) -> bool {
        self.is_inert_within(ty, DEEPEST)
    }

    fn is_inert_within(self, ty: &str, depth: u32) -> bool {
        let erased = super::signature::erasure(ty);
        let name = descriptor::class_name(&erased);
        if ty == VARIABLE || descriptor::is_primitive_class(name) || is_immutable(name) {
            return ty != OBJECT;
        }
        let Ok(class) = self.classes.named(name) else { return false };
        let is_fixed = |field: &Field| {
            let own = field.member.descriptor;
            self.classes.change_of(field).is_ok_and(|it| it == Change::None)
                && (own == erased
                    || own.starts_with('[') && descriptor::primitive(&own[1..]).is_some()
                    || self.is_inert_within(own, depth - 1))
        };
        class.is_enum()
            || depth > 0
                && class.origin == Origin::User
                && !class.flags.contains(ClassAccessFlags::ABSTRACT)
                && is_all_users(class)
                && class.instance_fields().all(is_fixed)
    }

    /// Whether it changes nothing that was there before, when it is called on an object of `class`.
    pub(super) fn is_observer(self, class: &'static Class, method: &Method) -> bool {
        !self.findings.has_stubs && self.is_observer_within(class, method, DEEPEST)
    }

    fn is_observer_within(self, class: &'static Class, method: &Method, depth: u32) -> bool {
        use Opcode::*;
        let leaves_alone = |opcode: &'static Opcode<'static>| match opcode {
            Putfield(_) | Putstatic(_) => false,
            Aastore | Bastore | Castore | Dastore | Fastore | Iastore | Lastore | Sastore => false,
            Invokedynamic(site) => site.name_and_type.name == "makeConcatWithConstants",
            _ => callee(opcode).map(Member::from).is_none_or(|member| {
                let Ok(target) = self.classes.method(member) else { return false };
                if target.origin != Origin::User {
                    return only_reads(member);
                }
                let is_fixed = matches!(opcode, Invokestatic(_) | Invokespecial(_))
                    || target
                        .flags
                        .intersects(MethodAccessFlags::PRIVATE | MethodAccessFlags::FINAL)
                    || member.class == class.name;
                is_fixed && depth > 0 && self.is_observer_within(class, target, depth - 1)
            }),
        };
        matches!(method.code, Code::Bytecode(..)) && code_of(method).all(leaves_alone)
    }

    /// Whether another top-level class of its package has such an instruction for the member.
    pub(super) fn is_used_outside(self, member: Member, test: impl Fn(&Opcode) -> bool) -> bool {
        let loader = &self.classes.loader;
        if !loader.inputs_with(member.class).any(|it| it == member.class) {
            return true;
        }
        let is_outside = |name: &&str| {
            package(name) == package(member.class) && nest(name) != nest(member.class)
        };
        let outside = loader.inputs_with(member.name).filter(is_outside);
        let outside = outside.filter_map(|name| self.classes.named(name).ok()?.file);
        let mut all = outside.flat_map(bodies).flat_map(|(_, code)| opcodes(code)).map(|it| &it.1);
        let is_it = |it: Member| (it.name, it.descriptor) == (member.name, member.descriptor);
        all.any(|opcode| test(opcode) && member_of(opcode).is_some_and(is_it))
    }

    /// The static fields of its own class that it names, or that the methods which it calls there
    /// do.
    pub(super) fn statics_reached(self, method: &'static Method) -> Vec<Member> {
        let (mut methods, mut next, mut fields) = (vec![method], 0, Vec::new());
        while let Some(&current) = methods.get(next) {
            next += 1;
            for opcode in code_of(current) {
                let Some(member) = member_of(opcode).filter(|it| it.class == method.member.class)
                else {
                    continue;
                };
                if matches!(opcode, Opcode::Getstatic(_) | Opcode::Putstatic(_)) {
                    fields.push(member);
                } else if callee(opcode).is_some() && methods.iter().all(|it| it.member != member) {
                    methods
                        .extend(self.classes.method(member).ok().filter(|it| it.member == member));
                }
            }
        }
        fields
    }
}
