//! A class file's attributes and constants as they lie in it. The JDK's reflection parses these
//! bytes itself.

use super::pool::{self, number};

/// Each attribute's name, as an index into the pool, and its contents.
type Table = Vec<(usize, &'static [u8])>;

pub(crate) struct Attributes {
    pool: Vec<&'static [u8]>,
    fields: Vec<Table>,
    methods: Vec<Table>,
    own: Table,
}

/// What has attributes. Fields and methods are numbered as in the file.
#[derive(Clone, Copy)]
pub(crate) enum Holder {
    Class,
    Field(usize),
    Method(usize),
}

impl Attributes {
    /// JVMS 4.1.
    pub(super) fn read(class: &'static [u8]) -> Option<Attributes> {
        let pool = pool::entries(class)?;
        // The flags, the class and its superclass come first.
        let rest = &mut class.get(pool::end(&pool) + 6..)?;
        let interfaces = take_number(rest)?;
        rest.split_off(..2 * interfaces)?;
        let (fields, methods) = (take_members(rest)?, take_members(rest)?);
        Some(Attributes { pool, fields, methods, own: take_table(rest)? })
    }

    pub fn named(&self, holder: Holder, name: &str) -> Option<&'static [u8]> {
        let table = match holder {
            Holder::Class => &self.own,
            Holder::Field(index) => self.fields.get(index)?,
            Holder::Method(index) => self.methods.get(index)?,
        };
        table.iter().find(|(index, _)| self.text(*index) == Some(name.as_bytes())).map(|it| it.1)
    }

    /// A constant in modified UTF-8.
    pub fn text(&self, index: usize) -> Option<&'static [u8]> {
        if let [pool::UTF8, _, _, text @ ..] = self.pool.get(index)? { Some(text) } else { None }
    }

    /// What follows a constant's tag, as one number.
    pub fn bits(&self, index: usize) -> Option<u64> {
        let body = self.pool.get(index)?.get(1..)?;
        Some(body.iter().fold(0, |bits, byte| bits << 8 | u64::from(*byte)))
    }
}

fn take_number(rest: &mut &[u8]) -> Option<usize> {
    number(rest.split_off(..2)?, 0)
}

fn take_members(rest: &mut &'static [u8]) -> Option<Vec<Table>> {
    let mut tables = Vec::new();
    for _ in 0..take_number(rest)? {
        // The flags, the name and the descriptor.
        rest.split_off(..6)?;
        tables.push(take_table(rest)?);
    }
    Some(tables)
}

fn take_table(rest: &mut &'static [u8]) -> Option<Table> {
    let mut table = Vec::new();
    for _ in 0..take_number(rest)? {
        let name = take_number(rest)?;
        let length = take_number(rest)? << 16 | take_number(rest)?;
        table.push((name, rest.split_off(..length)?));
    }
    Some(table)
}
