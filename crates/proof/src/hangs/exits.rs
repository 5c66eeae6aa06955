//! The ways out of a loop, as its code and that of the user's functions which it calls show them.
//!
//! An event loop often guards against what cannot happen, with `exit(1)`, `return -1` or a `throw`.
//! It is no hang when those never fire, so they are kept apart from the regular ways out. A failed
//! assertion is no way out at all.

use crate::limits::MOST_CALLEES;
use allpaths_ir::{CallSite, Callee, ClassId, Function, FunctionId, Instr, Operand, Pc};
use allpaths_machine::{ActiveLoop, Contact, Loaded, Machine, Stack};
use rustc_hash::FxHashSet;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    Error,
    Regular,
}

pub struct Exits {
    /// For each instruction of the function, whether it is in the loop and can lead back to the
    /// head.
    body: Vec<bool>,
    /// Each with the instruction that takes it.
    ways: Vec<(Pc, Way)>,
    /// Whether this is the loop that `main` is written to end in.
    pub ends_main: bool,
}

impl Exits {
    /// `stack` is that of a path inside the loop.
    pub fn of(machine: &Machine, stack: &Stack, looping: ActiveLoop) -> Exits {
        let function = machine.program.function(looping.head.function);
        let mut finder = Finder {
            machine,
            stack,
            looping,
            function,
            body: Vec::new(),
            searched: Default::default(),
        };
        finder.body = finder.body();
        let mut ways = Vec::new();
        for pc in (0..function.code.len()).map(Pc::at) {
            if finder.body[pc.index()] {
                ways.extend(finder.way_out_at(pc).map(|way| (pc, way)));
            }
        }
        Exits { ends_main: finder.ends_main(), body: finder.body, ways }
    }

    pub fn is_empty(&self) -> bool {
        self.ways.is_empty()
    }

    pub fn is_in_body(&self, pc: Pc) -> bool {
        self.body[pc.index()]
    }

    /// For a loop that reads input: whether it is written to do so for ever.
    pub fn is_event_loop(&self) -> bool {
        !self.has_way_out(true, &FxHashSet::default())
    }

    /// Whether the loop is written to be left, other than where it is when a request fails.
    pub fn has_way_out(&self, reads_input: bool, taken_on_failure: &FxHashSet<Pc>) -> bool {
        self.ways.iter().any(|(pc, way)| {
            (*way == Way::Regular || !reads_input) && !taken_on_failure.contains(pc)
        })
    }
}

struct Finder<'a, 'l> {
    machine: &'a Machine<'l>,
    stack: &'a Stack,
    looping: ActiveLoop,
    function: &'a Loaded,
    body: Vec<bool>,
    searched: FxHashSet<FunctionId>,
}

