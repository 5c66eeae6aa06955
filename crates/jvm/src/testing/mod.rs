//! Finds the tests among the input classes, and works out what their frameworks would do to run
//! each.
//!
//! The frameworks' engines never run, though their assertions do. So an annotation of a framework
//! is either known here, or makes its tests UNKNOWN.

mod annotations;
mod csv;
mod discover;
mod hierarchy;
mod jazzer;
mod jqwik;
mod junit4;
mod jupiter;
mod libraries;
mod plan;
mod sources;

pub(crate) use discover::discover;
pub(crate) use hierarchy::Test;
pub(crate) use libraries::is_library;
pub(crate) use plan::{
    Argument, Call, Constant, Domain, Expectation, Invocations, Plan, Source, Step,
};

use crate::classes::{Classes, Linked};
use hierarchy::Kind;

/// Fails if something about the test is not understood.
pub(crate) fn plan(classes: &Classes, test: &Test) -> Linked<Plan> {
    let (kind, case) = test.case(classes)?;
    match kind {
        Kind::JUnit3 => junit4::plan_test_case(&case),
        Kind::JUnit4 => junit4::plan(&case),
        Kind::Jupiter => jupiter::plan(&case),
        Kind::Property => jqwik::plan(&case),
        Kind::FuzzTest => jazzer::plan_fuzz_test(&case),
        Kind::FuzzTarget => jazzer::plan_target(&case),
    }
}
