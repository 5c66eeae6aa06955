//! The patterns of `--only`.

use crate::InputError;
use wildmatch::WildMatch;

/// In each, `*` stands for any text and `?` for one character. No patterns choose everything.
#[derive(Clone, Debug, Default)]
pub struct Patterns(pub Vec<String>);

impl Patterns {
    /// Whether each name is chosen. A pattern also matches what lies in the class or the package
    /// that it names, and may leave the package out. Fails if one matches nothing.
    pub fn choose(&self, names: &[impl AsRef<str>]) -> Result<Vec<bool>, InputError> {
        let mut chosen = vec![self.0.is_empty(); names.len()];
        for pattern in &self.0 {
            let (matcher, mut has_match) = (WildMatch::new(pattern), false);
            for (name, is_chosen) in names.iter().map(AsRef::as_ref).zip(&mut chosen) {
                if parts(name).any(|part| matcher.matches(part)) {
                    (*is_chosen, has_match) = (true, true);
                }
            }
            if !has_match {
                return Err(InputError::Invalid(format!(
                    "--only {pattern} matches no public function or test"
                )));
            }
        }
        Ok(chosen)
    }
}

/// Each run of whole words in the name.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    let path = name.split('(').next().unwrap_or(name);
    let dots = path.match_indices(['.', '$']).map(|(at, _)| at);
    let (starts, ends) =
        (dots.clone().map(|at| at + 1).chain([0]), dots.chain([path.len(), name.len()]));
    starts.flat_map(move |start| ends.clone().filter_map(move |end| name.get(start..end)))
}
