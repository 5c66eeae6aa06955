//! The functions of `StrictMath`: its very bits on numbers, and an opaque term on symbols.

use super::call::give;
use crate::{program::Call, strict::StrictFunction};
use allpaths_ir::{Value, Width};
use allpaths_machine::{Effect, Step};

impl Call<'_, '_> {
    pub(super) fn strict(&mut self, function: &StrictFunction) -> Step<Effect> {
        let [x, y] = [0, 1].map(|index| self.arguments[index]);
        if let (Some(x), Some(y), Some(compute)) = (x.as_number(), y.as_number(), function.compute)
        {
            return give(Value::int(
                Width::W64,
                compute(f64::from_bits(x), f64::from_bits(y)).to_bits(),
            ));
        }
        let arguments = [self.machine.term(x)?, self.machine.term(y)?];
        give(Value::symbolic(
            Width::W64,
            self.machine.terms.opaque(function.name, &arguments, Width::W64),
        ))
    }
}
