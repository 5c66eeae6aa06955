//! `--target`. The figures are those of Debian's cross compilers.

use crate::verify;

const FACTS: &str = "sizeof(long), sizeof(void *), offsetof(struct { char c; long long n; }, n), \
                     sizeof(long double), _Alignof(long double), LDBL_MANT_DIG, CHAR_MIN < 0 && \
                     (char)-1 < 0, sizeof(enum { A }), (wchar_t)-1 < 0, sizeof(int_fast8_t), \
                     _Generic((int32_t)0, long: 1, int: 0)";
const TARGETS: [(&str, &str, &str); 7] = [
    ("x86_64-linux-gnu", "__x86_64__ && __linux__", "8, 8, 8, 16, 16, 64, 1, 4, 1, 1, 0"),
    ("i686-linux-gnu", "__i386__ && !__SSE2__", "4, 4, 4, 12, 4, 64, 1, 4, 1, 1, 0"),
    ("aarch64-linux-gnu", "__aarch64__ && __LP64__", "8, 8, 8, 16, 16, 113, 0, 4, 0, 1, 0"),
    (
        "arm-linux-gnueabihf",
        "__arm__ && __linux__ && __ARM_PCS_VFP",
        "4, 4, 8, 8, 8, 53, 0, 4, 0, 1, 0",
    ),
    ("arm-none-eabi", "__arm__ && !__linux__ && __SOFTFP__", "4, 4, 8, 8, 8, 53, 0, 1, 0, 4, 1"),
    (
        "riscv32-unknown-elf",
        "__riscv_xlen == 32 && !__linux__",
        "4, 4, 8, 16, 16, 113, 0, 4, 1, 4, 1",
    ),
    ("riscv64-linux-gnu", "__riscv_xlen == 64 && __linux__", "8, 8, 8, 16, 16, 113, 0, 4, 1, 1, 0"),
];

#[test]
fn each_target_has_its_types_its_macros_and_a_library() {
    for (target, condition, expected) in TARGETS {
        let headers = [
            "assert", "float", "inttypes", "limits", "math", "stddef", "stdio", "stdlib", "string",
        ];
        let headers = headers.map(|name| format!("#include <{name}.h>\n")).concat();
        let source = format!(
            r#"{headers}#if !({condition})
            #error the macros are wrong
            #endif
            int main(void) {{
                int facts[] = {{ {FACTS} }}, expected[] = {{ {expected} }};
                char text[32];
                assert(memcmp(facts, expected, sizeof facts) == 0);
                sprintf(text, "%" PRId64 " %.1f %zu", INT64_C(1) << 40, 1.5, sizeof(int));
                assert(strcmp(text, "1099511627776 1.5 4") == 0 && atoi("7") == 7);
            }}"#
        );
        let outcome = verify(
            &[("a.c", source.as_bytes())],
            &["a.c", "--target", target, "-O2", "-D_FORTIFY_SOURCE=2"],
        );
        outcome.is(0, "SAFE");
        assert_eq!(
            outcome.text.contains(&format!("The target is {target}")),
            target != "x86_64-linux-gnu"
        );
    }
}

#[test]
fn an_unknown_target_is_refused() {
    for target in [
        "armeb-linux-gnueabi",
        "x86_64-w64-mingw32",
        "x86_64-linux-gnux32",
        "aarch64-apple-darwin",
        "z80",
    ] {
        verify(&[("a.c", b"int main(void) {}")], &["a.c", "--target", target])
            .is(2, "is not supported. --target takes");
    }
}

#[test]
fn arguments_are_evaluated_in_the_order_of_the_targets_compiler() {
    let source = b"int count; int next(void) { return ++count; }
        int first(int a, int b) { return a; }
        int main(void) { return 1 / (first(next(), next()) - 1); }";
    let database = br#"[{"directory": ".", "file": "a.c", "command": "clang -c a.c"}]"#;
    let files: [(_, &[u8]); 2] = [("a.c", source), ("compile_commands.json", database)];
    verify(&files, &["a.c"]).is(0, "SAFE");
    verify(&files, &["a.c", "--target", "arm-none-eabi"]).is(1, "division-by-zero");
    verify(&files, &["compile_commands.json"]).is(1, "division-by-zero");
}

#[test]
fn the_library_takes_no_long_double_of_128_bits() {
    let files = [(
        "a.c",
        &b"#include <math.h>\nlong double zero;\nint main(void) { zero = fabsl(zero); }"[..],
    )];
    verify(&files, &["a.c", "--target", "aarch64-linux-gnu"]).is(3, "a `long double` of 128 bits");
    verify(&files, &["a.c", "--target", "arm-linux-gnueabihf"]).is(0, "SAFE");
}

#[test]
fn the_library_has_the_types_of_the_target() {
    for (target, expected) in [
        ("arm-none-eabi", "8, 0, 2, 2, 100, 1024"),
        ("riscv32-unknown-elf", "8, 0, 2, 2, 1000000, 1024"),
        ("aarch64-none-elf", "8, 0, 2, 2, 100, 1024"),
        ("arm-linux-gnueabihf", "4, 1, 4, 4, 1000000, 8192"),
        ("aarch64-linux-gnu", "8, 1, 4, 4, 1000000, 8192"),
        ("i686-linux-gnu", "4, 1, 4, 4, 1000000, 8192"),
    ] {
        let headers = ["assert", "fcntl", "pthread", "stdio", "string", "sys/types", "time"];
        let headers = headers.map(|name| format!("#include <{name}.h>\n")).concat();
        let source = format!(
            "{headers}int main(void) {{
                int facts[] = {{ sizeof(time_t), (clock_t)-1 < 0, sizeof(uid_t), sizeof(nlink_t), \
             CLOCKS_PER_SEC, BUFSIZ }};
                assert(memcmp(facts, (int[]) {{ {expected} }}, sizeof facts) == 0);
                time_t stored, now = time(&stored);
                assert(now == stored && now >= 0 && difftime(5, 3) == 2);
                clock_t ticks = clock();
                pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
                pthread_mutex_lock(&mutex), pthread_mutex_lock(&mutex);
            #if defined __linux__ && !defined __i386__
                assert(O_DIRECTORY == 040000);
            #endif
            }}"
        );
        verify(&[("a.c", source.as_bytes())], &["a.c", "--target", target, "-D_GNU_SOURCE"])
            .is(0, "SAFE");
    }
}
