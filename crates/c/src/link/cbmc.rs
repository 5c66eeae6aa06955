//! How CBMC links a proof. Of two definitions the first wins, some bodies are removed, and a
//! `static` function has a second name that any file may call or define.

use super::Linker;
use crate::{
    config::Cbmc,
    ids::{Definition, Linked},
    syntax::{Strength, Unit},
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

impl Linker {
    /// Settles the names of all the units, each of which comes with its path.
    pub(super) fn link_as_cbmc(&mut self, cbmc: &Cbmc, paths: &[PathBuf]) {
        let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let removed_from: Vec<_> = cbmc.removed_from.iter().map(|path| identity(path)).collect();
        let mut all = Vec::new();
        for (unit, path) in self.user_units().zip(paths) {
            let loses_bodies = removed_from.is_empty() || removed_from.contains(&identity(path));
            for (name, definition, strength) in self.names_in(unit) {
                let is_removed = loses_bodies
                    && unit.has_body(definition.decl)
                    && cbmc.removed_bodies.iter().any(|removed| **removed == *name);
                all.push((name, definition, strength, is_removed));
            }
        }
        for (name, definition, strength, _) in all.iter().filter(|it| !it.3) {
            if self.externals.get(name).is_none_or(|known| known.1 < *strength) {
                self.externals.insert(name.clone(), (*definition, *strength));
            }
        }
        for (name, definition, _, is_removed) in all {
            let (own, winner) = (Linked::Defined(definition), self.external(&name, &name));
            // Each file keeps its own copy of a `static` function from a header.
            if is_removed || self.name_of(&winner) != self.name_of(&own) {
                self.replacements.insert(own, winner);
            }
        }
        self.removed_bodies.clone_from(&cbmc.removed_bodies);
    }

    fn names_in(&self, unit: &Unit) -> Vec<(Arc<str>, Definition, Strength)> {
        let define = |decl| Definition { unit: unit.id, decl };
        let exports = unit.exports().map(|(name, decl, strength)| (name, define(decl), strength));
        let statics = unit.functions().filter(|decl| unit.is_static(*decl)).map(define);
        exports.chain(statics.map(|it| (self.file_local_name(it), it, Strength::Strong))).collect()
    }

    /// For `grow` in `hash-map.c`, `__CPROVER_file_local_hash_map_c_grow`.
    fn file_local_name(&self, function: Definition) -> Arc<str> {
        let path = &self.files[self.location_of(function).file.index()];
        let file = path.rsplit('/').next().unwrap_or_default();
        let file = file.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        format!("__CPROVER_file_local_{file}_{}", self.name_of(&Linked::Defined(function))).into()
    }

    pub fn has_lost_its_body(&self, name: &str) -> bool {
        self.removed_bodies.iter().any(|removed| removed == name)
    }
}
