//! The instructions that neither jump nor name a local: constants, the stack's own, arithmetic and
//! conversions.

use super::{Lowering, conditions::Sides};
use crate::{classes::Linked, descriptor};
use allpaths_ir::{
    BinaryOp, Checks, Conversion, FloatBinaryOp, FloatUnaryOp, Format, Instr, Scalar, Value, Width,
};
use cafebabe::{bytecode::Opcode, constant_pool::Loadable};

impl Lowering<'_> {
    pub(super) fn straight_line(&mut self, opcode: &'static Opcode<'static>) -> Linked<()> {
        use Opcode::*;
        if let Some(value) = constant(opcode) {
            self.push_value(value);
            return Ok(());
        }
        if let Some(sides) = Sides::of(opcode) {
            return self.compare_three_ways(sides);
        }
        match opcode {
            Nop => Ok(()),
            Ldc(constant) | LdcW(constant) | Ldc2W(constant) => self.load_constant(constant),
            Pop => self.below_words(1).map(|at| self.stack.truncate(at)),
            Pop2 => self.below_words(2).map(|at| self.stack.truncate(at)),
            Dup => self.duplicate(1, 0),
            DupX1 => self.duplicate(1, 1),
            DupX2 => self.duplicate(1, 2),
            Dup2 => self.duplicate(2, 0),
            Dup2X1 => self.duplicate(2, 1),
            Dup2X2 => self.duplicate(2, 2),
            Swap => self.below(2).map(|at| self.stack.swap(at, at + 1)),

            Iadd | Ladd => self.binary(BinaryOp::Add),
            Isub | Lsub => self.binary(BinaryOp::Sub),
            Imul | Lmul => self.binary(BinaryOp::Mul),
            Idiv | Ldiv => self.binary(BinaryOp::SDiv),
            Irem | Lrem => self.binary(BinaryOp::SRem),
            Iand | Land => self.binary(BinaryOp::And),
            Ior | Lor => self.binary(BinaryOp::Or),
            Ixor | Lxor => self.binary(BinaryOp::Xor),
            Ishl | Lshl => self.shift(BinaryOp::Shl),
            Ishr | Lshr => self.shift(BinaryOp::AShr),
            Iushr | Lushr => self.shift(BinaryOp::LShr),
            Ineg | Lneg => self.negate(),
            Fadd | Dadd => self.float_binary(FloatBinaryOp::Add),
            Fsub | Dsub => self.float_binary(FloatBinaryOp::Sub),
            Fmul | Dmul => self.float_binary(FloatBinaryOp::Mul),
            Fdiv | Ddiv => self.float_binary(FloatBinaryOp::Div),
            Frem | Drem => self.float_binary(FloatBinaryOp::Rem),
            Fneg | Dneg => self.float_unary(FloatUnaryOp::Neg),

            I2b => self.narrow(Width::W8, true),
            I2s => self.narrow(Width::W16, true),
            I2c => self.narrow(Width::W16, false),
            I2l => self.convert("I", "J"),
            I2f => self.convert("I", "F"),
            I2d => self.convert("I", "D"),
            L2i => self.convert("J", "I"),
            L2f => self.convert("J", "F"),
            L2d => self.convert("J", "D"),
            F2i => self.convert("F", "I"),
            F2l => self.convert("F", "J"),
            F2d => self.convert("F", "D"),
            D2i => self.convert("D", "I"),
            D2l => self.convert("D", "J"),
            D2f => self.convert("D", "F"),
            _ => self.object_instruction(opcode),
        }
    }

    fn load_constant(&mut self, constant: &'static Loadable<'static>) -> Linked<()> {
        let value = match constant {
            Loadable::LiteralConstant(literal) => self.program.constant(literal),
            Loadable::ClassInfo(name) => self.program.mirror(self.class_id(name)),
            Loadable::Dynamic(site) => {
                return self.unsupported("a dynamic constant", 0, &site.name_and_type.descriptor);
            }
            Loadable::MethodHandle(_) | Loadable::MethodType(_) => {
                return self.unsupported("a method handle", 0, descriptor::OBJECT);
            }
        };
        self.push_value(value);
        Ok(())
    }

    pub(super) fn binary(&mut self, op: BinaryOp) -> Linked<()> {
        let (width, [lhs, rhs]) = (self.top()?.width, self.pop()?);
        let may_be_zero = self.builder.value_of(rhs).is_none_or(Value::is_null);
        let checks = if matches!(op, BinaryOp::SDiv | BinaryOp::SRem) && may_be_zero {
            Checks::Operands
        } else {
            Checks::None
        };
        self.produce(width, |dst| Instr::Binary { op, width, checks, dst, lhs, rhs });
        Ok(())
    }

    /// Only the low bits of the count are used.
    fn shift(&mut self, op: BinaryOp) -> Linked<()> {
        let width = self.stack[self.below(2)?].width;
        let mask = u64::from(width.bits() - 1);
        if let Some(count) = self.builder.value_of(self.top()?.operand) {
            self.stack.pop();
            self.push_value(Value::int(width, count.bits() & mask));
        } else {
            self.push_value(Value::int(Width::W32, mask));
            self.binary(BinaryOp::And)?;
            self.resize(width, false)?;
        }
        self.binary(op)
    }

    pub(super) fn negate(&mut self) -> Linked<()> {
        let at = self.below(1)?;
        self.push_value(Value::int(self.stack[at].width, 0));
        self.stack.swap(at, at + 1);
        self.binary(BinaryOp::Sub)
    }

    fn float_binary(&mut self, op: FloatBinaryOp) -> Linked<()> {
        let (width, [lhs, rhs]) = (self.top()?.width, self.pop()?);
        self.produce(width, |dst| Instr::FloatBinary { op, format: format(width), dst, lhs, rhs });
        Ok(())
    }

    pub(super) fn float_unary(&mut self, op: FloatUnaryOp) -> Linked<()> {
        let (width, [src]) = (self.top()?.width, self.pop()?);
        self.produce(width, |dst| Instr::FloatUnary { op, format: format(width), dst, src });
        Ok(())
    }

    fn narrow(&mut self, width: Width, signed: bool) -> Linked<()> {
        self.resize(width, false)?;
        self.resize(Width::W32, signed)
    }

    pub(super) fn resize(&mut self, to: Width, signed: bool) -> Linked<()> {
        let from = self.top()?.width;
        if from == to { Ok(()) } else { self.apply(Conversion::Resize { from, to, signed }, to) }
    }

    /// Between primitive types, of which those narrower than `int` count as `int`.
    pub(super) fn convert(&mut self, from: &str, to: &str) -> Linked<()> {
        let float = |descriptor| match descriptor::primitive(descriptor)?.scalar {
            Scalar::Float(format) => Some(format),
            _ => None,
        };
        let (from_width, width) = (descriptor::width(from), descriptor::width(to));
        let conversion = match (float(from), float(to)) {
            _ if from == to => return Ok(()),
            (None, None) => return self.resize(width, true),
            (None, Some(to)) => Conversion::IntToFloat { from: from_width, to, signed: true },
            (Some(from), None) => Conversion::FloatToInt { from, to: width, signed: true },
            (Some(from), Some(to)) => Conversion::FloatToFloat { from, to },
        };
        self.apply(conversion, width)
    }

    fn apply(&mut self, conversion: Conversion, width: Width) -> Linked<()> {
        self.pop().map(|[src]| self.produce(width, |dst| Instr::Convert { conversion, dst, src }))
    }
}

fn format(width: Width) -> Format {
    if width == Width::W64 { Format::Double } else { Format::Single }
}

fn constant(opcode: &Opcode<'_>) -> Option<Value> {
    use Opcode::*;
    let int = |number: i32| Value::int(Width::W32, number as u64);
    let float = |number: f32| Value::int(Width::W32, number.to_bits().into());
    Some(match *opcode {
        IconstM1 => int(-1),
        AconstNull | Iconst0 | Fconst0 => int(0),
        Iconst1 => int(1),
        Iconst2 => int(2),
        Iconst3 => int(3),
        Iconst4 => int(4),
        Iconst5 => int(5),
        Bipush(number) => int(number.into()),
        Sipush(number) => int(number.into()),
        Fconst1 => float(1.0),
        Fconst2 => float(2.0),
        Lconst0 | Dconst0 => Value::int(Width::W64, 0),
        Lconst1 => Value::int(Width::W64, 1),
        Dconst1 => Value::int(Width::W64, 1f64.to_bits()),
        _ => return None,
    })
}
