//! A function's tree while it is being written: its locals, scopes and labels.

mod arbitrary;
mod call;
mod cbmc;
mod contract;
mod exit;
mod heap;
mod intrinsic;
mod length;
mod math;
mod stub;
mod variadic;
mod words;

pub use arbitrary::Pointers;
pub use exit::Moment;

use crate::{
    checks::{Assumption, Check},
    ids::Native,
    link::Linker,
    tree::{Body, Expr, Label, Local, LocalId, Node, Place, Repr, Scope, ScopeId, Storage},
};
use allpaths_ir::{CompareOp, InputInfo, InputSource, Location, Scalar, Shape, TypeId};
use std::sync::Arc;

pub struct Draft<'a> {
    pub linker: &'a Linker,
    pub body: Body,
    pub scope: ScopeId,
    /// False in the library's own code, which calls its own functions whatever the user says of
    /// them.
    pub uses_contracts: bool,
}

impl<'a> Draft<'a> {
    pub fn new(linker: &'a Linker, name: Arc<str>, at: Location, is_library: bool) -> Draft<'a> {
        let body = Body {
            name,
            at,
            is_library,
            parameters: 0,
            locals: Vec::new(),
            scopes: vec![Scope { parent: None, locals: Vec::new() }],
            labels: Vec::new(),
            has_gotos: false,
            has_short_loops: false,
            calls_setjmp: false,
            code: Expr::NOTHING,
        };
        Draft { linker, body, scope: ScopeId(0), uses_contracts: true }
    }

    pub fn finish(self, code: Vec<Expr>) -> Body {
        Body { code: Node::Sequence(code).effect(), ..self.body }
    }

    pub fn pointer(&self) -> Repr {
        Repr::Pointer(self.linker.pointer_width)
    }

    /// `size_t`.
    pub fn size(&self) -> Repr {
        Repr::unsigned(self.linker.pointer_width)
    }

    pub fn open_scope(&mut self) -> ScopeId {
        self.body.scopes.push(Scope { parent: Some(self.scope), locals: Vec::new() });
        self.scope = ScopeId(self.body.scopes.len() - 1);
        self.scope
    }

    /// Ends the innermost scope, whose code is `inside`.
    pub fn close_scope(&mut self, inside: Expr) -> Expr {
        let (scope, repr) = (self.scope, inside.repr);
        self.scope = self.body.scopes[scope.0].parent.expect("the function's own scope stays open");
        Node::Scoped(scope, Box::new(inside)).of(repr)
    }

    pub fn local_in(&mut self, scope: ScopeId, repr: Repr) -> LocalId {
        let storage =
            if let Repr::Aggregate(size) = repr { Storage::Block(size) } else { Storage::Register };
        self.body.locals.push(Local {
            repr,
            storage,
            variable: None,
            alignment: 1,
            is_doubtful: false,
            is_constant: false,
            may_be_clobbered: false,
            may_hold_descriptor: false,
            cleanup: None,
        });
        let local = LocalId(self.body.locals.len() - 1);
        self.body.scopes[scope.0].locals.push(local);
        local
    }

    pub fn temporary(&mut self, repr: Repr) -> LocalId {
        self.local_in(self.scope, repr)
    }

    /// Adds a parameter. They precede all other locals.
    pub fn parameter(&mut self, repr: Repr) -> LocalId {
        self.body.parameters += 1;
        self.temporary(repr)
    }

    /// The address of a local, which from now on lives in memory.
    pub fn address_of(&mut self, id: LocalId) -> Expr {
        let local = &mut self.body.locals[id.0];
        if local.storage == Storage::Register {
            local.storage = Storage::Block(
                local.variable.as_ref().map_or(local.repr.size(), |variable| variable.size),
            );
        }
        Node::AddressOf(id).of(self.pointer())
    }

    pub fn place_of(&mut self, id: LocalId) -> Place {
        match self.body.locals[id.0].repr {
            Repr::Aggregate(_) => Place::at(self.address_of(id)),
            _ => Place::Local(id),
        }
    }

    pub fn read(&mut self, id: LocalId) -> Expr {
        self.place_of(id).read(self.body.locals[id.0].repr)
    }

    /// Evaluates `value` once, among the steps. What it returns may be evaluated any number of
    /// times.
    pub fn keep(&mut self, steps: &mut Vec<Expr>, value: Expr) -> Expr {
        if value.is_fixed() {
            return value;
        }
        let repr = value.repr;
        let held = if repr.width().is_some() { repr } else { self.pointer() };
        let temporary = self.temporary(held);
        steps.push(Place::Local(temporary).assign(value.reinterpret(held)));
        self.read(temporary).reinterpret(repr)
    }

    /// Like [`Draft::keep`], for a value whose uses have no assignment to a variable between them.
    pub fn share(&mut self, steps: &mut Vec<Expr>, value: Expr) -> Expr {
        if matches!(value.node, Node::Read(Place::Local(_))) {
            value
        } else {
            self.keep(steps, value)
        }
    }

    /// Stores a value of any kind. The result is the value stored.
    pub fn assign(&mut self, place: Place, value: Expr) -> Expr {
        let repr @ Repr::Aggregate(size) = value.repr else { return place.assign(value) };
        let mut steps = Vec::new();
        let target = self.share(&mut steps, place.read(repr));
        steps.push(
            Node::Copy(Box::new([target.clone(), value, self.size().constant(size.into())]))
                .effect(),
        );
        target.after(steps)
    }

    pub fn fill(&self, address: Expr, byte: Expr, size: u64) -> Expr {
        Node::Fill(Box::new([address, byte, self.size().constant(size.into())])).effect()
    }

    pub fn label(&mut self) -> Label {
        self.body.labels.push(self.scope);
        Label(self.body.labels.len() - 1)
    }

    pub fn bind(&mut self, label: Label) -> Expr {
        self.body.labels[label.0] = self.scope;
        Node::Label(label).effect()
    }

    pub fn check(&mut self, condition: Expr, check: Check) -> Expr {
        if condition.as_constant() == Some(1) {
            return Expr::NOTHING;
        }
        Node::Check(Box::new(condition), self.linker.check(check)).effect()
    }

    /// Ends every path that reaches it.
    pub fn fail(&mut self, check: Check, repr: Repr) -> Expr {
        self.check(Expr::truth(false), check).convert(repr)
    }

    pub fn unsupported(&mut self, what: impl Into<Arc<str>>, repr: Repr) -> Expr {
        self.fail(Check::Unsupported(what.into()), repr)
    }

    /// Any value of a type.
    pub fn input(&mut self, name: &str, repr: Repr, source: InputSource) -> Expr {
        match (repr, repr.scalar()) {
            (_, Some(scalar)) => {
                Node::Input(InputInfo { name: name.into(), scalar, source }).of(repr)
            }
            (Repr::Aggregate(size), _) => {
                let block = self.temporary(repr);
                let (address, size) = (self.address_of(block), self.size().constant(size.into()));
                let filled = self.any_bytes(name, source, address, size);
                self.read(block).after(vec![filled])
            }
            _ => Expr::NOTHING,
        }
    }

    pub fn any_bytes(
        &mut self,
        name: &str,
        source: InputSource,
        address: Expr,
        size: Expr,
    ) -> Expr {
        let scalar = Repr::BYTE.scalar().expect("a byte is a scalar");
        let size = if source == InputSource::Requested { self.as_length(name, size) } else { size };
        self.native(
            Native::AnyBytes(InputInfo { name: name.into(), scalar, source }),
            vec![address, size],
            Repr::Void,
        )
    }

    /// Assumes that each `_Bool` among the arbitrary bytes of a place is 0 or 1, where that is
    /// checked.
    pub fn assume_valid(&mut self, code: &mut Vec<Expr>, place: Place, ty: TypeId) {
        if !self.linker.policy.checks_all || !self.linker.survey().exposes_bools() {
            return;
        }
        match &self.linker.describe(ty).shape {
            Shape::Scalar(Scalar::Bool) => {
                code.push(
                    Node::Assume(Box::new(place.read(Repr::BYTE).compare_with(CompareOp::ULe, 1)))
                        .effect(),
                );
            }
            &Shape::Array { element, length: Some(length) } => {
                let (size, before) = (self.linker.describe(element).size, code.len());
                for index in 0..length {
                    self.assume_valid(code, place.clone().part(index * size, None), element);
                    if code.len() == before {
                        break;
                    }
                }
            }
            // The members of a union overlap, and none of them need be valid.
            Shape::Record(fields)
                if fields
                    .get(1)
                    .is_none_or(|second| second.offset > 0 || second.bits.is_some()) =>
            {
                for field in fields.iter().filter(|field| field.bits.is_none()) {
                    self.assume_valid(code, place.clone().part(field.offset, None), field.ty);
                }
            }
            _ => {}
        }
    }

    /// Lists an assumption in the report, if a path calls this function. That costs nothing while
    /// it runs.
    pub fn rely_on(&mut self, assumption: Assumption, at: Location) {
        if !self.body.is_library {
            self.linker.learned.lock().assumptions.entry(assumption).or_insert(at);
        }
    }

    /// Lists an assumption in the report, if a path comes here.
    pub fn note(&mut self, sentence: String) -> Expr {
        self.native(Native::Note(sentence.into()), Vec::new(), Repr::Void)
    }

    /// Rules out a proof if there is a reason to, and a path comes here.
    pub fn doubt(&mut self, reason: Option<Arc<str>>) -> Vec<Expr> {
        reason
            .map(|reason| self.native(Native::Doubt(reason), Vec::new(), Repr::Void))
            .into_iter()
            .collect()
    }

    pub fn native(&mut self, native: Native, arguments: Vec<Expr>, result: Repr) -> Expr {
        Node::Call(self.linker.native(native), arguments).of(result)
    }
}
