//! Each call that the start-up code makes of the user's functions.

use super::{
    caller::{Caller, Client},
    made::Arguments,
};
use crate::{
    client::{Delivery, Parameter, Success},
    draft::Draft,
    ids::{ClientOperation, Definition, Linked, Native, Record, Spelling, UNCLEAR_RESULTS, Word},
    link::Linker,
    tree::{Body, Expr, Node, Repr, Signature},
};
use allpaths_ir::{BinaryOp, CompareOp, InputSource, Scalar};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) enum Occasion<'a> {
    Entry,
    Earlier,
    /// With the name of the handle that it delivers.
    Construction(&'a Arc<str>, Delivery),
}

/// A call that has been made.
pub(super) struct Made {
    /// Its value can be read any number of times.
    pub result: Expr,
    pub arguments: Vec<Expr>,
    /// The slots of the handles that it was given.
    slots: Vec<usize>,
}

impl Made {
    /// The pointers that the caller holds afterwards.
    pub fn pointers(&self) -> Vec<Expr> {
        let all = self.arguments.iter().chain([&self.result]);
        all.filter(|it| matches!(it.repr, Repr::Pointer(_))).cloned().collect()
    }
}

impl Client<'_> {
    /// Calls the function on the caller's handles, and on any other arguments.
    pub fn earlier_call(self, function: Definition, made_handles: usize) -> Body {
        let (mut caller, mut code) =
            (Caller::new(self, "<call>", function, made_handles), Vec::new());
        caller.draft.open_scope();
        let made = caller.call(&mut code, function, Occasion::Earlier);
        if let Some((_, success)) = self.plan.setups.iter().find(|it| it.0 == function) {
            code.push(caller.assume_success(*success, &made.result));
        }
        code.push(caller.end_earlier_call(&made, function));
        let (pointer, returned) =
            (caller.draft.pointer(), self.api.result_of(self.linker, function));
        for &slot in &made.slots {
            let ((ty, name), word) =
                (&self.plan.handles[slot], caller.draft.address_of_word(Word::Handle(slot)));
            let result = if returned.as_ref() == Some(ty) {
                made.result.clone()
            } else {
                pointer.constant(0)
            };
            let handles = vec![word.clone().load(pointer), result];
            code.push(word.store(caller.operate(
                ClientOperation::Succeed(name.clone()),
                handles,
                pointer,
            )));
        }
        let call = caller.draft.close_scope(Node::Sequence(code).effect());
        let release = caller.operate(ClientOperation::Release, Vec::new(), Repr::Void);
        caller.draft.finish(vec![call, release])
    }

    /// Returns the handle that the function makes. The runs in which it fails end here.
    pub fn construction(self, function: Definition, name: &Arc<str>, made_handles: usize) -> Body {
        let (mut caller, mut code) =
            (Caller::new(self, "<call>", function, made_handles), Vec::new());
        let constructor =
            self.api.constructor(function).expect("only a constructor makes a handle");
        let pointer = caller.draft.pointer();
        let made =
            caller.call(&mut code, function, Occasion::Construction(name, constructor.delivery));
        code.push(caller.assume_success(constructor.success, &made.result));
        code.push(caller.end_earlier_call(&made, function));
        let handle = match constructor.delivery {
            Delivery::Returned => made.result,
            Delivery::InPlace(index) => made.arguments[index].clone(),
            Delivery::Stored(index) => made.arguments[index].clone().load(pointer),
        };
        let handle = caller.draft.keep(&mut code, handle);
        code.push(caller.assume_success(Success::NotZero, &handle));
        code.push(caller.operate(ClientOperation::Release, vec![handle.clone()], Repr::Void));
        code.push(Node::Return(Some(Box::new(handle))).effect());
        caller.draft.finish(code)
    }
}

