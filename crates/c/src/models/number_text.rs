//! Between floating values and their digits, for `printf` and `strtod`. The library's C handles
//! signs and padding.

use super::output::known_bytes;
use allpaths_ir::{BinaryOp, CompareOp, Format, Value, Width};
use allpaths_machine::{Machine, Step};

/// Writes the digits of a finite `double` that is not negative, and gives their count.
pub(super) fn format(
    machine: &mut Machine,
    buffer: Value,
    number: Value,
    how: [Value; 3],
) -> Step<Value> {
    let mut pin = |value| machine.pin(value, "a floating value that is formatted");
    let (number, [conversion, precision, is_alternative]) =
        (f64::from_bits(pin(number)?), how.map(pin));
    let (conversion, precision) = (conversion? as u8, usize::try_from(precision? as i32).ok());
    let mut text = digits(number, conversion.to_ascii_lowercase(), precision, is_alternative? != 0);
    if conversion.is_ascii_uppercase() {
        text.make_ascii_uppercase();
    }
    for (offset, byte) in (0..).zip(text.bytes()) {
        let address = machine.binary_with(BinaryOp::Add, buffer, offset)?;
        machine.store(address, Value::int(Width::W8, byte.into()))?;
    }
    Ok(Value::int(Width::W32, text.len() as u64))
}

fn digits(number: f64, conversion: u8, precision: Option<usize>, is_alternative: bool) -> String {
    let scientific = |decimals: usize| {
        let text = format!("{number:.decimals$e}");
        let (mantissa, exponent) = text.split_once('e').expect("the format has an exponent");
        (mantissa.to_owned(), exponent.parse::<i64>().expect("the exponent is a number"))
    };
    let with_exponent =
        |(mantissa, exponent): (String, i64)| (mantissa, format!("e{exponent:+03}"));
    let decimals = precision.unwrap_or(6);
    let (mut mantissa, suffix) = match conversion {
        b'f' => (format!("{number:.decimals$}"), String::new()),
        b'e' => with_exponent(scientific(decimals)),
        b'a' => hexadecimal(number, precision),
        _ => match (decimals.max(1) as i64, scientific(decimals.max(1) - 1)) {
            (significant, (_, exponent)) if (-4..significant).contains(&exponent) => {
                (format!("{number:.*}", (significant - 1 - exponent) as usize), String::new())
            }
            (_, parts) => with_exponent(parts),
        },
    };
    let is_trimmed =
        conversion == b'g' && !is_alternative || conversion == b'a' && precision.is_none();
    if is_trimmed && mantissa.contains('.') {
        mantissa.truncate(mantissa.trim_end_matches('0').trim_end_matches('.').len());
    }
    if is_alternative && !mantissa.contains('.') {
        mantissa.push('.');
    }
    mantissa + &suffix
}

fn hexadecimal(number: f64, precision: Option<usize>) -> (String, String) {
    const DIGITS: usize = 13;
    let (biased, fraction) = ((number.to_bits() >> 52) as i64, number.to_bits() & ((1 << 52) - 1));
    let exponent = if number == 0.0 { 0 } else { biased.max(1) - 1023 };
    let (wanted, kept) = (precision.unwrap_or(DIGITS), precision.unwrap_or(DIGITS).min(DIGITS));
    let significand = (fraction | u64::from(biased != 0) << 52) as f64;
    let rounded = (significand / 16f64.powi((DIGITS - kept) as i32)).round_ties_even() as u64;
    let mut mantissa = format!("{rounded:0width$x}", width = kept + 1) + &"0".repeat(wanted - kept);
    if wanted > 0 {
        mantissa.insert(1, '.');
    }
    (mantissa, format!("p{exponent:+}"))
}

/// The value of decimal digits with an optional point and exponent. For symbolic ones, any that is
/// not negative.
pub(super) fn parse(
    machine: &mut Machine,
    format: Format,
    text: Value,
    length: Value,
) -> Step<Value> {
    let encode = |text: &str| match format {
        Format::Single => text.parse::<f32>().map(|number| number.to_bits().into()),
        _ => text.parse::<f64>().map(f64::to_bits),
    };
    let encode = |text: &str| {
        Value::int(format.width(), encode(text).expect("the library has checked the syntax"))
    };
    if let Some(bytes) = known_bytes(machine, text, length)? {
        return Ok(encode(&String::from_utf8_lossy(&bytes)));
    }
    let number = machine.unknown(format.width());
    let is_in_range = machine.compare(CompareOp::ULe, number, encode("inf"))?;
    machine.assume(is_in_range)?;
    Ok(number)
}

#[cfg(test)]
mod tests {
    use super::digits;

    #[test]
    fn digits_are_those_of_printf() {
        let cases = [
            (2.5, b'f', Some(0), "2"),
            (1234.5678, b'e', None, "1.234568e+03"),
            (100000.0, b'g', None, "100000"),
            (1e6, b'g', None, "1e+06"),
            (0.0001, b'g', Some(15), "0.0001"),
            (0.0, b'g', None, "0"),
            (1.5, b'a', None, "1.8p+0"),
            (0.1, b'a', Some(2), "1.9ap-4"),
        ];
        for (number, conversion, precision, expected) in cases {
            assert_eq!(digits(number, conversion, precision, false), expected);
        }
    }
}
