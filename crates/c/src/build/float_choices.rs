//! Works out from a compiler's options how it computes with floats.

use super::{Architecture, Arithmetic, Excess, Floats, Nans, Options};

/// What the options say beyond their macros.
#[derive(Default)]
pub(super) struct Choices {
    /// `-ffp-contract`
    pub contracts: Option<bool>,
    /// `-fexcess-precision`
    pub has_standard_precision: Option<bool>,
}

impl Choices {
    pub fn note(&mut self, word: &str) {
        if let Some(style) = word.strip_prefix("-ffp-contract=") {
            self.contracts = Some(style != "off");
        } else if let Some(style) = word.strip_prefix("-fexcess-precision=") {
            self.has_standard_precision = Some(style == "standard");
        }
    }
}

impl Floats {
    pub(super) fn new(options: &Options, choices: &Choices) -> Floats {
        // These are the compiler's own macros, which `-D` and `-U` do not change.
        let has = |name| options.target_macros.defines(name);
        let (is_clang, is_optimised) = (has("__clang__"), options.macros.defines("__OPTIMIZE__"));
        let is_iso =
            options.standard.as_deref().is_some_and(|standard| !standard.starts_with("gnu"));
        let architecture = options.target.architecture;
        let excess = match architecture {
            Architecture::I686 if has("__SSE2_MATH__") => Excess::Nowhere,
            Architecture::I686 if is_clang => Excess::Anywhere,
            Architecture::I686 if choices.has_standard_precision.unwrap_or(is_iso) => {
                Excess::Standard
            }
            // With SSE at hand, some conversions go through its registers. Without builtins, `fabs`
            // rounds its argument.
            Architecture::I686 if is_optimised || options.lacks_builtins || has("__SSE__") => {
                Excess::Anywhere
            }
            Architecture::I686 => Excess::InExpressions,
            _ => Excess::Nowhere,
        };
        let contracts =
            choices.contracts.unwrap_or(is_clang || !is_iso) && (is_clang || is_optimised);
        let arithmetic = |fast_fma, arm_units: &[&str]| {
            let has_fma = architecture == Architecture::Aarch64
                || has(fast_fma)
                || options.option_unsettling(fast_fma).is_some();
            let nans = match architecture {
                Architecture::X86_64 | Architecture::I686 => Nans::X86,
                Architecture::Riscv32 | Architecture::Riscv64 => Nans::Riscv,
                Architecture::Aarch64 => Nans::Arm,
                Architecture::Arm
                    if options.target_macros.definitions().any(|it| arm_units.contains(&&*it)) =>
                {
                    Nans::Arm
                }
                Architecture::Arm => Nans::Any,
            };
            Arithmetic { may_fuse: contracts && has_fma && excess == Excess::Nowhere, nans }
        };
        Floats {
            excess,
            single: arithmetic("__FP_FAST_FMAF", &["__ARM_FP=4", "__ARM_FP=12", "__ARM_FP=14"]),
            double: arithmetic("__FP_FAST_FMA", &["__ARM_FP=12", "__ARM_FP=14"]),
        }
    }
}
