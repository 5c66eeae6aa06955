//! Follows the names that the entry needs, from one function to the next, to the files that define
//! them.
//!
//! Of two definitions the stronger wins, as for a linker, and then that of a file which the user
//! names or which has the entry. The files of another program, such as a test, serve only for a
//! name that no other file defines.

use super::candidate::{Candidate, Origin, Unreadable};
use crate::{
    build::CHOOSE,
    config::{Config, FUZZ_INITIALISER, FUZZ_TARGET},
    syntax::{Mention, Strength},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

/// An error names this many of a name's definitions.
const MOST_PLACES: usize = 4;

/// Its numbers are indices into the candidates.
pub struct Choice<'a> {
    config: &'a Config,
    candidates: &'a [Candidate],
    unreadable: &'a [Unreadable],
    definers: FxHashMap<&'a str, Vec<usize>>,
    /// The files that have a `main` or a fuzz target, or are compiled only along with one.
    in_programs: BTreeSet<usize>,
    has_several_programs: bool,
    /// The files whose definitions win.
    pub roots: BTreeSet<usize>,
    pub linked: BTreeSet<usize>,
    /// The files whose public functions `--all-functions` verifies.
    pub subjects: BTreeSet<usize>,
}

impl<'a> Choice<'a> {
    pub fn new(
        config: &'a Config,
        candidates: &'a [Candidate],
        unreadable: &'a [Unreadable],
    ) -> Result<Choice<'a>, String> {
        let mut definers = FxHashMap::<_, Vec<_>>::default();
        for (index, candidate) in candidates.iter().enumerate() {
            for symbol in candidate.exports.keys() {
                definers.entry(&**symbol).or_default().push(index);
            }
        }
        let starts = Vec::from_iter(candidates.iter().filter(|it| it.has_start()));
        let has_several_programs = starts.len() > 1;
        let (in_programs, roots, linked, subjects) = Default::default();
        let mut choice = Choice {
            config,
            candidates,
            unreadable,
            definers,
            in_programs,
            has_several_programs,
            roots,
            linked,
            subjects,
        };
        let is_program = |product: &Option<PathBuf>| {
            product.is_some() && starts.iter().any(|start| start.products.contains(product))
        };
        choice.in_programs =
            choice.those(|it| it.has_start() || it.products.iter().all(is_program));
        choice.roots = choice.those(Candidate::is_named);
        choice.linked = choice.roots.clone();
        choice.link()?;
        Ok(choice)
    }

    fn those(&self, is_wanted: impl Fn(&Candidate) -> bool) -> BTreeSet<usize> {
        (0..self.candidates.len()).filter(|index| is_wanted(&self.candidates[*index])).collect()
    }

    fn is_in_other_program(&self, file: usize) -> bool {
        let candidate = &self.candidates[file];
        let is_beside = |linked: &usize| self.candidates[*linked].shares_product_with(candidate);
        self.in_programs.contains(&file)
            && !self.linked.contains(&file)
            && (candidate.has_start() || !self.linked.iter().any(is_beside))
    }

    /// A database with only one program lists nothing that is not a part of it.
    fn is_foreign(&self, file: usize) -> bool {
        self.has_several_programs && self.is_in_other_program(file)
    }

    fn link(&mut self) -> Result<(), String> {
        let entry = self.entry_name();
        let mut wanted = Vec::new();
        if self.config.all_functions && self.config.entry.is_none() {
            self.choose_subjects();
        } else {
            for file in self.files_with_entry(entry)? {
                if self.candidates[file].has_start() {
                    self.roots.insert(file);
                }
                self.linked.insert(file);
                wanted.push((file, Arc::from(entry)));
            }
        }
        if let Some(file) = self.unreadable.iter().find(|it| it.may_have_hooks() && !it.has_start())
        {
            return Err(file.error.clone());
        }
        let starts_program = ["main", FUZZ_TARGET].contains(&entry)
            || wanted.iter().any(|(file, _)| self.candidates[*file].is_harness);
        // A file that is linked for one name can change which definition another stands for.
        while self.follow(&wanted, entry)? {}
        // A CBMC proof calls `static` functions by names that no file exports.
        if !starts_program || self.config.all_functions || self.config.cbmc.is_some() {
            self.link_whole_library();
        }
        Ok(())
    }

    /// The files that the user names come before the others, and `main` before a fuzz target.
    pub fn entry_name(&self) -> &'a str {
        if let Some(name) = &self.config.entry {
            return name;
        }
        let has = |name: &str, must_be_named: bool| {
            let mut definers = self.definers.get(name).into_iter().flatten();
            definers.any(|file| !must_be_named || self.candidates[*file].is_named())
        };
        let is_fuzz_target = !has("main", true)
            && (has(FUZZ_TARGET, true) || (!has("main", false) && has(FUZZ_TARGET, false)));
        if is_fuzz_target { FUZZ_TARGET } else { "main" }
    }

    /// Several files may have a `static` function of this name. The linker reports that.
    fn files_with_entry(&self, name: &str) -> Result<BTreeSet<usize>, String> {
        let has_it = |it: &Candidate| it.mentions.by_function.contains_key(name);
        let named = self.those(|it| it.is_named() && has_it(it));
        if !named.is_empty() {
            return Ok(named);
        }
        let mention = Mention { symbol: name.into(), is_external: true, is_optional: false };
        if let Some(file) = self.resolve(&mention)? {
            return Ok([file].into());
        }
        let in_library = self.those(|it| !it.has_start() && has_it(it));
        let found = if in_library.is_empty() { self.those(has_it) } else { in_library };
        match self.unreadable.first() {
            Some(file) if found.is_empty() => Err(file.error.clone()),
            _ => Ok(found),
        }
    }

    /// The listed files that the user names, or else the library, with its program if it has one.
    fn choose_subjects(&mut self) {
        self.subjects = self.roots.clone();
        if self.those(|it| it.origin == Origin::Named).is_empty() {
            let own = (0..self.candidates.len()).filter(|file| !self.is_foreign(*file));
            self.subjects.extend(Vec::from_iter(own));
        }
        self.linked.extend(&self.subjects);
    }

    /// Links what the wanted functions lead to. Tells whether that was any new file.
    fn follow(&mut self, wanted: &[(usize, Arc<str>)], entry: &str) -> Result<bool, String> {
        let (candidates, before) = (self.candidates, self.linked.len());
        let mut uncalled = self.those(|it| it.has_hooks || it.has_contracts);
        uncalled.retain(|file| !self.is_foreign(*file));
        self.linked.extend(uncalled);
        let (mut functions, mut mentions) = (wanted.to_vec(), Vec::new());
        let unmentioned = self.unmentioned(entry);
        for &file in &self.linked {
            let candidate = &candidates[file];
            mentions.extend(candidate.mentions.elsewhere.iter().map(|mention| (file, mention)));
            if self.subjects.contains(&file) || candidate.has_contracts {
                let mut names = Vec::from_iter(candidate.mentions.by_function.keys());
                names.sort();
                functions.extend(names.into_iter().map(|name| (file, name.clone())));
            }
        }
        mentions
            .extend(wanted.iter().flat_map(|(file, _)| unmentioned.iter().map(|it| (*file, it))));
        let mut followed = FxHashSet::default();
        loop {
            if let Some((file, mention)) = mentions.pop() {
                let definer = if mention.is_external { self.resolve(mention)? } else { None };
                self.linked.extend(definer);
                // An inline definition serves where no file has an external one.
                functions.push((definer.unwrap_or(file), mention.symbol.clone()));
            } else if let Some((file, name)) = functions.pop() {
                let own = candidates[file].mentions.by_function.get(&name).into_iter().flatten();
                if followed.insert((file, name)) {
                    mentions.extend(own.map(|mention| (file, mention)));
                }
            } else {
                return Ok(self.linked.len() > before);
            }
        }
    }

    /// The functions that run though no code of the program names them.
    fn unmentioned(&self, entry: &str) -> Vec<Mention> {
        let mention = |name: &str, is_optional| Mention {
            symbol: name.into(),
            is_external: true,
            is_optional,
        };
        let stand_ins = self.config.stubs.iter().filter_map(|stub| stub.other.as_deref());
        let initialiser = (entry == FUZZ_TARGET).then(|| mention(FUZZ_INITIALISER, true));
        stand_ins.map(|name| mention(name, false)).chain(initialiser).collect()
    }

    /// A caller of a library's function may first have called any other, whichever file it is in.
    fn link_whole_library(&mut self) {
        let Some(first) = self.linked.first().map(|file| &self.candidates[*file]) else { return };
        let is_compiled_once = |it: &Candidate| {
            self.candidates.iter().filter(|other| other.path == it.path).count() == 1
        };
        let is_beside = |it: &Candidate| {
            it.products.contains(&None)
                || self.linked.iter().any(|file| self.candidates[*file].shares_product_with(it))
        };
        let library = self.those(|it| {
            !it.has_start()
                && is_beside(it)
                && it.options.target == first.options.target
                && is_compiled_once(it)
        });
        self.linked.extend(library);
    }

    /// The file whose definition a name stands for. An error if that is in doubt.
    fn resolve(&self, mention: &Mention) -> Result<Option<usize>, String> {
        let symbol = &*mention.symbol;
        let mut best = self.best_definers(symbol, false);
        if best.is_empty() && !mention.is_optional {
            best = self.best_definers(symbol, true);
        }
        let winner = self.only_one(symbol, best)?;
        let is_strong = |file: usize| self.candidates[file].exports[symbol].0 > Strength::Weak;
        if winner.is_some_and(|file| self.roots.contains(&file) && is_strong(file)) {
            return Ok(winner);
        }
        let is_rival = |file: &&Unreadable| match winner {
            Some(winner) if is_strong(winner) => {
                let is_outranked = file.has_start() && !self.candidates[winner].has_start();
                !is_outranked && file.seems_to_define(symbol)
            }
            _ if mention.is_optional => !file.has_start() && file.seems_to_define(symbol),
            _ => file.may_define(symbol),
        };
        self.unreadable.iter().find(is_rival).map_or(Ok(winner), |file| Err(file.error.clone()))
    }

    /// Whether a linked file's definition is the one that its name stands for. A name that is in
    /// doubt stands for none.
    pub fn wins(&self, file: usize, symbol: &str) -> bool {
        let best = self.best_definers(symbol, false);
        best.contains(&file) && self.only_one(symbol, best).is_ok()
    }

    /// The definitions that no other outranks, those in linked files first.
    fn best_definers(&self, symbol: &str, takes_other_programs: bool) -> Vec<usize> {
        let mut files = self.definers.get(symbol).cloned().unwrap_or_default();
        files.retain(|file| takes_other_programs || !self.is_foreign(*file));
        let rank = |file: &usize| {
            let strength = self.candidates[*file].exports[symbol].0;
            (strength, self.roots.contains(file), !self.is_in_other_program(*file))
        };
        let highest = files.iter().map(rank).max();
        files.retain(|file| Some(rank(file)) == highest);
        files.sort_by_key(|file| !self.linked.contains(file));
        files
    }

    fn only_one(&self, symbol: &str, files: Vec<usize>) -> Result<Option<usize>, String> {
        let Some(&first) = files.first() else { return Ok(None) };
        let definition = |file: &usize| &self.candidates[*file].exports[symbol];
        let is_one = match definition(&first).0 {
            // The linker says what is wrong with two definitions in the user's own files.
            _ if self.roots.contains(&first) => true,
            Strength::Tentative => true,
            Strength::Weak => files.iter().all(|file| definition(file) == definition(&first)),
            Strength::Strong => files.len() == 1,
        };
        if is_one {
            return Ok(Some(first));
        }
        let files = Vec::from_iter(files.iter().map(|file| &self.candidates[*file]));
        if files.iter().all(|file| file.path == files[0].path) {
            return Err(files[0].options.compiled_twice(&files[0].path, &files[1].options));
        }
        let mut paths = Vec::from_iter(files.iter().map(|file| file.path.display().to_string()));
        paths.dedup();
        let paths = super::listed(paths, MOST_PLACES);
        Err(format!(
            "`{symbol}` is defined in {paths}: name the right file as an input too, or {CHOOSE}"
        ))
    }
}
