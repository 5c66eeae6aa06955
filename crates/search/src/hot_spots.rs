//! Where the paths of a search without a verdict have piled up, for advice on what would help.

use crate::{HotSpot, explore::Explorer};
use allpaths_ir::Callee;
use allpaths_machine::{ActiveLoop, Machine, Position, Site};
use std::{cmp::Reverse, collections::BTreeMap};

const MOST_SPOTS: usize = 3;

/// The lines at which the plain search has forked most, the busiest first.
pub(crate) fn hot_spots(machine: &Machine, explorer: &Explorer) -> Vec<HotSpot> {
    let mut sites = Vec::from_iter(&explorer.forks_by_site);
    sites.sort();
    let mut by_line = BTreeMap::new();
    for (site, forks) in sites {
        let position = Position { column: 0, ..machine.position_of(*site) };
        by_line.entry(position).or_insert((*site, 0)).1 += forks;
    }
    let mut lines = Vec::from_iter(by_line);
    lines.sort_by_key(|(_, (_, forks))| Reverse(*forks));
    let spot = |(position, (site, forks)): (Position, (Site, u64))| HotSpot {
        position,
        forks,
        function: callee_around(machine, site),
        looping: loop_around(machine, site),
    };
    lines.into_iter().take(MOST_SPOTS).map(spot).collect()
}

/// The name of the function, unless it is the library's or the start-up code calls it.
fn callee_around(machine: &Machine, site: Site) -> Option<String> {
    let [function, start] =
        [site.function, machine.language.entry()].map(|id| machine.program.function(id));
    let callee = Callee::Function(site.function);
    if function.is_library || start.calls.iter().any(|call| call.callee == callee) {
        return None;
    }
    Some(function.name.to_string())
}

/// The innermost loop of the same function.
fn loop_around(machine: &Machine, site: Site) -> Option<Position> {
    let function = machine.program.function(site.function);
    let mut heads = function.loops.iter().rev().map(|looping| looping.head);
    let head = heads.find(|head| function.extent_of_loop(*head).contains(&site.pc))?;
    let looping = ActiveLoop { depth: 1, head: Site { pc: head, ..site } };
    (!function.is_library).then(|| looping.position(machine))
}
