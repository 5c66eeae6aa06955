//! Conditional jumps. `lcmp` or `dcmpl` and the jump after it are one test, so no three-way result
//! is ever built.

use super::Lowering;
use crate::classes::Linked;
use allpaths_ir::{
    CompareOp, Conversion, FloatCompareOp, Format, Instr, Operand, Pc, Value, Width,
};
use cafebabe::bytecode::Opcode;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sides {
    /// One `int` or reference, against 0.
    Zero,
    Integers(Width),
    /// NaN makes the left side count as the greater, or else as the lesser.
    Floats {
        format: Format,
        nan_is_greater: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Test(pub Relation, pub Sides);

#[derive(Clone, Copy)]
pub(super) struct Condition {
    op: CompareOp,
    width: Width,
    lhs: Operand,
    rhs: Operand,
}

impl Sides {
    /// Those of an instruction that compares three ways.
    pub fn of(opcode: &Opcode<'_>) -> Option<Sides> {
        let nan_is_greater = matches!(opcode, Opcode::Fcmpg | Opcode::Dcmpg);
        match opcode {
            Opcode::Lcmp => Some(Sides::Integers(Width::W64)),
            Opcode::Fcmpl | Opcode::Fcmpg => {
                Some(Sides::Floats { format: Format::Single, nan_is_greater })
            }
            Opcode::Dcmpl | Opcode::Dcmpg => {
                Some(Sides::Floats { format: Format::Double, nan_is_greater })
            }
            _ => None,
        }
    }
}

impl Test {
    /// The test of a conditional jump, and how far it jumps.
    pub fn of(opcode: &Opcode<'_>) -> Option<(Test, i32)> {
        use {Opcode::*, Relation::*};
        let (zero, pair) = (Sides::Zero, Sides::Integers(Width::W32));
        Some(match *opcode {
            Ifeq(by) | Ifnull(by) => (Test(Eq, zero), by),
            Ifne(by) | Ifnonnull(by) => (Test(Ne, zero), by),
            Iflt(by) => (Test(Lt, zero), by),
            Ifge(by) => (Test(Ge, zero), by),
            Ifgt(by) => (Test(Gt, zero), by),
            Ifle(by) => (Test(Le, zero), by),
            IfIcmpeq(by) | IfAcmpeq(by) => (Test(Eq, pair), by),
            IfIcmpne(by) | IfAcmpne(by) => (Test(Ne, pair), by),
            IfIcmplt(by) => (Test(Lt, pair), by),
            IfIcmpge(by) => (Test(Ge, pair), by),
            IfIcmpgt(by) => (Test(Gt, pair), by),
            IfIcmple(by) => (Test(Le, pair), by),
            _ => return None,
        })
    }

    pub fn fused(comparison: &Opcode<'_>, jump: &Opcode<'_>) -> Option<(Test, i32)> {
        let (sides, (Test(relation, Sides::Zero), by)) = (Sides::of(comparison)?, Test::of(jump)?)
        else {
            return None;
        };
        Some((Test(relation, sides), by))
    }

    pub fn negated(self) -> Test {
        use Relation::*;
        let opposite = match self.0 {
            Eq => Ne,
            Ne => Eq,
            Lt => Ge,
            Ge => Lt,
            Gt => Le,
            Le => Gt,
        };
        Test(opposite, self.1)
    }

    pub fn operands(self) -> usize {
        if self.1 == Sides::Zero { 1 } else { 2 }
    }
}

impl Lowering<'_> {
    /// Pops the test's operands.
    pub(super) fn condition(&mut self, Test(relation, sides): Test) -> Linked<Condition> {
        use Relation::*;
        if sides == Sides::Zero {
            self.push_int(0);
        }
        let [a, b] = self.pop()?;
        let Sides::Floats { format, nan_is_greater } = sides else {
            let (op, lhs, rhs) = match relation {
                Eq => (CompareOp::Eq, a, b),
                Ne => (CompareOp::Ne, a, b),
                Lt => (CompareOp::SLt, a, b),
                Le => (CompareOp::SLe, a, b),
                Gt => (CompareOp::SLt, b, a),
                Ge => (CompareOp::SLe, b, a),
            };
            let width = if let Sides::Integers(width) = sides { width } else { Width::W32 };
            return Ok(Condition { op, width, lhs, rhs });
        };
        // A relation that NaN satisfies is the negation of one that it does not.
        let nan_satisfies = relation == Ne
            || if nan_is_greater {
                matches!(relation, Gt | Ge)
            } else {
                matches!(relation, Lt | Le)
            };
        let (op, lhs, rhs) =
            match if nan_satisfies { Test(relation, sides).negated().0 } else { relation } {
                Eq | Ne => (FloatCompareOp::Eq, a, b),
                Lt => (FloatCompareOp::Lt, a, b),
                Le => (FloatCompareOp::Le, a, b),
                Gt => (FloatCompareOp::Lt, b, a),
                Ge => (FloatCompareOp::Le, b, a),
            };
        let holds = self.compute(|dst| Instr::FloatCompare { op, format, dst, lhs, rhs });
        let op = if nan_satisfies { CompareOp::Eq } else { CompareOp::Ne };
        Ok(Condition { op, width: Width::W1, lhs: holds, rhs: self.builder.constant(Value::FALSE) })
    }

    pub(super) fn branch_if(&mut self, Condition { op, width, lhs, rhs }: Condition, target: Pc) {
        self.builder.emit(Instr::Branch { op, width, lhs, rhs, target });
    }

    /// For generated code, which keeps the stack the same at both ends of the jump.
    pub(super) fn jump_if(&mut self, test: Test, target: Pc) -> Linked<()> {
        self.condition(test).map(|condition| self.branch_if(condition, target))
    }

    /// Pops the test's operands, and gives its outcome with one bit.
    pub(super) fn truth(&mut self, test: Test) -> Linked<Operand> {
        let Condition { op, width, lhs, rhs } = self.condition(test)?;
        Ok(self.compute(|dst| Instr::Compare { op, width, dst, lhs, rhs }))
    }

    pub(super) fn push_truth(&mut self, test: Test) -> Linked<()> {
        self.truth(test).map(|truth| self.push_boolean(truth))
    }

    pub(super) fn push_boolean(&mut self, truth: Operand) {
        let conversion = Conversion::Resize { from: Width::W1, to: Width::W32, signed: false };
        self.produce(Width::W32, |dst| Instr::Convert { conversion, dst, src: truth });
    }

    /// Tests the top two entries, and leaves them.
    pub(super) fn truth_of_top(&mut self, test: Test) -> Linked<Operand> {
        self.stack.extend_from_within(self.below(2)?..);
        self.truth(test)
    }

    pub(super) fn compare_three_ways(&mut self, sides: Sides) -> Linked<()> {
        let is_less = self.truth_of_top(Test(Relation::Lt, sides))?;
        let is_greater = self.truth(Test(Relation::Gt, sides))?;
        let [minus_one, zero, one] =
            [u64::MAX, 0, 1].map(|bits| self.builder.int(Width::W32, bits));
        let otherwise = self.compute(|dst| Instr::Select {
            dst,
            condition: is_greater,
            then: one,
            otherwise: zero,
        });
        self.produce(Width::W32, |dst| Instr::Select {
            dst,
            condition: is_less,
            then: minus_one,
            otherwise,
        });
        Ok(())
    }
}
