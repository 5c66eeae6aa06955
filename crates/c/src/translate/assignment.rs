//! Assignment: the order of its sides, and the values that it only copies.

use super::Translator;
use crate::{
    checks::Check,
    ids::{Linked, Native},
    syntax::{Translated, Unit, text},
    tree::{Expr, Node, Place, Repr},
};
use allpaths_ir::{CompareOp, Width};
use allpaths_machine::Access;
use rucc_ast::{BinaryOp, UnaryOp};
use rucc_sema::{Conversion, ExprId, ExprKind, ExprList, Stmt};
use rucc_types::Qualifiers;

impl Translator<'_> {
    /// `lhs = rhs`. gcc evaluates the value, then the address. But if the value is just a call or a
    /// read, that last step comes after the address.
    pub(super) fn assignment(&mut self, lhs: ExprId, mut rhs: ExprId, is_used: bool) -> Translated {
        let (unit, before, mut steps) = (self.unit, self.effects.mark(), Vec::new());
        let place = self.watched_place(lhs, Access::Write)?;
        if let Place::Local(local) = place {
            self.assigned.push(local);
        }
        self.note_origin(lhs, rhs);
        let between = self.effects.mark();
        let address_may_change =
            matches!(&place, Place::Memory { address, .. } if !address.is_fixed());
        while let ExprKind::Comma { lhs: first, rhs: last } = unit.tast[rhs].kind {
            steps.push(self.sequenced(|this| this.effect(first)));
            rhs = last;
        }
        let call = unit.plain_call(rhs).filter(|_| address_may_change && !is_bit_field(&place));
        let outer = std::mem::replace(
            &mut self.early_arguments,
            call.map(|arguments| (arguments, Vec::new())),
        );
        let value = self.value(rhs);
        let mut value = if is_used { value } else { self.stored(value) };
        steps.extend(
            std::mem::replace(&mut self.early_arguments, outer)
                .into_iter()
                .flat_map(|early| early.1),
        );
        self.name_input(&mut value, text(&unit.sources, unit.tast.expr_span(lhs)));

        let is_built_in_place = value.repr.width().is_none()
            && matches!(
                unit.tast[unit.uncast(rhs)].kind,
                ExprKind::Cond { .. } | ExprKind::CompoundLiteral(_)
            );
        let has_calls = self.effects.mark().calls > before.calls;
        let is_order_free = !has_calls && (value.is_read_only() || is_byte_read(&value));
        if !is_used && !unit.types.quals(unit.tast[lhs].ty).has(Qualifiers::VOLATILE) {
            value = self.copied_to(&place, value);
        }
        if address_may_change && call.is_none() && !is_built_in_place && !is_order_free {
            match &mut value.node {
                Node::Read(Place::Local(_)) | Node::ReadRaw(Place::Local(_)) => {}
                Node::Read(Place::Memory { address, .. })
                | Node::ReadRaw(Place::Memory { address, .. }) => {
                    **address =
                        self.draft.keep(&mut steps, std::mem::replace(address, Expr::NOTHING));
                }
                _ => value = self.draft.keep(&mut steps, value),
            }
        }
        steps.extend(self.note_store(lhs, before, between));
        let stored = if self.may_overlap(lhs, rhs) {
            self.copy_apart(place, value)
        } else {
            self.draft.assign(place, value)
        };
        Ok(stored.after(steps))
    }

    /// Evaluates a call's arguments before the address that its result is assigned to, if it is
    /// such a call. Otherwise gives the steps that evaluate them from first to last, if the
    /// compiler does that.
    pub(super) fn evaluate_early(&mut self, list: ExprList, arguments: &mut [Expr]) -> Vec<Expr> {
        let (mut own, goes_forwards) = (Vec::new(), self.draft.linker.evaluates_arguments_forwards);
        let steps = match self.early_arguments.as_mut().filter(|early| early.0 == list) {
            _ if arguments.iter().all(Expr::is_read_only) => return own,
            Some((_, steps)) => steps,
            None if goes_forwards
                && arguments.iter().filter(|argument| !argument.is_fixed()).count() > 1 =>
            {
                &mut own
            }
            None => return own,
        };
        let mut in_order: Vec<_> = arguments.iter_mut().collect();
        if !goes_forwards {
            in_order.reverse();
        }
        for argument in in_order {
            let (pointee, value) = (argument.pointee, std::mem::replace(argument, Expr::NOTHING));
            *argument = Expr { pointee, ..self.draft.keep(steps, value) };
        }
        own
    }

    /// Whether the two sides are structs that a conversion or a union can make overlap.
    fn may_overlap(&self, lhs: ExprId, rhs: ExprId) -> bool {
        let (unit, source) = (self.unit, self.unit.uncast(rhs));
        let is_object = matches!(
            unit.tast[source].kind,
            ExprKind::Member { .. }
                | ExprKind::Subscript { .. }
                | ExprKind::Unary { op: UnaryOp::Deref, .. }
        );
        is_object
            && self.repr_of(lhs).width().is_none()
            && self.checks_language()
            && (unit.is_in_union(lhs)
                || self.draft.linker.survey().may_be_mistyped(&unit.family(unit.tast[lhs].ty)))
    }

    /// The two must be the same object, or not overlap at all (C17 6.5.16.1p3).
    fn copy_apart(&mut self, place: Place, value: Expr) -> Expr {
        let (repr, pointer, mut steps) = (value.repr, self.draft.pointer(), Vec::new());
        let to = self.draft.keep(&mut steps, place.read(repr).reinterpret(pointer));
        let from = self.draft.keep(&mut steps, value.reinterpret(pointer));
        let arguments =
            vec![to.clone(), from.clone(), self.draft.size().constant(repr.size().into())];
        let are_apart = self.draft.native(Native::AreApart, arguments, Repr::TRUTH);
        let is_fine = are_apart.or(to.clone().compare(CompareOp::Eq, from.clone()));
        steps.push(self.draft.check(is_fine, Check::OverlappingAssignment));
        self.draft.assign(Place::at(to), from.reinterpret(repr)).after(steps)
    }

    /// A value that is only copied to `target`, which is no use of it. The copy may then be
    /// indeterminate too.
    pub(super) fn copied_to(&mut self, target: &Place, value: Expr) -> Expr {
        let mut value = self.stored(value);
        if !is_bit_field(target)
            && self.pass_unwritten(&mut value)
            && let Place::Local(local) = target
        {
            self.draft.body.locals[local.0].is_doubtful = true;
        }
        value
    }

    /// Lets the arguments of one of the program's own functions be indeterminate, since a call only
    /// copies them.
    pub(super) fn pass_unwritten_arguments(&self, callee: &Linked, arguments: &mut [Expr]) {
        let linker = &self.draft.linker;
        let has_contract = linker.contracts.of(callee).is_some();
        let Some(function) =
            linker.users_body(callee).filter(|_| self.checks_language() && !has_contract)
        else {
            return;
        };
        let named = linker.unit(function.unit).parameters(function.decl).count();
        arguments.iter_mut().take(named).for_each(|argument| _ = self.pass_unwritten(argument));
    }

    /// Lets the value be indeterminate, if it is simply read. Whether it then can be.
    fn pass_unwritten(&self, value: &mut Expr) -> bool {
        // The library copies bytes only, and uses whatever else it reads.
        if !self.draft.linker.policy.checks_all || !(self.checks_language() || is_byte_read(value))
        {
            return false;
        }
        let is_integer = |expr: &Expr| matches!(expr.repr, Repr::Int { .. });
        let gives_integer = is_integer(value);
        match &mut value.node {
            Node::Reinterpret(inner) => self.pass_unwritten(inner),
            Node::Convert(inner) if gives_integer && is_integer(inner) => {
                self.pass_unwritten(inner)
            }
            Node::Widen(operands) => self.pass_unwritten(&mut operands[0]),
            Node::Read(Place::Local(local))
                if self.draft.body.locals[local.0].is_surely_written() =>
            {
                false
            }
            Node::Read(source) if !is_bit_field(source) => {
                value.node = Node::ReadRaw(source.clone());
                true
            }
            _ => false,
        }
    }
}

