//! Asks GNU make for the variables of a Makefile.
//!
//! Even `make -n` runs the rules that remake an included file. So a second makefile prints the
//! variables and then raises an error, which stops make before it looks at any rule.

use anyhow::{Context, Result, bail};
use std::{
    collections::BTreeMap,
    io::Write,
    path::Path,
    process::{Command, Stdio},
};

const MARK: &str = "allpaths-variable ";
const END: &str = "allpaths has read the variables";

pub struct Variables(BTreeMap<String, String>);

impl Variables {
    pub fn read(folder: &Path, names: &[&str]) -> Result<Variables> {
        let print = |name| format!("$(info {MARK}{name}=$(strip $({name})))\n");
        let script: String = names.iter().map(print).chain([format!("$(error {END})\n")]).collect();
        let mut make = Command::new("make");
        make.args(["--debug=v", "--no-builtin-rules", "-f", "Makefile", "-f", "-"]);
        make.current_dir(folder).env("LC_ALL", "C").env_remove("MAKEFLAGS").env_remove("MAKEFILES");
        let mut child = (make.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))
            .spawn()
            .context("cannot run GNU make")?;
        // If make has ended already, its message says why.
        let _ = child.stdin.take().expect("it is piped").write_all(script.as_bytes());
        let output = child.wait_with_output()?;
        let [printed, errors] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        if !errors.contains(END) {
            bail!("{}", errors.trim());
        }
        if let Some(missing) =
            printed.lines().filter_map(required_file).find(|file| !folder.join(file).is_file())
        {
            bail!("it includes {missing}, which does not exist");
        }
        let pairs = printed.lines().filter_map(|line| line.strip_prefix(MARK)?.split_once('='));
        Ok(Variables(pairs.map(|(name, value)| (name.into(), value.into())).collect()))
    }

    /// The variable as the shell would split it.
    pub fn words(&self, name: &str) -> Result<Vec<String>> {
        let value = self.0.get(name).map_or("", String::as_str);
        shlex::split(value).with_context(|| format!("a quote in {name} is not closed"))
    }
}

/// The file of an `include`, from a line of make's log. Make itself would complain of a missing one
/// only after trying to build it.
fn required_file(line: &str) -> Option<&str> {
    let (file, remarks) = line.strip_prefix("Reading makefile '")?.split_once("' (")?;
    (remarks.contains("search path)") && !remarks.contains("(don't care)")).then_some(file)
}
