//! Inputs that grow step by step, so that a search without a proof still has a bound to report.

use super::Draft;
use crate::{
    ids::Native,
    tree::{Expr, Repr},
};
use allpaths_ir::{InputInfo, InputSource, Scalar, Width};
use allpaths_machine::{Bound, Measure};

impl Draft<'_> {
    /// How many `unit`s, such as `bytes`, the input `name` has: any number of so many bits, as a
    /// `size_t`.
    pub fn any_length(&mut self, name: &str, unit: &str, bits: u32, source: InputSource) -> Expr {
        let (what, width) = (if unit == "bytes" { "size" } else { "length" }, Width::new(bits));
        let info = InputInfo {
            name: format!("the {what} of {name}").into(),
            scalar: Scalar::Unsigned(width),
            source,
        };
        let native = Native::AnyLength(info, Measure::length(name, unit));
        self.native(native, Vec::new(), Repr::unsigned(width)).convert(self.size())
    }

    /// The size in bytes that a harness gives its input `name`. Unless it is a constant, it grows
    /// as any length does.
    pub(super) fn as_length(&mut self, name: &str, size: Expr) -> Expr {
        if size.as_constant().is_some() {
            return size;
        }
        let mut steps = Vec::new();
        let size = self.keep(&mut steps, size);
        let native = Native::BoundLength(Measure::length(name, "bytes"));
        steps.push(self.native(native, vec![size.clone()], Repr::Void));
        size.after(steps)
    }

    /// An input that is true if there is one more of `name`, which is a plural such as
    /// `earlier calls`.
    pub fn goes_on(&mut self, name: &str, source: InputSource) -> Expr {
        let counted = self.native(Native::OneMore(Measure::count(name)), Vec::new(), Repr::Void);
        let asks = self.input(&format!("more {name}"), Repr::TRUTH, source);
        asks.and(Expr::truth(true).after(vec![counted]))
    }

    /// A path that comes here rules out SAFE, since the runs with more than `most` of `name` are
    /// left out. It does not rule out a bounded result.
    pub fn limit(&mut self, name: &str, most: u64) -> Expr {
        let limit = Bound { measure: Measure::count(name), most };
        self.native(Native::Limit(limit), Vec::new(), Repr::Void)
    }
}
