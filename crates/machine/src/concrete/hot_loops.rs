//! Finds the loops that run long on concrete values, and runs them as compiled closures.
//!
//! A compiled loop works on a copy of the registers that it names. It stops at whatever it has no
//! closure for, a call for one, so it pays only because it is entered at a small share of the
//! heads.

use super::{
    chain::{Chain, Context, Slots},
    closures::Compiler,
    objects::Objects,
    operators::read_operand,
    page_cache::PageCache,
};
use crate::{Loaded, Site, State, local_program::LocalProgram, state::HeadFilter};
use allpaths_ir::{Function, FunctionId, Loop, Operand, Pc, Value, Width};
use rustc_hash::FxHashMap;

const HEADS_BETWEEN_TRIES: u32 = 16;
/// Compiling this many instructions costs about as much as the rounds between two tries.
const INSTRUCTIONS_PER_TRY: usize = 4;

#[derive(Default)]
pub(crate) struct HotLoops {
    /// By the head of the outermost loop.
    nests: FxHashMap<Site, Nest>,
    scratch: Option<Box<(Slots, PageCache)>>,
}

#[derive(Default)]
struct Nest {
    tries: usize,
    compiled: Option<Compiled>,
}

struct Compiled {
    start: Pc,
    /// For each instruction from `start` on, the chain that begins there.
    chains: Vec<Option<Chain>>,
    /// What each slot stands for.
    operands: Vec<Operand>,
}

impl HotLoops {
    #[inline(always)]
    pub fn is_due(heads: &HeadFilter) -> bool {
        heads.to_skip.is_multiple_of(HEADS_BETWEEN_TRIES)
    }

    /// Goes on from just after a loop head, if that loop is hot. Gives the fuel that is left.
    #[inline(never)]
    pub fn run(&mut self, program: &LocalProgram, state: &mut State, mut fuel: u64) -> u64 {
        let frame = *state.stack.top();
        let function: &Loaded = program.function(frame.function);
        let Some(outermost) =
            function.loops.iter().find(|around| (around.head..=around.end).contains(&frame.pc))
        else {
            return fuel;
        };
        let nest = self.nests.entry(Site { pc: outermost.head, ..frame.site() }).or_default();
        nest.tries += 1;
        if nest.tries * INSTRUCTIONS_PER_TRY <= outermost.end.index() - outermost.head.index() {
            return fuel;
        }
        let compiled =
            nest.compiled.get_or_insert_with(|| Compiled::new(frame.function, function, outermost));
        let (slots, pages) = &mut **self
            .scratch
            .get_or_insert_with(|| Box::new(([Value::int(Width::W1, 0); _], PageCache::default())));
        let registers = &mut state.stack.registers[frame.first_register as usize..];
        for (slot, operand) in slots.iter_mut().zip(&compiled.operands) {
            *slot = read_operand(function, registers, *operand);
        }
        let (objects, heads) = (Objects { program, heap: &mut state.heap }, state.history.heads);
        let mut context = Context { slots, pages, objects, heads, function };
        let pc = compiled.run(&mut context, frame.pc, &mut fuel);
        state.history.heads = context.heads;
        pages.clear();
        for (slot, operand) in slots.iter().zip(&compiled.operands) {
            operand.reg().into_iter().for_each(|reg| registers[reg.index()] = *slot);
        }
        state.stack.top_mut().pc = pc;
        fuel
    }
}

impl Compiled {
    fn new(id: FunctionId, function: &Function, nest: &Loop) -> Compiled {
        let mut compiler = Compiler::new(id, function);
        Compiled { start: nest.head, chains: compiler.chains(nest), operands: compiler.operands }
    }

    /// Gives the instruction that is to run next.
    fn run(&self, context: &mut Context, mut pc: Pc, fuel: &mut u64) -> Pc {
        let mut left = *fuel;
        while let Some(Some(chain)) = self.chains.get(pc.0.wrapping_sub(self.start.0) as usize)
            && left >= Compiler::LONGEST_CHAIN.into()
        {
            let exit = chain(context);
            (left, pc) = (left - u64::from(exit.steps), exit.next);
            if exit.steps == 0 {
                break;
            }
        }
        *fuel = left;
        pc
    }
}
