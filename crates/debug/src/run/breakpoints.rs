//! Breakpoints and watched expressions.

use super::{Session, Stage};
use crate::{
    expression::Expression,
    inspect::{Frame, Inspector, statement_around},
};
use allpaths_frontend::Dialect;
use allpaths_ir::{FileId, FunctionId, Value};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::{collections::BTreeMap, path::Path, rc::Rc};

pub enum Trigger {
    Line(FileId, u32),
    Function(Rc<str>),
    Change(Watch),
}

pub struct Watch {
    expression: Expression,
    /// The depth and the function of the frame that it was set in. Without that frame only statics
    /// are in view.
    frame: Option<(usize, FunctionId)>,
    /// What it was last, and how that read.
    last: Option<(Vec<Value>, String)>,
}

pub struct Breakpoint {
    pub trigger: Trigger,
    condition: Option<Expression>,
    pub description: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub number: usize,
    pub sentence: String,
}

#[derive(Default)]
pub struct Breakpoints {
    pub by_number: BTreeMap<usize, Breakpoint>,
    last_number: usize,
}

impl Trigger {
    /// `LINE`, `FILE:LINE` or `FUNCTION`.
    pub fn parse(session: &mut Session, text: &str) -> Result<Trigger> {
        match text
            .rsplit_once(':')
            .map_or((None, text), |(file, line)| (Some(Path::new(file)), line))
        {
            (file, line) if let Ok(line) = line.parse() => Trigger::line(session, file, line),
            (None, name) => Trigger::function(session, name),
            _ => bail!("expected LINE, FILE:LINE or FUNCTION"),
        }
    }

    /// The first line from this one on that has a statement. The file is the current one unless it
    /// is given.
    pub fn line(session: &mut Session, file: Option<&Path>, line: u32) -> Result<Trigger> {
        let (site, outline) = (session.point.user_site(), session.outline());
        let machine = session.machine();
        let (language, current) = (machine.language, machine.program.location(site).file);
        let is_wanted = |id: FileId| {
            let Some(wanted) = file else { return id == current };
            let path = language.file(id);
            path.ends_with(wanted)
                || path
                    .canonicalize()
                    .is_ok_and(|real| wanted.canonicalize().is_ok_and(|it| it == real))
        };
        let functions: Vec<_> =
            outline.user_functions().into_iter().filter(|each| is_wanted(each.file)).collect();
        let name = file.map_or_else(|| language.file(current), Path::to_owned);
        ensure!(!functions.is_empty(), "the program has no code in {}", name.display());
        let mut places = Vec::new();
        for defined in functions {
            if let Ok(function) = machine.program.lower(language, defined.id) {
                places.extend(function.statements.iter().map(|pc| function.locations[pc.index()]));
            }
        }
        let first =
            places.into_iter().filter(|place| place.line >= line).min_by_key(|place| place.line);
        let first = first
            .with_context(|| format!("{} has no statement from line {line} on", name.display()))?;
        Ok(Trigger::Line(first.file, first.line))
    }

    pub fn function(session: &mut Session, name: &str) -> Result<Trigger> {
        let functions = session.outline().user_functions();
        ensure!(
            functions.iter().any(|each| is_named(&each.name, name)),
            "the program defines no function `{name}`"
        );
        Ok(Trigger::Function(name.into()))
    }

    pub fn watch(inspector: &mut Inspector, frame: Option<&Frame>, text: &str) -> Result<Trigger> {
        let expression = Expression::parse(text)?;
        let item = inspector.evaluate(frame, &expression)?;
        ensure!(
            !inspector.cells(&item).is_cut_short,
            "that is too large to watch: name a part of it"
        );
        Ok(Trigger::Change(Watch {
            expression,
            frame: frame.map(|frame| (frame.depth, frame.id)),
            last: None,
        }))
    }
}

/// A Java method may be named without its package or its class.
fn is_named(full: &str, name: &str) -> bool {
    full.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', '$']))
}

