//! Orders paths by how far they have come, so that those that will meet wait for each other.
//!
//! A position lists the frames from the outermost in. A path that has jumped back counts as being
//! at the end of its loop, so a round is finished by all its paths before the next one starts.

use allpaths_ir::{FunctionId, Pc};
use allpaths_machine::{Path, State};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// For each frame: its function, and twice its position, plus one after a jump back.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Position(SmallVec<[(FunctionId, u32); 4]>);

impl Position {
    /// `loop_end` is the end of the loop whose head the path has just jumped back to, if it has.
    pub fn of(state: &State, loop_end: Option<Pc>) -> Position {
        let mut frames: SmallVec<[_; 4]> =
            state.stack.frames().map(|(frame, _)| (frame.function, 2 * frame.pc.0)).collect();
        if let Some(end) = loop_end {
            frames[0].1 = 2 * end.0 + 1;
        }
        frames.reverse();
        Position(frames)
    }
}

pub(super) struct Agenda<X>(BTreeMap<Position, Meeting<X>>);

pub(super) struct Meeting<X> {
    pub paths: Vec<Path<X>>,
    /// Whether none has come since they were last merged.
    pub is_merged: bool,
}

impl<X> Agenda<X> {
    pub fn new() -> Agenda<X> {
        Agenda(BTreeMap::new())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, path: Path<X>, loop_end: Option<Pc>) {
        let empty = Meeting { paths: Vec::new(), is_merged: false };
        let meeting = self.0.entry(Position::of(&path.state, loop_end)).or_insert(empty);
        meeting.paths.push(path);
        meeting.is_merged = false;
    }

    /// Whether some path has come no further than this one.
    pub fn has_one_behind(&self, state: &State, loop_end: Option<Pc>) -> bool {
        self.0.first_key_value().is_some_and(|(first, _)| *first <= Position::of(state, loop_end))
    }

    /// Takes one of the paths that are furthest behind, after `prepare` has seen them all.
    pub fn take(&mut self, mut prepare: impl FnMut(&mut Meeting<X>)) -> Option<Path<X>> {
        loop {
            let mut first = self.0.first_entry()?;
            prepare(first.get_mut());
            let path = first.get_mut().paths.pop();
            if first.get().paths.is_empty() {
                first.remove();
            }
            if path.is_some() {
                return path;
            }
        }
    }
}
