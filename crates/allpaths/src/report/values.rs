//! Writes inputs as the source would.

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

fn elements(element: Scalar, length: u64, nonzero: &[(u64, u128)]) -> String {
    if length > LONGEST_LITERAL {
        let listed =
            nonzero.iter().map(|(index, bits)| format!("[{index}] = {}, ", element.literal(*bits)));
        return format!("{{{}0 in the rest of {length}}}", listed.collect::<String>());
    }
    let all = (0..length)
        .map(|index| nonzero.iter().find(|entry| entry.0 == index).map_or(0, |entry| entry.1));
    if element.width() == Width::W8 || matches!(element, Scalar::Character { .. }) {
        format!("\"{}\"", all.map(|bits| element.escaped(bits)).collect::<String>())
    } else {
        format!("{{{}}}", all.map(|bits| element.literal(bits)).collect::<Vec<_>>().join(", "))
    }
}
