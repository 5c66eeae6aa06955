//! An input of a violation.

use super::location::Location;
use allpaths_ir::InputSource;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    #[serde(with = "SourceName")]
    pub source: InputSource,
    pub location: Location,
    #[serde(rename = "type")]
    pub ty: InputType,
    /// In bits, of the value or of each element.
    pub width: u32,
    #[serde(flatten)]
    pub value: Value,
    /// The value as the source would write it.
    pub text: String,
    /// How often in a row the run read this value here.
    pub times: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "InputSource", rename_all = "kebab-case")]
enum SourceName {
    Requested,
    Parameter,
    AllocationFailure,
    Indeterminate,
    Address,
    Environment,
    Case,
    // A counterexample reports these two as `Environment` and `Requested`.
    EnvironmentFailure,
    Choice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum InputType {
    Bool,
    Signed,
    Unsigned,
    Character,
    Float,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "an input must have `bits`, or `length` and `elements`")]
pub enum Value {
    Scalar {
        bits: Bits,
    },
    /// Has the elements that are not zero, by their indices.
    Block {
        length: u64,
        elements: Vec<(u64, Bits)>,
    },
}

/// Written as a hexadecimal string, since many readers of JSON round a number to 53 bits.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Bits(pub u128);

impl From<Bits> for String {
    fn from(bits: Bits) -> String {
        format!("{:#x}", bits.0)
    }
}

impl TryFrom<String> for Bits {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Bits, &'static str> {
        let bits = text.strip_prefix("0x").and_then(|digits| u128::from_str_radix(digits, 16).ok());
        bits.map(Bits).ok_or("expected a hexadecimal number")
    }
}

impl Input {
    /// Whether its width is one that a value can have, and holds its bits.
    pub(super) fn is_consistent(&self) -> bool {
        let fits = |bits: &Bits| u128::BITS - bits.0.leading_zeros() <= self.width;
        let holds_value = match &self.value {
            Value::Scalar { bits } => fits(bits),
            Value::Block { elements, .. } => elements.iter().all(|(_, bits)| fits(bits)),
        };
        (1..=u128::BITS).contains(&self.width) && holds_value
    }
}
