//! The JDK's hash collections, whose order depends on hash codes.

/// The first [`SHUFFLED`] have patches that try every order.
const COLLECTIONS: [&str; 6] = [
    "java/util/HashMap",
    "java/util/ImmutableCollections",
    "java/util/Hashtable",
    "java/util/IdentityHashMap",
    "java/util/WeakHashMap",
    "java/util/concurrent/ConcurrentHashMap",
];
pub(crate) const SHUFFLED: usize = 2;

/// A bit for the hash collection that a class is, or is nested in.
pub(crate) fn collection_kind(class: &str) -> Option<i32> {
    let outer = class.split('$').next()?;
    COLLECTIONS.iter().position(|collection| *collection == outer).map(|index| 1 << index)
}
