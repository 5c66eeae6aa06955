//! RISC-V: `-march=rv32imac` and `-mabi=ilp32`.

use super::{
    Processor,
    description::{last, refuse_others},
};
use crate::build::known::refusal;

const OPTIONS: &str = "-march=rv32i* -march=rv32g* -march=rv64i* -march=rv64g* -mabi=ilp32 \
                       -mabi=ilp32f -mabi=ilp32d -mabi=lp64 -mabi=lp64f -mabi=lp64d \
                       -mcmodel=medlow -mcmodel=medany -mtune=* -misa-spec=* -mstrict-align \
                       -mno-strict-align -mdiv -mfdiv";
/// Each extension's letter, and its macros with and without it.
const EXTENSIONS: [(char, &str, &str); 5] = [
    ('m', "__riscv_m=2000000 __riscv_mul __riscv_div __riscv_muldiv", "!__riscv_muldiv"),
    (
        'a',
        "__riscv_a=2001000 __riscv_atomic",
        "!__riscv_atomic !__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4",
    ),
    (
        'f',
        "__riscv_f=2002000 __riscv_flen=32 __riscv_fdiv __riscv_fsqrt __FP_FAST_FMAF",
        "!__riscv_flen",
    ),
    ('d', "__riscv_d=2002000 __riscv_flen=64 __FP_FAST_FMA", ""),
    ('c', "__riscv_c=2000000 __riscv_compressed", "!__riscv_compressed"),
];

pub fn describe(processor: &mut Processor, words: &[&str]) -> Result<(), String> {
    refuse_others(words, OPTIONS)?;
    let mut letters = "imafdc".to_owned();
    if let Some((word, name)) = last(words, "-march=rv") {
        processor.set_pointer_bits(if name.starts_with("32") { 32 } else { 64 }, word)?;
        letters =
            name[2..].split(['_', 'z', 'x', 's']).next().unwrap_or_default().replace('g', "imafd");
        processor.unsettle(
            word,
            "__riscv_z* __riscv_xc* __riscv_xs* __riscv_xt* __riscv_xv* __riscv_v* __riscv_b \
             __riscv_q",
        );
    } else {
        processor.macros.apply("__riscv_zicsr=2000000 __riscv_zifencei=2000000");
    }
    let macros = &mut processor.macros;
    macros.apply(
        "__riscv_arch_test __riscv_i=2001000 !__GCC_HAVE_SYNC_COMPARE_AND_SWAP_1 \
         !__GCC_HAVE_SYNC_COMPARE_AND_SWAP_2",
    );
    for (letter, with, without) in EXTENSIONS {
        macros.apply(if letters.contains(letter) { with } else { without });
    }
    let is_32_bit = processor.target.pointer_bits() == 32;
    if is_32_bit || !letters.contains('a') {
        macros.undefine("__GCC_HAVE_SYNC_COMPARE_AND_SWAP_8");
    }
    let floats = match last(words, "-mabi=") {
        Some((word, abi)) if abi.starts_with("ilp32") != is_32_bit => return Err(refusal(word)),
        Some((_, abi)) if abi.ends_with('f') => "single",
        Some((_, abi)) if !abi.ends_with('d') => "soft",
        _ if letters.contains('d') => "double",
        _ => "soft",
    };
    macros.apply(&format!("!__riscv_float_abi_double __riscv_float_abi_{floats}"));
    let usual = if processor.target.is_bare { "medlow" } else { "medany" };
    let model = last(words, "-mcmodel=").map_or(usual, |model| model.1);
    macros.apply(&format!("!__riscv_cmodel_medlow __riscv_cmodel_{model}"));
    Ok(())
}
