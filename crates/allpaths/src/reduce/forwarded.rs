//! The input options of `verify`, which `reduce` only passes on.

use crate::inputs::Inputs;
use clap::{ArgMatches, parser::ValueSource};
use std::{ffi::OsString, path::PathBuf};

const BASELINE: &str = "baseline";

/// The options of [`Inputs`] as they were given, and in that order.
pub struct Forwarded {
    pub words: Vec<OsString>,
    /// It is not among the words, since each candidate needs its own.
    pub baseline: Option<PathBuf>,
}

impl Forwarded {
    fn options() -> Vec<clap::Arg> {
        let inputs = <Inputs as clap::Args>::augment_args(clap::Command::default());
        inputs.get_arguments().filter(|option| !option.is_positional()).cloned().collect()
    }
}

impl clap::Args for Forwarded {
    fn augment_args(command: clap::Command) -> clap::Command {
        let adapt =
            |option: clap::Arg| option.requires("keep_verdict").help_heading("With --keep-verdict");
        command.args(Self::options().into_iter().map(adapt))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Forwarded {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut words = Vec::new();
        for option in Self::options().into_iter().filter(|option| option.get_id() != BASELINE) {
            let id = option.get_id().as_str();
            let short = || format!("-{}", option.get_short().unwrap_or_default());
            let name =
                OsString::from(option.get_long().map_or_else(short, |long| format!("--{long}")));
            let is_given = matches.value_source(id) == Some(ValueSource::CommandLine);
            let values = matches.get_raw(id).filter(|_| is_given).into_iter().flatten();
            for (value, position) in values.zip(matches.indices_of(id).into_iter().flatten()) {
                let takes_value = option.get_action().takes_values();
                words.push((
                    position,
                    if takes_value { [&*name, value].join("=".as_ref()) } else { name.clone() },
                ));
            }
        }
        words.sort();
        let baseline = matches.get_raw(BASELINE).into_iter().flatten().next().map(PathBuf::from);
        Ok(Forwarded { words: words.into_iter().map(|(_, word)| word).collect(), baseline })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|forwarded| *self = forwarded)
    }
}
