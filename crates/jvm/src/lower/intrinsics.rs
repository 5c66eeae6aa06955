//! Calls that become instructions or natives on the spot: `Verifier`, `Engine`, and a few methods
//! of the JDK.

use super::{
    Lowering,
    calls::Dispatch,
    conditions::{Relation, Sides, Test},
};
use crate::{
    classes::{Linked, Member},
    client::limit,
    descriptor::{self, Name, OBJECT, REFERENCE},
    ids::Global,
    journal::Note,
    natives,
    program::{Alphabet, Native},
    strict::strict_function,
};
use allpaths_frontend::Property;
use allpaths_ir::{
    BinaryOp, CompareOp, FloatUnaryOp, InputInfo, InputSource, Instr, Scalar, Width,
};
use std::sync::Arc;

const VERIFIER: Name = "org/sosy_lab/sv_benchmarks/Verifier";
const CREATE_OBJECT: Member =
    Member::new("org/sosy_lab/sv_benchmarks/ObjectFactory", "createObject", "()Ljava/lang/Object;");
const ENGINE: Name = "allpaths/model/Engine";
const IS_TRUE: Test = Test(Relation::Ne, Sides::Zero);

impl Lowering<'_> {
    /// Tells whether the call was one of these.
    pub(super) fn intrinsic(
        &mut self,
        dispatch: Dispatch,
        member: Member,
        arguments: usize,
    ) -> Linked<bool> {
        let Member { class, name, descriptor } = member;
        let (result, is_static) = (descriptor::result(descriptor), dispatch == Dispatch::Static);
        match (class, name) {
            (VERIFIER | ENGINE, "assume") if descriptor == "(Z)V" => self.assume()?,
            (VERIFIER, "nondetObject") if is_static && arguments == 2 => {
                self.keep_top_at(self.below(2)?);
                self.invoke(Dispatch::Virtual, CREATE_OBJECT)?;
            }
            (VERIFIER, _) if name.starts_with("nondet") && is_static => {
                if arguments > 0
                    || (descriptor::primitive(result).is_none() && result != descriptor::STRING)
                {
                    self.unsupported(format!("{member} is not supported"), arguments, result)?;
                } else {
                    let name =
                        self.destination.map_or_else(|| format!("{name}()").into(), Arc::from);
                    self.input(name, result, InputSource::Requested)?;
                }
            }
            (ENGINE, _) => self.engine(name, arguments, result)?,
            ("java/lang/Math" | "java/lang/StrictMath", _) => return self.math(name, descriptor),
            ("java/lang/Float", "floatToRawIntBits" | "intBitsToFloat") => {}
            ("java/lang/Double", "doubleToRawLongBits" | "longBitsToDouble") => {}
            ("java/lang/Object", "<init>") => self.pop::<1>().map(drop)?,
            ("java/lang/Class", "desiredAssertionStatus") => self.engine("isUsers", 1, result)?,
            ("java/lang/invoke/VarHandle", _) if !is_static && is_access_mode(name) => {
                self.access_handle(member)?
            }
            ("java/lang/invoke/MethodHandle", _) => {
                self.unsupported("a method handle", arguments, result)?
            }
            // No class can override these.
            (_, "getClass") if !is_static && descriptor == "()Ljava/lang/Class;" => {
                self.engine("classOf", 1, result)?
            }
            (_, "notify" | "notifyAll") if !is_static && descriptor == "()V" => {
                match self.monitor {
                    Some(monitor) => self.push(monitor, REFERENCE),
                    None => self.push_null(),
                }
                self.invoke_static(
                    "allpaths/model/Bytecodes",
                    "notify",
                    "(Ljava/lang/Object;Ljava/lang/Object;)V",
                )?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn assume(&mut self) -> Linked<()> {
        self.truth(IS_TRUE).map(|condition| self.builder.emit(Instr::Assume { condition }))
    }

    /// Pushes any value of a primitive type, of an array, or of `String`.
    pub(super) fn input(
        &mut self,
        name: Arc<str>,
        descriptor: Name,
        source: InputSource,
    ) -> Linked<()> {
        let Some(primitive) = descriptor::primitive(descriptor) else {
            return self.call_native(
                Native::Input { name, descriptor, source, alphabet: Alphabet::Any },
                0,
                OBJECT,
            );
        };
        let width = descriptor::width(descriptor);
        let input = self.builder.input(InputInfo { name, scalar: primitive.scalar, source });
        self.produce(width, |dst| Instr::Input { dst, width, input });
        Ok(())
    }

    /// The methods of `Engine.java`.
    pub(super) fn engine(&mut self, name: Name, arguments: usize, result: Name) -> Linked<()> {
        match name {
            "select" => {
                let (width, [then, otherwise]) = (self.top()?.width, self.pop()?);
                let condition = self.truth(IS_TRUE)?;
                self.produce(width, |dst| Instr::Select { dst, condition, then, otherwise });
            }
            "isBelow" => {
                let [lhs, rhs] = self.pop()?;
                let truth = self.compute(|dst| Instr::Compare {
                    op: CompareOp::ULt,
                    width: Width::W32,
                    dst,
                    lhs,
                    rhs,
                });
                self.push_boolean(truth);
            }
            "length" => self.array_length()?,
            "getChar" => {
                self.unit_address()?;
                let [pointer] = self.pop()?;
                self.produce(Width::W16, |dst| Instr::Load {
                    dst,
                    width: Width::W16,
                    raw: false,
                    pointer,
                    offset: 0,
                });
                self.resize(Width::W32, false)?;
            }
            "putChar" => {
                self.resize(Width::W16, false)?;
                let first = self.below(3)?;
                self.stack[first..].rotate_right(1);
                self.unit_address()?;
                let [value, pointer] = self.pop()?;
                self.builder.emit(Instr::Store { width: Width::W16, pointer, offset: 0, value });
            }
            "strict" => {
                let function = self.take_literal(3)?;
                let found =
                    strict_function(&function).ok_or_else(|| self.malformed("no such function"))?;
                self.call_native(Native::Strict(found), 2, result)?;
            }
            "startElement" => self.call_native(Native::Note(Note::ElementStart), 0, result)?,
            "endElement" => self.call_native(Native::Note(Note::ElementEnd), 2, result)?,
            "noteText" => {
                let note = Note::Input { name: "", ty: descriptor::STRING };
                self.call_native(Native::Note(note), 0, result)?;
            }
            "limitChanges" => self.limit(limit::OTHER_CHANGES)?,
            "relyOn" => self.take_literal(1).and_then(|sentence| self.rely_on(&sentence))?,
            "isCompetition" => self.push_int((self.program.property != Property::Default).into()),
            "inputText" | "inputLine" | "inputName" => {
                let alphabet = match name {
                    "inputText" => Alphabet::Text,
                    "inputLine" => Alphabet::Line,
                    _ => Alphabet::Name,
                };
                let (name, source) = (self.take_literal(1)?.into(), InputSource::Environment);
                self.call_native(
                    Native::Input { name, descriptor: result, source, alphabet },
                    0,
                    result,
                )?;
            }
            "inputByte" => {
                let (name, source) = (self.take_literal(1)?.into(), InputSource::Environment);
                let scalar = Scalar::Character { width: Width::W8, signed: false };
                let input = self.builder.input(InputInfo { name, scalar, source });
                self.produce(Width::W32, |dst| Instr::Input { dst, width: Width::W32, input });
            }
            _ if name.starts_with("input") && arguments == 1 => {
                let label = self.take_literal(1)?;
                let source = match name {
                    "inputFailure" => InputSource::EnvironmentFailure,
                    "inputCase" => InputSource::Case,
                    _ => InputSource::Environment,
                };
                self.input(label.into(), result, source)?;
            }
            _ if name.starts_with("any") && arguments == 0 => {
                self.call_native(Native::Unknown(result), 0, result)?
            }
            _ => {
                let model = natives::model(name)
                    .ok_or_else(|| self.malformed("no such method of Engine"))?;
                self.call_native(Native::Model(model), arguments, result)?;
            }
        }
        Ok(())
    }

    pub(super) fn rely_on(&mut self, sentence: &str) -> Linked<()> {
        self.call_native(Native::RelyOn(sentence.into()), 0, "V")
    }

    /// Removes the first of `arguments` from the stack. It is a string literal.
    fn take_literal(&mut self, arguments: usize) -> Linked<String> {
        let entry = self.stack.remove(self.below(arguments)?);
        match self.builder.value_of(entry.operand).and_then(|value| self.program.global_at(value)) {
            Some(Global::Literal(units)) => Ok(String::from_utf16_lossy(&units)),
            _ => Err(self.malformed("a literal is needed")),
        }
    }

    /// From an array of bytes and the index of a UTF-16 unit, a pointer to the unit.
    fn unit_address(&mut self) -> Linked<()> {
        self.push_int(1);
        self.binary(BinaryOp::Shl)?;
        self.binary(BinaryOp::Add)
    }

    fn math(&mut self, name: &str, descriptor: &str) -> Linked<bool> {
        match (name, descriptor) {
            ("abs", "(F)F" | "(D)D") => self.float_unary(FloatUnaryOp::Abs)?,
            ("sqrt", _) => self.float_unary(FloatUnaryOp::Sqrt)?,
            ("floor", _) => self.float_unary(FloatUnaryOp::Floor)?,
            ("ceil", _) => self.float_unary(FloatUnaryOp::Ceil)?,
            ("rint", _) => self.float_unary(FloatUnaryOp::RoundEven)?,
            ("min", "(II)I" | "(JJ)J") => self.keep_first_if(Relation::Le)?,
            ("max", "(II)I" | "(JJ)J") => self.keep_first_if(Relation::Ge)?,
            ("abs", _) => {
                self.push_copy(self.below(1)?);
                self.negate()?;
                self.keep_first_if(Relation::Ge)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn keep_first_if(&mut self, relation: Relation) -> Linked<()> {
        let width = self.top()?.width;
        let condition = self.truth_of_top(Test(relation, Sides::Integers(width)))?;
        self.pop().map(|[then, otherwise]| {
            self.produce(width, |dst| Instr::Select { dst, condition, then, otherwise })
        })
    }

    /// The call's descriptor is whatever its arguments are (JVMS 2.9.3), so they are boxed for the
    /// model.
    fn access_handle(&mut self, member: Member) -> Linked<()> {
        let types: Vec<_> = descriptor::parameters(member.descriptor).collect();
        self.gather("[Ljava/lang/Object;", types.len(), |lowering, index| {
            lowering.adapt(types[index], OBJECT)
        })?;
        self.push_value(self.program.literal(member.name));
        let access = "(Ljava/lang/Object;[Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/Object;";
        self.invoke_static("allpaths/model/Handle", "access", access)?;
        self.adapt(OBJECT, descriptor::result(member.descriptor))
    }
}

fn is_access_mode(name: &str) -> bool {
    name != "getClass"
        && ["get", "set", "compareAnd", "weakCompareAnd"]
            .iter()
            .any(|start| name.starts_with(start))
}
