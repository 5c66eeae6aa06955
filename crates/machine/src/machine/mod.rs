//! Runs one path. There is one [`Machine::step`]: search, replay, random testing and the debugger
//! all call it.
//!
//! The public methods are also what library models are written with. They take and give [`Value`]s,
//! and cost little while those are concrete:
//!
//! - `decide`: forks, assumptions, concrete values of symbols
//! - `inputs`: inputs and unknown values
//! - `arithmetic`: operators, and the way between values and terms
//! - `objects`: allocation, lifetimes, slots and array elements
//! - `access`: checked reads and writes through pointers
//! - `contents`: unchecked reads and writes at offsets
//! - `explain`: faults as violations

mod accept;
mod access;
mod address;
mod arithmetic;
mod assemble;
mod calls;
mod concrete;
mod contents;
mod decide;
mod explain;
mod inputs;
mod leaks;
mod links;
mod lookup;
mod objects;
mod pool;
mod stack_use;
mod step;
mod subobjects;

pub(crate) use accept::{Accepted, Defect};
pub(crate) use address::FIRST_ADDRESS;
pub(crate) use concrete::{BranchObserver, Operands};
pub use inputs::{Given, Input, Oracle};
pub(crate) use inputs::{LENGTH, Numbering, SUMMARY_SYMBOL, SymbolRole};
pub(crate) use pool::Pool;
pub use step::Pause;

use crate::{
    Checks, Language, Leaks, Loaded, Program, Reason, Rules, Site, State, Step, ViolationKind,
    Work, state::Drift,
};
use allpaths_ir::{Instr, Location, ObjectId};
use allpaths_smt::{Solver, Terms};
use smallvec::SmallVec;
use std::{
    collections::BTreeSet,
    mem::take,
    rc::Rc,
    sync::{Arc, atomic::AtomicBool},
};

pub struct Machine<'l> {
    pub language: &'l dyn Language,
    pub rules: Rules,
    /// In bytes. `None` if the stack is not checked.
    pub(crate) stack_limit: Option<u32>,
    pub(crate) accepted: Accepted,
    /// The assumptions at which a path has ended.
    pub(crate) blocking_assumptions: BTreeSet<Site>,
    pub program: Program,
    pub terms: Terms,
    pub solver: Solver,
    /// The path that is running.
    pub state: Box<State>,
    /// Paths that split off it. Whoever drives the machine takes them.
    pub forks: Vec<Box<State>>,
    /// Where a path went on with part of its executions only. Whoever drives the machine must not
    /// claim a proof.
    pub gaps: Vec<(Reason, Site)>,
    /// What a proof has to take for granted, as sentences for the report.
    pub assumptions: BTreeSet<String>,
    /// Collects what the program prints, if anyone wants it.
    pub output: Option<Vec<u8>>,
    /// Gives concrete inputs. Without one they are symbols.
    pub oracle: Option<Box<dyn Oracle>>,
    /// Collects the inputs as they are read, if anyone wants them.
    pub inputs_read: Option<Vec<Input>>,
    /// The off switch of the loop that runs concrete instructions.
    pub has_fast_path: bool,
    /// Whether the engine is asking if any input can lead out of a loop. A clock should then have
    /// no last value, or a run that starts there would seem to hang.
    pub is_probing: bool,
    /// Whether models may approximate.
    pub(crate) is_coarse: bool,
    /// That of the running attempt.
    pub(crate) pool: Pool,
    pub(crate) own_work: Work,
    pub(crate) numbering: Numbering,
    pub(crate) interrupt: Arc<AtomicBool>,
    /// What the running read has found in the sources of copies.
    copied_reads: lookup::CopiedReads,
    pub(crate) trial: Option<Box<crate::sketch::Trial>>,
    hot_loops: concrete::HotLoops,
    pub(crate) current: Current,
    spare_states: Vec<Box<State>>,
}

/// What the running instruction has done so far. A fork must undo it, since it runs the instruction
/// again.
#[derive(Default)]
pub(crate) struct Current {
    site: Option<Site>,
    inputs_before: u32,
    unknowns_before: u32,
    has_written: bool,
    allocated: SmallVec<[ObjectId; 4]>,
}

