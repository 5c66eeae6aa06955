//! Where in the program a path is.

use super::context::Machine;
use crate::{Call, Gap, Loaded, Position, Reason, Site, State, position::KEPT_FRAMES};
use allpaths_ir::Location;
use std::rc::Rc;

impl Machine<'_> {
    #[inline]
    pub fn function(&self) -> &Rc<Loaded> {
        self.program.function(self.state.stack.top().function)
    }

    /// The instruction that the user's code is at: the innermost one outside the library.
    pub fn user_site(&self) -> Site {
        self.state.stack.user_site(&self.program)
    }

    pub fn user_location(&self) -> Location {
        self.program.location(self.user_site())
    }

    /// The instruction that ran last.
    pub fn last_site(&self) -> Option<Site> {
        self.pending.instruction.site
    }

    /// The user's instruction at which the path that ran last has just forked.
    pub fn fork_site(&self, path: &State) -> Site {
        match self.last_site() {
            Some(site) if !self.program.function(path.stack.top().function).is_library => site,
            _ => path.stack.user_site(&self.program),
        }
    }

    pub fn position(&self, location: Location) -> Position {
        Position {
            file: self.language.file(location.file),
            line: location.line,
            column: location.column,
        }
    }

    pub fn gap_at(&self, reason: Reason, site: Site) -> Gap {
        Gap::at(reason, self.position_of(site))
    }

    /// The calls among the outermost `depth` frames that a user knows, the innermost first. Of a
    /// deep stack, only those at either end.
    pub fn calls(&self, state: &State, depth: usize) -> Vec<Call> {
        let frames = state.stack.frames().skip(state.stack.depth() - depth).enumerate();
        let mut calls = Vec::new();
        for (_, (frame, _)) in
            frames.filter(|(at, _)| *at < KEPT_FRAMES || at + KEPT_FRAMES >= depth)
        {
            let function = self.program.function(frame.function);
            calls.push(Call {
                function: function.name.to_string(),
                position: self.position_of(frame.site()),
                is_library: function.is_library,
            });
        }
        // The frames under the user's outermost one only start the program.
        calls.truncate(
            calls.iter().rposition(|call| !call.is_library).map_or(0, |outermost| outermost + 1),
        );
        // Generated code has no lines, and is nothing that the user knows.
        calls.retain(|call| !call.is_library || call.position.line > 0);
        calls
    }

    pub fn position_of(&self, site: Site) -> Position {
        self.position(self.program.location(site))
    }
}
