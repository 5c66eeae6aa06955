//! The function that verification starts in: it makes the entry method's receiver and arguments
//! from inputs.

use super::{
    Lowering,
    calls::Dispatch,
    conditions::{Relation, Sides, Test},
    earlier::Phase,
};
use crate::{
    classes::{Class, Code, Linked, Member, Method, opcodes},
    descriptor::{self, Name, OBJECT, REFERENCE, STRING},
    entry::{MAIN_WITH_ARGUMENTS, is_main},
    load::Origin,
    program::Program,
};
use allpaths_ir::{CompareOp, InputSource, Instr, Width};
use cafebabe::{ClassAccessFlags, attributes::AttributeData, bytecode::Opcode};

const BUILDER: Name = "java/lang/StringBuilder";

pub(super) fn lower(program: &Program) -> Linked<Lowering<'_>> {
    let method = program.entry;
    let mut lowering =
        Lowering::generated(program, Member { name: "<start>", ..method.member }, Origin::User, 0);
    lowering.enter_phase(Phase::Construction)?;
    if !method.is_static() {
        let class = program.classes.named(method.member.class)?;
        lowering.initialise_users(class.name)?;
        if let Some(constructor) = class.method("<init>", "()V").filter(|_| is_main(method)) {
            lowering.new_instance(class.name)?;
            lowering.duplicate(1, 0)?;
            lowering.invoke(Dispatch::Special, constructor.member)?;
        } else {
            lowering.any_object(class, "this", &[])?;
        }
    }
    if !is_main(method) || method.member.descriptor != MAIN_WITH_ARGUMENTS {
        lowering.arguments(method, "", &[])?;
    } else if program.has_unmade_elements {
        let name = parameter_name(method, u16::from(!method.is_static())).unwrap_or("arg0");
        if !lowering.defer("[Ljava/lang/String;", name, 0)? {
            lowering.any_objects("[Ljava/lang/String;", name)?;
        }
    } else {
        lowering.push_int(0);
        lowering.new_array(program.classes.id("[Ljava/lang/String;"))?;
    }
    lowering.enter_phase(Phase::Call)?;
    lowering.invoke(
        if method.is_static() { Dispatch::Static } else { Dispatch::Virtual },
        method.member,
    )?;
    Ok(lowering)
}

/// Whether the method tests a parameter for null, and does something else about it than to throw at
/// once.
fn expects_null(method: &Method, slot: u16) -> bool {
    let Code::Bytecode(code, _) = method.code else { return false };
    let opcodes = opcodes(code);
    let throws_at = |offset: usize| {
        let mut rest = opcodes.iter().skip_while(|(at, _)| *at < offset).map(|(_, opcode)| opcode);
        let leaves = |opcode: &&Opcode| {
            matches!(
                opcode,
                Opcode::Athrow
                    | Opcode::Goto(_)
                    | Opcode::Return
                    | Opcode::Areturn
                    | Opcode::Ireturn
            ) || matches!(opcode, Opcode::Lreturn | Opcode::Freturn | Opcode::Dreturn)
                || Test::of(opcode).is_some()
        };
        matches!(rest.find(leaves), Some(Opcode::Athrow))
    };
    let is_kept =
        |(_, opcode): &&(usize, Opcode)| !matches!(opcode, Opcode::Astore(other) if *other == slot);
    let kept = &opcodes[..opcodes.iter().take_while(is_kept).count()];
    let mut outcomes = kept.windows(3).filter_map(|window| match window {
        [(_, Opcode::Aload(other)), (at, Opcode::Ifnull(by)), _] if *other == slot => {
            Some(at.wrapping_add_signed(*by as isize))
        }
        [(_, Opcode::Aload(other)), (_, Opcode::Ifnonnull(_)), (next, _)] if *other == slot => {
            Some(*next)
        }
        _ => None,
    });
    outcomes.clone().next().is_some() && !outcomes.any(throws_at)
}

fn parameter_name(method: &Method, slot: u16) -> Option<Name> {
    let Code::Bytecode(code, _) = method.code else { return None };
    code.attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::LocalVariableTable(variables) => variables
            .iter()
            .find(|variable| variable.index == slot && variable.start_pc == 0)
            .map(|found| &*found.name),
        _ => None,
    })
}

