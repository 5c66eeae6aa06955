//! The entries of a database that are not C. Their code is not read, but the linker would prefer it
//! to a weak definition.

use std::{path::PathBuf, sync::OnceLock};

/// With these, a file can define a name that it does not spell.
const HIDING: [&str; 4] = ["include", "##", ".macro", ".irp"];

pub struct LeftOut {
    /// As the database spells it.
    pub name: PathBuf,
    pub(super) path: PathBuf,
    text: OnceLock<Option<String>>,
}

impl LeftOut {
    pub(super) fn new(name: PathBuf, path: PathBuf) -> LeftOut {
        LeftOut { name, path, text: OnceLock::new() }
    }

    pub fn may_define(&self, symbol: &str) -> bool {
        let read = || {
            std::fs::read(&self.path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        let text = self.text.get_or_init(read).as_deref();
        text.is_none_or(|text| {
            text.contains(symbol) || HIDING.iter().any(|word| text.contains(word))
        })
    }
}
