//! The exact strategy: sweeps of ever smaller chunks, starting over after each accepted candidate.

use core::ops::Range;

#[derive(Clone, Debug)]
pub(crate) struct Exact {
    len: usize,
    chunk: usize,
    offset: usize,
}

impl Exact {
    pub(crate) fn new(len: usize) -> Self {
        Self { len, chunk: len, offset: 0 }
    }

    pub(crate) fn cut(&self) -> Option<Range<usize>> {
        (self.offset < self.len)
            .then(|| self.offset..self.len.min(self.offset.saturating_add(self.chunk)))
    }

    pub(crate) fn accept(&mut self, cut: Range<usize>) {
        *self = Self::new(self.len - cut.len());
    }

    pub(crate) fn reject(&mut self, cut: Range<usize>) {
        self.offset = cut.end;
        if self.offset == self.len && self.chunk > 1 {
            self.chunk = self.chunk.div_ceil(2);
            self.offset = 0;
        }
    }
}
