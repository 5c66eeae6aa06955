//! What all the planning starts from, and keeps.

use super::plan::{History, Ways};
use crate::{
    classes::{Class, Classes, Method},
    descriptor::Name,
};
use allpaths_ir::ClassId;
use cafebabe::ClassAccessFlags;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// What has been worked out so far.
#[derive(Default)]
pub(crate) struct Findings {
    pub(super) ways: Mutex<FxHashMap<(Name, u8, bool), Arc<Ways>>>,
    pub(super) histories: Mutex<FxHashMap<Name, Arc<History>>>,
    pub(super) static_history: OnceLock<Arc<History>>,

    /// Each class whose objects stand for all of a wider type, with that type.
    pub stand_ins: boxcar::Vec<(ClassId, ClassId)>,
    /// If so, a method may do other than its bytecode says.
    pub(super) has_stubs: bool,
}

impl Findings {
    pub fn new(has_stubs: bool) -> Findings {
        Findings { has_stubs, ..Findings::default() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Client<'a> {
    pub classes: &'a Classes,
    pub entry: &'static Method,
    pub findings: &'a Findings,
}

impl Client<'_> {
    /// Keeps one copy of a type's text.
    pub(super) fn name(self, text: &str) -> Name {
        self.classes.name(self.classes.id(text))
    }

    /// Those that hold this text, and can be linked.
    pub(super) fn inputs_with(self, text: &str) -> Vec<&'static Class> {
        let names = self.classes.loader.inputs_with(text);
        names.filter_map(|name| self.classes.named(name).ok()).collect()
    }

    /// Those that name the class by itself, and not only in a descriptor. A constant pool has its
    /// length before each name.
    pub(super) fn inputs_naming(self, class: &str) -> Vec<&'static Class> {
        let length = u8::try_from(class.len()).ok().filter(u8::is_ascii);
        self.inputs_with(&format!("{}{class}", String::from_iter(length.map(char::from))))
    }

    /// Those among the inputs, direct or not.
    pub(super) fn subtypes(self, class: &'static Class) -> Vec<&'static Class> {
        let (mut found, mut next) = (vec![class], 0);
        while let Some(&above) = found.get(next) {
            next += 1;
            if above.flags.contains(ClassAccessFlags::FINAL) {
                continue;
            }
            for other in self.inputs_naming(above.name) {
                let extends = other.superclass.is_some_and(|it| it.id == above.id);
                if (extends || other.interfaces.contains(&above.name))
                    && found.iter().all(|it| it.id != other.id)
                {
                    found.push(other);
                }
            }
        }
        found.split_off(1)
    }
}
