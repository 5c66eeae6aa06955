//! mimalloc, which stops a C source that expands without end. A thread that watches from outside
//! can come too late. It never gives a null pointer, on which the process would abort.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use mimalloc::MiMalloc;
use rustix::process::{Resource, getrlimit};
use std::{
    alloc::{GlobalAlloc, Layout},
    io::Write,
};

/// Smaller blocks are not counted, so that they cost no more.
const LARGE: usize = 1 << 20;

/// How many addresses mimalloc takes at a time under `ulimit -v`. Its usual gigabyte would leave
/// none for a stack.
const SMALL_ARENA_KIB: std::ffi::c_long = 32 << 10;

pub struct Watched;

unsafe extern "C" {
    /// `std::set_new_handler`, for the SAT solver, which is in C++.
    #[link_name = "_ZSt15set_new_handlerPFvvE"]
    fn set_new_handler(handler: extern "C" fn()) -> Option<extern "C" fn()>;
}

/// Rust's runtime allocates before `main`, which is too late for mimalloc's options.
#[used]
#[unsafe(link_section = ".init_array")]
static AT_START: extern "C" fn() = prepare;

extern "C" fn prepare() {
    extern "C" fn new_has_failed() {
        allpaths::out_of_memory()
    }
    // SAFETY: the declaration is that of the C++ standard, and the handler does not unwind.
    unsafe { set_new_handler(new_has_failed) };
    if getrlimit(Resource::As).current.is_some() {
        // SAFETY: there is no other thread to read the option.
        unsafe {
            libmimalloc_sys::mi_option_set(
                libmimalloc_sys::mi_option_arena_reserve,
                SMALL_ARENA_KIB,
            )
        };
        allpaths::set_memory_aside();
    }
}

#[inline]
fn counted(size: usize) -> i64 {
    if size < LARGE { 0 } else { size as i64 }
}

#[cold]
fn count(bytes: i64) {
    if let Some(source) = allpaths_c::source_past_its_memory(bytes) {
        let cause = "reading it takes more than the memory allows. Does a macro or an include \
                     expand without end?";
        let _ = writeln!(std::io::stderr(), "error: {}: {cause}", source.display());
        // An allocator may not unwind.
        std::process::exit(2);
    }
}

/// Counts the change from one size to another. A failure counts as too much.
#[inline]
fn watch(old: usize, new: usize, block: *mut u8) -> *mut u8 {
    if block.is_null() {
        count(i64::MAX);
        allpaths::out_of_memory();
    } else if (old | new) >= LARGE {
        count(counted(new) - counted(old));
    }
    block
}

// SAFETY: each call goes to mimalloc as it came, and each result comes back as it is.
unsafe impl GlobalAlloc for Watched {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        watch(0, layout.size(), unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        watch(0, layout.size(), unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        watch(layout.size(), size, unsafe { MiMalloc.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if layout.size() >= LARGE {
            count(-counted(layout.size()));
        }
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}
