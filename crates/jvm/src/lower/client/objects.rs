//! Makes an object in one of its ways, and then makes the calls that may have changed it.

use crate::{
    classes::{Class, Linked, Member},
    client::{ANYTHING, Form, Invocation, Source, is_all_users, signature::erasure},
    descriptor::{self, Name, OBJECT, REFERENCE},
    ids::{Kind, Wanted},
    journal::Note,
    load::Origin,
    lower::{
        Lowering,
        calls::Dispatch,
        conditions::{Relation, Sides, Test},
        earlier::Phase,
    },
    program::{Native, Program},
};
use allpaths_ir::Instr;
use cafebabe::ClassAccessFlags;

const LIST: Name = "java/util/ArrayList";

pub(in crate::lower) fn by_way(
    program: &Program,
    wanted: Wanted,
    index: usize,
) -> Linked<Lowering<'_>> {
    let (mut lowering, ways) =
        (Lowering::of_client(program, "<argument>", 0), program.ways(wanted)?);
    let before = lowering.enter_phase(Phase::Construction)?;
    let prefix = format!("{}.", wanted.name);
    match &ways.sources[index] {
        Source::Anything => {
            lowering.new_instance(ANYTHING)?;
            lowering.note(Note::Literal("new Object()"))?;
        }
        &Source::As(ty) => lowering.any_value(Wanted { ty, ..wanted })?,
        Source::List(element) => lowering.list(wanted.name, element)?,
        Source::Class(name) => {
            lowering.push_value(program.mirror(program.classes.id(name)));
            lowering.note(Note::Class(name))?;
        }
        Source::Implementation(methods) => lowering.implementation(wanted, methods)?,
        Source::From(ty, call) => {
            lowering.any_value(Wanted {
                ty,
                kind: Kind::Argument,
                depth: wanted.depth + 1,
                ..wanted
            })?;
            lowering.obtain(call, &prefix, wanted.depth + 1)?;
            lowering.change_in_any_way(wanted)?;
        }
        Source::Use(call) => {
            lowering.prepare_history(wanted, call)?;
            lowering.obtain(call, &prefix, wanted.depth + 1)?;
            lowering.narrow_result(call, wanted.ty)?;
            lowering.change_in_any_way(wanted)?;
        }
    }
    if let Some(adder) = &ways.adder {
        lowering.fill(wanted, adder)?;
    }
    lowering.resume_phase(before)?;
    lowering.return_as(OBJECT)?;
    Ok(lowering)
}

impl Lowering<'_> {
    /// The runs in which the call throws or gives null make no object, and end here.
    fn obtain(&mut self, call: &Invocation, prefix: &str, depth: u8) -> Linked<()> {
        let covers = self.perform(call, prefix, depth, None)?;
        let made = self.builder.label();
        self.builder.jump(made);
        self.catch(covers, &["java/lang/Exception", "java/lang/OutOfMemoryError"]);
        self.pop::<1>()?;
        self.end_path()?;
        self.builder.bind(made);
        if !matches!(call.form, Form::Constructor | Form::InnerConstructor) {
            self.duplicate(1, 0)?;
            self.push_truth(Test(Relation::Ne, Sides::Zero))?;
            self.assume()?;
        }
        Ok(())
    }

    /// Keeps the runs in which a factory that promises less has made such an object.
    fn narrow_result(&mut self, call: &Invocation, ty: Name) -> Linked<()> {
        let (classes, ty) = (&self.program.classes, self.program.text(&erasure(ty)));
        let [given, wanted] =
            [&*call.result(), ty].map(|it| classes.id(descriptor::class_name(it)));
        if classes.is_subtype(given, wanted)? {
            return Ok(());
        }
        self.duplicate(1, 0)?;
        self.call_native(Native::InstanceOf(wanted), 1, "Z")?;
        self.assume()?;
        self.note(Note::Cast(ty))
    }

    /// Its array is the input itself, since a copy would read every element.
    fn list(&mut self, name: Name, element: Name) -> Linked<()> {
        let class = self.program.classes.named(LIST)?;
        self.new_instance(LIST)?;
        self.duplicate(1, 0)?;
        self.invoke(Dispatch::Special, Member::new(LIST, "<init>", "()V"))?;
        self.any_array(name, element, "[Ljava/lang/Object;")?;
        self.duplicate(1, 0)?;
        self.array_length()?;
        let ([array, size], object) = (self.pop()?, self.top()?.operand);
        for (field, value) in [("elementData", array), ("size", size)] {
            let slot = class.slot(field).ok_or("this JDK's ArrayList is not known")?;
            self.builder.emit(Instr::SetSlot { object, slot, value });
        }
        self.note(Note::List)
    }

    /// Adds any elements to the collection on top of the stack.
    fn fill(&mut self, wanted: Wanted, adder: &Invocation) -> Linked<()> {
        const ADDED: Name = "added elements";
        self.repeat(ADDED, |this| {
            this.call_native(Native::OneMore(ADDED), 0, "V")?;
            this.duplicate(1, 0)?;
            this.note(Note::Again(wanted.name))?;
            let prefix = format!("{}.", wanted.name);
            let covers = this.perform(adder, &prefix, wanted.depth + 1, Some(Note::Statement))?;
            let added = this.builder.label();
            this.pop::<1>()?;
            this.builder.jump(added);
            this.catch(covers, &["java/lang/Exception"]);
            this.pop::<1>()?;
            this.end_path()?;
            this.builder.bind(added);
            Ok(())
        })
    }

    /// Whether a summary can take one object of the class for all, whatever has made them.
    pub(super) fn can_stand_for_any(&self, class: &'static Class) -> bool {
        let is_exact = |other: &Class| other.flags.contains(ClassAccessFlags::FINAL);
        self.program.classes.has_ages
            && class.origin == Origin::User
            && !class.flags.contains(ClassAccessFlags::ABSTRACT)
            && is_all_users(class)
            && (is_exact(class) || !self.program.client().has_overriding_subclass(class))
    }

    /// Pushes an object whose fields may hold anything. `guess` says what a failure would need.
    pub(super) fn unconstructed(&mut self, class: &'static Class, guess: &str) -> Linked<()> {
        self.push_value(self.program.literal(guess));
        self.invoke_static("allpaths/model/Doubts", "guess", "(Ljava/lang/String;)V")?;
        self.new_instance(class.name)?;
        self.mark_unconstructed(class)
    }

    /// Pushes an instance of a class that is made for the interface.
    fn implementation(&mut self, wanted: Wanted, methods: &[(Member, Name)]) -> Linked<()> {
        let interface = self.program.text(descriptor::class_name(&erasure(wanted.ty)));
        let members: Vec<_> = methods.iter().map(|it| it.0).collect();
        let class = super::constants::class_for(self.program, interface, &members)?;
        self.initialise(class)?;
        self.produce(REFERENCE, |dst| Instr::New { dst, class: class.id });
        for (slot, &(method, ty)) in (0..).zip(methods).filter(|it| it.1.1 != "V") {
            let name = self.program.text(&format!("{}.{}()", wanted.name, method.name));
            self.any_value(Wanted { name, ty, kind: Kind::Argument, depth: wanted.depth + 1 })?;
            let ([value], object) = (self.pop()?, self.top()?.operand);
            self.builder.emit(Instr::SetSlot { object, slot, value });
        }
        self.note(Note::Implementation(interface, members))
    }
}
