//! Reads and writes of places.

use super::Lowering;
use crate::{
    ids::Native,
    tree::{Bits, Expr, LocalId, Place, Repr, Storage},
};
use allpaths_ir::{Conversion, InputInfo, InputSource, Instr, Operand, Width};

impl Lowering<'_> {
    pub(super) fn read(&mut self, place: &Place, repr: Repr, raw: bool) -> Operand {
        let (mark, width) = (self.temporaries_in_use, self.width(repr));
        let (pointer, offset, bits) = match place {
            Place::Local(local) if self.body.locals[local.0].storage == Storage::Register => {
                return self.read_register(*local, raw);
            }
            _ => self.locate(place),
        };
        let Some(bits) = bits else {
            let stored = Width::new(8 * width.bytes());
            let loaded =
                self.result(mark, |dst| Instr::Load { dst, width: stored, raw, pointer, offset });
            return self.resize(loaded, stored, width, false);
        };
        self.temporaries_in_use = mark;
        let (field, callee) =
            (self.temporary(), self.linker.native(Native::ReadBits { offset, bits }));
        self.builder.call(callee, &[pointer], Some(field));
        self.resize(field.into(), Width::new(bits.count), width, repr.is_signed())
    }

    fn read_register(&mut self, id: LocalId, raw: bool) -> Operand {
        self.check_not_clobbered(id);
        let (local, reg) = (&self.body.locals[id.0], self.homes[id.0]);
        if let (Some(variable), Some(scalar), true) =
            (&local.variable, local.repr.scalar(), local.is_doubtful && !raw)
        {
            let input = self.builder.input(InputInfo {
                name: variable.name.clone(),
                scalar,
                source: InputSource::Indeterminate,
            });
            self.emit(Instr::Use { reg, input });
        }
        reg.into()
    }

    /// Gives the value that the place then holds.
    pub(super) fn assign(&mut self, place: &Place, value: &Expr) -> Operand {
        let (pointer, offset, bits) = match place {
            Place::Local(local) if self.body.locals[local.0].storage == Storage::Register => {
                let (dst, src) = (self.homes[local.0], self.value(value));
                self.emit(Instr::Move { dst, src });
                self.note_change(*local);
                return dst.into();
            }
            _ => self.locate(place),
        };
        let (width, operand) = (self.width(value.repr), self.value(value));
        let Some(bits) = bits else {
            self.store(pointer, offset, width, operand);
            return operand;
        };
        let field = self.resize(operand, width, Width::new(bits.count), false);
        let callee = self.linker.native(Native::WriteBits { offset, bits });
        self.builder.call(callee, &[pointer, field], None);
        self.resize(field, Width::new(bits.count), width, value.repr.is_signed())
    }

    /// Writes whole bytes, so a `_Bool` fills one.
    pub(super) fn store(&mut self, pointer: Operand, offset: u32, width: Width, value: Operand) {
        let stored = Width::new(8 * width.bytes());
        let value = self.resize(value, width, stored, false);
        self.emit(Instr::Store { width: stored, pointer, offset, value });
    }

    fn locate(&mut self, place: &Place) -> (Operand, u32, Option<Bits>) {
        match place {
            Place::Local(local) => (self.homes[local.0].into(), 0, None),
            Place::Memory { address, offset, bits } => (self.value(address), *offset, *bits),
        }
    }

    fn resize(&mut self, src: Operand, from: Width, to: Width, signed: bool) -> Operand {
        if from == to {
            return src;
        }
        let conversion = Conversion::Resize { from, to, signed };
        self.result(self.temporaries_in_use, |dst| Instr::Convert { conversion, dst, src })
    }
}