impl<'l> Machine<'l> {
    /// A machine at the program's entry. Long operations give up once `interrupt` is set.
    pub fn new(
        language: &'l dyn Language,
        checks: &Checks,
        interrupt: Arc<AtomicBool>,
    ) -> Step<Machine<'l>> {
        let mut solver = Solver::default();
        solver.set_interrupt(interrupt.clone());
        let mut rules = language.rules();
        rules.reports_hangs &= checks.is_on(ViolationKind::HANG);
        if !checks.is_on(ViolationKind::LEAK) {
            rules.leaks = Leaks::Ignored;
        }
        let checks_stack = checks.is_on(ViolationKind::STACK_OVERFLOW) && !language.has_own_rules();
        let mut machine = Machine {
            language,
            rules,
            stack_limit: checks_stack
                .then(|| checks.stack_size.unwrap_or_else(|| language.usual_stack_size())),
            accepted: Accepted::new(checks.clone()),
            blocking_assumptions: BTreeSet::new(),
            program: Program::default(),
            terms: Terms::default(),
            solver,
            state: Box::default(),
            forks: Vec::new(),
            gaps: Vec::new(),
            assumptions: BTreeSet::new(),
            output: None,
            oracle: None,
            inputs_read: None,
            has_fast_path: true,
            is_probing: false,
            is_coarse: false,
            pool: Pool::default(),
            own_work: Work::default(),
            numbering: Numbering::Plain,
            interrupt,
            copied_reads: Default::default(),
            trial: None,
            hot_loops: Default::default(),
            current: Current::default(),
            spare_states: Vec::new(),
        };
        machine.program.lower(language, language.entry())?;
        machine.state = machine.initial_state();
        Ok(machine)
    }

    pub fn initial_state(&self) -> Box<State> {
        let (mut state, entry) = (Box::<State>::default(), self.language.entry());
        state.stack.push(entry, self.program.function(entry), 0, None);
        state
    }

    /// Whether inputs are concrete, as in a replay. The program must behave the same either way.
    pub fn is_concrete(&self) -> bool {
        self.oracle.is_some()
    }

    /// Asks whether a model may answer with an unknown value under true facts, where the exact
    /// answer is costly.
    ///
    /// Ask only when that would help. If a violation on such a path does not replay, the search
    /// starts again and the answer is no, as it always is in a concrete run.
    pub fn may_approximate(&mut self) -> bool {
        let may = self.is_coarse
            && !self.is_concrete()
            && self.state.history.drift.rounds < Drift::MOST_APPROXIMATE;
        self.state.history.is_approximate |= may;
        self.state.history.stretch.has_approximated |= may && self.is_in_starting_loop();
        may
    }

    /// Bounds a query, in conflicts. Building a circuit takes time too, so its size is bounded in
    /// step.
    pub(crate) fn set_solver_effort(&mut self, conflicts: u32) {
        self.solver.set_effort(conflicts);
        self.solver.set_gate_limit(100 * u64::from(conflicts));
    }

    pub(crate) fn with_solver_effort_up_to<T>(
        &mut self,
        conflicts: u32,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.solver.effort();
        self.set_solver_effort(before.min(conflicts));
        let result = work(self);
        self.set_solver_effort(before);
        result
    }

    /// All that this machine has done so far.
    pub(crate) fn work(&self) -> Work {
        self.own_work + Work::solver(self.solver.work())
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(std::sync::atomic::Ordering::Relaxed)
    }

    pub fn function(&self) -> &Rc<Loaded> {
        self.program.function(self.state.stack.top().function)
    }

    /// The instruction that the user's code is at: the innermost one outside the library.
    pub fn user_site(&self) -> Site {
        self.program.user_site(&self.state.stack)
    }

    /// The same for the instruction that has just forked.
    pub(crate) fn fork_site(&self) -> Site {
        if self.function().is_library {
            self.user_site()
        } else {
            self.current.site.unwrap_or(self.user_site())
        }
    }

    /// Whether the last instruction was a model that changed an older object.
    pub(crate) fn model_has_written(&self) -> bool {
        let is_call = |site: Site| {
            matches!(self.program.function(site.function).code[site.pc.index()], Instr::Call { .. })
        };
        self.current.has_written && self.current.site.is_some_and(is_call)
    }

    /// Where the last instruction lay in its function.
    pub(crate) fn fork_site_pc(&self) -> allpaths_ir::Pc {
        self.current.site.map_or(allpaths_ir::Pc(0), |site| site.pc)
    }

    pub fn user_location(&self) -> Location {
        self.program.location(self.user_site())
    }

    /// Lists something that the verdict rests on.
    pub fn note_assumption(&mut self, sentence: &str) {
        if !self.assumptions.contains(sentence) {
            self.assumptions.insert(sentence.to_owned());
        }
    }

    /// Appends to the program's standard output. A model need not format anything while `output` is
    /// `None`.
    pub fn print(&mut self, bytes: &[u8]) {
        if let Some(output) = &mut self.output {
            output.extend_from_slice(bytes);
        }
    }

    /// Makes another path the running one for a moment.
    pub fn with_state<T>(
        &mut self,
        state: &mut Box<State>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        std::mem::swap(&mut self.state, state);
        let result = work(self);
        std::mem::swap(&mut self.state, state);
        result
    }

    /// Follows other paths symbolically for a moment, with no search for hangs, and leaves all else
    /// as it was.
    pub(crate) fn on_the_side<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let paths = (
            take(&mut self.state),
            take(&mut self.forks),
            take(&mut self.gaps),
            take(&mut self.current),
        );
        let run = (
            self.oracle.take(),
            self.inputs_read.take(),
            self.output.take(),
            self.is_coarse,
            self.rules,
        );
        (self.rules.reports_hangs, self.is_probing) = (false, true);
        // Summaries compare paths, so the same symbol must not have another width on another path.
        let numbering = std::mem::replace(&mut self.numbering, Numbering::Sorted);
        let result = work(self);
        (self.is_probing, self.numbering) = (false, numbering);
        (self.state, self.forks, self.gaps, self.current) = paths;
        (self.oracle, self.inputs_read, self.output, self.is_coarse, self.rules) = run;
        result
    }

    /// Keeps a finished path's buffers for a later fork.
    pub(crate) fn recycle(&mut self, state: Box<State>) {
        if self.spare_states.len() < 64 {
            self.spare_states.push(state);
        }
    }

    /// Copies the running path into `forks`.
    pub(crate) fn fork(&mut self) -> &mut State {
        self.own_work += Work::FORK;
        self.state.stack.share();
        self.state.history.branches += 1;
        self.state.history.heads.disturb();
        let mut fork = self.spare_states.pop().unwrap_or_default();
        State::clone_from(&mut fork, &self.state);
        self.forks.push_mut(fork)
    }
}
