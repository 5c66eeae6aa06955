//! What to verify, and how.

use crate::{inputs::Inputs, limits::Limits};
use allpaths_frontend::Supervision;
use allpaths_search::{Control, Options};
use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Instant,
};

/// A clone shares its `control`, so that one interrupt stops them all.
#[derive(Clone)]
pub struct Request {
    /// Task files have been expanded.
    pub inputs: Inputs,
    pub options: Options,
    pub limits: Limits,
    pub control: Arc<Control>,
    /// It has the same interrupt as `control`.
    pub supervision: Arc<Supervision>,
    /// When the time limit began to run.
    pub start: Instant,
}

impl Request {
    /// Uses every technique, and starts the clock.
    pub fn new(inputs: Inputs, limits: Limits) -> Request {
        let options = Options { checks: inputs.checks.0.clone(), ..Options::default() };
        let (control, supervision, start) = (Arc::default(), Arc::default(), Instant::now());
        Request { inputs, options, limits, control, supervision, start }
            .interrupted_by(Arc::default())
    }

    pub fn interrupted_by(self, interrupt: Arc<AtomicBool>) -> Request {
        let control = Arc::new(Control { interrupt: interrupt.clone(), ..Control::default() });
        let supervision = Arc::new(Supervision { interrupt, ..Supervision::default() });
        Request { control, supervision, ..self }
    }
}
