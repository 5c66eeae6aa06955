//! The initial contents of a variable with static storage (C17 6.7.9p4, p10).

use super::Linker;
use crate::{
    syntax::{DeclRef, OUTER_LABEL, Translated, Unit, Unsupported, unsupported},
    tree::{Node, Repr},
};
use allpaths_ir::ObjectId;
use rucc_sema::{Base, Const, Conversion, DeclId, Eval, ExprId, ExprKind, InitEntry, LabelId};
use rucc_types::TypeKind;
use rustc_hash::FxHashMap;

const LARGEST_IMAGE: u64 = 1 << 28;

#[derive(Default)]
pub struct Image {
    pub size: u64,
    /// The first bytes. The others are zero.
    pub bytes: Vec<u8>,
    /// Where each pointer is, its object, and its offset into that.
    pub pointers: Vec<(u64, ObjectId, u64)>,
    /// For a pointer into an inner array, by where it is: the offset and the size of that array.
    pub windows: FxHashMap<u64, [u64; 2]>,
}

impl Image {
    fn write(&mut self, offset: u64, bytes: &[u8]) {
        let range = offset..offset + bytes.len() as u64;
        if self.bytes.len() < range.end as usize {
            self.bytes.resize(range.end as usize, 0);
        } else {
            self.pointers.retain(|pointer| !range.contains(&pointer.0));
            self.windows.remove(&offset);
        }
        self.bytes[range.start as usize..range.end as usize].copy_from_slice(bytes);
    }

    fn write_bits(&mut self, first: u64, count: u32, value: u128) {
        self.bytes.resize(self.bytes.len().max((first + u64::from(count)).div_ceil(8) as usize), 0);
        for (index, at) in (first..).take(count as usize).enumerate() {
            let byte = &mut self.bytes[(at / 8) as usize];
            *byte = *byte & !(1 << (at % 8)) | ((value >> index & 1) as u8) << (at % 8);
        }
    }
}

impl Unit {
    /// The value of GNU's `&&label`: a number that only a computed `goto` understands.
    pub fn label_address(&self, label: LabelId) -> Translated<u128> {
        match self.tast[label].stmt {
            Some(_) => Ok(label.index() as u128 + 1),
            None => unsupported(OUTER_LABEL),
        }
    }

    /// Fails with the name of what is not supported.
    pub fn image(&self, linker: &Linker, DeclRef(variable): DeclRef) -> Result<Image, String> {
        let decl = &self.tast[variable];
        let size = match self.kind(decl.ty) {
            // `int a[];` has one element (C17 6.9.2p5).
            TypeKind::Array { elem, .. } => self.size(decl.ty).or(self.size(elem)),
            _ => self.size(decl.ty),
        };
        let size = size.unwrap_or(0).max(self.tast.extent(variable));
        let mut image = Image { size, ..Image::default() };
        self.write_object(linker, &mut image, 0, variable).map_err(|Unsupported(what)| what)?;
        Ok(image)
    }

    fn write_object(
        &self,
        linker: &Linker,
        image: &mut Image,
        offset: u64,
        object: DeclId,
    ) -> Translated<()> {
        let entries = self.tast[object].init.map_or(&[][..], |list| &self.tast[list]);
        entries.iter().try_for_each(|entry| {
            self.write_entry(linker, image, InitEntry { offset: offset + entry.offset, ..*entry })
        })
    }

    fn write_entry(&self, linker: &Linker, image: &mut Image, entry: InitEntry) -> Translated<()> {
        let (offset, ty) = (entry.offset, self.tast[entry.value].ty);
        let size = self.size(ty).unwrap_or(0) as usize;
        if offset + size as u64 > LARGEST_IMAGE {
            return unsupported("an initialiser beyond the first 256 MB of a variable");
        }
        if entry.reverse {
            return unsupported("the `scalar_storage_order` attribute");
        }
        if matches!(
            self.kind(ty),
            TypeKind::Array { .. } | TypeKind::Record(_) | TypeKind::Vector { .. }
        ) {
            return self.write_aggregate(linker, image, offset, size, entry.value);
        }
        let Ok(constant) = Eval::new(&self.tast, &self.types, &self.target, &self.names)
            .objects(true)
            .initializer(entry.value)
        else {
            return unsupported("this initialiser");
        };
        let mut write = |offset, size: usize, bits: u128| {
            image.write(offset, &bits.to_le_bytes()[..size.min(16)])
        };
        let bits = match constant {
            Const::Complex { real, imag } => {
                write(offset + size as u64 / 2, size / 2, imag.to_bits());
                write(offset, size / 2, real.to_bits());
                return Ok(());
            }
            Const::ComplexInt { real, imag } => {
                write(offset + size as u64 / 2, size / 2, imag as u128);
                write(offset, size / 2, real as u128);
                return Ok(());
            }
            scalar => match self.scalar_constant(linker, scalar)? {
                Node::Global(object, further) => {
                    write(offset, size, 0);
                    image.pointers.push((offset, object, further));
                    image
                        .windows
                        .extend(self.constant_window(entry.value).map(|window| (offset, window)));
                    return Ok(());
                }
                Node::Constant(bits) => bits,
                _ => unreachable!("a constant is a number or an address"),
            },
        };
        if entry.is_bit_field() {
            image.write_bits(offset * 8 + u64::from(entry.bit_offset), entry.bit_width, bits);
        } else {
            write(offset, size, bits);
        }
        Ok(())
    }

    fn write_aggregate(
        &self,
        linker: &Linker,
        image: &mut Image,
        offset: u64,
        size: usize,
        value: ExprId,
    ) -> Translated<()> {
        match self.tast[value].kind {
            ExprKind::Str(literal) => {
                let bytes = self.tast[literal].bytes(&self.target);
                image.write(offset, &bytes[..size.min(bytes.len())]);
                Ok(())
            }
            ExprKind::Convert { kind: Conversion::Lvalue, operand } | ExprKind::Cast(operand) => {
                self.write_aggregate(linker, image, offset, size, operand)
            }
            ExprKind::CompoundLiteral(object) | ExprKind::Decl(object) => {
                image.write(offset, &vec![0; size]);
                self.write_object(linker, image, offset, object)
            }
            _ => unsupported("this initialiser"),
        }
    }

    /// A [`Node::Constant`] or a [`Node::Global`].
    pub fn scalar_constant(&self, linker: &Linker, constant: Const) -> Translated<Node> {
        Ok(match constant {
            Const::Int(number) => Node::Constant(number as u128),
            Const::Float(number) => Node::Constant(number.to_bits()),
            Const::Apart { to, from } => {
                Node::Constant(self.label_address(to)?.wrapping_sub(self.label_address(from)?))
            }
            Const::Address(address) => {
                let pointer = Repr::Pointer(linker.pointer_width);
                let base = match address.base {
                    Base::Decl(decl) => self.address_of_global(linker, decl),
                    Base::Str(literal) => self.address_of_literal(linker, literal),
                    Base::Label(label) => pointer.constant(self.label_address(label)?),
                    Base::Absolute => pointer.constant(0),
                };
                base.offset_by(address.offset as u64).node
            }
            Const::Complex { .. } | Const::ComplexInt { .. } => {
                return unsupported("a complex constant here");
            }
        })
    }
}
