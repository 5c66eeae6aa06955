//! Tells whose fault a failure is, where allpaths stands in for the entry's caller.

use crate::{
    client::Stated,
    ids::{Callable, Definition, Word},
    models::{earlier_call, guess_of, raise_guess},
    program::Program,
};
use allpaths_ir::FunctionId;
use allpaths_machine::{Machine, Standing, State, Step, Stop, Violation, ViolationKind};

impl Program {
    pub(crate) fn standing_of(&self, state: &State) -> Standing {
        if earlier_call(&self.linker, state).is_some_and(|it| self.listed.contains(&it)) {
            return Standing::Elsewhere;
        }
        guess_of(&self.linker, state).map_or(Standing::Real, Standing::Guessed)
    }

    /// Turns a violation into a rejection or a precondition, if the code says that it is the
    /// caller's.
    pub(crate) fn blame(&self, machine: &mut Machine, stop: Stop) -> Box<Stop> {
        match stop {
            Stop::Violation(violation)
                if !self.linker.starts_program() && self.linker.policy.checks_all =>
            {
                self.blame_caller(machine, violation).map_or_else(|stop| stop, Into::into)
            }
            other => other.into(),
        }
    }

    fn blame_caller(&self, machine: &mut Machine, violation: Violation) -> Step<Violation> {
        use ViolationKind as Kind;
        let (linker, site) = (&self.linker, machine.user_site());
        let Some(function) = self
            .user_function(site.function)
            .filter(|_| linker.current_contract().is_none() && !linker.has_x_file())
        else {
            return Ok(violation);
        };
        let at = machine.program.location(site);
        let is_assertion = matches!(violation.kind, Kind::ASSERTION | Kind::ABORT);
        let is_address =
            matches!(violation.kind, Kind::INVALID_POINTER | Kind::NULL_DEREF | Kind::MISALIGNED);
        let may_be_stated = is_assertion || violation.kind == Kind::OVERFLOW;
        let stated = match self.callers_below_client(&machine.state, site.function).as_deref() {
            Some([]) if !is_assertion && self.api().trusts_its_caller(linker, function) => {
                Some(Stated::Precondition)
            }
            Some([]) if may_be_stated => self.api().stated_by(linker, function, at),
            Some(callers) if may_be_stated => {
                (self.api().rejects_what_is_passed_on(linker, function, at, callers))
                    .then_some(Stated::Precondition)
            }
            _ => None,
        };
        let clause = match stated {
            Some(Stated::Rejection) if is_assertion => {
                return Ok(Violation { kind: Kind::REJECTION, ..violation });
            }
            Some(Stated::Precondition) => "the caller has not seen to what is asserted",
            _ if is_assertion && Word::HasHugeSize.is_raised(linker, machine)? => {
                "a size is larger than any memory"
            }
            _ if is_address && self.api().makes_up_address(linker, function, at) => {
                "no memory lies at a number that is used as an address"
            }
            _ => return Ok(violation),
        };
        // No rightful caller goes on from there.
        if !is_address && earlier_call(linker, &machine.state).is_some() {
            return Err(Stop::Infeasible.into());
        }
        raise_guess(linker, machine, &clause.into())?;
        Ok(violation)
    }

    fn user_function(&self, id: FunctionId) -> Option<Definition> {
        match self.linker.functions.get(id.index())? {
            Callable::Defined(function) | Callable::Wary(function) => Some(*function),
            _ => None,
        }
    }

    /// The functions between the innermost call of this one and the start-up code, if they are all
    /// the user's.
    fn callers_below_client(&self, state: &State, function: FunctionId) -> Option<Vec<Definition>> {
        let frames = state.stack.frames().map(|(frame, _)| frame.function);
        let is_client = |id: &FunctionId| {
            matches!(
                self.linker.functions.get(id.index()),
                Some(
                    Callable::Start(_)
                        | Callable::EarlierCall { .. }
                        | Callable::Construction { .. }
                )
            )
        };
        let callers =
            frames.skip_while(|it| *it != function).skip(1).take_while(|it| !is_client(it));
        callers.map(|it| self.user_function(it)).collect()
    }
}
