//! x86: `-march`, and switches such as `-mavx2`.

use super::{Processor, description::last};
use crate::build::{
    known::{is_among, refusal},
    macros::Macros,
    target::Architecture,
};
use rucc_target::{Choices, Isa};

pub const SSE_MATH: &str = "-mfpmath=sse";

/// The level that each processor has at least.
const LEVELS: [(&str, &str); 3] = [
    (
        "x86-64-v4",
        "skylake-avx512 cascadelake cooperlake icelake-* tigerlake rocketlake sapphirerapids \
         znver4 znver5",
    ),
    ("x86-64-v3", "haswell core-avx2 broadwell skylake alderlake znver*"),
    (
        "x86-64-v2",
        "nehalem corei7* westmere sandybridge ivybridge core-avx-i silvermont goldmont* tremont",
    ),
];

pub fn describe(processor: &mut Processor, words: &[&str]) -> Result<(), String> {
    let is_32_bit = processor.target.architecture == Architecture::I686;
    let mut features = if is_32_bit { Isa::of(&["sahf"]) } else { Isa::baseline() };
    if is_32_bit {
        processor.macros.apply(
            "__pentiumpro __pentiumpro__ !__pentium4 !__pentium4__ !__SSE_MATH__ !__SSE2_MATH__",
        );
    }
    match last(words, "-march=") {
        None | Some((_, "i686")) => {}
        Some((_, name)) if let Some(level) = Isa::level(name) => features = level,
        Some((word, name)) => {
            let level = LEVELS.iter().find(|level| is_among(name, level.1));
            features = level.and_then(|level| Isa::level(level.0)).unwrap_or(features);
            processor.macros.apply("!__k8 !__k8__ !__i686 !__i686__ !__pentiumpro !__pentiumpro__");
            let names = "__tune_* __k8* __i486* __i586* __i686* __pentium* __core* __nocona* \
                         __atom* __znver* __FP_FAST_FMA*";
            processor
                .unsettle(word, &format!("{names} __{0} __{0}__", name.replace('-', "_")))
                .has_x86_features = true;
        }
    }
    let mut choices = Choices::new();
    for word in words {
        match *word {
            SSE_MATH | "-mtune=generic" | "-mcmodel=small" => {}
            _ if word.starts_with("-march=") => {}
            _ if word.starts_with("-mtune=") => _ = processor.unsettle(word, "__tune_*"),
            _ if word.starts_with("-mcmodel=") => _ = processor.unsettle(word, "__code_model_*"),
            _ => choices.read(&word["-m".len()..]).map_err(|_| refusal(word))?,
        }
    }
    let features = choices.over(features);
    Isa::baseline()
        .minus(features)
        .features()
        .for_each(|feature| processor.macros.undefine(&feature.macro_name()));
    features.features().for_each(|feature| processor.macros.define(&feature.macro_name()));
    if processor.macros.defines("__FMA__") {
        processor.macros.apply("__FP_FAST_FMA __FP_FAST_FMAF");
    }
    if processor.macros.defines("__AVX__") {
        let bytes = if processor.macros.defines("__AVX512F__") { 64 } else { 32 };
        processor.macros.define(&format!("__BIGGEST_ALIGNMENT__={bytes}"));
    }
    Ok(())
}

/// 32-bit code computes with the x87, unless it has SSE2 and prefers that.
pub fn choose_arithmetic(macros: &mut Macros, prefers_sse: bool) {
    if prefers_sse && macros.defines("__SSE2__") {
        macros.apply("__SSE_MATH__ __SSE2_MATH__");
    }
}
