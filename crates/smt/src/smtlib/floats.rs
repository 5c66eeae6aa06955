//! Float operators in SMT-LIB's theory of floats, between bit-vectors.

use super::{Meaning, bits, truth};
use crate::{FloatBinaryOp, FloatCompareOp, FloatUnaryOp, Format, Node, Width};

/// `None` for the x87 format, which has encodings that SMT-LIB lacks.
fn sizes(format: Format) -> Option<String> {
    (format != Format::Extended)
        .then(|| format!("{} {}", format.exponent_bits(), format.precision()))
}

fn number(format: Format, encoding: &str) -> Option<String> {
    Some(format!("((_ to_fp {}) {encoding})", sizes(format)?))
}

/// `None` where the theory has no such operator.
pub(super) fn meaning(node: Node, width: Width, own: &str, names: &[String]) -> Option<Meaning> {
    let operand = |index: usize| number(node.operand_format()?, &names[index]);
    let encodes = |format, value: String| {
        Some(Meaning::Satisfies(format!("(= {} {value})", number(format, own)?)))
    };
    match node {
        Node::FloatBinary(FloatBinaryOp::Rem, ..) => None,
        Node::FloatBinary(op, format, ..) => encodes(
            format,
            format!(
                "(fp.{} RNE {} {})",
                format!("{op:?}").to_lowercase(),
                operand(0)?,
                operand(1)?
            ),
        ),
        Node::FloatUnary(op, format, _) => {
            let name = match op {
                FloatUnaryOp::Neg => "neg",
                FloatUnaryOp::Abs => "abs",
                FloatUnaryOp::Sqrt => "sqrt RNE",
                FloatUnaryOp::Floor => "roundToIntegral RTN",
                FloatUnaryOp::Ceil => "roundToIntegral RTP",
                FloatUnaryOp::Trunc => "roundToIntegral RTZ",
                FloatUnaryOp::RoundEven => "roundToIntegral RNE",
                FloatUnaryOp::RoundAway => "roundToIntegral RNA",
            };
            encodes(format, format!("(fp.{name} {})", operand(0)?))
        }
        Node::FloatCompare(op, ..) => {
            let (x, y) = (operand(0)?, operand(1)?);
            Some(Meaning::Is(truth(&match op {
                FloatCompareOp::Eq => format!("(fp.eq {x} {y})"),
                FloatCompareOp::Lt => format!("(fp.lt {x} {y})"),
                FloatCompareOp::Le => format!("(fp.leq {x} {y})"),
                FloatCompareOp::Unordered => format!("(or (fp.isNaN {x}) (fp.isNaN {y}))"),
            })))
        }
        Node::IntToFloat { signed, to, .. } => encodes(
            to,
            format!(
                "((_ to_fp{} {}) RNE {})",
                if signed { "" } else { "_unsigned" },
                sizes(to)?,
                names[0]
            ),
        ),
        Node::FloatToFloat { to, .. } => {
            encodes(to, format!("((_ to_fp {}) RNE {})", sizes(to)?, operand(0)?))
        }
        Node::FloatToInt { signed, from, .. } => {
            Some(Meaning::Is(saturated(signed, &sizes(from)?, width, &operand(0)?)))
        }
        _ => None,
    }
}

/// SMT-LIB leaves a conversion open where the value does not fit.
fn saturated(signed: bool, sizes: &str, width: Width, x: &str) -> String {
    let (letter, least, greatest) =
        if signed { ('s', width.sign_bit(), width.mask() >> 1) } else { ('u', 0, width.mask()) };
    let limit =
        |value| format!("((_ to_fp{} {sizes}) RTZ {value})", if signed { "" } else { "_unsigned" });
    let [zero, least, greatest] = [0, least, greatest].map(|value| bits(width, value));
    let within = format!("((_ fp.to_{letter}bv {}) RTZ {x})", width.bits());
    let below_top = format!("(ite (fp.gt {x} {}) {greatest} {within})", limit(&greatest));
    format!("(ite (fp.isNaN {x}) {zero} (ite (fp.lt {x} {}) {least} {below_top}))", limit(&least))
}
