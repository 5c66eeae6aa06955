//! The parts of objects that pointers are confined to.
//!
//! A value has room for a window's number only. The bounds are offsets, so one window serves every
//! object.

use allpaths_ir::{Value, WindowId};
use rustc_hash::FxHashMap;

/// Both are numbers of a pointer's width, and may be symbolic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub start: Value,
    pub size: Value,
}

impl Window {
    /// Whether the range is known to lie in the window.
    #[inline(always)]
    pub(crate) fn surely_holds(self, offset: u64, size: u64) -> bool {
        let (Some(start), Some(room)) = (self.start.as_number(), self.size.as_number()) else {
            return false;
        };
        size <= room && offset.wrapping_sub(start) <= room - size
    }
}

/// Every window that some path has made.
#[derive(Default)]
pub struct Windows {
    all: Vec<Window>,
    ids: FxHashMap<Window, WindowId>,
}

impl Windows {
    #[inline(always)]
    pub fn of(&self, pointer: Value) -> Option<Window> {
        pointer.window().map(|id| self.all[id.index()])
    }

    #[inline]
    pub fn find(&self, window: Window) -> Option<WindowId> {
        self.ids.get(&window).copied()
    }

    /// `None` once the numbers are used up.
    pub fn add(&mut self, window: Window) -> Option<WindowId> {
        if let Some(id) = self.find(window) {
            return Some(id);
        }
        let id = WindowId::at(self.all.len())?;
        self.all.push(window);
        self.ids.insert(window, id);
        Some(id)
    }
}
