//! Whole reductions against oracles in memory.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use allpaths_reduce::{Strategy, Workspace};
use fastrand::Rng;

use super::Reduction;
use crate::candidate::Text;
use crate::passes::{EXACT, FAST, Pass};
use crate::syntax::Dialect;

/// The result, and every candidate in order.
fn reduce(
    input: &[u8],
    passes: &'static [Pass],
    oracle: impl Fn(&[u8]) -> bool,
) -> (Vec<u8>, Vec<Text>) {
    let mut state = Reduction::new(vec![Text::new(input.to_vec())], passes, Dialect::C);
    let mut tried = Vec::new();
    while let Some(candidate) = state.candidate() {
        let text = candidate.edited_text();
        assert!(text.len() < state.texts()[0].len());
        state = state.after(&candidate, oracle(&text));
        tried.push(text);
    }
    (state.texts()[0].to_vec(), tried)
}

#[track_caller]
fn check(input: &[u8], oracle: impl Fn(&[u8]) -> bool, expected: &[u8], most_tests: usize) {
    let (result, tried) = reduce(input, FAST, oracle);
    assert_eq!(result.escape_ascii().to_string(), expected.escape_ascii().to_string());
    let tests = tried.iter().collect::<HashSet<_>>().len();
    assert!(tests <= most_tests, "{tests} tests");
}

fn contains(text: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(text, part).is_some()
}

fn prose(random: &mut Rng, len: usize) -> Vec<u8> {
    let mut text = Vec::new();
    while text.len() < len {
        for words_left in (0..random.usize(6..=12)).rev() {
            text.extend((0..random.usize(3..=9)).map(|_| random.u8(b'a'..=b'z')));
            text.push(if words_left == 0 { b'\n' } else { b' ' });
        }
    }
    text
}

#[test]
fn any_text_ends_one_minimal() {
    let pieces: Vec<&str> = "(|)|[|]|{|}|,|;| |\n|\r\n|\n  |\"|'|\\|/*|*/|//|#|define |typedef \
                             |=|ab|long |12|é|\u{feff}|else "
        .split('|')
        .collect();
    for seed in 0..1_000 {
        let mut random = Rng::with_seed(seed);
        let input: String =
            (0..random.usize(..80)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let (shortest, odds) = (random.usize(..=input.len()), random.u64(1..40));
        let oracle = |text: &[u8]| {
            let mut hasher = DefaultHasher::new();
            text.hash(&mut hasher);
            text == input.as_bytes()
                || (text.len() >= shortest && hasher.finish().is_multiple_of(odds))
        };
        let (result, _) = reduce(input.as_bytes(), FAST, oracle);
        assert!(oracle(&result), "seed {seed}");
        assert!(
            (0..result.len()).all(|at| !oracle(&[&result[..at], &result[at + 1..]].concat())),
            "seed {seed}"
        );
    }
}

#[test]
fn exact_tries_what_the_library_tries() {
    let (input, oracle) = (b"prefix_ERR_suffix", |text: &[u8]| contains(text, b"ERR"));
    let mut expected = Vec::new();
    let recording = |text: &[u8]| {
        expected.push(Text::new(text.to_vec()));
        oracle(text)
    };
    Workspace::with_capacity(input.len())
        .reduce(input, Strategy::Exact, u64::MAX, recording)
        .unwrap();
    assert_eq!(reduce(input, EXACT, oracle).1, expected[1..]);
}

#[test]
fn a_marker_is_found_in_few_tests() {
    let (mut random, marker) = (Rng::with_seed(0), b"MARKER123456");
    let input =
        [prose(&mut random, 300_000), marker.to_vec(), prose(&mut random, 700_000)].concat();
    check(&input, |text| contains(text, marker), marker, 70);
}

#[test]
fn scattered_bytes_are_found_in_few_tests() {
    let mut random = Rng::with_seed(0);
    let mut input = prose(&mut random, 100_000);
    (0..50).for_each(|_| input[random.usize(..100_000)] = random.u8(b'A'..=b'Z'));
    let capitals =
        |text: &[u8]| text.iter().copied().filter(u8::is_ascii_uppercase).collect::<Vec<_>>();
    let expected = capitals(&input);
    check(&input, |text| capitals(text) == expected, &expected, 900);
}

#[test]
fn json_is_hoisted_and_stays_valid() {
    let input = br#"{"a": [1, {"b": null, "c": [[], {"x": "y", "key": 42, "z": [true]}]}, 3], "d": {"e": "f"}}"#;
    let oracle = |text: &[u8]| {
        serde_json::from_slice::<serde_json::Value>(text)
            .is_ok_and(|value| value.to_string().contains(r#""key":42"#))
    };
    check(input, oracle, br#"{"key":42}"#, 100);
}

#[test]
fn a_pass_that_does_not_pay_gives_way() {
    // In 8-byte records, no byte can go alone, and trying each would take 80,000 tests.
    let mut input = vec![0; 80_000];
    for (record, mark) in [(17, 1), (4_000, 2), (9_998, 3)] {
        input[8 * record..][..8].fill(mark);
    }
    let expected: Vec<u8> = (1..=3).flat_map(|mark| [mark; 8]).collect();
    let oracle = |text: &[u8]| {
        text.len().is_multiple_of(8) && text.iter().filter(|&&byte| byte != 0).eq(&expected)
    };
    check(&input, oracle, &expected, 500);
}
