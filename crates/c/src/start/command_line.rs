//! The arguments of `main`. `models::command_line` makes their strings on demand.

use crate::{
    draft::Draft,
    ids::{Class, Definition, List, Native, Word},
    tree::{Expr, Repr},
};
use allpaths_ir::Width;

impl Draft<'_> {
    /// The arguments of `main`. What it never mentions is no input, and under SV-COMP's rules
    /// nothing is.
    pub(super) fn command_line(&mut self, code: &mut Vec<Expr>, main: Definition) -> Vec<Expr> {
        let (unit, pointer, checks_all) =
            (self.linker.unit(main.unit), self.pointer(), self.linker.policy.checks_all);
        let is_input: Vec<_> =
            unit.parameters(main.decl).map(|it| checks_all && unit.is_mentioned(it)).collect();
        if is_input.is_empty() {
            return Vec::new();
        }
        let mut arguments = if is_input.iter().take(2).any(|it| *it) {
            self.open_list(code, List::Arguments).into()
        } else {
            vec![Repr::INT.constant(1), self.name_alone(code)]
        };
        arguments.push(match is_input.get(2) {
            Some(true) => self.open_list(code, List::Environment)[1].clone(),
            _ => arguments[1].clone().offset_by(pointer.size()),
        });
        arguments
    }

    /// The number of strings, and the vector.
    fn open_list(&mut self, code: &mut Vec<Expr>, list: List) -> [Expr; 2] {
        let count = self.native(Native::OpenList(list), Vec::new(), Repr::INT);
        let (count, vector) =
            (self.keep(code, count), self.address_of_word(Word::Vector(list)).load(self.pointer()));
        [count, self.keep(code, vector)]
    }

    /// A vector with the name `program`, and two null pointers.
    pub(super) fn name_alone(&mut self, code: &mut Vec<Expr>) -> Expr {
        let size = 3 * self.pointer().size();
        let vector = self.temporary(Repr::Aggregate(size));
        let vector = self.address_of(vector);
        let name = self.lend(code, Class::Library("argv[0]".into()), self.size().constant(8));
        code.push(
            name.clone().store(
                Repr::unsigned(Width::W64).constant(u64::from_le_bytes(*b"program\0").into()),
            ),
        );
        code.extend([
            self.fill(vector.clone(), Repr::BYTE.constant(0), size),
            vector.clone().store(name),
        ]);
        vector
    }
}
