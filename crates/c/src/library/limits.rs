//! The sizes that Linux gives a process.

/// Linux's default for `ulimit -s`.
pub const STACK_SIZE: u32 = 8 << 20;
/// The environment, the arguments and the C library's own frames take up to about this much.
pub const START_UP: u32 = 64 << 10;
/// What `mmap` aligns its blocks to.
pub const PAGE_SIZE: u64 = 4096;
/// The bits of a string's length. With its terminator Linux allows it 128 KB.
pub const LENGTH_BITS: u32 = 17;
