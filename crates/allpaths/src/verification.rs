//! The one way from a request to its outcome, for every command and for the library.

use crate::{
    functions, load,
    outcome::{Cause, Outcome},
    request::Request,
    threads,
};
use anyhow::{Result, bail};

/// Fails if the program cannot be read, or if an option does not fit it.
pub fn run(request: &Request) -> Result<Outcome> {
    let sources = load::identify(&request.inputs)?;
    let mut outcome = if load::is_by_function(&request.inputs, &sources)? {
        functions::verify(request)?
    } else {
        verify_whole(request, sources)?
    };
    // Some files are read only when a path needs them.
    let parts = outcome.functions.iter().map(|function| &function.outcome);
    if let Some(error) = parts.chain([&outcome]).find_map(|part| part.reason(Cause::BadInput)) {
        bail!("{}", error.message);
    }
    outcome.statistics.time = request.start.elapsed();
    Ok(outcome)
}

fn verify_whole(request: &Request, sources: load::Sources) -> Result<Outcome> {
    let answers = threads::start(request.clone(), sources)?;
    let (answer, limit) = threads::first_answer(&answers, request)?;
    let mut outcome = match (answer, limit) {
        (Some(Ok(report)), _) => Outcome::from(report),
        (Some(Err(_)) | None, Some(_)) => Outcome::from(request.control.interim_report()),
        (Some(Err(error)), None) => return Err(error.into()),
        (None, None) => Outcome::panicked(),
    };
    if let Some(limit) = limit {
        outcome.set_limit(limit);
    }
    outcome.property = request.inputs.property.unwrap_or_default();
    Ok(outcome)
}