impl Lowering<'_> {
    /// `enclosing` has the classes whose constructors wait for these values.
    pub(super) fn arguments(
        &mut self,
        method: &Method,
        prefix: &str,
        enclosing: &[Name],
    ) -> Linked<()> {
        let mut slot = u16::from(!method.is_static());
        for (index, ty) in descriptor::parameters(method.member.descriptor).enumerate() {
            let name =
                parameter_name(method, slot).map_or_else(|| format!("arg{index}"), str::to_owned);
            let name = format!("{prefix}{name}");
            let may_be_null = expects_null(method, slot);
            slot += descriptor::width(ty).bits() as u16 / 32;
            if self.defer(ty, &name, enclosing.len())? {
                continue;
            }
            if descriptor::primitive(ty).is_some() {
                self.any_value(ty, &name, enclosing)?;
            } else if may_be_null {
                self.rely_on(&format!("`{name}` shares no object with another parameter"))?;
                self.any_value_or_null(ty, &name, enclosing)?;
            } else {
                self.rely_on_argument(&name)?;
                self.any_value(ty, &name, enclosing)?;
            }
        }
        Ok(())
    }

    pub(super) fn rely_on_argument(&mut self, name: &str) -> Linked<()> {
        self.rely_on(&format!("`{name}` is not null, and shares no object with another parameter"))
    }

    pub(super) fn any_value_or_null(
        &mut self,
        ty: Name,
        name: &str,
        enclosing: &[Name],
    ) -> Linked<()> {
        let null = |lowering: &mut Self| {
            lowering.push_null();
            Ok(())
        };
        self.either(format!("{name} == null"), null, |lowering| {
            lowering.any_value(ty, name, enclosing)
        })
    }

    /// Pushes the reference that `yes` pushes, or that of `no`, as an input decides.
    fn either(
        &mut self,
        question: String,
        yes: impl FnOnce(&mut Self) -> Linked<()>,
        no: impl FnOnce(&mut Self) -> Linked<()>,
    ) -> Linked<()> {
        let (dst, [otherwise, done]) = (self.builder.reg(), [(); 2].map(|()| self.builder.label()));
        let initialised = self.initialised.len();
        let finish = |lowering: &mut Self| {
            lowering.initialised.truncate(initialised);
            lowering.pop().map(|[src]| lowering.builder.emit(Instr::Move { dst, src }))
        };
        self.input(question.into(), "Z", InputSource::Parameter)?;
        self.jump_if(Test(Relation::Eq, Sides::Zero), otherwise)?;
        yes(self).and_then(|()| finish(self))?;
        self.builder.jump(done);
        self.builder.bind(otherwise);
        no(self).and_then(|()| finish(self))?;
        self.builder.bind(done);
        self.push(dst, REFERENCE);
        Ok(())
    }

    pub(super) fn any_value(&mut self, ty: Name, name: &str, enclosing: &[Name]) -> Linked<()> {
        if let Some(primitive) = descriptor::unboxed(descriptor::class_name(ty)) {
            self.any_value(primitive.descriptor, name, enclosing)?;
            return self.adapt(primitive.descriptor, ty);
        }
        match ty.strip_prefix('[') {
            Some(element) if descriptor::primitive(element).is_none() => self.any_objects(ty, name),
            None if ty == STRING && self.program.classes.has_ages => {
                // An earlier call may have kept it in a field.
                self.input(name.into(), ty, InputSource::Parameter)?;
                self.duplicate(1, 0)?;
                self.engine("compareByRole", 1, "V")
            }
            None if ty == "Ljava/lang/CharSequence;" => {
                self.rely_on(&format!("`{name}` behaves as a String or a StringBuilder does"))?;
                let builder = |lowering: &mut Self| {
                    lowering.new_instance(BUILDER)?;
                    lowering.duplicate(1, 0)?;
                    lowering.any_value(STRING, name, enclosing)?;
                    lowering.invoke(
                        Dispatch::Special,
                        Member::new(BUILDER, "<init>", "(Ljava/lang/String;)V"),
                    )
                };
                let question = format!("{name} instanceof StringBuilder");
                self.either(question, builder, |lowering| {
                    lowering.any_value(STRING, name, enclosing)
                })
            }
            None if ty != STRING && descriptor::primitive(ty).is_none() => {
                match self.program.classes.named(descriptor::class_name(ty)) {
                    Ok(class) => self.any_object(class, name, enclosing),
                    Err(error) => self.unsupported(error, 0, OBJECT),
                }
            }
            _ => self.input(name.into(), ty, InputSource::Parameter),
        }
    }

    fn any_object(&mut self, class: &'static Class, name: &str, enclosing: &[Name]) -> Linked<()> {
        if class.flags.contains(ClassAccessFlags::ENUM) {
            self.any_constant(class, name)
        } else {
            self.construct(class, name, enclosing)
        }
    }

    /// Pushes an input from 0 up to the number on top of the stack, which it replaces and excludes.
    pub(super) fn any_index(&mut self, name: String) -> Linked<()> {
        self.input(name.into(), "I", InputSource::Parameter)?;
        let [rhs, lhs] = self.pop()?;
        let condition = self.compute(|dst| Instr::Compare {
            op: CompareOp::ULt,
            width: Width::W32,
            dst,
            lhs,
            rhs,
        });
        self.builder.emit(Instr::Assume { condition });
        self.push(lhs, Width::W32);
        Ok(())
    }

    /// `Elements.java` makes the elements when they are read.
    fn any_objects(&mut self, ty: Name, name: &str) -> Linked<()> {
        let are_arguments = self.program.starts_at_main();
        if !are_arguments {
            self.rely_on(&format!("the elements of `{name}` are not null, and share no object"))?;
        }
        self.input(name.into(), ty, InputSource::Parameter)?;
        self.push_value(self.program.literal(name));
        self.push_int(are_arguments.into());
        let signature = "([Ljava/lang/Object;Ljava/lang/String;Z)[Ljava/lang/Object;";
        self.invoke_static("allpaths/model/Elements", "defer", signature)
    }

    fn any_constant(&mut self, class: &Class, name: &str) -> Linked<()> {
        self.invoke_static(class.name, "values", format!("()[L{};", class.name).leak())?;
        self.duplicate(1, 0)?;
        self.array_length()?;
        self.any_index(format!("{name}.ordinal()"))?;
        self.get_element(REFERENCE, false)
    }
}
