//! Covering a loop's states is no proof if the loop can hang.

use crate::{Answer, answer};
use allpaths_machine::ViolationKind;
use allpaths_search::Technique::{self, *};
use allpaths_toy::Toy;

const HANG: Answer = Answer::Violation(ViolationKind::HANG);

fn with_hangs(source: &str, without: &[Technique]) -> Answer {
    let mut toy = Toy::new(source);
    toy.rules.reports_hangs = true;
    answer(&toy, without, 100)
}

#[test]
fn the_checker_ranks_a_loop_that_ends_and_no_other() {
    let counts = |step| {
        format!("fn main() {{ let n = input(); let i = 0; while i < n {{ i = i + {step}; }} }}")
    };
    assert_eq!(with_hangs(&counts(1), &[PlainSearch, Guessing]), Answer::Safe);
    assert_eq!(with_hangs(&counts(0), &[PlainSearch, Guessing]), Answer::Unknown);
    assert_eq!(with_hangs(&counts(0), &[]), HANG);
}

#[test]
fn the_checker_accepts_an_endless_loop_only_if_it_is_in_touch_with_the_outside() {
    let counts = |body| {
        format!(
            "fn main() {{ spin(); print(); }}
            fn spin() {{ let i = 0; loop {{ i = i + 2; {body} }} }}"
        )
    };
    assert_eq!(
        with_hangs(&counts("if i == 7000 { print(); }"), &[PlainSearch, Guessing]),
        Answer::Safe
    );
    assert_eq!(with_hangs(&counts("assert(i != 7);"), &[PlainSearch, Guessing]), Answer::Unknown);
}

#[test]
fn each_trap_of_a_loop_is_judged() {
    let source = |is_quiet| {
        format!(
            "fn main() {{ spin(choice()); print(); }}
        fn spin(mode: i32) {{ loop {{ if mode != {is_quiet} {{ print(); }} }} }}"
        )
    };
    for is_quiet in 0..2 {
        assert_eq!(with_hangs(&source(is_quiet), &[Generalising, Merging, Guessing]), HANG);
    }
}
