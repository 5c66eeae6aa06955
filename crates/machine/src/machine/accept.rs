//! The findings that the user has accepted, and how a path goes on after one.

use super::Machine;
use crate::{Checks, Fault, Note, Position, State, Topic, Violation, ViolationKind};
use allpaths_ir::{Function, InputInfo, InputSource, Instr, Kind, Location, Reg, Scalar, Value};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const COMMENT: &str = "allpaths: ignore";

/// What makes two violations the same one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Defect {
    pub kind: ViolationKind,
    pub location: Location,
}

impl Defect {
    pub fn new(machine: &Machine, state: &State, violation: &Violation) -> Defect {
        let innermost = || machine.program.location(machine.program.user_site(&state.stack));
        Defect { kind: violation.kind, location: violation.location.unwrap_or_else(innermost) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Acceptance {
    CheckIsOff,
    Comment,
    Baseline,
    /// The search has reported it, and keeps going.
    Reported,
}

pub(crate) struct Accepted {
    checks: Checks,
    decided: FxHashMap<Defect, Option<Acceptance>>,
    /// Those that a path has met, by place and kind.
    met: BTreeMap<(Position, &'static str), String>,
    /// Whether a path has ended at a finding that it could have gone on from.
    pub has_cut_a_path_short: bool,
}

impl Accepted {
    pub fn new(checks: Checks) -> Accepted {
        Accepted {
            checks,
            decided: FxHashMap::default(),
            met: BTreeMap::new(),
            has_cut_a_path_short: false,
        }
    }

    /// False if it was accepted already.
    pub fn add_reported(&mut self, defect: Defect) -> bool {
        self.decided.insert(defect, Some(Acceptance::Reported)).flatten().is_none()
    }

    pub fn notes(&self) -> Vec<Note> {
        let off = ViolationKind::ALL
            .iter()
            .filter(|kind| Checks::default().is_on(**kind) && !self.checks.is_on(**kind));
        let off = off.map(|kind| Note {
            topic: Topic::Unchecked,
            kind: Some(kind.0.to_owned()),
            message: format!("{} is switched off", kind.0),
            position: None,
        });
        let met = self.met.iter().map(|((position, kind), message)| Note {
            topic: Topic::Accepted,
            kind: Some((*kind).to_owned()),
            message: message.clone(),
            position: Some(position.clone()),
        });
        off.chain(met).collect()
    }

    fn decide(&self, kind: ViolationKind, position: &Position) -> Option<Acceptance> {
        if !self.checks.is_on(kind) {
            return Some(Acceptance::CheckIsOff);
        }
        let source = position.source_line();
        if source.as_deref().is_some_and(|line| ignores(line, kind)) {
            return Some(Acceptance::Comment);
        }
        let is_known =
            self.checks.baseline.iter().any(|known| known.is(kind, position, source.as_deref()));
        is_known.then_some(Acceptance::Baseline)
    }
}

/// Whether the line has a comment such as `// allpaths: ignore leak, overflow: the reason`.
fn ignores(line: &str, kind: ViolationKind) -> bool {
    line.match_indices(COMMENT).any(|(at, _)| {
        let before = line[..at].trim_end();
        let words = line[at + COMMENT.len()..]
            .split([' ', '\t', ',', ':', '*'])
            .filter(|word| !word.is_empty());
        (before.ends_with("//") || before.ends_with("/*"))
            && before.matches('"').count() % 2 == before.matches("\\\"").count() % 2
            && words.map_while(ViolationKind::named).any(|named| named == kind)
    })
}

impl Machine<'_> {
    fn acceptance(&mut self, defect: Defect) -> Option<Acceptance> {
        if !self.accepted.decided.contains_key(&defect) {
            let acceptance = self.accepted.decide(defect.kind, &self.position(defect.location));
            self.accepted.decided.insert(defect, acceptance);
        }
        self.accepted.decided[&defect]
    }

    /// Whether the user would accept this violation of the running path. Asking does not count as
    /// meeting it.
    pub fn would_accept(&mut self, violation: &Violation) -> bool {
        self.acceptance(Defect::new(self, &self.state, violation)).is_some()
    }

    /// Whether the user has accepted a violation that the running path has met. `goes_on` says
    /// whether the path can continue after it.
    pub(crate) fn accepts(&mut self, violation: &Violation, goes_on: bool) -> bool {
        let defect = Defect::new(self, &self.state, violation);
        let by = match self.acceptance(defect) {
            None => {
                self.accepted.has_cut_a_path_short |= goes_on;
                return false;
            }
            Some(Acceptance::Reported) => return true,
            Some(Acceptance::CheckIsOff) if goes_on => return true,
            Some(Acceptance::CheckIsOff) => "--no-check",
            Some(Acceptance::Comment) => "a comment",
            Some(Acceptance::Baseline) => "the baseline",
        };
        let key = (Position { column: 0, ..self.position(defect.location) }, defect.kind.0);
        let after = if goes_on { "" } else { ", and the runs that have it end there" };
        self.accepted
            .met
            .entry(key)
            .or_insert_with(|| format!("{}, by {by}{after}", defect.kind.0));
        true
    }

    /// The instruction to run in the place of one that has faulted, if the finding is accepted and
    /// leaves a meaning.
    pub(super) fn way_on(
        &mut self,
        function: &Function,
        instr: Instr,
        fault: &Fault,
        violation: &Violation,
        also: Option<ViolationKind>,
    ) -> Option<Instr> {
        let mut operands = Vec::new();
        function.operands_of(self.state.stack.top().pc, |operand| operands.extend(operand.reg()));
        let (mut unwritten, mut narrow) = (operands.clone(), operands);
        unwritten.retain(|reg| {
            matches!(self.state.stack.get(*reg).kind(), Kind::Indeterminate | Kind::Partial)
        });
        narrow.retain(|reg| self.state.stack.get(*reg).window().is_some());
        let goes_on = match (fault, instr) {
            (Fault::Check(_), Instr::Check { .. }) => violation.kind.leaves_a_meaning(),
            (Fault::Overflow { .. }, Instr::Binary { .. })
            | (Fault::Indeterminate { .. }, Instr::Load { .. }) => true,
            (Fault::Indeterminate { .. }, _) => !unwritten.is_empty(),
            (Fault::OutsideWindow { .. }, _) => !narrow.is_empty(),
            _ => false,
        };
        if !goes_on || !(also == Some(violation.kind) || self.accepts(violation, true)) {
            return None;
        }
        Some(match (fault, instr) {
            (Fault::Check(_), _) => Instr::Nop,
            (Fault::Overflow { .. }, Instr::Binary { op, width, dst, lhs, rhs, .. }) => {
                Instr::Binary { op, width, checks: allpaths_ir::Checks::Operands, dst, lhs, rhs }
            }
            (Fault::OutsideWindow { .. }, _) => {
                for reg in narrow {
                    let pointer = self.state.stack.get(reg);
                    self.state.stack.set(reg, pointer.with_object(pointer.object()));
                }
                instr
            }
            (_, Instr::Load { dst, width, .. }) if unwritten.is_empty() => {
                self.state.stack.set(dst, Value::indeterminate(width));
                self.make_arbitrary(dst, None);
                Instr::Nop
            }
            _ => {
                let info = if let Instr::Use { input, .. } = instr {
                    Some(&function.inputs[input.index()])
                } else {
                    None
                };
                unwritten.iter().for_each(|reg| self.make_arbitrary(*reg, info));
                instr
            }
        })
    }

    fn make_arbitrary(&mut self, reg: Reg, info: Option<&InputInfo>) {
        let scalar = Scalar::Unsigned(self.state.stack.get(reg).width());
        let unnamed =
            InputInfo { name: "a value".into(), scalar, source: InputSource::Indeterminate };
        let value = self.input(info.unwrap_or(&unnamed));
        self.state.stack.set(reg, value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_accepts_the_kinds_that_it_names() {
        let line = "p = malloc(1); // allpaths: ignore leak, overflow: it is no hang";
        assert!(ignores(line, ViolationKind::LEAK) && ignores(line, ViolationKind::OVERFLOW));
        assert!(!ignores(line, ViolationKind::HANG));
        assert!(ignores("x++; /* allpaths: ignore overflow*/", ViolationKind::OVERFLOW));
        assert!(!ignores("puts(\"// allpaths: ignore leak \");", ViolationKind::LEAK));
    }
}
