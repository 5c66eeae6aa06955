//! The instructions, and which registers and targets each one names.
//!
//! Operands have the width that their instruction states. Truth values have width 1. An instruction
//! that cannot complete (a null object, a failed check) raises a fault, which the front end turns
//! into a violation or an exception.

use crate::{
    BinaryOp, CallId, CheckId, ClassId, CompareOp, FloatBinaryOp, FloatCompareOp, FloatUnaryOp,
    Format, InputId, LoopId, OverflowOp, Pc, Reg, RegionId, SwitchId, WideId, Width,
};

/// A register, or an entry of the function's constants.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operand(u32);

impl Operand {
    const CONSTANT: u32 = 1 << 31;

    pub(crate) fn constant(index: usize) -> Operand {
        Operand(index as u32 | Self::CONSTANT)
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        self.0 & Self::CONSTANT != 0
    }

    /// The position among the registers or among the constants.
    #[inline]
    pub fn index(self) -> usize {
        (self.0 & !Self::CONSTANT) as usize
    }

    #[inline]
    pub fn reg(self) -> Option<Reg> {
        (!self.is_constant()).then_some(Reg(self.0))
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Operand {
        Operand(reg.0)
    }
}

impl std::fmt::Debug for Operand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", if self.is_constant() { 'c' } else { 'r' }, self.index())
    }
}

/// Which operands make an arithmetic instruction fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checks {
    None,
    /// A zero divisor, or a shift count that is not below the width.
    Operands,
    /// Those, and a signed result that does not fit: `INT_MIN / -1`, and a left shift into or of
    /// the sign, too.
    Overflow,
    /// For the product of an index and an element's size: a signed result that does not fit, and so
    /// is in no object.
    Scaling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// Truncates or extends.
    Resize {
        from: Width,
        to: Width,
        signed: bool,
    },
    IntToFloat {
        from: Width,
        to: Format,
        signed: bool,
    },
    /// Rounds towards zero and saturates; NaN gives 0.
    FloatToInt {
        from: Format,
        to: Width,
        signed: bool,
    },
    FloatToFloat {
        from: Format,
        to: Format,
    },
}

