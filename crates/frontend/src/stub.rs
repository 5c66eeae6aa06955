//! A function or a method that the user has replaced with `--stub`.

use std::{fmt, str::FromStr};

/// `NAME`, or `NAME=OTHER`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stub {
    pub name: String,
    pub other: Option<String>,
}

impl FromStr for Stub {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Stub, Self::Err> {
        let (name, other) = text.split_once('=').map_or((text, None), |it| (it.0, Some(it.1)));
        if name.is_empty() || other.is_some_and(|other| other.is_empty() || other.contains('=')) {
            return Err("expected NAME or NAME=OTHER");
        }
        Ok(Stub { name: name.into(), other: other.map(String::from) })
    }
}

impl fmt::Display for Stub {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name)?;
        self.other.iter().try_for_each(|other| write!(out, "={other}"))
    }
}
