//! Memory and errors.

use allpaths_reduce::{Error, Strategy, Workspace};

use crate::{STRATEGIES, is_subsequence};

#[test]
#[cfg(feature = "alloc")]
fn only_making_the_workspace_allocates() {
    let input: Vec<u8> = (0..=255).cycle().take(2_000).collect();
    for strategy in STRATEGIES {
        let mut workspace = None;
        let making =
            allocation_counter::measure(|| workspace = Some(Workspace::with_capacity(input.len())));
        let mut workspace = workspace.unwrap();
        let running = allocation_counter::measure(|| {
            let reduced = workspace
                .reduce(&input, strategy, u64::MAX, |bytes| is_subsequence(b"zebra", bytes));
            assert_eq!(reduced.unwrap().elements, b"zebra");
        });
        assert_eq!((making.count_total, running.count_total), (1, 0));
    }
}

#[test]
fn a_refused_run_touches_neither_memory_nor_oracle() {
    let mut memory = [7; 9];
    let mut workspace = Workspace::new(&mut memory[..]);
    let never = |_: &[u8]| unreachable!();
    assert_eq!(workspace.reduce(b"too long", Strategy::Exact, 0, never), Err(Error::ZeroBudget));
    assert_eq!(
        workspace.reduce(b"12345", Strategy::Exact, 1, never),
        Err(Error::InputTooLarge { len: 5, capacity: 4 })
    );
    assert_eq!(memory, [7; 9]);
}

#[test]
fn an_oracles_error_reaches_the_caller_and_the_workspace_serves_again() {
    let mut workspace = Workspace::new([0; 2 * 6]);
    for strategy in STRATEGIES {
        for failing_call in 1..=4 {
            let mut calls = 0;
            let result = workspace.try_reduce(b"abcdef", strategy, 99, |bytes| {
                calls += 1;
                if calls == failing_call { Err("broken") } else { Ok(bytes.contains(&b'c')) }
            });
            assert_eq!((result, calls), (Err(Error::Oracle("broken")), failing_call));

            let again =
                workspace.reduce(b"uvwxyz", strategy, 99, |bytes| is_subsequence(b"vy", bytes));
            assert_eq!(again.unwrap().elements, b"vy");
        }
    }
}
