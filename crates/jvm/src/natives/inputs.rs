//! Strings and arrays that are inputs.

use super::call::{NOTHING, give};
use crate::{
    descriptor::{self, Name, STRING},
    ids::{Body, Kind, Wanted},
    program::{Alphabet, Call, Model},
};
use allpaths_frontend::Property;
use allpaths_ir::{BinaryOp, CompareOp, InputInfo, InputSource, ObjectId, Value, Width};
use allpaths_machine::{Effect, Given, LENGTH, Measure, Step, Stop};
use std::sync::Arc;

/// Each byte of an element that has not been made yet. Nothing lies at the address that four of
/// them give.
const UNMADE_BYTE: u64 = 0xFF;
pub(crate) const UNMADE: Value = Value::int(descriptor::REFERENCE, u32::MAX as u64);
/// The longest string of any characters. The sum of two such lengths is still the length of an
/// array.
const LONGEST: u64 = (1 << 30) - 2;
/// From about here on, whether a JVM can encode or join a string depends on how it holds the
/// characters.
const LONGEST_REPLAYED: u64 = 1 << 28;
/// Takes the place of a character that the source of a string cannot give.
const FILLER: u16 = b'a' as u16;

impl Alphabet {
    fn has(self, point: char) -> bool {
        !matches!((self, point), (Alphabet::Line, '\n' | '\r') | (Alphabet::Name, '\0'))
    }
}

pub(super) fn model(name: &str) -> Option<Model> {
    Some(match name {
        "markUnmade" => |call| {
            let id = call.machine.referent(call.arguments[0])?;
            let size = call.machine.size_of(id)?;
            call.machine
                .fill_at(id, Value::int(Width::W64, 0), Value::int(Width::W8, UNMADE_BYTE), size)
                .and(NOTHING)
        },
        "fillWithInput" => |call| {
            let (name, class) = (call.text(0)?.into(), call.class_of(call.arguments[1])?);
            let element = descriptor::primitive(&call.program.classes.name(class)[1..]);
            let scalar = element.ok_or_else(|| Stop::internal("no array of numbers"))?.scalar;
            let id = call.machine.referent(call.arguments[1])?;
            let info = InputInfo { name, scalar, source: InputSource::Environment };
            call.machine.fill_with_input(id, &info).and(NOTHING)
        },
        "inputArgument" => |call| {
            let name = call.element_name()?;
            call.input(name.into(), STRING, InputSource::Parameter, Alphabet::Name)
        },
        "makeElement" => |call| {
            let [name, ty] = [call.element_name()?, call.text(2)?].map(|it| call.program.text(&it));
            let element = Wanted { name, ty, kind: Kind::Element, depth: 1 };
            Ok(Effect::Call(call.program.function_id(Body::Maker(element)), Vec::new()))
        },
        _ => return None,
    })
}

impl Call<'_, '_> {
    fn element_name(&mut self) -> Step<String> {
        Ok(format!("{}[{}]", self.text(0)?, self.arguments[1].bits()))
    }

    /// A length, and then that many elements. An array of objects gets only its length.
    pub(super) fn input(
        &mut self,
        name: Arc<str>,
        ty: Name,
        source: InputSource,
        alphabet: Alphabet,
    ) -> Step<Effect> {
        let (is_string, is_default) = (ty == STRING, self.program.property == Property::Default);
        let (class, element, suffix) =
            if is_string { ("[B", "C", "()") } else { (ty, &ty[1..], "") };
        let scalar = descriptor::primitive(element).map(|primitive| primitive.scalar);

        let alphabet = if is_default { alphabet } else { Alphabet::Any };
        // Linux bounds the arguments more tightly.
        if source != InputSource::Parameter || !self.program.starts_at_main() {
            self.machine
                .note_assumption("strings, and arrays that are inputs, are shorter than 2^30");
        }
        let info =
            InputInfo { name: format!("{name}.length{suffix}").into(), scalar: LENGTH, source };
        let measure = Measure::length(&name, if is_string { "characters" } else { "elements" });
        let length = self.machine.input_length(&info, &measure)?;
        let length = self.machine.resize(length, Width::W32, false)?;
        if is_default {
            self.machine
                .compare_with(CompareOp::ULe, length, LONGEST)
                .and_then(|fits| self.machine.assume(fits))?;
            if is_string && length.as_number().is_some_and(|length| length > LONGEST_REPLAYED) {
                return Err(Stop::unsupported("an input string of more than 2^28 characters"));
            }
        }
        let elements = self.machine.binary_with(BinaryOp::Shl, length, is_string.into())?;
        let id = self.allocate_array(self.program.classes.id(class), elements);
        if let Some(scalar) = scalar {
            self.machine.fill_with_input(id, &InputInfo { name, scalar, source })?;
        }
        let array = self.machine.pointer_to(id);
        if !is_string {
            return give(array);
        }
        if alphabet != Alphabet::Any && self.machine.is_concrete() {
            self.keep_to(alphabet, id)?;
        }
        let maker = if alphabet == Alphabet::Name { "ofName" } else { "ofInput" };
        Ok(self.program.model_call(
            "allpaths/model/Text",
            maker,
            "([BI)Ljava/lang/String;",
            vec![array, length],
        ))
    }

    /// A search allows any characters. A concrete run, and so a counterexample, has only those that
    /// can really come.
    fn keep_to(&mut self, alphabet: Alphabet, id: ObjectId) -> Step<()> {
        let bytes = self.known_bytes(self.machine.pointer_to(id))?;
        let bytes = bytes
            .ok_or_else(|| Stop::unsupported("a text from outside of more than 2^23 characters"))?;
        let given = bytes.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair));
        let mut units = Vec::new();
        for decoded in char::decode_utf16(given.clone()) {
            match decoded {
                Ok(point) if alphabet.has(point) => units.extend(&*point.encode_utf16(&mut [0; 2])),
                _ => units.push(FILLER),
            }
        }
        if given.eq(units.iter().copied()) {
            return Ok(());
        }
        let bytes: Vec<u8> = units.iter().flat_map(|unit: &u16| unit.to_le_bytes()).collect();
        self.machine.object_mut(id)?.initialise_bytes(0, &bytes);
        if let Some(input) =
            self.machine.mode.inputs_read.as_mut().and_then(|inputs| inputs.last_mut())
        {
            let nonzero = (0..)
                .zip(&units)
                .filter(|(_, unit)| **unit != 0)
                .map(|(at, unit)| (at, (*unit).into()));
            input.given =
                Given::Elements { length: units.len() as u64, nonzero: nonzero.collect() };
        }
        Ok(())
    }
}
