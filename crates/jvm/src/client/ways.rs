//! The ways in which a caller can come by a value of a type.

use super::{
    Client, Coverage, Form, Invocation, NULL, Source, Ways,
    access::{is_offered, nest},
    effects::code_of,
    signature::{self, Bindings, VARIABLE, erasure},
};
use crate::{
    classes::{Class, Code, Linked, Member, Method, bodies, callee, opcodes},
    descriptor::{self, Name, OBJECT, STRING},
    load::Origin,
};
use cafebabe::{
    ClassAccessFlags, FieldAccessFlags, MethodAccessFlags, attributes::AttributeData,
    bytecode::Opcode, constant_pool::ObjectArrayType,
};
use std::sync::Arc;

/// How deeply the arguments of constructors may need constructors.
const DEEPEST: u8 = 3;
const MOST_WAYS: usize = 12;
/// Of a class of the JDK that the catalog does not list.
const MOST_JDK_WAYS: usize = 2;
/// Of an interface that gets an anonymous class.
const MOST_METHODS: usize = 12;
/// The JDK's packages in which an interface with one method is meant for lambdas.
const TASKS: [&str; 4] = ["java/util/function/", "java/lang/", "java/util/concurrent/", "java/io/"];
const INTEGER: Name = "Ljava/lang/Integer;";

pub(super) fn is_concrete(class: &Class) -> bool {
    !class.flags.contains(ClassAccessFlags::ABSTRACT)
}

impl Client<'_> {
    /// For a class or an interface. `depth` counts the objects whose making waits for this one. A
    /// receiver does not override the entry.
    pub fn ways(self, ty: Name, depth: u8, is_receiver: bool) -> Linked<Arc<Ways>> {
        let key = (ty, depth, is_receiver);
        if let Some(known) = self.findings.ways.lock().get(&key) {
            return Ok(known.clone());
        }
        let class = self.classes.named(descriptor::class_name(&erasure(ty)))?;
        let ways = if class.name == "java/lang/Object" {
            self.ways_of_any_object(ty, depth)
        } else if let Some(listed) = self.listed_ways(class, ty) {
            Ways { cost: 4, ..listed? }
        } else if depth > DEEPEST {
            Ways::default()
        } else {
            Finder { client: self, class, ty, depth, is_receiver }.ways()?
        };
        Ok(self.findings.ways.lock().entry(key).or_insert(ways.into()).clone())
    }

    pub fn has_overriding_subclass(self, class: &'static Class) -> bool {
        !Finder { client: self, class, ty: OBJECT, depth: 0, is_receiver: false }
            .subclasses()
            .is_empty()
    }

    /// The first stands for all. The others are there for the runs that look at the object.
    fn ways_of_any_object(self, ty: Name, depth: u8) -> Ways {
        let mut types = vec![INTEGER];
        if ty != VARIABLE && depth == 0 {
            types.push(STRING);
            let tested = self.tested_types().filter(|it| self.cost(it, 0).is_some());
            for tested in tested.take(MOST_WAYS) {
                types.extend((!types.contains(&tested)).then_some(tested));
            }
        }
        let sources = [Source::Anything].into_iter().chain(types.into_iter().map(Source::As));
        Ways { sources: sources.collect(), coverage: Coverage::All, adder: None, cost: 2 }
    }

    /// Those that the entry tests for, or casts to.
    fn tested_types(self) -> impl Iterator<Item = Name> {
        let code = if let Code::Bytecode(code, _) = self.entry.code { opcodes(code) } else { &[] };
        let types = code.iter().filter_map(move |(_, opcode)| match opcode {
            Opcode::Instanceof(it) | Opcode::Checkcast(it) => Some(self.name(&match it {
                ObjectArrayType::BinaryName(class) => descriptor::of_class(class),
                ObjectArrayType::ArrayType(array) => array.to_string(),
            })),
            _ => None,
        });
        types.filter(|it| *it != OBJECT)
    }

    /// `None` if it cannot be made.
    pub(super) fn cost(self, ty: Name, depth: u8) -> Option<u32> {
        let class = descriptor::class_name(ty);
        if ty.starts_with('=') || ty == "V" {
            return Some(0);
        } else if descriptor::primitive(ty).is_some() || descriptor::unboxed(class).is_some() {
            return Some(1);
        } else if ty == STRING || ty.starts_with('[') {
            return Some(3);
        } else if self.classes.named(descriptor::class_name(&erasure(ty))).ok()?.is_enum() {
            return Some(2);
        }
        let ways = self.ways(ty, depth, false).ok()?;
        (!ways.sources.is_empty()).then_some(ways.cost)
    }

    /// Those that a class must define to implement this interface, each with the one that declares
    /// it.
    pub(super) fn open_methods(
        self,
        class: &'static Class,
    ) -> Option<Vec<(&'static Class, &'static Method)>> {
        let object = self.classes.named("java/lang/Object").ok()?;
        let above = self.classes.superinterfaces([class]).ok().filter(|_| class.is_interface())?;
        let all = [class].into_iter().chain(above.into_iter().rev());
        let all = all.flat_map(|owner| owner.methods.iter().map(move |method| (owner, method)));
        let open = all.filter(|(_, method)| {
            let Member { name, descriptor, .. } = method.member;
            let selected = self.classes.method(Member { class: class.name, ..method.member });
            selected.is_ok_and(|it| it.member == method.member)
                && method.flags.contains(MethodAccessFlags::ABSTRACT)
                && object.method(name, descriptor).is_none()
        });
        Some(open.collect())
    }
}

