//! What both formats state: the program that was verified, and the calls that gave its inputs.

use crate::{
    inputs::Inputs,
    load::{self, SourceLanguage},
    property,
};
use allpaths_ir::{Format, InputSource, Scalar};
use allpaths_machine::{Given, NamedInput, Position};
use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use std::{collections::BTreeMap, path::PathBuf, time::SystemTime};

const NONDET: &str = "__VERIFIER_nondet_";

/// What was verified.
pub struct Task {
    pub language: SourceLanguage,
    /// With their contents, in the order given.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub specification: &'static str,
    pub is_32_bit: bool,
    pub time: String,
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A call of a `__VERIFIER_nondet_` function, and what it returned.
pub struct Nondet<'a> {
    pub function: &'a str,
    pub closing_parenthesis: Position,
    /// What follows `\result`.
    pub constraint: String,
}

impl Task {
    pub fn read(inputs: &Inputs) -> Result<Task> {
        let (language, files) = load::identify(inputs)?;
        let read = |file: PathBuf| {
            let text =
                std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            anyhow::Ok((file, text))
        };
        Ok(Task {
            language,
            files: files.into_iter().map(read).collect::<Result<_>>()?,
            specification: property::specification(inputs.property.unwrap_or_default()),
            is_32_bit: language == SourceLanguage::C
                && crate::threads::c_files(inputs)?.target.pointer_bits() == 32,
            time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        })
    }

    /// The calls that gave the inputs of a C program. One that a macro hides is left out, and its
    /// value left open.
    pub fn nondet_calls<'a>(&'a self, inputs: &[NamedInput]) -> Vec<Nondet<'a>> {
        let lines: BTreeMap<_, Vec<_>> = self
            .files
            .iter()
            .map(|(file, text)| (file, text.split(|byte| *byte == b'\n').collect()))
            .collect();
        let call = |input: &NamedInput| {
            let (Given::Scalar(bits), InputSource::Requested) = (&input.given, input.source) else {
                return None;
            };
            let Position { file, line, column } = &input.position;
            let line = lines.get(file)?.get(line.checked_sub(1)? as usize)?;
            let (before, rest) = line.split_at_checked(column.checked_sub(1)? as usize)?;
            let call =
                std::str::from_utf8(&rest[..rest.iter().position(|byte| *byte == b')')?]).ok()?;
            // With more brackets, or inside a string, that parenthesis may not be the call's.
            let is_plain = |arguments: &str| {
                !arguments.contains('(') && arguments.matches('"').count().is_multiple_of(2)
            };
            let function =
                call.split_once('(').filter(|(_, arguments)| is_plain(arguments))?.0.trim_end();
            let type_name = function.strip_prefix(NONDET)?;
            let is_number = type_name != "pointer"
                && type_name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let column =
                (String::from_utf8_lossy(before).chars().count() + call.chars().count() + 1) as u32;
            is_number.then(|| Nondet {
                function,
                closing_parenthesis: Position { column, ..input.position.clone() },
                constraint: c_constraint(input.scalar, *bits),
            })
        };
        inputs.iter().filter_map(call).collect()
    }
}

/// C has no literal for the least integer, for one of 128 bits, or for a float that is not finite.
fn c_constraint(scalar: Scalar, bits: u128) -> String {
    let width = scalar.width();
    let long = if width.bits() > 32 { "LL" } else { "" };
    match scalar {
        Scalar::Float(format) => {
            let (literal, suffix) =
                (scalar.literal(bits), if format == Format::Single { "f" } else { "" });
            let greatest = if format == Format::Single { f64::from(f32::MAX) } else { f64::MAX };
            match literal.as_str() {
                "NaN" => "!= 0".to_owned(),
                "inf" => format!("> {greatest:e}"),
                "-inf" => format!("< -{greatest:e}"),
                _ => format!("== {literal}{suffix}"),
            }
        }
        _ if width.bits() > 64 && bits > u64::MAX.into() => "!= 0".to_owned(),
        _ if !scalar.is_signed() || width.bits() > 64 => {
            format!("== {bits}{}{long}", if width.bits() >= 32 { "U" } else { "" })
        }
        _ if bits == width.sign_bit() && width.bits() >= 32 => {
            format!("== (-{}{long} - 1)", bits - 1)
        }
        _ => format!("== {}{long}", width.signed(bits)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use allpaths_ir::Width;

    #[test]
    fn values_without_a_literal_are_still_constant_expressions() {
        let single = Scalar::Float(Format::Single);
        assert_eq!(c_constraint(Scalar::Signed(Width::W32), 1 << 31), "== (-2147483647 - 1)");
        assert_eq!(
            c_constraint(Scalar::Unsigned(Width::W64), u64::MAX.into()),
            "== 18446744073709551615ULL"
        );
        assert_eq!(
            c_constraint(Scalar::Character { width: Width::W8, signed: true }, 0xff),
            "== -1"
        );
        assert_eq!(c_constraint(single, 0.1_f32.to_bits().into()), "== 0.1f");
        assert_eq!(c_constraint(single, f32::INFINITY.to_bits().into()), "> 3.4028234663852886e38");
    }
}
