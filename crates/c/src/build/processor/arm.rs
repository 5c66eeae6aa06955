//! ARM: `-mcpu`, `-march`, `-mfpu`, `-mfloat-abi` and `-mthumb`.

use super::{
    Processor,
    description::{last, refuse_others},
};
use crate::build::{known::is_among, target::arm_version};

const OPTIONS_64: &str = "-march=* -mcpu=* -mtune=* -mabi=lp64 -mcmodel=* -mbranch-protection=* \
                          -mstrict-align -mgeneral-regs-only";
const OPTIONS_32: &str = "-march=* -mcpu=* -mtune=* -mfpu=* -mfloat-abi=* -mthumb -marm \
                          -mabi=aapcs -mabi=aapcs-linux -munaligned-access -mno-unaligned-access \
                          -mcmse";
const ALWAYS_32: &str = "__arm__ __ARMEL__ __APCS_32__ __ARM_EABI__ __VFP_FP__ \
                         __THUMB_INTERWORK__ __ARM_SIZEOF_WCHAR_T=4 __BIGGEST_ALIGNMENT__=8";

/// An architecture of 32-bit ARM.
struct Version {
    /// As `-march` spells it, without `arm` and dashes.
    name: &'static str,
    processors: &'static str,
    /// Its own macro is `__ARM_ARCH_{tag}__`, and the tag starts with its number.
    tag: &'static str,
    /// Each is a macro that starts with `__ARM_FEATURE_`.
    features: &'static str,
}

const fn version(
    name: &'static str,
    processors: &'static str,
    tag: &'static str,
    features: &'static str,
) -> Version {
    Version { name, processors, tag, features }
}

const VERSIONS: [Version; 9] = [
    version("v4t", "arm7tdmi", "4T", "COPROC=1"),
    version("v5te", "arm946e-s", "5TE", "COPROC=7 CLZ DSP QBIT"),
    version("v6m", "cortex-m0 cortex-m0plus cortex-m1", "6M", ""),
    version("v7m", "cortex-m3", "7M", "COPROC=15 CLZ IDIV LDREX=7 QBIT SAT UNALIGNED"),
    version(
        "v7em",
        "cortex-m4 cortex-m7",
        "7EM",
        "COPROC=15 CLZ DSP IDIV LDREX=7 QBIT SAT SIMD32 UNALIGNED",
    ),
    version("v8m.base", "cortex-m23", "8M_BASE", "CMSE IDIV LDREX=7"),
    version(
        "v8m.main",
        "cortex-m33 cortex-m35p",
        "8M_MAIN",
        "COPROC=15 CLZ CMSE IDIV LDREX=7 QBIT SAT UNALIGNED",
    ),
    version("v7r", "cortex-r4 cortex-r4f cortex-r5 cortex-r7 cortex-r8", "7R", APPLICATION),
    version(
        "v7a",
        "cortex-a5 cortex-a7 cortex-a8 cortex-a9 cortex-a12 cortex-a15 cortex-a17",
        "7A",
        APPLICATION,
    ),
];
const APPLICATION: &str = "COPROC=15 CLZ DSP LDREX=15 QBIT SAT SIMD32 UNALIGNED";

const FLOATING_UNITS: [(&str, &str); 5] = [
    ("vfp vfpv2 vfpv3 vfpv3-d16", "__ARM_FP=12"),
    ("neon neon-vfpv3", "__ARM_FP=12 __ARM_NEON __ARM_NEON__ __ARM_NEON_FP=4"),
    ("fpv4-sp-d16 fpv5-sp-d16", "__ARM_FP=4 __ARM_FEATURE_FMA __FP_FAST_FMAF"),
    ("vfpv4 vfpv4-d16 fpv5-d16", "__ARM_FP=14 __ARM_FEATURE_FMA __FP_FAST_FMA __FP_FAST_FMAF"),
    (
        "neon-vfpv4",
        "__ARM_FP=14 __ARM_FEATURE_FMA __FP_FAST_FMA __FP_FAST_FMAF __ARM_NEON __ARM_NEON__ \
         __ARM_NEON_FP=6",
    ),
];

pub fn describe_64(processor: &mut Processor, words: &[&str]) -> Result<(), String> {
    refuse_others(words, OPTIONS_64)?;
    processor
        .macros
        .apply("__ARM_FP16_ARGS __ARM_FP16_FORMAT_IEEE __GCC_HAVE_SYNC_COMPARE_AND_SWAP_16");
    for word in words {
        match *word {
            "-march=armv8-a" | "-mbranch-protection=none" => {}
            "-mstrict-align" => processor.macros.undefine("__ARM_FEATURE_UNALIGNED"),
            "-mgeneral-regs-only" => {
                processor.macros.apply("!__ARM_FP !__ARM_NEON !__ARM_FEATURE_FMA")
            }
            _ if word.starts_with("-mcmodel=") => {
                _ = processor.unsettle(word, "__AARCH64_CMODEL_*")
            }
            _ if is_among(word, "-mtune=* -mabi=*") => {}
            _ if word.contains("armv9") || word.contains("+no") => {
                _ = processor.unsettle(word, "__ARM_*")
            }
            _ => _ = processor.unsettle(word, "__ARM_FEATURE_*"),
        }
    }
    Ok(())
}

