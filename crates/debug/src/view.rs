//! The display of a point, in sections. Its layout follows that of Xr0's debugger.

use crate::inspect::{Form, Frame, INT, Inspector, Item, Variable, statement_around};
use allpaths_frontend::{Dialect, Phase};
use allpaths_ir::Scalar;
use allpaths_machine::Storage;
use allpaths_smt::{Constraints, Term};

const INDENT: &str = "        ";
const MARKER: &str = "-->     ";
const RULE: &str = "----------------------------";
/// A longer body shows this many lines around the marker.
const WINDOW: usize = 21;
const MOST_FRAMES: usize = 8;
const MOST_ASSUMPTIONS: usize = 24;
/// A rule names only the last of its frame's assumptions.
const MOST_IN_RULE: usize = 4;
/// A value longer than this does not push the names of the others aside.
const WIDEST_COLUMN: usize = 64;

pub struct Section {
    pub name: &'static str,
    pub lines: Vec<Line>,
    /// Whether its one line follows its name.
    is_inline: bool,
}

/// Something, and what it is called. The two are kept apart so that a change of layout is no
/// change.
#[derive(Clone, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub note: String,
    pub is_marked: bool,
}

impl From<String> for Line {
    fn from(text: String) -> Line {
        Line { text, note: String::new(), is_marked: false }
    }
}

impl Line {
    fn noted(text: String, note: &str) -> Line {
        Line { note: format!("({note})"), ..text.into() }
    }
}

impl Section {
    fn new(name: &'static str, lines: impl IntoIterator<Item = impl Into<Line>>) -> Section {
        Section { name, lines: lines.into_iter().map(Into::into).collect(), is_inline: false }
    }

    fn inline(name: &'static str, text: Option<String>) -> Section {
        Section { is_inline: true, ..Section::new(name, text) }
    }

    /// `paint` gives the style of each line.
    pub fn render(
        &self,
        heading: anstyle::Style,
        paint: impl Fn(&Line) -> anstyle::Style,
    ) -> String {
        let widths = self
            .lines
            .iter()
            .filter(|line| !line.note.is_empty())
            .map(|line| line.text.chars().count());
        let column = widths.filter(|width| *width < WIDEST_COLUMN).max().unwrap_or(0) + 1;
        let column =
            if self.name == "rconst" { column.next_multiple_of(INDENT.len()) } else { column };
        let mut text = format!("{heading}{}:{heading:#}", self.name);
        for line in &self.lines {
            let lead = match (self.is_inline, line.is_marked) {
                (true, _) => INDENT[self.name.len() + 1..].to_owned(),
                (_, true) => format!("\n{MARKER}"),
                _ => format!("\n{INDENT}"),
            };
            let (body, style) =
                (format!("{:1$} {2}", line.text, column - 1, line.note), paint(line));
            text += format!("{lead}{style}{}{style:#}", printable(body.trim_end())).trim_end();
        }
        text + "\n"
    }
}

/// The program's text must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
}

impl Inspector<'_, '_> {
    /// The sections that are not empty. The text is that of `selected`.
    pub fn view(&mut self, selected: Option<&Frame>) -> Vec<Section> {
        let frames: Vec<_> = self.frames().take(MOST_FRAMES).collect();
        let returned = selected.and_then(|frame| self.returned(frame));
        let returned = returned.map(|item| {
            if item.ty.is_scalar() { self.show_cell(&item) } else { self.show_cells(&item) }
        });
        let statics = self.statics_in_view(selected);
        let mut sections = vec![
            Section::inline("phase", Some(self.phase().to_owned())),
            Section::new("text", selected.map(|frame| self.text(frame)).unwrap_or_default()),
            Section::new(
                "context",
                selected.map(|frame| self.context_of(frame, &statics)).unwrap_or_default(),
            ),
            Section::inline("return", returned),
            Section::new("rconst", self.rconst()),
            Section::new("assume", self.assumptions()),
            Section::new("invariant", selected.and_then(|frame| self.invariant(frame))),
            Section::new("static", self.variable_lines(&statics)),
            Section::new("stack", self.stack(&frames)),
            Section::new(
                "heap",
                self.heap().iter().enumerate().map(|(number, item)| self.heap_line(number, item)),
            ),
        ];
        sections.retain(|section| !section.lines.is_empty());
        sections
    }

