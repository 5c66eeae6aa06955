//! The debugger on standard input and output.

mod commands;
mod input;

use crate::{
    Target,
    expression::Expression,
    inspect::{Form, Frame},
    run::{Breakpoints, Halt, Motion, Session, Trigger},
    until_closed,
    view::{Line, Section, printable},
};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result, bail, ensure};
use commands::{COMMANDS, Command, Verb};
use input::Input;
use std::{
    io::{IsTerminal, Write},
    sync::{Arc, atomic::AtomicBool},
};

const MOST_FRAMES_LISTED: usize = 100;

struct Console<'l> {
    session: Session<'l>,
    breakpoints: Breakpoints,
    /// How many of the user's frames lie above the selected one.
    selected: usize,
    /// The last display, to tell what has changed.
    shown: Vec<Section>,
    has_colour: bool,
    /// What an empty line does.
    repeated: Option<String>,
    output: String,
}

/// Obeys commands until `quit` or the end of the input. Setting `interrupt` stops the command that
/// is running.
pub fn converse(target: &Target, interrupt: Arc<AtomicBool>) -> Result<()> {
    let (mut console, mut input) = (Console::open(target, interrupt)?, Input::open()?);
    until_closed(|| {
        console.flush()?;
        while let Some(line) = input.read(|| console.names())? {
            console.session.take_interrupt();
            match console.obey(line.trim()) {
                Ok(Flow::Quit) => break,
                Ok(Flow::GoOn) => {}
                Err(error) => console.say([format!("error: {error}")]),
            }
            console.flush()?;
        }
        Ok(())
    })
}

/// Prints every state of every path.
pub fn print_all(target: &Target) -> Result<()> {
    let mut console = Console::open(target, Arc::default())?;
    until_closed(|| {
        while !console.session.is_finished() {
            console.flush()?;
            console.go(Motion::Step, 1)?;
        }
        console.flush()
    })
}

enum Flow {
    GoOn,
    Quit,
}

fn count(text: &str) -> Result<usize> {
    if text.is_empty() {
        Ok(1)
    } else {
        text.parse()
            .ok()
            .filter(|n| *n > 0)
            .with_context(|| format!("`{text}` is not a positive number"))
    }
}

