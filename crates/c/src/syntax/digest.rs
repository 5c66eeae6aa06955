//! Digests of a unit's tokens: one for each function, and one for all the rest. They say whether a
//! result still holds.

use super::{
    DeclRef, Unit,
    contract::{declared_name, group, nesting, spelling},
    unit::{Digests, Piece},
};
use crate::build::Options;
use rucc_base::Symbol;
use rucc_lex::{PpToken, PpTokenKind, Punct};
use rucc_sema::{DeclId, DeclKind, StorageDuration};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

/// A function or a variable with static storage that the unit defines.
pub struct Part<'a> {
    pub decl: DeclRef,
    pub is_variable: bool,
    /// Changes whenever its meaning may have, apart from what it mentions.
    pub digest: u128,
    /// The same without a function's body.
    pub head: u128,
    pub mentions: Vec<&'a str>,
}

impl Digests {
    pub fn new(unit: &Unit, tokens: &[PpToken], options: &Options) -> Digests {
        let defined: Vec<_> = unit.defined_parts().map(|id| &unit.tast[id]).collect();
        let names_of = |kind| {
            defined
                .iter()
                .filter(|it| it.kind == kind)
                .filter_map(|it| it.name)
                .collect::<FxHashSet<_>>()
        };
        let (mut unfound, variables) = (names_of(DeclKind::Function), names_of(DeclKind::Object));
        let (mut pieces, mut declared) =
            (FxHashMap::<Symbol, Piece>::default(), FxHashSet::default());
        let (mut rest, mut start, mut index) =
            (format!("{options:?} {}", unit.is_x_file).into_bytes(), 0, 0);
        let has =
            |tokens: &[PpToken], punct| tokens.iter().any(|token| token.punct() == Some(punct));
        let counts: FxHashSet<_> = unit.element_counts().map(|(span, _)| span.lo).collect();
        // A name means something else before its declaration than after it. So does a number that a
        // macro gives to `malloc` in a `.x` file, where it counts bytes and not elements.
        let write = |tokens: &[PpToken], declared: &FxHashSet<Symbol>, text: &mut Vec<u8>| {
            for token in tokens {
                let is_declared = token.value.is_some_and(|name| declared.contains(&name));
                text.extend_from_slice(spelling(&unit.names, token));
                text.extend_from_slice(&[
                    b'\n',
                    (is_declared || counts.contains(&token.span.lo)).into(),
                ]);
            }
        };
        while let Some(token) = tokens.get(index) {
            let is_brace = token.punct() == Some(Punct::LBrace);
            let end =
                index + if is_brace { group(&tokens[index..]).map_or(1, <[_]>::len) } else { 1 };
            let (head, whole) = (&tokens[start..index], &tokens[start..end]);
            let is_body = is_brace
                && head.last().is_some_and(|last| last.punct() == Some(Punct::RParen))
                && !has(head, Punct::Eq);
            let function = is_body.then(|| head[declared_name(&unit.names, head)?].value).flatten();
            if let Some(function) = function.filter(|function| unfound.remove(function)) {
                let (mut text, mut mentions) = (Vec::new(), FxHashSet::default());
                write(head, &declared, &mut text);
                let head_digest = xxh3_128(&text);
                write(&whole[head.len()..], &declared, &mut text);
                // A pragma, or a type that is defined in a head, bears on what follows.
                if has(whole, Punct::Hash) || has(head, Punct::LBrace) {
                    rest.extend_from_slice(&text);
                }
                let named = identifiers(head)
                    .filter(|name| *name != function)
                    .chain(identifiers(&whole[head.len()..]));
                let mentions = named.filter(|name| mentions.insert(*name));
                let piece = pieces.entry(function).or_default();
                (piece.whole, piece.head) = (xxh3_128(&text), head_digest);
                piece.mentions.extend(mentions);
                declared.insert(function);
                start = end;
            } else if token.punct() == Some(Punct::Semi) || end == tokens.len() {
                write(whole, &FxHashSet::default(), &mut rest);
                declared.extend(identifiers(whole));
                let mut depth = 0;
                let is_comma = |token: &PpToken| {
                    depth += nesting(token);
                    depth == 0 && token.punct() == Some(Punct::Comma)
                };
                for declarator in
                    whole.split(is_comma).filter(|declarator| has(declarator, Punct::Eq))
                {
                    let names: Vec<_> = identifiers(declarator)
                        .collect::<indexmap::IndexSet<_>>()
                        .into_iter()
                        .collect();
                    let own = names.iter().filter(|name| variables.contains(name));
                    own.for_each(|name| {
                        pieces.entry(*name).or_default().mentions.extend_from_slice(&names)
                    });
                }
                start = end;
            }
            index = end;
        }
        let has_alias = unit.tast.top_level().iter().any(|id| unit.tast[*id].alias.is_some());
        let is_renamed = defined.iter().any(|decl| decl.asm_label.is_some());
        let is_tangled = !unfound.is_empty() || has_alias || is_renamed;
        Digests { pieces, rest: xxh3_128(&rest), labels: labels(unit), is_tangled }
    }
}

fn identifiers(tokens: &[PpToken]) -> impl Iterator<Item = Symbol> {
    tokens.iter().filter(|token| token.kind == PpTokenKind::Ident).filter_map(|token| token.value)
}

fn labels(unit: &Unit) -> FxHashMap<Symbol, Vec<String>> {
    let mut labels = FxHashMap::<_, Vec<_>>::default();
    for decl in (0..unit.tast.counts().decls).map(|id| &unit.tast[DeclId::from_usize(id)]) {
        if let (Some(name), Some(label)) = (decl.name, decl.asm_label) {
            let letters = unit.tast[label].elements.iter().copied().filter_map(char::from_u32);
            labels.entry(name).or_default().push(letters.collect());
        }
    }
    labels
}

impl Unit {
    fn defined_parts(&self) -> impl Iterator<Item = DeclId> {
        (0..self.tast.counts().decls).map(DeclId::from_usize).filter(|id| {
            let decl = &self.tast[*id];
            let is_static =
                decl.kind == DeclKind::Object && decl.duration != StorageDuration::Automatic;
            decl.name.is_some()
                && (decl.body.is_some()
                    || (is_static && decl.state != rucc_sema::Definition::Declared))
        })
    }

    pub fn parts(&self) -> Vec<Part<'_>> {
        let (Digests { pieces, rest, .. }, none) = (&self.digests, Piece::default());
        let with_rest = |own: u128| xxh3_128(&[rest.to_le_bytes(), own.to_le_bytes()].concat());
        let part = |id: DeclId| {
            let piece = self.tast[id].name.and_then(|name| pieces.get(&name)).unwrap_or(&none);
            Part {
                decl: DeclRef(id),
                is_variable: self.tast[id].kind == DeclKind::Object,
                digest: with_rest(piece.whole),
                head: with_rest(piece.head),
                mentions: piece.mentions.iter().flat_map(|name| self.meanings(*name)).collect(),
            }
        };
        self.defined_parts().map(part).collect()
    }

    /// The names of the definitions that this one may be linked to.
    fn meanings(&self, name: Symbol) -> impl Iterator<Item = &str> {
        let written = self.names.resolve(name);
        let plain = rucc_sema::library_name(written).or(written.strip_prefix("__builtin_"));
        let labels = self.digests.labels.get(&name).into_iter().flatten().map(String::as_str);
        [written].into_iter().chain(plain).chain(labels)
    }

    pub fn is_tangled(&self) -> bool {
        self.digests.is_tangled
    }
}
