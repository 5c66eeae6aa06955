//! The start-up code of a fuzz target, which does what libFuzzer does.
//!
//! It calls `LLVMFuzzerInitialize` once, and then the target on one input after another. Each input
//! is a heap block of exactly its size, and is freed after the call. So a proof covers whatever the
//! earlier inputs have left in globals.

use crate::{
    config::FUZZ_INITIALISER,
    draft::{Draft, Moment},
    ids::{Class, Definition, Linked, Native},
    link::Linker,
    tree::{Body, Expr, Node, Place, Repr},
};
use allpaths_ir::{InputSource, Location};

/// The name of the input, whatever the target calls its parameter.
pub const FUZZ_INPUT: &str = "data";

pub fn of_fuzz_target(linker: &Linker, target: Definition) -> Body {
    let mut draft = Draft::new(linker, "<start>".into(), linker.location_of(target), true);
    let mut code = draft.hooks(Moment::Start);
    // The initialiser may keep the command line, so that lives to the end.
    let mut kept = draft.initialise_fuzzer(&mut code);
    let (again, end) = (draft.label(), linker.unit(target.unit).end_of(linker, target.decl));
    code.push(draft.bind(again));
    code.push(draft.run_one_input(target, end));
    // If no global has been written, a further input would start as the first one did.
    let has_state = draft.native(Native::HasWrittenGlobals, Vec::new(), Repr::TRUTH);
    let goes_on = has_state.and(draft.goes_on("earlier inputs", InputSource::Parameter));
    code.push(Node::Unless(Box::new(goes_on.negated()), again).effect());
    kept.push(Repr::INT.constant(0));
    code.push(draft.exit(kept).located(end));
    draft.finish(code)
}

impl Draft<'_> {
    /// Calls the initialiser, if there is one, on a command line with no arguments. Gives that.
    fn initialise_fuzzer(&mut self, code: &mut Vec<Expr>) -> Vec<Expr> {
        let initialiser @ Linked::Defined(_) =
            self.linker.external(FUZZ_INITIALISER, FUZZ_INITIALISER)
        else {
            return Vec::new();
        };
        let (count, vector) = (self.temporary(Repr::INT), self.temporary(self.pointer()));
        let (addresses, name) =
            ([count, vector].map(|it| self.address_of(it)), self.name_alone(code));
        code.push(Place::Local(count).assign(Repr::INT.constant(1)));
        code.push(Place::Local(vector).assign(name));
        code.push(self.call(&initialiser, addresses.to_vec(), Repr::INT).convert(Repr::Void));
        addresses.into()
    }

    fn run_one_input(&mut self, target: Definition, end: Location) -> Expr {
        self.open_scope();
        let mut code = Vec::new();
        let bits = self.linker.size_bits();
        let size = self.any_length(FUZZ_INPUT, "bytes", bits, InputSource::Parameter);
        let size = self.keep(&mut code, size);
        let class = self.linker.class(Class::Library(FUZZ_INPUT.into()));
        let data = self.native(Native::AllocateZeroed(class), vec![size.clone()], self.pointer());
        let data = self.keep(&mut code, data);
        code.push(self.any_bytes(FUZZ_INPUT, InputSource::Parameter, data.clone(), size.clone()));
        let signature = self.linker.signature_of(target);
        let arguments = vec![data.clone(), size.convert(signature.parameters[1])];
        let call = self.call(&Linked::Defined(target), arguments, signature.result);
        code.push(call.convert(Repr::Void));
        code.push(self.native(Native::Free, vec![data], Repr::Void).located(end));
        self.close_scope(Node::Sequence(code).effect())
    }
}
