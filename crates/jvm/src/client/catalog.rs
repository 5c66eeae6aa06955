//! Reads `catalog.txt`, which says how the JDK's types are made.

use super::{
    Client, Coverage, Form, Invocation, Source, Ways,
    signature::{self, VARIABLE},
};
use crate::{
    classes::{Class, Linked, Member},
    descriptor::{self, Name},
};

const CATALOG: &str = include_str!("catalog.txt");

impl Client<'_> {
    /// `None` if the class is not listed.
    pub(super) fn listed_ways(self, class: &'static Class, ty: Name) -> Option<Linked<Ways>> {
        let is_its_row = |line: &&str| {
            !line.starts_with([' ', '#']) && line.split(' ').any(|it| it == class.name)
        };
        let mut lines = CATALOG.lines().skip_while(|line| !is_its_row(line));
        let coverage = match lines.next()?.rsplit(' ').next() {
            Some("!") => Coverage::All,
            Some("~") => Coverage::AllThatBehaveAlike,
            _ => Coverage::Some,
        };
        let mut ways = Ways { coverage, ..Ways::default() };
        let read = |line| self.add_line(&mut ways, line, class, ty);
        Some(lines.map_while(|line| line.strip_prefix("  ")).try_for_each(read).map(|()| ways))
    }

    fn add_line(self, ways: &mut Ways, line: Name, class: &'static Class, ty: Name) -> Linked<()> {
        let (line, template) =
            line.split_once(" => ").map_or((line, None), |it| (it.0, Some(it.1)));
        let given = signature::arguments(ty);
        let argument = |index| given.get(index).copied().unwrap_or(VARIABLE);
        let filled =
            |word: &str| self.name(&word.replace("$0", argument(0)).replace("$1", argument(1)));
        let words: Vec<_> = line.split(' ').map(filled).collect();
        let source = match words[..] {
            ["as", other] => Source::As(other),
            ["list", element] => Source::List(element),
            ["class"] => Source::Class(self.class_to_name(argument(0))),
            ["lambda", result] => {
                let open = self.open_methods(class).ok_or("it is no interface")?;
                Source::Implementation(open.iter().map(|it| (it.1.member, result)).collect())
            }
            ["then", ref rest @ ..] => {
                ways.adder = Some(self.listed_call(rest)?);
                return Ok(());
            }
            _ => {
                let mut call = Invocation { template, ..self.listed_call(&words)? };
                match call.form {
                    Form::Virtual => Source::From(call.parameters.remove(0), call),
                    _ => Source::Use(call),
                }
            }
        };
        ways.sources.push(source);
        Ok(())
    }

    fn listed_call(self, words: &[Name]) -> Linked<Invocation> {
        let (class, name) = words[0].split_once('.').ok_or("a member has a class")?;
        let member = Member::new(class, name, words[1]);
        if !member.descriptor.starts_with('(') {
            return Ok(self.field_access(self.classes.field(member)?, Form::GetStatic));
        }
        let method = self.classes.method(member)?;
        let mut call = self.invocation(self.classes.named(method.member.class)?, method, "");
        (call.member, call.is_accessible) = (member, true);
        if words.len() > 2 {
            call.parameters = words[2..].to_vec();
        }
        Ok(call)
    }

    /// One that agrees with the values which are made for this type.
    fn class_to_name(self, ty: &str) -> Name {
        match descriptor::class_name(&signature::erasure(ty)) {
            "java/lang/Object" | "java/lang/Comparable" | "java/lang/Number" => "java/lang/Integer",
            "java/lang/Enum" => "java/time/DayOfWeek",
            other => self.name(other),
        }
    }
}
