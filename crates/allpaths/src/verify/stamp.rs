//! Makes the stamp of a shard's outcome.

use crate::{
    VERSION,
    inputs::Inputs,
    outcome::{Cause, Outcome, Shard, Stamp, Verdict},
};
use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_64;

/// For a part of one program's search.
pub fn stamp_search(shard: Shard, outcome: &Outcome, inputs: &Inputs) -> Result<Stamp> {
    let finished = outcome.verdict == Verdict::Unknown
        && outcome.reasons.iter().all(|reason| reason.cause == Cause::OnlyAPart);
    let Some(part) = outcome.evidence.part else { return stamp(shard, None, finished) };
    Ok(Stamp {
        frontier: part.frontier.map(|digest| format!("{digest:016x}")),
        vacuous: part.is_vacuous,
        ..stamp(shard, Some(&describe_program(part.sources, inputs)), finished)?
    })
}

pub fn stamp(shard: Shard, sources: Option<&str>, finished: bool) -> Result<Stamp> {
    let executable =
        std::fs::read("/proc/self/exe").or_else(|_| std::fs::read(std::env::current_exe()?));
    let build = format!(
        "{VERSION}+{}",
        digest(&executable.context("cannot read allpaths' own executable")?)
    );
    Ok(Stamp {
        shard,
        build,
        sources: sources.map(|text| digest(text.as_bytes())),
        frontier: None,
        finished,
        vacuous: false,
    })
}

/// Leaves out where the files lie, which may differ between machines. `text` is a digest of what
/// was found there.
pub fn describe_program(text: u64, inputs: &Inputs) -> String {
    let (paths, include_dirs, classpath, sourcepath, java_home) = Default::default();
    let compiler = inputs.compiler.clone().without_paths();
    let cbmc = inputs.cbmc.clone().without_folders();
    format!(
        "{text} {:?}",
        Inputs {
            paths,
            include_dirs,
            compiler,
            cbmc,
            classpath,
            sourcepath,
            java_home,
            ..inputs.clone()
        }
    )
}

fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}
