//! Makes an object that is an input, by any of its constructors.

use super::{
    Lowering,
    calls::Dispatch,
    conditions::{Relation, Sides, Test},
};
use crate::{
    classes::{Class, Linked, Member, Method, bodies, callee, is_immutable, opcodes},
    descriptor::{self, Name, OBJECT, REFERENCE, STRING},
    load::Origin,
    program::Program,
};
use allpaths_ir::{Handler, Instr, Width};
use cafebabe::{ClassAccessFlags, MethodAccessFlags};

/// How deeply constructors' arguments may need constructors.
const DEEPEST: usize = 4;

fn is_concrete(class: &Class) -> bool {
    class.origin == Origin::User && !class.flags.contains(ClassAccessFlags::ABSTRACT)
}

/// Whether all of an object's state is in fields of the user's.
fn is_all_users(class: &'static Class) -> bool {
    class.lineage().all(|class| class.origin == Origin::User || is_immutable(class.name))
}

fn is_private(method: &Method) -> bool {
    method.flags.intersects(MethodAccessFlags::PRIVATE | MethodAccessFlags::SYNTHETIC)
}

/// As in `new Main(int, java.lang.String)`.
fn describe(constructor: &Method) -> String {
    let types = descriptor::parameters(constructor.member.descriptor);
    let types: Vec<_> =
        types.map(|ty| descriptor::source_name(descriptor::class_name(ty))).collect();
    format!("new {}({})", descriptor::source_name(constructor.member.class), types.join(", "))
}