impl Watch {
    /// Says how it has changed since the last look, if it has.
    fn look(&mut self, inspector: &mut Inspector) -> Option<String> {
        let frame = self
            .frame
            .and_then(|(depth, id)| inspector.frame_at(depth).filter(|frame| frame.id == id));
        let Ok(item) = inspector.evaluate(frame.as_ref(), &self.expression) else {
            self.last = None;
            return None;
        };
        let values = inspector.values(&item);
        if self.last.as_ref().is_some_and(|last| last.0 == values) {
            return None;
        }
        let new = inspector.show(&item);
        self.last.replace((values, new.clone())).map(|(_, old)| format!("was {old}, is {new}"))
    }
}

impl Breakpoints {
    pub fn add(
        &mut self,
        session: &mut Session,
        trigger: Trigger,
        condition: Option<&str>,
    ) -> Result<usize> {
        let mut description = match &trigger {
            Trigger::Line(file, line) => {
                format!(
                    "at {}",
                    session.inspect().place(allpaths_ir::Location {
                        file: *file,
                        line: *line,
                        column: 0
                    })
                )
            }
            Trigger::Function(name) => format!("in {name}"),
            Trigger::Change(watch) => format!("when {} changes", watch.expression.text),
        };
        description.extend(condition.map(|text| format!(" if {text}")));
        let condition = condition.map(Expression::parse).transpose()?;
        self.last_number += 1;
        self.by_number.insert(self.last_number, Breakpoint { trigger, condition, description });
        Ok(self.last_number)
    }

    pub fn remove(&mut self, number: usize) -> Result<()> {
        self.by_number
            .remove(&number)
            .map(drop)
            .ok_or_else(|| anyhow!("there is no breakpoint {number}"))
    }

    /// Makes the watched expressions start from their present values.
    pub(super) fn reset_watches(&mut self, session: &mut Session) {
        for breakpoint in self.by_number.values_mut() {
            if let Trigger::Change(watch) = &mut breakpoint.trigger {
                watch.look(&mut session.inspect());
            }
        }
    }

    pub fn hits(&mut self, session: &mut Session) -> Vec<Hit> {
        let hit = |(&number, breakpoint): (_, &mut Breakpoint)| {
            let detail = match (&mut breakpoint.trigger, &breakpoint.condition) {
                (Trigger::Change(watch), _) => format!(": {}", watch.look(&mut session.inspect())?),
                (place, _) if !is_at(session, place) => return None,
                (_, None) => String::new(),
                (_, Some(condition)) => match session.inspect().can_hold(condition) {
                    Ok(can_hold) => can_hold.then(String::new)?,
                    Err(error) => format!(": {error}"),
                },
            };
            Some(Hit {
                number,
                sentence: format!("Breakpoint {number}, {}{detail}.", breakpoint.description),
            })
        };
        self.by_number.iter_mut().filter_map(hit).collect()
    }
}

fn is_at(session: &mut Session, trigger: &Trigger) -> bool {
    let (site, has_entered) = (session.point.user_site(), session.point.trail.has_entered);
    let (is_returning, has_ended) =
        (matches!(session.point.trail.stage, Stage::Returning), session.point.end().is_some());
    let dialect = session.outline().dialect();
    let machine = session.machine();
    let function = machine.program.function(site.function);
    match trigger {
        _ if has_ended => false,
        Trigger::Function(name) => has_entered && is_named(&function.name, name),
        Trigger::Line(file, line) => {
            let is_on_line = |pc: usize| {
                (function.locations[pc].file, function.locations[pc].line) == (*file, *line)
            };
            let statement = statement_around(function, site.pc);
            let is_closing_brace = dialect == Dialect::C && statement.end == function.code.len();
            // Of the statements that follow each other on one line, the first stands for all.
            let previous = statement
                .start
                .checked_sub(1)
                .map(|pc| statement_around(function, allpaths_ir::Pc::at(pc)));
            let follows =
                previous.is_some_and(|previous| is_on_line(previous.start) && !has_entered);
            is_on_line(statement.start) && !follows && (!is_returning || is_closing_brace)
        }
        Trigger::Change(_) => false,
    }
}
