//! Precedence climbing over the operators that C and Java share.

use super::{Node, TypeName, tokens::Token};
use anyhow::{Error, Result, anyhow};

/// From the loosest.
const OPERATORS: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>", ">>>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const TYPE_WORDS: &[&str] =
    &["char", "short", "int", "long", "float", "double", "unsigned", "byte"];

/// How tightly a binary operator binds, from 1.
pub fn precedence(operator: &str) -> Option<u8> {
    OPERATORS.iter().position(|level| level.contains(&operator)).map(|level| level as u8 + 1)
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, &'a str)>,
    next: usize,
}

pub fn parse(tokens: Vec<(Token, &str)>) -> Result<Node> {
    let mut parser = Parser { tokens, next: 0 };
    let root = parser.conditional()?;
    if parser.peek(0).is_none() { Ok(root) } else { Err(parser.expected("an operator")) }
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Option<Token<'a>> {
        self.tokens.get(self.next + ahead).map(|token| token.0)
    }

    fn eat(&mut self, punctuation: &'static str) -> bool {
        let is_next = self.peek(0) == Some(Token::Punctuation(punctuation));
        self.next += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, punctuation: &'static str) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected(&format!("`{punctuation}`"))) }
    }

    fn expected(&self, what: &str) -> Error {
        match self.tokens.get(self.next) {
            Some((_, text)) => anyhow!("expected {what} at `{text}`"),
            None => anyhow!("expected {what} at the end"),
        }
    }

    fn conditional(&mut self) -> Result<Node> {
        let test = self.binary(1)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let then = self.conditional()?;
        self.expect(":")?;
        Ok(Node::Conditional(Box::new([test, then, self.conditional()?])))
    }

    fn binary(&mut self, least: u8) -> Result<Node> {
        let mut left = self.unary()?;
        while let Some(Token::Punctuation(operator)) = self.peek(0)
            && let Some(binding) = precedence(operator).filter(|binding| *binding >= least)
        {
            self.next += 1;
            left = Node::Binary(operator, Box::new([left, self.binary(binding + 1)?]));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Node> {
        match self.peek(0) {
            Some(Token::Punctuation(operator @ ("-" | "+" | "!" | "~" | "*" | "&"))) => {
                self.next += 1;
                Ok(Node::Unary(operator, self.unary()?.into()))
            }
            Some(Token::Name("sizeof")) => {
                self.next += 1;
                self.type_name().map_or_else(
                    || Ok(Node::SizeOf(self.unary()?.into())),
                    |name| Ok(Node::SizeOfType(name)),
                )
            }
            _ => match self.type_name() {
                Some(name) => Ok(Node::Cast(name, self.unary()?.into())),
                None => self.postfix(),
            },
        }
    }

    /// Takes a type in parentheses. A lone name is one only if what follows cannot be an operator.
    fn type_name(&mut self) -> Option<TypeName> {
        let name_at =
            |ahead| if let Some(Token::Name(name)) = self.peek(ahead) { Some(name) } else { None };
        let mut words: Vec<_> = (1..).map_while(name_at).collect();
        let stars = (1 + words.len()..)
            .take_while(|ahead| self.peek(*ahead) == Some(Token::Punctuation("*")))
            .count();
        let end = 1 + words.len() + stars;
        let has_operand = match self.peek(end + 1) {
            Some(Token::Punctuation(next)) => matches!(next, "(" | "!" | "~"),
            next => next.is_some(),
        };
        let is_type =
            words.len() > 1 || stars > 0 || has_operand || TYPE_WORDS.contains(words.first()?);
        let is_enclosed =
            [self.peek(0), self.peek(end)] == ["(", ")"].map(|mark| Some(Token::Punctuation(mark)));
        if !is_type || !is_enclosed || words.is_empty() {
            return None;
        }
        self.next += end + 1;
        words.retain(|word| !matches!(*word, "const" | "volatile"));
        Some(TypeName { base: words.join(" "), stars })
    }

    fn postfix(&mut self) -> Result<Node> {
        let mut node = self.primary()?;
        loop {
            node = if self.eat("[") {
                let index = self.conditional()?;
                self.expect("]")?;
                Node::Index(Box::new([node, index]))
            } else if self.eat(".") || self.eat("->") {
                let Some(Token::Name(name)) = self.peek(0) else {
                    return Err(self.expected("a field"));
                };
                self.next += 1;
                match self.eat("(") {
                    true => Node::Method(node.into(), name.to_owned(), self.arguments()?),
                    false => Node::Member(node.into(), name.to_owned()),
                }
            } else if self.eat("(") {
                return Err(anyhow!("an expression here cannot call a function"));
            } else {
                return Ok(node);
            };
        }
    }

    fn arguments(&mut self) -> Result<Vec<Node>> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.conditional()?);
        }
        Ok(arguments)
    }

    fn primary(&mut self) -> Result<Node> {
        if self.eat("(") {
            let inner = self.conditional()?;
            return self.expect(")").map(|()| inner);
        }
        let node = match self.peek(0) {
            Some(Token::Name(name)) => Node::Name(name.to_owned()),
            Some(Token::Number(text)) => Node::Number(text.to_owned()),
            Some(Token::Character(code)) => Node::Character(code),
            _ => return Err(self.expected("an expression")),
        };
        self.next += 1;
        Ok(node)
    }
}
