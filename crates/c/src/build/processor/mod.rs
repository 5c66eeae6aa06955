//! The macros that gcc 12 predefines for a target and its `-m` options, where the preprocessor does
//! not know them.
//!
//! There are too many processors to list. An option that is understood only in part leaves a family
//! of macros [`Unsettled`], and a source that names one of those is refused.

mod arm;
mod description;
mod riscv;
mod unsettled;
mod x86;

pub use description::Processor;
pub use unsettled::Unsettled;
pub use x86::{SSE_MATH, choose_arithmetic as choose_x86_arithmetic};

use super::{Architecture, Target, macros::Macros};

const LINUX: &str =
    "__linux__ __linux __unix__ __unix __gnu_linux__ __PIC__=2 __pic__=2 __PIE__=2 __pie__=2";
const BARE: &str = "!__PIC__ !__pic__ !__PIE__ !__pie__";
const ELF: &str = "__ELF__ __USER_LABEL_PREFIX__= __REGISTER_PREFIX__= __PRAGMA_REDEFINE_EXTNAME";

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
