//! `compile_commands.json`, and gcc's options.

use crate::{Outcome, verify};

/// Verifies a database of these commands, each of which ends in its file. `more` are further
/// arguments.
pub fn build(commands: &[&str], files: &[(&str, &str)], more: &[&str]) -> Outcome {
    let entry = |command: &&str| serde_json::json!({"directory": ".", "file": command.rsplit(' ').next(), "command": command});
    let database = serde_json::Value::from_iter(commands.iter().map(entry)).to_string();
    let files = files.iter().copied().chain([("compile_commands.json", &*database)]);
    verify(
        &Vec::from_iter(files.map(|(name, text)| (name, text.as_bytes()))),
        &[&["compile_commands.json"], more].concat(),
    )
}

/// A program that is accepted only if the preprocessor finds the condition true.
fn requiring(condition: &str) -> String {
    format!("#if !({condition})\n#error it does not hold\n#endif\nint main(void) {{}}")
}

fn holds_under(command: &str, condition: &str) -> Outcome {
    build(
        &[&format!("{command} -c a.c")],
        &[("a.c", &requiring(condition)), ("one.h", "#define X 1")],
        &[],
    )
}

#[test]
fn a_database_gives_each_file_its_own_options() {
    let database = br#"[
        {"directory": "build", "file": "../a.c", "command": "cc -I ../include '-DTEXT=\"a b\"' -funsigned-char -c ../a.c"},
        {"directory": ".", "file": "b.c", "arguments": ["cc", "-DSIZE=4", "-c", "b.c"]},
        {"directory": ".", "file": "ignored.cpp", "command": "c++ ignored.cpp"}]"#;
    let files: [(_, &[u8]); 6] = [
        ("compile_commands.json", database),
        ("build/empty", b""),
        ("include/sizes.h", b"int a(void), b(void);"),
        ("a.c", b"#include <sizes.h>\nint a(void) { return (char)-1 > 0 ? sizeof TEXT : 0; }"),
        ("b.c", b"int b(void) { return SIZE; }"),
        ("harness.c", b"#include <sizes.h>\nint main(void) { return 1 / (a() - b()); }"),
    ];
    verify(&files, &["compile_commands.json", "harness.c"])
        .is(1, "division-by-zero at harness.c:2")
        .is(1, "left out: ignored.cpp.");
}

