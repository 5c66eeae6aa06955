//! Writes a file whole or not at all, and never over something that allpaths reads.

use crate::{load, outcome::Outcome, streams::print, task};
use anyhow::{Context, Result, bail, ensure};
use std::{
    fs::{self, Metadata, Permissions},
    io::{Write, stderr, stdout},
    os::{
        fd::AsFd,
        unix::fs::{MetadataExt, PermissionsExt},
    },
    path::{Path, PathBuf},
};

pub fn save(path: &Path, text: &str) -> Result<()> {
    replace(path, text).with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses two options that name one file, since the second report would replace the first.
pub fn ensure_distinct(reports: &[(&str, &Option<PathBuf>)]) -> Result<()> {
    let mut taken = std::collections::HashMap::new();
    for (option, path) in reports {
        let Some(path) = path.as_deref().filter(|path| *path != Path::new("/dev/null")) else {
            continue;
        };
        if let Some(first) = taken.insert(resolved(path), option) {
            bail!("{first} and {option} would both write {}", path.display());
        }
    }
    Ok(())
}

/// The path without links and dots, though its end may not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let from_ancestor = |ancestor: &Path| {
        Some(ancestor.canonicalize().ok()?.join(path.strip_prefix(ancestor).ok()?))
    };
    path.ancestors().find_map(from_ancestor).unwrap_or(path)
}

fn replace(path: &Path, text: &str) -> Result<()> {
    let Ok(old) = path.metadata() else { return rename_into(path, text, None) };
    // `/dev/stdout` may lead to a log, which is still being written.
    if is_behind(stdout(), &old) {
        return print(text.as_bytes());
    } else if is_behind(stderr(), &old) {
        return Ok(stderr().write_all(text.as_bytes())?);
    } else if !old.is_file() {
        // A device or a pipe must stay one.
        return Ok(fs::write(path, text)?);
    }
    let target = path.canonicalize()?;
    // `--html a.c b.c` and `merge --sarif results/*.json` are easy slips.
    ensure!(!is_input(path) && !is_input(&target), "it is a file that allpaths reads");
    rename_into(&target, text, Some(old.permissions()))
}

fn is_behind(stream: impl AsFd, file: &Metadata) -> bool {
    let own =
        stream.as_fd().try_clone_to_owned().and_then(|stream| fs::File::from(stream).metadata());
    own.is_ok_and(|own| (own.dev(), own.ino()) == (file.dev(), file.ino()))
}

fn is_input(path: &Path) -> bool {
    let has = |extension: &str| path.extension().is_some_and(|own| own == extension);
    let is_from_shard = || {
        fs::read(path)
            .is_ok_and(|bytes| Outcome::read(&bytes).is_ok_and(|result| result.stamp.is_some()))
    };
    load::is_source(path)
        || has("toml")
        || has("prp")
        || path.ends_with("compile_commands.json")
        || task::is_task(path)
        || (has("json") && is_from_shard())
}

fn rename_into(path: &Path, text: &str, permissions: Option<Permissions>) -> Result<()> {
    let folder = std::path::absolute(path)?.parent().context("it is a folder")?.to_owned();
    let created =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder);
    // The error's own text would name the temporary file.
    let mut file = created.map_err(|error| std::io::Error::from(error.kind()))?;
    // Some file systems have no permissions to keep.
    let _ = permissions.map(|kept| file.as_file().set_permissions(kept));
    file.as_file_mut().write_all(text.as_bytes())?;
    file.persist(path).map_err(|error| error.error)?;
    Ok(())
}
