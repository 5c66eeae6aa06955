//! Which functions and variables each function of a unit names, for choosing the files to link.

use super::{DeclRef, Unit};
use crate::library;
use rucc_diag::Span;
use rucc_sema::{DeclFlags, DeclId, DeclKind, ExprKind, Linkage};
use rustc_hash::FxHashMap;
use std::{collections::BTreeSet, sync::Arc};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mention {
    pub symbol: Arc<str>,
    pub is_external: bool,
    /// Whether a program can do without a definition of its own: the name is weak, or the system's.
    pub is_optional: bool,
}

#[derive(Default)]
pub struct Mentions {
    /// By the symbol of each function that the unit defines.
    pub by_function: FxHashMap<Arc<str>, BTreeSet<Mention>>,
    /// Those in initialisers, and in whatever else may run or be read with no call that names it.
    pub elsewhere: BTreeSet<Mention>,
}

impl Unit {
    pub fn mentions(&self) -> Mentions {
        let (mut mentions, mut bodies) = (Mentions::default(), Vec::new());
        let is_tangled = self.tast.top_level().iter().any(|id| self.tast[*id].alias.is_some());
        for DeclRef(function) in self.functions() {
            mentions.by_function.entry(self.symbol(function)).or_default();
            if !is_tangled && let Some(body) = self.written_body(function) {
                bodies.push((body, self.symbol(function)));
            }
        }
        bodies.sort_by_key(|(body, _)| body.lo);
        for (id, kind) in self.expressions() {
            let ExprKind::Decl(decl) = kind else { continue };
            let Some(mention) = self.mention_of(decl) else { continue };
            let at = self.tast.expr_span(id).lo;
            match bodies[..bodies.partition_point(|(body, _)| body.lo <= at)].last() {
                Some((body, function)) if at < body.hi => {
                    mentions.by_function.entry(function.clone()).or_default().insert(mention)
                }
                _ => mentions.elsewhere.insert(mention),
            };
        }
        let declarations = (0..self.tast.counts().decls).map(DeclId::from_usize);
        let cleanups = declarations.filter_map(|id| self.tast[id].cleanup);
        let unnamed = cleanups.chain(self.hooks().map(|(DeclRef(hook), _)| hook));
        mentions.elsewhere.extend(unnamed.filter_map(|id| self.mention_of(id)));
        mentions
    }

    /// `None` if a macro writes the body, since all that it writes has the same place.
    fn written_body(&self, function: DeclId) -> Option<Span> {
        let span = self.tast.stmt_span(self.tast[function].body?);
        let file = self.sources.file(self.sources.lookup_file(span.lo)?);
        (file.bytes().get((span.lo - file.start) as usize) == Some(&b'{')).then_some(span)
    }

    fn mention_of(&self, id: DeclId) -> Option<Mention> {
        let decl = &self.tast[id];
        let is_external = decl.linkage == Linkage::External;
        if !is_external && decl.kind != DeclKind::Function {
            return None;
        }
        let symbol = self.symbol(id);
        let plain = rucc_sema::library_name(&symbol).or(symbol.strip_prefix("__builtin_"));
        let symbol = plain.map_or(symbol.clone(), Arc::from);
        let file = self.sources.lookup_file(self.tast.decl_span(id).lo);
        let is_systems = symbol.starts_with("__")
            || library::file_defining(&symbol).is_some()
            || file.is_some_and(|file| self.sources.file(file).name.starts_with("/usr/include/"));
        let is_optional = is_systems || decl.flags.contains(DeclFlags::WEAK);
        Some(Mention { symbol, is_external, is_optional })
    }

    /// `FILE:LINE`, before the unit is linked.
    pub fn place_of(&self, DeclRef(id): DeclRef) -> String {
        let Some(at) = self.sources.lookup(self.sources.real(self.tast.definition_span(id).lo))
        else {
            return String::new();
        };
        format!("{}:{}", self.sources.file(at.file).name, at.line)
    }
}
