//! One class file, before parsing and after it.

use super::{LoadError, attributes::Attributes, pool};
use cafebabe::{
    ClassAccessFlags, FieldInfo, MethodInfo, attributes::AttributeInfo, descriptors::ClassName,
};
use std::sync::OnceLock;

/// The class file version of Java 25.
pub(super) const NEWEST_VERSION: u16 = 69;
/// A class file's major version, less this, is its Java release.
pub(super) const VERSION_OFFSET: u16 = 44;

/// A class file that has not been parsed.
#[derive(Clone)]
pub(super) struct Found {
    pub(super) bytes: &'static [u8],
    /// Where it came from, for messages.
    pub(super) place: String,
}

impl Found {
    pub(super) fn parse(&self) -> Result<ClassFile, LoadError> {
        let error = |cause| LoadError::File { place: self.place.clone(), cause };
        if let [0xCA, 0xFE, 0xBA, 0xBE, _, _, high, low, ..] = *self.bytes
            && let version = u16::from_be_bytes([high, low])
            && version > NEWEST_VERSION
        {
            let (release, newest) = (version - VERSION_OFFSET, NEWEST_VERSION - VERSION_OFFSET);
            return Err(error(format!(
                "a class file of Java {release}; the newest supported is Java {newest}"
            )));
        }
        let again = |cause| {
            cafebabe::parse_class(pool::disguise_enum_labels(self.bytes).ok_or(cause)?.leak())
        };
        let file = cafebabe::parse_class(self.bytes)
            .or_else(again)
            .map_err(|cause| error(format!("malformed class file: {cause}")))?;
        Ok(ClassFile {
            access_flags: file.access_flags,
            this_class: file.this_class,
            super_class: file.super_class,
            interfaces: file.interfaces,
            fields: file.fields,
            methods: file.methods,
            attributes: file.attributes,
            bytes: self.bytes,
            unparsed: OnceLock::new(),
        })
    }
}

/// The parser's result without its constant pool, which threads cannot share. Every reference to
/// the pool has been resolved.
pub(crate) struct ClassFile {
    pub access_flags: ClassAccessFlags,
    pub this_class: ClassName<'static>,
    pub super_class: Option<ClassName<'static>>,
    pub interfaces: Vec<ClassName<'static>>,
    pub fields: Vec<FieldInfo<'static>>,
    pub methods: Vec<MethodInfo<'static>>,
    pub attributes: Vec<AttributeInfo<'static>>,
    bytes: &'static [u8],
    unparsed: OnceLock<Option<Attributes>>,
}

impl ClassFile {
    pub fn unparsed_attributes(&self) -> Option<&Attributes> {
        self.unparsed.get_or_init(|| Attributes::read(self.bytes)).as_ref()
    }
}

pub(crate) type Parsed = &'static ClassFile;
