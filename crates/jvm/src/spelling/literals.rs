//! Literals that javac reads back to the same bits.

use std::collections::BTreeMap;

/// A longer run of one character is written with `repeat`.
const LONGEST_RUN: u64 = 12;
/// A constant has at most 65,535 bytes (JVMS 4.4.7), and javac joins those that it can.
const LONGEST_PIECE: usize = 20_000;

pub(super) fn number(ty: &str, bits: u64) -> String {
    match ty {
        "Z" => (bits != 0).to_string(),
        "B" => format!("(byte) {}", bits as i8),
        "S" => format!("(short) {}", bits as i16),
        "C" => format!("'{}'", escaped(bits as u16, '\'')),
        "J" => format!("{}L", bits as i64),
        "F" => match f32::from_bits(bits as u32) {
            value if value.is_finite() => format!("{value:?}f"),
            value => special("Float", value.into(), bits == 0x7fc0_0000)
                .unwrap_or_else(|| format!("Float.intBitsToFloat({:#x})", bits as u32)),
        },
        "D" => match f64::from_bits(bits) {
            value if value.is_finite() => format!("{value:?}"),
            value => special("Double", value, bits == 0x7ff8 << 48)
                .unwrap_or_else(|| format!("Double.longBitsToDouble({bits:#x}L)")),
        },
        _ => (bits as i32).to_string(),
    }
}

fn special(class: &str, value: f64, is_usual_nan: bool) -> Option<String> {
    let name = match value {
        f64::INFINITY => "POSITIVE_INFINITY",
        f64::NEG_INFINITY => "NEGATIVE_INFINITY",
        _ => is_usual_nan.then_some("NaN")?,
    };
    Some(format!("{class}.{name}"))
}

/// `\u000a` would end the line, so the units below a space are written in octal.
fn escaped(unit: u16, quote: char) -> String {
    match char::from_u32(unit.into()).filter(char::is_ascii) {
        Some('\n') => "\\n".into(),
        Some('\t') => "\\t".into(),
        Some('\r') => "\\r".into(),
        Some(own) if own == quote || own == '\\' => format!("\\{own}"),
        Some(own @ ' '..='~') => own.into(),
        Some(_) => format!("\\{unit:03o}"),
        None => format!("\\u{unit:04x}"),
    }
}

/// An expression for the string that has these units, and zeros elsewhere.
pub(super) fn string(length: u64, nonzero: &BTreeMap<u64, u64>) -> String {
    let (mut runs, mut end) = (Vec::<(u16, u64)>::new(), 0);
    for (&at, &unit) in nonzero.iter().chain([(&length, &0)]) {
        for (unit, count) in [(0, at - end), (unit as u16, u64::from(at < length))] {
            match runs.last_mut() {
                Some(last) if last.0 == unit => last.1 += count,
                _ => runs.extend((count > 0).then_some((unit, count))),
            }
        }
        end = at + 1;
    }
    let (mut pieces, mut text) = (Vec::new(), String::new());
    for (unit, count) in runs {
        if count > LONGEST_RUN {
            pieces.extend((!text.is_empty()).then(|| format!("\"{}\"", std::mem::take(&mut text))));
            pieces.push(format!("\"{}\".repeat({count})", escaped(unit, '"')));
            continue;
        }
        text += &escaped(unit, '"').repeat(count as usize);
        if text.len() > LONGEST_PIECE {
            pieces.push(format!("\"{}\".toString()", std::mem::take(&mut text)));
        }
    }
    pieces.extend((!text.is_empty() || pieces.is_empty()).then(|| format!("\"{text}\"")));
    pieces.join(" + ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_keeps_its_units() {
        let units = [(0, 10), (2, u64::from(b'"')), (3, 0xd800)].into();
        assert_eq!(string(4, &units), r#""\n\000\"\ud800""#);
        assert_eq!(string(0, &BTreeMap::new()), r#""""#);
        assert_eq!(string(21, &[(20, 97)].into()), r#""\000".repeat(20) + "a""#);
    }

    #[test]
    fn a_number_has_its_type() {
        assert_eq!(
            [number("B", 255), number("J", 1), number("C", 39)],
            ["(byte) -1", "1L", r"'\''"]
        );
        assert_eq!(number("D", (-0.0_f64).to_bits()), "-0.0");
        assert_eq!(number("F", 0x7fc0_0001), "Float.intBitsToFloat(0x7fc00001)");
    }
}
