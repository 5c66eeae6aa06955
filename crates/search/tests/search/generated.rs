//! No search contradicts running a generated program on all of its inputs.

use crate::{Answer, answer};
use allpaths_machine::{Given, Leaks, Stop, Tape};
use allpaths_search::{Technique::*, run_concretely};
use allpaths_toy::{INPUT_VALUES, INPUTS, Toy, generate};

const PROGRAMS: u64 = 120;

fn is_safe(toy: &Toy) -> bool {
    let mut machine = toy.machine();
    (0..INPUT_VALUES.pow(INPUTS as u32)).all(|run| {
        let digit = |place| Given::Scalar((run / INPUT_VALUES.pow(place) % INPUT_VALUES).into());
        let tape: Tape = (0..INPUTS as u32).map(digit).collect();
        matches!(run_concretely(&mut machine, tape, u64::MAX).stop, Some(Stop::Exit))
    })
}

/// Gives how many programs were proved, and how many were refuted.
fn settled_without(without: &[allpaths_search::Technique]) -> (u64, u64) {
    let (mut proved, mut refuted) = (0, 0);
    for seed in 0..PROGRAMS {
        let source = generate(seed);
        let mut toy = Toy::new(&source);
        toy.rules.leaks = Leaks::Lost;
        match answer(&toy, without, 20) {
            Answer::Safe => {
                assert!(is_safe(&toy), "{source}");
                proved += 1;
            }
            Answer::Violation(_) => {
                assert!(!is_safe(&toy), "{source}");
                refuted += 1;
            }
            Answer::Unknown => {}
        }
    }
    (proved, refuted)
}

#[test]
fn the_plain_search_is_right() {
    let (proved, refuted) = settled_without(&[Merging, Generalising, Guessing]);
    assert!(proved > PROGRAMS / 5 && refuted > PROGRAMS / 5, "{proved} and {refuted}");
}

#[test]
fn merging_is_right() {
    let (proved, refuted) = settled_without(&[PlainSearch, Generalising, Guessing]);
    assert!(proved > PROGRAMS / 5 && refuted > PROGRAMS / 5, "{proved} and {refuted}");
}

#[test]
fn invariants_are_right() {
    let (proved, _) = settled_without(&[PlainSearch, Merging, Guessing]);
    assert!(proved > PROGRAMS / 5, "{proved}");
}