impl Unit {
    /// The arguments of the call that the expression comes down to, once gcc has folded what
    /// changes nothing.
    fn plain_call(&self, id: ExprId) -> Option<ExprList> {
        let (wanted, mut id) = (self.repr(self.tast[id].ty), id);
        loop {
            let repr = self.repr(self.tast[id].ty);
            if std::mem::discriminant(&repr) != std::mem::discriminant(&wanted)
                || repr.size() < wanted.size()
            {
                return None;
            }
            id = match self.tast[id].kind {
                ExprKind::Call { args, .. } => return (repr == wanted).then_some(args),
                ExprKind::Cast(operand)
                | ExprKind::Convert { operand, .. }
                | ExprKind::Unary { op: UnaryOp::Plus, operand } => operand,
                ExprKind::Unary { op: op @ (UnaryOp::Minus | UnaryOp::BitNot), operand } => {
                    match self.tast[operand].kind {
                        ExprKind::Unary { op: inner, operand } if inner == op => operand,
                        _ => return None,
                    }
                }
                ExprKind::Binary { op, lhs, rhs } if self.is_neutral(op, rhs) => lhs,
                ExprKind::Binary { op: op @ (BinaryOp::Add | BinaryOp::Mul), lhs, rhs }
                    if self.is_neutral(op, lhs) =>
                {
                    rhs
                }
                ExprKind::Cond { cond, then, otherwise } => {
                    if self.literal(cond)? != 0 {
                        then
                    } else {
                        otherwise
                    }
                }
                ExprKind::StmtExpr(body)
                    if let Stmt::Block(list) = self.tast[body]
                        && let [only] = self.tast[list]
                        && let Stmt::Expr(value) = self.tast[only] =>
                {
                    match self.tast[value].kind {
                        ExprKind::Convert { kind: Conversion::Void, operand } => operand,
                        _ => value,
                    }
                }
                _ => return None,
            };
        }
    }

    fn is_neutral(&self, op: BinaryOp, operand: ExprId) -> bool {
        use BinaryOp::*;
        matches!(
            (op, self.literal(operand)),
            (Add | Sub | BitOr | BitXor | Shl | Shr, Some(0)) | (Mul | Div, Some(1))
        )
    }

    fn is_in_union(&self, object: ExprId) -> bool {
        match self.tast[object].kind {
            ExprKind::Member { base, .. } => {
                self.is_union(self.tast[base].ty) || self.is_in_union(base)
            }
            ExprKind::Subscript { base, .. } => {
                self.decayed(base).is_some_and(|array| self.is_in_union(array))
            }
            _ => false,
        }
    }
}

fn is_bit_field(place: &Place) -> bool {
    matches!(place, Place::Memory { bits: Some(_), .. })
}

fn is_byte_read(value: &Expr) -> bool {
    matches!(value.node, Node::Read(_)) && value.repr.width() == Some(Width::W8)
}
