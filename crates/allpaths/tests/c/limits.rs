//! Code that is long or deep is read at once, or refused.

use crate::verify_source;
use std::process::Command;

#[test]
fn a_chain_of_conditions_below_the_limit_is_verified() {
    let chain = |link: &str| link.repeat(12_000);
    let source = format!(
        "int main(void) {{ int x = 1, y = 0; return 1 / ({}y || {}y); }}",
        chain("x && "),
        chain("y || ")
    );
    verify_source(&source).is(1, "division-by-zero");
}

#[test]
fn conditionals_nest_up_to_the_limit() {
    let nested = |depth| {
        let (open, close) = ("#if 1\n0,\n".repeat(depth), "#endif\n".repeat(depth));
        format!("#define FIRST(x, ...) x\nint main(void) {{ return FIRST(\n{open}{close}0); }}")
    };
    verify_source(&nested(1_000_000)).is(2, "a.c:20003:8: `#if` is nested more than 10000 deep");
    let siblings = "#ifdef A\n#endif\n".repeat(20_000);
    let (open, close) = (" # if 1\n".repeat(10_000), " # endif\n".repeat(10_000));
    verify_source(&format!("{siblings}{open}int main(void) {{}}\n{close}")).is(0, "SAFE");
}

#[test]
fn a_token_that_grows_without_end_is_refused_by_every_command() {
    let folder = tempfile::tempdir().unwrap();
    for (operation, command) in [("x##x##x##x", "verify"), ("x##x", "strip"), ("#x", "debug --all")]
    {
        let call = format!("{}a{}", "AGAIN(".repeat(60), ")".repeat(60));
        let source = format!("#define GROW(x) {operation}\n#define AGAIN(x) GROW(x)\n{call}");
        std::fs::write(folder.path().join("a.c"), source).unwrap();
        let line = format!(r#"ulimit -v 2000000 && exec "$0" {command} a.c"#);
        let mut capped = Command::new("sh");
        let output = capped
            .args(["-c", &line, env!("CARGO_BIN_EXE_allpaths")])
            .current_dir(&folder)
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains("a.c: reading it takes more than"),
            "{output:?}"
        );
    }
}

#[test]
fn a_last_comment_may_end_in_a_backslash() {
    for ending in ["\\", "\\\n", "\\\r\n", "\\ \n", "\\\n\\\n", "??/\n"] {
        verify_source(&format!("int main(void) {{}}\n// C:\\src{ending}")).is(0, "SAFE");
    }
}
