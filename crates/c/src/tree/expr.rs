//! The nodes of a function's tree. A statement is a node without a value.

use allpaths_ir::{
    BinaryOp, Callee, CheckId, Checks, CompareOp, FloatBinaryOp, FloatCompareOp, FloatUnaryOp,
    Format, InputInfo, Location, ObjectId, OverflowOp, RegionId, Scalar, Width,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScopeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub usize);

/// What is left of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Repr {
    Void,
    Int {
        width: Width,
        signed: bool,
    },
    Pointer(Width),
    Float(Format),
    /// This many bytes in memory. The expression's value is their address.
    Aggregate(u64),
}

impl Repr {
    /// A condition or a `_Bool`.
    pub const TRUTH: Repr = Repr::unsigned(Width::W1);
    pub const BYTE: Repr = Repr::unsigned(Width::W8);
    pub const INT: Repr = Repr::signed(Width::W32);

    pub const fn signed(width: Width) -> Repr {
        Repr::Int { width, signed: true }
    }

    pub const fn unsigned(width: Width) -> Repr {
        Repr::Int { width, signed: false }
    }

    /// The width of a scalar.
    pub fn width(self) -> Option<Width> {
        self.scalar().map(Scalar::width)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Repr::Int { signed: true, .. })
    }

    /// The bytes that a value occupies, without padding.
    pub fn size(self) -> u64 {
        match self {
            Repr::Aggregate(size) => size,
            scalar => scalar.width().map_or(0, |width| width.bytes().into()),
        }
    }

    pub fn scalar(self) -> Option<Scalar> {
        Some(match self {
            Repr::TRUTH => Scalar::Bool,
            Repr::Int { width: width @ Width::W8, signed } => Scalar::Character { width, signed },
            Repr::Int { width, signed: true } => Scalar::Signed(width),
            Repr::Int { width, signed: false } | Repr::Pointer(width) => Scalar::Unsigned(width),
            Repr::Float(format) => Scalar::Float(format),
            Repr::Void | Repr::Aggregate(_) => return None,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub node: Node,
    pub repr: Repr,
    /// `None` stands for the location of the enclosing node.
    pub at: Option<Location>,
    /// What an argument of a call points to, by its type, where `scanf` may get it.
    pub pointee: Option<Scalar>,
}

/// Wherever the two stand in the source.
impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        self.repr == other.repr && self.node == other.node
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Local(LocalId),
    Memory { address: Box<Expr>, offset: u32, bits: Option<Bits> },
}

/// A bit-field's position, counted from its first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits {
    pub start: u32,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Case {
    pub low: u128,
    pub high: u128,
    pub target: Label,
}

/// What a pointer is checked for before an access, each with its check.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Demands {
    pub alignment: Option<(u32, CheckId)>,
    /// Where it must not point.
    pub forbidden: Option<(RegionId, CheckId)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Constant(u128),
    Indeterminate,
    /// An address within a global object.
    Global(ObjectId, u64),
    AddressOf(LocalId),
    Read(Place),
    /// A read that only copies, so indeterminate bits and pieces of pointers may pass.
    ReadRaw(Place),
    /// Evaluates the address first. Its value is the one stored.
    Assign(Place, Box<Expr>),

    Binary(BinaryOp, Checks, Box<[Expr; 2]>),
    Compare(CompareOp, Box<[Expr; 2]>),
    Overflows(OverflowOp, Box<[Expr; 2]>),
    FloatBinary(FloatBinaryOp, Box<[Expr; 2]>),
    FloatCompare(FloatCompareOp, Box<[Expr; 2]>),
    FloatUnary(FloatUnaryOp, Box<Expr>),
    Convert(Box<Expr>),
    /// The same bits, read in another way.
    Reinterpret(Box<Expr>),
    Not(Box<Expr>),
    /// Adds or subtracts a number of elements of this size. If their product wraps, the pointer
    /// gives access to nothing.
    Advance(BinaryOp, u64, Box<[Expr; 2]>),
    /// A pointer and a size, as for the instructions of these names.
    Narrow(Box<[Expr; 2]>),
    Widen(Box<[Expr; 2]>),
    Avoids(Box<Expr>, RegionId),
    /// The pointer, once it is checked.
    Demand(Box<Expr>, Demands),
    /// The condition and the two sides, of which one is evaluated.
    Conditional(Box<[Expr; 3]>),

    /// Evaluates the arguments from the last to the first, as gcc does.
    Call(Callee, Vec<Expr>),
    Input(InputInfo),
    Assume(Box<Expr>),
    Check(Box<Expr>, CheckId),
    /// The target, the source and the size.
    Copy(Box<[Expr; 3]>),
    /// The target, the byte and the size.
    Fill(Box<[Expr; 3]>),
    /// A block of this size that lives until the function returns.
    Alloca(Box<Expr>),
    /// Marks this place in the buffer. Its value is 0, or what a jump brings.
    SetJump(Box<Expr>),
    /// The buffer and the value.
    LongJump(Box<[Expr; 2]>),

    /// Its value is that of the last.
    Sequence(Vec<Expr>),
    Scoped(ScopeId, Box<Expr>),
    /// A source statement begins.
    Statement,
    /// A variable is about to be initialised, which a `goto` can make happen twice.
    Unprotect(LocalId),
    /// A variable comes into view.
    Declare(LocalId),
    /// A variable becomes indeterminate again.
    Forget(LocalId),
    /// Makes a variable-length array of this size.
    Allocate(LocalId, Box<Expr>),
    Label(Label),
    /// Keeps apart the heads of loops that begin together, where hangs are checked: only one may
    /// have an exit.
    Gap,
    Goto(Label),
    /// Jumps, within one scope, if the condition is false.
    Unless(Box<Expr>, Label),
    Switch {
        value: Box<Expr>,
        cases: Vec<Case>,
        default: Label,
    },
    Return(Option<Box<Expr>>),
}

