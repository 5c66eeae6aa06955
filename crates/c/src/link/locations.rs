//! Turns a unit's spans into locations, whose files are numbered across the program.

use super::Linker;
use crate::syntax::{DeclRef, Unit};
use allpaths_ir::Location;
use rucc_diag::Span;

impl Unit {
    /// Where the text really is: `#line` may name files that the user does not have.
    pub fn location(&self, linker: &Linker, span: Span) -> Location {
        let Some(found) = self.sources.lookup(self.sources.real(span.lo)) else {
            return linker.nowhere();
        };
        let source = self.sources.file(found.file);
        let file = *self.files[found.file.index()].get_or_init(|| linker.file(&source.name));
        Location { file, line: found.line, column: found.column }
    }

    pub fn location_of(&self, linker: &Linker, DeclRef(id): DeclRef) -> Location {
        self.location(linker, self.tast.definition_span(id))
    }

    /// The brace that ends a function.
    pub fn end_of(&self, linker: &Linker, DeclRef(id): DeclRef) -> Location {
        let span = self.tast[id]
            .body
            .map_or(self.tast.definition_span(id), |body| self.tast.stmt_span(body));
        self.location(linker, rucc_diag::Span::empty_at(span.hi.saturating_sub(1)))
    }
}