/// Looks for the ways of a class that the catalog does not list.
struct Finder<'a> {
    client: Client<'a>,
    class: &'static Class,
    ty: Name,
    depth: u8,
    is_receiver: bool,
}

impl Finder<'_> {
    fn ways(&self) -> Linked<Ways> {
        let (mut sources, mut is_whole) = self.own_sources()?;
        // Those of a generic function mostly fix its type arguments, to others than are wanted.
        let is_generic_function = signature::count_variables(self.class) > 0
            && !self.is_receiver
            && self.client.open_methods(self.class).is_some_and(|it| it.len() == 1);
        let has_subclasses = self.class.origin == Origin::User && !is_generic_function;
        let subclasses = if has_subclasses { self.subclasses() } else { Vec::new() };
        let is_needed = subclasses.iter().all(|it| self.cost_of(it).is_none());
        sources.extend(self.implementation(is_needed).into_iter().chain(subclasses));
        let mut ways = self.cheapest(sources, &mut is_whole);
        if ways.sources.is_empty() && self.class.origin == Origin::User {
            is_whole = false;
            ways = self.cheapest(self.constructors(|it| it.is_accessible), &mut is_whole);
            if ways.sources.is_empty() && self.client.can_name(&erasure(self.ty)) {
                ways = self.cheapest(self.producers(), &mut is_whole);
            }
        }
        if self.class.origin != Origin::User {
            ways.sources.truncate(MOST_JDK_WAYS);
            is_whole = self.class.is_interface();
        }
        ways.coverage = match is_whole {
            true if is_concrete(self.class) => Coverage::All,
            true => Coverage::AllThatBehaveAlike,
            false => Coverage::Some,
        };
        Ok(ways)
    }

    fn cheapest(&self, sources: Vec<Source>, is_whole: &mut bool) -> Ways {
        let count = sources.len();
        let mut priced: Vec<_> =
            sources.into_iter().filter_map(|it| Some((self.cost_of(&it)?, it))).collect();
        priced.sort_by_key(|it| it.0);
        priced.truncate(MOST_WAYS);
        *is_whole &= priced.len() == count;
        let cost = priced.first().map_or(0, |it| it.0 + 1);
        Ways { sources: priced.into_iter().map(|it| it.1).collect(), cost, ..Ways::default() }
    }

    fn cost_of(&self, source: &Source) -> Option<u32> {
        let cost = |ty: &Name| self.client.cost(ty, self.depth + 1);
        match source {
            Source::As(ty) if !self.client.can_name(&erasure(ty)) => None,
            Source::As(ty) => self.client.cost(ty, self.depth),
            Source::Implementation(methods) => methods.iter().map(|it| cost(&it.1)).sum(),
            Source::Use(call) => call.parameters.iter().map(cost).sum(),
            Source::From(receiver, call) => {
                call.parameters.iter().chain([receiver]).map(cost).sum()
            }
            Source::Anything | Source::List(_) | Source::Class(_) => Some(0),
        }
    }

    fn constructors(&self, test: impl Fn(&Invocation) -> bool) -> Vec<Source> {
        let all = self.class.methods.iter().filter(|it| {
            is_concrete(self.class)
                && it.member.name == "<init>"
                && !it.flags.contains(MethodAccessFlags::SYNTHETIC)
        });
        let mut calls: Vec<_> =
            all.map(|it| self.client.invocation(self.class, it, self.ty)).filter(test).collect();
        // If each needs another object of the class, as a list's node may, the first was given
        // null.
        let is_own = |ty: &Name| erasure(ty) == erasure(self.ty);
        if calls.iter().all(|call| call.parameters.iter().any(is_own)) {
            for mut call in calls.clone() {
                call.parameters.iter_mut().filter(|it| is_own(it)).for_each(|it| *it = NULL);
                calls.push(call);
            }
        }
        calls.into_iter().map(Source::Use).collect()
    }

    /// Its constructors, or else its factories and constants. Tells whether those make all objects.
    fn own_sources(&self) -> Linked<(Vec<Source>, bool)> {
        let (client, class) = (self.client, self.class);
        let is_private_class = !client.can_name(&erasure(self.ty));
        let is_open = |member: Member| {
            let method = class.method(member.name, member.descriptor);
            method.is_some_and(|it| is_offered(class, it) || is_private_class)
        };
        if class.inner_name().is_some_and(str::is_empty) {
            return Ok((Vec::new(), false));
        }
        let mut sources = self.constructors(|it| is_open(it.member));
        let mut callers = Vec::new();
        let has_hidden =
            class.methods.iter().any(|it| it.member.name == "<init>" && !is_open(it.member));
        if class.origin == Origin::User && is_concrete(class) && has_hidden {
            let others =
                client.inputs_naming(class.name).into_iter().filter(|it| it.id != class.id);
            for file in others.chain([class]).filter_map(|it| it.file) {
                for (method, code) in bodies(file) {
                    let called =
                        opcodes(code).iter().filter_map(|it| callee(&it.1)).map(Member::from);
                    let mut called =
                        called.filter(|it| it.class == class.name && it.name == "<init>");
                    let is_chained = method.name == "<init>"
                        && [Some(&file.this_class), file.super_class.as_ref()]
                            .into_iter()
                            .any(|it| it.is_some_and(|it| **it == *class.name));
                    if !is_chained && called.any(|it| !is_open(it)) {
                        callers.push((
                            &*file.this_class,
                            &*method.name,
                            method.descriptor.to_string(),
                        ));
                    }
                }
            }
        }
        if !sources.is_empty() && callers.is_empty() {
            return Ok((sources, true));
        }
        let factories = self.factories(class, true);
        let constants = self.constants();
        let is_covered = |(owner, name, descriptor): &(Name, Name, String)| {
            let is_it = |it: &Source| match it {
                Source::Use(call) => {
                    call.member.name == *name && call.member.descriptor == descriptor
                }
                _ => false,
            };
            *owner == class.name
                && (factories.iter().any(is_it) || *name == "<clinit>" && !constants.is_empty())
        };
        let is_whole = callers.iter().all(is_covered);
        sources.extend(factories.into_iter().chain(constants));
        Ok((sources, is_whole))
    }

    /// The methods of `owner` that return such an object.
    fn factories(&self, owner: &'static Class, only_static: bool) -> Vec<Source> {
        let wanted = erasure(self.ty);
        // Its own factory may hide it behind an interface.
        let hides_it = |method: &Method| {
            let result = descriptor::result(method.member.descriptor);
            let (classes, own) = (self.client.classes, self.class);
            let is_above = classes.is_subtype(own.id, classes.id(descriptor::class_name(result)));
            owner.id == own.id
                && code_of(method).any(|it| matches!(it, Opcode::New(made) if made == own.name))
                && is_above.unwrap_or(false)
        };
        let methods = owner.methods.iter().filter(|it| {
            is_offered(owner, it)
                && (descriptor::result(it.member.descriptor) == wanted || hides_it(it))
                && (it.is_static() || !only_static && owner.id != self.class.id)
        });
        let calls = methods.map(|it| self.client.invocation(owner, it, self.ty));
        let source = |call: Invocation| match call.form {
            Form::Virtual => {
                Source::From(self.client.name(&descriptor::of_class(owner.name)), call)
            }
            _ => Source::Use(call),
        };
        calls.filter(|it| it.is_accessible).map(source).collect()
    }

    fn constants(&self) -> Vec<Source> {
        let fields = self.class.fields.iter().filter(|it| {
            it.flags.contains(FieldAccessFlags::STATIC | FieldAccessFlags::FINAL)
                && it.member.descriptor == erasure(self.ty)
        });
        let reads = fields.map(|it| self.client.field_access(it, Form::GetStatic));
        reads.filter(|it| it.is_accessible).map(Source::Use).collect()
    }

    /// Those of other classes, such as a builder's, the nearest first.
    fn producers(&self) -> Vec<Source> {
        let mut owners = self.client.inputs_with(&format!("){}", erasure(self.ty)));
        owners.sort_by_key(|it| nest(it.name) != nest(self.class.name));
        let all = owners.into_iter().flat_map(|owner| self.factories(owner, false));
        all.take(2 * MOST_WAYS).collect()
    }

    /// A lambda, or an anonymous class if nothing among the inputs implements the interface.
    fn implementation(&self, is_needed: bool) -> Option<Source> {
        let open = self.client.open_methods(self.class)?;
        let is_sealed = (self.class.file.iter().flat_map(|it| &it.attributes))
            .any(|it| matches!(it.data, AttributeData::PermittedSubclasses(_)));
        let is_fit = match self.class.origin {
            Origin::User => open.len() == 1 || is_needed && open.len() <= MOST_METHODS,
            _ => open.len() == 1 && TASKS.iter().any(|it| self.class.name.starts_with(it)),
        };
        let with_result = |(owner, method): (&'static Class, &'static Method)| {
            // As in `UnaryOperator`, one argument mostly stands for all of those above.
            let given = match signature::arguments(self.ty)[..] {
                [only] if owner.id != self.class.id => format!("L<{}>;", only.repeat(3)),
                _ => self.ty.to_owned(),
            };
            let (_, result) = Bindings::of(owner, &given).types_of(owner, method, "");
            (method.member, self.client.name(&result))
        };
        (is_fit && !is_sealed && self.client.can_name(&erasure(self.ty)))
            .then(|| Source::Implementation(open.into_iter().map(with_result).collect()))
    }

    /// Those among the inputs that may behave otherwise.
    fn subclasses(&self) -> Vec<Source> {
        let (client, class) = (self.client, self.class);

        let (classes, entry) = (client.classes, client.entry.member);
        let overrides = |method: &Method| {
            !method.member.name.starts_with('<')
                && !method.is_static()
                && classes.method(Member { class: class.name, ..method.member }).is_ok()
        };
        let is_wanted = |other: &&'static Class| {
            (is_concrete(other) || other.is_enum())
                && (!is_concrete(class) || other.methods.iter().any(overrides))
                && (!self.is_receiver
                    || classes.select(other.id, entry).is_ok_and(|it| it.member == entry))
        };
        let given = signature::arguments(self.ty);
        let source = |other: &'static Class| {
            let is_alike = !given.is_empty() && signature::count_variables(other) == given.len();
            Source::As(client.name(&match is_alike {
                true => format!("L{}<{}>;", other.name, given.concat()),
                false => descriptor::of_class(other.name),
            }))
        };
        client.subtypes(class).into_iter().filter(is_wanted).map(source).collect()
    }
}
