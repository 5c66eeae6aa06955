//! A candidate is the current texts plus an edit to one of them. It is hashed and written piece by
//! piece, and becomes a text of its own only when accepted, so a large input is not copied for each
//! test.

use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

/// A range of bytes in a text.
pub(crate) type Span = Range<usize>;

/// The contents of one file.
pub(crate) type Text = Arc<Vec<u8>>;

/// Replacements of disjoint spans, in ascending order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edit(Vec<(Span, Vec<u8>)>);

impl Edit {
    pub(crate) fn delete(spans: impl IntoIterator<Item = Span>) -> Self {
        Self::replace(spans, b"")
    }

    pub(crate) fn replace(spans: impl IntoIterator<Item = Span>, with: &[u8]) -> Self {
        Self(spans.into_iter().map(|span| (span, with.to_vec())).collect())
    }

    /// Also deletes `span`, which lies before every other.
    pub(crate) fn after_deleting(mut self, span: Span) -> Self {
        self.0.insert(0, (span, Vec::new()));
        self
    }

    /// How many bytes shorter the text gets, or 0 if it does not.
    pub(crate) fn gain(&self) -> usize {
        let removed: usize = self.0.iter().map(|(span, _)| span.len()).sum();
        removed.saturating_sub(self.0.iter().map(|(_, with)| with.len()).sum())
    }

    /// The edited text, in pieces.
    pub(crate) fn pieces<'a>(&'a self, text: &'a [u8]) -> Vec<&'a [u8]> {
        let mut pieces = Vec::with_capacity(2 * self.0.len() + 1);
        let mut kept_from = 0;
        for (span, with) in &self.0 {
            pieces.extend([&text[kept_from..span.start], with]);
            kept_from = span.end;
        }
        pieces.push(&text[kept_from..]);
        pieces
    }
}

/// Identifies the contents of all of a candidate's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(u128);

#[derive(Clone)]
pub(crate) struct Candidate {
    pub(crate) texts: Vec<Text>,
    /// The index of the text that `edit` changes.
    pub(crate) file: usize,
    pub(crate) edit: Edit,
}

impl Candidate {
    pub(crate) fn unchanged(texts: Vec<Text>) -> Self {
        Self { texts, file: 0, edit: Edit::default() }
    }

    pub(crate) fn edited_text(&self) -> Text {
        Arc::new(self.pieces(self.file).concat())
    }

    pub(crate) fn write(&self, file: usize, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        self.pieces(file).into_iter().try_for_each(|piece| out.write_all(piece))?;
        out.flush()
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let mut hasher = Xxh3Default::new();
        for file in 0..self.texts.len() {
            let pieces = self.pieces(file);
            hasher.update(&pieces.iter().map(|piece| piece.len()).sum::<usize>().to_le_bytes());
            pieces.into_iter().for_each(|piece| hasher.update(piece));
        }
        Fingerprint(hasher.digest128())
    }

    fn pieces(&self, file: usize) -> Vec<&[u8]> {
        if file == self.file {
            self.edit.pieces(&self.texts[file])
        } else {
            vec![&self.texts[file]]
        }
    }
}
