//! The calling convention.
//!
//! Scalars are passed as they are. An aggregate is passed as its address, and the callee copies it.
//! An aggregate result is written through a hidden first argument, and variadic arguments are read
//! through a hidden last one.

use super::Draft;
use crate::{
    checks::Check,
    ids::{Callable, Definition, Global, Linked, Native},
    library,
    link::Linker,
    tree::{Body, Expr, Node, Place, Repr, Signature},
};
use allpaths_ir::{Callee, FunctionId};

impl Draft<'_> {
    /// Calls a function by name. The caller's idea of its type may differ from its definition's.
    pub fn call(&mut self, callee: &Linked, arguments: Vec<Expr>, result: Repr) -> Expr {
        match callee {
            _ if let Some(contract) =
                self.linker.contracts.of(callee).filter(|_| self.uses_contracts) =>
            {
                let function = self.linker.function(Callable::StandIn(contract.id));
                let signature = self.linker.signature_of(contract.declaration);
                self.call_defined(&contract.name, function, &signature, arguments).convert(result)
            }
            Linked::Defined(definition)
                if let Some(variant) = self.unobserved_variant(*definition, result) =>
            {
                self.call_library(variant, arguments, result)
            }
            Linked::Defined(definition)
                if let Some(variant) = self.literal_variant(*definition, &arguments) =>
            {
                self.call_library(variant, arguments, result)
            }
            Linked::Defined(hook)
                if arguments.is_empty()
                    && self.linker.unit(hook.unit).is_hook_with_parameters(hook.decl) =>
            {
                self.unsupported("a function with parameters that runs before `main`", result)
            }
            Linked::Defined(definition)
                if !self.linker.unit(definition.unit).can_be_called(definition.decl)
                    || self.confuses_floats(*definition, &arguments, result) =>
            {
                self.fail(Check::Call(self.linker.name_of(callee)), result)
            }
            Linked::Defined(definition) => {
                let function = self.linker.function(Callable::Defined(*definition));
                let signature = self.linker.signature_of(*definition);
                let name = self.linker.name_of(callee);
                self.call_defined(&name, function, &signature, arguments).convert(result)
            }
            Linked::Bodiless(name) => self.call_bodiless(name, arguments, result),
            Linked::Stub(stub) => self.call_stub(*stub, arguments, &[], result),
        }
    }

    /// Whether caller and callee disagree about a floating value, which then does not arrive (C17
    /// 6.5.2.2p9).
    fn confuses_floats(&self, function: Definition, arguments: &[Expr], result: Repr) -> bool {
        let unit = self.linker.unit(function.unit);
        let differ = |a: Repr, b: Repr| {
            a != b && (matches!(a, Repr::Float(_)) || matches!(b, Repr::Float(_)))
        };
        self.linker.policy.checks_all
            && !unit.is_library
            && ((result != Repr::Void && differ(result, unit.signature(function.decl).result))
                || arguments
                    .iter()
                    .zip(unit.prototype(function.decl))
                    .any(|(given, own)| differ(given.repr, own)))
    }

    /// A `printf` whose count nobody reads need not format anything, which would fork on every
    /// digit of a symbol.
    fn unobserved_variant(&self, function: Definition, result: Repr) -> Option<&'static str> {
        let unit = self.linker.unit(function.unit);
        (result == Repr::Void && unit.is_library)
            .then(|| library::uncounted(&unit.name(function.decl)))?
    }

    /// A literal bounds the loop of a function such as `strcmp`, which then needs no invariant.
    fn literal_variant(&self, function: Definition, arguments: &[Expr]) -> Option<&'static str> {
        let unit = self.linker.unit(function.unit);
        if !unit.is_library || !self.linker.policy.checks_all {
            return None;
        }
        let is_literal = |argument: &Expr| {
            matches!(argument.node, Node::Global(object, _)
                if matches!(self.linker.globals[object.index()], Global::Literal(_)))
        };
        let variant = library::bounded_by_literal(&unit.name(function.decl))?;
        arguments.iter().any(is_literal).then_some(variant)
    }

    /// Calls a function of the C library.
    pub fn call_library(&mut self, name: &str, arguments: Vec<Expr>, result: Repr) -> Expr {
        let callee = self.linker.in_library(name);
        self.call(&callee, arguments, result)
    }

    pub fn call_through(&mut self, pointer: Expr, mut arguments: Vec<Expr>, result: Repr) -> Expr {
        let parameters = arguments.iter().map(|argument| argument.repr).collect();
        let callee = self.linker.native(Native::CallThrough(
            Signature { parameters, is_variadic: false, result }.into(),
        ));
        let mut steps = Vec::new();
        let pointer = self.share(&mut steps, pointer);
        arguments.push(pointer);
        self.pass(callee, arguments, result).after(steps)
    }

    pub fn call_defined(
        &mut self,
        name: &str,
        function: FunctionId,
        signature: &Signature,
        mut given: Vec<Expr>,
    ) -> Expr {
        let mut steps = Vec::new();
        let expected = &signature.parameters;
        let fits = given.len() >= expected.len()
            && given.iter().zip(expected).all(|(a, p)| passes_as(a.repr, *p));
        if !fits && self.linker.policy.checks_all {
            steps.push(self.fail(Check::Call(name.into()), Repr::Void));
        }
        let extra = given.split_off(expected.len().min(given.len()));
        given.resize(expected.len(), Expr::NOTHING);
        let mut arguments: Vec<Expr> =
            given.into_iter().zip(expected).map(|(a, p)| a.convert(*p)).collect();
        if signature.is_variadic {
            arguments.push(self.pack(extra));
        } else {
            steps.extend(extra.into_iter().rev());
        }
        self.pass(Callee::Function(function), arguments, signature.result).after(steps)
    }

    fn pass(&mut self, callee: Callee, mut arguments: Vec<Expr>, result: Repr) -> Expr {
        if !matches!(result, Repr::Aggregate(_)) {
            return Node::Call(callee, arguments).of(result);
        }
        let returned = self.temporary(result);
        arguments.insert(0, self.address_of(returned));
        self.read(returned).after(vec![Node::Call(callee, arguments).effect()])
    }

    /// Adds the hidden parameter that a result of this kind needs, and gives its value.
    pub fn result_address(&mut self, result: Repr) -> Option<Expr> {
        matches!(result, Repr::Aggregate(_)).then(|| {
            let parameter = self.parameter(self.pointer());
            self.read(parameter)
        })
    }

    pub fn give_back(&mut self, result_address: Option<Expr>, value: Expr) -> Expr {
        let effect = match result_address {
            Some(address) => self.assign(Place::at(address), value),
            None if value.repr == Repr::Void => value,
            None => return Node::Return(Some(Box::new(value))).effect(),
        };
        Node::Return(None).effect().after(vec![effect])
    }
}

impl Body {
    /// A function with the signature of a call through a pointer, which passes the call on to
    /// `target`.
    pub fn adapter(linker: &Linker, target: &Linked, site: &Signature) -> Body {
        let (name, at) = (linker.name_of(target), linker.nowhere());
        let mut draft = Draft::new(linker, name, at, true);
        let result_address = draft.result_address(site.result);
        let parameters: Vec<_> =
            site.parameters.iter().map(|repr| draft.parameter(*repr)).collect();
        let arguments = parameters.into_iter().map(|parameter| draft.read(parameter)).collect();
        let call = draft.call(target, arguments, site.result);
        let code = vec![draft.give_back(result_address, call)];
        draft.finish(code)
    }
}

/// Whether an argument arrives intact in a parameter, with or without the default promotions (C17
/// 6.5.2.2p6).
fn passes_as(argument: Repr, parameter: Repr) -> bool {
    match (argument, parameter) {
        (Repr::Float(_), Repr::Float(_)) => true,
        (Repr::Float(_), _) | (_, Repr::Float(_)) => false,
        _ => argument.size().max(4) == parameter.size().max(4),
    }
}