impl Node {
    pub fn of(self, repr: Repr) -> Expr {
        Expr { node: self, repr, at: None, pointee: None }
    }

    pub fn effect(self) -> Expr {
        self.of(Repr::Void)
    }
}

impl Expr {
    pub const NOTHING: Expr =
        Expr { node: Node::Sequence(Vec::new()), repr: Repr::Void, at: None, pointee: None };

    pub fn located(self, at: Location) -> Expr {
        Expr { at: self.at.or(Some(at)), ..self }
    }

    /// `steps` for their effects, then this.
    pub fn after(self, mut steps: Vec<Expr>) -> Expr {
        steps.retain(|step| {
            !step.is_fixed() && !matches!(&step.node, Node::Sequence(inner) if inner.is_empty())
        });
        if steps.is_empty() {
            return self;
        }
        let repr = self.repr;
        steps.push(self);
        Node::Sequence(steps).of(repr)
    }

    pub fn as_constant(&self) -> Option<u128> {
        if let Node::Constant(bits) = self.node { Some(bits) } else { None }
    }

    /// Whether it has the same value wherever it is evaluated in its scope.
    pub fn is_fixed(&self) -> bool {
        matches!(
            self.node,
            Node::Constant(_) | Node::Indeterminate | Node::Global(..) | Node::AddressOf(_)
        )
    }

    /// The operands of an operator: a node that does nothing but compute with them, and perhaps
    /// check them.
    pub fn operands(&self) -> Option<&[Expr]> {
        match &self.node {
            _ if self.is_fixed() => Some(&[]),
            Node::Read(Place::Local(_)) => Some(&[]),
            Node::Read(Place::Memory { address: operand, .. })
            | Node::FloatUnary(_, operand)
            | Node::Convert(operand)
            | Node::Reinterpret(operand)
            | Node::Avoids(operand, _)
            | Node::Demand(operand, _)
            | Node::Not(operand) => Some(std::slice::from_ref(operand)),
            Node::Binary(_, _, pair)
            | Node::Compare(_, pair)
            | Node::Advance(_, _, pair)
            | Node::Narrow(pair)
            | Node::Widen(pair)
            | Node::Overflows(_, pair)
            | Node::FloatBinary(_, pair)
            | Node::FloatCompare(_, pair) => Some(&pair[..]),
            Node::Conditional(parts) => Some(&parts[..]),
            _ => None,
        }
    }

    /// Whether it changes nothing that another expression could read.
    pub fn is_read_only(&self) -> bool {
        self.operands().is_some_and(|operands| operands.iter().all(Expr::is_read_only))
    }

    /// Whether its value is that of a [`Node::ReadRaw`].
    pub fn is_raw(&self) -> bool {
        match &self.node {
            Node::Convert(inner) | Node::Reinterpret(inner) => inner.is_raw(),
            Node::Widen(operands) => operands[0].is_raw(),
            node => matches!(node, Node::ReadRaw(_)),
        }
    }

    /// The input that gives this its value, if there is one.
    pub fn input_mut(&mut self) -> Option<&mut InputInfo> {
        match &mut self.node {
            Node::Input(info) => Some(info),
            Node::Convert(inner) | Node::Reinterpret(inner) | Node::Scoped(_, inner) => {
                inner.input_mut()
            }
            Node::Widen(operands) => operands[0].input_mut(),
            Node::Compare(_, pair) if pair[1].as_constant() == Some(0) => pair[0].input_mut(),
            Node::Sequence(steps) => {
                let (last, others) = steps.split_last_mut()?;
                match (others.first_mut().map(|first| &mut first.node), &last.node) {
                    // An input that is kept, and then narrowed.
                    (Some(Node::Assign(kept, input)), Node::Read(read)) if kept == read => {
                        input.input_mut()
                    }
                    _ => last.input_mut(),
                }
            }
            _ => None,
        }
    }
}

impl Place {
    pub fn at(address: Expr) -> Place {
        Place::Memory { address: Box::new(address), offset: 0, bits: None }
    }

    /// The part of a place in memory that begins `further` bytes into it.
    pub fn part(self, further: u64, bits: Option<Bits>) -> Place {
        let Place::Memory { address, offset, .. } = self else {
            unreachable!("aggregates live in memory")
        };
        let total = u64::from(offset) + further;
        match u32::try_from(total) {
            Ok(offset) => Place::Memory { address, offset, bits },
            Err(_) => {
                Place::Memory { address: Box::new(address.offset_by(total)), offset: 0, bits }
            }
        }
    }

    pub fn read(self, repr: Repr) -> Expr {
        match (repr, self) {
            (Repr::Void, Place::Memory { address, .. }) => address.convert(Repr::Void),
            (Repr::Aggregate(_), Place::Memory { address, offset, .. }) => {
                address.offset_by(offset.into()).reinterpret(repr)
            }
            (_, place) => Node::Read(place).of(repr),
        }
    }

    pub fn assign(self, value: Expr) -> Expr {
        let repr = value.repr;
        Node::Assign(self, Box::new(value)).of(repr)
    }
}
