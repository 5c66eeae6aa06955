//! A set of macros that are defined or undefined before a file is read.

use std::collections::BTreeMap;

/// The last word on each name: its definition as `-D` spells it, or none after a `-U`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Macros(BTreeMap<String, Option<String>>);

impl Macros {
    pub(super) fn define(&mut self, definition: &str) {
        let name = definition.split(['=', '(']).next().unwrap_or(definition);
        self.0.insert(name.into(), Some(definition.into()));
    }

    pub(super) fn undefine(&mut self, name: &str) {
        self.0.insert(name.into(), None);
    }

    /// Applies a list such as `__PIC__=2 !__PIE__`, in which `!` undefines.
    pub(super) fn apply(&mut self, list: &str) {
        for word in list.split_whitespace() {
            match word.strip_prefix('!') {
                Some(name) => self.undefine(name),
                None => self.define(word),
            }
        }
    }

    pub(super) fn followed_by(mut self, later: &Macros) -> Macros {
        self.0.extend(later.0.clone());
        self
    }

    pub(super) fn mentions(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(Option::is_some)
    }

    pub fn definitions(&self) -> impl Iterator<Item = String> {
        self.0.values().flatten().cloned()
    }

    pub fn undefined_names(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter(|(_, definition)| definition.is_none()).map(|(name, _)| name.clone())
    }
}
