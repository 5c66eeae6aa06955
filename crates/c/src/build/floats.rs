//! How a build's floating arithmetic departs from x86-64's, where each operation is rounded to its
//! type on its own.

use allpaths_ir::Format;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Floats {
    pub excess: Excess,
    pub(super) single: Arithmetic,
    pub(super) double: Arithmetic,
}

/// Where a `float` or a `double` keeps the x87's 64 bits of precision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Excess {
    #[default]
    Nowhere,
    /// Until it is stored, as in gcc's code at `-O0`.
    InExpressions,
    /// Until it is stored or cast, and in constants too, as under `-fexcess-precision=standard`.
    Standard,
    /// For as long as the compiler finds a register for it.
    Anywhere,
}

/// That of one format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Arithmetic {
    /// Whether a product may go into a sum without being rounded.
    pub may_fuse: bool,
    pub nans: Nans,
}

/// The bits of a computed NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Nans {
    /// Those of an operand that is one, and else the negative quiet NaN.
    #[default]
    X86,
    /// The same, with the positive quiet NaN.
    Arm,
    /// Always the positive quiet NaN.
    Riscv,
    /// Software chooses them.
    Any,
}

impl Floats {
    /// The rules for a unit that has these words. A `register` variable is not stored even at
    /// `-O0`.
    pub fn for_words<'a>(self, words: impl Iterator<Item = &'a str>) -> Floats {
        let is_other_type =
            |word| ["char", "int", "long", "short", "signed", "struct", "unsigned"].contains(&word);
        let mut previous = "";
        let mut words = words.map(|word| (std::mem::replace(&mut previous, word), word));
        if self.excess == Excess::InExpressions
            && words.any(|(word, next)| word == "register" && !is_other_type(next))
        {
            return Floats { excess: Excess::Anywhere, ..self };
        }
        self
    }

    pub fn arithmetic(self, format: Format) -> Arithmetic {
        match format {
            Format::Single => self.single,
            Format::Double => self.double,
            Format::Extended => Arithmetic::default(),
        }
    }
}
