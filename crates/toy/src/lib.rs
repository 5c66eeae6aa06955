//! A small language for testing the machine and the searches without C or Java.
//!
//! It is written as Rust, with no types. Every value has 32 bits, and arithmetic wraps around.
//!
//! ```
//! let program = allpaths_toy::Toy::new("fn main() { let x = input(); assert(x != 7); }");
//! ```
//!
//! | Form | Meaning |
//! |---|---|
//! | `let`, `=`, `if`, `while`, `loop`, `break`, `return` | As in Rust, with no scopes |
//! | `input()`, `choice()` | Any number, and 0 or 1 |
//! | `assert(c)`, `assume(c)` | A check, and a condition on the runs |
//! | `alloc(n)`, `free(p)`, `p[i]` | An unwritten heap block of `n` words, and one of them |
//! | `fill(p, n)` | Sets `n` words to zero |
//! | `node()`, `n.0`, `n.1` | A managed object with two slots |
//! | `root(x)` | A square root, rounded down. It is costly unless it may be approximated. |
//! | `length(0)`, `more(0)` | An input that grows, and one more of the `rounds` that a stage counts |
//! | `limit(n)`, `stuck(0)` | Passes a limit of `n` handles, and gives the path up |
//! | `print()` | Does nothing, but counts as output |

mod generate;
mod language;
mod lower;

pub use generate::{INPUT_VALUES, INPUTS, generate};
pub use language::Toy;
pub use lower::{BLOCK, NODE};
