//! The macros that an option leaves open, because it is understood only in part.

use crate::build::known::is_among;
use rucc_target::Feature;

/// Macros that may or may not be defined.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unsettled {
    /// The options that decide them.
    pub option: String,
    pub(super) patterns: String,
    pub(super) has_x86_features: bool,
}

impl Unsettled {
    pub fn covers(&self, name: &str) -> bool {
        is_among(name, &self.patterns) || (self.has_x86_features && is_feature_macro(name))
    }
}

pub fn is_feature_macro(name: &str) -> bool {
    let bare = name.trim_matches('_').to_lowercase();
    let spellings = [bare.replace('_', "."), bare.replace('_', "-"), "sahf".into(), "cx16".into()];
    spellings
        .iter()
        .filter_map(|spelling| Feature::named(spelling))
        .any(|feature| feature.macro_name() == name)
}
