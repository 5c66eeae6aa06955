//! What holds for any input and any oracle, on seeded random ones.

use std::hash::{DefaultHasher, Hash, Hasher};

use allpaths_reduce::{Completion, Search, Strategy, Workspace};
use fastrand::Rng;

use crate::{STRATEGIES, is_subsequence};

/// Needs a random subsequence of `input`, and refuses a random share of the candidates that have
/// it.
fn erratic_oracle<'i>(random: &mut Rng, input: &'i [u8]) -> impl Fn(&[u8]) -> bool + use<'i> {
    let (density, refusals) = (random.f32().powi(2), random.u64(0..4));
    let needed: Vec<u8> = input.iter().copied().filter(|_| random.f32() < density).collect();
    move |candidate| {
        let mut hasher = DefaultHasher::new();
        candidate.hash(&mut hasher);
        candidate == input
            || (is_subsequence(&needed, candidate) && hasher.finish() % 4 >= refusals)
    }
}

#[test]
fn the_result_is_an_interesting_subsequence_within_budget_and_minimal_when_it_says_so() {
    let mut workspace = Workspace::new([0; 2 * 60]);
    for seed in 0..2_000 {
        let mut random = Rng::with_seed(seed);
        let input: Vec<u8> = (0..random.usize(..=60)).map(|_| random.u8(..8)).collect();
        let oracle = erratic_oracle(&mut random, &input);
        let budget = if random.bool() { random.u64(1..100) } else { u64::MAX };
        for strategy in STRATEGIES {
            let (mut calls, mut accepted) = (0, 0);
            let counting = |candidate: &[u8]| {
                calls += 1;
                accepted += u64::from(oracle(candidate));
                oracle(candidate)
            };
            let reduced = workspace.reduce(&input, strategy, budget, counting).unwrap();
            let (result, case) = (reduced.elements, format!("seed {seed}, {strategy:?}"));

            assert!(oracle(result) && is_subsequence(result, &input), "{case}");
            assert_eq!((reduced.attempts, reduced.reductions), (calls, accepted - 1), "{case}");
            assert!(calls <= budget, "{case}");
            let can_lose = |at| oracle(&[&result[..at], &result[at + 1..]].concat());
            match reduced.completion {
                Completion::OneMinimal => assert!(!(0..result.len()).any(can_lose), "{case}"),
                Completion::BudgetExhausted => assert_eq!(calls, budget, "{case}"),
            }
        }
    }
}

#[test]
fn fast_takes_about_k_log_n_over_k_attempts() {
    for (n, k) in [(1_000, 10), (100_000, 50), (100_000, 200), (1_000, 1_000)] {
        let mut input: Vec<bool> = (0..n).map(|at| at < k).collect();
        Rng::with_seed(0).shuffle(&mut input);
        let keeps_all =
            |candidate: &[bool]| candidate.iter().filter(|&&needed| needed).count() == k;
        let mut workspace = Workspace::new(vec![false; 2 * n]);
        let reduced = workspace.reduce(&input, Strategy::Fast, u64::MAX, keeps_all).unwrap();

        assert_eq!(reduced.elements.len(), k);
        let bound = k as f64 * ((n as f64 / k as f64).log2() + 4.0);
        assert!(reduced.attempts as f64 <= bound, "{} attempts for {k} of {n}", reduced.attempts);
    }
}

#[test]
fn the_longest_sequence_does_not_overflow() {
    for strategy in STRATEGIES {
        for mut needed in [0, usize::MAX / 3, usize::MAX - 1] {
            let (mut len, mut search) = (usize::MAX, Search::new(strategy, usize::MAX));
            while let Some(cut) = search.cut() {
                search.record(!cut.contains(&needed));
                if !cut.contains(&needed) {
                    len -= cut.len();
                    needed -= if cut.start < needed { cut.len() } else { 0 };
                }
            }
            assert_eq!((len, needed), (1, 0));
        }
    }
}
