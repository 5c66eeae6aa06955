//! Ties the JDK's hash collections to `Orders.java`, where a patch of whole methods would be too
//! long.

use super::Lowering;
use crate::{
    classes::{Linked, Member},
    collections::{SHUFFLED, collection_kind},
};
use allpaths_frontend::Property;

const ORDERS: &str = "allpaths/model/Orders";
/// The methods of the others, and of their nested classes, that go through a table in order.
const TRAVERSALS: [&str; 9] = [
    "advance",
    "forEach",
    "forEachRemaining",
    "nextElement",
    "nextEntry",
    "nextIndex",
    "replaceAll",
    "toArray",
    "tryAdvance",
];

impl Lowering<'_> {
    /// Comes at the start of a method.
    pub(super) fn note_traversal(&mut self) -> Linked<()> {
        match collection_kind(self.member.class) {
            Some(kind) if kind >= 1 << SHUFFLED && TRAVERSALS.contains(&self.member.name) => {
                self.push_int(kind);
                self.invoke_static(ORDERS, "traverse", "(I)V")
            }
            _ => Ok(()),
        }
    }

    /// Reads what a JVM picks at random for `Set.of` and `Map.of`. Tells whether the static was one
    /// of those.
    pub(super) fn get_salt(&mut self, member: Member) -> Linked<bool> {
        if member.class != "java/util/ImmutableCollections"
            || self.member.name == "<clinit>"
            || self.program.property != Property::Default
        {
            return Ok(false);
        }
        match member.name {
            "SALT32L" => self.invoke_static(ORDERS, "salt", "()J")?,
            "REVERSE" => self.invoke_static(ORDERS, "isReversed", "()Z")?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}
