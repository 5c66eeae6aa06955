//! The builtins that the type checker turns into nodes of their own. The others are calls to the
//! library.

use super::Translator;
use crate::{
    checks::Check,
    syntax::{Translated, text, unsupported},
    tree::{Class, Expr, Node, Repr, floats},
};
use allpaths_ir::{BinaryOp, CompareOp, FloatCompareOp, FloatUnaryOp, OverflowOp, Width};
use rucc_ast::UnaryOp;
use rucc_sema::{BitCount, Classify, ExprId, ExprKind, ExprList, JumpAsk};
use rucc_types::TypeId;

impl Translator<'_> {
    pub(super) fn builtin(&mut self, id: ExprId) -> Translated {
        let (unit, repr, pointer) = (self.unit, self.repr_of(id), self.draft.pointer());
        let mut steps = Vec::new();
        let result = match unit.tast[id].kind {
            ExprKind::VaStart { list } => {
                let arguments = self.variadic_arguments.clone().expect("the function is variadic");
                self.value(list).store(arguments)
            }
            ExprKind::VaArg { list } => {
                let list = self.value(list);
                self.draft.next_argument(list, repr)
            }
            ExprKind::VaCopy { dst, src } => self.value(dst).store(self.value(src).load(pointer)),
            ExprKind::VaEnd { list } => self.value(list).store(pointer.constant(0)),
            ExprKind::Classify { op, lhs, rhs } => {
                let lhs = self.float(&mut steps, lhs)?;
                let rhs = rhs.map_or(Ok(lhs.clone()), |rhs| self.float(&mut steps, rhs))?;
                classify(op, lhs, rhs)
            }
            ExprKind::FpClassify { value, answers } => {
                let value = self.float(&mut steps, value)?;
                let answers = unit.tast[answers]
                    .iter()
                    .map(|&answer| self.value(answer).convert(Repr::INT))
                    .collect();
                floats::by_class(&value, answers)
            }
            ExprKind::Sign { lhs, rhs, .. } => {
                let magnitude = self.float(&mut steps, lhs)?;
                match rhs {
                    Some(rhs) => floats::with_sign_of(magnitude, self.float(&mut steps, rhs)?),
                    None => magnitude.float_unary(FloatUnaryOp::Abs),
                }
            }
            ExprKind::Abs { operand } => {
                let value = self.kept(&mut steps, operand);
                let negated = self.unary_on_scalar(UnaryOp::Minus, value.clone());
                value.clone().compare_with(CompareOp::SLt, 0).choose(negated, value)
            }
            ExprKind::ByteSwap { operand } => swap_bytes(&self.kept(&mut steps, operand)),
            ExprKind::BitCount { operand, count } => self.count_bits(operand, count)?,
            ExprKind::Overflow { op, at, args, stores } => self.overflow(op, at, args, stores)?,
            ExprKind::Atomic { op, args, .. } => self.atomic(op, args)?,
            ExprKind::Expect { value, hint, .. } => {
                steps.extend(
                    (!matches!(unit.tast[hint].kind, ExprKind::Const(_)))
                        .then(|| self.effect(hint)),
                );
                self.value(value)
            }
            ExprKind::Prefetch { address, .. } => self.effect(address),
            ExprKind::Unreachable => self.draft.fail(Check::Unreachable, repr),
            ExprKind::Trap => self.draft.call_library("abort", Vec::new(), repr),
            ExprKind::ObjectSize { kind, .. } => {
                repr.constant(if kind & 2 == 0 { u128::MAX } else { 0 })
            }
            ExprKind::ConstantP { .. } => repr.constant(0),
            ExprKind::Alloca { size } => Node::Alloca(Box::new(self.value(size))).of(repr),
            ExprKind::Jump { ask, buffer } => {
                // The compiler saves the variables around its own `__builtin_setjmp`.
                self.draft.body.locals.iter_mut().for_each(|local| local.may_be_clobbered = false);
                let arguments = vec![self.value(buffer), Repr::INT.constant(1)];
                self.draft.call_library(
                    if ask == JumpAsk::Save { "setjmp" } else { "longjmp" },
                    arguments,
                    repr,
                )
            }
            ExprKind::Complex { real, imag } => {
                let parts = vec![self.value(real), self.value(imag)];
                self.gather(Vec::new(), unit.tast[id].ty, parts)?
            }
            ExprKind::ConvertVector { operand } => {
                let vector = self.value(operand);
                let lanes = self.scatter(&mut steps, (vector, unit.tast[operand].ty))?;
                self.gather(Vec::new(), unit.tast[id].ty, lanes)?
            }
            _ => {
                let name = text(&unit.sources, unit.tast.expr_span(id))
                    .and_then(|text| text.split('(').next());
                return unsupported(format!("the builtin `{}`", name.unwrap_or("here")));
            }
        };
        Ok(result.after(steps))
    }

    fn kept(&mut self, steps: &mut Vec<Expr>, id: ExprId) -> Expr {
        let value = self.value(id);
        self.draft.keep(steps, value)
    }

    fn float(&mut self, steps: &mut Vec<Expr>, id: ExprId) -> Translated {
        match self.repr_of(id) {
            Repr::Float(_) => Ok(self.kept(steps, id)),
            _ => unsupported(format!("the type `{}`", self.unit.spell(self.unit.tast[id].ty))),
        }
    }

    fn count_bits(&mut self, operand: ExprId, count: BitCount) -> Translated {
        let name = match count {
            BitCount::Leading => "__count_leading_zeros",
            BitCount::Trailing => "__count_trailing_zeros",
            BitCount::Ones => "__count_ones",
            BitCount::Parity => "__count_parity",
            BitCount::FirstSet => "__count_to_first_one",
            BitCount::RedundantSign => "__count_redundant_signs",
        };
        let value = self.value(operand);
        let Some(width) = value.repr.width().filter(|width| width.bits() <= 64) else {
            return unsupported("counting more than 64 bits");
        };
        let bits = value.reinterpret(Repr::unsigned(width)).convert(Repr::unsigned(Width::W64));
        Ok(self.draft.call_library(
            name,
            vec![bits, Repr::INT.constant(width.bits().into())],
            Repr::INT,
        ))
    }

    /// `__builtin_add_overflow` and its kin, done in the type `exact`, which holds the operands and
    /// the result.
    fn overflow(
        &mut self,
        op: rucc_sema::OverflowOp,
        exact: TypeId,
        arguments: ExprList,
        stores: bool,
    ) -> Translated {
        let (unit, mut steps) = (self.unit, Vec::new());
        let &[lhs, rhs, result] = &unit.tast[arguments] else {
            unreachable!("there are three operands")
        };
        let exact = unit.repr(exact);
        let target = unit.repr(
            unit.pointee(unit.tast[result].ty).filter(|_| stores).unwrap_or(unit.tast[result].ty),
        );
        let reprs = [self.repr_of(lhs), self.repr_of(rhs), target];
        if exact.width().is_none()
            || reprs.iter().any(|repr| repr.width() == exact.width() && *repr != exact)
        {
            return unsupported("an overflow builtin on 128 bits of mixed signedness");
        }
        let [lhs, rhs] = [lhs, rhs].map(|operand| self.kept(&mut steps, operand).convert(exact));
        let (op, signed, unsigned) = match op {
            rucc_sema::OverflowOp::Add => (BinaryOp::Add, OverflowOp::SAdd, OverflowOp::UAdd),
            rucc_sema::OverflowOp::Sub => (BinaryOp::Sub, OverflowOp::SSub, OverflowOp::USub),
            rucc_sema::OverflowOp::Mul => (BinaryOp::Mul, OverflowOp::SMul, OverflowOp::UMul),
        };
        // The test comes first, since the machine may settle a factor there.
        let test = if exact.is_signed() { signed } else { unsigned };
        let overflows = self.draft.keep(&mut steps, lhs.clone().overflows(test, rhs.clone()));
        let value = self.draft.keep(&mut steps, lhs.binary(op, rhs));
        let narrowed = value.clone().convert(target);
        steps.push(if stores {
            self.value(result).store(narrowed.clone())
        } else {
            self.effect(result)
        });
        let is_cut = narrowed.convert(exact).compare(CompareOp::Ne, value);
        Ok(overflows.or(is_cut).after(steps))
    }
}

fn classify(op: Classify, lhs: Expr, rhs: Expr) -> Expr {
    match op {
        Classify::Unordered | Classify::Nan => lhs.float_compare(FloatCompareOp::Unordered, rhs),
        Classify::LessGreater => lhs
            .clone()
            .float_compare(FloatCompareOp::Lt, rhs.clone())
            .or(rhs.float_compare(FloatCompareOp::Lt, lhs)),
        Classify::Infinite => Class::Infinite.contains(&lhs),
        Classify::Finite => floats::is_finite(&lhs),
        Classify::Normal => Class::Normal.contains(&lhs),
        Classify::SignBit => floats::sign_bit(lhs),
        Classify::InfiniteSign => floats::infinite_sign(&lhs),
    }
}

fn swap_bytes(value: &Expr) -> Expr {
    let size = u128::from(value.repr.size());
    let moved = |index: u128| {
        let byte =
            value.clone().binary_with(BinaryOp::LShr, 8 * index).binary_with(BinaryOp::And, 0xff);
        byte.binary_with(BinaryOp::Shl, 8 * (size - 1 - index))
    };
    (1..size).map(moved).fold(moved(0), |so_far, byte| so_far.binary(BinaryOp::Or, byte))
}
