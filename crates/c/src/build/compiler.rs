//! What the name of a compiler tells, as in `ccache /opt/bin/arm-none-eabi-gcc-12`. The compiler is
//! never run.

/// Programs that only start the compiler that follows them.
const LAUNCHERS: [&str; 8] =
    ["ccache", "sccache", "distcc", "icecc", "buildcache", "env", "nice", "time"];
const DRIVERS: [&str; 9] = ["gcc", "cc", "clang", "c89", "c99", "mpicc", "g++", "c++", "clang++"];
/// What can stand before a driver's name and is no target.
const WRAPPERS: [&str; 6] = ["", "musl", "afl", "hfuzz", "llvm", "c99"];
/// The version of a clang whose name has none.
const USUAL_CLANG: u32 = 14;

#[derive(Clone)]
pub struct Compiler {
    name: String,
}

impl Default for Compiler {
    fn default() -> Compiler {
        Compiler { name: "gcc".into() }
    }
}

impl Compiler {
    /// The compiler of a command, and the words after it.
    pub fn of(command: &[String]) -> (Compiler, &[String]) {
        let name_of = |word: &str| {
            word.rsplit(['/', '\\']).next().unwrap_or(word).trim_end_matches(".exe").to_owned()
        };
        // `CPATH=...` would add folders of headers, so it is left to be refused.
        let sets_variable = |word: &str| {
            word.split_once('=').is_some_and(|(name, _)| !name.ends_with("PATH") || name == "PATH")
        };
        match command
            .iter()
            .position(|word| !LAUNCHERS.contains(&&*name_of(word)) && !sets_variable(word))
        {
            Some(index) => (Compiler { name: name_of(&command[index]) }, &command[index + 1..]),
            None => (Compiler::default(), &[]),
        }
    }

    /// What stands before the driver's name, that name, and what stands after it.
    fn parts(&self) -> Option<(String, &str, String)> {
        let parts: Vec<_> = self.name.split('-').collect();
        let driver = parts.iter().rposition(|part| DRIVERS.contains(part))?;
        Some((parts[..driver].join("-"), parts[driver], parts[driver + 1..].join("-")))
    }

    /// `g++` compiles a `.c` file as C++.
    pub fn is_for_cpp(&self) -> bool {
        self.parts().is_some_and(|(_, driver, _)| driver.ends_with("++"))
    }

    pub fn clang_version(&self) -> Option<u32> {
        let (_, _, version) = self.parts().filter(|(_, driver, _)| driver.starts_with("clang"))?;
        Some(version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(USUAL_CLANG))
    }

    /// The target, if it is a cross compiler.
    pub fn triple(&self) -> Result<Option<String>, String> {
        match self.parts() {
            Some((prefix, _, suffix)) if suffix != "cl" => {
                Ok(Some(prefix).filter(|it| !WRAPPERS.contains(&&**it)))
            }
            _ => Err(format!(
                "`{}` is not gcc or clang: if it reads C as they do, name its --target",
                self.name
            )),
        }
    }
}
