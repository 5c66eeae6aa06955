//! Where in the program a path is.

use super::context::Machine;
use crate::{Gap, Loaded, Position, Reason, Site, State};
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
        Gap { reason, position: Some(self.position_of(site)) }
    }

    pub fn position_of(&self, site: Site) -> Position {
        self.position(self.program.location(site))
    }
}
