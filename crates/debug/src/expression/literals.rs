//! Numbers and characters, with the types that the language gives them.

use super::evaluate::Evaluator;
use crate::inspect::{INT, Item};
use allpaths_ir::{Format, Scalar, Width};

impl Evaluator<'_, '_, '_> {
    /// It is a `char`, so that it is shown as one. C's `int` has the same value, unless a `char`
    /// cannot hold the code.
    pub fn character(&mut self, code: u32) -> Option<Item> {
        let scalar = self.at.scalar_named("char").unwrap_or(INT);
        (u128::from(code) <= scalar.width().mask()).then(|| self.constant(scalar, code.into()))
    }

    pub fn literal(&mut self, text: &str) -> Option<Item> {
        let text = text.to_lowercase().replace('_', "");
        let digits = text.trim_end_matches(['u', 'l']);
        let (digits, suffix, radix) = match (digits.get(..2), &text[digits.len()..]) {
            (Some("0x"), suffix) => (&digits[2..], suffix, 16),
            (Some("0b"), suffix) => (&digits[2..], suffix, 2),
            _ if let Some(single) = digits.strip_suffix('f') => {
                return Some(self.constant(
                    Scalar::Float(Format::Single),
                    single.parse::<f32>().ok()?.to_bits().into(),
                ));
            }
            // A `long double` has digits that no parser here keeps.
            (_, suffix) if digits.contains(['.', 'e', 'd']) && !suffix.is_empty() => return None,
            _ if digits.contains(['.', 'e', 'd']) => {
                let double = digits.trim_end_matches('d').parse::<f64>().ok()?;
                return Some(self.constant(Scalar::Float(Format::Double), double.to_bits().into()));
            }
            (_, suffix) => (digits, suffix, if digits.starts_with('0') { 8 } else { 10 }),
        };
        let bits = u128::from(u64::from_str_radix(digits, radix).ok()?);
        // The first type that holds it (C17 6.4.4.1p5). Java reads bits that do not fit as a
        // negative number.
        let long = self.at.scalar_named("long")?.width();
        let least = [Width::W32, long, Width::W64][suffix.matches('l').count().min(2)];
        let types = [least, Width::W64]
            .into_iter()
            .flat_map(|width| [Scalar::Signed(width), Scalar::Unsigned(width)]);
        let mut fitting = types.filter(|ty| match ty {
            Scalar::Signed(width) => bits < width.sign_bit() && !suffix.contains('u'),
            _ => {
                bits <= ty.width().mask()
                    && (radix != 10 || suffix.contains('u') || ty.width() == Width::W64)
            }
        });
        let scalar = fitting.next()?;
        Some(
            self.constant(
                if self.is_java() { Scalar::Signed(scalar.width()) } else { scalar },
                bits,
            ),
        )
    }
}
