//! Notices where the order of evaluation, which C leaves open, can change a result (C17 6.5p3,
//! 6.5.2.2p10), and where an object is changed and also used with no order between the two (6.5p2).

use super::{Effects, Translator};
use crate::{
    checks::{Assumption, Check},
    syntax::{Unit, text},
    tree::{Expr, Repr},
};
use rucc_ast::UnaryOp;
use rucc_sema::{ExprId, ExprKind};
use std::ops::Range;

/// The counts of the effects at one moment.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub calls: usize,
    reads: usize,
    touched: usize,
    written: usize,
}

impl Effects {
    pub(super) fn mark(&self) -> Mark {
        Mark {
            calls: self.calls,
            reads: self.reads,
            touched: self.touched.len(),
            written: self.written.len(),
        }
    }
}

impl Translator<'_> {
    /// Translates operands that are not sequenced.
    pub(super) fn unsequenced(&mut self, operands: &[ExprId]) -> Vec<Expr> {
        let (start, mut values) = (self.effects.mark(), Vec::new());
        for &operand in operands {
            let before = self.effects.mark();
            let value = self.value(operand);
            values.push(value.after(self.relate(operand, start, before).into_iter().collect()));
        }
        values
    }

    /// Relates what was translated between two marks to what has been since. Gives the check that
    /// fails if they conflict.
    pub(super) fn relate(&mut self, at: ExprId, start: Mark, between: Mark) -> Option<Expr> {
        let (first, second) = (start..between, between..self.effects.mark());
        let calls = |part: &Range<Mark>| part.end.calls > part.start.calls;
        let looks = |part: &Range<Mark>| calls(part) || part.end.reads > part.start.reads;
        if (calls(&first) && looks(&second)) || (calls(&second) && looks(&first)) {
            self.rely_on(Assumption::Order, at);
        }
        let conflict = self
            .changed_and_touched(&first, &second)
            .or_else(|| self.changed_and_touched(&second, &first));
        self.report_conflict(conflict?)
    }

    fn changed_and_touched(&self, writer: &Range<Mark>, other: &Range<Mark>) -> Option<ExprId> {
        let touched = &self.effects.touched[other.start.touched..other.end.touched];
        let mut written = self.effects.written[writer.start.written..writer.end.written]
            .iter()
            .map(|write| write.0);
        written.find(|object| touched.iter().any(|other| self.unit.is_same_object(*object, *other)))
    }

    /// Notes a store to `lhs`, whose two sides were translated from the two marks on.
    pub(super) fn note_store(&mut self, lhs: ExprId, start: Mark, between: Mark) -> Option<Expr> {
        let mut pending = self.effects.written[start.written..].iter().filter(|write| write.1);
        let is_changed_twice = pending.any(|write| self.unit.is_same_object(write.0, lhs));
        let conflict = if is_changed_twice {
            self.report_conflict(lhs)
        } else {
            self.relate(lhs, start, between)
        };
        self.effects.touched.push(lhs);
        self.effects.written.push((lhs, true));
        conflict
    }

    fn report_conflict(&mut self, object: ExprId) -> Option<Expr> {
        if !self.checks_language() {
            return None;
        }
        let name = text(&self.unit.sources, self.unit.tast.expr_span(object));
        let name = name.map_or("an object".into(), |name| format!("`{name}`").into());
        Some(self.draft.fail(Check::Unsequenced(name), Repr::Void))
    }

    /// Translates something that a sequence point follows.
    pub(super) fn sequenced<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.effects.written.len();
        let result = inside(self);
        self.effects.written[before..].iter_mut().for_each(|write| write.1 = false);
        result
    }

    /// Translates something that is not always evaluated, or is a statement of its own.
    pub(super) fn apart<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.effects.mark();
        let result = inside(self);
        self.effects.touched.truncate(before.touched);
        self.effects.written.truncate(before.written);
        result
    }
}

impl Unit {
    /// Whether two expressions without effects are spelled alike.
    fn is_same_object(&self, one: ExprId, other: ExprId) -> bool {
        use ExprKind::*;
        let same = |one, other| self.is_same_object(one, other);
        match (self.tast[one].kind, self.tast[other].kind) {
            (Decl(one), Decl(other)) => one == other,
            (Const(_), Const(_)) => {
                self.literal(one).is_some() && self.literal(one) == self.literal(other)
            }
            (Member { base, field }, Member { base: other, field: same_field }) => {
                field == same_field && same(base, other)
            }
            (Subscript { base, index }, Subscript { base: other, index: same_index }) => {
                same(base, other) && same(index, same_index)
            }
            (
                Unary { op: UnaryOp::Deref, operand },
                Unary { op: UnaryOp::Deref, operand: other },
            )
            | (Convert { operand, .. }, Convert { operand: other, .. }) => same(operand, other),
            _ => false,
        }
    }
}
