//! The options of `verify`, which are also the keys of a harness.

use super::reports::Reports;
use crate::{inputs::Inputs, limits::Limits, outcome::Shard, request::Request};
use allpaths_search::Technique;
use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Prove a C or Java program safe, or find inputs that break it
///
/// With no INPUT, verifies each harness that ./allpaths.toml lists.
#[derive(Clone, Debug, clap::Parser)]
#[command(args_override_self = true, mut_arg("paths", |paths| paths.required(false)))]
#[command(after_help = "Exit status: 0 SAFE, 1 VIOLATION, 2 bad usage or input, 3 UNKNOWN.")]
pub struct Args {
    #[command(flatten)]
    pub inputs: Inputs,

    /// Go on after a violation, and report each distinct one
    #[arg(long)]
    keep_going: bool,

    /// Do not close paths that reach an earlier state
    #[arg(long)]
    no_loop_state_matching: bool,

    /// Switch a technique off, to measure or test it
    #[arg(long, value_name = "TECHNIQUE", value_delimiter = ',')]
    #[arg(value_parser = technique_parser(), hide_short_help = true)]
    without: Vec<Technique>,

    /// Log to standard error which search ran, for how long, and why each attempt failed
    #[arg(long)]
    pub trace: bool,

    /// Stop after so many milliseconds' worth of counted work, for tests that must go the same way
    /// on any machine
    #[arg(long, hide = true)]
    budget: Option<u64>,

    /// An SMT-LIB 2 solver, such as z3, for the queries that the embedded one gives up on
    #[arg(long, value_name = "COMMAND")]
    pub solver: Option<String>,

    /// Do only the K-th of N parts of the work, for `allpaths merge` to join
    #[arg(long, value_name = "K/N", value_parser = Shard::parse, conflicts_with = "html")]
    pub shard: Option<Shard>,

    /// Verify only this harness of allpaths.toml
    #[arg(long, value_name = "NAME")]
    pub harness: Option<String>,

    /// Print JSON and write nothing, for the process that sums the harnesses up
    #[arg(long, hide = true)]
    pub for_project: bool,

    #[command(flatten)]
    pub reports: Reports,

    #[command(flatten)]
    pub limits: Limits,
}

impl Args {
    /// It has no solver yet, since that is a process to start and to wait for.
    pub fn request(&self) -> Request {
        let mut request = Request::new(self.inputs.clone(), self.limits.clone());
        let options = &mut request.options;
        options.keep_going = self.keep_going;
        options.budget = self.budget;
        options.switched_off = self.without.clone();
        if self.no_loop_state_matching {
            options.switched_off.push(Technique::LoopStateMatching);
        }
        options.role = self.shard.map(Shard::role).unwrap_or_default();
        options.surveys = self.reports.html.is_some();
        request
    }
}

fn technique_parser() -> impl TypedValueParser<Value = Technique> {
    let names = PossibleValuesParser::new(Technique::ALL.iter().map(|technique| technique.1));
    names.map(|name| {
        Technique::ALL
            .iter()
            .find(|technique| technique.1 == name)
            .expect("clap checked the name")
            .0
    })
}
