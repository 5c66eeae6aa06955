//! What the program as a whole does with the library and with its own globals.

use super::Linker;
use crate::{
    config::FUZZ_TARGET,
    ids::{Definition, Global, Linked, List, Word},
    syntax::{DeclRef, Feature, Unit},
    tree::Repr,
};
use rucc_sema::{Conversion, DeclKind, ExprId, ExprKind, StorageDuration};
use rucc_types::Qualifiers;
use rustc_hash::FxHashSet;

impl Linker {
    pub fn uses(&self, feature: Feature) -> bool {
        *self.uses.0[feature as usize]
            .get_or_init(|| self.user_units().any(|unit| feature.is_in(unit)))
    }

    /// Names what a variable of the library's C holds, if one function of this program could leave
    /// something there that another depends on. The others start from a value that allows all that
    /// a later one would.
    pub fn lasting_state(&self, variable: &str) -> Option<&'static str> {
        let shows_status = self.uses(Feature::StreamStatus);
        match variable {
            "standard_input" => {
                (shows_status || self.uses(Feature::PushingBack)).then_some("the state of `stdin`")
            }
            "standard_output" | "standard_error" => {
                shows_status.then_some("the state of an output stream")
            }
            "seeding" => self.uses(Feature::Seeding).then_some("the state of `rand`"),
            "stdin"
            | "stdout"
            | "stderr"
            | "__has_buffers"
            | "error_one_per_line"
            | "error_print_progname"
            | "last_times"
            | "has_low_descriptors"
            | "ended_descriptor"
            | "last_clock" => None,
            "variables" | "variable_count" | "classes" | "table" | "to_lower" | "to_upper" => None,
            _ => Some("the C library's own state, such as that of `strtok`"),
        }
    }

    pub fn reports_aborts(&self) -> bool {
        self.policy.checks_all && self.uses(Feature::Aborting)
    }

    /// A call through a contract could close one unseen.
    pub fn follows_descriptors(&self) -> bool {
        self.policy.checks_all && self.contracts.is_empty() && self.uses(Feature::Descriptors)
    }

    /// Whether the contents of files may have to be kept.
    pub fn follows_files(&self) -> bool {
        self.policy.checks_all && self.contracts.is_empty() && self.uses(Feature::Revisiting)
    }

    pub fn reads_errno(&self) -> bool {
        self.uses(Feature::Errno)
    }

    /// Whether the entry stands for a whole program, as `main` and a harness do, and not for a call
    /// within one.
    pub fn starts_program(&self) -> bool {
        let Some(entry) = self.verified else { return true };
        let unit = self.unit(entry.unit);
        self.current_contract().is_none()
            && (&*unit.name(entry.decl) == "main"
                || unit.is_harness()
                || self.is_fuzz_target(entry))
    }

    pub fn is_fuzz_target(&self, function: Definition) -> bool {
        &*self.unit(function.unit).name(function.decl) == FUZZ_TARGET
            && matches!(
                self.signature_of(function).parameters[..],
                [Repr::Pointer(_), Repr::Int { .. }]
            )
    }

    /// Whether the program may get strings that are inputs, under the rules that allow a summary of
    /// them.
    pub fn has_input_strings(&self) -> bool {
        let is_open = |list: &List| self.globals.contains(&Global::Word(Word::Vector(*list)));
        let has_list = [List::Arguments, List::Environment].iter().any(is_open);
        self.policy.checks_all
            && (has_list || !self.starts_program() || self.uses(Feature::Environment))
    }

    /// The globals that some function may change.
    pub fn changing_variables(&self) -> FxHashSet<Definition> {
        self.user_units().flat_map(|unit| unit.changing_variables(self)).collect()
    }
}

impl Unit {
    /// The mentions of variables that can only lead to reads of them.
    pub fn mentions_that_only_read(&self) -> FxHashSet<ExprId> {
        let is_read = |(id, kind): (ExprId, ExprKind)| {
            let (ExprKind::Convert { operand, .. } | ExprKind::Cast(operand)) = kind else {
                return None;
            };
            let to_constant = self
                .pointee(self.tast[id].ty)
                .is_some_and(|to| self.types.object_quals(to).has(Qualifiers::CONST));
            match kind {
                ExprKind::Convert { kind: Conversion::Lvalue, .. } => self.variable_around(operand),
                _ => self.variable_behind(if to_constant { operand } else { return None }),
            }
        };
        self.expressions().filter_map(is_read).collect()
    }

    /// The variables with static storage that it mentions other than to read them.
    pub fn changing_variables(&self, linker: &Linker) -> Vec<Definition> {
        let read = self.mentions_that_only_read();
        let mut changing = Vec::new();
        for (id, kind) in self.expressions() {
            if let ExprKind::Decl(decl) = kind
                && self.tast[decl].kind == DeclKind::Object
                && self.tast[decl].duration != StorageDuration::Automatic
                && !read.contains(&id)
                && !self.is_constant(DeclRef(decl))
                && let Linked::Defined(variable) = self.link(linker, decl)
            {
                changing.push(variable);
            }
        }
        changing
    }
}
