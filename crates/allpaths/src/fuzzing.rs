//! The parsers that the targets in `fuzz/` call. No part of the API.

use crate::{outcome::Outcome, property, report};

pub fn property(text: &str) {
    let _ = property::property_stated(text);
}

/// What can be read can be shown.
pub fn result(bytes: &[u8]) {
    if let Ok(outcome) = Outcome::read(bytes) {
        outcome.to_json();
        report::text(&outcome);
    }
}
