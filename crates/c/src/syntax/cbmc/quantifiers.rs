//! Writes `__CPROVER_forall`, `__CPROVER_exists` and `==>` in GNU C.
//!
//! To assert "for all" or to assume "there is", one arbitrary value is enough. Anywhere else a
//! quantifier becomes a loop over the range that its guard seems to give. The loop then checks that
//! guess, so a wrong one gives UNKNOWN.

use crate::syntax::contract::{group, nesting, outermost, word};
use rucc_base::Interner;
use rucc_diag::{Diagnostic, Span};
use rucc_lex::{PpToken, PpTokenKind, Punct, TokenFlags};

const WITNESS: &str = "({ DECLARATION; (_Bool)(BODY); })";

/// `SOUGHT` is the value of the body that settles the quantifier. The loop does not fork on the
/// body's value. The range is checked on a path of its own.
const LOOP: &str = r#"({
    DECLARATION = (START);
    __typeof__(VARIABLE) __first = VARIABLE;
    _Bool __is_found = 0, __is_last = 0;
    while (UPPER) {
        if (GUARD) __is_found |= (_Bool)(CLAIM) == SOUGHT;
        if (__allpaths_is_known(__is_found) && __is_found) break;
        if (__builtin_add_overflow_p(VARIABLE, 1, VARIABLE)) { __is_last = 1; break; }
        VARIABLE++;
    }
    if (!(__allpaths_is_known(__is_found) && __is_found)
        && ((_Bool (*)(void))__allpaths_any_index)()) {
        __typeof__(VARIABLE) __end = VARIABLE;
        VARIABLE = ((__typeof__(VARIABLE) (*)(void))__allpaths_any_index)();
        __CPROVER_assume((VARIABLE < __first) | ((VARIABLE >= __end) & !__is_last));
        __CPROVER_assume((LOWER) && (UPPER));
        __allpaths_unsupported("a quantifier whose range is no interval");
    }
    (_Bool)(__is_found == SOUGHT);
})"#;

const UNBOUNDED: &str =
    r#"({ __allpaths_unsupported("a quantifier with no upper bound here"); (_Bool)0; })"#;

/// These end the left side of `==>`, which binds more tightly than they do.
const LOOSER: [&str; 18] = [
    ",", ";", "?", ":", "return", "else", "}", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
    "<<=", ">>=",
];

pub(super) fn rewrite(
    tokens: &[PpToken],
    names: &mut Interner,
) -> Result<Vec<PpToken>, Diagnostic> {
    let quantifiers = ["__CPROVER_forall", "__CPROVER_exists"].map(|name| names.find(name));
    let (mut written, mut index) = (Vec::with_capacity(tokens.len()), 0);
    while let Some(token) = tokens.get(index) {
        if token.value.is_some() && quantifiers.contains(&token.value) {
            let quantifier = Quantifier::read(&tokens[index..], names)?;
            index += quantifier.length;
            let needs_one_value = quantifier.needs_one_value(&written, &tokens[index..], names);
            written.extend(quantifier.in_c(needs_one_value, names)?);
        } else {
            written.push(*token);
            index += 1;
        }
    }
    // From the right, `a ==> b ==> c` becomes `!(a) || !(b) || c`.
    let mut end = written.len();
    while let Some(arrow) = (0..end).rfind(|&index| is_implication(&written[index..])) {
        let (span, start) = (written[arrow].span, start_of_operand(&written[..arrow], names));
        written.splice(arrow..arrow + 2, fill(") ||", span, &[], names));
        written.splice(start..start, fill("!(", span, &[], names));
        end = arrow + 2;
    }
    Ok(written)
}

fn is_implication(tokens: &[PpToken]) -> bool {
    matches!(tokens, [one, other, ..]
        if one.punct() == Some(Punct::EqEq) && other.punct() == Some(Punct::Gt))
}

