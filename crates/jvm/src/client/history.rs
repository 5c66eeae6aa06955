//! The calls that may come before the entry, on an object or on the statics of its class.

use super::{
    Client, Form, Invocation,
    access::{is_informal, is_offered, nest},
    effects::{code_of, is_all_users, member_of},
    plan::History,
    signature::{Bindings, erasure},
};
use crate::{
    classes::{Change, Class, Field, Linked, Member, Method, bodies, callee, opcodes},
    descriptor::{self, Name},
    load::Origin,
};
use cafebabe::{FieldAccessFlags as FieldFlags, MethodAccessFlags, bytecode::Opcode};
use std::sync::Arc;

impl Client<'_> {
    /// For an object of this type.
    pub fn history(self, ty: Name) -> Linked<Arc<History>> {
        if let Some(known) = self.findings.histories.lock().get(ty) {
            return Ok(known.clone());
        }
        let class = self.classes.named(descriptor::class_name(&erasure(ty)))?;
        let mut history = History::default();
        if class.origin == Origin::User && !self.is_inert(ty) {
            let changing = self.instance_methods(class).into_iter();
            let changing =
                changing.filter(|it| is_offered(it.0, it.1) && !self.is_observer(class, it.1));
            history
                .steps
                .extend(changing.map(|(owner, method)| self.invocation(owner, method, ty)));
            let fields = class.instance_fields().filter(|it| self.is_for_callers(it));
            history.steps.extend(fields.map(|it| self.field_access(it, Form::Set)));
            history.is_complete = self.keep_possible(&mut history.steps) && self.is_closed(class);
        }
        Ok(self.findings.histories.lock().entry(ty).or_insert(history.into()).clone())
    }

    /// For the statics of the entry's class that the entry can see.
    pub fn static_history(self) -> Arc<History> {
        let find = || self.find_static_history().unwrap_or_default().into();
        self.findings.static_history.get_or_init(find).clone()
    }

    fn find_static_history(self) -> Linked<History> {
        let class = self.classes.named(self.entry.member.class)?;
        let mut seen = self.statics_reached(self.entry);
        if seen.is_empty() {
            return Ok(History::default());
        }
        let is_state = |field: &&Field| {
            let can_change = self.classes.change_of(field).is_ok_and(|it| it != Change::None);
            let is_constant = field.flags.contains(FieldFlags::FINAL | FieldFlags::PUBLIC);
            let ty = field.member.descriptor;
            let is_users = self.classes.named(descriptor::class_name(ty));
            let has_parts =
                is_users.is_ok_and(|it| it.origin == Origin::User) && !self.is_inert(ty);
            field.is_static() && !is_constant && (can_change || has_parts)
        };
        let state: Vec<_> = class.fields.iter().filter(is_state).collect();
        let is_offered_static = |it: &&Method| {
            it.is_static()
                && is_offered(class, it)
                && !matches!(it.member.name, "main" | "<clinit>")
        };
        let candidates = class.methods.iter().filter(is_offered_static);
        let candidates: Vec<_> = candidates.map(|it| (it, self.statics_reached(it))).collect();
        let mut statics = Vec::new();
        while let Some(new) =
            state.iter().find(|it| seen.contains(&it.member) && !statics.contains(&it.member))
        {
            statics.push(new.member);
            // What a call does to this one depends on all that it reads.
            seen.extend(
                candidates
                    .iter()
                    .filter(|it| it.1.contains(&new.member))
                    .flat_map(|it| it.1.clone()),
            );
        }
        let users = candidates.iter().filter(|it| it.1.iter().any(|field| statics.contains(field)));
        let users: Vec<_> = users.map(|it| it.0).collect();
        let changing = users.iter().filter(|it| !self.is_observer(class, it));
        let mut steps: Vec<_> = changing.map(|it| self.invocation(class, it, "")).collect();
        let fields: Vec<_> = state.into_iter().filter(|it| statics.contains(&it.member)).collect();
        let open = fields.iter().filter(|it| self.is_for_callers(it));
        steps.extend(open.map(|it| self.field_access(it, Form::SetStatic)));
        let has_parts = fields.iter().any(|it| !self.is_inert(it.member.descriptor));
        let is_complete = self.keep_possible(&mut steps)
            && fields.iter().all(|it| self.is_hidden(it))
            && users.iter().all(|it| self.shares_nothing(class, it, has_parts))
            && self.only_static_methods_use(class, &statics)?;
        Ok(History { steps, is_complete, statics })
    }

    /// Tells whether that is all of them.
    fn keep_possible(self, steps: &mut Vec<Invocation>) -> bool {
        let count = steps.len();
        steps.retain(|it| {
            it.is_accessible && it.parameters.iter().all(|ty| self.cost(ty, 1).is_some())
        });
        steps.len() == count
    }

    /// Those of the user's that an object of the class has, each with the class that declares it.
    fn instance_methods(self, class: &'static Class) -> Vec<(&'static Class, &'static Method)> {
        let interfaces = self.classes.superinterfaces(class.lineage()).unwrap_or_default();
        let owners = class.lineage().chain(interfaces).filter(|it| it.origin == Origin::User);
        let all = owners.flat_map(|owner| owner.methods.iter().map(move |method| (owner, method)));
        let is_its_own = |method: &Method| {
            let found = self.classes.method(Member { class: class.name, ..method.member });
            found.is_ok_and(|it| it.member == method.member)
        };
        all.filter(|(_, it)| !it.is_static() && it.member.name != "<init>" && is_its_own(it))
            .collect()
    }

    /// Whether callers are meant to assign to it.
    fn is_for_callers(self, field: &Field) -> bool {
        let is_assigned = |owner: &'static Class| {
            let mut all = owner.methods.iter().flat_map(code_of);
            all.any(|it| {
                matches!(it, Opcode::Putfield(_) | Opcode::Putstatic(_))
                    && member_of(it) == Some(field.member)
            })
        };
        let owner = self.classes.named(field.member.class);
        !field.flags.intersects(FieldFlags::FINAL | FieldFlags::PRIVATE | FieldFlags::SYNTHETIC)
            && owner.is_ok_and(|owner| {
                owner.origin == Origin::User
                    && (field.flags.contains(FieldFlags::PUBLIC)
                        || is_informal(owner) && !is_assigned(owner))
            })
    }

    /// Whether no other class changes it, except as a history does.
    fn is_hidden(self, field: &Field) -> bool {
        let is_inert = self.is_inert(field.member.descriptor);
        let is_write = |it: &Opcode| matches!(it, Opcode::Putfield(_) | Opcode::Putstatic(_));
        if field.flags.contains(FieldFlags::PRIVATE) {
            return !field.flags.contains(FieldFlags::VOLATILE) || is_inert;
        } else if field.flags.intersects(FieldFlags::PUBLIC | FieldFlags::PROTECTED) {
            return is_inert
                && (field.flags.contains(FieldFlags::FINAL) || self.is_for_callers(field));
        }
        !self.is_used_outside(field.member, |it| !is_inert || is_write(it))
    }

    /// Whether a call leaves its caller nothing through which the object could be changed later.
    fn shares_nothing(self, class: &'static Class, method: &Method, has_parts: bool) -> bool {
        let (parameters, result) = Bindings::of(class, "").types_of(class, method, "");
        let code: Vec<_> = code_of(method).collect();
        let returns_itself = !method.is_static()
            && code
                .windows(2)
                .all(|it| !matches!(it[1], Opcode::Areturn) || matches!(it[0], Opcode::Aload(0)));
        let takes_inert = parameters.iter().all(|it| self.is_inert(it));
        let only_looks = method.member.name != "<init>" && self.is_observer(class, method);
        (self.is_inert(&result) || returns_itself) && (takes_inert || !has_parts || only_looks)
    }

    /// Whether only its offered methods can change an object of the class.
    fn is_closed(self, class: &'static Class) -> bool {
        let has_parts = class.instance_fields().any(|it| {
            it.member.descriptor != descriptor::OBJECT && !self.is_inert(it.member.descriptor)
        });
        let owners = || class.lineage().filter(|it| it.origin == Origin::User);
        let is_own = |name: &str| owners().any(|it| nest(it.name) == nest(name));
        let could_be_it = |ty: &str| {
            let other = self.classes.id(descriptor::class_name(ty));
            ty != descriptor::OBJECT && self.classes.is_subtype(class.id, other).unwrap_or(true)
        };
        let hands_out = |opcode: &'static Opcode<'static>| match (opcode, member_of(opcode)) {
            (Opcode::Putstatic(_) | Opcode::Getstatic(_), Some(field)) => {
                !self.is_inert(field.descriptor)
                    && !field.class.starts_with("java/")
                    && self
                        .classes
                        .field(field)
                        .and_then(|it| self.classes.change_of(it))
                        .is_ok_and(|it| it != Change::None)
            }
            (_, Some(method)) if callee(opcode).is_some() && !method.class.starts_with("java/") => {
                !is_own(method.class)
                    && descriptor::parameters(method.descriptor).any(|it| !self.is_inert(it))
            }
            _ => false,
        };
        let keeps_to_itself = |owner: &'static Class, method: &Method| {
            let takes_another = descriptor::parameters(method.member.descriptor).any(could_be_it);
            let is_harmless = || self.is_observer(class, method);
            if method.member.name == "<clinit>" {
                return true;
            } else if code_of(method).any(hands_out) || takes_another && !is_harmless() {
                return false;
            } else if is_offered(owner, method) {
                return method.is_static() || self.shares_nothing(owner, method, has_parts);
            }
            method.flags.contains(MethodAccessFlags::PRIVATE)
                || is_harmless()
                || !self.is_used_outside(method.member, |_| true)
        };
        is_all_users(class)
            && class.instance_fields().all(|it| self.is_hidden(it))
            && owners().all(|owner| owner.methods.iter().all(|it| keeps_to_itself(owner, it)))
    }

    /// Whether only static methods of the class lead to the fields, and nothing else calls those
    /// that callers cannot.
    fn only_static_methods_use(self, class: &'static Class, statics: &[Member]) -> Linked<bool> {
        let uses = |method: &'static Method| {
            self.statics_reached(method).iter().any(|it| statics.contains(it))
        };
        let users: Vec<_> = class.methods.iter().filter(|it| uses(it)).collect();
        let is_fit = |it: &&Method| {
            let is_lambda = it.flags.contains(MethodAccessFlags::SYNTHETIC);
            let is_offered = is_offered(class, it) && it.member.name != "main";
            self.is_observer(class, it)
                || it.is_static()
                    && !is_lambda
                    && (is_offered || !self.is_used_outside(it.member, |_| true))
        };
        let nested = self.classes.neighbours(class.name, true)?.into_iter();
        let nested = nested.filter(|it| *it.this_class != *class.name).flat_map(bodies);
        let mut named = nested.flat_map(|it| opcodes(it.1)).filter_map(|it| member_of(&it.1));
        Ok(users.iter().all(is_fit)
            && !named.any(|it| statics.contains(&it) || users.iter().any(|user| user.member == it)))
    }
}
