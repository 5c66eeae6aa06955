//! The expressions of annotations: ranges and blocks. Each takes its type from what receives it.

use crate::{
    checks::Assumption,
    ids::{Class, Native, Operation},
    syntax::{Translated, text, unsupported},
    translate::{Mode, Translator},
    tree::{Expr, Node, Repr},
};
use allpaths_ir::{BinaryOp, CompareOp, InputSource, Width};
use rucc_sema::{ExprId, ExprKind, ExprList};
use rucc_types::TypeId;

impl Translator<'_> {
    /// Translates `operand` as a value of the type that it is converted to, if that changes its
    /// meaning.
    pub fn received(&mut self, operand: ExprId, receiver: TypeId) -> Option<Translated> {
        let unit = self.unit;
        unit.annotations.as_ref()?;
        let repr = unit.repr(receiver);
        if let Some(count) = unit.element_count(operand, receiver) {
            self.rely_on(Assumption::Elements, count);
            self.rely_on(Assumption::Allocation, count);
            let bytes = self
                .value(count)
                .binary_with(BinaryOp::Mul, unit.element_size(Some(receiver)).into());
            return Some(Ok(self.draft.call_bodiless("malloc", vec![bytes], repr)));
        }
        match unit.tast[operand].kind {
            ExprKind::Call { callee, args } if repr.width().is_some() => {
                let at = self.location(unit.tast.expr_span(operand));
                let value = self.annotation_call(callee, args, Some(receiver))?;
                Some(value.map(|value| value.convert(repr).located(at)))
            }
            ExprKind::Binary {
                op: op @ (rucc_ast::BinaryOp::Add | rucc_ast::BinaryOp::Sub),
                lhs,
                rhs,
            } if matches!(
                unit.call_by_name(lhs),
                Some(("__sketch_clump" | "__sketch_malloc", _))
            ) =>
            {
                let (block, count) =
                    (self.received(lhs, receiver)?, self.value(rhs).convert(self.draft.size()));
                let distance =
                    count.binary_with(BinaryOp::Mul, unit.element_size(Some(receiver)).into());
                let op = if op == rucc_ast::BinaryOp::Add { BinaryOp::Add } else { BinaryOp::Sub };
                Some(block.map(|block| {
                    block.convert(self.draft.pointer()).binary(op, distance).convert(repr)
                }))
            }
            _ => None,
        }
    }

    /// Translates a call, if the rewriting made it.
    pub fn annotation_call(
        &mut self,
        callee: ExprId,
        arguments: ExprList,
        receiver: Option<TypeId>,
    ) -> Option<Translated> {
        let unit = self.unit;
        unit.annotations.as_ref()?;
        let name = unit.callee_name(callee)?.strip_prefix("__sketch_")?;
        let values: Vec<_> =
            unit.tast[arguments].iter().map(|argument| self.value(*argument)).collect();
        let (pointer, owner) = (self.draft.pointer(), self.draft.body.name.clone());
        let source = if self.mode == Mode::Setup {
            InputSource::Parameter
        } else {
            self.draft.linker.choices()
        };
        Some(Ok(match (name, &values[..]) {
            ("range", [given, bounds @ ..]) => {
                let (repr, has_low) =
                    (receiver.map_or(Repr::INT, |ty| unit.repr(ty)), given.as_constant()? & 1 == 1);
                let value = self.draft.input(&format!("[?] in {owner}"), repr, source);
                return Some(self.within(value, has_low, bounds));
            }
            ("malloc" | "clump", [counts_elements, size]) => {
                let scale = if counts_elements.as_constant()? == 1 {
                    unit.element_size(receiver)
                } else {
                    1
                };
                let mut steps = Vec::new();
                let bytes = self
                    .draft
                    .keep(&mut steps, size.clone().binary_with(BinaryOp::Mul, scale.into()));
                if name == "clump" || self.mode == Mode::Setup {
                    // No block that exists is larger.
                    steps.push(
                        Node::Assume(Box::new(
                            bytes.clone().compare_with(CompareOp::SLt, 0).negated(),
                        ))
                        .effect(),
                    );
                }
                let bytes = vec![bytes];
                match name {
                    "clump" => self.draft.operation(Operation::Clump, bytes, pointer),
                    _ if self.mode != Mode::Setup => self.new_block(bytes),
                    _ => {
                        let class = self.draft.linker.class(Class::From("malloc"));
                        self.draft.native(Native::Allocate(class), bytes, pointer)
                    }
                }
                .after(steps)
            }
            ("string", []) => self.any_string(source),
            ("free", _) => self.draft.native(Native::Free, values, Repr::Void),
            ("is_on_heap", _) => self.draft.operation(Operation::IsOnHeap, values, Repr::TRUTH),
            ("any", [start, size]) => {
                let written = text(&unit.sources, unit.tast.expr_span(unit.tast[arguments][0]))
                    .unwrap_or("memory");
                self.draft.any_bytes(
                    &format!("the bytes at {written}"),
                    source,
                    start.clone(),
                    size.clone(),
                )
            }
            _ => return Some(unsupported("an annotation in this place")),
        }))
    }

    /// A body may give null for reasons of its own, so this promises nothing about `errno`.
    fn new_block(&mut self, size: Vec<Expr>) -> Expr {
        let (draft, mut steps) = (&mut self.draft, Vec::new());
        let block = draft.call_bodiless("malloc", size, draft.pointer());
        if !draft.linker.reads_errno() {
            return block;
        }
        let block = draft.keep(&mut steps, block);
        steps.push(block.clone().convert(Repr::TRUTH).negated().then(draft.forget_errno()));
        block.after(steps)
    }

    /// Keeps the value within its bounds, which are compared with it as integers and not as C
    /// would.
    fn within(&mut self, value: Expr, has_low: bool, bounds: &[Expr]) -> Translated {
        if bounds.is_empty() {
            return Ok(value);
        }
        let mut steps = Vec::new();
        let value = self.draft.keep(&mut steps, value);
        for (index, bound) in bounds.iter().enumerate() {
            let Some(common) = common_repr(value.repr, bound) else {
                return unsupported("a range with bounds of what is not an integer");
            };
            let less = if common.is_signed() { CompareOp::SLt } else { CompareOp::ULt };
            let is_below =
                value.clone().convert(common).compare(less, bound.clone().convert(common));
            steps.push(
                Node::Assume(Box::new(if has_low && index == 0 {
                    is_below.negated()
                } else {
                    is_below
                }))
                .effect(),
            );
        }
        Ok(value.after(steps))
    }

    fn any_string(&mut self, source: InputSource) -> Expr {
        let (draft, mut steps) = (&mut self.draft, Vec::new());
        let length = draft.input("the size of a string", draft.size(), source);
        let length = draft.keep(&mut steps, length);
        let is_possible =
            length.clone().compare_with(CompareOp::ULt, draft.linker.pointer_width.mask() >> 1);
        steps.push(Node::Assume(Box::new(is_possible)).effect());
        let block =
            draft.operation(Operation::Clump, vec![length.clone().offset_by(1)], draft.pointer());
        let block = draft.keep(&mut steps, block);
        steps.push(draft.any_bytes("a string", source, block.clone(), length.clone()));
        steps.push(block.clone().binary(BinaryOp::Add, length).store(Repr::BYTE.constant(0)));
        steps.push(draft.operation(Operation::Seal, vec![block.clone()], Repr::Void));
        block.after(steps)
    }
}

/// The narrowest type that holds both a value of the first kind and the bound.
fn common_repr(value: Repr, bound: &Expr) -> Option<Repr> {
    let (Repr::Int { width, signed }, Repr::Int { width: other, signed: other_signed }) =
        (value, bound.repr)
    else {
        return None;
    };
    if bound.as_constant().is_some_and(|bits| bits <= width.min(other).mask() >> 1) {
        return Some(value);
    }
    if signed == other_signed {
        return Some(Repr::Int { width: width.max(other), signed });
    }
    let bits = (width.bits() + u32::from(!signed)).max(other.bits() + u32::from(!other_signed));
    (bits <= 128).then(|| Repr::signed(Width::new(bits.next_power_of_two())))
}
