//! The macros that gcc 12 predefines for a target and its `-m` options, where the preprocessor does
//! not know them.
//!
//! There are too many processors to list. An option that is understood only in part leaves a family
//! of macros [`Unsettled`], and a source that names one of those is refused.

mod arm;
mod riscv;
mod x86;

pub use x86::{SSE_MATH, choose_arithmetic as choose_x86_arithmetic};

use super::{Target, command::refusal, known::is_among, options::Macros, target::Architecture};

const LINUX: &str =
    "__linux__ __linux __unix__ __unix __gnu_linux__ __PIC__=2 __pic__=2 __PIE__=2 __pie__=2";
const BARE: &str = "!__PIC__ !__pic__ !__PIE__ !__pie__";
const ELF: &str = "__ELF__ __USER_LABEL_PREFIX__= __REGISTER_PREFIX__= __PRAGMA_REDEFINE_EXTNAME";

pub struct Processor {
    pub target: Target,
    pub macros: Macros,
    pub unsettled: Option<Unsettled>,
}

/// Macros that may or may not be defined.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unsettled {
    /// The options that decide them.
    pub option: String,
    patterns: String,
    has_x86_features: bool,
}

impl Unsettled {
    pub fn covers(&self, name: &str) -> bool {
        is_among(name, &self.patterns) || (self.has_x86_features && x86::is_feature_macro(name))
    }
}

pub fn describe(target: Target, triple: &str, words: &[String]) -> Result<Processor, String> {
    let mut processor = Processor { target, macros: Macros::default(), unsettled: None };
    let mut others = Vec::new();
    for word in words {
        match &**word {
            "-m32" => processor.set_pointer_bits(32, word)?,
            "-m64" => processor.set_pointer_bits(64, word)?,
            _ => others.push(&**word),
        }
    }
    match target.architecture {
        Architecture::X86_64 | Architecture::I686 => x86::describe(&mut processor, &others)?,
        Architecture::Aarch64 => arm::describe_64(&mut processor, &others)?,
        Architecture::Arm => arm::describe_32(&mut processor, triple, &others)?,
        Architecture::Riscv32 | Architecture::Riscv64 => riscv::describe(&mut processor, &others)?,
    }
    if !target.is_x86() {
        processor.macros.define(processor.target.time_type());
        processor.macros.apply(ELF);
        processor.macros.apply(if target.is_bare { BARE } else { LINUX });
    }
    Ok(processor)
}

impl Processor {
    fn set_pointer_bits(&mut self, bits: u32, word: &str) -> Result<(), String> {
        let target = self.target.with_pointer_bits(bits);
        self.target =
            target.ok_or_else(|| format!("{word} does not fit the target {}", self.target))?;
        Ok(())
    }

    fn unsettle(&mut self, option: &str, patterns: &str) -> &mut Unsettled {
        let unsettled = self.unsettled.get_or_insert_default();
        if !is_among(option, &unsettled.option) {
            unsettled.option = format!("{} {option}", unsettled.option).trim_start().into();
        }
        unsettled.patterns += &format!(" {patterns}");
        unsettled
    }
}

/// The last word that starts in this way, and the rest of it.
fn last<'a>(words: &[&'a str], start: &str) -> Option<(&'a str, &'a str)> {
    words.iter().rev().find_map(|word| Some((*word, word.strip_prefix(start)?)))
}

fn refuse_others(words: &[&str], patterns: &str) -> Result<(), String> {
    words.iter().find(|word| !is_among(word, patterns)).map_or(Ok(()), |word| Err(refusal(word)))
}

/// Without an operating system, gcc has no fast type below `int`, and `int32_t` is a `long` if that
/// has 32 bits.
pub fn use_newlib_integers(target: Target, macros: &mut Macros) {
    macros.apply("__INT_FAST8_TYPE__=int __INT_FAST8_MAX__=0x7fffffff __INT_FAST8_WIDTH__=32");
    macros.apply("__UINT_FAST8_TYPE__=unsigned __UINT_FAST8_MAX__=0xffffffffU");
    if target.pointer_bits() == 32 {
        for name in ["INT32", "INT_LEAST32"] {
            macros.apply(&format!(
                "__{name}_TYPE__=long __{name}_MAX__=0x7fffffffL __U{name}_MAX__=0xffffffffUL"
            ));
            macros.define(&format!("__U{name}_TYPE__=unsigned long"));
        }
        macros.apply("__INT32_C(c)=c##L __UINT32_C(c)=c##UL");
    }
}
