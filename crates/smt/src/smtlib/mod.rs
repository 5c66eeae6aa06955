//! Terms and queries in SMT-LIB 2, for other solvers.
//!
//! Every scalar stays a bit-vector. What SMT-LIB cannot say exactly (the bits of a NaN, `fmod`, x87
//! numbers) is left open, so a script has all the solutions that its terms have, and perhaps more:
//! `unsat` carries over, and a model must be checked.

mod floats;
pub(crate) mod reply;

use std::collections::BTreeSet;
use std::fmt::Write as _;

use crate::{BinaryOp, CompareOp, Node, OverflowOp, Term, Terms, Width};

pub fn bits(width: Width, value: u128) -> String {
    format!("(_ bv{value} {})", width.bits())
}

pub fn binary(op: BinaryOp, a: &str, b: &str) -> String {
    format!("(bv{} {a} {b})", format!("{op:?}").to_lowercase())
}

pub fn compare(op: CompareOp, a: &str, b: &str) -> String {
    match op {
        CompareOp::Eq => format!("(= {a} {b})"),
        CompareOp::Ne => format!("(distinct {a} {b})"),
        _ => format!("(bv{} {a} {b})", format!("{op:?}").to_lowercase()),
    }
}

pub fn overflows(op: OverflowOp, width: Width, a: &str, b: &str) -> String {
    let wide = |a: &str| extend(op.is_signed(), width.bits(), a);
    format!(
        "(distinct {} {})",
        binary(op.wrapping(), &wide(a), &wide(b)),
        wide(&binary(op.wrapping(), a, b))
    )
}

fn extend(signed: bool, extra: u32, a: &str) -> String {
    format!("((_ {}_extend {extra}) {a})", if signed { "sign" } else { "zero" })
}

fn truth(condition: &str) -> String {
    format!("(ite {condition} #b1 #b0)")
}

pub fn name(term: Term) -> String {
    format!("t{}", term.index())
}

fn sort(terms: &Terms, term: Term) -> String {
    let scalar = format!("(_ BitVec {})", terms.width(term).bits());
    if terms.is_array(term) { format!("(Array (_ BitVec 64) {scalar})") } else { scalar }
}

/// What a script says about a term.
enum Meaning {
    Free,
    Is(String),
    /// Any bits for which this holds.
    Satisfies(String),
    /// The result of a function of which only this name is known.
    Uninterpreted(String),
}

/// The commands that give each term its [`name`]. Operands must come before the terms that use
/// them.
pub fn definitions(terms: &Terms, in_order: impl IntoIterator<Item = Term>) -> String {
    let (mut script, mut functions) = (String::new(), BTreeSet::new());
    for term in in_order {
        let (own, result, operands) = (name(term), sort(terms, term), terms.operands(term));
        let names: Vec<String> = operands.iter().copied().map(name).collect();
        let _ = match meaning(terms, term, &names) {
            Meaning::Free => writeln!(script, "(declare-const {own} {result})"),
            Meaning::Is(body) => writeln!(script, "(define-fun {own} () {result} {body})"),
            Meaning::Satisfies(claim) => {
                writeln!(script, "(declare-const {own} {result})\n(assert {claim})")
            }
            Meaning::Uninterpreted(function) => {
                let sorts = operands
                    .iter()
                    .map(|operand| sort(terms, *operand))
                    .collect::<Vec<_>>()
                    .join(" ");
                let function = format!("|{} {sorts} {result}|", function.replace(['|', '\\'], "?"));
                if functions.insert(function.clone()) {
                    let _ = writeln!(script, "(declare-fun {function} ({sorts}) {result})");
                }
                let call = if names.is_empty() {
                    function
                } else {
                    format!("({function} {})", names.join(" "))
                };
                writeln!(script, "(define-fun {own} () {result} {call})")
            }
        };
    }
    script
}

fn meaning(terms: &Terms, term: Term, names: &[String]) -> Meaning {
    let (width, all) = (terms.width(term), names.join(" "));
    Meaning::Is(match *terms.node(term) {
        Node::Symbol(_) | Node::ArraySymbol(_) => return Meaning::Free,
        Node::Constant(value) => bits(width, value),
        Node::Binary(op, ..) => binary(op, &names[0], &names[1]),
        Node::Compare(op, ..) => truth(&compare(op, &names[0], &names[1])),
        Node::Overflows(op, a, _) => truth(&overflows(op, terms.width(a), &names[0], &names[1])),
        Node::Not(_) => format!("(bvnot {all})"),
        Node::Ite(..) => format!("(ite (= {} #b1) {} {})", names[0], names[1], names[2]),
        Node::Extract(_, low) => format!("((_ extract {} {low}) {all})", low + width.bits() - 1),
        Node::Concat(..) => format!("(concat {all})"),
        Node::ZeroExtend(a) => extend(false, width.bits() - terms.width(a).bits(), &all),
        Node::SignExtend(a) => extend(true, width.bits() - terms.width(a).bits(), &all),
        Node::ConstantArray(_) => format!("((as const {}) {all})", sort(terms, term)),
        Node::Store(..) => format!("(store {all})"),
        Node::Select(..) => format!("(select {all})"),
        Node::Opaque(call) => return Meaning::Uninterpreted(terms.call(call).0.to_owned()),
        node @ (Node::FloatBinary(..)
        | Node::FloatUnary(..)
        | Node::FloatCompare(..)
        | Node::IntToFloat { .. }
        | Node::FloatToInt { .. }
        | Node::FloatToFloat { .. }) => {
            let operator = || Meaning::Uninterpreted(format!("{:?}", node.map(|_| Term::FALSE)));
            return floats::meaning(node, width, &name(term), names).unwrap_or_else(operator);
        }
    })
}