#[test]
fn the_options_of_a_database_mean_what_they_do_to_gcc() {
    let with = |options: &str, body: &str| {
        let database =
            format!(r#"[{{"directory": ".", "file": "a.c", "command": "cc {options} -c a.c"}}]"#);
        let source = format!("int main(void) {{ volatile int most = 0x7fffffff; return {body}; }}");
        let files = [
            ("compile_commands.json", database.as_bytes()),
            ("a.c", source.as_bytes()),
            ("more", b"-DONE=1\r\n-fwrapv\r\n"),
            ("again", b"@again"),
        ];
        verify(&files, &["compile_commands.json"])
    };
    with("-funsigned-char -fsigned-char", "1 / ((char)-1 + 1)").is(1, "division-by-zero");
    with("-UZERO -DZERO=0", "1 / ZERO").is(1, "division-by-zero");
    with("-DZERO=0 -UZERO", "1 / ZERO").is(2, "ZERO");
    with("@more", "most + ONE").is(0, "SAFE");
    with("@more -fno-wrapv", "most + ONE").is(1, "overflow");
    with("-fwrapv", "(most + 1) / -1").is(1, "overflow");
    with("@again", "0").is(2, "without end");
    with("-m32", "1 / (sizeof(long) - 4)").is(1, "The target is i686-linux-gnu.");
    with("-fpack-struct=1", "0").is(2, "in the command for a.c, -fpack-struct=1 may change");
}

#[test]
fn a_broken_database_is_refused() {
    let name = "compile_commands.json";
    verify(&[(name, b"[{\"file\": 3}]")], &[name])
        .is(2, "compile_commands.json: not a compilation database");
    verify(&[(name, b"[]")], &[name]).is(2, "lists no C file");
    verify(&[(name, br#"[{"directory": ".", "file": "gone.c", "command": "cc"}]"#)], &[name])
        .is(2, "gone.c");
}

#[test]
fn folders_are_searched_in_gccs_order() {
    let files = [
        ("quote/x.h", "#define X 1"),
        ("plain/x.h", "#define X 2"),
        ("system/x.h", "#define X 3"),
        ("root/usr/include/x.h", "#define X 4"),
        ("after/x.h", "#define X 5"),
    ];
    let finds = |options: &str, header: &str, number: u32| {
        let source = format!("#include {header}\n{}", requiring(&format!("X == {number}")));
        build(&[&format!("gcc {options} a.c")], &[&files[..], &[("a.c", &source)]].concat(), &[])
            .is(0, "SAFE");
    };
    finds("-idirafter after -isystem system -Iplain -iquote quote", "\"x.h\"", 1);
    finds("-idirafter after -isystem system -iquote quote --include-directory=plain", "<x.h>", 2);
    finds("-Isystem -Iplain -isystem system", "<x.h>", 2);
    finds("-idirafter after --sysroot=root -isystem system", "<x.h>", 3);
    finds("-idirafter after --sysroot root", "<x.h>", 4);
    finds("-I=/after -Iplain --sysroot .", "<x.h>", 5);
    finds("-idirafter after --sysroot root -nostdinc", "<x.h>", 5);
}

#[test]
fn each_spelling_defines_its_macros() {
    for (command, condition) in [
        ("gcc -Wp,-DX=1,-MD,a.d -DX=2", "X == 1"),
        ("gcc -DX -Wp,-U,X", "!defined X"),
        ("gcc -Xpreprocessor -include -Xpreprocessor one.h", "X == 1"),
        ("clang-16 -Xclang -DX=1", "X == 1 && __clang_major__ == 16"),
        ("clang -include-pch one.h.pch", "X == 1"),
        ("gcc --define-macro X=1 --define-macro=Y --undefine-macro=Y", "X == 1 && !defined Y"),
        (
            "gcc --imacros=one.h --std c99 --unsigned-char",
            "X == 1 && __STDC_VERSION__ == 199901 && __CHAR_UNSIGNED__",
        ),
        (
            "gcc -Os -pthread -fPIC",
            "__OPTIMIZE_SIZE__ && _REENTRANT && __PIC__ == 2 && !__PIE__ && !__NO_INLINE__",
        ),
        ("gcc -O2 -O0", "!__OPTIMIZE__ && __NO_INLINE__"),
        ("gcc -U__OPTIMIZE__ --optimize=2", "!__OPTIMIZE__"),
        (
            "gcc -fsanitize=undefined,address -ffreestanding",
            "__SANITIZE_ADDRESS__ && !__STDC_HOSTED__",
        ),
        ("gcc -march=haswell", "__AVX2__ && __BMI2__"),
        ("gcc -mavx2 -mno-sse4.2", "__SSE4_1__ && !__AVX__"),
        (
            "env CCACHE_DIR=x /usr/bin/ccache /opt/bin/aarch64-linux-gnu-gcc-12",
            "__aarch64__ && !__x86_64__",
        ),
        (
            "clang --target=thumbv7em-none-eabi",
            "__ARM_ARCH_7EM__ && __ARM_SIZEOF_MINIMAL_ENUM == 4",
        ),
        (
            "arm-none-eabi-gcc -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard",
            "__ARM_FP == 4 && __thumb2__",
        ),
        (
            "riscv64-unknown-elf-gcc -march=rv32imc_zicsr -mabi=ilp32",
            "__riscv_xlen == 32 && !__riscv_atomic",
        ),
    ] {
        holds_under(command, condition).is(0, "SAFE");
    }
}

#[test]
fn the_usual_options_of_build_systems_are_taken() {
    for command in [
        "cc -Ia.p -fdiagnostics-color=always -D_FILE_OFFSET_BITS=64 -Wall -Winvalid-pch -O2 -g \
         -MD -MQ a.o -MF a.d -o a.o",
        "arm-zephyr-eabi-gcc --param=min-pagesize=0 --param ssp-buffer-size=4 -mabi=aapcs \
         -mtp=soft -u _printf_float",
        "gcc -g -O2 -ffile-prefix-map=/a=. -fstack-protector-strong -flto=auto \
         -fvisibility=hidden -mtune=generic -m64",
        "arm-none-eabi-gcc -mthumb -mcpu=cortex-m0plus --specs=nano.specs -ffunction-sections \
         -Wa,-a -fno-common -Tx.ld",
    ] {
        holds_under(command, "1").is(0, "SAFE");
    }
}

#[test]
fn what_may_change_the_meaning_is_refused_by_name() {
    for option in [
        "-ffast-math",
        "-Ofast",
        "-fopenmp",
        "-mfpmath=387",
        "-mx32",
        "-fnew-in-gcc-40",
        "-specs=own",
        "-I-",
    ] {
        holds_under(&format!("gcc {option}"), "1")
            .is(2, &format!("{option} may change what the code means"));
    }
    holds_under("arm-none-eabi-gcc -mbig-endian", "1").is(2, "-mbig-endian may change");
    holds_under("gcc -Wl,--wrap=malloc", "1").is(2, "-Wl,--wrap=malloc may change");
    holds_under("avr-gcc", "1").is(2, "the target `avr` is not supported");
    holds_under("cl.exe", "1").is(2, "`cl` is not gcc or clang");
    holds_under("clang -include-pch gone.pch", "1").is(2, "gone.pch cannot be found");
    build(&["gcc -fnew a.c"], &[("a.c", &requiring("1"))], &["--harmless-option", "-fnew"])
        .is(0, "Assumed: -fnew does not");
}

#[test]
fn a_macro_of_an_unknown_processor_must_be_settled() {
    holds_under("gcc -march=native", "__x86_64__").is(0, "SAFE");
    holds_under("gcc -march=native", "!__AVX2__")
        .is(2, "a.c:1: what -march=native makes of `__AVX2__` is not known");
    holds_under("gcc -march=native -U__AVX2__", "!__AVX2__").is(0, "SAFE");
    holds_under("arm-none-eabi-gcc -mcpu=cortex-m85", "__ARM_ARCH")
        .is(2, "-mcpu=cortex-m85 makes of `__ARM_ARCH`");
}

#[test]
fn a_second_configuration_must_give_the_same_code() {
    let files = [("a.c", "int main(void) { return 1 / N; }")];
    build(&["cc -DN=1 a.c", "cc -DN=1 -Da_EXPORTS -fPIC a.c"], &files, &[]).is(0, "SAFE");
    build(&["cc -DN=1 -fwrapv a.c", "cc -DN=1 a.c"], &files, &[])
        .is(2, "into different code (-fwrapv)");
    let commands = ["cc -DN=1 -o one.o a.c", "cc -DN=0 -o zero.o a.c"];
    build(&commands, &files, &[]).is(2, "a.c is compiled twice, into different code (-DN=1 -DN=0)");
    build(&commands, &files, &["--only-commands", "zero.o"]).is(1, "division-by-zero");
    build(&commands, &files, &["--only-commands", "two.o"])
        .is(2, "no command for a C file contains `two.o`");
    let files = [
        ("a.c", "int b(void);\nint main(void) { return b(); }"),
        ("b.c", "int b(void) { return 0; }"),
    ];
    build(&["cc a.c", "cc -m32 b.c"], &files, &[]).is(2, "b.c for i686-linux-gnu");
}

#[test]
fn entries_are_sorted_by_their_language() {
    let files = [("a.inc", &*requiring("X")), ("pch/all.h", "#define X 1")];
    let commands = [
        "cc -include all.h -x c a.inc",
        "cc pch/all.h",
        "cc start.S",
        "g++ -fno-such b.c",
        "cc -xc++ c.c",
    ];
    build(&commands, &files, &[]).is(0, "These were left out: start.S, b.c, c.c.");
}

#[test]
fn a_harness_keeps_its_assertions() {
    let files = [
        ("lib.c", "#include <assert.h>\nvoid f(void) { assert(0); }"),
        ("harness.c", "#include <assert.h>\nvoid f(void);\nint main(void) { f(); assert(0); }"),
        ("config.h", "#define NDEBUG"),
    ];
    for options in ["-DNDEBUG=1", "-Wp,-DNDEBUG", "-include config.h", "-imacros config.h"] {
        build(&[&format!("cc {options} lib.c")], &files, &["harness.c"])
            .is(1, "assertion at harness.c:3");
    }
    build(&["cc -DNDEBUG lib.c", "cc -DNDEBUG harness.c"], &files, &["harness.c"])
        .is(1, "harness.c:3");
    build(&["cc -DNDEBUG lib.c"], &files, &["harness.c", "-DNDEBUG"]).is(0, "SAFE");
}

#[test]
fn the_command_line_and_a_project_take_gccs_options() {
    let source = format!(
        "#include <s.h>\n#include \"q.h\"\n{}",
        requiring("F && __i386__ && __CHAR_UNSIGNED__ && __SSE3__")
    );
    let project = "version = 1\ninclude-file = 'f.h'\nisystem = 's'\niquote = \
                   ['q']\nfunsigned-char = true\n[harness.a]\ninputs = 'a.c'\ntarget = \
                   'x86_64-linux-gnu'\nm32 = true\nmarch = 'x86-64-v2'";
    let files = [
        ("p/a.c", &*source),
        ("p/f.h", "#define F 1"),
        ("p/s/s.h", ""),
        ("p/q/q.h", ""),
        ("p/allpaths.toml", project),
    ];
    let files = files.map(|(name, text)| (name, text.as_bytes()));
    let line = "p/a.c -include p/f.h -isystem p/s -iquotep/q -funsigned-char -m32 -msse3";
    verify(&files, &Vec::from_iter(line.split(' '))).is(0, "SAFE");
    let line = format!("-g3 -Wall -pedantic -pipe -MMD -L. -lm {line}");
    verify(&files, &Vec::from_iter(line.split(' '))).is(0, "SAFE");
    verify(&files, &["p/allpaths.toml"]).is(0, "SAFE");
    verify(&files, &["p/a.c", "-ffast-math"]).is(2, "-ffast-math may change");
    verify(&files, &["p/a.c", "--target", "arm-none-eabi", "-m64"])
        .is(2, "-m64 does not fit the target arm-none-eabi");
}

#[test]
fn a_file_in_another_language_may_replace_what_is_weak() {
    let with = |declaration: &str, body: &str, other: &str, more: &[&str]| {
        let source = format!(
            "int usual(void) {{ return 1; }} {declaration}\nint main(void) {{ return {body}; }}"
        );
        build(&["cc -c a.c", "c++ -c b.cpp"], &[("a.c", &source), ("b.cpp", other)], more)
    };
    let (weak, defining) = (
        "__attribute__((weak)) int hook(void) { return 1; }",
        "extern \"C\" int hook() { return 0; }",
    );
    for (declaration, body) in [
        (weak, "1 / hook()"),
        (
            "int hook(void) __attribute__((weak, alias(\"usual\"))), (*table[])(void) = { hook };",
            "1 / table[0]()",
        ),
        ("__attribute__((weak)) int hook(void);", "hook ? 1 / 0 : 0"),
        ("__attribute__((weak)) int hook = 1;", "1 / hook"),
    ] {
        with(declaration, body, defining, &[]).is(3, "`hook` is weak, and b.cpp");
        with(declaration, body, defining, &["--only-commands", "a.c"]).is(0, "SAFE");
        with(declaration, body, "int other;", &[]).is(0, "SAFE");
    }
    with(weak, "1 / hook()", "#include \"hooks.h\"", &[]).is(3, "--only-commands");
    with(weak, "usual()", defining, &[]).is(0, "SAFE");
    with(weak, "hook() + 1 / (usual() - 1)", defining, &[]).is(1, "division-by-zero");
}
