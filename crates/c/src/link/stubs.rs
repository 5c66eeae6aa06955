//! The functions that the user has replaced with `--stub`.

use super::Linker;
use crate::{
    ids::{Definition, Linked},
    syntax::Unit,
};
use allpaths_frontend::{InputError, Stub};

impl Linker {
    /// What the user's code gets when it names this function.
    pub fn behind_stub(&self, function: Linked) -> Linked {
        self.replacements.get(&function).cloned().unwrap_or(function)
    }

    /// The names of the functions that run in the place of others.
    pub fn stand_ins(&self) -> Vec<std::sync::Arc<str>> {
        let mut names: Vec<_> = self.replacements.values().map(|it| self.name_of(it)).collect();
        names.sort();
        names
    }

    /// All are resolved before any takes effect, so two functions can be swapped.
    pub(super) fn apply_stubs(&mut self, stubs: &[Stub]) -> Result<(), InputError> {
        let mut replacements = Vec::new();
        for stub in stubs {
            let invalid = |cause| InputError::Invalid(format!("--stub {stub}: {cause}"));
            replacements.extend(self.resolve_stub(stub).map_err(invalid)?);
            if let Some(other) = &stub.other {
                let sentence = format!("`{other}` is called in the place of `{}`.", stub.name);
                self.build_assumptions.push(sentence);
            }
        }
        self.replacements.extend(replacements);
        Ok(())
    }

    fn resolve_stub(&self, stub: &Stub) -> Result<Vec<(Linked, Linked)>, String> {
        let originals = self.functions_named(&stub.name);
        if originals.is_empty() {
            return Err(format!("no input file defines or calls a function `{}`", stub.name));
        }
        let has_contract = |unit: &Unit| {
            unit.contracts().iter().any(|stated| *unit.name(stated.function) == stub.name)
        };
        if self.user_units().any(has_contract) {
            return Err("its contract stands in for it already: pass --ignore-contracts".into());
        }
        let Some(other) = &stub.other else {
            return Ok(originals
                .into_iter()
                .map(|(it, typed)| (it, Linked::Stub(typed)))
                .collect());
        };
        let (replacement, declared) = self.replacement_named(other)?;
        for (original, typed) in &originals {
            if *original == replacement {
                return Err("a function cannot stand in for itself".into());
            }
            let [own, others] = [*typed, declared].map(|it| (self.unit(it.unit), it.decl));
            if !own.0.fits(own.1, others.0, others.1) {
                return Err(format!(
                    "the types do not fit: `{}` at {} is `{}`, and `{other}` at {} is `{}`",
                    stub.name,
                    self.place_of(*typed),
                    own.0.spell_type_of(own.1),
                    self.place_of(declared),
                    others.0.spell_type_of(others.1),
                ));
            }
        }
        Ok(originals.into_iter().map(|(original, _)| (original, replacement.clone())).collect())
    }

    fn replacement_named(&self, name: &str) -> Result<(Linked, Definition), String> {
        match &self.functions_named(name)[..] {
            [only] => Ok(only.clone()),
            [first, second, ..] => Err(format!(
                "`{name}` is defined at both {} and {}",
                self.place_of(first.1),
                self.place_of(second.1)
            )),
            [] => match self.in_library(name) {
                Linked::Defined(it) if self.unit(it.unit).has_body(it.decl) => {
                    Ok((Linked::Defined(it), it))
                }
                _ => Err(format!("no input file defines a function `{name}`")),
            },
        }
    }

    /// The functions of this name that the user's code defines or uses. Each comes with the
    /// declaration that tells most of its type.
    pub fn functions_named(&self, name: &str) -> Vec<(Linked, Definition)> {
        let mut found: Vec<(Linked, Definition)> = Vec::new();
        for unit in self.user_units() {
            for decl in unit.functions_named(name) {
                let linked = unit.linked(self, decl);
                let typed = self.users_body(&linked).unwrap_or(Definition { unit: unit.id, decl });
                match found.iter_mut().find(|known| known.0 == linked) {
                    Some(known) if unit.has_prototype(decl) => known.1 = typed,
                    Some(_) => {}
                    None => found.push((linked, typed)),
                }
            }
        }
        found
    }
}
