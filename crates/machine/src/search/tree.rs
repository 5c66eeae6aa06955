//! The plain search's paths as a tree, for a person to look at.

use crate::{Ending, Machine, PathRecord, Site, State, Survey};
use rustc_hash::FxHashMap;

const MOST_PATHS: usize = 250_000;
/// The number of each path that came after those.
const LEFT_OUT: u32 = u32::MAX;

pub(super) struct Tree {
    paths: Vec<PathRecord>,
    left_out: u64,
    sites: Vec<Site>,
    numbers: FxHashMap<Site, u32>,
}

impl Tree {
    pub fn new() -> Tree {
        Tree {
            paths: vec![PathRecord::default()],
            left_out: 0,
            sites: Vec::new(),
            numbers: FxHashMap::default(),
        }
    }

    /// Notes a turn of the running path: the forks that it left, and how it ended, if it did.
    pub fn note_turn(&mut self, machine: &mut Machine, ending: Ending) {
        let parent = machine.state.history.path;
        let mut forks = std::mem::take(&mut machine.forks);
        forks.iter_mut().for_each(|fork| self.add(machine, parent, fork));
        machine.forks = forks;
        if parent != LEFT_OUT && ending != Ending::Open {
            let ended_at =
                if ending == Ending::Exit { 0 } else { self.number(machine.user_site()) };
            self.paths[parent as usize] =
                PathRecord { ending, ended_at, ..self.paths[parent as usize] };
        }
    }

    fn add(&mut self, machine: &Machine, parent: u32, fork: &mut State) {
        if self.paths.len() == MOST_PATHS {
            (fork.history.path, self.left_out) = (LEFT_OUT, self.left_out + 1);
            return;
        }
        let resumed_at = machine.program.user_site(&fork.stack);
        // A path that has stopped may have left the frame that it forked in.
        let split_at = if machine.state.stack.depth() == fork.stack.depth() {
            machine.fork_site()
        } else {
            resumed_at
        };
        let [split_at, resumed_at] = [split_at, resumed_at].map(|site| self.number(site));
        fork.history.path = self.paths.len() as u32;
        self.paths.push(PathRecord { parent, split_at, resumed_at, ..PathRecord::default() });
    }

    fn number(&mut self, site: Site) -> u32 {
        *self.numbers.entry(site).or_insert_with(|| {
            self.sites.push(site);
            self.sites.len() as u32 - 1
        })
    }

    pub fn survey(&self, machine: &Machine) -> Survey {
        Survey {
            coverage: super::coverage::by_file(machine),
            places: self.sites.iter().map(|site| machine.position_of(*site)).collect(),
            paths: self.paths.clone(),
            paths_left_out: self.left_out,
        }
    }
}