pub fn describe_32(processor: &mut Processor, triple: &str, words: &[&str]) -> Result<(), String> {
    refuse_others(words, OPTIONS_32)?;
    processor.macros.apply(ALWAYS_32);
    let (target, named) = (processor.target, last(words, "-march=").or(last(words, "-mcpu=")));
    let is_armhf = !target.is_bare && !target.is_armel;
    let usual = if is_armhf {
        "v7a"
    } else if target.is_armel {
        "v5te"
    } else {
        "v4t"
    };
    let (word, name) = named.unwrap_or((triple, arm_version(triple).unwrap_or(usual)));
    let base = name.split('+').next().unwrap_or(name);
    let is_named = |it: &&Version| {
        is_among(base, it.processors) || base.trim_start_matches("arm").replace('-', "") == it.name
    };
    let is_thumb = match words.iter().rfind(|word| is_among(word, "-mthumb -marm")) {
        Some(word) => *word == "-mthumb",
        None => is_armhf || triple.starts_with("thumb"),
    };
    match VERSIONS.iter().find(is_named) {
        Some(version) => describe_version(processor, version, is_thumb),
        None => _ = processor.unsettle(word, "__ARM_* __thumb* __THUMB*"),
    }
    if name.contains('+') {
        processor.unsettle(word, "__ARM_FEATURE_* __ARM_NEON* __ARM_FP");
    } else if is_among(name, "cortex-m33 cortex-m35p") {
        processor.macros.apply("__ARM_FEATURE_DSP __ARM_FEATURE_SIMD32");
    } else if is_among(name, "cortex-a* cortex-r* armv7-r") {
        processor.unsettle(word, "__ARM_FEATURE_IDIV __ARM_ARCH_EXT_IDIV__");
    }
    if words.contains(&"-mno-unaligned-access") {
        processor.macros.undefine("__ARM_FEATURE_UNALIGNED");
    }
    if words.contains(&"-mcmse") {
        processor.macros.define("__ARM_FEATURE_CMSE=3");
    }

    let usual = if is_armhf || triple.ends_with("hf") { "hard" } else { "soft" };
    let abi = last(words, "-mfloat-abi=").map_or(usual, |abi| abi.1);
    processor.macros.define(if abi == "hard" { "__ARM_PCS_VFP" } else { "__ARM_PCS" });
    let usual = if is_armhf && named.is_none() { "vfpv3-d16" } else { "auto" };
    let (word, unit) = last(words, "-mfpu=").unwrap_or((word, usual));
    match FLOATING_UNITS.iter().find(|known| is_among(unit, known.0)) {
        _ if abi == "soft" => processor.macros.define("__SOFTFP__"),
        Some((_, macros)) => processor.macros.apply(macros),
        None => {
            _ = processor.unsettle(
                word,
                "__ARM_FP __ARM_NEON* __ARM_FEATURE_FMA __ARM_FEATURE_CRYPTO __FP_FAST_FMA*",
            )
        }
    }
    Ok(())
}

fn describe_version(
    processor: &mut Processor,
    Version { tag, features, .. }: &Version,
    is_thumb: bool,
) {
    let (macros, number) = (&mut processor.macros, &tag[..1]);
    macros.apply(&format!("__ARM_ARCH={number} __ARM_ARCH_{tag}__"));
    features
        .split_whitespace()
        .for_each(|feature| macros.define(&format!("__ARM_FEATURE_{feature}")));
    let profile = tag.chars().find(|letter| "MRA".contains(*letter));
    if let Some(profile) = profile {
        macros.define(&format!("__ARM_ARCH_PROFILE={}", u32::from(profile)));
    }
    let (is_microcontroller, has_thumb_2) = (profile == Some('M'), features.contains("SAT"));
    macros.define(if has_thumb_2 { "__ARM_ARCH_ISA_THUMB=2" } else { "__ARM_ARCH_ISA_THUMB=1" });
    let is_thumb = is_thumb || is_microcontroller;
    let conditional = [
        (!is_microcontroller, "__ARM_ARCH_ISA_ARM"),
        (!is_thumb || has_thumb_2, "__ARM_32BIT_STATE"),
        (is_thumb, "__thumb__ __THUMBEL__"),
        (is_thumb && has_thumb_2, "__thumb2__ __ARM_ASM_SYNTAX_UNIFIED__"),
        (features.contains("IDIV"), "__ARM_ARCH_EXT_IDIV__"),
        (!features.contains("LDREX=15"), "!__GCC_HAVE_SYNC_COMPARE_AND_SWAP_8"),
    ];
    conditional.iter().filter(|it| it.0).for_each(|it| macros.apply(it.1));
    if !features.contains("LDREX") {
        [1, 2, 4].iter().for_each(|bytes| {
            macros.undefine(&format!("__GCC_HAVE_SYNC_COMPARE_AND_SWAP_{bytes}"))
        });
    }
}