impl Caller<'_> {
    pub(super) fn call(
        &mut self,
        code: &mut Vec<Expr>,
        function: Definition,
        occasion: Occasion,
    ) -> Made {
        let (linker, api) = (self.draft.linker, self.api);
        let (signature, is_entry) =
            (linker.signature_of(function), matches!(occasion, Occasion::Entry));
        api.parameters_of(linker, function, |parameters: &[Parameter]| {
            let Arguments { locals, mut spellings, slots, sentences, .. } =
                self.arguments(code, parameters, &signature.parameters, is_entry);
            let mut handle = None;
            match occasion {
                Occasion::Construction(name, Delivery::Returned) => handle = Some(name.clone()),
                Occasion::Construction(name, Delivery::InPlace(at)) => {
                    spellings[at] = Spelling::Unwritten(name.clone())
                }
                Occasion::Construction(name, Delivery::Stored(at)) => {
                    spellings[at] = Spelling::HandleAddress(name.clone())
                }
                Occasion::Entry | Occasion::Earlier => {}
            }
            let name = linker.name_of(&Linked::Defined(function));
            if is_entry {
                code.extend(sentences.into_iter().map(|sentence| self.draft.note(sentence)));
            } else if !self.listed.contains(&function) {
                code.extend(
                    sentences.iter().map(|it| self.draft.note(format!("For `{name}`, {it}"))),
                );
            }
            let record = Record {
                file: (*linker.files[linker.location_of(self.entry).file.index()]).into(),
                prototype: linker
                    .unit(self.entry.unit)
                    .names
                    .find(&name)
                    .is_none()
                    .then(|| prototype(&name, &signature)),
                function: name,
                arguments: spellings,
                handle,
                returns_pointer: matches!(signature.result, Repr::Pointer(_)),
                returns_number: signature.result.scalar().is_some(),
                is_entry,
            };
            let arguments: Vec<_> =
                locals.into_iter().map(|local| self.draft.read(local)).collect();
            code.extend(self.note_huge_sizes(parameters, &arguments));
            if signature.is_variadic {
                code.push(self.guess("it needs further arguments".into()));
            }
            code.push(self.operate(
                ClientOperation::Record(record.into()),
                arguments.clone(),
                Repr::Void,
            ));
            let result =
                self.draft.call(&Linked::Defined(function), arguments.clone(), signature.result);
            let result = match result.repr {
                Repr::Void => Repr::INT.constant(0).after(vec![result]),
                _ => result,
            };
            let (result, slots) =
                (self.draft.keep(code, result), slots.iter().map(|it| it.1).collect());
            Made { result, arguments, slots }
        })
    }

    fn assume_success(&mut self, success: Success, result: &Expr) -> Expr {
        let result = result.clone();
        let has_succeeded = match success {
            Success::Always => return Expr::NOTHING,
            Success::NotZero => result.convert(Repr::TRUTH),
            Success::NotNegative => result.compare_with(CompareOp::SLt, 0).negated(),
            Success::Equals(number) => result.compare_with(CompareOp::Eq, number as u128),
            Success::ZeroOrMore => {
                let is_positive = result.clone().compare_with(CompareOp::SLe, 0).negated();
                let doubt = is_positive.then(self.limit(UNCLEAR_RESULTS));
                result.compare_with(CompareOp::Eq, 0).after(vec![doubt])
            }
        };
        Node::Assume(Box::new(has_succeeded)).effect()
    }

    /// An assertion may guard against those, and is then no violation.
    fn note_huge_sizes(&mut self, parameters: &[Parameter], arguments: &[Expr]) -> Option<Expr> {
        let (linker, size) = (self.draft.linker, self.draft.size());
        let sizes = parameters.iter().zip(arguments).filter(|it| it.0.is_free_size(linker));
        let is_huge = |(_, value): (_, &Expr)| {
            size.constant(1 << linker.size_bits())
                .compare(CompareOp::ULe, value.clone().convert(size))
        };
        let has_huge = sizes.map(is_huge).reduce(|one, other| one.binary(BinaryOp::Or, other))?;
        Some(self.draft.address_of_word(Word::HasHugeSize).store(has_huge.convert(size)))
    }

    fn end_earlier_call(&mut self, made: &Made, function: Definition) -> Expr {
        let linker = self.draft.linker;
        let end = linker.unit(function.unit).end_of(linker, function.decl);
        let none = self.draft.size().constant(0);
        let forgetting = self.draft.address_of_word(Word::HasHugeSize).store(none);
        self.operate(ClientOperation::CheckLeaks, made.pointers(), Repr::Void)
            .located(end)
            .after(vec![forgetting])
    }
}

/// What a function pointer among the arguments leads to.
pub fn callback(linker: &Linker, site: &Signature) -> Body {
    let mut draft = Draft::new(linker, "<callback>".into(), linker.nowhere(), true);
    let result_address = draft.result_address(site.result);
    site.parameters.iter().for_each(|repr| _ = draft.parameter(*repr));
    let guess = ClientOperation::Guess("a callback does not do what it should".into());
    let result = draft.input("the callback's result", site.result, InputSource::Parameter);
    let code = vec![
        draft.limit("callbacks with effects", 0),
        draft.native(Native::Client(guess), Vec::new(), Repr::Void),
        draft.give_back(result_address, result),
    ];
    draft.finish(code)
}

/// A declaration that needs no header.
fn prototype(name: &str, signature: &Signature) -> String {
    let spell = |repr: &Repr| match (repr, repr.scalar()) {
        (Repr::Pointer(_), _) => "void *".to_owned(),
        (_, Some(Scalar::Float(format))) if format.width().bits() == 32 => "float".to_owned(),
        (_, Some(Scalar::Float(_))) => "double".to_owned(),
        (_, Some(scalar)) if scalar.width().bits() > 32 => "long long".to_owned(),
        (_, Some(_)) => "int".to_owned(),
        (_, None) => "void".to_owned(),
    };
    let parameters: Vec<_> = signature.parameters.iter().map(spell).collect();
    format!("{} {name}({});", spell(&signature.result), parameters.join(", "))
}
