//! Splits code into basic blocks, so that analyses keep a set for each block and not for each
//! instruction.

use crate::{Function, Pc, facts::Blocks};

impl Blocks {
    pub fn of(function: &Function) -> Blocks {
        let mut is_start = vec![false; function.code.len() + 1];
        is_start[0] = true;
        for pc in function.pcs() {
            let mut ends_block = !function.code[pc.index()].falls_through();
            function.jumps_of(pc, |target| {
                is_start[target.index()] = true;
                ends_block = true;
            });
            is_start[pc.index() + 1] |= ends_block;
        }
        for handler in &function.handlers {
            for pc in [handler.covers.start, handler.covers.end, handler.target] {
                is_start[pc.index()] = true;
            }
        }
        let (mut starts, mut block_of) = (Vec::new(), Vec::with_capacity(function.code.len()));
        for pc in function.pcs() {
            if is_start[pc.index()] {
                starts.push(pc);
            }
            block_of.push(starts.len() as u32 - 1);
        }
        starts.push(Pc::at(function.code.len()));
        Blocks { starts, block_of }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn containing(&self, pc: Pc) -> usize {
        self.block_of[pc.index()] as usize
    }

    pub fn pcs(&self, block: usize) -> impl DoubleEndedIterator<Item = Pc> + use<> {
        (self.starts[block].0..self.starts[block + 1].0).map(Pc)
    }

    pub fn last(&self, block: usize) -> Pc {
        Pc(self.starts[block + 1].0 - 1)
    }
}
