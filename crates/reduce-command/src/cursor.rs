//! A pass's way through a text: which edit comes next, given the answers so far.

use std::ops::Range;
use std::rc::Rc;

use allpaths_reduce::{Search, Strategy};

use crate::candidate::{Edit, Span};
use crate::passes::{Method, Pass};
use crate::syntax::{Dialect, Syntax};

/// Where a pass is, in terms that stay roughly right when other passes change the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    depth: usize,
    /// How many of this depth's spans, edits or chunks were rejected for good.
    passed: usize,
}

/// Always has an edit to offer; where none is left, there is no cursor.
#[derive(Clone)]
pub(crate) struct Cursor {
    pass: &'static Pass,
    dialect: Dialect,
    position: Position,
    state: State,
}

#[derive(Clone)]
enum State {
    /// One sweep of the fast strategy, over spans or else bytes. It works backwards, so the spans
    /// still ahead of it stay valid as the text changes.
    Sweep {
        spans: Option<Rc<Vec<Span>>>,
        search: Search,
        cut: Range<usize>,
    },
    Exact {
        search: Search,
        cut: Span,
    },
    Rewrite(Rc<Vec<Edit>>),
    Chunk(Span),
}

impl Cursor {
    /// The pass's first edit at or after `position`.
    pub(crate) fn open(
        pass: &'static Pass,
        dialect: Dialect,
        text: &[u8],
        mut position: Position,
    ) -> Option<Self> {
        let state = loop {
            let Position { depth, passed } = position;
            let found = match pass.method {
                Method::Exact => {
                    let search = Search::new(Strategy::Exact, text.len());
                    Some(State::Exact { cut: search.cut()?, search })
                }
                Method::Rewrite(find) => {
                    let mut edits = find(&Syntax::parse(text, dialect));
                    edits.retain(|edit| edit.gain() > 0);
                    Some((passed < edits.len()).then(|| State::Rewrite(Rc::new(edits)))?)
                }
                Method::Chunks => {
                    let size = Some(text.len().next_power_of_two() >> (depth + 1))
                        .filter(|&size| size > 1)?;
                    let index = text.len().div_ceil(size).checked_sub(passed + 1);
                    index
                        .map(|index| State::Chunk(index * size..text.len().min((index + 1) * size)))
                }
                Method::Bytes if depth > 0 => return None,
                Method::Bytes => State::sweep(None, text.len().saturating_sub(passed)),
                Method::DeleteLines(_) | Method::DeleteNested(_) | Method::Delete(_) => {
                    let spans =
                        Some(pass.spans(text, dialect, depth)).filter(|spans| !spans.is_empty())?;
                    let ahead = spans.len().saturating_sub(passed);
                    State::sweep(Some(Rc::new(spans)), ahead)
                }
            };
            match found {
                Some(state) => break state,
                None => position = position.deeper(),
            }
        };
        Some(Self { pass, dialect, position, state })
    }

    pub(crate) fn position(&self) -> Position {
        self.position
    }

    pub(crate) fn edit(&self, text: &[u8]) -> Edit {
        match &self.state {
            State::Sweep { spans: Some(spans), cut, .. } => delete_spans(text, &spans[cut.clone()]),
            State::Sweep { cut, .. } | State::Exact { cut, .. } | State::Chunk(cut) => {
                Edit::delete([cut.clone()])
            }
            State::Rewrite(edits) => edits[self.position.passed].clone(),
        }
    }

    /// Moves on from an answer. `text` has the edit if it was accepted.
    pub(crate) fn advance(mut self, accepted: bool, text: &[u8]) -> Option<Self> {
        match &mut self.state {
            State::Sweep { search, cut, .. } => {
                let ahead = if accepted { cut.start } else { cut.end };
                search.record(accepted);
                let Some(next) = search.cut().filter(|next| next.end <= ahead) else {
                    return Self::open(self.pass, self.dialect, text, self.position.deeper());
                };
                self.position.passed += ahead - next.end;
                *cut = next;
            }
            State::Exact { search, cut } => {
                search.record(accepted);
                *cut = search.cut()?;
            }
            State::Rewrite(edits) if !accepted => {
                self.position.passed += 1;
                edits.get(self.position.passed)?;
            }
            State::Rewrite(_) | State::Chunk(_) => {
                self.position.passed += usize::from(!accepted);
                return Self::open(self.pass, self.dialect, text, self.position);
            }
        }
        Some(self)
    }
}

impl Position {
    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, passed: 0 }
    }
}

impl State {
    fn sweep(spans: Option<Rc<Vec<Span>>>, len: usize) -> Option<Self> {
        let search = Search::new(Strategy::Fast, len);
        Some(Self::Sweep { spans, cut: search.cut()?, search })
    }
}

fn delete_spans(text: &[u8], spans: &[Span]) -> Edit {
    Edit::delete(spans.chunk_by(|left, right| left.end == right.start).map(|run| {
        let (start, end) = (run[0].start, run[run.len() - 1].end);
        // The first item of a list has no comma of its own, so it takes that of the item that is
        // left in its place.
        let strands_comma =
            matches!(text[..start], [.., b'(' | b'[' | b'{']) && text.get(end) == Some(&b',');
        start..end + usize::from(strands_comma)
    }))
}
