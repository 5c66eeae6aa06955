//! The tree of paths so far, with a journal that undoes each change.

use super::Point;
use allpaths_ir::Location;
use allpaths_smt::Constraints;
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PathId(usize);

impl PathId {
    /// People count from 1.
    pub fn number(self) -> usize {
        self.0 + 1
    }
}

impl fmt::Display for PathId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "path {}", self.number())
    }
}

/// Where a path left another.
#[derive(Clone)]
pub struct Origin {
    pub parent: PathId,
    pub location: Location,
    /// The constraints of the parent just after the split.
    pub other_side: Constraints,
    pub own_side: Constraints,
}

pub struct Path {
    pub origin: Option<Origin>,
    /// `None` for the path that is being stepped.
    pub resting: Option<Point>,
}

enum Change {
    Added,
    Replaced(PathId, Option<Point>),
    Waiting(rpds::List<PathId>),
}

pub struct Paths {
    all: Vec<Path>,
    /// Those at rest whose end has not been shown, the next one first.
    waiting: rpds::List<PathId>,
    /// Each change with the session's step that made it.
    journal: Vec<(u64, Change)>,
}

impl Default for Paths {
    fn default() -> Paths {
        Paths {
            all: vec![Path { origin: None, resting: None }],
            waiting: rpds::List::new(),
            journal: Vec::new(),
        }
    }
}

impl Paths {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (PathId, &Path)> {
        self.all.iter().enumerate().map(|(index, path)| (PathId(index), path))
    }

    pub fn get(&self, id: PathId) -> &Path {
        &self.all[id.0]
    }

    pub fn numbered(&self, number: usize) -> Option<PathId> {
        (1..=self.all.len()).contains(&number).then(|| PathId(number - 1))
    }

    pub fn add(&mut self, step: u64, sides: impl Iterator<Item = (Origin, Point)>) -> Vec<PathId> {
        let mut added = Vec::new();
        for (origin, mut point) in sides {
            point.trail.path = *added.push_mut(PathId(self.all.len()));
            self.all.push(Path { origin: Some(origin), resting: Some(point) });
            self.journal.push((step, Change::Added));
        }
        if !added.is_empty() {
            self.journal.push((step, Change::Waiting(self.waiting.clone())));
            added.iter().rev().for_each(|id| self.waiting.push_front_mut(*id));
        }
        added
    }

    /// Puts `current` to rest, and makes another path the one that is stepped.
    pub fn switch(&mut self, step: u64, current: &mut Point, to: PathId) {
        let Some(resumed) = self.all[to.0].resting.take() else { return };
        let from = current.trail.path;
        self.journal.push((step, Change::Waiting(self.waiting.clone())));
        if self.next_waiting() == Some(to) {
            self.waiting.drop_first_mut();
        } else {
            self.waiting = self.waiting().filter(|id| *id != to).collect();
        }
        if current.end().is_none() {
            self.waiting.push_front_mut(from);
        }
        self.all[from.0].resting = Some(std::mem::replace(current, resumed.clone()));
        self.journal.extend([
            (step, Change::Replaced(to, Some(resumed))),
            (step, Change::Replaced(from, None)),
        ]);
    }

    /// The path to go on with: the one that was put to rest last, or the first from the latest
    /// split.
    pub fn next_waiting(&self) -> Option<PathId> {
        self.waiting.first().copied()
    }

    pub fn waiting(&self) -> impl Iterator<Item = PathId> {
        self.waiting.iter().copied()
    }

    pub fn has_changed_at(&self, step: u64) -> bool {
        self.journal.last().is_some_and(|entry| entry.0 == step)
    }

    pub fn undo_after(&mut self, step: u64) {
        while let Some((_, change)) = self.journal.pop_if(|entry| entry.0 > step) {
            match change {
                Change::Added => drop(self.all.pop()),
                Change::Replaced(id, earlier) => self.all[id.0].resting = earlier,
                Change::Waiting(earlier) => self.waiting = earlier,
            }
        }
    }
}
