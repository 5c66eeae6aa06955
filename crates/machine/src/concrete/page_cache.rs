//! Leads from a small block's id straight to its one page, where the heap takes five steps to get
//! there.
//!
//! An entry shares the page, so it must go before the block is written, and before anything else
//! runs.

use super::objects::Objects;
use crate::memory::Page;
use allpaths_ir::{ObjectId, Value};
use std::rc::Rc;

const ENTRIES: usize = 1024;

#[derive(Clone, Default)]
struct Entry {
    /// The object, and the shift of its elements. Zero while vacant.
    key: u64,
    /// `None` for a block that is written, or is not exactly one page.
    page: Option<Rc<Page>>,
}

pub(super) struct PageCache {
    entries: [Entry; ENTRIES],
    occupied: Vec<u16>,
}

impl Default for PageCache {
    fn default() -> PageCache {
        PageCache {
            entries: std::array::from_fn(|_| Entry::default()),
            occupied: Vec::with_capacity(ENTRIES),
        }
    }
}

#[inline(always)]
fn key(id: ObjectId, element_shift: u8) -> u64 {
    u64::from(id.raw()) | u64::from(element_shift) << 32
}

#[inline(always)]
fn position(id: ObjectId) -> usize {
    id.raw() as usize % ENTRIES
}

impl PageCache {
    /// The page that holds all of the block and no more, if that is known.
    #[inline(always)]
    pub fn page(&self, block: Value, element_shift: u8) -> Option<&Page> {
        let entry = &self.entries[position(block.object()?)];
        entry
            .page
            .as_deref()
            .filter(|_| entry.key == key(block.object().expect("it has a position"), element_shift))
    }

    /// Looks the block up, unless its entry is taken.
    #[inline(always)]
    pub fn learn(&mut self, objects: &Objects, block: Value) {
        if let Some(id) = block.object().filter(|id| self.entries[position(*id)].key == 0) {
            self.fill(objects, id);
        }
    }

    #[inline(never)]
    fn fill(&mut self, objects: &Objects, id: ObjectId) {
        let Some(block) = objects.get(id) else { return };
        let size = block.length.as_number().map(|length| length << block.element_shift);
        let page = block
            .bytes()
            .and_then(|bytes| bytes.first_page())
            .filter(|page| Some(page.len() as u64) == size);
        self.entries[position(id)] =
            Entry { key: key(id, block.element_shift), page: page.cloned() };
        self.occupied.push(position(id) as u16);
    }

    /// Call this before a write.
    #[inline(always)]
    pub fn release(&mut self, block: Value) {
        if let Some(id) = block.object() {
            self.entries[position(id)].page = None;
        }
    }

    pub fn clear(&mut self) {
        self.occupied
            .drain(..)
            .for_each(|position| self.entries[usize::from(position)] = Entry::default());
    }
}
