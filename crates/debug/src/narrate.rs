//! Sentences about where a session is and what has happened, for the console and the editor alike.

use crate::run::{Event, Halt, Journey, PathId, Session};

/// Deeper levels of the tree of paths are not indented further.
const DEEPEST: usize = 16;
/// Of the sides of one split.
const MOST_NAMED: usize = 3;

impl Session<'_> {
    /// Takes the events, and tells them.
    pub fn tell_events(&mut self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.introduction.take());
        for event in std::mem::take(&mut self.events) {
            match event {
                Event::Ended(path, end) => {
                    lines.push(format!("{path} {}.", self.inspect().describe_end(&end)))
                }
                Event::Split { path, location, others } => {
                    let place = self.inspect().place(location);
                    let unnamed = others.len().saturating_sub(MOST_NAMED);
                    let named = others
                        .into_iter()
                        .take(MOST_NAMED)
                        .map(|other| format!("{other}{}", self.condition_of(other)));
                    let others: Vec<_> =
                        named.chain((unnamed > 0).then(|| format!("{unnamed} more"))).collect();
                    lines
                        .push(format!("{path} splits at {place}. Waiting: {}.", others.join("; ")));
                }
            }
        }
        lines
    }

    pub fn tell(&mut self, journey: &Journey, halt: &Halt) -> Vec<String> {
        let dropped = journey.dropped_events;
        let mut lines =
            Vec::from_iter((dropped > 0).then(|| format!("... {dropped} earlier splits and ends")));
        lines.extend(self.tell_events());
        match halt {
            Halt::Breakpoints(hits) => lines.extend(hits.iter().map(|hit| hit.sentence.clone())),
            Halt::Interrupted => lines.push("Interrupted.".to_owned()),
            Halt::Arrived | Halt::Stuck => {}
        }
        lines
    }

    /// How the current path has ended, if it has.
    pub fn tell_end(&mut self) -> Option<String> {
        let (path, end) = (self.point.trail.path, self.point.end()?.clone());
        Some(format!("{path} {}.", self.inspect().describe_end(&end)))
    }

    /// `step 4: pick at pick.c:9`.
    pub fn whereabouts(&mut self, path: PathId) -> String {
        let inspector = self.inspect_path(path);
        let frame = inspector.frames().next();
        let place = frame.map(|frame| {
            format!(": {} at {}", frame.function.name, inspector.place(frame.location()))
        });
        format!("step {}{}", inspector.point.trail.steps, place.unwrap_or_default())
    }

    /// What set the path apart from its parent, as a clause.
    pub fn condition_of(&mut self, path: PathId) -> String {
        let Some(origin) = self.paths.get(path).origin.clone() else { return String::new() };
        let shared = origin
            .own_side
            .iter()
            .zip(origin.other_side.iter())
            .take_while(|(own, other)| own == other)
            .count();
        let conditions = self.inspect_path(path).conditions_from(&origin.own_side, shared);
        if conditions.is_empty() { conditions } else { format!(", where {conditions}") }
    }

    /// A line for each path, under the one that it split from.
    pub fn tell_tree(&mut self) -> Vec<String> {
        let ids: Vec<_> = self.paths.iter().map(|(id, _)| id).collect();
        let mut children = vec![Vec::new(); ids.len() + 1];
        for (id, path) in self.paths.iter() {
            children[path.origin.as_ref().map_or(0, |origin| origin.parent.number())].push(id);
        }
        let (mut lines, mut waiting) = (Vec::new(), vec![(ids[0], 0)]);
        while let Some((id, depth)) = waiting.pop() {
            waiting.extend(
                children[id.number()].iter().rev().map(|child| (*child, DEEPEST.min(depth + 1))),
            );
            let (marker, indent) =
                (if id == self.point.trail.path { '*' } else { ' ' }, "  ".repeat(depth));
            let split = self.paths.get(id).origin.as_ref().map(|origin| origin.location);
            let (condition, whereabouts, inspector) =
                (self.condition_of(id), self.whereabouts(id), self.inspect_path(id));
            let origin =
                split.map(|location| format!(" (from {}{condition})", inspector.place(location)));
            let status = inspector
                .point
                .end()
                .map_or(format!("is at {whereabouts}"), |end| inspector.describe_end(end));
            lines.push(format!("{marker} {indent}{id}{} {status}", origin.unwrap_or_default()));
        }
        lines
    }
}
