//! If-then-else. An operator on a choice between constants is a choice between its results, which
//! undoes the way programs turn conditions into numbers and back:
//! `(a < b ? -1 : a == b ? 0 : 1) < 0` is `a < b`.

use crate::{BinaryOp, CompareOp, Node, Term, Terms, Width};

impl Terms {
    pub(super) fn push_into_choices(&mut self, node: Node, width: Width) -> Option<Term> {
        let (mut leaves, mut trees, mut tree) = (1, 0, None);
        self.for_each_operand(node, |operand| {
            let choices = u32::from(self.glance(operand).choices);
            leaves *= choices;
            if choices > 1 {
                trees += 1;
                tree = Some(operand);
            }
        });
        let pays = match node {
            Node::Ite(..) | Node::ConstantArray(_) => false,
            Node::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, ..)
            | Node::Compare(..)
            | Node::Concat(..) => trees == 1 || leaves <= 4,
            _ => trees == 1,
        };
        let Node::Ite(condition, ..) = *self.node(tree.filter(|_| pays && leaves > 0)?) else {
            return None;
        };
        let [then, otherwise] = [true, false].map(|holds| {
            let arm = node.map(|operand| self.given(operand, condition, holds));
            self.build(arm, width)
        });
        Some(self.ite(condition, then, otherwise))
    }

    /// The term, or the arm that it takes if it is a choice on `condition`.
    fn given(&self, term: Term, condition: Term, holds: bool) -> Term {
        match *self.node(term) {
            Node::Ite(inner, then, _) if inner == condition && holds => then,
            Node::Ite(inner, _, otherwise) if inner == condition => otherwise,
            _ => term,
        }
    }

    pub(super) fn rewrite_ite(
        &mut self,
        condition: Term,
        then: Term,
        otherwise: Term,
    ) -> Option<Term> {
        if then == otherwise || condition == Term::TRUE {
            return Some(then);
        }
        if condition == Term::FALSE {
            return Some(otherwise);
        }
        if let Some(opposite) = self.negated(condition) {
            return Some(self.ite(opposite, otherwise, then));
        }
        let (a, b) = (self.given(then, condition, true), self.given(otherwise, condition, false));
        if (a, b) != (then, otherwise) {
            return Some(self.ite(condition, a, b));
        }
        if let Node::Compare(CompareOp::Eq, x, y) = *self.node(condition)
            && ((x, y) == (a, b) || (y, x) == (a, b))
        {
            return Some(b);
        }
        if self.width(a) == Width::W1 && !self.is_array(a) {
            return self.rewrite_truth_choice(condition, a, b);
        }
        self.merge_choices(condition, a, b)
    }

    fn rewrite_truth_choice(
        &mut self,
        condition: Term,
        then: Term,
        otherwise: Term,
    ) -> Option<Term> {
        if then == Term::TRUE || then == condition {
            Some(self.or(condition, otherwise))
        } else if otherwise == Term::FALSE || otherwise == condition {
            Some(self.and(condition, then))
        } else if then == Term::FALSE {
            let opposite = self.not(condition);
            Some(self.and(opposite, otherwise))
        } else if otherwise == Term::TRUE {
            let opposite = self.not(condition);
            Some(self.or(opposite, then))
        } else if self.are_opposite(then, otherwise) {
            Some(self.binary(BinaryOp::Xor, condition, otherwise))
        } else {
            None
        }
    }

    /// Nested choices between the same two constants are one choice.
    fn merge_choices(&mut self, condition: Term, then: Term, otherwise: Term) -> Option<Term> {
        let (a, b) = [then, otherwise].into_iter().find_map(|arm| match *self.node(arm) {
            Node::Ite(_, a, b) if self.glance(arm).choices == 2 => Some((a, b)),
            _ => None,
        })?;
        let mut gives_a = |arm: Term| match *self.node(arm) {
            _ if arm == a || arm == b => Some(Term::from_bool(arm == a)),
            Node::Ite(inner, x, y) if (x, y) == (a, b) => Some(inner),
            Node::Ite(inner, x, y) if (y, x) == (a, b) => Some(self.not(inner)),
            _ => None,
        };
        let (then, otherwise) = (gives_a(then)?, gives_a(otherwise)?);
        let merged = self.ite(condition, then, otherwise);
        Some(self.ite(merged, a, b))
    }
}
