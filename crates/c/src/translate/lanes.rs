//! Complex numbers and GNU's vectors: aggregates whose arithmetic is done a lane at a time.

use super::{Translator, arithmetic::Typed};
use crate::{
    syntax::{Translated, unsupported},
    tree::{Expr, Place, Repr},
};
use allpaths_ir::BinaryOp;
use rucc_ast::{BinaryOp as Operator, UnaryOp};
use rucc_types::{TypeId, TypeKind};

#[derive(Clone, Copy)]
pub(super) struct Lanes {
    pub repr: Repr,
    count: u64,
    stride: u64,
    is_complex: bool,
}

impl Translator<'_> {
    pub(super) fn lanes(&self, ty: TypeId) -> Translated<Lanes> {
        let (lane, count, is_complex) = match self.unit.kind(ty) {
            TypeKind::Complex(part) => (part, 2, true),
            TypeKind::Vector { elem, len } => (elem, len.into(), false),
            _ => (ty, 0, false),
        };
        match (self.unit.repr(lane), self.unit.size(lane)) {
            (repr, Some(stride)) if repr.width().is_some() && count > 0 => {
                Ok(Lanes { repr, count, stride, is_complex })
            }
            _ => unsupported(format!("arithmetic on the type `{}`", self.unit.spell(ty))),
        }
    }

    /// Reads the lanes among the steps.
    pub(super) fn scatter(
        &mut self,
        steps: &mut Vec<Expr>,
        (value, ty): Typed,
    ) -> Translated<Vec<Expr>> {
        let lanes = self.lanes(ty)?;
        let address = self.draft.keep(steps, value.reinterpret(self.draft.pointer()));
        let lane =
            |index| Place::at(address.clone()).part(index * lanes.stride, None).read(lanes.repr);
        Ok((0..lanes.count).map(|index| self.draft.keep(steps, lane(index))).collect())
    }

    pub(super) fn gather(
        &mut self,
        mut steps: Vec<Expr>,
        ty: TypeId,
        values: Vec<Expr>,
    ) -> Translated {
        let lanes = self.lanes(ty)?;
        let result = self.draft.temporary(self.unit.repr(ty));
        for (index, value) in (0..).zip(values) {
            let value = self.convert_scalar(value, lanes.repr);
            steps.push(self.draft.place_of(result).part(index * lanes.stride, None).assign(value));
        }
        Ok(self.draft.read(result).after(steps))
    }

    /// A conversion from or to a type that is not a scalar.
    pub(super) fn convert_aggregate(
        &mut self,
        value: Expr,
        from: TypeId,
        to: TypeId,
    ) -> Translated {
        let (unit, repr, mut steps) = (self.unit, self.unit.repr(to), Vec::new());
        match (unit.kind(from), unit.kind(to)) {
            (from, to) if from == to => Ok(value),
            (_, TypeKind::Void) | (TypeKind::Record(_), TypeKind::Record(_)) => {
                Ok(value.convert(repr))
            }
            (TypeKind::Complex(_), kind) => {
                let parts = self.scatter(&mut steps, (value, from))?;
                let [real, imaginary] = [0, 1].map(|index| parts[index].clone());
                match kind {
                    TypeKind::Complex(_) => self.gather(steps, to, parts),
                    TypeKind::Bool => {
                        Ok(real.convert(repr).or(imaginary.convert(repr)).after(steps))
                    }
                    _ => Ok(self.convert_scalar(real, repr).after(steps)),
                }
            }
            (_, TypeKind::Complex(_)) if value.repr.width().is_some() => {
                let zero = value.repr.constant(0);
                self.gather(steps, to, vec![value, zero])
            }
            (TypeKind::Vector { .. }, _) => Ok(value.reinterpret(self.draft.pointer()).load(repr)),
            (_, TypeKind::Vector { .. }) if value.repr.size() == repr.size() => {
                let result = self.draft.temporary(repr);
                steps.push(self.draft.place_of(result).assign(value));
                Ok(self.draft.read(result).after(steps))
            }
            (_, TypeKind::Vector { len, .. }) => {
                let lane = self.draft.keep(&mut steps, value);
                self.gather(steps, to, vec![lane; len as usize])
            }
            _ => unsupported(format!("converting `{}` to `{}`", unit.spell(from), unit.spell(to))),
        }
    }

    pub(super) fn unary_on_lanes(&mut self, op: UnaryOp, operand: Typed, ty: TypeId) -> Translated {
        let (is_complex, mut steps) = (self.lanes(operand.1)?.is_complex, Vec::new());
        let mut lanes = self.scatter(&mut steps, operand)?;
        match op {
            UnaryOp::Real | UnaryOp::Imag => {
                return Ok(lanes.remove(usize::from(op == UnaryOp::Imag)).after(steps));
            }
            // GNU's `~` gives the conjugate.
            UnaryOp::BitNot if is_complex => {
                lanes[1] = self.unary_on_scalar(UnaryOp::Minus, lanes[1].clone())
            }
            _ => lanes = lanes.into_iter().map(|lane| self.unary_on_scalar(op, lane)).collect(),
        }
        self.gather(steps, ty, lanes)
    }

    pub(super) fn binary_on_lanes(
        &mut self,
        op: Operator,
        lhs: Typed,
        rhs: Typed,
        ty: TypeId,
    ) -> Translated {
        let (operands, mut steps) =
            (if lhs.0.repr.width().is_none() { lhs.1 } else { rhs.1 }, Vec::new());
        let lanes = self.lanes(operands)?;
        let mut split = |(value, from): Typed| match value.repr {
            Repr::Aggregate(_) => self.scatter(&mut steps, (value, from)),
            _ => {
                let value = self.convert_aggregate(value, from, operands)?;
                self.scatter(&mut steps, (value, operands))
            }
        };
        let (left, right) = (split(lhs)?, split(rhs)?);
        if lanes.is_complex && matches!(op, Operator::Mul | Operator::Div) {
            return self.complex_product(op, steps, [left, right].concat(), ty);
        }
        let results: Vec<Expr> =
            left.into_iter().zip(right).map(|(a, b)| self.on_scalars(op, a, b)).collect();
        if results[0].repr != Repr::TRUTH {
            return self.gather(steps, ty, results);
        }
        if lanes.is_complex {
            let join = if op == Operator::Eq { Expr::and } else { Expr::or };
            return Ok(results.into_iter().reduce(join).expect("it has two parts").after(steps));
        }
        let mask = self.lanes(ty)?.repr;
        let masks = results
            .into_iter()
            .map(|holds| mask.constant(0).binary(BinaryOp::Sub, holds.convert(mask)));
        self.gather(steps, ty, masks.collect())
    }

    /// A product or a quotient of `a + bi` and `c + di`. The library has those of floating parts,
    /// for their infinities.
    fn complex_product(
        &mut self,
        op: Operator,
        mut steps: Vec<Expr>,
        parts: Vec<Expr>,
        ty: TypeId,
    ) -> Translated {
        if let Repr::Float(format) = parts[0].repr {
            let name = format!(
                "__complex_{}_{}",
                if op == Operator::Mul { "product" } else { "quotient" },
                format.width().bits()
            );
            let result = self.draft.call_library(&name, parts, self.unit.repr(ty));
            return Ok(self.after_complex_product(format, result).after(steps));
        }
        let mut sum_of = |op, [a, b, c, d]: [usize; 4]| {
            let [first, second] = [(a, b), (c, d)]
                .map(|(x, y)| self.on_scalars(Operator::Mul, parts[x].clone(), parts[y].clone()));
            self.on_scalars(op, first, second)
        };
        if op == Operator::Mul {
            let product =
                vec![sum_of(Operator::Sub, [0, 2, 1, 3]), sum_of(Operator::Add, [0, 3, 1, 2])];
            return self.gather(steps, ty, product);
        }
        let numerators = [sum_of(Operator::Add, [0, 2, 1, 3]), sum_of(Operator::Sub, [1, 2, 0, 3])];
        let norm = sum_of(Operator::Add, [2, 2, 3, 3]);
        let norm = self.draft.keep(&mut steps, norm);
        let quotient =
            numerators.map(|numerator| self.on_scalars(Operator::Div, numerator, norm.clone()));
        self.gather(steps, ty, quotient.into())
    }
}
