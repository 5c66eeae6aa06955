//! Writes inputs as the source would.

use super::input::{Input, Value};
use allpaths_ir::{InputSource, Scalar, Width};
use allpaths_machine::{Given, NamedInput};

/// A longer block shows only its elements that are not zero.
const LONGEST_LITERAL: u64 = 80;

pub fn input(input: &NamedInput) -> String {
    match (&input.given, input.source) {
        (Given::Scalar(0), InputSource::AllocationFailure) => "succeeds".to_owned(),
        (Given::Scalar(_), InputSource::AllocationFailure) => "fails".to_owned(),
        (Given::Scalar(bits), InputSource::Address) => format!("{bits:#x}"),
        (Given::Scalar(bits), _) => input.scalar.literal(*bits),
        (Given::Elements { length, nonzero }, _) => elements(input.scalar, *length, nonzero),
        (Given::Symbol(symbol, _), _) => format!("${}", symbol.0),
    }
}

/// Characters that were read one at a time, as one string.
pub fn characters(run: &[&Input]) -> String {
    let bits = |input: &Input| if let Value::Scalar { bits } = input.value { bits.0 } else { 0 };
    let length = run.len() as u64;
    if length > LONGEST_LITERAL {
        let nonzero = (0..).zip(run).filter(|(_, input)| bits(input) != 0);
        return sparse(length, nonzero.map(|(index, input)| (index, input.text.clone())));
    }
    let element = Scalar::Unsigned(Width::new(run[0].width));
    string(element, run.iter().map(|input| bits(input)))
}

fn elements(element: Scalar, length: u64, nonzero: &[(u64, u128)]) -> String {
    if length > LONGEST_LITERAL {
        return sparse(length, nonzero.iter().map(|&(index, bits)| (index, element.literal(bits))));
    }
    let all = (0..length)
        .map(|index| nonzero.iter().find(|entry| entry.0 == index).map_or(0, |entry| entry.1));
    if element.width() == Width::W8 || matches!(element, Scalar::Character { .. }) {
        return string(element, all);
    }
    format!("{{{}}}", all.map(|bits| element.literal(bits)).collect::<Vec<_>>().join(", "))
}

fn sparse(length: u64, nonzero: impl Iterator<Item = (u64, String)>) -> String {
    let listed: String = nonzero.map(|(index, text)| format!("[{index}] = {text}, ")).collect();
    format!("{{{listed}0 in the rest of {length}}}")
}

fn string(element: Scalar, characters: impl Iterator<Item = u128>) -> String {
    format!("\"{}\"", characters.map(|bits| element.escaped(bits)).collect::<String>())
}
