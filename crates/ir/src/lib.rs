//! The program form that both languages are lowered to, and the static facts about it.
//!
//! A function is a flat list of register instructions. A front end makes one with a [`Builder`], on
//! its first call.
//!
//! Internal to allpaths: nothing here is a stable API.

mod analysis;
mod builder;
mod facts;
mod function;
mod ids;
mod input;
mod instr;
mod interner;
mod optimise;
mod passes;
mod source;
mod types;
mod value;

#[cfg(test)]
mod tests;

pub use allpaths_smt::{
    BinaryOp, CompareOp, FloatBinaryOp, FloatCompareOp, FloatUnaryOp, Format, OverflowOp, Width,
};
pub use builder::{Builder, VariableId};
pub use function::{CallSite, Callee, FrameSize, Function, Handler, Loop, SwitchTable};
pub use ids::*;
pub use input::{InputInfo, InputSource, Scalar};
pub use instr::{Checks, Conversion, Instr, Operand};
pub use interner::Interner;
pub use optimise::Optimise;
pub use source::{Location, Place, Variable};
pub use types::{Field, Shape, Type};
pub use value::{Kind, ObjectId, Value, WindowId};
