//! Conditions.
//!
//! Every branch on a symbol forks, so `a && b` and `c ? x : y` are computed without one when
//! evaluating both sides can neither fail nor change anything. A read that the condition makes
//! anyway cannot fail a second time, so `*p == ' ' || *p == '\t'` is such a case. All other
//! conditions become jumps.

use super::Lowering;
use crate::tree::{Case, Expr, Label, Node, Place, Repr, Storage};
use allpaths_ir::{BinaryOp, Checks, CompareOp, Instr, Operand, Pc, Reg, Width};

/// A `case` range up to this long is listed value by value.
const LONGEST_LISTED_RANGE: u128 = 256;
/// Each link of `a && b && ...` looks at all before it. The links past this many become jumps.
const LONGEST_FLAT_CHAIN: usize = 1000;

impl Lowering<'_> {
    /// Jumps if the condition equals `when`.
    pub(super) fn branch(&mut self, condition: &Expr, when: bool, target: Pc) {
        let mark = self.temporaries_in_use;
        self.at(condition, |this| this.branch_here(condition, when, target));
        self.temporaries_in_use = mark;
    }

    fn branch_here(&mut self, condition: &Expr, when: bool, target: Pc) {
        match &condition.node {
            Node::Constant(bits) if (*bits != 0) == when => self.builder.jump(target),
            Node::Constant(_) => {}
            Node::Not(inner) => self.branch(inner, !when, target),
            Node::Scoped(scope, inner) if self.is_free_to_leave(*scope) => {
                self.in_scope(*scope, |this| this.branch(inner, when, target));
            }
            Node::Sequence(steps) if let Some((last, others)) = steps.split_last() => {
                others.iter().for_each(|step| self.effect(step));
                self.branch(last, when, target);
            }
            Node::Conditional(parts) if !self.can_flatten(condition) => {
                let ([test, then, otherwise], end) = (&**parts, self.builder.label());
                let exit = |side: &Expr| {
                    side.as_constant().map(|bits| if (bits != 0) == when { target } else { end })
                };
                match (exit(then), exit(otherwise)) {
                    (_, Some(exit)) => {
                        self.branch(test, false, exit);
                        self.branch(then, when, target);
                    }
                    (Some(exit), _) => {
                        self.branch(test, true, exit);
                        self.branch(otherwise, when, target);
                    }
                    _ => self.either(parts, |this, side| this.branch(side, when, target)),
                }
                self.builder.bind(end);
            }
            _ => {
                let holds = self.value_here(condition);
                self.builder.branch_on(holds, when, target);
            }
        }
    }

    /// Lowers the side that the condition picks.
    pub(super) fn either(
        &mut self,
        [test, then, otherwise]: &[Expr; 3],
        mut side: impl FnMut(&mut Self, &Expr),
    ) {
        let (second, end) = (self.builder.label(), self.builder.label());
        self.branch(test, false, second);
        side(self, then);
        self.builder.jump(end);
        self.builder.bind(second);
        side(self, otherwise);
        self.builder.bind(end);
    }

    pub(super) fn conditional(&mut self, expr: &Expr, parts: &[Expr; 3]) -> Operand {
        if !self.can_flatten(expr) {
            let dst = self.temporary();
            self.jump_to_side(dst, parts);
            return dst.into();
        }
        let mut doubtful = Vec::new();
        self.doubtful_reads(expr, &mut doubtful);
        if doubtful.is_empty() {
            return self.select(expr, parts, Self::flat_chain);
        }
        // A variable that has no value may be read only where C reads it, so such a run takes the
        // jumps.
        let dst = self.temporary();
        let flat = |this: &mut Self| {
            let src = this.select(expr, parts, Self::flat_chain);
            this.emit(Instr::Move { dst, src });
        };
        self.unless_unwritten(&doubtful, flat, |this| {
            this.may_flatten = false;
            this.jump_to_side(dst, parts);
            this.may_flatten = true;
        });
        dst.into()
    }

    fn jump_to_side(&mut self, dst: Reg, parts: &[Expr; 3]) {
        let mark = self.temporaries_in_use;
        self.either(parts, |this, side| {
            let src = this.value(side);
            this.emit(Instr::Move { dst, src });
            this.temporaries_in_use = mark;
        });
    }

    /// Lists the variables that may be indeterminate, and that the sides of a flat conditional
    /// read.
    fn doubtful_reads(&self, expr: &Expr, found: &mut Vec<Reg>) {
        let links = std::iter::successors(parts_of(expr), |[test, ..]| parts_of(test));
        let mut pending: Vec<&Expr> = links.flat_map(|[_, sides @ ..]| sides).collect();
        while let Some(part) = pending.pop() {
            pending.extend(part.operands().unwrap_or_default());
            if let Node::Read(Place::Local(id)) = part.node
                && self.linker.policy.checks_all
                && self.body.locals[id.0].is_doubtful
                && !found.contains(&self.homes[id.0])
            {
                found.push(self.homes[id.0]);
            }
        }
    }

    /// Gives the solver each conjunct alone.
    pub(super) fn assume(&mut self, condition: &Expr) {
        if let Node::Conditional(parts) = &condition.node
            && parts[2].as_constant() == Some(0)
        {
            return parts[..2].iter().for_each(|part| self.assume(part));
        }
        let condition = self.value(condition);
        self.emit(Instr::Assume { condition });
    }

    /// Whether a conditional needs no jump, nor do those that are its test, the test of that, and
    /// so on.
    fn can_flatten(&self, expr: &Expr) -> bool {
        let chain =
            || std::iter::successors(Some(expr), |link| parts_of(link).map(|[test, ..]| test));
        let Some(first) = chain().take(LONGEST_FLAT_CHAIN).find(|link| parts_of(link).is_none())
        else {
            return false;
        };
        if !self.may_flatten || first.as_constant().is_some() || !first.is_read_only() {
            return false;
        }
        let mut certain = Vec::new();
        always_evaluated(first, &mut certain);
        chain().all(|link| {
            parts_of(link).is_none_or(|[_, then, otherwise]| {
                !is_pointer(link)
                    && self.is_harmless(then, &certain)
                    && self.is_harmless(otherwise, &certain)
            })
        })
    }

    /// Lowers the test of a conditional that can be flattened.
    fn flat_chain(&mut self, test: &Expr) -> Operand {
        match parts_of(test) {
            Some(parts) => self.at(test, |this| this.select(test, parts, Self::flat_chain)),
            None => self.value(test),
        }
    }

    /// Whether evaluating all of it can neither fail, fork nor change anything, once `certain` have
    /// been evaluated.
    fn is_harmless(&self, expr: &Expr, certain: &[&Expr]) -> bool {
        let is_harmless_itself = match &expr.node {
            _ if certain.contains(&expr) => return true,
            Node::Read(Place::Local(id)) => {
                self.body.locals[id.0].storage == Storage::Register
                    && self.changes_of(*id).is_none()
            }
            Node::Read(Place::Memory { address, offset: 0, bits: None }) => {
                matches!(address.node, Node::Global(object, 0)
                    if self.linker.is_scalar_variable(object, expr.repr))
            }
            Node::Read(_)
            | Node::Advance(..)
            | Node::Narrow(_)
            | Node::Widen(_)
            | Node::Avoids(..)
            | Node::Demand(..) => false,
            Node::Binary(_, checks, _) => *checks == Checks::None,
            // The order of two pointers may depend on their addresses.
            Node::Compare(op, pair) => {
                matches!(op, CompareOp::Eq | CompareOp::Ne) || !is_pointer(&pair[0])
            }
            Node::Conditional(_) => !is_pointer(expr),
            Node::Reinterpret(inner) => is_pointer(inner) == is_pointer(expr),
            _ => true,
        };
        is_harmless_itself
            && expr
                .operands()
                .is_some_and(|all| all.iter().all(|each| self.is_harmless(each, certain)))
    }

    /// Lowers a harmless expression without a jump.
    fn flat(&mut self, expr: &Expr) -> Operand {
        match &expr.node {
            Node::Conditional(parts) => self.select(expr, parts, Self::flat),
            Node::Reinterpret(inner) => self.flat(inner),
            _ if expr.is_fixed() || matches!(expr.node, Node::Read(_)) => self.value(expr),
            _ => self.operator(expr, Self::flat),
        }
    }

    /// Evaluates the condition with `test`, and then both sides.
    fn select(
        &mut self,
        expr: &Expr,
        parts: &[Expr; 3],
        test: fn(&mut Self, &Expr) -> Operand,
    ) -> Operand {
        let (mark, width, checks) = (self.temporaries_in_use, Width::W1, Checks::None);
        let [lhs, then, otherwise] =
            [test(self, &parts[0]), self.flat(&parts[1]), self.flat(&parts[2])];
        self.result(mark, |dst| match (expr.repr, parts[1].as_constant(), parts[2].as_constant()) {
            (Repr::TRUTH, _, Some(0)) => {
                Instr::Binary { op: BinaryOp::And, width, checks, dst, lhs, rhs: then }
            }
            (Repr::TRUTH, Some(1), _) => {
                Instr::Binary { op: BinaryOp::Or, width, checks, dst, lhs, rhs: otherwise }
            }
            _ => Instr::Select { dst, condition: lhs, then, otherwise },
        })
    }

    pub(super) fn switch(&mut self, value: &Expr, cases: &[Case], default: Label) {
        let (width, operand) = (self.width(value.repr), self.value(value));
        // A label in another scope is reached by a detour that enters that scope.
        let mut detours = Vec::new();
        let mut route = |this: &mut Self, label: Label| match this.is_plain_jump(label) {
            true => this.labels[label.0],
            false => detours.push_mut((this.builder.label(), label)).0,
        };
        let mut listed = Vec::new();
        for case in cases {
            let (target, span) =
                (route(self, case.target), case.high.wrapping_sub(case.low) & width.mask());
            if span < LONGEST_LISTED_RANGE && width <= Width::W64 {
                listed.extend(
                    (0..=span)
                        .map(|further| (((case.low + further) & width.mask()) as u64, target)),
                );
                continue;
            }
            let (low, rhs, dst) =
                (self.constant(width, case.low), self.constant(width, span), self.temporary());
            self.emit(Instr::Binary {
                op: BinaryOp::Sub,
                width,
                checks: Checks::None,
                dst,
                lhs: operand,
                rhs: low,
            });
            self.emit(Instr::Branch { op: CompareOp::ULe, width, lhs: dst.into(), rhs, target });
        }
        let default = route(self, default);
        if listed.is_empty() {
            self.builder.jump(default)
        } else {
            self.builder.switch(width, operand, listed, default)
        }
        for (detour, label) in detours {
            self.builder.bind(detour);
            self.go_to(label);
        }
    }
}

fn parts_of(expr: &Expr) -> Option<&[Expr; 3]> {
    if let Node::Conditional(parts) = &expr.node { Some(parts) } else { None }
}

fn is_pointer(expr: &Expr) -> bool {
    expr.repr.width().is_none() || matches!(expr.repr, Repr::Pointer(_))
}

/// Lists the parts of an expression that no condition in it guards.
fn always_evaluated<'a>(expr: &'a Expr, parts: &mut Vec<&'a Expr>) {
    let operands = expr.operands().unwrap_or_default();
    if matches!(expr.node, Node::Conditional(_)) {
        return always_evaluated(&operands[0], parts);
    }
    // An expression with a condition inside it may not be evaluated again without its jumps.
    let start = parts.len();
    operands.iter().for_each(|operand| always_evaluated(operand, parts));
    if operands.iter().all(|operand| parts[start..].iter().any(|part| std::ptr::eq(*part, operand)))
    {
        parts.push(expr);
    }
}