/// Those that an object can come from, in the order that `AllpathsReplay.java` numbers them.
fn constructors(program: &Program, class: &'static Class) -> Linked<Vec<&'static Method>> {
    let mut found: Vec<_> =
        class.methods.iter().filter(|method| method.member.name == "<init>").collect();
    found.sort_by_key(|method| (is_private(method), method.member.descriptor));
    if found.iter().all(|method| is_private(method))
        || !found.iter().any(|method| is_private(method))
    {
        return Ok(found);
    }
    // A private one that only the others call adds nothing to them.
    let nest = program.classes.neighbours(class.name, true)?;
    let factories = nest.into_iter().flat_map(|file| bodies(file).map(move |body| (file, body)));
    let factories = factories
        .filter(|(file, (method, _))| method.name != "<init>" || &*file.this_class != class.name);
    let called =
        factories.flat_map(|(_, (_, code))| opcodes(code)).filter_map(|(_, opcode)| callee(opcode));
    let called: Vec<_> = called.map(Member::from).collect();
    found.retain(|method| !is_private(method) || called.contains(&method.member));
    Ok(found)
}

/// An input subclass that overrides a method which the class itself, or the entry's, calls.
fn overriding_subclass(program: &Program, class: &'static Class) -> Option<Name> {
    if class.flags.contains(ClassAccessFlags::FINAL) {
        return None;
    }
    let entry = program.classes.named(program.entry.member.class).ok()?;
    let files = class
        .lineage()
        .chain([entry])
        .filter(|class| class.origin == Origin::User)
        .filter_map(|it| it.file);
    let calls = files
        .flat_map(bodies)
        .flat_map(|(_, code)| opcodes(code))
        .filter_map(|(_, opcode)| callee(opcode));
    let called: Vec<_> = calls.map(|method| &method.name_and_type).collect();
    let overrides = |method: &Method| {
        let (name, signature) = (method.member.name, method.member.descriptor);
        !name.starts_with('<')
            && !method.is_static()
            && program.classes.method(Member { class: class.name, ..method.member }).is_ok()
            && called.iter().any(|call| call.name == name && call.descriptor == signature)
    };
    let inputs = program.classes.loader.input_classes();
    let subclasses = inputs.iter().filter_map(|name| program.classes.named(name).ok());
    let mut subclasses =
        subclasses.filter(|other| other.lineage().skip(1).any(|above| above.id == class.id));
    subclasses.find(|subclass| subclass.methods.iter().any(overrides)).map(|subclass| subclass.name)
}

impl Lowering<'_> {
    /// `enclosing` has the classes whose constructors wait for this object.
    pub(super) fn construct(
        &mut self,
        class: &'static Class,
        name: &str,
        enclosing: &[Name],
    ) -> Linked<()> {
        let class_name = descriptor::source_name(class.name);
        let choices =
            if is_concrete(class) { constructors(self.program, class)? } else { Vec::new() };
        if choices.is_empty() {
            let reason =
                format!("`{name}`, a {class_name}, cannot be made from inputs: write a `main`");
            return self.unsupported(reason, 0, OBJECT);
        }
        if self.program.classes.has_ages {
            if !is_all_users(class) {
                let reason =
                    format!("earlier calls may have changed what `{name}` inherits from the JDK");
                self.leave_gap(&format!(
                    "{reason}, and only a first call was covered: write a `main`"
                ))?;
            } else if let Some(subclass) =
                overriding_subclass(self.program, class).map(descriptor::source_name)
            {
                self.leave_gap(&format!(
                    "`{name}` may be a {subclass}, and only {class_name} was covered: write a \
                     `main`"
                ))?;
            }
        }
        let enclosing = [enclosing, &[class.name]].concat();
        if let [only] = choices[..] {
            return self.construct_by(only, name, &enclosing);
        }
        let legend = choices
            .iter()
            .enumerate()
            .map(|(index, choice)| format!("{index}: {}", describe(choice)));
        self.push_int(choices.len() as i32);
        self.any_index(format!("{name} ({})", legend.collect::<Vec<_>>().join(", ")))?;
        let (object, made, initialised) =
            (self.builder.reg(), self.builder.label(), self.initialised.len());
        for (index, choice) in choices.iter().enumerate() {
            let next = self.builder.label();
            if index + 1 < choices.len() {
                self.duplicate(1, 0)?;
                self.push_int(index as i32);
                self.jump_if(Test(Relation::Ne, Sides::Integers(Width::W32)), next)?;
            }
            self.construct_by(choice, name, &enclosing)?;
            self.pop().map(|[src]| self.builder.emit(Instr::Move { dst: object, src }))?;
            self.builder.jump(made);
            self.builder.bind(next);
            self.initialised.truncate(initialised);
        }
        self.builder.bind(made);
        self.pop::<1>()?;
        self.push(object, REFERENCE);
        Ok(())
    }

    fn can_make(&self, ty: Name, enclosing: &[Name]) -> bool {
        let element = ty.trim_start_matches('[');
        let name = descriptor::class_name(element);
        if descriptor::primitive(element).is_some() || descriptor::unboxed(name).is_some() {
            return !ty.ends_with("[Z");
        }
        let waits = ty != element || self.program.defers_arguments();
        let fits = waits || (enclosing.len() < DEEPEST && !enclosing.contains(&name));
        let class = self.program.classes.named(name);
        matches!(element, STRING | "Ljava/lang/CharSequence;")
            || class.is_ok_and(|class| {
                class.flags.contains(ClassAccessFlags::ENUM) || (is_concrete(class) && fits)
            })
    }

    pub(super) fn construct_by(
        &mut self,
        constructor: &Method,
        name: &str,
        enclosing: &[Name],
    ) -> Linked<()> {
        let class = self.program.classes.named(constructor.member.class)?;
        let unmade = descriptor::parameters(constructor.member.descriptor)
            .find(|ty| !self.can_make(ty, enclosing));
        if let Some(ty) = unmade {
            let (ty, constructor) =
                (descriptor::source_name(descriptor::class_name(ty)), describe(constructor));
            let reason = format!(
                "`{name}` from {constructor}, whose {ty} cannot be made from inputs: write a \
                 `main`"
            );
            if !self.program.classes.has_ages || !is_all_users(class) {
                return self.unsupported(reason, 0, OBJECT);
            }
            self.guess(&reason)?;
            self.new_instance(class.name)?;
            return self.mark_unconstructed(class);
        }
        if is_private(constructor) && constructor.member.descriptor != "()V" {
            self.guess(&format!(
                "`{name}` from the private {}, with any arguments: write a `main`",
                describe(constructor)
            ))?;
        }
        self.new_instance(class.name)?;
        self.duplicate(1, 0)?;
        self.arguments(constructor, &format!("{name}."), enclosing)?;
        let (start, made) = (self.builder.here(), self.builder.label());
        self.invoke(Dispatch::Special, constructor.member)?;
        self.builder.jump(made);
        // Arguments that the constructor rejects make no object.
        let (rejected, exception) = (self.builder.here(), self.scratch());
        for class in ["java/lang/Exception", "java/lang/OutOfMemoryError"] {
            let catches = Some(self.class_id(class));
            self.builder.handler(Handler {
                covers: start..rejected,
                catches,
                exception,
                target: rejected,
            });
        }
        self.push_int(0);
        self.assume()?;
        self.builder.bind(made);
        Ok(())
    }

    fn leave_gap(&mut self, reason: &str) -> Linked<()> {
        self.push_value(self.program.literal(reason));
        self.engine("leaveGap", 1, "V")
    }

    fn guess(&mut self, what: &str) -> Linked<()> {
        self.push_value(self.program.literal(what));
        self.invoke_static("allpaths/model/Doubts", "guess", "(Ljava/lang/String;)V")
    }
}
