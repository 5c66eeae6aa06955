//! A function's body with a statement or a declarator on each line, and braces around every branch.
//!
//! The structure comes from the tree and the words from the source, so a macro stays as the user
//! wrote it.

use super::{Word, find_outermost, group_length};
use crate::syntax::{
    sketches::Marker,
    unit::{DeclRef, Unit},
};
use allpaths_frontend::ListedLine;
use rucc_sema::{DeclId, Stmt, StmtId};

const INDENT: usize = 8;

struct Lister<'a> {
    unit: &'a Unit,
    words: &'a [Word<'a>],
    /// The first word that has not been listed.
    next: usize,
    depth: usize,
    lines: Vec<ListedLine>,
}

impl Unit {
    pub fn listing(&self, DeclRef(function): DeclRef) -> Vec<ListedLine> {
        let Some(body) = self.tast[function].body else { return Vec::new() };
        let words = self.words_in(self.tast.stmt_span(body));
        let mut lister = Lister { unit: self, words: &words, next: 0, depth: 0, lines: Vec::new() };
        match self.tast[body] {
            Stmt::Block(list) if self.is_sketch(function) => {
                self.tast[list].iter().for_each(|&inner| lister.statement(inner))
            }
            _ => lister.contents(body),
        }
        lister.lines
    }
}

impl<'a> Lister<'a> {
    /// The words from the start of a statement on, unless it lies within what is listed already.
    fn words_from(&self, id: StmtId) -> &'a [Word<'a>] {
        let first = self.words.partition_point(|word| word.at < self.unit.tast.stmt_span(id).lo);
        if first < self.next { &[] } else { &self.words[first..] }
    }

    /// Takes the first words of what [`Lister::words_from`] gave.
    fn take(&mut self, rest: &'a [Word<'a>], count: usize) -> &'a [Word<'a>] {
        self.next = self.words.len() - rest.len() + count;
        &rest[..count]
    }

    fn push(&mut self, text: &str, first: Option<&Word>) {
        let start =
            first.and_then(|word| self.unit.sources.lookup(word.at)).map(|at| (at.line, at.column));
        self.lines.push(ListedLine { text: " ".repeat(INDENT * self.depth) + text, start });
    }

    /// A statement without its braces.
    fn contents(&mut self, id: StmtId) {
        match self.unit.tast[id] {
            Stmt::Block(list) if self.words_from(id).first().is_some_and(|word| word.is("{")) => {
                self.unit.tast[list].iter().for_each(|&inner| self.statement(inner));
            }
            _ => self.statement(id),
        }
    }

    fn indented(&mut self, id: StmtId) {
        self.depth += 1;
        self.contents(id);
        self.depth -= 1;
    }

    /// How many words precede a statement's body, if the two do not come from one macro.
    fn head_length(&self, rest: &[Word], body: StmtId) -> Option<usize> {
        let length = rest.len().checked_sub(self.words_from(body).len())?;
        (length > 0
            && length < rest.len()
            && rest[..length].iter().map(Word::nesting).sum::<isize>() == 0)
            .then_some(length)
    }

    fn statement(&mut self, id: StmtId) {
        let (tast, rest) = (&self.unit.tast, self.words_from(id));
        let Some(first) = rest.first() else { return };
        match tast[id] {
            _ if let Some(Marker::Setup(inner)) = self.unit.marker(id)
                && first.is("setup") =>
            {
                self.push("setup: {", None);
                self.indented(inner);
                self.push("}", None);
            }
            _ if first.is("~") => {
                let words = self.take(rest, 1 + group_length(&rest[1..]));
                self.push(&self.unit.lay_out(words), Some(first));
            }
            Stmt::Error | Stmt::Empty => {}
            Stmt::Block(_) if first.is("{") => {
                self.push("{", None);
                self.indented(id);
                self.push("}", None);
            }
            Stmt::If { then: body, .. }
            | Stmt::While { body, .. }
            | Stmt::For { body, .. }
            | Stmt::Switch { body, .. }
                if self.head_length(rest, body).is_some() =>
            {
                self.branches(id, body, "");
                self.push("}", None);
            }
            Stmt::DoWhile { body, .. } if first.is("do") => {
                self.push("do {", None);
                self.indented(body);
                let after = &self.words[self.next..];
                let test = self.up_to_semicolon(
                    &after[after.iter().position(|word| word.is("while")).unwrap_or(0)..],
                );
                self.push(&format!("}} {};", self.unit.lay_out(test)), test.first());
            }
            Stmt::Case { body, .. } | Stmt::Default { body } | Stmt::Label { body, .. }
                if let Some(length) = self.head_length(rest, body) =>
            {
                let (depth, label) = (self.depth, self.take(rest, length));
                self.depth = depth.saturating_sub(1);
                self.push(&self.unit.lay_out(label), None);
                self.depth = depth;
                self.statement(body);
            }
            Stmt::Decls(list) => self.declarations(rest, tast[list].first().copied()),
            _ => {
                let words = self.up_to_semicolon(rest);
                self.push(&format!("{};", self.unit.lay_out(words)), Some(first));
            }
        }
    }

    /// A head, its body, and each `else`, without the last brace.
    fn branches(&mut self, id: StmtId, body: StmtId, before: &str) {
        let body = if let Some(Marker::Invariant { body, .. }) = self.unit.marker(body) {
            body
        } else {
            body
        };
        let rest = self.words_from(id);
        let head = self.take(rest, self.head_length(rest, body).unwrap_or(0));
        self.push(&format!("{before}{} {{", self.unit.lay_out(head)), head.first());
        self.indented(body);
        let Stmt::If { otherwise: Some(otherwise), .. } = self.unit.tast[id] else { return };
        match self.unit.tast[otherwise] {
            Stmt::If { then, .. }
                if self.head_length(self.words_from(otherwise), then).is_some() =>
            {
                self.branches(otherwise, then, "} else ");
            }
            _ => {
                self.push("} else {", None);
                self.indented(otherwise);
            }
        }
    }

    fn up_to_semicolon(&mut self, rest: &'a [Word<'a>]) -> &'a [Word<'a>] {
        // A macro may bring its own semicolon. Then its use is all there is.
        let call = 1 + if rest.get(1).is_some_and(|word| word.is("(")) {
            group_length(&rest[1..])
        } else {
            0
        };
        let is_whole =
            call > 1 && !rest[0].is("return") && rest.get(call).is_some_and(Word::is_name);
        let end = find_outermost(rest, |word| word.is(";") || word.is("}")).unwrap_or(rest.len());
        self.take(rest, if is_whole { call.min(end) } else { end })
    }

    fn declarations(&mut self, rest: &'a [Word<'a>], first: Option<DeclId>) {
        let mut words = self.up_to_semicolon(rest);
        let name = first.map(|decl| self.unit.name(DeclRef(decl))).unwrap_or_default();
        let declarator =
            find_outermost(words, |word| word.is("*") || word.is("(") || word.is(&name));
        let (specifiers, mut repeated) = (&words[..declarator.unwrap_or(0)], &[][..]);
        while !words.is_empty() {
            let (own, others) =
                words.split_at(find_outermost(words, |word| word.is(",")).unwrap_or(words.len()));
            self.push(
                &format!("{};", self.unit.lay_out_declaration(&[repeated, own].concat())),
                own.first(),
            );
            (words, repeated) = (others.get(1..).unwrap_or_default(), specifiers);
        }
    }
}
