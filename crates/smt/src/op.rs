//! Widths and operators, shared by terms and by the programs that compute with them.
//!
//! Every scalar is a bit-vector: a truth value has width 1, and a float is its IEEE encoding.

/// The size of a bit-vector, 1 to 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Width(u8);

impl Width {
    pub const W1: Width = Width(1);
    pub const W8: Width = Width(8);
    pub const W16: Width = Width(16);
    pub const W32: Width = Width(32);
    pub const W64: Width = Width(64);
    pub const W80: Width = Width(80);
    pub const W128: Width = Width(128);

    #[inline]
    pub const fn new(bits: u32) -> Width {
        assert!(bits >= 1 && bits <= 128, "a width is 1 to 128 bits");
        Width(bits as u8)
    }

    #[inline]
    pub const fn bits(self) -> u32 {
        self.0 as u32
    }

    /// The bytes that hold this many bits.
    #[inline]
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// All ones at this width.
    #[inline]
    pub const fn mask(self) -> u128 {
        u128::MAX >> (128 - self.bits())
    }

    /// Reads `bits` as a two's complement number of this width.
    #[inline]
    pub const fn signed(self, bits: u128) -> i128 {
        let unused = 128 - self.bits();
        ((bits << unused) as i128) >> unused
    }

    /// The top bit alone, which is also the least signed value.
    #[inline]
    pub const fn sign_bit(self) -> u128 {
        1 << (self.bits() - 1)
    }

    /// The two's complement of `bits`.
    #[inline]
    pub const fn negate(self, bits: u128) -> u128 {
        bits.wrapping_neg() & self.mask()
    }
}

/// An IEEE 754 format. Arithmetic rounds to nearest, ties to even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Format {
    Single,
    Double,
    /// The x87's 80 bits: C's `long double`.
    Extended,
}

impl Format {
    #[inline]
    pub const fn width(self) -> Width {
        match self {
            Format::Single => Width::W32,
            Format::Double => Width::W64,
            Format::Extended => Width::W80,
        }
    }

    /// The bits of a significand, the leading one included.
    pub const fn precision(self) -> u32 {
        match self {
            Format::Single => 24,
            Format::Double => 53,
            Format::Extended => 64,
        }
    }

    pub const fn exponent_bits(self) -> u32 {
        match self {
            Format::Single => 8,
            Format::Double => 11,
            Format::Extended => 15,
        }
    }

    /// The position of the exponent's lowest bit.
    pub const fn exponent_shift(self) -> u32 {
        self.width().bits() - 1 - self.exponent_bits()
    }

    pub const fn bias(self) -> u128 {
        (1 << (self.exponent_bits() - 1)) - 1
    }

    /// Positive infinity. Every greater magnitude is a NaN.
    pub const fn infinity(self) -> u128 {
        (self.width().mask() >> 1) & !(2 * self.quiet_bit() - 1)
    }

    pub const fn quiet_bit(self) -> u128 {
        1 << (self.precision() - 2)
    }

    /// What x86 gives for an invalid operation.
    pub const fn default_nan(self) -> u128 {
        self.width().sign_bit() | self.infinity() | self.quiet_bit()
    }
}

/// Wrapping operators on two values of one width. Division by zero and long shifts are as in
/// SMT-LIB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
}

impl BinaryOp {
    pub const fn is_commutative(self) -> bool {
        matches!(self, BinaryOp::Add | BinaryOp::Mul | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CompareOp {
    Eq,
    Ne,
    ULt,
    ULe,
    SLt,
    SLe,
}

/// Whether the exact result of an operation lies outside its signed or unsigned type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OverflowOp {
    SAdd,
    SSub,
    SMul,
    UAdd,
    USub,
    UMul,
}

impl OverflowOp {
    pub const fn is_signed(self) -> bool {
        matches!(self, OverflowOp::SAdd | OverflowOp::SSub | OverflowOp::SMul)
    }

    /// The operator whose result may overflow.
    pub const fn wrapping(self) -> BinaryOp {
        match self {
            OverflowOp::SAdd | OverflowOp::UAdd => BinaryOp::Add,
            OverflowOp::SSub | OverflowOp::USub => BinaryOp::Sub,
            OverflowOp::SMul | OverflowOp::UMul => BinaryOp::Mul,
        }
    }
}

/// A NaN result has the bits that x86 gives it: the first NaN operand made quiet, else the default
/// NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FloatBinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    /// C's `fmod` and Java's `%`.
    Rem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FloatUnaryOp {
    Neg,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    RoundEven,
    RoundAway,
}

/// All but `Unordered` are false when an operand is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FloatCompareOp {
    Eq,
    Lt,
    Le,
    Unordered,
}
