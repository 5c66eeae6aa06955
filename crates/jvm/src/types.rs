//! Source types, for showing variables and objects.

use crate::{
    classes::{ASSERTIONS_DISABLED, Field},
    descriptor::{self, Name, REFERENCE},
    globals::STATICS_PREFIX,
    ids::TypeKey,
    program::Program,
};
use allpaths_ir::{Shape, Type, TypeId};

impl Program {
    pub(crate) fn type_id(&self, key: TypeKey) -> TypeId {
        TypeId::at(self.types.intern(key))
    }

    pub(crate) fn type_of(&self, key: TypeKey) -> Type {
        let (class, size, shape) = match key {
            TypeKey::Variable(descriptor) => {
                let class = descriptor::class_name(descriptor);
                match descriptor::primitive(descriptor) {
                    Some(found) => (
                        class,
                        descriptor::element_width(descriptor).bytes(),
                        Shape::Scalar(found.scalar),
                    ),
                    None => {
                        let contents = self.type_id(TypeKey::Contents(self.classes.id(class)));
                        (class, REFERENCE.bytes(), Shape::Pointer(contents))
                    }
                }
            }
            TypeKey::Contents(id) => {
                (self.classes.name(id), 0, self.contents(self.classes.name(id)))
            }
        };
        let name = descriptor::source_name(class);
        let name =
            name.strip_prefix("java.lang.").filter(|simple| !simple.contains('.')).unwrap_or(&name);
        Type { name: name.into(), size: size.into(), shape }
    }

    fn contents(&self, name: Name) -> Shape {
        if let Some(component) = name.strip_prefix('[') {
            return Shape::Array {
                element: self.type_id(TypeKey::Variable(component)),
                length: None,
            };
        }
        let owner = name.strip_prefix(STATICS_PREFIX);
        let Ok(class) = self.classes.named(owner.unwrap_or(name)) else { return Shape::Opaque };
        let mut fields: Vec<&Field> = match owner {
            Some(_) => class.fields.iter().filter(|field| field.is_static()).collect(),
            None => class
                .lineage()
                .flat_map(|class| &class.fields)
                .filter(|field| !field.is_static())
                .collect(),
        };
        fields.retain(|field| field.member.name != ASSERTIONS_DISABLED);
        fields.sort_by_key(|field| field.slot);
        let describe = |field: &Field| allpaths_ir::Field {
            name: field.member.name.into(),
            ty: self.type_id(TypeKey::Variable(field.member.descriptor)),
            offset: field.slot.into(),
            bits: None,
        };
        Shape::Record(fields.into_iter().map(describe).collect())
    }
}