impl Finder<'_, '_> {
    fn body(&self) -> Vec<bool> {
        let (function, extent) =
            (self.function, self.function.extent_of_loop(self.looping.head.pc));
        let mut body = vec![false; function.code.len()];
        body[self.looping.head.pc.index()] = true;
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for pc in (extent.start().index()..=extent.end().index()).rev().map(Pc::at) {
                let mut leads_back =
                    function.handlers_of(pc).any(|handler| body[handler.target.index()]);
                if !self.ends_program(function, pc) {
                    function.successors_of(pc, |next| leads_back |= body[next.index()]);
                }
                has_grown |= leads_back && !std::mem::replace(&mut body[pc.index()], true);
            }
        }
        body
    }

    fn ends_program(&self, function: &Function, pc: Pc) -> bool {
        call_at(function, pc)
            .is_some_and(|call| self.machine.language.contact(call.callee) == Some(Contact::Exit))
    }

    fn way_out_at(&mut self, pc: Pc) -> Option<Way> {
        let mut targets = Vec::new();
        self.function
            .successors_of(pc, |next| targets.extend((!self.body[next.index()]).then_some(next)));
        let by_branch = targets.into_iter().filter_map(|target| self.way_through(pc, target)).max();
        by_branch.max(self.way_by_call(self.function, pc))
    }

    /// What kind of way out a branch is, from where it leads.
    fn way_through(&mut self, branch: Pc, target: Pc) -> Option<Way> {
        let (function, head) = (self.function, self.looping.head.pc);
        let extent = function.extent_of_loop(head);
        let is_condition = !matches!(function.code[branch.index()], Instr::Switch { .. })
            && function.locations[branch.index()].line == function.locations[head.index()].line
            && !extent.contains(&target);
        let (mut best, mut seen, mut pending) = (None, FxHashSet::default(), vec![target]);
        while let Some(pc) = pending.pop() {
            let instr = function.code[pc.index()];
            if !seen.insert(pc) || self.machine.language.is_assertion(instr) {
                continue;
            }
            let way = match instr {
                Instr::Return { value } if extent.contains(&pc) && self.is_error_code(value) => {
                    Some(Way::Error)
                }
                Instr::Return { .. } | Instr::LoopHead { .. } => Some(Way::Regular),
                Instr::Throw { exception } if self.is_caught(function, pc, exception) => {
                    Some(Way::Regular)
                }
                Instr::Throw { .. } => Some(Way::Error),
                _ if self.ends_program(function, pc) => self.way_by_call(function, pc),
                _ => {
                    function.successors_of(pc, |next| pending.push(next));
                    continue;
                }
            };
            best = best.max(way);
        }
        // The loop's own condition is regular whatever follows, unless javac has joined an `assert`
        // to the loop's end.
        let is_assertion = self.machine.language.is_assertion(function.code[target.index()])
            && !matches!(function.code[extent.end().index()], Instr::Jump { .. });
        if is_condition && !is_assertion { Some(Way::Regular) } else { best }
    }

    fn is_error_code(&self, value: Option<Operand>) -> bool {
        let code = value.and_then(|value| constant(self.function, value));
        code.is_some_and(|code| code < 0 || (code > 0 && is_main(self.function)))
    }

    /// The best way out that a call has: it is `exit`, or a function of the user's that can exit or
    /// throw.
    fn way_by_call(&mut self, caller: &Loaded, pc: Pc) -> Option<Way> {
        let Instr::Call { site } = caller.code[pc.index()] else { return None };
        let call = &caller.calls[site.index()];
        if self.ends_program(caller, pc) {
            // Without a status it is `abort`, which is a finding of its own.
            let is_failure =
                constant(caller, *call.arguments.last()?).is_some_and(|status| status != 0);
            return Some(if is_failure { Way::Error } else { Way::Regular });
        }
        let id = match call.callee {
            Callee::Function(id) => id,
            Callee::Virtual(_) => caller.last_target(site)?.1,
            Callee::Native(_) => return None,
        };
        if !self.machine.language.is_users(id)
            || self.searched.len() >= MOST_CALLEES
            || !self.searched.insert(id)
        {
            return None;
        }
        let callee = self.lowered(id)?;
        let ways =
            (0..callee.code.len()).map(Pc::at).filter_map(|pc| match callee.code[pc.index()] {
                Instr::Throw { exception } => {
                    self.is_caught(&callee, pc, exception).then_some(Way::Error)
                }
                _ => self.way_by_call(&callee, pc),
            });
        ways.max()
    }

    /// Leaves the program's own table alone, where a function that is lowered counts as called.
    fn lowered(&self, id: FunctionId) -> Option<Rc<Loaded>> {
        self.machine
            .program
            .lowered(id)
            .cloned()
            .or_else(|| self.machine.language.function(id).ok().map(Loaded::new).map(Rc::new))
    }

    /// Whether a handler outside the loop takes what this instruction throws.
    fn is_caught(&self, thrower: &Function, pc: Pc, exception: Operand) -> bool {
        let class = class_made_before(thrower, pc, exception);
        let below = self.stack.frames().skip(self.stack.depth() - self.looping.depth as usize + 1);
        let own = self
            .function
            .handlers_at(self.looping.head.pc)
            .filter(|handler| !self.body[handler.target.index()]);
        let mut handlers = own.chain(below.flat_map(|(frame, _)| {
            self.machine.program.function(frame.function).handlers_at(frame.pc)
        }));
        // A handler for everything is `setjmp` where the class is not known, and else a `finally`.
        handlers.any(|handler| match (class, handler.catches) {
            (Some(class), Some(catches)) => {
                self.machine.language.is_subclass(class, catches).unwrap_or(false)
            }
            (class, catches) => class.is_none() && catches.is_none(),
        })
    }

    /// The loop is the last thing in `main`, or is empty and the last thing in what `main` calls
    /// last.
    fn ends_main(&self) -> bool {
        let head = self.looping.head.pc;
        if !self.function.loops.iter().any(|looping| looping.head == head && looping.is_last) {
            return false;
        }
        let mut in_body =
            self.function.code.iter().zip(&self.body).filter(|(_, is_in_body)| **is_in_body);
        let is_idle = in_body.all(|(instr, _)| {
            matches!(instr, Instr::LoopHead { .. } | Instr::Jump { .. } | Instr::Nop)
        });
        let callers =
            self.stack.frames().skip(self.stack.depth() - self.looping.depth as usize + 1);
        let mut callers =
            callers.map(|(frame, _)| (self.machine.program.function(frame.function), frame.pc));
        is_main(self.function)
            || (is_idle
                && callers
                    .find(|(caller, pc)| is_main(caller) || !caller.ends_with_call(*pc))
                    .is_some_and(|(caller, pc)| caller.ends_with_call(pc)))
    }
}

fn is_main(function: &Function) -> bool {
    !function.is_library && function.name.rsplit('.').next() == Some("main")
}

fn call_at(function: &Function, pc: Pc) -> Option<&CallSite> {
    if let Instr::Call { site } = function.code[pc.index()] {
        Some(&function.calls[site.index()])
    } else {
        None
    }
}

fn constant(function: &Function, operand: Operand) -> Option<i64> {
    function.constants.get(operand.index()).filter(|_| operand.is_constant())?.as_signed()
}

fn class_made_before(function: &Function, pc: Pc, object: Operand) -> Option<ClassId> {
    function.code[..pc.index()].iter().rev().find_map(|instr| match *instr {
        Instr::New { dst, class } if object.reg() == Some(dst) => Some(class),
        _ => None,
    })
}