impl Conversion {
    pub fn source_width(self) -> Width {
        match self {
            Conversion::Resize { from, .. } | Conversion::IntToFloat { from, .. } => from,
            Conversion::FloatToInt { from, .. } | Conversion::FloatToFloat { from, .. } => {
                from.width()
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instr {
    Nop,
    /// Copies any value, an indeterminate one too.
    Move {
        dst: Reg,
        src: Operand,
    },
    WideConstant {
        dst: Reg,
        width: Width,
        constant: WideId,
    },
    /// Precedes each read of a variable that may be indeterminate: a fault, or an input, as the
    /// rules say.
    Use {
        reg: Reg,
        input: InputId,
    },

    /// `Add` and `Sub` move a pointer within its object, and `Sub` gives the distance of two.
    Binary {
        op: BinaryOp,
        width: Width,
        checks: Checks,
        dst: Reg,
        lhs: Operand,
        rhs: Operand,
    },
    Compare {
        op: CompareOp,
        width: Width,
        dst: Reg,
        lhs: Operand,
        rhs: Operand,
    },
    Overflows {
        op: OverflowOp,
        width: Width,
        dst: Reg,
        lhs: Operand,
        rhs: Operand,
    },
    FloatBinary {
        op: FloatBinaryOp,
        format: Format,
        dst: Reg,
        lhs: Operand,
        rhs: Operand,
    },
    FloatUnary {
        op: FloatUnaryOp,
        format: Format,
        dst: Reg,
        src: Operand,
    },
    FloatCompare {
        op: FloatCompareOp,
        format: Format,
        dst: Reg,
        lhs: Operand,
        rhs: Operand,
    },
    Convert {
        conversion: Conversion,
        dst: Reg,
        src: Operand,
    },
    /// Does not fork, unless the two sides point to different objects.
    Select {
        dst: Reg,
        condition: Operand,
        then: Operand,
        otherwise: Operand,
    },

    Jump {
        target: Pc,
    },
    /// Jumps if the comparison holds, else falls through.
    Branch {
        op: CompareOp,
        width: Width,
        lhs: Operand,
        rhs: Operand,
        target: Pc,
    },
    /// Jumps if some bits of the register may be indeterminate. Is no use of it.
    JumpIfUnwritten {
        reg: Reg,
        target: Pc,
    },
    Switch {
        width: Width,
        value: Operand,
        table: SwitchId,
    },
    /// Where states are matched. The builder puts one on every cycle.
    LoopHead {
        id: LoopId,
    },
    Call {
        site: CallId,
    },
    Return {
        value: Option<Operand>,
    },
    /// Unwinds to the innermost handler that catches the object. Faults on null.
    Throw {
        exception: Operand,
    },

    /// Any value of the input's type, extended to `width`.
    Input {
        dst: Reg,
        width: Width,
        input: InputId,
    },
    /// Reads an input whose only use is a test against 0, and jumps if `input != 0` equals `when`.
    /// Needs no symbol.
    Choose {
        input: InputId,
        when: bool,
        target: Pc,
    },
    /// Drops the executions in which the condition is false.
    Assume {
        condition: Operand,
    },
    /// Faults where the condition is false.
    Check {
        condition: Operand,
        check: CheckId,
    },

    /// A block of `size` indeterminate bytes, which lives until it is released or its frame
    /// returns.
    Allocate {
        dst: Reg,
        class: ClassId,
        size: Operand,
    },
    /// Ends the life of a block from `Allocate`. Does nothing if the register holds no live one.
    Release {
        pointer: Reg,
    },
    /// Reads at `pointer + offset`. Indeterminate bits are a use, unless `raw` asks to copy them.
    Load {
        dst: Reg,
        width: Width,
        raw: bool,
        pointer: Operand,
        offset: u32,
    },
    Store {
        width: Width,
        pointer: Operand,
        offset: u32,
        value: Operand,
    },
    /// The pointer, with access to only the `size` bytes that begin at it. That never widens its
    /// window.
    Narrow {
        dst: Reg,
        pointer: Operand,
        size: Operand,
    },
    /// The pointer, which loses its window if that lies within the `size` bytes that begin at it.
    Widen {
        dst: Reg,
        pointer: Operand,
        size: Operand,
    },
    /// Whether the address is a multiple of a power of two. True where an access would fault
    /// anyway.
    IsAligned {
        dst: Reg,
        pointer: Operand,
        alignment: u32,
    },
    /// Whether the pointer points elsewhere than into that region of a live block.
    Avoids {
        dst: Reg,
        pointer: Operand,
        region: RegionId,
    },
    /// `memmove`: keeps pointers and indeterminate bits. The size has a pointer's width.
    CopyBytes {
        to: Operand,
        from: Operand,
        size: Operand,
    },
    /// `memset`. The byte may be indeterminate.
    FillBytes {
        to: Operand,
        byte: Operand,
        size: Operand,
    },

    /// An object with its class's default slots.
    New {
        dst: Reg,
        class: ClassId,
    },
    GetSlot {
        dst: Reg,
        object: Operand,
        slot: u32,
    },
    SetSlot {
        object: Operand,
        slot: u32,
        value: Operand,
    },
    /// The length of an array. Lengths and indices have 32 bits.
    Length {
        dst: Reg,
        array: Operand,
    },
    /// Reads an element of `width`, and extends it to 32 bits if it is narrower.
    GetElement {
        dst: Reg,
        width: Width,
        signed: bool,
        array: Operand,
        index: Operand,
    },
    /// Writes the low `width` bits of the value.
    SetElement {
        width: Width,
        array: Operand,
        index: Operand,
        value: Operand,
    },
}

impl Instr {
    /// The register that this writes. A call's is in its site.
    pub(crate) fn dst_mut(&mut self) -> Option<&mut Reg> {
        use Instr::*;
        match self {
            Move { dst, .. }
            | WideConstant { dst, .. }
            | Binary { dst, .. }
            | Compare { dst, .. }
            | Overflows { dst, .. }
            | FloatBinary { dst, .. }
            | FloatUnary { dst, .. }
            | FloatCompare { dst, .. }
            | Convert { dst, .. }
            | Select { dst, .. }
            | Input { dst, .. }
            | Allocate { dst, .. }
            | Load { dst, .. }
            | Narrow { dst, .. }
            | Widen { dst, .. }
            | IsAligned { dst, .. }
            | Avoids { dst, .. }
            | New { dst, .. }
            | GetSlot { dst, .. }
            | Length { dst, .. }
            | GetElement { dst, .. } => Some(dst),
            _ => None,
        }
    }

    /// Visits the operands that this reads. A call's are in its site.
    pub(crate) fn operands(self, visit: impl FnMut(Operand)) {
        use Instr::*;
        let operands: &[Operand] = match self {
            Nop
            | WideConstant { .. }
            | Jump { .. }
            | LoopHead { .. }
            | Call { .. }
            | Return { value: None }
            | Input { .. }
            | Choose { .. }
            | New { .. } => &[],
            Use { reg, .. } | JumpIfUnwritten { reg, .. } | Release { pointer: reg } => {
                &[reg.into()]
            }
            Move { src: a, .. }
            | FloatUnary { src: a, .. }
            | Convert { src: a, .. }
            | Switch { value: a, .. }
            | Return { value: Some(a) }
            | Throw { exception: a }
            | Assume { condition: a }
            | Check { condition: a, .. }
            | Allocate { size: a, .. }
            | Load { pointer: a, .. }
            | IsAligned { pointer: a, .. }
            | Avoids { pointer: a, .. }
            | GetSlot { object: a, .. }
            | Length { array: a, .. } => &[a],
            Binary { lhs: a, rhs: b, .. }
            | Compare { lhs: a, rhs: b, .. }
            | Overflows { lhs: a, rhs: b, .. }
            | FloatBinary { lhs: a, rhs: b, .. }
            | FloatCompare { lhs: a, rhs: b, .. }
            | Branch { lhs: a, rhs: b, .. }
            | Store { pointer: a, value: b, .. }
            | Narrow { pointer: a, size: b, .. }
            | Widen { pointer: a, size: b, .. }
            | SetSlot { object: a, value: b, .. }
            | GetElement { array: a, index: b, .. } => &[a, b],
            Select { condition: a, then: b, otherwise: c, .. }
            | CopyBytes { to: a, from: b, size: c }
            | FillBytes { to: a, byte: b, size: c }
            | SetElement { array: a, index: b, value: c, .. } => &[a, b, c],
        };
        operands.iter().copied().for_each(visit);
    }

    /// Where this jumps. A switch's targets are in its table.
    pub(crate) fn target_mut(&mut self) -> Option<&mut Pc> {
        match self {
            Instr::Jump { target }
            | Instr::JumpIfUnwritten { target, .. }
            | Instr::Branch { target, .. }
            | Instr::Choose { target, .. } => Some(target),
            _ => None,
        }
    }

    pub(crate) fn falls_through(self) -> bool {
        !matches!(
            self,
            Instr::Jump { .. } | Instr::Switch { .. } | Instr::Return { .. } | Instr::Throw { .. }
        )
    }

    /// Whether it does nothing but end lives, or return a constant.
    pub(crate) fn only_winds_up(self) -> bool {
        match self {
            Instr::Return { value } => value.is_none_or(Operand::is_constant),
            _ => matches!(self, Instr::Nop | Instr::Release { .. }),
        }
    }

    /// Whether its result is all that it does.
    pub fn is_pure(self) -> bool {
        use Instr::*;
        matches!(
            self,
            Nop | Move { .. }
                | WideConstant { .. }
                | Binary { checks: Checks::None, .. }
                | Compare { .. }
                | Overflows { .. }
                | FloatBinary { .. }
                | FloatUnary { .. }
                | FloatCompare { .. }
                | Convert { .. }
                | Select { .. }
                | Narrow { .. }
                | Widen { .. }
        )
    }

    pub(crate) fn may_throw(self) -> bool {
        use Instr::*;
        let is_control = matches!(
            self,
            Jump { .. }
                | JumpIfUnwritten { .. }
                | Branch { .. }
                | Switch { .. }
                | LoopHead { .. }
                | Return { .. }
        );
        !(self.is_pure()
            || is_control
            || matches!(self, Input { .. } | Choose { .. } | Assume { .. }))
    }
}
