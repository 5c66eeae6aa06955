//! The table of commands, which parsing, completion and help all read.

use crate::run::Motion;
use anyhow::{Result, bail};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Go(Motion),
    Finish,
    Break,
    Delete,
    Watch,
    Backtrace,
    Up,
    Down,
    Print,
    Verify,
    Assume,
    Example,
    Paths,
    Path,
    State,
    Help,
    Quit,
}

pub struct Command {
    pub verb: Verb,
    pub name: &'static str,
    /// gdb's, besides any prefix that only this command has.
    abbreviations: &'static [&'static str],
    pub arguments: &'static str,
    help: &'static str,
}

const fn command(
    verb: Verb,
    name: &'static str,
    abbreviations: &'static [&'static str],
    arguments: &'static str,
    help: &'static str,
) -> Command {
    Command { verb, name, abbreviations, arguments, help }
}

pub const COMMANDS: &[Command] = &[
    command(Verb::Go(Motion::Step), "step", &["s"], "[N]", "Run one statement, into calls"),
    command(Verb::Go(Motion::Next), "next", &["n"], "[N]", "Run one statement, over calls"),
    command(Verb::Finish, "finish", &[], "", "Run to the end of the selected frame"),
    command(
        Verb::Go(Motion::Continue),
        "continue",
        &["c"],
        "[N]",
        "Run to a breakpoint, a violation or the last path's end",
    ),
    command(Verb::Go(Motion::Back), "back", &["rs", "reverse-step"], "[N]", "Undo a step"),
    command(
        Verb::Go(Motion::Reverse),
        "reverse-continue",
        &["rc"],
        "",
        "Go back to a breakpoint, or to the start",
    ),
    command(
        Verb::Break,
        "break",
        &["b"],
        "[LINE|FILE:LINE|FUNCTION [if EXPR]]",
        "Set a breakpoint, or list them",
    ),
    command(Verb::Watch, "watch", &[], "EXPR", "Stop when the value changes"),
    command(
        Verb::Delete,
        "delete",
        &["d"],
        "[N]",
        "Remove a breakpoint or a watch, or all of them",
    ),
    command(Verb::Backtrace, "backtrace", &["bt", "where"], "", "List the frames"),
    command(Verb::Up, "up", &[], "[N]", "Select the caller"),
    command(Verb::Down, "down", &[], "[N]", "Select the callee"),
    command(Verb::Print, "print", &["p"], "EXPR", "Show a value, and its range on this path"),
    command(
        Verb::Verify,
        "verify",
        &[],
        "EXPR",
        "Tell whether it holds always, never or sometimes",
    ),
    command(Verb::Assume, "assume", &[], "EXPR", "Keep only the executions in which it holds"),
    command(Verb::Example, "example", &[], "", "Show inputs that lead here"),
    command(Verb::Paths, "paths", &[], "", "Show the tree of paths so far"),
    command(Verb::Path, "path", &[], "N", "Go over to another path"),
    command(Verb::State, "state", &[], "", "Show the state again"),
    command(Verb::Help, "help", &["h"], "[COMMAND]", "Show this list"),
    command(Verb::Quit, "quit", &["q", "exit"], "", "Leave"),
];

impl Command {
    pub fn named(word: &str) -> Result<&'static Command> {
        let exact = COMMANDS
            .iter()
            .find(|command| command.name == word || command.abbreviations.contains(&word));
        let begun: Vec<_> =
            COMMANDS.iter().filter(|command| command.name.starts_with(word)).collect();
        match (exact, &begun[..]) {
            (Some(command), _) | (None, &[command]) => Ok(command),
            (None, []) => bail!("there is no command `{word}`: try `help`"),
            _ => {
                bail!(
                    "`{word}` could be {}",
                    begun.iter().map(|command| command.name).collect::<Vec<_>>().join(" or ")
                )
            }
        }
    }

    pub fn describe(&self) -> String {
        let names: Vec<_> =
            [self.name].into_iter().chain(self.abbreviations.first().copied()).collect();
        format!("{:<46} {}", format!("{} {}", names.join(", "), self.arguments), self.help)
    }
}
