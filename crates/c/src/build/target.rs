//! The machines that a program can be verified for.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Architecture {
    #[default]
    X86_64,
    I686,
    Aarch64,
    Arm,
    Riscv32,
    Riscv64,
}

/// The default is `x86_64-linux-gnu`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Target {
    pub architecture: Architecture,
    /// Whether it has no operating system.
    pub is_bare: bool,
    /// Whether it is 32-bit ARM Linux without a floating-point unit.
    pub is_armel: bool,
}

const NAMES: &str = "x86_64-linux-gnu, i686-linux-gnu, aarch64-linux-gnu, arm-linux-gnueabihf, \
                     riscv64-linux-gnu, arm-none-eabi, aarch64-none-elf, riscv32-unknown-elf and \
                     riscv64-unknown-elf";

impl Target {
    /// Takes the spellings of gcc and clang, with any vendor.
    pub fn named(triple: &str) -> Result<Target, String> {
        let unsupported =
            || format!("the target `{triple}` is not supported. --target takes {NAMES}");
        let (processor, system) = triple.split_once('-').ok_or_else(unsupported)?;
        let architecture = match processor {
            "x86_64" | "amd64" => Architecture::X86_64,
            "i386" | "i486" | "i586" | "i686" => Architecture::I686,
            "aarch64" | "arm64" => Architecture::Aarch64,
            "riscv" | "riscv32" => Architecture::Riscv32,
            "riscv64" => Architecture::Riscv64,
            _ if processor == "arm" || arm_version(triple).is_some() => Architecture::Arm,
            _ => return Err(unsupported()),
        };
        let is_linux = system.split('-').any(|part| part == "linux");
        let environment = system.rsplit('-').next().unwrap_or(system);
        let environments: &[&str] = match is_linux {
            true => &["linux", "gnu", "gnueabi", "gnueabihf", "musl", "musleabi", "musleabihf"],
            false => &["none", "elf", "eabi", "eabihf", "embed"],
        };
        if !environments.contains(&environment) {
            return Err(unsupported());
        }
        let is_armel =
            architecture == Architecture::Arm && is_linux && !environment.ends_with("hf");
        Ok(Target { architecture, is_bare: !is_linux, is_armel })
    }

    pub fn pointer_bits(self) -> u32 {
        use Architecture::*;
        if matches!(self.architecture, X86_64 | Aarch64 | Riscv64) { 64 } else { 32 }
    }

    pub fn is_x86(self) -> bool {
        matches!(self.architecture, Architecture::X86_64 | Architecture::I686)
    }

    /// The definition of a macro for `time_t`, which the library's model and the borrowed headers
    /// share.
    pub(crate) fn time_type(self) -> &'static str {
        let is_wide = self.architecture == Architecture::Riscv32
            || (self.architecture == Architecture::Arm && self.is_bare);
        if is_wide { "__ALLPATHS_TIME_TYPE__=long long" } else { "__ALLPATHS_TIME_TYPE__=long" }
    }

    /// Its sibling with pointers of this width, where one compiler serves both.
    pub(super) fn with_pointer_bits(self, bits: u32) -> Option<Target> {
        let architecture = match (self.architecture, bits) {
            _ if bits == self.pointer_bits() => self.architecture,
            (Architecture::X86_64, _) => Architecture::I686,
            (Architecture::I686, _) => Architecture::X86_64,
            (Architecture::Riscv64, _) => Architecture::Riscv32,
            (Architecture::Riscv32, _) => Architecture::Riscv64,
            _ => return None,
        };
        Some(Target { architecture, ..self })
    }
}

/// The `v7em` of clang's `thumbv7em-none-eabi`, if the processor is little-endian.
pub(super) fn arm_version(triple: &str) -> Option<&str> {
    let processor = triple.split('-').next()?;
    let version = processor.strip_prefix("arm").or(processor.strip_prefix("thumb"))?;
    Some(version).filter(|version| version.starts_with('v') && !version.ends_with('b'))
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let system = match self.architecture {
            Architecture::Arm if self.is_bare => "none-eabi",
            Architecture::Arm if self.is_armel => "linux-gnueabi",
            Architecture::Arm => "linux-gnueabihf",
            Architecture::Riscv32 | Architecture::Riscv64 if self.is_bare => "unknown-elf",
            _ if self.is_bare => "none-elf",
            _ => "linux-gnu",
        };
        write!(f, "{}-{system}", format!("{:?}", self.architecture).to_lowercase())
    }
}
