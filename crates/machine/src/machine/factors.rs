//! Case splits that keep wide products linear.
//!
//! Code that computes sizes tests `count * size` for overflow, where `size` often has a few values
//! and `count` any. The solver needs a whole multiplier for that. With a path for each `size`, the
//! test is a range of `count`.

use super::context::Machine;
use crate::Step;
use allpaths_ir::{Value, Width};

/// A factor with at most this many values gets a path for each.
const FEW_VALUES: u128 = 8;
/// Unless the other factor has more than this many, the product is easy as it is.
const MANY_VALUES: u128 = 1 << 16;

impl Machine<'_> {
    /// The operands of a test for overflow or of a division. May fork.
    pub(super) fn split_factors(&mut self, lhs: Value, rhs: Value) -> Step<(Value, Value)> {
        self.with_constant_factor(lhs, rhs, FEW_VALUES)
    }

    /// The operands of a product, with a constant for one that has only one value on this path.
    pub(super) fn known_factors(&mut self, lhs: Value, rhs: Value) -> Step<(Value, Value)> {
        self.with_constant_factor(lhs, rhs, 1)
    }

    fn with_constant_factor(&mut self, lhs: Value, rhs: Value, most: u128) -> Step<(Value, Value)> {
        let is_symbol = |value: Value| {
            value.term().is_some()
                && value.object().is_none()
                && value.indeterminate_mask().is_none()
        };
        if lhs.width() != Width::W64 || !is_symbol(lhs) || !is_symbol(rhs) {
            return Ok((lhs, rhs));
        }
        let (left, right) = (self.count_values(lhs)?, self.count_values(rhs)?);
        let is_worth_it = |few, many| few == 1 || (few <= most && many > MANY_VALUES);
        if is_worth_it(right, left) {
            return Ok((lhs, Value::int(Width::W64, self.concretise(rhs)?)));
        }
        if is_worth_it(left, right) {
            return Ok((Value::int(Width::W64, self.concretise(lhs)?), rhs));
        }
        Ok((lhs, rhs))
    }

    fn count_values(&mut self, value: Value) -> Step<u128> {
        let (least, greatest) = self.bounds(value)?.unsigned;
        Ok(greatest.saturating_sub(least) + 1)
    }
}
