//! The outcomes of a path's symbol-free choices, a bit each, shared with the paths it forked from.

use std::rc::Rc;

#[derive(Clone, Default)]
pub(crate) struct Choices {
    recent: u64,
    recent_count: u32,
    earlier: Option<Rc<Word>>,
}

struct Word {
    bits: u64,
    earlier: Option<Rc<Word>>,
}

impl Choices {
    #[inline]
    pub fn push(&mut self, choice: bool) {
        if self.recent_count == u64::BITS {
            let word = Word { bits: self.recent, earlier: self.earlier.take() };
            *self = Choices { recent: 0, recent_count: 0, earlier: Some(Rc::new(word)) };
        }
        self.recent |= u64::from(choice) << self.recent_count;
        self.recent_count += 1;
    }

    /// The last choice first.
    pub fn backwards(&self) -> impl Iterator<Item = bool> {
        let words = std::iter::successors(self.earlier.as_deref(), |word| word.earlier.as_deref());
        let all = [(self.recent, self.recent_count)]
            .into_iter()
            .chain(words.map(|word| (word.bits, u64::BITS)));
        all.flat_map(|(bits, count)| (0..count).rev().map(move |bit| bits >> bit & 1 == 1))
    }
}

impl Drop for Word {
    /// A long path's list would overflow the stack if it were dropped recursively.
    fn drop(&mut self) {
        while let Some(mut word) = self.earlier.take().and_then(Rc::into_inner) {
            self.earlier = word.earlier.take();
        }
    }
}
