//! Where commands come from: a terminal with editing, history and completion, or any other standard
//! input.

use super::commands::COMMANDS;
use anyhow::Result;
use rustyline::{
    CompletionType, Config, Context, Editor, Helper, completion::Completer, error::ReadlineError,
    highlight::Highlighter, hint::Hinter, history::DefaultHistory, validate::Validator,
};
use std::io::{BufRead, IsTerminal, Write};

const PROMPT: &str = "(allpaths) ";

pub enum Input {
    Terminal(Box<Editor<Names, DefaultHistory>>),
    Script,
}

/// What an argument can be completed to.
#[derive(Default)]
pub struct Names(Vec<String>);

impl Completer for Names {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let before = line[..cursor]
            .trim_end_matches(|character: char| character.is_alphanumeric() || character == '_');
        let names: Vec<_> = match before.trim() {
            "" | "help" => COMMANDS.iter().map(|command| command.name).collect(),
            _ => self.0.iter().map(String::as_str).collect(),
        };
        let begun = names.into_iter().filter(|name| name.starts_with(&line[before.len()..cursor]));
        Ok((before.len(), begun.map(str::to_owned).collect()))
    }
}

impl Hinter for Names {
    type Hint = String;
}

impl Highlighter for Names {}
impl Validator for Names {}
impl Helper for Names {}

impl Input {
    pub fn open() -> Result<Input> {
        if !std::io::stdin().is_terminal() {
            return Ok(Input::Script);
        }
        let config =
            Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
        Ok(Input::Terminal(Editor::with_config(config)?.into()))
    }

    /// `None` at the end of the input.
    pub fn read(&mut self, names: impl FnOnce() -> Vec<String>) -> Result<Option<String>> {
        let Input::Terminal(editor) = self else {
            let Some(bytes) = std::io::stdin().lock().split(b'\n').next().transpose()? else {
                return Ok(None);
            };
            let line =
                String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
            // The echo makes the output read as a session does.
            writeln!(
                std::io::stdout(),
                "{}",
                format!("{PROMPT}{}", crate::view::printable(&line)).trim_end()
            )?;
            return Ok(Some(line));
        };
        editor.set_helper(Some(Names(names())));
        loop {
            match editor.readline(PROMPT) {
                Ok(line) => return Ok(Some(line)),
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Io(error))
                    if error.kind() == std::io::ErrorKind::InvalidData => {}
                Err(ReadlineError::Eof) => return Ok(None),
                Err(error) => return Err(error.into()),
            }
        }
    }
}
