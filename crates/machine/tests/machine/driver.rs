//! The driver hands on every fork and gap.

use crate::{EMPTY, input};
use allpaths_ir::Width;
use allpaths_machine::{Machine, Offshoot, Path, Reason, Running, Setup, Stop};
use allpaths_toy::{Toy, generate};

/// How each path of the program ends, with its steps.
fn endings(mut machine: Machine) -> Vec<(bool, u64)> {
    let (mut waiting, mut endings) =
        (vec![Path { state: machine.initial_state(), extra: () }], Vec::new());
    while let Some(mut path) = waiting.pop() {
        let turn =
            machine.drive(&mut path, |running| running.run_past_heads(u64::MAX, |_| Ok(false)));
        let result = turn.settle(|_, offshoot| match offshoot {
            Offshoot::Fork(fork) => waiting.push(fork),
            Offshoot::Gap(reason, _) => panic!("{reason}"),
        });
        match result {
            Ok(_) => waiting.push(path),
            Err(stop) => endings.push((matches!(*stop, Stop::Exit), path.state.history.steps)),
        }
    }
    assert!(machine.has_lost_no_path());
    endings
}

#[test]
fn each_side_of_each_branch_is_handed_on() {
    let toy = Toy::new(
        "fn main() { let x = input(); if choice() { x = 0; } if x > 3 { assert(x != 9); } }",
    );
    let mut exits: Vec<_> = endings(toy.machine()).into_iter().map(|ending| ending.0).collect();
    exits.sort();
    assert_eq!(exits, [false, true, true, true]);
}

#[test]
fn the_fast_path_changes_no_path() {
    for seed in 0..40 {
        let toy = Toy::new(&generate(seed));
        let slow =
            Machine::new(&toy.program(), Setup { avoids_fast_path: true, ..Setup::default() });
        assert_eq!(endings(toy.machine()), endings(slow.unwrap()), "seed {seed}");
    }
}

#[test]
fn a_fork_has_the_extra_from_when_it_split_off() {
    let toy = Toy::new(EMPTY);
    let mut machine = toy.machine();
    let mut path = Path { state: machine.initial_state(), extra: 0 };
    let forks_twice = |running: &mut Running<u32>| {
        for _ in 0..2 {
            running.machine.fork();
            *running.parts().1 += 1;
        }
    };
    let mut extras = Vec::new();
    machine.drive(&mut path, forks_twice).settle(|_, offshoot| {
        let Offshoot::Fork(fork) = offshoot else { panic!("nothing leaves a gap") };
        extras.push(fork.extra);
    });
    assert_eq!((extras, path.extra), (vec![0, 1], 2));
}

#[test]
fn pinning_a_value_leaves_a_gap() {
    let toy = Toy::new(EMPTY);
    let (mut machine, mut gaps) = (toy.machine(), Vec::new());
    let turn = machine.drive_own(&mut (), |running| {
        let number = input(running.machine, Width::W8);
        running.machine.pin(number, "a number")
    });
    let pinned = turn.settle(|_, offshoot| {
        let Offshoot::Gap(reason, _) = offshoot else { panic!("nothing forks") };
        gaps.push(reason);
    });
    assert!(pinned.is_ok());
    assert_eq!(gaps, [Reason::Pinned("a number".to_owned())]);
}

#[test]
fn work_on_another_state_may_not_narrow_it() {
    let toy = Toy::new(EMPTY);
    let mut machine = toy.machine();
    let mut state = machine.initial_state();
    let decides = |machine: &mut Machine| {
        let bit = input(machine, Width::W1);
        machine.decide(bit)
    };
    assert!(machine.with_state(&mut state, decides).is_err());
    assert!(state.constraints.is_empty() && machine.has_lost_no_path());
}

#[test]
#[should_panic = "outside a turn"]
fn a_fork_outside_a_turn_is_not_passed_over() {
    let toy = Toy::new(EMPTY);
    let mut machine = toy.machine();
    machine.fork();
    machine.drive_own(&mut (), |_| ()).settle(|_, _| ());
}
