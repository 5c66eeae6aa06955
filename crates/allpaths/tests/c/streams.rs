//! What the models of streams allow, where no closed program can show it.

use crate::verify_source;

const CASES: &[(&str, i32)] = &[
    (r#"char c; if (scanf("%c ", &c) == 1) assert(!feof(stdin));"#, 1),
    (r#"char c; if (scanf(" %c", &c) == 1) assert(!feof(stdin));"#, 0),
    (r#"assert(scanf("begin") != EOF);"#, 1),
    (r#"assert(scanf(" ") == 0);"#, 0),
    (r#"int used; if (getchar() == EOF) assert(scanf("%n", &used) == 0 && used >= 0);"#, 0),
    (r#"FILE *f = fopen("a", "r"); if (f) { assert(fileno(f) == 3); fclose(f); }"#, 1),
    (r#"FILE *f = fopen("a", "r"); if (f) { assert(fileno(f) == fileno(f)); fclose(f); }"#, 0),
    (
        r#"FILE *f = fdopen(7, "r"); if (f) { assert(fileno(f) == 7 && fileno(stderr) == 2); fclose(f); }"#,
        0,
    ),
];

#[test]
fn a_stream_allows_what_glibcs_does_and_no_more() {
    for (body, status) in CASES {
        let source =
            format!("#include <assert.h>\n#include <stdio.h>\nint main(void) {{ {body} }}");
        verify_source(&source)
            .is(*status, if *status == 0 { "SAFE" } else { "VIOLATION: assertion" });
    }
}