impl<'l> Console<'l> {
    fn open(target: &'l Target, interrupt: Arc<AtomicBool>) -> Result<Console<'l>> {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let has_colour = std::io::stdout().is_terminal() && !is_set("NO_COLOR") && !is_dumb;
        let (session, (breakpoints, shown, output)) =
            (Session::open(target, interrupt)?, Default::default());
        let mut console = Console {
            session,
            breakpoints,
            selected: 0,
            shown,
            has_colour,
            repeated: None,
            output,
        };
        let events = console.session.tell_events();
        console.say(events);
        console.show_state();
        Ok(console)
    }

    fn say(&mut self, lines: impl IntoIterator<Item = String>) {
        self.output.extend(lines.into_iter().map(|line| printable(&line) + "\n"));
    }

    fn flush(&mut self) -> Result<()> {
        Ok(std::io::stdout().write_all(std::mem::take(&mut self.output).as_bytes())?)
    }

    fn frame(&mut self) -> Option<Frame> {
        self.session.inspect().frames().nth(self.selected)
    }

    /// The variables in view, their fields, and the program's functions.
    fn names(&mut self) -> Vec<String> {
        let (frame, mut inspector) = (self.frame(), self.session.inspect());
        let mut variables =
            frame.as_ref().map(|frame| inspector.variables(frame)).unwrap_or_default();
        variables.extend(inspector.statics_in_view(frame.as_ref()));
        let mut names: Vec<_> =
            inspector.outline.user_functions().into_iter().map(|it| it.name).collect();
        for variable in variables {
            let ty = if let Form::Pointer(pointee) = &variable.item.ty.form {
                pointee
            } else {
                &variable.item.ty
            };
            names.extend(ty.fields().iter().map(|field| field.name.clone()).chain([variable.name]));
        }
        let short = names.iter().filter_map(|name| name.rsplit('.').next()).map(str::to_owned);
        short.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    fn obey(&mut self, line: &str) -> Result<Flow> {
        let Some(line) =
            (if line.is_empty() { self.repeated.clone() } else { Some(line.to_owned()) })
        else {
            return Ok(Flow::GoOn);
        };
        let (word, argument) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        let (command, argument) = (Command::named(word)?, argument.trim());
        let is_needed = !command.arguments.is_empty() && !command.arguments.starts_with('[');
        ensure!(
            !is_needed || !argument.is_empty(),
            "usage: {} {}",
            command.name,
            command.arguments
        );
        ensure!(
            !command.arguments.is_empty() || argument.is_empty(),
            "`{}` takes no argument",
            command.name
        );
        match command.verb {
            Verb::Go(motion) => self.go(motion, count(argument)?)?,
            Verb::Finish => {
                let under = self.frame().map_or(0, |frame| frame.number);
                self.go(Motion::Finish(under), 1)?;
            }
            Verb::Break => self.set_breakpoint(argument)?,
            Verb::Watch => {
                let frame = self.frame();
                let trigger =
                    Trigger::watch(&mut self.session.inspect(), frame.as_ref(), argument)?;
                self.add_breakpoint(trigger, None)?;
            }
            Verb::Delete if argument.is_empty() => self.breakpoints.by_number.clear(),
            Verb::Delete => self.breakpoints.remove(count(argument)?)?,
            Verb::Backtrace => self.list_frames(),
            Verb::Up => self.select(self.selected.checked_add(count(argument)?), "outer")?,
            Verb::Down => self.select(self.selected.checked_sub(count(argument)?), "inner")?,
            Verb::Print | Verb::Verify | Verb::Assume => {
                self.ask(command.verb, &Expression::parse(argument)?)?
            }
            Verb::Example => {
                let lines = self.session.inspect().example()?;
                self.say(if lines.is_empty() {
                    vec!["This path has read no input.".to_owned()]
                } else {
                    lines
                });
            }
            Verb::Paths => {
                let lines = self.session.tell_tree();
                self.say(lines);
            }
            Verb::Path => {
                let path = self.session.paths.numbered(count(argument)?);
                self.session.switch_to(
                    path.with_context(|| format!("there is no path {argument}: try `paths`"))?,
                )?;
                let events = self.session.tell_events();
                self.say(events);
                self.selected = 0;
                self.show_state();
            }
            Verb::State => self.show_state(),
            Verb::Help if argument.is_empty() => self.say(COMMANDS.iter().map(Command::describe)),
            Verb::Help => self.say([Command::named(argument)?.describe()]),
            Verb::Quit => return Ok(Flow::Quit),
        }
        if matches!(command.verb, Verb::Go(_) | Verb::Finish) {
            self.repeated = Some(line);
        }
        Ok(Flow::GoOn)
    }

    fn go(&mut self, motion: Motion, times: usize) -> Result<()> {
        let (journey, halt) = self.session.go(motion, times, &mut self.breakpoints);
        if halt == Halt::Stuck {
            bail!(if motion.is_back() {
                "this is the first step"
            } else {
                "no path is left: try `back`, `paths` or `quit`"
            });
        }
        let lines = self.session.tell(&journey, &halt);
        self.say(lines);
        self.selected = 0;
        self.show_state();
        Ok(())
    }

    fn ask(&mut self, verb: Verb, expression: &Expression) -> Result<()> {
        let frame = self.frame();
        if verb == Verb::Assume {
            self.session.assume(frame.as_ref(), expression)?;
            self.show_state();
            return Ok(());
        }
        let mut inspector = self.session.inspect();
        let lines = match verb {
            Verb::Verify => inspector.verify(frame.as_ref(), expression)?,
            _ => inspector
                .evaluate(frame.as_ref(), expression)
                .map(|item| vec![inspector.print(&item)])?,
        };
        drop(inspector);
        ensure!(!self.session.take_interrupt(), "interrupted");
        self.say(lines);
        Ok(())
    }

    fn set_breakpoint(&mut self, argument: &str) -> Result<()> {
        if argument.is_empty() {
            let all = self
                .breakpoints
                .by_number
                .iter()
                .map(|(number, each)| format!("Breakpoint {number}, {}.", each.description));
            let lines: Vec<_> = all.collect();
            self.say(if lines.is_empty() {
                vec!["There is no breakpoint.".to_owned()]
            } else {
                lines
            });
            return Ok(());
        }
        let (place, condition) =
            argument.split_once(" if ").map_or((argument, None), |(at, test)| (at, Some(test)));
        let trigger = Trigger::parse(&mut self.session, place.trim())?;
        self.add_breakpoint(trigger, condition)
    }

    fn add_breakpoint(&mut self, trigger: Trigger, condition: Option<&str>) -> Result<()> {
        let number = self.breakpoints.add(&mut self.session, trigger, condition)?;
        self.say([format!(
            "Set breakpoint {number}, {}.",
            self.breakpoints.by_number[&number].description
        )]);
        Ok(())
    }

    fn select(&mut self, above: Option<usize>, side: &str) -> Result<()> {
        let frames = self.session.point.trail.calls.len();
        self.selected = above
            .filter(|above| *above < frames)
            .with_context(|| format!("there is no such {side} frame"))?;
        self.show_state();
        Ok(())
    }

    /// The numbers are those of `stack[F]`.
    fn list_frames(&mut self) {
        let mut inspector = self.session.inspect();
        let frames: Vec<_> = inspector.frames().take(MOST_FRAMES_LISTED).collect();
        let mut lines = Vec::new();
        for (above, frame) in frames.iter().enumerate() {
            let parameters =
                inspector.variables(frame).into_iter().filter(|variable| variable.is_parameter);
            let arguments: Vec<_> = parameters
                .map(|it| format!("{} = {}", it.name, inspector.show(&it.item)))
                .collect();
            let (marker, place) =
                (if above == self.selected { '*' } else { ' ' }, inspector.place(frame.location()));
            lines.push(format!(
                "{marker} #{} {}({}) at {place}",
                frame.number,
                frame.function.name,
                arguments.join(", ")
            ));
        }
        lines.extend(
            frames
                .last()
                .filter(|last| last.number > 0)
                .map(|last| format!("  ... {} more", last.number)),
        );
        drop(inspector);
        self.say(lines);
    }

    fn show_state(&mut self) {
        let (frame, path) = (self.frame(), self.session.point.trail.path);
        let (whereabouts, sections) =
            (self.session.whereabouts(path), self.session.inspect().view(frame.as_ref()));
        let style = |style: Style| if self.has_colour { style } else { Style::new() };
        let (bold, changed) =
            (style(Style::new().bold()), style(AnsiColor::Yellow.on_default().bold()));
        let marked = style(AnsiColor::Green.on_default().bold());
        let is_failure = self.session.point.end().is_some_and(|end| end.is_failure());
        let ending = if is_failure { style(AnsiColor::Red.on_default().bold()) } else { bold };
        self.output += &format!("{bold}{path}, {}{bold:#}\n\n", printable(&whereabouts));
        for section in &sections {
            let earlier = self.shown.iter().find(|earlier| earlier.name == section.name);
            let can_change = !self.shown.is_empty() && !matches!(section.name, "text" | "context");
            let paint = |line: &Line| match line {
                _ if line.is_marked => marked,
                _ if can_change && earlier.is_none_or(|earlier| !earlier.lines.contains(line)) => {
                    changed
                }
                _ => Style::new(),
            };
            self.output += &(section.render(bold, paint) + "\n");
        }
        self.shown = sections;
        if let Some(sentence) = self.session.tell_end() {
            let last = if self.session.is_finished() { "\nNo path is left." } else { "" };
            self.output += &format!("{ending}{}{ending:#}{last}\n\n", printable(&sentence));
        }
    }
}
