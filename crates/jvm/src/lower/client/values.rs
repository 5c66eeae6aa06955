//! Makes any value of a type.

use crate::{
    classes::{Class, Code, Linked, Method, opcodes},
    client::{Coverage, Invocation, NULL, Source, Ways, limit, signature::erasure},
    descriptor::{self, Name, OBJECT, REFERENCE, STRING},
    ids::{Body, Kind, Wanted},
    journal::Note,
    load::Origin,
    lower::{Lowering, conditions::Test},
    program::Native,
};
use allpaths_ir::{Callee, CompareOp, InputSource, Instr, Width};
use cafebabe::bytecode::Opcode;

/// A bounded search starts with this many ways to make an object.
const USUAL_WAYS: usize = 4;

impl Lowering<'_> {
    /// Pushes those of a call. Their names start with `prefix`.
    pub(super) fn arguments(&mut self, call: &Invocation, prefix: &str, depth: u8) -> Linked<()> {
        let method = self.program.classes.method(call.member).ok();
        for (index, (&ty, erased)) in call.parameters.iter().zip(call.descriptors()).enumerate() {
            let own = method.map_or_else(|| call.member.name.into(), |it| it.parameter_name(index));
            let name = self.program.text(&format!("{prefix}{own}"));
            let wanted = Wanted { name, ty, kind: Kind::Argument, depth };
            // The JDK's tests for null are there to reject it.
            let users = method.filter(|it| it.origin == Origin::User);
            let may_be_null = users.is_some_and(|it| expects_null(it, it.parameter_slot(index)));
            if descriptor::primitive(erased).is_some() || ty.starts_with('=') {
                self.any_value(wanted)?;
            } else if self.defer(wanted)? {
                continue;
            } else if may_be_null {
                self.rely_on_argument(wanted, "shares no object with another parameter")?;
                self.any_value_or_null(wanted)?;
            } else {
                self.rely_on_argument(wanted, NOT_NULL)?;
                self.any_value(wanted)?;
            }
        }
        Ok(())
    }

    pub(super) fn rely_on_argument(&mut self, wanted: Wanted, clause: &str) -> Linked<()> {
        match wanted.depth {
            0 => self.rely_on(&format!("`{}` {clause}", wanted.name)),
            _ => self.rely_on(OTHER_ARGUMENTS),
        }
    }

    pub(super) fn any_value_or_null(&mut self, wanted: Wanted) -> Linked<()> {
        self.input(format!("{} == null", wanted.name).into(), "Z", InputSource::Parameter)?;
        self.either(|it| it.constant(NULL), |it| it.any_value(wanted))
    }

    pub(in crate::lower) fn any_value(&mut self, wanted: Wanted) -> Linked<()> {
        let Wanted { name, ty, .. } = wanted;
        if ty.starts_with('=') {
            return self.constant(ty);
        }
        if let Some(primitive) = descriptor::unboxed(descriptor::class_name(ty)) {
            self.any_value(Wanted { ty: primitive.descriptor, ..wanted })?;
            return self.adapt(primitive.descriptor, ty);
        }
        let element = ty.strip_prefix('[');
        if let Some(element) = element.filter(|it| descriptor::primitive(it).is_none()) {
            return self.any_array(name, element, self.program.text(&erasure(ty)));
        }
        if element.is_none() && ty != STRING && descriptor::primitive(ty).is_none() {
            return self.any_object(wanted);
        }
        self.input(name.into(), if ty == "[Z" { "[B" } else { ty }, InputSource::Parameter)?;
        self.note(Note::Input { name, ty })?;
        if ty == "[Z" {
            self.invoke_static("allpaths/model/Arguments", "booleans", "([B)[Z")?;
        } else if ty == STRING && self.program.classes.has_ages {
            // An earlier call may have kept it in a field.
            self.duplicate(1, 0)?;
            self.engine("compareByRole", 1, "V")?;
        }
        Ok(())
    }

    /// One that the catalog writes after `=`.
    fn constant(&mut self, ty: Name) -> Linked<()> {
        let text = &ty[1..];
        match text.parse() {
            Ok(number) => self.push_int(number),
            Err(_) if ty == NULL => self.push_null(),
            Err(_) => self.push_value(self.program.literal(text.trim_matches('"'))),
        }
        self.note(Note::Literal(text))
    }

    /// `Elements.java` makes the elements when they are read.
    pub(super) fn any_array(&mut self, name: Name, element: Name, array: Name) -> Linked<()> {
        let (program, are_arguments) = (self.program, self.program.starts_at_main());
        if !are_arguments {
            self.rely_on(&format!("the elements of `{name}` are not null, and share no object"))?;
        }
        self.input(name.into(), array, InputSource::Parameter)?;
        self.duplicate(1, 0)?;
        let erased = program.text(&erasure(element));
        self.call_native(Native::Note(Note::Array { name, element: erased }), 1, "V")?;
        self.push_value(program.literal(name));
        self.push_value(program.mirror(program.classes.id(descriptor::class_name(erased))));
        self.push_value(program.literal(element));
        self.push_int(are_arguments.into());
        self.invoke_static("allpaths/model/Elements", "defer", DEFER)
    }

    fn any_object(&mut self, wanted: Wanted) -> Linked<()> {
        let (program, erased) = (self.program, erasure(wanted.ty));
        let class = match program.classes.named(descriptor::class_name(&erased)) {
            Ok(class) if class.is_enum() => return self.any_constant(class, wanted.name),
            Ok(class) => class,
            Err(error) => return self.unsupported(error, 0, OBJECT),
        };
        let ways = match program.ways(wanted) {
            Ok(ways) => ways,
            Err(error) => return self.unsupported(error, 0, OBJECT),
        };
        let (name, class_name) = (wanted.name, descriptor::source_name(class.name));
        match ways.coverage {
            Coverage::All => {}
            Coverage::AllThatBehaveAlike => self.note_stand_ins(wanted, class, &ways)?,
            Coverage::Some if self.can_stand_for_any(class) => {
                let reason = format!("`{name}` to be a {class_name} that no known call makes");
                self.invoke_static("allpaths/model/Earlier", "skipsCalls", "()Z")?;
                return self.either(
                    |it| it.unconstructed(class, &reason),
                    |it| {
                        it.limit(limit::OTHER_ARGUMENTS).and_then(|()| it.any_way(wanted, &ways, 1))
                    },
                );
            }
            Coverage::Some => self.limit(limit::OTHER_ARGUMENTS)?,
        }
        self.any_way(wanted, &ways, 1)
    }

    /// Says which classes are taken for a wider type. A test for one of them limits the proof.
    fn note_stand_ins(&mut self, wanted: Wanted, class: &Class, ways: &Ways) -> Linked<()> {
        let made = ways.sources.iter().filter_map(Source::class);
        let made: Vec<_> = made.filter(|it| it != class.name).collect();
        if made.is_empty() {
            return Ok(());
        }
        for name in made.iter().filter(|it| it.starts_with("java/") && *it != "java/lang/String") {
            self.program.findings.stand_ins.push((self.program.classes.id(name), class.id));
        }
        let names: Vec<_> = made.iter().map(|it| descriptor::with_article(it)).collect();
        self.rely_on(&format!("`{}` behaves as {} does", wanted.name, names.join(" or ")))
    }

    /// The way at `from` or a later one, or else the first.
    fn any_way(&mut self, wanted: Wanted, ways: &Ways, from: usize) -> Linked<()> {
        let call = |this: &mut Self, index| {
            let body = Body::Way(wanted, index);
            this.call(Callee::Function(this.program.function_id(body)), 0, OBJECT)
        };
        let Some(source) = ways.sources.get(from) else {
            if !ways.sources.is_empty() {
                return call(self, 0);
            }
            let class = descriptor::source_name(descriptor::class_name(&erasure(wanted.ty)));
            let reason =
                format!("`{}`, a {class}, cannot be made from inputs: write a `main`", wanted.name);
            return self.unsupported(reason, 0, OBJECT);
        };
        self.ask(format!("{} {}", wanted.name, source.describe()))?;
        let chosen = |this: &mut Self| {
            if from >= USUAL_WAYS {
                this.call_native(Native::OneMore("unusual constructors"), 0, "V")?;
            }
            call(this, from)
        };
        self.either(chosen, |it| it.any_way(wanted, ways, from + 1))
    }

    fn any_constant(&mut self, class: &'static Class, name: &str) -> Linked<()> {
        self.invoke_static(
            class.name,
            "values",
            self.program.text(&format!("()[L{};", class.name)),
        )?;
        self.duplicate(1, 0)?;
        self.array_length()?;
        self.input(format!("{name}.ordinal()").into(), "I", InputSource::Parameter)?;
        let ([rhs, lhs], op) = (self.pop()?, CompareOp::ULt);
        let condition = self.compute(|dst| Instr::Compare { op, width: Width::W32, dst, lhs, rhs });
        self.builder.emit(Instr::Assume { condition });
        self.push(lhs, Width::W32);
        self.get_element(REFERENCE, false)?;
        self.note(Note::Constant(class))
    }
}

pub(super) const NOT_NULL: &str = "is not null, and shares no object with another parameter";
const OTHER_ARGUMENTS: &str =
    "the arguments of constructors and earlier calls are not null, unless those test for that";
const DEFER: Name = "([Ljava/lang/Object;Ljava/lang/String;Ljava/lang/Class;Ljava/lang/String;Z)\
                     [Ljava/lang/Object;";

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
