//! The exact strategy against its reference runs.

use allpaths_reduce::{Completion, Error, Strategy, Workspace};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::is_subsequence;

#[derive(Deserialize)]
struct Vector {
    input: String,
    oracle: Oracle,
    argument: String,
    max_attempts: u64,
    candidates: Option<Vec<String>>,
    #[serde(flatten)]
    outcome: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Oracle {
    Contains,
    Equals,
    MinLength,
    Subsequence,
    OddLengthContaining,
    BalancedContaining,
}

impl Oracle {
    fn accepts(&self, candidate: &str, argument: &str) -> bool {
        match self {
            Self::Contains => candidate.contains(argument),
            Self::Equals => candidate == argument,
            Self::MinLength => candidate.len() >= argument.parse().unwrap(),
            Self::Subsequence => is_subsequence(argument.as_bytes(), candidate.as_bytes()),
            Self::OddLengthContaining => candidate.len() % 2 == 1 && candidate.contains(argument),
            Self::BalancedContaining => is_balanced(candidate) && candidate.contains(argument),
        }
    }
}

fn is_balanced(text: &str) -> bool {
    let depth = text.chars().try_fold(0_usize, |depth, char| match char {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0)
}

#[test]
fn exact_matches_every_vector() {
    let lines: Vec<_> = include_str!("vectors.jsonl").lines().collect();
    assert_eq!(lines.len(), 82);
    let mut workspace = Workspace::new([0; 2 * 128]);
    for line in lines {
        let vector: Vector = serde_json::from_str(line).unwrap();
        let mut candidates = Vec::new();
        let result = workspace.reduce(
            vector.input.as_bytes(),
            Strategy::Exact,
            vector.max_attempts,
            |candidate| {
                let candidate = str::from_utf8(candidate).unwrap();
                candidates.push(candidate.to_owned());
                vector.oracle.accepts(candidate, &vector.argument)
            },
        );
        let outcome = match result {
            Ok(reduced) => json!({
                "bytes": str::from_utf8(reduced.elements).unwrap(),
                "attempts": reduced.attempts,
                "reductions": reduced.reductions,
                "completion": match reduced.completion {
                    Completion::OneMinimal => "one_minimal",
                    Completion::BudgetExhausted => "budget_exhausted",
                },
            }),
            Err(Error::ZeroBudget) => json!({ "error": "attempt_budget_exhausted" }),
            Err(Error::NotInteresting) => json!({ "error": "initial_input_uninteresting" }),
            Err(error) => panic!("{error}: {line}"),
        };
        assert_eq!(outcome, Value::Object(vector.outcome), "{line}");
        if let Some(expected) = vector.candidates {
            assert_eq!(candidates, expected, "{line}");
        }
    }
}
