//! The inputs that have no largest value, and the bounds that a search puts on them.

use std::{collections::BTreeSet, fmt, rc::Rc, sync::Arc};

/// A longer name is left out of a verdict's line.
const LONGEST_NAME: usize = 40;

/// Something that a run can have any amount of, such as the bytes of `data`, or earlier calls.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Measure {
    pub name: Arc<str>,
    /// In the plural. Without one, the name says what is counted.
    pub unit: Option<Arc<str>>,
}

impl Measure {
    pub fn length(name: &str, unit: &str) -> Measure {
        Measure { name: name.into(), unit: Some(unit.into()) }
    }

    pub fn count(name: &str) -> Measure {
        Measure { name: name.into(), unit: None }
    }

    /// What is counted. All measures of one scale have the same bound in a [`Stage`].
    pub fn scale(&self) -> &Arc<str> {
        self.unit.as_ref().unwrap_or(&self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bound {
    pub measure: Measure,
    pub most: u64,
}

impl Bound {
    /// Such as `7 bytes`, or `1 earlier call`.
    pub fn amount(&self) -> String {
        let plural = &**self.measure.scale();
        let singular = plural.strip_suffix('s').unwrap_or(plural);
        format!("{} {}", self.most, if self.most == 1 { singular } else { plural })
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.measure.unit {
            Some(_) => write!(f, "{} of {}", self.amount(), self.measure.name),
            None => f.write_str(&self.amount()),
        }
    }
}

/// The bounds of one search among several with ever larger ones, and what they have left out.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    /// The bound of each scale. One that is not listed has 0.
    scales: Vec<(Arc<str>, u64)>,
    /// Whether each length gets a path of its own, on which it is concrete.
    pub(crate) splits_lengths: bool,
    exceeded: BTreeSet<Bound>,
}

impl Stage {
    pub fn new(scales: Vec<(Arc<str>, u64)>, splits_lengths: bool) -> Stage {
        Stage { scales, splits_lengths, exceeded: BTreeSet::new() }
    }

    /// The bounds at which executions were left out.
    pub fn exceeded(&self) -> &BTreeSet<Bound> {
        &self.exceeded
    }

    /// The number of the measure's scale, and its bound.
    pub(crate) fn scale_of(&mut self, measure: &Measure) -> (usize, u64) {
        let scale = measure.scale();
        let index = self.scales.iter().position(|(own, _)| own == scale).unwrap_or_else(|| {
            self.scales.push((scale.clone(), 0));
            self.scales.len() - 1
        });
        (index, self.scales[index].1)
    }

    pub(crate) fn note_excess(&mut self, measure: &Measure) {
        let (_, most) = self.scale_of(measure);
        self.exceeded.insert(Bound { measure: measure.clone(), most });
    }
}

/// How often a path in a stage has asked for one more, by the numbers of the stage's scales.
#[derive(Clone, Debug, Default)]
pub struct Counts(Option<Rc<[u64]>>);

impl Counts {
    /// Those that are not listed are 0, and the last that is listed is not.
    #[inline]
    pub fn listed(&self) -> &[u64] {
        self.0.as_deref().unwrap_or_default()
    }

    /// Whether a path with these can ask for all that one with the others can.
    pub fn is_within(&self, other: &Counts) -> bool {
        self.listed().iter().enumerate().all(|(scale, own)| *own <= other.get(scale))
    }

    pub(crate) fn get(&self, scale: usize) -> u64 {
        self.listed().get(scale).copied().unwrap_or(0)
    }

    pub(crate) fn add_one(&mut self, scale: usize) {
        let mut counts = self.listed().to_vec();
        counts.resize(counts.len().max(scale + 1), 0);
        counts[scale] += 1;
        self.0 = Some(counts.into());
    }
}

/// Such as `2 earlier calls and 4 bytes of text`. It stays short however many bounds there are.
pub(crate) fn in_brief(bounds: &[Bound]) -> String {
    let mut bounds = Vec::from_iter(bounds);
    bounds.sort_by_key(|bound| (bound.measure.unit.clone(), bound.measure.name.clone()));
    let alike = bounds.chunk_by(|a, b| (a.measure.scale(), a.most) == (b.measure.scale(), b.most));
    let mut parts: Vec<_> = alike
        .map(|bounds| match bounds {
            [only] if only.measure.name.len() <= LONGEST_NAME => only.to_string(),
            [first, ..] if first.measure.unit.is_none() => first.amount(),
            _ => format!("{} of each input", bounds[0].amount()),
        })
        .collect();
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}
