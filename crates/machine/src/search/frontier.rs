//! The paths that wait in the explorer at one moment, dealt into pieces that others can follow.
//!
//! States cannot leave their thread. But work is counted and not timed, so whoever runs the same
//! program for as many rounds makes the same decisions and arrives at the same paths. A piece
//! therefore needs only a number, and a digest shows that two frontiers are one.

use crate::{Fingerprinter, Machine, State};
use std::hash::{Hash, Hasher};
use xxhash_rust::xxh3::Xxh3;

/// A state's contents cost more to hash than its decisions, so only about this many are.
const FINGERPRINTS: usize = 64;

pub(super) struct Frontier {
    pieces: Vec<Vec<Box<State>>>,
    pub digest: u64,
    /// Whether a more careful search may start here too: nothing on the way was approximated or
    /// left undecided.
    pub is_exact: bool,
}

impl Frontier {
    pub fn deal(machine: &mut Machine, mut paths: Vec<Box<State>>, count: usize) -> Frontier {
        let digest = digest(machine, &mut paths);
        let is_exact =
            paths.iter().all(|path| path.constraints.is_certain() && !path.history.is_approximate);
        // Neighbours are often alike in size, so each piece gets one of them. Which one follows no
        // pattern.
        let mut owners: Vec<_> = (0..paths.len()).map(|index| index % count).collect();
        let mut random = fastrand::Rng::with_seed(0);
        owners.chunks_mut(count).for_each(|neighbours| random.shuffle(neighbours));
        let mut pieces: Vec<_> = (0..count).map(|_| Vec::new()).collect();
        paths.into_iter().zip(owners).for_each(|(path, owner)| pieces[owner].push(path));
        Frontier { pieces, digest, is_exact }
    }

    /// Copies, so that the piece can be started again.
    pub fn paths(&self, piece: usize) -> impl Iterator<Item = Box<State>> {
        self.pieces[piece].iter().cloned()
    }
}

fn digest(machine: &mut Machine, paths: &mut [Box<State>]) -> u64 {
    let (mut hasher, mut fingerprinter) = (Xxh3::new(), Fingerprinter::default());
    super::digest_sources(machine.language).hash(&mut hasher);
    (machine.work().0, machine.terms.count(), paths.len()).hash(&mut hasher);
    let stride = paths.len().div_ceil(FINGERPRINTS);
    for (index, path) in paths.iter_mut().enumerate() {
        (path.stack.top().site(), path.history.steps, path.history.branches, path.history.inputs)
            .hash(&mut hasher);
        let last_choices = path
            .choices
            .backwards()
            .take(64)
            .fold(0, |bits: u64, choice| bits << 1 | u64::from(choice));
        (last_choices, path.constraints.iter().last()).hash(&mut hasher);
        if index % stride == 0 {
            machine.with_state(path, |machine| fingerprinter.of(machine)).hash(&mut hasher);
        }
    }
    hasher.finish()
}
