//! Finds the contracts and the axioms among a unit's declarations, and makes a function of each.

use super::{
    Annotation, SUFFIX, declared_name, group,
    rewrite::{Context, Rewriter, Rewritten, annotation, error},
    tokens::ATTRIBUTES,
};
use rucc_lex::{PpToken, PpTokenKind, TokenFlags};

/// What a contract's function does not take over from the declaration. Without `const`, a setup can
/// assign.
const LEFT_OUT: &[&str] =
    &["extern", "static", "inline", "__inline", "__inline__", "_Noreturn", "const"];
/// In Xr0 these need nothing of their arguments.
const STRING_READERS: &[&str] = &["strlen", "strcmp", "strncmp"];

impl Rewriter<'_> {
    pub fn unit(&mut self, mut rest: &[PpToken]) -> Rewritten {
        // Where the declaration that is being read starts, and whether it is an axiom that has no
        // contract yet.
        let (mut head, mut is_axiom) = (0, false);
        while let Some(first) = rest.first() {
            let mut length = 1;
            if let Some(whole) = annotation(rest)? {
                length = whole.len();
                if !matches!(self.word(rest, length), "{" | ";") {
                    return error(
                        first,
                        "a contract stands between a function's parameters and its body or `;`",
                    );
                }
                self.contract(head, whole, std::mem::take(&mut is_axiom))?;
            } else {
                match self.word(rest, 0) {
                    "axiom" if self.is_x_file && head == self.output.len() => is_axiom = true,
                    "{" if is_axiom => return error(first, "an axiom has no body"),
                    "{" => {
                        length = group(rest).map_or(rest.len(), <[_]>::len);
                        self.statements(&rest[..length], Context::Code)?;
                        head = self.output.len();
                    }
                    word @ (";" | "#") => {
                        let is_on_this_line =
                            |token: &&PpToken| !token.flags.has(TokenFlags::START_OF_LINE);
                        length += if word == "#" {
                            rest[1..].iter().take_while(is_on_this_line).count()
                        } else {
                            0
                        };
                        if std::mem::take(&mut is_axiom) {
                            self.contract(head, &[*first; 3], true)?;
                        }
                        self.output.extend_from_slice(&rest[..length]);
                        head = self.output.len();
                    }
                    _ => self.output.push(*first),
                }
            }
            rest = &rest[length..];
        }
        Ok(())
    }

    /// `whole` is `~ [ ... ]`, and the output from `head` on is the declaration before it.
    fn contract(&mut self, head: usize, whole: &[PpToken], is_axiom: bool) -> Rewritten {
        let (mut head, inside) =
            (self.plain_head(&self.output[head..]), &whole[2..whole.len() - 1]);
        let Some((at, function)) =
            declared_name(self.names, &head).and_then(|at| Some((at, head[at].value?)))
        else {
            return error(&whole[0], "only a function can have a contract");
        };
        let sketch = self.names.intern(&format!("{}{SUFFIX}", self.word(&head, at)));
        // The same words mean something else if the parameters change places.
        let words: Vec<_> = (0..inside.len()).map(|index| self.word(inside, index)).collect();
        let is_used = |index: &usize| {
            let is_last = matches!(self.word(&head, index + 1), "," | ")" | "[");
            is_last
                && head[*index].kind == PpTokenKind::Ident
                && words.contains(&self.word(&head, *index))
        };
        let place = |index| (at..index).filter(|before| self.word(&head, *before) == ",").count();
        let used = (at + 1..head.len())
            .filter(is_used)
            .map(|index| (place(index), self.word(&head, index)));
        let spelling = format!("{:?} {}", Vec::from_iter(used), words.join(" "));
        match self.annotations.iter().find(|known| known.function == function) {
            Some(known) if known.spelling == spelling => return Ok(()),
            Some(_) => {
                let name = self.word(&head, at);
                return error(
                    &whole[0],
                    &format!("the contract of `{name}` disagrees with its earlier declaration's"),
                );
            }
            None => self.annotations.push(Annotation { function, sketch, spelling, is_axiom }),
        }
        head[at].value = Some(sketch);
        std::mem::swap(&mut self.output, &mut self.sketches);
        self.emit("static", head[0].span);
        self.output.extend_from_slice(&head);
        self.emit("{", whole[1].span);
        for parameter in self.implied_strings(&head[at + 1..], inside) {
            let setup =
                format!("if ( __sketch_setup ( ) ) ; else {parameter} = __sketch_string ( ) ;");
            self.emit(&setup, whole[0].span);
        }
        self.statements(inside, Context::Contract)?;
        self.emit("}", whole[whole.len() - 1].span);
        std::mem::swap(&mut self.output, &mut self.sketches);
        Ok(())
    }

    fn plain_head(&self, mut rest: &[PpToken]) -> Vec<PpToken> {
        let mut plain = Vec::new();
        while let Some(first) = rest.first() {
            let mut length = 1;
            match self.word(rest, 0) {
                word if ATTRIBUTES.contains(&word) => {
                    length += group(&rest[1..]).map_or(0, <[_]>::len)
                }
                word if LEFT_OUT.contains(&word) => {}
                _ => plain.push(*first),
            }
            rest = &rest[length..];
        }
        plain
    }

    /// The parameters that an abstract in a `.x` file reads as strings, and that its setup leaves
    /// open.
    fn implied_strings(&self, parameters: &[PpToken], inside: &[PpToken]) -> Vec<String> {
        let mut strings = Vec::new();
        for call in (0..inside.len())
            .filter(|at| self.is_x_file && STRING_READERS.contains(&self.word(inside, *at)))
        {
            let arguments = group(&inside[call + 1..]).unwrap_or_default();
            for at in (1..arguments.len()).filter(|at| arguments[*at].kind == PpTokenKind::Ident) {
                let name = self.word(arguments, at);
                let occurs = |tokens: &[PpToken], before: &[&str], after: &[&str]| {
                    (1..tokens.len()).any(|at| {
                        let is_beside = |words: &[&str], at| {
                            words.is_empty() || words.contains(&self.word(tokens, at))
                        };
                        self.word(tokens, at) == name
                            && is_beside(before, at - 1)
                            && is_beside(after, at + 1)
                    })
                };
                let is_open = occurs(parameters, &["*"], &[]) && !occurs(inside, &[], &["="]);
                if is_open
                    && occurs(arguments, &["(", ","], &[",", ")"])
                    && !strings.iter().any(|known| known == name)
                {
                    strings.push(name.to_owned());
                }
            }
        }
        strings
    }
}
