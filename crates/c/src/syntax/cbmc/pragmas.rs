//! `#pragma CPROVER check`, which switches checks on or off for a stretch of the source.

use crate::syntax::contract::word;
use allpaths_machine::ViolationKind;
use rucc_base::Interner;
use rucc_diag::{BytePos, Span};
use rucc_lex::{PpToken, Punct};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A kind, and whether it is checked.
type Switch = (ViolationKind, bool);

/// The switches that hold at each token that has any.
#[derive(Default)]
pub struct Pragmas(FxHashMap<BytePos, Arc<[Switch]>>);

impl Pragmas {
    pub fn new(tokens: &[PpToken], names: &Interner) -> Pragmas {
        let (mut switched, mut pushed) = (FxHashMap::default(), Vec::new());
        let mut current: Arc<[Switch]> = Arc::default();
        for (index, token) in tokens.iter().enumerate() {
            if !current.is_empty() {
                switched.insert(token.span.lo, current.clone());
            }
            if token.punct() != Some(Punct::Hash) {
                continue;
            }
            let line: Vec<_> =
                tokens[index + 1..].iter().take(5).map(|it| word(names, it)).collect();
            match line.strip_prefix(&["pragma", "CPROVER", "check"]) {
                Some(["push", ..]) => pushed.push(current.clone()),
                Some(["pop", ..]) => current = pushed.pop().unwrap_or_default(),
                Some([verb @ ("enable" | "disable"), check]) => {
                    let switch = kind_of(check.trim_matches('"')).map(|it| (it, *verb == "enable"));
                    current = current.iter().copied().chain(switch).collect();
                }
                _ => {}
            }
        }
        Pragmas(switched)
    }

    /// Whether the check is on where the span starts, if a pragma says.
    pub fn at(&self, span: Span, kind: ViolationKind) -> Option<bool> {
        self.0.get(&span.lo)?.iter().rfind(|switch| switch.0 == kind).map(|switch| switch.1)
    }
}

fn kind_of(check: &str) -> Option<ViolationKind> {
    Some(match check {
        "conversion" => ViolationKind::NARROWING,
        "pointer" => ViolationKind::INVALID_POINTER,
        "pointer-overflow" => ViolationKind::POINTER_OVERFLOW,
        "signed-overflow" => ViolationKind::OVERFLOW,
        "unsigned-overflow" => ViolationKind::UNSIGNED_WRAP,
        _ => return None,
    })
}
