//! Reads `allpaths.toml`. Its keys are the options of `verify`, so each harness becomes a command
//! line.

use crate::{compiler, inputs};
use anyhow::{Context, Result, bail, ensure};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};
use toml::{Table, Value};

const FORMAT_VERSION: i64 = 1;
/// The keys for options that have only a letter.
const LETTERS: [(&str, &str); 3] = [("include", "-I"), ("define", "-D"), ("undefine", "-U")];
const PATHS: &[&str] = &[
    "include",
    "classpath",
    "sourcepath",
    "java-home",
    "baseline",
    "iquote",
    "isystem",
    "idirafter",
    "include-file",
    "imacros",
    "sysroot",
    "remove-from",
];
/// These say what to do with the verdict, or with the whole project.
const ONLY_ON_THE_COMMAND_LINE: [&str; 9] =
    ["json", "sarif", "junit-xml", "html", "witness", "emit-test", "shard", "harness", "help"];

pub struct Harness {
    pub name: String,
    pub inputs: Vec<PathBuf>,
    /// The project's, and then its own.
    pub options: Vec<OsString>,
}

/// Paths in the file are relative to its folder, and come out relative to the current one.
pub fn read(path: &Path, verify: &clap::Command) -> Result<Vec<Harness>> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let harnesses = String::from_utf8_lossy(&bytes)
        .parse()
        .map_err(Into::into)
        .and_then(|table| harnesses(table, folder, verify));
    harnesses.with_context(|| path.display().to_string())
}

fn harnesses(mut project: Table, folder: &Path, verify: &clap::Command) -> Result<Vec<Harness>> {
    match project.remove("version") {
        Some(Value::Integer(FORMAT_VERSION)) => {}
        Some(Value::Integer(other)) => {
            bail!("version {other} needs another allpaths: this one reads {FORMAT_VERSION}")
        }
        _ => bail!("it must start with `version = {FORMAT_VERSION}`"),
    }
    let tables = project.remove("harness").and_then(|tables| tables.try_into::<Table>().ok());
    let tables =
        tables.filter(|tables| !tables.is_empty()).context("it has no `[harness.NAME]`")?;
    let shared_inputs = take_inputs(&mut project, folder)?;
    // A mistake up here is not that of the first harness.
    options(project.clone(), folder, verify)?;
    let harness = |name: &str, table: Value| {
        let Value::Table(mut table) = table else { bail!("expected a table") };
        let inputs = [shared_inputs.clone(), take_inputs(&mut table, folder)?].concat();
        ensure!(!inputs.is_empty(), "it has no `inputs`");
        // No word of a command line turns a switch off again.
        let mut shared = project.clone();
        shared.retain(|key, _| !table.get(key).is_some_and(Value::is_bool));
        let options = [options(shared, folder, verify)?, options(table, folder, verify)?].concat();
        Ok(Harness { name: name.to_owned(), inputs, options })
    };
    tables
        .into_iter()
        .map(|(name, table)| harness(&name, table).with_context(|| format!("harness `{name}`")))
        .collect()
}

fn take_inputs(table: &mut Table, folder: &Path) -> Result<Vec<PathBuf>> {
    let inputs = table.remove("inputs").map_or(Ok(Vec::new()), |inputs| texts("inputs", inputs))?;
    Ok(inputs.iter().map(|input| folder.join(input)).collect())
}

fn options(table: Table, folder: &Path, verify: &clap::Command) -> Result<Vec<OsString>> {
    let mut words = Vec::new();
    for (key, value) in table {
        ensure!(
            !ONLY_ON_THE_COMMAND_LINE.contains(&key.as_str()),
            "`{key}` belongs on the command line"
        );
        let letter =
            LETTERS.iter().find(|letter| letter.0 == key).map(|letter| letter.1.to_owned());
        let option = verify
            .get_arguments()
            .find(|option| option.get_long() == Some(&key) && !option.is_hide_set());
        if letter.is_none() && option.is_none() {
            words.extend(compiler_option(&key, value)?);
            continue;
        }
        let spelled = OsString::from(letter.unwrap_or_else(|| format!("--{key}")));
        if option.is_some_and(|option| !option.get_action().takes_values()) {
            words.extend(
                value
                    .as_bool()
                    .with_context(|| format!("`{key}` must be true or false"))?
                    .then_some(spelled),
            );
        } else {
            let texts = texts(&key, value)?;
            let is_list = matches!(&*key, "classpath" | "sourcepath");
            for text in texts.iter().flat_map(|text| text.split(|c| c == ':' && is_list)) {
                let is_path =
                    PATHS.contains(&key.as_str()) || (key == "property" && text.ends_with(".prp"));
                let value = if is_path { folder.join(text).into_os_string() } else { text.into() };
                words.push([&*spelled, &value].join("=".as_ref()));
            }
        }
    }
    Ok(words)
}

/// `fwrapv = true` is `-fwrapv`, and `mcpu = "cortex-m4"` is `-mcpu=cortex-m4`.
fn compiler_option(key: &str, value: Value) -> Result<Vec<OsString>> {
    let unknown = || format!("`{key}` is not an option of `verify`");
    let is_off = value.as_bool() == Some(false);
    let words = match value {
        Value::Boolean(_) => vec![format!("-{key}")],
        _ => texts(key, value)
            .with_context(unknown)?
            .iter()
            .map(|text| format!("-{key}={text}"))
            .collect(),
    };
    ensure!(
        words.iter().all(|word| compiler::is_switch(word) && allpaths_c::is_compiler_option(word)),
        unknown()
    );
    Ok(if is_off { Vec::new() } else { inputs::respell(words.into_iter().map(OsString::from)) })
}

fn texts(key: &str, value: Value) -> Result<Vec<String>> {
    let text = |value| match value {
        Value::String(text) => Ok(text),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        _ => bail!("`{key}` must be a string, a number or a list of them"),
    };
    if let Value::Array(values) = value {
        values.into_iter().map(text).collect()
    } else {
        Ok(vec![text(value)?])
    }
}
