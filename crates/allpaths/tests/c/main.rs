//! The C front end through the command line, where one file with an `// expect:` line cannot show
//! it.

mod bounds;
mod cbmc;
mod databases;
mod errors;
mod floats;
mod libraries;
mod limits;
mod native;
mod projects;
mod reports;
mod streams;
mod stubs;
mod targets;
mod whole_projects;

use std::process::Command;
use tempfile::TempDir;

struct Outcome {
    status: Option<i32>,
    /// Standard output, then standard error.
    text: String,
}

/// Runs `allpaths verify` in a folder with these files.
fn verify(files: &[(&str, &[u8])], arguments: &[&str]) -> Outcome {
    let folder = TempDir::new().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }
    let mut allpaths = Command::new(env!("CARGO_BIN_EXE_allpaths"));
    let output = allpaths.current_dir(&folder).arg("verify").args(arguments).output().unwrap();
    Outcome {
        status: output.status.code(),
        text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    }
}

fn verify_source(source: &str) -> Outcome {
    verify(&[("a.c", source.as_bytes())], &["a.c"])
}

impl Outcome {
    #[track_caller]
    fn is(&self, status: i32, words: &str) -> &Outcome {
        assert!(
            self.status == Some(status) && self.text.contains(words),
            "{:?}, no `{words}` in:\n{}",
            self.status,
            self.text
        );
        self
    }
}
