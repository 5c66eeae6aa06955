//! Runs the user's javac on copies of the sources, so that it compiles exactly the text that the
//! cache key covers.

use super::{
    LoadError,
    cache::{Compiled, Key},
    classpath::ClassPath,
    jdk::Jdk,
};
use allpaths_frontend::Supervision;
use rustix::process::{Resource, getrlimit};
use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    sync::atomic::Ordering::Relaxed,
    time::Duration,
};
use wait_timeout::ChildExt;
use walkdir::WalkDir;

/// The path and the text of each source that a harness may use. javac finds them only where the
/// user has no class of that name, and they are never part of its output.
pub const SUPPLIED_SOURCES: [(&str, &str); 2] = [
    (
        "org/sosy_lab/sv_benchmarks/Verifier.java",
        include_str!("../../java/org/sosy_lab/sv_benchmarks/Verifier.java"),
    ),
    OBJECT_FACTORY,
];
pub(super) const OBJECT_FACTORY: (&str, &str) = (
    "org/sosy_lab/sv_benchmarks/ObjectFactory.java",
    include_str!("../../java/org/sosy_lab/sv_benchmarks/ObjectFactory.java"),
);
const OPTIONS: &[&str] =
    &["-g", "-encoding", "UTF-8", "-proc:none", "-implicit:none", "-nowarn", "-Xprefer:source"];
/// A compilation is over before an optimising compiler or a parallel collector pays.
const JVM_OPTIONS: &[&str] =
    &["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData"];
/// What the JVM needs beside its heap, with the options of [`fit_address_limit`].
const ADDRESSES_BESIDE_THE_HEAP: u64 = 320 << 20;
const SMALLEST_HEAP: u64 = 32 << 20;
const LARGEST_HEAP: u64 = 8 << 30;
const POLL: Duration = Duration::from_millis(10);
/// Stands for a byte outside UTF-8. It is harmless in a comment, and an error in a literal, whose
/// value would be a guess.
const STRAY: &str = "?\\?";

pub(super) struct Source {
    pub path: PathBuf,
    pub text: Vec<u8>,
}

impl Source {
    fn file_name(&self) -> &[u8] {
        self.path.file_name().unwrap_or_default().as_encoded_bytes()
    }
}

/// Covers all that decides the output but the class path. The sources' folders and order do not.
pub(super) fn key(jdk: &Jdk, sources: &[Source]) -> Key {
    let mut files: Vec<_> =
        sources.iter().map(|source| [source.file_name(), &source.text]).collect();
    files.sort_unstable();
    let mut key = Key::default();
    key.add(&jdk.description);
    key.add(OPTIONS.join(" "));
    SUPPLIED_SOURCES.iter().for_each(|source| key.add(source.1));
    files.iter().flatten().for_each(|part| key.add(part));
    key
}

pub(super) fn compile(
    jdk: &Jdk,
    sources: &[Source],
    classpath: &ClassPath,
    options: &[String],
    supervision: &Supervision,
) -> Result<Compiled, LoadError> {
    let scratch = tempfile::tempdir().map_err(LoadError::io(&env::temp_dir()))?;
    let (folder, in_scratch) = (scratch.path(), LoadError::io(scratch.path()));
    let is_utf8 = !options.iter().any(|option| option == "-encoding");
    let copies = copy_sources(folder, sources, is_utf8).map_err(&in_scratch)?;
    let absolute = classpath.on_disk(&folder.join("unpacked")).map_err(&in_scratch)?;
    let classpath =
        env::join_paths(absolute.iter().chain([&folder.join("classes")])).map_err(|error| {
            LoadError::Other(format!("the class path cannot be passed to javac: {error}"))
        })?;
    let log = File::create(folder.join("log")).map_err(&in_scratch)?;
    let mut javac = Command::new(std::path::absolute(jdk.javac()).map_err(&in_scratch)?);
    fit_address_limit(&mut javac);
    let mut child = javac
        .current_dir(folder)
        .env_remove("JDK_JAVAC_OPTIONS")
        .args(JVM_OPTIONS)
        .args(OPTIONS)
        .args(options)
        .args(["-d", "classes", "-sourcepath", "supplied", "@sources", "-classpath"])
        .arg(classpath)
        .stdin(Stdio::null())
        .stdout(log.try_clone().map_err(&in_scratch)?)
        .stderr(log)
        .spawn()
        .map_err(|error| {
            LoadError::file(&jdk.javac(), format!("a whole JDK is needed, not a JRE: {error}"))
        })?;
    let status = supervision.children.during(child.id(), || wait(&mut child, supervision));
    let Some(status) = status.map_err(&in_scratch)? else {
        let _ = child.kill().and_then(|()| child.wait());
        return Err(LoadError::Interrupted);
    };
    if !status.success() {
        let log = fs::read(folder.join("log")).map_err(&in_scratch)?;
        return Err(LoadError::Other(explain(
            &String::from_utf8_lossy(&log),
            status,
            &copies,
            sources,
        )));
    }
    read_classes(&folder.join("classes")).map_err(in_scratch)
}

