//! Verifies one function. That takes a second search if a loop's invariant may be to blame.

use crate::{
    load::{Entries, load_method},
    outcome::{Cause, Outcome, Verdict},
};
use allpaths_c::{Functions, Loops};
use allpaths_frontend::InputError;
use allpaths_machine::{Counterexample, Language, Reason, ViolationKind};
use allpaths_search::{self as search, Report};

/// Also gives how the loops were treated. `search` is told the same, since a search that runs the
/// loops is only a second opinion, and gets less time.
pub fn check(
    entries: &mut Entries,
    index: usize,
    search: impl Fn(&dyn Language, Loops) -> Report,
) -> (Outcome, Loops) {
    let outcome = match entries {
        Entries::C(functions) => return check_c(functions, index, search),
        Entries::Java { config, methods } => match load_method(config, &methods[index]) {
            Ok(program) => outcome_of(search(&program, Loops::Cut)),
            Err(InputError::Invalid(cause)) => Outcome::unknown(Reason::Unsupported(cause)),
            Err(_) => Outcome::unknown(Reason::Interrupted),
        },
        Entries::Tests { suite, enabled, .. } => match suite.program(enabled[index]) {
            Ok(program) => outcome_of(search(&program, Loops::Cut)),
            Err(cause) => Outcome::unknown(Reason::Unsupported(cause)),
        },
    };
    (outcome, Loops::Cut)
}

fn check_c(
    functions: &mut Functions,
    index: usize,
    search: impl Fn(&dyn Language, Loops) -> Report,
) -> (Outcome, Loops) {
    let run_loops = |functions: &mut Functions| {
        outcome_of(search(functions.select(index, Loops::Run), Loops::Run))
    };
    let program = functions.select(index, Loops::Cut);
    let mut report = search(program, Loops::Cut);
    if let search::Verdict::Violation(found) = &mut report.verdict
        && program.has_cut_loop()
    {
        // The path began in a state that an invariant allows, which need not be one that the loop
        // reaches.
        let real = run_loops(functions);
        if real.verdict == Verdict::Violation {
            return (real, Loops::Run);
        }
        found.iter_mut().for_each(|found| blame_invariant(found, real.is_safe()));
        return (outcome_of(report), Loops::Cut);
    }
    let outcome = outcome_of(report);
    if (outcome.is_safe() || outcome.reason(Cause::Vacuous).is_some())
        && let Some(error) = program.unsatisfied_setup()
    {
        return (Outcome::unknown(Reason::BadInput(error)), Loops::Cut);
    }
    if outcome.verdict == Verdict::Unknown && program.doubts_a_loop() {
        // The usual proofs know more ways in which a loop ends, or hangs.
        let real = run_loops(functions);
        if real.verdict != Verdict::Unknown {
            return (real, Loops::Run);
        }
    }
    (outcome, Loops::Cut)
}

fn outcome_of(mut report: Report) -> Outcome {
    // A place would set one function's assumption apart from another's, and go stale in the cache.
    for assumption in &mut report.assumptions {
        assumption.first_needed_at = None;
    }
    if let search::Verdict::Unknown(undecided) = &mut report.verdict {
        let is_bounded = matches!(undecided.gaps[0].reason, Reason::Bounded(_));
        // Where an annotation could not be followed, that is why nothing replayed.
        undecided.gaps.sort_by_key(|gap| match gap.reason {
            Reason::Precondition(..) => 0,
            Reason::Bounded(_) if is_bounded => 0,
            Reason::Unsupported(_) => 1,
            _ => 2,
        });
    }
    report.into()
}

fn blame_invariant(found: &mut Counterexample, is_certain: bool) {
    let verdict = if is_certain {
        "No concrete run shows this: a loop's invariant is too weak"
    } else {
        "No concrete run was found that shows this: a loop's invariant may be too weak"
    };
    found.message = format!("{}. {verdict}", found.message);
    (found.kind, found.rule, found.detail) = (ViolationKind::CONTRACT, None, None);
}
