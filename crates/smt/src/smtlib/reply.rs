//! Reads what a solver prints for `(check-sat)` and one `(get-value ...)` of bit-vectors.

use rustc_hash::FxHashMap;

use crate::Term;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Sat(FxHashMap<Term, u128>),
    Unsat,
    /// Anything else, an error before the answer included: the solver may have skipped a command.
    Unknown,
}

pub(crate) fn read(output: &str) -> Reply {
    let mut lines =
        output.lines().map(str::trim).skip_while(|line| matches!(*line, "" | "success"));
    match lines.next() {
        Some("unsat") => Reply::Unsat,
        Some("sat") => {
            let words = lines
                .flat_map(|line| line.split(['(', ')', ' ', '\t']))
                .filter(|word| !word.is_empty());
            Reply::Sat(values(words))
        }
        _ => Reply::Unknown,
    }
}

/// As many as can be read. Whether they are enough is for evaluation to say.
fn values<'a>(mut words: impl Iterator<Item = &'a str>) -> FxHashMap<Term, u128> {
    let pair = || {
        let term = Term::from_index(words.next()?.strip_prefix('t')?.parse().ok()?);
        let value = match words.next()? {
            "_" => {
                words.next()?.strip_prefix("bv")?.parse().ok().filter(|_| words.next().is_some())?
            }
            word if let Some(digits) = word.strip_prefix("#x") => {
                u128::from_str_radix(digits, 16).ok()?
            }
            word => u128::from_str_radix(word.strip_prefix("#b")?, 2).ok()?,
        };
        Some((term, value))
    };
    std::iter::from_fn(pair).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_value_is_read() {
        let expected =
            [(2, 255), (3, 5), (4, 9)].map(|(index, value)| (Term::from_index(index), value));
        let reply = read("success\r\nsat\r\n((t2 #xff)\n (t3 #b101) (t4 (_ bv9 32)))\n");
        assert_eq!(reply, Reply::Sat(expected.into_iter().collect()));
    }

    #[test]
    fn an_answer_counts_only_if_it_comes_first() {
        assert_eq!(read("unsat\n(error \"no model\")"), Reply::Unsat);
        for output in ["(error \"unknown sort\")\nunsat", "unsatisfied", "unknown", ""] {
            assert_eq!(read(output), Reply::Unknown);
        }
    }
}
