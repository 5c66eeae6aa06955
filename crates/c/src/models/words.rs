//! Reads and writes the library's state that is not in its C files.

use crate::{
    ids::{Global, Word},
    link::Linker,
};
use allpaths_ir::{CompareOp, Value};
use allpaths_machine::{Machine, Step};

impl Word {
    pub fn get(self, linker: &Linker, machine: &mut Machine) -> Step<Value> {
        let id = linker.global(Global::Word(self));
        machine.load(machine.pointer_to(id), machine.rules.pointer_width)
    }

    /// Whether it is not 0, which may fork the path.
    pub fn is_raised(self, linker: &Linker, machine: &mut Machine) -> Step<bool> {
        if !linker.globals.contains(&Global::Word(self)) {
            return Ok(false);
        }
        let value = self.get(linker, machine)?;
        machine.holds(CompareOp::Ne, value, Value::int(value.width(), 0))
    }

    pub fn set(self, linker: &Linker, machine: &mut Machine, value: Value) -> Step<()> {
        let id = linker.global(Global::Word(self));
        machine.store(machine.pointer_to(id), value)
    }
}
