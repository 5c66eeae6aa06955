//! C with annotations: reading it gives a result or an error, and never a panic.
#![no_main]

use allpaths_c::Config;

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    // An `#include` could name any file of the machine.
    if source.contains(&b'#') || source.windows(2).any(|pair| pair == b"%:" || pair == b"??") {
        return;
    }
    let file =
        tempfile::Builder::new().suffix(".x").tempfile().expect("a temporary file can be made");
    std::fs::write(&file, source).expect("it can be written");
    let _ =
        allpaths_c::strip(&Config { inputs: vec![file.path().to_owned()], ..Config::default() });
});
