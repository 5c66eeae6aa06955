//! The options that say which findings count.

use crate::{limits::parse_size, outcome::Outcome};
use allpaths_machine::{Checks, KnownFinding, ViolationKind};
use clap::{
    ArgMatches, FromArgMatches,
    builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser},
};
use std::path::PathBuf;

/// The stack is counted in 32 bits, with room to go past its end.
const LARGEST_STACK: u32 = 2 << 30;

/// The options as the engine takes them.
#[derive(Clone, Debug, Default)]
pub struct CheckOptions(pub Checks);

#[derive(clap::Args)]
struct Given {
    /// Also report these kinds of violation, such as unsigned-wrap
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    #[arg(value_parser = kind_parser(), hide_possible_values = true)]
    check: Vec<ViolationKind>,

    /// Do not report these kinds of violation
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    #[arg(value_parser = kind_parser(), hide_possible_values = true)]
    no_check: Vec<ViolationKind>,

    /// Accept the findings of this earlier --json report
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = PathBufValueParser::new().try_map(read_baseline))]
    baseline: Option<Baseline>,

    /// The size of the program's stack [default: 8M for C, 1M for Java]
    #[arg(long, value_name = "SIZE", value_parser = parse_stack_size)]
    stack_size: Option<u32>,

    /// Bound the length of every input buffer, string and array. SAFE then states the bound
    #[arg(long, value_name = "N")]
    max_length: Option<u64>,
}

#[derive(Clone)]
struct Baseline(Vec<KnownFinding>);

impl clap::Args for CheckOptions {
    fn augment_args(command: clap::Command) -> clap::Command {
        Given::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Given::augment_args_for_update(command)
    }
}

impl FromArgMatches for CheckOptions {
    /// Keeps the order of `--check` and `--no-check`, so that a harness or the command line can
    /// overrule a project.
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Given { check, no_check, baseline, stack_size, max_length } =
            Given::from_arg_matches(matches)?;
        let mut switches = Vec::new();
        for (id, kinds, is_on) in [("check", check, true), ("no_check", no_check, false)] {
            switches.extend(
                matches
                    .indices_of(id)
                    .into_iter()
                    .flatten()
                    .zip(kinds.into_iter().map(|kind| (kind, is_on))),
            );
        }
        switches.sort_by_key(|(position, _)| *position);
        let switched = switches.into_iter().map(|(_, switch)| switch).collect();
        Ok(CheckOptions(Checks {
            switched,
            stack_size,
            max_length,
            baseline: baseline.map(|known| known.0).unwrap_or_default(),
        }))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
    }
}

fn kind_parser() -> impl TypedValueParser<Value = ViolationKind> {
    let names = PossibleValuesParser::new(ViolationKind::ALL.iter().map(|kind| kind.0));
    names.map(|name| ViolationKind::named(&name).expect("clap checked the name"))
}

fn parse_stack_size(text: &str) -> Result<u32, String> {
    let size = u32::try_from(parse_size(text)?).ok().filter(|size| *size <= LARGEST_STACK);
    size.ok_or_else(|| "a stack can have at most 2G".into())
}

fn read_baseline(path: PathBuf) -> Result<Baseline, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read it: {error}"))?;
    let earlier = Outcome::read_unchecked(&bytes)
        .map_err(|cause| format!("it is not a result of `verify --json`: {cause}"))?;
    let found = earlier.violations.into_iter().map(|it| (it.kind, it.location, it.source));
    // What the earlier run had accepted stays accepted.
    let accepted =
        earlier.notes.into_iter().filter_map(|it| Some((it.kind?, it.location?, it.source)));
    let known = found.chain(accepted).map(|(kind, at, source)| KnownFinding {
        kind,
        position: at.into(),
        source,
    });
    Ok(Baseline(known.collect()))
}
