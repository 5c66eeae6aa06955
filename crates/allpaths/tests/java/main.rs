//! Java through the command line: the real JVM as an oracle, the kinds of input, and bad ones.
//!
//! These use the JDK that allpaths finds. Set `JAVA_HOME` to try another.

mod builds;
mod clients;
mod differential;
mod entries;
mod frameworks;
mod inputs;
mod limits;
mod models;
mod platform;
mod stubs;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};
use tempfile::TempDir;

const SAFE: i32 = 0;
const VIOLATION: i32 = 1;
const REFUSED: i32 = 2;
const UNKNOWN: i32 = 3;

fn jdk_tool(name: &str) -> Command {
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    Command::new(home.map_or(name.into(), |home| Path::new(&home).join("bin").join(name)))
}

/// Returns standard output.
#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success(),
        "{command:?} failed:\n{text}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    text
}

fn allpaths() -> Command {
    Command::new(env!("CARGO_BIN_EXE_allpaths"))
}

/// A folder of a user's files.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Project {
        let project =
            Project(tempfile::Builder::new().prefix("a user's folder").tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    fn run_tool(&self, name: &str, arguments: &str) {
        succeed(jdk_tool(name).current_dir(self.0.path()).args(arguments.split(' ')));
    }

    /// Checks the exit status of `allpaths verify`, and that it says each of `phrases`.
    #[track_caller]
    fn verify(&self, arguments: &str, status: i32, phrases: &[&str]) {
        let output = allpaths()
            .current_dir(self.0.path())
            .arg("verify")
            .args(arguments.split(' '))
            .output()
            .unwrap();
        let text =
            String::from_utf8_lossy(if status == 2 { &output.stderr } else { &output.stdout });
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        for phrase in phrases {
            assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
        }
    }
}