/// By default the JVM reserves gigabytes, and cannot start under `ulimit -v`.
fn fit_address_limit(javac: &mut Command) {
    let Some(limit) = getrlimit(Resource::As).current else { return };
    let heap =
        (limit.saturating_sub(ADDRESSES_BESIDE_THE_HEAP) / 2).clamp(SMALLEST_HEAP, LARGEST_HEAP);
    javac.env("MALLOC_ARENA_MAX", "1").arg(format!("-J-Xmx{}m", heap >> 20));
    javac.args(["-J-XX:CompressedClassSpaceSize=32m", "-J-XX:ReservedCodeCacheSize=24m"]);
}

/// `None` if it is interrupted.
fn wait(child: &mut Child, supervision: &Supervision) -> io::Result<Option<ExitStatus>> {
    loop {
        let status = child.wait_timeout(POLL)?;
        if status.is_some() || supervision.interrupt.load(Relaxed) {
            return Ok(status);
        }
    }
}

/// javac's complaint, in terms of the user's files.
fn explain(log: &str, status: ExitStatus, copies: &[String], sources: &[Source]) -> String {
    if log.is_empty() {
        return format!("javac ended with {status}");
    } else if log.lines().any(|line| line == "java.lang.StackOverflowError") {
        return "the Java sources are nested more deeply than javac can compile".to_owned();
    }
    let mut log = log.trim_end().to_owned();
    for (copy, source) in copies.iter().zip(sources) {
        let (path, is_blamed) = (source.path.to_string_lossy(), log.contains(copy));
        log = log.replace(copy, &path);
        if is_blamed && std::str::from_utf8(&source.text).is_err() {
            log += &format!(
                "\nnote: {path} has bytes that are not UTF-8, shown as {STRAY}. Only comments may."
            );
        }
    }
    log
}

fn as_utf8(text: &[u8]) -> String {
    text.utf8_chunks()
        .flat_map(|chunk| [chunk.valid(), if chunk.invalid().is_empty() { "" } else { STRAY }])
        .collect()
}

/// Gives each source a folder of its own, and lists them in the file `sources`.
fn copy_sources(folder: &Path, sources: &[Source], is_utf8: bool) -> io::Result<Vec<String>> {
    let write = |relative: &str, text: &[u8]| {
        let path = folder.join(relative);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)
    };
    fs::create_dir(folder.join("classes"))?;
    for (path, text) in SUPPLIED_SOURCES {
        write(&format!("supplied/{path}"), text.as_bytes())?;
    }
    let (mut copies, mut list) = (Vec::new(), String::new());
    for (index, source) in sources.iter().enumerate() {
        let copy = format!("source-{index}/{}", String::from_utf8_lossy(source.file_name()));
        if is_utf8 {
            write(&copy, as_utf8(&source.text).as_bytes())?;
        } else {
            write(&copy, &source.text)?;
        }
        list += &format!("\"{}\"\n", copy.replace('\\', "\\\\").replace('"', "\\\""));
        copies.push(copy);
    }
    write("sources", list.as_bytes())?;
    Ok(copies)
}

fn read_classes(folder: &Path) -> io::Result<Compiled> {
    let mut classes = Compiled::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        let relative =
            entry.path().strip_prefix(folder).map_err(io::Error::other)?.to_string_lossy();
        if let Some(name) = relative.strip_suffix(".class") {
            classes.push((
                name.replace(std::path::MAIN_SEPARATOR, "/").leak(),
                fs::read(entry.path())?.leak(),
            ));
        }
    }
    Ok(classes)
}
