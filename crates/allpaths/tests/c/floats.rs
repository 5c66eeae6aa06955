//! Floats on builds that do not compute as x86-64 does.

use crate::{Outcome, verify};

const PRELUDE: &str = "#include <assert.h>\n#include <float.h>\n#include <math.h>\n
    double __VERIFIER_nondet_double(void); float __VERIFIER_nondet_float(void); short \
                       __VERIFIER_nondet_short(void);
    double zero = 0, one = 1, two = 2, three = 3, tenth = 0.1, ten = 10; int odd = 16777217;
    double quotient(double a, double b) { return a / b; }";

fn run(options: &str, body: &str) -> Outcome {
    let source = format!("{PRELUDE}\nint main(void) {{ {body} }}");
    verify(
        &[("a.c", source.as_bytes())],
        &Vec::from_iter(["a.c"].into_iter().chain(options.split_whitespace())),
    )
}

#[test]
fn an_expression_keeps_the_precision_of_the_x87() {
    for body in [
        "double third = one / three; assert(third == one / three);",
        "assert((int)(ten * 0.3) == 3);",
        "assert((float)odd == 16777216);",
        "assert(fabs(tenth * ten - one) == 0);",
        "double rest = -(tenth * ten); rest += tenth * ten; assert(rest == 0);",
    ] {
        run("-m32", body).is(1, "VIOLATION: assertion");
        assert_ne!(run("-m32 -O2", body).status, Some(0), "{body}");
        run("-m32 -O2 -msse2 -mfpmath=sse", body).is(0, "SAFE");
        run("-m32 --property unreach-call", body).is(0, "SAFE");
    }
}

#[test]
fn the_x87_is_doubted_only_where_the_compiler_decides_the_rounding() {
    for body in [
        "double all[2] = { one / three }; all[1] = one / three; assert(all[0] == all[1]);",
        "assert(fabs(one / three * three - one) < 1e-9 && sqrt(one / three) < 1 && quotient(one, \
         two) == 0.5);",
        "float x = __VERIFIER_nondet_float(); if (x > 0 && x < 10) { x = x / 3; assert(x < 4); }",
    ] {
        run("-m32", body).is(0, "SAFE");
        run("-m32 -std=c11 -O2", body).is(0, "SAFE");
    }
    run("-m32", "assert(quotient(one, three) < 1);").is(3, "-msse2 -mfpmath=sse");
    run("-m32", "register double third = one / three; assert(third < 1);")
        .is(3, "-msse2 -mfpmath=sse");
    run("-m32 -O2", "assert(one / three < 1);").is(3, "-msse2 -mfpmath=sse");
    run("-m32 -O2", "assert(one / three > 1);").is(1, "VIOLATION: assertion");
    run("-m32 -O2", "assert(three / two + ten * two == 21.5 && FLT_EVAL_METHOD == 2);")
        .is(0, "SAFE");
}

#[test]
fn the_standard_gives_constants_excess_precision_and_lets_casts_round() {
    run("-m32", "assert(tenth == 0.1);").is(0, "SAFE");
    run("-m32 -std=c11", "assert(tenth == 0.1);").is(1, "VIOLATION: assertion");
    run("-m32 -std=c11", "assert(tenth == (double)0.1 && (float)odd == 16777216);").is(0, "SAFE");
}

#[test]
fn a_product_that_may_be_fused_must_be_exact() {
    let body = "double product = tenth * ten; assert(product - one == 0);";
    for fusing in [
        "-mfma -O2",
        "-march=native -O2",
        "--target aarch64-linux-gnu -Os",
        "--target riscv64-linux-gnu -O2",
    ] {
        run(fusing, body).is(3, "-ffp-contract=off");
        run(&format!("{fusing} -ffp-contract=off"), body).is(0, "SAFE");
    }
    for plain in ["-O2", "-mfma", "-mfma -O2 -std=c11", "--target arm-none-eabi -O2"] {
        run(plain, body).is(0, "SAFE");
    }
    run("-mfma -O2", "assert(three * ten + tenth > 30 && tenth * three < one);").is(0, "SAFE");
    run("-mfma -O2", "assert(__VERIFIER_nondet_short() * two + one != 0);").is(0, "SAFE");
    run("-mfma -O2", "double x = 1 + 0x1p-40; assert(x * x - one == 0x1p-39);")
        .is(3, "-ffp-contract=off");
}

#[test]
fn a_computed_nan_has_the_bits_of_the_target() {
    let (fresh, passed_on) =
        ("assert(signbit(zero / zero));", "double x = -NAN; assert(signbit(x + one));");
    run("", fresh).is(0, "SAFE");
    for target in ["aarch64-linux-gnu", "arm-linux-gnueabihf", "arm-none-eabi", "riscv64-linux-gnu"]
    {
        let target = format!("--target {target}");
        run(&target, fresh).is(1, "VIOLATION: assertion");
        run(&target, "assert(signbit(sqrt(-one)));").is(1, "VIOLATION: assertion");
        run(&target, "double x = __VERIFIER_nondet_double(); assert(isnan(x + one) == isnan(x));")
            .is(0, "SAFE");
    }
    run("--target aarch64-linux-gnu", passed_on).is(0, "SAFE");
    run("--target riscv64-linux-gnu", passed_on).is(1, "VIOLATION: assertion");
}