fn start_of_operand(before: &[PpToken], names: &Interner) -> usize {
    let mut depth = 0;
    let last_outside = (0..before.len()).rfind(|&index| {
        let is_looser = LOOSER.contains(&word(names, &before[index]))
            || is_implication(&before[index.saturating_sub(1)..]);
        let ends = depth == 0 && is_looser;
        depth += nesting(&before[index]);
        ends || depth > 0
    });
    last_outside.map_or(0, |index| index + 1)
}

struct Quantifier<'a> {
    is_universal: bool,
    span: Span,
    declaration: &'a [PpToken],
    variable: PpToken,
    body: &'a [PpToken],
    /// In tokens, from the keyword to the closing brace.
    length: usize,
}

impl<'a> Quantifier<'a> {
    fn read(tokens: &'a [PpToken], names: &Interner) -> Result<Quantifier<'a>, Diagnostic> {
        let (keyword, span) = (word(names, &tokens[0]), tokens[0].span);
        let read = || {
            let [open, inside @ .., _] = group(&tokens[1..])? else { return None };
            let (declaration, body) = inside.split_at(outermost(inside, Punct::Semi)?);
            let variable = *declaration.last().filter(|last| last.kind == PpTokenKind::Ident)?;
            (open.punct() == Some(Punct::LBrace)).then_some(Quantifier {
                is_universal: keyword == "__CPROVER_forall",
                span,
                declaration,
                variable,
                body: &body[1..],
                length: inside.len() + 3,
            })
        };
        let malformed = format!("expected `{{ TYPE NAME; CONDITION }}` after `{keyword}`");
        read().ok_or_else(|| Diagnostic::error(malformed, span))
    }

    /// Whether it is all that an assertion asserts, or that an assumption assumes.
    fn needs_one_value(&self, before: &[PpToken], after: &[PpToken], names: &Interner) -> bool {
        let opened = before.iter().rev().take_while(|it| word(names, it) == "(").count();
        let closed = after.iter().take_while(|it| word(names, it) == ")").count();
        let caller = before.iter().rev().nth(opened).map_or("", |it| word(names, it));
        let next: Vec<_> = after[closed..].iter().take(3).map(|it| word(names, it)).collect();
        match caller {
            "__CPROVER_assert" | "__CPROVER_precondition" | "__CPROVER_postcondition" => {
                self.is_universal && closed + 1 == opened && next.first() == Some(&",")
            }
            "assert" => self.is_universal && closed >= opened,
            // glibc's `assert`.
            "if" => self.is_universal && closed == opened && next == [";", "else", "__assert_fail"],
            "__CPROVER_assume" => !self.is_universal && closed >= opened,
            _ => false,
        }
    }

    fn in_c(
        &self,
        needs_one_value: bool,
        names: &mut Interner,
    ) -> Result<Vec<PpToken>, Diagnostic> {
        if needs_one_value {
            let parts = [("DECLARATION", self.declaration), ("BODY", &rewrite(self.body, names)?)];
            return Ok(fill(WITNESS, self.span, &parts, names));
        }
        let ((guard, claim), mut lower, mut upper) = (self.guard_and_claim(), None, None);
        for condition in conjuncts(guard) {
            match self.bound_in(condition) {
                Some(Bound::Lower(start)) => lower = lower.or(Some((condition, start))),
                Some(Bound::Upper) => upper = upper.or(Some(condition)),
                None => {}
            }
        }
        let Some(upper) = upper else { return Ok(fill(UNBOUNDED, self.span, &[], names)) };
        let [zero, one] = ["0", "1"].map(|number| fill(number, self.span, &[], names));
        let (lower, start) = lower.unwrap_or((&one, &zero));
        let parts = [
            ("DECLARATION", self.declaration),
            ("VARIABLE", std::slice::from_ref(&self.variable)),
            ("START", start),
            ("LOWER", lower),
            ("UPPER", upper),
            ("GUARD", guard),
            ("CLAIM", if claim.is_empty() { &one } else { claim }),
            ("SOUGHT", if self.is_universal { &zero } else { &one }),
        ];
        rewrite(&fill(LOOP, self.span, &parts, names), names)
    }

    /// The `G` and the `P` of `G ==> P` or `!(G) || P`, and for "there is" the body with no claim.
    /// The guard is empty if the body has another form.
    fn guard_and_claim(&self) -> (&'a [PpToken], &'a [PpToken]) {
        let body = without_brackets(self.body);
        if [Punct::Question, Punct::Comma].iter().any(|it| outermost(body, *it).is_some()) {
            return (&[], body);
        }
        match (self.is_universal, outermost_implication(body), outermost(body, Punct::PipePipe)) {
            (true, Some(arrow), _) => (&body[..arrow], &body[arrow + 2..]),
            (true, None, Some(or @ 1..))
                if body[0].punct() == Some(Punct::Bang)
                    && without_brackets(&body[1..or]).len() < or - 1 =>
            {
                (&body[1..or], &body[or + 1..])
            }
            (false, None, None) => (body, &[]),
            _ => (&[], body),
        }
    }

    fn bound_in(&self, condition: &'a [PpToken]) -> Option<Bound<'a>> {
        let relations = [Punct::Lt, Punct::Le, Punct::Gt, Punct::Ge];
        let at = relations.iter().find_map(|it| outermost(condition, *it))?;
        let is_less = matches!(condition[at].punct(), Some(Punct::Lt | Punct::Le));
        let [left, right] = [&condition[..at], &condition[at + 1..]].map(without_brackets);
        let (small, large) = if is_less { (left, right) } else { (right, left) };
        let mentions = |side: &[PpToken]| side.iter().any(|it| it.value == self.variable.value);
        match (mentions(small), mentions(large)) {
            (true, false) => Some(Bound::Upper),
            (false, true) if large.len() == 1 => Some(Bound::Lower(small)),
            _ => None,
        }
    }
}

enum Bound<'a> {
    /// With the value to start at.
    Lower(&'a [PpToken]),
    Upper,
}

fn outermost_implication(tokens: &[PpToken]) -> Option<usize> {
    let mut depth = 0;
    (0..tokens.len()).find(|&index| {
        depth += nesting(&tokens[index]);
        depth == 0 && is_implication(&tokens[index..])
    })
}

fn without_brackets(tokens: &[PpToken]) -> &[PpToken] {
    match tokens {
        [open, inside @ .., _]
            if open.punct() == Some(Punct::LParen)
                && group(tokens).is_some_and(|group| group.len() == tokens.len()) =>
        {
            without_brackets(inside)
        }
        _ => tokens,
    }
}

/// Conditions that must all hold for this one to hold.
fn conjuncts(condition: &[PpToken]) -> Vec<&[PpToken]> {
    let condition = without_brackets(condition);
    let looser = [Punct::PipePipe, Punct::Question, Punct::Comma];
    if looser.iter().any(|it| outermost(condition, *it).is_some())
        || outermost_implication(condition).is_some()
    {
        return Vec::new();
    }
    match outermost(condition, Punct::AmpAmp) {
        Some(at) => [conjuncts(&condition[..at]), conjuncts(&condition[at + 1..])].concat(),
        None => vec![condition],
    }
}

/// The template's tokens at `span`, with each of these names replaced.
fn fill(
    template: &str,
    span: Span,
    parts: &[(&str, &[PpToken])],
    names: &mut Interner,
) -> Vec<PpToken> {
    let (tokens, _) = rucc_lex::tokenize(template.as_bytes(), 0, rucc_lex::Options::new(), names);
    let mut filled = Vec::new();
    for token in tokens.iter().filter(|token| !token.is_eof()) {
        match parts.iter().find(|part| part.0 == word(names, token)) {
            Some((_, part)) => filled.extend_from_slice(part),
            None => filled.push(PpToken { span, flags: TokenFlags::EMPTY, ..*token }),
        }
    }
    filled
}
