//! What to verify, and how.

use crate::{inputs::Inputs, limits::Limits};
use allpaths_machine::{Control, Options};
use std::{sync::Arc, time::Instant};

/// A clone shares its `control`, so that one interrupt stops them all.
#[derive(Clone)]
pub struct Request {
    /// Task files have been expanded.
    pub inputs: Inputs,
    pub options: Options,
    pub limits: Limits,
    pub control: Arc<Control>,
    /// When the time limit began to run.
    pub start: Instant,
}

impl Request {
    /// Uses every technique, and starts the clock.
    pub fn new(inputs: Inputs, limits: Limits) -> Request {
        let options = Options { checks: inputs.checks.0.clone(), ..Options::default() };
        Request { inputs, options, limits, control: Arc::default(), start: Instant::now() }
    }
}
