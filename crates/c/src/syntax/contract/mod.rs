//! Turns annotations into C that the parser accepts.
//!
//! A contract becomes a function of its own, and the other forms become calls to the functions of
//! [`PRELUDE`]. `translate::contract` gives those calls their meaning.

mod rewrite;
mod tokens;
mod top_level;

pub use rewrite::rewrite;
pub use tokens::{declared_name, group, nesting, outermost, spelling, word};

use rucc_base::Symbol;

pub(super) const PRELUDE: &str = "
int __sketch_setup(void), __sketch_assertion(void), __sketch_invariant(void);
int __sketch_range(int bounds, ...), __sketch_is_on_heap(const volatile void *);
void *__sketch_malloc(int counts_elements, __SIZE_TYPE__), *__sketch_clump(int counts_elements, \
                                  __SIZE_TYPE__);
void __sketch_free(const volatile void *), __sketch_any(const volatile void *, __SIZE_TYPE__);
char *__sketch_string(void);
";

/// Ends the name of the function that a contract becomes. No name in C does.
pub const SUFFIX: char = '~';

/// A contract, as the rewriting found it.
pub struct Annotation {
    pub(super) function: Symbol,
    pub(super) sketch: Symbol,
    pub(super) spelling: String,
    pub(super) is_axiom: bool,
}
