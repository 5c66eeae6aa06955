//! Bounded results, `--max-length` and `--allow-unknown`.

use crate::{Outcome, verify};
use serde_json::{Value, json};

/// Right for any size, but no invariant that allpaths can guess shows that.
const COUNTS_TWICE: &str = "#include <assert.h>
#include <stddef.h>
int unused(int x) { return x + 1; }
static size_t count(const unsigned char *data, size_t size) {
    size_t found = 0;
    for (size_t at = 0; at < size; at++)
        switch (data[at]) { case 'a': case 'e': found++; }
    return found;
}
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
    assert(count(data, size) == count(data, size));
#ifdef FAILS_AT
    assert(size != FAILS_AT || data[0] != 'x');
#endif
#ifdef STOPS_AT
    void missing(void);
    if (size == STOPS_AT) missing();
#endif
    return 0;
}";

fn run(source: &str, more: &[&str]) -> Outcome {
    let arguments = [&["a.c", "--jobs=1", "--budget=150"], more].concat();
    verify(&[("a.c", source.as_bytes())], &arguments)
}

fn report(outcome: &Outcome) -> Value {
    serde_json::from_str(&outcome.text).unwrap()
}

#[test]
fn unknown_states_the_bound_that_was_reached() {
    let report = report(run(COUNTS_TWICE, &["--json"]).is(3, ""));
    let most = report["bounds"][0]["most"].as_u64().unwrap();
    assert!(most >= 4);
    assert_eq!(report["bounds"], json!([{"name": "data", "most": most}]));
    let line = format!("\nUNKNOWN: no violation with up to {most} bytes of data\n");
    assert!(run(COUNTS_TWICE, &[]).is(3, "").text.ends_with(&line));
}

#[test]
fn a_bound_stops_short_of_what_cannot_be_followed() {
    run(COUNTS_TWICE, &["-DSTOPS_AT=3"])
        .is(3, "UNKNOWN: no violation with up to 2 bytes of data")
        .is(3, "a.c:17: `missing` has no body");
    run(COUNTS_TWICE, &["-DSTOPS_AT=1"]).is(3, "UNKNOWN: `missing` has no body");
    assert_eq!(report(&run(COUNTS_TWICE, &["-DSTOPS_AT=0", "--json"]))["bounds"], Value::Null);
}

#[test]
fn max_length_is_part_of_the_question() {
    run(COUNTS_TWICE, &["-DFAILS_AT=4", "--max-length=3"])
        .is(0, "Assumed: The input has at most 3 bytes of data (--max-length).");
    run(COUNTS_TWICE, &["-DFAILS_AT=4", "--max-length=4"]).is(1, "the size of data = 4");
    let arguments = "int main(int argc, char **argv) { return 1 / (argc - 4); }";
    run(arguments, &["--max-length=2"]).is(0, "at most 2 arguments");
    run(arguments, &["--max-length=3"]).is(1, "division-by-zero");
}

#[test]
fn max_length_bounds_the_sizes_that_a_harness_computes() {
    let harness = |size: &str| {
        format!(
            "#include <allpaths.h>
             int main(void) {{
                 char text[16], name[16];
                 unsigned size = {size};
                 allpaths_any_string(name, sizeof name);
                 allpaths_any_bytes(text, size);
             }}"
        )
    };
    run(&harness("allpaths_any(unsigned)"), &[]).is(1, "out-of-bounds");
    run(&harness("allpaths_any(unsigned)"), &["--max-length=4"]).is(0, "4 bytes of text");
    run(&harness("12"), &["--max-length=4"]).is(3, "nothing was checked");
}

#[test]
fn a_large_limit_does_not_hide_a_short_bug() {
    // Long inputs have 2^30 paths that are shorter than the one to the assertion.
    let source = "#include <allpaths.h>
        #include <assert.h>
        unsigned char text[4096]; unsigned long hash;
        int main(void) {
            unsigned size = allpaths_any(unsigned);
            allpaths_assume(size <= sizeof text);
            allpaths_any_bytes(text, size);
            for (int n = 0; n < 30 && size > 9; n++) if (allpaths_any(int)) hash |= 1ul << n;
            for (int n = 0; n < 40; n++) if (allpaths_any(int) != n) return 0;
            assert(size != 3);
        }";
    run(source, &["--without=guessing,merging"]).is(1, "assertion at a.c:10");
    run(source, &["--without=guessing,merging,bounded-search"]).is(3, "UNKNOWN");
}

#[test]
fn a_byte_that_is_guessed_from_a_wider_constant_is_shown_as_a_byte() {
    let source = "#include <assert.h>
        int LLVMFuzzerTestOneInput(const unsigned char *data, unsigned long size) {
            if (size == 2) assert(data[0] + 0x8b00 != 0x8b61);
            return 0;
        }";
    run(source, &["--without=plain-search,merging,generalising"]).is(1, "data = \"a");
}

#[test]
fn allow_unknown_forgives_nothing_else() {
    run(COUNTS_TWICE, &["--allow-unknown"]).is(0, "UNKNOWN: no violation");
    run(COUNTS_TWICE, &["--allow-unknown", "-DFAILS_AT=1"]).is(1, "VIOLATION");
    run("int main(void) {", &["--allow-unknown"]).is(2, "error");
}

#[test]
fn each_harness_of_a_project_says_whether_it_may_stay_unknown() {
    let project = |other: &str| {
        let file = format!(
            "version = 1\ninputs = 'a.c'\n[harness.hunt]\nallow-unknown = true\n\
             [harness.other]\n{other}"
        );
        let files = [("a.c", COUNTS_TWICE.as_bytes()), ("allpaths.toml", file.as_bytes())];
        verify(&files, &["--budget=150", "--jobs=1"])
    };
    project("max-length = 2").is(0, "UNKNOWN: hunt: no violation with up to");
    project("").is(3, "UNKNOWN");
}

#[test]
fn unknown_counts_only_what_the_entry_can_reach_and_says_what_may_help() {
    let source = COUNTS_TWICE.replace("    return 0;", "return size == 1 << 30 ? late[0]() : 0;");
    let source =
        format!("static int one(void) {{ return 1; }} int (*late[])(void) = {{ one }};\n{source}");
    run(&source, &[])
        .is(3, "a.c: reached 6 of 7 lines, but not 1.")
        .is(3, "  an invariant for the loop at a.c:7\n  --stub count,")
        .is(3, "  --max-length ");
}
