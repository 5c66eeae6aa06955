//! Operators and conversions. Integers wrap.

use super::{Node, TypeName, evaluate::Evaluator};
use crate::inspect::{Form, INT, Item, Ty, common, promoted};
use allpaths_ir::{
    BinaryOp, Checks, CompareOp, Conversion, FloatBinaryOp, FloatCompareOp, FloatUnaryOp, Scalar,
    Value, Width,
};
use anyhow::{Context, Result, bail, ensure};

impl Evaluator<'_, '_, '_> {
    /// A pointer counts as an unsigned number.
    fn scalar(&self, ty: &Ty) -> Scalar {
        ty.scalar().unwrap_or(Scalar::Unsigned(self.at.machine.rules.pointer_width))
    }

    fn convert(&mut self, value: Value, from: Scalar, to: Scalar) -> Result<Value> {
        // A float becomes an `int` first, and only then something narrower (JLS 5.1.3).
        if matches!(from, Scalar::Float(_)) && to != Scalar::Bool && to.width() < Width::W32 {
            return self.convert(value, from, INT).and_then(|whole| self.convert(whole, INT, to));
        }
        self.attempt(|machine| {
            let zero = machine.constant(from.width(), 0);
            let conversion = match (from, to) {
                (Scalar::Float(format), Scalar::Bool) => {
                    return machine
                        .float_compare(FloatCompareOp::Eq, format, value, zero)
                        .and_then(|is| machine.not(is));
                }
                (_, Scalar::Bool) => return machine.compare(CompareOp::Ne, value, zero),
                (Scalar::Float(from), Scalar::Float(to)) => Conversion::FloatToFloat { from, to },
                (Scalar::Float(from), _) => {
                    Conversion::FloatToInt { from, to: to.width(), signed: to.is_signed() }
                }
                (_, Scalar::Float(to)) => {
                    Conversion::IntToFloat { from: from.width(), to, signed: from.is_signed() }
                }
                _ => Conversion::Resize {
                    from: from.width(),
                    to: to.width(),
                    signed: from.is_signed(),
                },
            };
            machine.convert(conversion, value)
        })
    }

    pub fn truth(&mut self, node: &Node) -> Result<Value> {
        let (ty, value) = self.operand(node)?;
        ensure!(
            !self.is_java() || ty.scalar() == Some(Scalar::Bool),
            "expected a boolean, not a `{}`",
            ty.name
        );
        self.convert(value, self.scalar(&ty), Scalar::Bool)
    }

    pub fn integer(&mut self, node: &Node, width: Width) -> Result<Value> {
        let (ty, value) = self.operand(node)?;
        let scalar = ty.scalar().filter(|scalar| !matches!(scalar, Scalar::Float(_)));
        self.convert(
            value,
            scalar.with_context(|| format!("expected an integer, not a `{}`", ty.name))?,
            Scalar::Signed(width),
        )
    }

    pub fn cast(&mut self, name: &TypeName, operand: &Node) -> Result<Item> {
        let (to, (from, value)) = (self.type_named(name)?, self.operand(operand)?);
        ensure!(to.is_scalar(), "nothing can be cast to `{}`", to.name);
        let value = self.convert(value, self.scalar(&from), self.scalar(&to))?;
        Ok(Item::value(to, value))
    }

    pub fn unary(&mut self, operator: &str, operand: &Node) -> Result<Item> {
        if operator == "!" {
            let truth = self.truth(operand)?;
            return self
                .attempt(|machine| machine.not(truth))
                .map(|value| self.number(Scalar::Bool, value));
        }
        let (ty, value) = self.operand(operand)?;
        let from =
            ty.scalar().filter(|scalar| operator != "~" || !matches!(scalar, Scalar::Float(_)));
        let from =
            from.with_context(|| format!("`{operator}` does not apply to a `{}`", ty.name))?;
        let (scalar, value) = (promoted(from), self.convert(value, from, promoted(from))?);
        let result = self.attempt(|machine| match (operator, scalar) {
            ("-", Scalar::Float(format)) => machine.float_unary(FloatUnaryOp::Neg, format, value),
            ("-", _) => machine
                .not(value)
                .and_then(|flipped| machine.binary_with(BinaryOp::Add, flipped, 1)),
            ("~", _) => machine.not(value),
            _ => Ok(value),
        })?;
        Ok(self.number(scalar, result))
    }

    /// Evaluates on the executions in which the guard is true. `None` if there are none.
    fn guarded<T>(
        &mut self,
        guard: Value,
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let outer = self.at.machine.state.constraints.clone();
        let result = self.at.machine.assume(guard).is_ok().then(|| inside(self));
        self.at.machine.state.constraints = outer;
        result.transpose()
    }

    pub fn conditional(&mut self, [test, then, otherwise]: &[Node; 3]) -> Result<Item> {
        let holds = self.truth(test)?;
        let fails = self.attempt(|machine| machine.not(holds))?;
        let arms = (
            self.guarded(holds, |this| this.operand(then))?,
            self.guarded(fails, |this| this.operand(otherwise))?,
        );
        let ((ty, then), (other_ty, otherwise)) = match arms {
            (Some(then), Some(otherwise)) => (then, otherwise),
            (Some(taken), None) => return self.only_arm(taken, otherwise),
            (None, Some(taken)) => return self.only_arm(taken, then),
            (None, None) => bail!("no execution comes here"),
        };
        let (from, other_from) = (self.scalar(&ty), self.scalar(&other_ty));
        let ty = if ty.scalar().is_none() || from == other_from {
            ty
        } else {
            self.at.number_type(common(from, other_from))
        };
        let (then, otherwise) = (
            self.convert(then, from, self.scalar(&ty))?,
            self.convert(otherwise, other_from, self.scalar(&ty))?,
        );
        Ok(Item::value(ty, self.attempt(|machine| machine.select(holds, then, otherwise))?))
    }

    /// The arm that no execution takes still has a say in the type, where it can be evaluated.
    fn only_arm(&mut self, (ty, value): (Ty, Value), other: &Node) -> Result<Item> {
        let other = self.guarded(Value::bool(true), |this| this.operand(other)).ok().flatten();
        match (ty.scalar(), other.and_then(|(ty, _)| ty.scalar())) {
            (Some(own), Some(other)) if own != other => {
                let scalar = common(own, other);
                self.convert(value, own, scalar).map(|value| self.number(scalar, value))
            }
            _ => Ok(Item::value(ty, value)),
        }
    }

    fn logical(&mut self, is_and: bool, [left, right]: &[Node; 2]) -> Result<Item> {
        let left = self.truth(left)?;
        let goes_on = if is_and { left } else { self.attempt(|machine| machine.not(left))? };
        let right = self.guarded(goes_on, |this| this.truth(right))?.unwrap_or(left);
        let op = if is_and { BinaryOp::And } else { BinaryOp::Or };
        self.attempt(|machine| machine.binary(op, left, right))
            .map(|value| self.number(Scalar::Bool, value))
    }

    /// Moves a pointer by a signed number of elements.
    pub fn advance(
        &mut self,
        ty: &Ty,
        pointer: Value,
        op: BinaryOp,
        count: Value,
    ) -> Result<Value> {
        let Form::Pointer(pointee) = &ty.form else { bail!("a `{}` is not a pointer", ty.name) };
        self.attempt(|machine| {
            let count = machine.resize(count, pointer.width(), true)?;
            let bytes = machine.binary_with(BinaryOp::Mul, count, pointee.size.max(1))?;
            machine.binary(op, pointer, bytes)
        })
    }

    pub fn binary(&mut self, operator: &str, operands: &[Node; 2]) -> Result<Item> {
        if matches!(operator, "&&" | "||") {
            return self.logical(operator == "&&", operands);
        }
        let (mut left, mut right) =
            (self.as_written(&operands[0])?, self.as_written(&operands[1])?);
        // Two references are equal only if they are the same (JLS 15.21.3).
        if !matches!(operator, "==" | "!=") || left.0.scalar().or(right.0.scalar()).is_some() {
            (left, right) = (self.unboxed(left)?, self.unboxed(right)?);
        }
        let ((left_ty, left), (right_ty, right)) = (left, right);
        let (from, other_from) = (self.scalar(&left_ty), self.scalar(&right_ty));
        let is_comparison = matches!(operator, "==" | "!=" | "<" | "<=" | ">" | ">=");
        match (&left_ty.form, &right_ty.form, operator) {
            (Form::Number(..), Form::Number(..), _) => {}
            _ if self.is_java() && left_ty.scalar().or(right_ty.scalar()).is_some() => {
                bail!("`{operator}` needs two numbers, and one side is null or another reference")
            }
            _ if is_comparison => {}
            (Form::Pointer(pointee), Form::Pointer(_), "-") if !self.is_java() => {
                let bytes = self.attempt(|machine| machine.binary(BinaryOp::Sub, left, right))?;
                let count = self.attempt(|machine| {
                    machine.binary_with(BinaryOp::SDiv, bytes, pointee.size.max(1))
                })?;
                return Ok(self.number(Scalar::Signed(count.width()), count));
            }
            (Form::Pointer(_), Form::Number(..), "+" | "-") if !self.is_java() => {
                let (op, count) = (
                    if operator == "+" { BinaryOp::Add } else { BinaryOp::Sub },
                    self.convert(right, other_from, from)?,
                );
                return self
                    .advance(&left_ty, left, op, count)
                    .map(|pointer| Item::value(left_ty.clone(), pointer));
            }
            _ => bail!(
                "`{operator}` does not apply to a `{}` and a `{}`",
                left_ty.name,
                right_ty.name
            ),
        }
        let scalar = match operator {
            "<<" | ">>" | ">>>" => promoted(from),
            "&" | "|" | "^" if [from, other_from] == [Scalar::Bool; 2] => Scalar::Bool,
            _ => common(from, other_from),
        };
        let (left, right) =
            (self.convert(left, from, scalar)?, self.convert(right, other_from, scalar)?);
        if is_comparison {
            return self
                .compare(operator, scalar, left, right)
                .map(|truth| self.number(Scalar::Bool, truth));
        }
        self.compute(operator, scalar, left, right).map(|value| self.number(scalar, value))
    }

    fn compare(
        &mut self,
        operator: &str,
        scalar: Scalar,
        left: Value,
        right: Value,
    ) -> Result<Value> {
        let (left, right) = if operator.starts_with('>') { (right, left) } else { (left, right) };
        let (signed, unsigned, float) = match operator {
            "<" | ">" => (CompareOp::SLt, CompareOp::ULt, FloatCompareOp::Lt),
            "<=" | ">=" => (CompareOp::SLe, CompareOp::ULe, FloatCompareOp::Le),
            _ => (CompareOp::Eq, CompareOp::Eq, FloatCompareOp::Eq),
        };
        self.attempt(|machine| {
            let truth = match scalar {
                Scalar::Float(format) => machine.float_compare(float, format, left, right)?,
                _ => machine.compare(
                    if scalar.is_signed() { signed } else { unsigned },
                    left,
                    right,
                )?,
            };
            if operator == "!=" { machine.not(truth) } else { Ok(truth) }
        })
    }

    fn compute(
        &mut self,
        operator: &str,
        scalar: Scalar,
        left: Value,
        right: Value,
    ) -> Result<Value> {
        use BinaryOp::*;
        let by_sign = |signed, unsigned| if scalar.is_signed() { signed } else { unsigned };
        let (op, float) = match operator {
            "+" => (Add, Some(FloatBinaryOp::Add)),
            "-" => (Sub, Some(FloatBinaryOp::Sub)),
            "*" => (Mul, Some(FloatBinaryOp::Mul)),
            "/" => (by_sign(SDiv, UDiv), Some(FloatBinaryOp::Div)),
            "%" => (by_sign(SRem, URem), Some(FloatBinaryOp::Rem)),
            "&" => (And, None),
            "|" => (Or, None),
            "^" => (Xor, None),
            "<<" => (Shl, None),
            ">>" => (by_sign(AShr, LShr), None),
            _ => (LShr, None),
        };
        if let Scalar::Float(format) = scalar {
            let op = float.with_context(|| format!("`{operator}` applies only to integers"))?;
            return self.attempt(|machine| machine.float_binary(op, format, left, right));
        }
        let masks_count = self.is_java() && matches!(op, Shl | AShr | LShr);
        self.attempt(|machine| {
            let right = if masks_count {
                machine.binary_with(And, right, (scalar.width().bits() - 1).into())?
            } else {
                right
            };
            machine.checked_binary(op, Checks::Operands, left, right)
        })
    }
}
