//! Describes a value that the program does not control, so that a counterexample can name and print
//! it.

use crate::{Format, Width};
use allpaths_smt::concrete;
use std::sync::Arc;

/// How to read a value's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Signed(Width),
    Unsigned(Width),
    Character { width: Width, signed: bool },
    Float(Format),
}

impl Scalar {
    pub fn width(self) -> Width {
        match self {
            Scalar::Bool => Width::W1,
            Scalar::Signed(width) | Scalar::Unsigned(width) | Scalar::Character { width, .. } => {
                width
            }
            Scalar::Float(format) => format.width(),
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::Signed(_) | Scalar::Character { signed: true, .. })
    }

    /// The value as the source would write it.
    pub fn literal(self, bits: u128) -> String {
        match self {
            Scalar::Bool => (bits != 0).to_string(),
            Scalar::Character { .. } if (0x20..0x7f).contains(&bits) => {
                format!("'{}'", self.escaped(bits))
            }
            Scalar::Float(Format::Single) => format!("{:?}", f32::from_bits(bits as u32)),
            Scalar::Float(format) => {
                format!(
                    "{:?}",
                    f64::from_bits(concrete::float_to_float(format, Format::Double, bits) as u64)
                )
            }
            _ if self.is_signed() => self.width().signed(bits).to_string(),
            _ => bits.to_string(),
        }
    }

    /// The value within a string literal. Octal for bytes, since C's hexadecimal escapes swallow a
    /// digit that follows.
    pub fn escaped(self, bits: u128) -> String {
        match u8::try_from(bits) {
            Ok(byte @ (b' '..=b'~' | b'\n' | b'\r' | b'\t')) => byte.escape_ascii().to_string(),
            Ok(byte) if self.width() == Width::W8 => format!("\\{byte:03o}"),
            _ => format!("\\u{bits:04x}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InputSource {
    /// A `nondet` function or a harness's header.
    Requested,
    /// A parameter of the entry function.
    Parameter,
    /// Whether an allocation fails: true means that it does.
    AllocationFailure,
    /// A variable or memory that was read before it was written.
    Indeterminate,
    /// An object's address or identity hash.
    Address,
    /// A clock, a file, a random number.
    Environment,
    /// Whether another request to the environment fails, such as opening a file. It does unless the
    /// input is 0.
    EnvironmentFailure,
    /// What an abstract or an invariant leaves open. The real code may always choose alike, so it
    /// leads out of no loop.
    Choice,
    /// Whether a run covers the case that its name states, of those that a contract is checked in.
    Case,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InputInfo {
    /// The variable that receives it, or else the call that reads it.
    pub name: Arc<str>,
    pub scalar: Scalar,
    pub source: InputSource,
}
