//! Reads C with the `rucc` crates, and translates their typed tree to the front end's own, a
//! function at a time.
//!
//! No type of theirs leaves this module.

mod aliasing;
mod arithmetic;
mod assertions;
mod assignment;
mod atomic;
mod bounds;
mod builtin;
mod contract;
mod declaration;
mod expression;
mod image;
mod indirect;
mod inner_array;
mod lanes;
mod leniency;
mod null_tests;
mod order;
mod parse;
mod place;
mod preprocess;
mod promises;
mod restrict;
mod rounding;
mod show;
mod statement;
mod survey;
mod symbols;
mod typedefs;
mod types;
mod usage;
mod wide_constants;
mod wrapping;

pub use crate::build::Options;
pub use aliasing::Family;
pub use contract::SUFFIX;
pub use image::Image;
pub use preprocess::{read_source, reads_alike};
pub use survey::{HEAP_ALIGNMENT, Survey};
pub use symbols::{DeclRef, Strength};
pub use types::TypeRef;

use crate::{
    build::Floats,
    checks::Assumption,
    contract::Contract,
    link::{Definition, Linker, UnitId},
    tree::{Body, Draft, Expr, Label, LocalId, Node, Repr, ScopeId},
};
use allpaths_ir::Location;
use rucc_base::Interner;
use rucc_diag::{SourceMap, Span};
use rucc_sema::{DeclFlags, DeclId, ExprId, ExprList, LabelId, Tast};
use rucc_target::TargetInfo;
use rucc_types::Types;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// A translation unit that has passed the type checker.
pub struct Unit {
    pub id: UnitId,
    pub is_library: bool,
    /// Whether it is in Xr0's dialect.
    pub is_x_file: bool,
    /// Whether it is compiled with `-fwrapv`.
    wraps: bool,
    /// Whether it is compiled with `-fno-strict-aliasing`.
    no_strict_aliasing: bool,
    /// Whether it is compiled with `-fno-builtin`.
    lacks_builtins: bool,
    floats: Floats,
    wide_constants: wide_constants::WideConstants,
    /// Its contracts, if annotations were looked for.
    annotations: Option<Vec<contract::Annotation>>,
    digests: contract::Digests,
    tast: Tast,
    types: Types,
    written: typedefs::Written,
    promises: promises::Promises,
    names: Interner,
    sources: SourceMap,
    target: TargetInfo,
    /// The linker's id of each file that has been named so far.
    files: Vec<OnceLock<allpaths_ir::FileId>>,
}

/// What the translation cannot express. It becomes a node that ends the paths that reach it.
struct Unsupported(String);

/// The one construct for which the type checker leaves a hole in a tree that is used.
const OUTER_LABEL: &str = "a label of an enclosing function";

type Translated<T = Expr> = Result<T, Unsupported>;

fn unsupported<T>(what: impl Into<String>) -> Translated<T> {
    Err(Unsupported(what.into()))
}

/// Translates one function.
struct Translator<'a> {
    unit: &'a Unit,
    draft: Draft<'a>,
    /// The innermost scope that is a block of the source, and not just an expression's.
    block: ScopeId,
    locals: FxHashMap<DeclId, LocalId>,
    /// The variable whose initialiser is being translated.
    initialising: Option<LocalId>,
    /// Expressions that occur several times and are evaluated once: lengths of arrays, and the `a`
    /// of `a ?: b`.
    evaluated: FxHashMap<ExprId, LocalId>,
    labels: FxHashMap<LabelId, Label>,
    jumps: statement::Jumps,
    effects: order::Effects,
    /// The arguments of the call whose result is being assigned, and the steps that evaluate them
    /// before its target.
    early_arguments: Option<(ExprList, Vec<Expr>)>,
    /// The rows of matrices whose address stands for several rows.
    runs_of_rows: Vec<ExprId>,
    restrictions: restrict::Restrictions,
    flags: DeclFlags,
    never_returns_null: bool,
    /// Whether returning is a violation.
    may_not_return: bool,
    result: Repr,
    result_address: Option<Expr>,
    variadic_arguments: Option<Expr>,
    mode: contract::Mode,
    /// The contract whose abstract this is.
    abstract_of: Option<&'a Contract>,
    /// Whether this is the function that is being verified on its own, and whether it has a
    /// contract too.
    is_verified: bool,
    is_traced: bool,
    is_wary: bool,
    /// See [`Unit::callees_if_closed`].
    callees: Option<Vec<Definition>>,
    is_in_cut_loop: bool,
    /// The variables that have been assigned so far, in order.
    assigned: Vec<LocalId>,
}

impl Unit {
    /// With `is_wary`, its parameters may be indeterminate.
    pub fn body(&self, linker: &Linker, function: DeclRef, is_wary: bool) -> Body {
        if let Some(signature) = self.indirect_signature(function) {
            return self.indirect_body(linker, function, &signature);
        }
        let signature = self.signature(function);
        let is_own = linker.verified == Some(Definition { unit: self.id, decl: function });
        let (is_verified, is_traced) =
            (is_own && self.annotations.is_some(), is_own && linker.current_contract().is_some());
        let translator = Translator {
            is_verified,
            is_traced,
            is_wary,
            ..self.translator(linker, function, signature.result)
        };
        translator.function(function.0, signature.is_variadic)
    }

