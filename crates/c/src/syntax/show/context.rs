//! The declarations of types, written out from the checked types. The source only says which are
//! the user's own.

use super::{Word, find_outermost, group_length, words};
use crate::syntax::{DeclRef, TypeRef, Unit};
use rucc_base::Symbol;
use rucc_diag::Span;
use rucc_types::{TypeId, TypeKind};
use rustc_hash::FxHashSet;

/// A file with more types of its own, as a preprocessed one has, is treated like a header.
const MOST_OWN: usize = 24;

impl Unit {
    pub fn context(
        &self,
        DeclRef(function): DeclRef,
        used: impl Iterator<Item = TypeRef>,
    ) -> Vec<String> {
        let file = self
            .sources
            .lookup_file(self.tast.definition_span(function).lo)
            .map(|file| self.sources.file(file));
        let words =
            file.map_or(Vec::new(), |file| self.words_in(Span { lo: file.start, hi: file.end }));
        let mut lines = self.own_declarations(&words);
        if lines.len() > MOST_OWN {
            lines.clear();
        }
        let mut seen = FxHashSet::default();
        for TypeRef(ty) in used {
            self.declarations_for(ty, &mut seen, &mut lines);
        }
        let mut heads = FxHashSet::default();
        lines.retain(|line| {
            heads.insert(
                line.split_once('{')
                    .filter(|_| is_tagged(line))
                    .map_or(&**line, |p| p.0)
                    .to_owned(),
            )
        });
        lines
    }

    fn own_declarations(&self, words: &[Word]) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, word) in words.iter().enumerate() {
            let rest = &words[index..];
            let brace = rest.iter().take(3).position(|word| word.is("{"));
            match (&*word.text, brace) {
                ("struct" | "union", Some(2)) => {
                    let record = self.type_named(&format!("{} {}", word.text, rest[1].text));
                    lines.extend(record.and_then(|TypeRef(ty)| self.definition(ty)));
                }
                ("enum", Some(brace))
                    if brace == 2 || index == 0 || !words[index - 1].is("typedef") =>
                {
                    lines.push(
                        self.lay_out(&rest[..brace + group_length(&rest[brace..])])
                            .replace(", }", " }"),
                    );
                }
                ("typedef", _) => {
                    let declaration =
                        &rest[..find_outermost(rest, |word| word.is(";")).unwrap_or(0)];
                    let after_body =
                        declaration.rsplit(|word| word.is("}")).next().unwrap_or_default();
                    let before_parameters =
                        after_body.split(|word| word.is(")")).next().unwrap_or_default();
                    let names = before_parameters.split(|word| word.is(","));
                    let aliases = names.filter_map(|part| {
                        part.iter().rev().find_map(|name| self.alias_named(&name.text))
                    });
                    lines.extend(aliases.map(|alias| self.typedef(alias.name, alias.of)));
                }
                _ => {}
            }
        }
        lines
    }

    /// Follows typedefs, arrays, pointers and members, but no pointer from a member: that way lies
    /// the whole header.
    fn declarations_for(&self, ty: TypeId, seen: &mut FxHashSet<TypeId>, lines: &mut Vec<String>) {
        if !seen.insert(ty) {
            return;
        }
        match self.types.kind(ty) {
            TypeKind::Typedef { name, underlying, .. } => {
                self.declarations_for(underlying, seen, lines);
                lines.push(self.typedef(name, underlying));
            }
            TypeKind::Pointer(inner)
            | TypeKind::Atomic(inner)
            | TypeKind::Array { elem: inner, .. } => {
                self.declarations_for(inner, seen, lines);
            }
            kind => {
                if let TypeKind::Record(record) = kind {
                    let members =
                        self.types.record_info(record).fields.iter().map(|field| field.ty);
                    members
                        .filter(|ty| self.pointee(*ty).is_none())
                        .for_each(|ty| self.declarations_for(ty, seen, lines));
                }
                lines.extend(self.definition(ty).filter(|line| is_tagged(line)));
            }
        }
    }

    /// A struct, a union or an enum without a tag goes by its typedef.
    pub fn name_type(&self, ty: TypeId) -> String {
        let spelled = self.spell(ty);
        let mut layers = std::iter::successors(Some(ty), |ty| self.inner_type(*ty));
        let alias =
            |base| self.types.aliases().iter().find(|alias| self.kind(alias.of) == self.kind(base));
        let base =
            layers.find(|ty| spelled.contains("<anonymous>") && self.inner_type(*ty).is_none());
        match base.and_then(alias) {
            Some(alias) => spelled.replace(&self.spell(alias.of), self.names.resolve(alias.name)),
            None => spelled,
        }
    }

    fn typedef(&self, name: Symbol, of: TypeId) -> String {
        format!("typedef {}", self.declared(of, Some(name)))
    }

    /// A type that has no tag is written out.
    fn declared(&self, ty: TypeId, name: Option<Symbol>) -> String {
        match (self.definition(ty).filter(|line| !is_tagged(line)), name) {
            (Some(body), Some(name)) => format!("{body} {}", self.names.resolve(name)),
            (Some(body), None) => body,
            (None, None) => self.spell(ty),
            (None, Some(name)) => {
                let text = rucc_types::declare(&self.types, &self.names, ty, name);
                self.lay_out_declaration(&words(text.as_bytes(), 0))
            }
        }
    }

    /// A complete struct, union or enum with its members.
    fn definition(&self, ty: TypeId) -> Option<String> {
        self.size(ty)?;
        let (keyword, tag, members) = match self.types.kind(ty) {
            TypeKind::Record(record) => {
                let info = self.types.record_info(record);
                let members = info.fields.iter().map(|field| {
                    let bits = field.bits.map(|bits| format!(" : {bits}")).unwrap_or_default();
                    format!("{}{bits};", self.declared(self.member_type(record, field), field.name))
                });
                (info.kind.as_str(), info.tag, members.collect::<Vec<_>>().join(" "))
            }
            TypeKind::Enum(enumeration) => {
                let (info, mut next) = (self.types.enum_info(enumeration), 0);
                let members = info.enumerators.iter().map(|member| {
                    let (name, implied) = (self.names.resolve(member.name), next);
                    next = member.value + 1;
                    if member.value == implied {
                        name.to_owned()
                    } else {
                        format!("{name} = {}", member.value)
                    }
                });
                ("enum", info.tag, members.collect::<Vec<_>>().join(", "))
            }
            _ => return None,
        };
        let tag = tag.map(|tag| format!(" {}", self.names.resolve(tag))).unwrap_or_default();
        Some(format!("{keyword}{tag} {{ {members} }}"))
    }
}

/// Whether the line defines a struct, a union or an enum that has a tag.
fn is_tagged(line: &str) -> bool {
    !line.starts_with("typedef") && line.split(' ').nth(2) == Some("{")
}
