//! The tree of paths says how each one has really ended.

use crate::report;
use allpaths_machine::ExternalSolver;
use allpaths_search::{Ending, Options, Technique::*};
use allpaths_toy::Toy;
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

/// Leaves the first query undecided, so that both sides of its branch are taken, and refutes the
/// rest.
#[derive(Debug, Default)]
struct SlowToRefute(AtomicBool);

impl ExternalSolver for SlowToRefute {
    fn run(&self, _: &str, _: Duration) -> Option<String> {
        self.0.swap(true, Relaxed).then(|| "unsat\n".to_owned())
    }
}

#[test]
fn a_refuted_path_is_no_violation_even_after_one_was_found() {
    // The number is a prime.
    let toy = Toy::new(
        "fn main() {
        assert(choice());
        let x = (input() & 32767) + 2; let y = (input() & 32767) + 2;
        assert(x * y != 536870909);
    }",
    );
    let options = Options {
        keep_going: true,
        surveys: true,
        switched_off: vec![Guessing, Merging, Generalising],
        solver: Some(Arc::new(SlowToRefute::default())),
        ..Options::default()
    };
    let paths = report(&toy, &options).survey.unwrap().paths;
    let count = |ending| paths.iter().filter(|path| path.ending == ending).count();
    assert_eq!((paths.len(), count(Ending::Infeasible)), (3, 1), "{paths:?}");
}
