//! What a verdict takes for granted.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assumption {
    pub sentence: String,
    /// The first place that needs it, such as `a.c:2`.
    pub first_needed_at: Option<String>,
}

impl From<String> for Assumption {
    fn from(sentence: String) -> Assumption {
        Assumption { sentence, first_needed_at: None }
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(place) = &self.first_needed_at else { return f.write_str(&self.sentence) };
        write!(f, "{} (first needed at {place}).", self.sentence.trim_end_matches('.'))
    }
}
