//! Numbers things densely, in order of first mention, for any number of threads at once.

use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use std::{borrow::Borrow, hash::Hash, ops::Index, sync::OnceLock};

/// Each key has room for a value that is made from it once, such as the code of a function.
///
/// Going from an index to its key or its value takes no lock. No lock is held once a method has
/// returned, so a key may be added while another is borrowed.
pub struct Interner<K, V = ()> {
    indices: RwLock<FxHashMap<K, usize>>,
    entries: boxcar::Vec<(K, OnceLock<V>)>,
}

impl<K, V> Default for Interner<K, V> {
    fn default() -> Self {
        Interner { indices: RwLock::default(), entries: boxcar::Vec::new() }
    }
}

impl<K: Clone + Eq + Hash, V> Interner<K, V> {
    pub fn intern(&self, key: K) -> usize {
        if let Some(index) = self.find(&key) {
            return index;
        }
        let add = |key: &K| self.entries.push((key.clone(), OnceLock::new()));
        *self.indices.write().entry(key).or_insert_with_key(add)
    }

    pub fn find<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        self.indices.read().get(key).copied()
    }

    pub fn contains(&self, key: &K) -> bool {
        self.find(key).is_some()
    }

    pub fn get(&self, index: usize) -> Option<&K> {
        self.entries.get(index).map(|(key, _)| key)
    }

    #[inline]
    pub fn value(&self, index: usize) -> &OnceLock<V> {
        &self.entries[index].1
    }
}

impl<V> Interner<&'static str, V> {
    /// Keeps a copy of a text that is new.
    pub fn intern_text(&self, text: &str) -> usize {
        self.find(text).unwrap_or_else(|| self.intern(text.to_owned().leak()))
    }
}

impl<K, V> Index<usize> for Interner<K, V> {
    type Output = K;

    #[inline]
    fn index(&self, index: usize) -> &K {
        &self.entries[index].0
    }
}

#[cfg(test)]
mod tests {
    use super::Interner;
    use std::{sync::Barrier, thread};

    #[test]
    fn threads_that_race_agree_on_dense_indices() {
        const KEYS: usize = 5000;
        let (interner, start) = (Interner::<usize>::default(), Barrier::new(4));
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    start.wait();
                    for key in 0..KEYS {
                        let index = interner.intern(7 * key);
                        assert_eq!((index, interner[index]), (key, 7 * key));
                    }
                });
            }
        });
        assert_eq!(interner.get(KEYS), None);
    }
}