    /// The functions that it calls, unless it has a pointer, a global or a call to anything but the
    /// user's own code.
    pub fn callees_if_closed(&self, linker: &Linker, function: DeclRef) -> Option<Vec<Definition>> {
        let signature = self.signature(function);
        let mut translator = self.translator(linker, function, signature.result);
        translator.callees = Some(Vec::new());
        translator.code_of(function.0, signature.is_variadic);
        translator.callees
    }

    fn translator<'a>(
        &'a self,
        linker: &'a Linker,
        function: DeclRef,
        result: Repr,
    ) -> Translator<'a> {
        let at = self.location_of(linker, function);
        let mut draft = Draft::new(linker, self.name(function), at, self.is_library);
        draft.uses_contracts = !self.is_library;
        Translator {
            unit: self,
            may_not_return: draft.linker.policy.checks_all
                && self.tast[function.0].flags.contains(DeclFlags::NORETURN),
            result,
            result_address: draft.result_address(result),
            block: draft.scope,
            draft,
            locals: FxHashMap::default(),
            initialising: None,
            evaluated: FxHashMap::default(),
            labels: FxHashMap::default(),
            jumps: statement::Jumps::default(),
            effects: order::Effects::default(),
            early_arguments: None,
            runs_of_rows: Vec::new(),
            flags: self.tast[function.0].flags,
            never_returns_null: false,
            restrictions: Default::default(),
            variadic_arguments: None,
            mode: contract::Mode::Code,
            abstract_of: None,
            is_verified: false,
            is_traced: false,
            is_wary: false,
            callees: None,
            is_in_cut_loop: false,
            assigned: Vec::new(),
        }
    }

    /// Where the text really is: `#line` may name files that the user does not have.
    fn location(&self, linker: &Linker, span: Span) -> Location {
        let Some(found) = self.sources.lookup(self.sources.real(span.lo)) else {
            return linker.nowhere();
        };
        let source = self.sources.file(found.file);
        let file = *self.files[found.file.index()].get_or_init(|| linker.file(&source.name));
        Location { file, line: found.line, column: found.column }
    }
}

/// The source text of a span, if it is short enough to serve as a name.
fn text(sources: &SourceMap, span: Span) -> Option<&str> {
    let source = sources.file(sources.lookup_file(span.lo)?);
    let bytes = source
        .bytes()
        .get((span.lo - source.start) as usize..span.hi.checked_sub(source.start)? as usize)?;
    str::from_utf8(bytes).ok().filter(|text| text.len() <= 60 && !text.contains('\n'))
}

impl Translator<'_> {
    fn function(mut self, function: DeclId, is_variadic: bool) -> Body {
        let code = self.code_of(function, is_variadic);
        self.draft.finish(code)
    }

    fn code_of(&mut self, function: DeclId, is_variadic: bool) -> Vec<Expr> {
        let tast = &self.unit.tast;
        let parameters = &tast[tast[function].params];
        let mut code = Vec::new();
        for &parameter in parameters {
            let local = self.draft.parameter(self.unit.repr(tast[parameter].ty));
            self.name_local(parameter, local);
            self.draft.body.locals[local.0].is_doubtful = self.is_wary;
            code.push(Node::Declare(local).effect());
        }
        if is_variadic {
            let hidden = self.draft.parameter(self.draft.pointer());
            self.variadic_arguments = Some(self.draft.read(hidden));
        }
        for &parameter in parameters {
            self.evaluate_lengths(
                &mut code,
                tast.adjusted_from(parameter).unwrap_or(tast[parameter].ty),
            );
        }
        let doubt = self
            .draft
            .linker
            .doubt_of_overriding(Definition { unit: self.unit.id, decl: DeclRef(function) });
        code.extend(self.draft.doubt(doubt));
        self.check_promises(&mut code, function);
        let body = tast[function].body.expect("only definitions are translated");
        self.prepare_restrictions(function);
        let start = code.len();
        self.function_body(&mut code, body);
        code.splice(start..start, self.open_ledgers(function));
        code
    }

    /// Whether the finer rules of C apply: in the user's own code, but not under SV-COMP's rules or
    /// Xr0's.
    fn checks_language(&self) -> bool {
        self.draft.linker.policy.checks_all
            && !self.unit.is_library
            && !self.unit.is_x_file
            && self.mode == contract::Mode::Code
    }

    fn location(&mut self, span: Span) -> Location {
        self.unit.location(self.draft.linker, span)
    }

    fn rely_on(&mut self, assumption: Assumption, expr: ExprId) {
        let at = self.location(self.unit.tast.expr_span(expr));
        self.draft.rely_on(assumption, at);
    }

    fn or_stop(&mut self, translated: Translated, repr: Repr) -> Expr {
        translated.unwrap_or_else(|Unsupported(what)| self.draft.unsupported(what, repr))
    }
}
