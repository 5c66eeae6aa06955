//! The bounded search claims no more than it has shown, and a limit never gives SAFE.

use crate::report;
use allpaths_machine::Reason;
use allpaths_search::{Control, Options, Technique, Verdict, verify};
use allpaths_toy::Toy;

fn verdict(source: &str, without: &[Technique]) -> Verdict {
    let options =
        Options { switched_off: without.to_vec(), budget: Some(100), ..Options::default() };
    report(&Toy::new(source), &options).verdict
}

/// The bounds that the verdict states, as text.
fn bounds(verdict: &Verdict) -> Vec<String> {
    let Verdict::Unknown(undecided) = verdict else { panic!("{verdict:?}") };
    let Reason::Bounded(bounds) = &undecided.gaps[0].reason else { panic!("{verdict:?}") };
    bounds.iter().map(ToString::to_string).collect()
}

/// A path that comes here is given up, so it must lie beyond the bounds.
const GAP: &str = "stuck(0);";

#[test]
fn a_bound_is_the_last_one_without_a_gap() {
    for without in [&[][..], &[Technique::Merging], &[Technique::LoopStateMatching]] {
        let by_length = format!("fn main() {{ if length(0) == 13 {{ {GAP} }} }}");
        assert_eq!(bounds(&verdict(&by_length, without)), ["12 words of input"]);
        let by_rounds = format!(
            "fn main() {{ let n = 0; while choice() {{ more(0); n = n + 1; if n == 3 {{ {GAP} }} }} }}"
        );
        assert_eq!(bounds(&verdict(&by_rounds, without)), ["2 rounds"]);
    }
}

#[test]
fn a_state_is_explored_again_by_a_path_with_more_rounds_left() {
    // Both sides come to the second loop in the same state, and the one that has used two rounds
    // comes first.
    let source = format!(
        "fn main() {{
            if choice() {{ more(0); more(0); }} else {{ if choice() {{ print(); }} }}
            let n = 0;
            while choice() {{ more(0); n = n + 1; if n == 3 {{ {GAP} }} }}
        }}"
    );
    assert_eq!(bounds(&verdict(&source, &[Technique::Merging])), ["2 rounds"]);
}

#[test]
fn counting_does_not_keep_a_loop_from_closing() {
    let source = "fn main() { let n = 0; while choice() { more(0); n = (n + 1) & 3; } }";
    let exact = [Technique::Generalising, Technique::Bounding];
    assert!(matches!(verdict(source, &exact), Verdict::Safe(_)));
}

#[test]
fn a_limit_turns_every_kind_of_proof_into_a_bound() {
    let by_matching = "fn main() { if choice() { limit(1); } }";
    let by_invariant = "fn main() {
        let n = input(); let i = 0; limit(1);
        while i < n { i = i + 1; } assert(i >= 0);
    }";
    for source in [by_matching, by_invariant] {
        let verdict = verdict(source, &[]);
        assert!(verdict.is_proved_within_limits());
        assert_eq!(bounds(&verdict), ["1 handle"]);
    }
    assert!(matches!(verdict("fn main() { if 0 == 1 { limit(1); } }", &[]), Verdict::Safe(_)));
}

#[test]
fn the_bound_can_be_had_without_waiting_for_the_report() {
    let toy = Toy::new(&format!("fn main() {{ if length(0) == 4 {{ {GAP} }} }}"));
    let control = Control::default();
    verify(&toy, &Options::default(), &control, drop);
    assert_eq!(bounds(&control.interim_report().verdict), ["3 words of input"]);
}