    /// What a setup or an abstract calls is part of it.
    fn phase(&self) -> &'static str {
        match self.frames().take(MOST_FRAMES).map(|frame| self.outline.phase(frame.id)).min() {
            Some(Phase::Setup) => "SETUP",
            Some(Phase::Abstract) => "ABSTRACT",
            Some(Phase::Actual) | None => "ACTUAL",
        }
    }

    fn text(&mut self, frame: &Frame) -> Vec<Line> {
        if self.is_at_end(frame) {
            return vec!["<end of frame>".to_owned().into()];
        }
        let listing = self.listing(frame.id);
        let pc = if self.dialect == Dialect::C {
            statement_around(&frame.function, frame.pc).start
        } else {
            frame.pc.index()
        };
        let here = frame.function.locations[pc];
        let starts =
            listing.iter().enumerate().filter_map(|(index, line)| Some((line.start?, index)));
        let marked = starts
            .filter(|(start, _)| *start <= (here.line, here.column))
            .max()
            .map(|(_, index)| index);
        let first = marked
            .unwrap_or(0)
            .saturating_sub(WINDOW / 2)
            .min(listing.len().saturating_sub(WINDOW));
        let shown = first..listing.len().min(first + WINDOW);
        let gap = |is_there: bool| is_there.then(|| Line::from("...".to_owned()));
        let line = |index: usize| Line {
            is_marked: Some(index) == marked,
            ..listing[index].text.clone().into()
        };
        gap(first > 0)
            .into_iter()
            .chain(shown.clone().map(line))
            .chain(gap(shown.end < listing.len()))
            .collect()
    }

    fn context_of(&mut self, frame: &Frame, statics: &[Variable]) -> Vec<String> {
        let used =
            self.variables(frame).iter().chain(statics).map(|variable| variable.declared).collect();
        self.context(frame.id, used).to_vec()
    }

    fn rconst(&self) -> Vec<Line> {
        let (earlier, last) = self.runtime_constants();
        let lines = last.into_iter().map(|(number, input)| {
            Line::noted(format!("${number}: {}", self.declared_range(input)), &input.info.name)
        });
        left_out(earlier).map(Line::from).into_iter().chain(lines).collect()
    }

    /// What the front end took for granted, and then the path's own conditions.
    pub fn assumptions(&self) -> Vec<String> {
        let conditions: Vec<Term> = self.point.state.constraints.iter().collect();
        let (earlier, last) =
            conditions.split_at(conditions.len().saturating_sub(MOST_ASSUMPTIONS));
        let lines = last.iter().map(|condition| format!("⊢ {}", self.show_condition(*condition)));
        self.point
            .trail
            .granted
            .iter()
            .map(ToString::to_string)
            .chain(left_out(earlier.len()))
            .chain(lines)
            .collect()
    }

    /// The conditions from the `first` on, on one line.
    pub fn conditions_from(&self, constraints: &Constraints, first: usize) -> String {
        let conditions: Vec<Term> = constraints.iter().skip(first).collect();
        let (earlier, last) = conditions.split_at(conditions.len().saturating_sub(MOST_IN_RULE));
        let shown = last.iter().map(|condition| self.show_condition(*condition));
        earlier
            .first()
            .map(|_| "...".to_owned())
            .into_iter()
            .chain(shown)
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn contents(&mut self, item: &Item) -> String {
        format!("{{{} := {}}}", item.ty.name, self.show_cells(item))
    }

    fn variable_lines(&mut self, variables: &[Variable]) -> Vec<Line> {
        let line = |(number, variable): (usize, &Variable)| {
            let note =
                format!("{}{}", variable.name, if variable.is_parameter { ", π" } else { "" });
            Line::noted(format!("{number}: {}", self.contents(&variable.item)), &note)
        };
        variables.iter().enumerate().map(line).collect()
    }

    fn stack(&mut self, frames: &[Frame]) -> Vec<Line> {
        let (mut lines, point) = (Vec::new(), self.point);
        let mut until = &point.state.constraints;
        for (frame, call) in frames.iter().zip(&point.trail.calls) {
            let variables = self.variables(frame);
            lines.extend(self.variable_lines(&variables));
            let assumed = self.conditions_from(until, call.before.iter().count());
            let bar = if assumed.is_empty() { "" } else { " | " };
            lines.push(format!("{RULE} {}{bar}{assumed}", frame.function.name).into());
            until = &call.before;
        }
        lines.extend(left_out(frames.last().map_or(0, |frame| frame.number)).map(Line::from));
        lines
    }

    fn heap_line(&mut self, number: usize, item: &Item) -> Line {
        let object = item
            .object()
            .and_then(|id| self.point.state.heap.get(id))
            .expect("the survey found it");
        let mut notes = Vec::new();
        if self.dialect == Dialect::C || matches!(item.ty.form, Form::Array(..)) {
            let length = object.length();
            let size = self.show_number(
                length,
                if self.dialect == Dialect::C { Scalar::Unsigned(length.width()) } else { INT },
            );
            notes.push(match self.dialect {
                Dialect::C => format!("{size} byte{}", if size == "1" { "" } else { "s" }),
                Dialect::Java => format!("length {size}"),
            });
        }
        match object.origin.filter(|site| !self.machine.program.function(site.function).is_library)
        {
            Some(site) => notes.push(format!("allocated at {}", self.machine.describe_site(site))),
            None if object.storage == Storage::Managed && self.dialect == Dialect::C => {
                notes.push(format!("made for {}", self.machine.language.class_name(object.class)));
            }
            None => notes.push("made for the entry's arguments".to_owned()),
        }
        notes.extend(
            object.ended_at().map(|site| format!("freed at {}", self.machine.describe_site(site))),
        );
        let contents = if object.is_live() { self.contents(item) } else { "<freed>".to_owned() };
        Line::noted(format!("{number}: {contents}"), &notes.join(", "))
    }
}

fn left_out(count: usize) -> Option<String> {
    (count > 0).then(|| format!("... {count} more"))
}
