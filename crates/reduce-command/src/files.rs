//! The user's files. Each is only ever replaced whole, by a rename, so it is complete whenever the
//! process dies.

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use crate::candidate::{Candidate, Text};

const SAVE_INTERVAL: Duration = Duration::from_millis(250);

pub(crate) struct Files(Vec<UserFile>);

struct UserFile {
    /// As the user wrote it.
    path: PathBuf,
    name: OsString,
    /// With links followed, so that replacing the file leaves a link to it in place.
    target: PathBuf,
    permissions: Permissions,
}

impl Files {
    pub(crate) fn read(paths: &[PathBuf]) -> Result<(Self, Vec<Text>)> {
        let (mut files, mut texts) = (Vec::<UserFile>::new(), Vec::new());
        for path in paths {
            let (file, text) =
                UserFile::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            for other in &files {
                let both = || format!("{} and {}", other.path.display(), path.display());
                ensure!(other.target != file.target, "{} are the same file", both());
                ensure!(
                    other.name != file.name,
                    "{} have the same base name, so one folder cannot hold both",
                    both()
                );
            }
            files.push(file);
            texts.push(text);
        }
        Ok((Self(files), texts))
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|file| file.path.as_path())
    }

    pub(crate) fn path(&self, index: usize) -> &Path {
        &self.0[index].path
    }

    pub(crate) fn back_up(&self, texts: &[Text]) -> Result<()> {
        self.0.iter().zip(texts).try_for_each(|(file, text)| file.back_up(text))
    }

    fn replace(&self, index: usize, text: &[u8]) -> Result<()> {
        let file = &self.0[index];
        let write =
            || -> io::Result<File> { Ok(file.stage(&file.target, text)?.persist(&file.target)?) };
        write().map(drop).with_context(|| format!("cannot replace {}", file.path.display()))
    }

    /// Writes `candidate` into `folder` under the files' base names, and returns the paths.
    pub(crate) fn write_candidate(
        &self,
        candidate: &Candidate,
        folder: &Path,
    ) -> Result<Vec<PathBuf>> {
        let write = |(index, file): (usize, &UserFile)| {
            let path = folder.join(&file.name);
            let created = File::options()
                .write(true)
                .create_new(true)
                .mode(file.permissions.mode())
                .open(&path);
            let written = created.and_then(|out| candidate.write(index, out));
            written.with_context(|| format!("cannot write {}", path.display())).map(|()| path)
        };
        self.0.iter().enumerate().map(write).collect()
    }
}

/// Saves improvements, but of a quick succession only the last: replacing a file can cost more than
/// a test.
pub(crate) struct Saver<'a> {
    files: &'a Files,
    unsaved: Option<(usize, Text)>,
    due: Instant,
}

impl<'a> Saver<'a> {
    pub(crate) fn new(files: &'a Files) -> Self {
        Self { files, unsaved: None, due: Instant::now() }
    }

    pub(crate) fn improve(&mut self, file: usize, text: Text) -> Result<()> {
        // Saving in order keeps the files on disk a combination that was tested.
        if self.unsaved.as_ref().is_some_and(|(other, _)| *other != file) {
            self.save()?;
        }
        self.unsaved = Some((file, text));
        Ok(())
    }

    pub(crate) fn save_if_due(&mut self) -> Result<()> {
        if Instant::now() >= self.due { self.save() } else { Ok(()) }
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        if let Some((file, text)) = self.unsaved.take() {
            self.files.replace(file, &text)?;
            self.due = Instant::now() + SAVE_INTERVAL;
        }
        Ok(())
    }
}

impl UserFile {
    fn read(path: &Path) -> Result<(Self, Text)> {
        let metadata = fs::metadata(path)?;
        let name = path
            .file_name()
            .filter(|_| metadata.is_file())
            .context("it is not a regular file")?
            .to_owned();
        let file = Self {
            path: path.to_owned(),
            name,
            target: path.canonicalize()?,
            permissions: metadata.permissions(),
        };
        Ok((file, Text::new(fs::read(path)?)))
    }

    /// Keeps `text` as `FILE.orig`. If that holds something else, as `FILE.orig.1` and so on.
    fn back_up(&self, text: &[u8]) -> Result<()> {
        let first = self.path.with_added_extension("orig");
        let (mut backup, mut number) = (first.clone(), 0);
        while !self
            .keep_in(&backup, text)
            .with_context(|| format!("cannot write {}", backup.display()))?
        {
            number += 1;
            backup = first.with_added_extension(number.to_string());
        }
        Ok(())
    }

    /// False if the name is taken by other contents.
    fn keep_in(&self, backup: &Path, text: &[u8]) -> io::Result<bool> {
        if let Ok(old) = backup.symlink_metadata() {
            return Ok(old.is_file()
                && old.len() == text.len() as u64
                && fs::read(backup).is_ok_and(|old| old == text));
        }
        let staged = self.stage(backup, text)?;
        staged.as_file().sync_all()?;
        match staged.persist_noclobber(backup) {
            // Another run was quicker.
            Err(refused) if refused.error.kind() == io::ErrorKind::AlreadyExists => {
                self.keep_in(backup, text)
            }
            persisted => persisted.map(|_| true).map_err(Into::into),
        }
    }

    /// Writes `text` to a new file that a rename can move to `destination`.
    fn stage(&self, destination: &Path, text: &[u8]) -> io::Result<NamedTempFile> {
        let folder = destination.parent().expect("a file is in a folder");
        let mut staged = tempfile::Builder::new().prefix(".allpaths-").tempfile_in(folder)?;
        staged.as_file_mut().write_all(text)?;
        staged.as_file().set_permissions(self.permissions.clone())?;
        Ok(staged)
    }
}
