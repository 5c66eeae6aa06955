//! Seeded random terms and values. One seed makes the same calls on any arena, with or without
//! rewriting.

use allpaths_smt::BinaryOp::*;
use allpaths_smt::{
    BinaryOp, CompareOp, FloatBinaryOp, FloatCompareOp, FloatUnaryOp, Format, Model, OverflowOp,
    Symbol, Term, Terms, Width, concrete,
};
use fastrand::Rng;

pub const BINARY: [BinaryOp; 13] =
    [Add, Sub, Mul, UDiv, SDiv, URem, SRem, And, Or, Xor, Shl, LShr, AShr];
pub const COMPARE: [CompareOp; 6] = {
    use CompareOp::*;
    [Eq, Ne, ULt, ULe, SLt, SLe]
};
pub const OVERFLOW: [OverflowOp; 6] = {
    use OverflowOp::*;
    [SAdd, SSub, SMul, UAdd, USub, UMul]
};
pub const FLOAT_BINARY: [FloatBinaryOp; 5] = {
    use FloatBinaryOp::*;
    [Add, Sub, Mul, Div, Rem]
};
pub const FLOAT_UNARY: [FloatUnaryOp; 8] = {
    use FloatUnaryOp::*;
    [Neg, Abs, Sqrt, Floor, Ceil, Trunc, RoundEven, RoundAway]
};
pub const FLOAT_COMPARE: [FloatCompareOp; 4] = {
    use FloatCompareOp::*;
    [Eq, Lt, Le, Unordered]
};
pub const FORMATS: [Format; 3] = [Format::Single, Format::Double, Format::Extended];

const ARRAY: u32 = 1 << 31;

/// The seeds of a test: `count` of them, times `ALLPATHS_FUZZ` for a longer run.
pub fn seeds(count: u64) -> impl Iterator<Item = u64> {
    0..count * std::env::var("ALLPATHS_FUZZ").map_or(1, |factor| factor.parse().expect("a number"))
}

pub fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())]
}

/// Mostly a value at which operators have their edge cases.
pub fn integer(random: &mut Rng, width: Width) -> u128 {
    let near = |random: &mut Rng, value: u128| value.wrapping_add(random.i128(-1..=1) as u128);
    let value = match random.u8(..8) {
        0..3 => random.i128(-3..=8) as u128,
        3 => near(random, width.sign_bit()),
        4 | 5 => {
            let power = 1u128 << random.u32(..width.bits());
            let power = if random.u8(..4) == 0 { power.wrapping_neg() } else { power };
            near(random, power)
        }
        6 => random.u128(..) >> random.u32(..128),
        _ => random.u128(..),
    };
    value & width.mask()
}

/// Mostly a special value, a tie, or a number near the ends of a format or of an integer type.
pub fn float(random: &mut Rng, format: Format) -> u128 {
    let (bias, fraction_bits) = (format.bias(), format.precision() - 1);
    let exponent = match random.u8(..10) {
        0 | 1 => random.u128(..3),
        2 => 2 * bias + 1 - random.u128(..2),
        3..6 => bias - 3 + random.u128(..8),
        6 => bias + random.u128(..130),
        7 => (bias + pick(random, &[126, 149, 1022, 1074, bias / 2]) + 1)
            .wrapping_sub(random.u128(..3)),
        8 => bias
            .wrapping_sub(pick(random, &[127, 149, 1023, 1074, bias / 2]) + 1)
            .wrapping_add(random.u128(..3)),
        _ => random.u128(..),
    } & (2 * bias + 1);
    let fraction = match random.u8(..4) {
        0 => 0,
        1 => random.u128(..8) << random.u32(fraction_bits - 6..fraction_bits),
        _ => integer(random, Width::new(fraction_bits)),
    } & Width::new(fraction_bits).mask();
    let leading =
        u128::from(format == Format::Extended && (exponent != 0) != (random.u8(..40) == 0)) << 63;
    (u128::from(random.bool()) * format.width().sign_bit())
        | exponent << format.exponent_shift()
        | leading
        | fraction
}

/// What random terms may be made of.
#[derive(Clone)]
pub struct Language {
    pub widths: Vec<Width>,
    pub formats: Vec<Format>,
    /// For each width.
    pub symbols: u32,
    pub arrays: bool,
    pub opaque: bool,
}

impl Language {
    /// A few widths of any size, and now and then floats, arrays and opaque functions.
    pub fn any(random: &mut Rng) -> Language {
        let widths: &[u32] =
            pick(random, &[&[8, 32], &[32], &[8, 16, 32, 64], &[2, 3, 5], &[7, 64, 128], &[4]]);
        let formats =
            if random.u8(..3) == 0 { FORMATS[..random.usize(1..=3)].to_vec() } else { Vec::new() };
        Language {
            widths: widths.iter().copied().map(Width::new).collect(),
            formats,
            symbols: random.u32(1..=3),
            arrays: random.u8(..4) == 0,
            opaque: random.u8(..4) == 0,
        }
    }
}

pub struct Generator<'a> {
    pub terms: &'a mut Terms,
    pub random: Rng,
    language: Language,
    /// A few operators for each seed, so that they meet each other often.
    operators: Vec<BinaryOp>,
    made: Vec<Term>,
    pub symbols: Vec<(Symbol, Width)>,
}

impl<'a> Generator<'a> {
    pub fn new(
        terms: &'a mut Terms,
        seed: u64,
        language: impl FnOnce(&mut Rng) -> Language,
    ) -> Self {
        let mut random = Rng::with_seed(seed);
        let language = language(&mut random);
        let operators =
            (0..random.usize(1..8)).map(|_| pick(&mut random, &BINARY)).chain([Add, Sub]).collect();
        Generator { terms, random, language, operators, made: Vec::new(), symbols: Vec::new() }
    }

    /// Random values for all that the terms so far mention.
    pub fn model(&mut self) -> Model {
        let mut model = Model::default();
        for &(symbol, width) in &self.symbols {
            if symbol.0 >= ARRAY {
                (0..6).for_each(|index| {
                    model.set_element(symbol, index, integer(&mut self.random, width))
                });
                continue;
            }
            let format = self
                .language
                .formats
                .iter()
                .find(|format| format.width() == width && self.random.u8(..4) != 0);
            let value = match format {
                Some(&format) => float(&mut self.random, format),
                None => integer(&mut self.random, width),
            };
            model.set_value(symbol, value);
        }
        model
    }

    pub fn width(&mut self) -> Width {
        pick(&mut self.random, &self.language.widths)
    }

    fn declare(&mut self, id: u32, width: Width) -> Symbol {
        if !self.symbols.contains(&(Symbol(id), width)) {
            self.symbols.push((Symbol(id), width));
        }
        Symbol(id)
    }

    pub fn symbol(&mut self, width: Width) -> Term {
        let id = width.bits() * 10 + self.random.u32(..self.language.symbols);
        let symbol = self.declare(id, width);
        self.terms.symbol(symbol, width)
    }

    pub fn constant(&mut self, width: Width) -> Term {
        self.terms.constant(width, integer(&mut self.random, width))
    }

    /// A term made earlier, so that terms share parts.
    fn earlier(&mut self, width: Width) -> Option<Term> {
        let fitting: Vec<Term> =
            self.made.iter().copied().filter(|&term| self.terms.width(term) == width).collect();
        self.random.choice(fitting)
    }

    fn pair(&mut self, width: Width, depth: u32) -> (Term, Term) {
        (
            self.scalar(width, depth),
            if self.random.u8(..3) == 0 { self.constant(width) } else { self.scalar(width, depth) },
        )
    }

    pub fn scalar(&mut self, width: Width, depth: u32) -> Term {
        let term = self.new_scalar(width, depth);
        self.made.push(term);
        term
    }

    fn new_scalar(&mut self, width: Width, depth: u32) -> Term {
        let Some(depth) = depth.checked_sub(1) else {
            return match self.random.u8(..8) {
                0 | 1 => self.constant(width),
                2 | 3 if let Some(earlier) = self.earlier(width) => earlier,
                _ if self.language.widths.contains(&width) => self.symbol(width),
                _ => self.resized(width, 0),
            };
        };
        match self.random.u8(..20) {
            0..9 => {
                let (a, b) = self.pair(width, depth);
                self.terms.binary(pick(&mut self.random, &self.operators), a, b)
            }
            9 => {
                let a = self.scalar(width, depth);
                self.terms.not(a)
            }
            10 | 11 => {
                let (condition, (a, b)) = (self.condition(depth), self.pair(width, depth));
                let a = if self.random.bool() { self.constant(width) } else { a };
                self.terms.ite(condition, a, b)
            }
            12 | 13 => self.resized(width, depth),
            14 if width > Width::W1 => {
                let low = self.random.u32(1..width.bits());
                let (high, low) = (
                    self.resized(Width::new(width.bits() - low), depth),
                    self.resized(Width::new(low), depth),
                );
                self.terms.concat(high, low)
            }
            15 if self.language.arrays => {
                let (array, index) = (self.array(width, depth), self.resized(Width::W64, depth));
                self.terms.select(array, index)
            }
            16 if self.language.opaque => {
                let argument = self.scalar(width, depth);
                self.terms.opaque(pick(&mut self.random, &["f", "g"]), &[argument], width)
            }
            17 if let Some(format) = self.format() => {
                let a = self.float(format, depth);
                self.terms.float_to_int(self.random.bool(), format, a, width)
            }
            _ => self.scalar(width, 0),
        }
    }

    fn resized(&mut self, width: Width, depth: u32) -> Term {
        let from = self.width();
        let a = if depth > 0 && self.random.u8(..5) == 0 {
            self.condition(depth)
        } else {
            self.scalar(from, depth)
        };
        match self.terms.width(a).bits().checked_sub(width.bits()) {
            Some(spare) if self.random.bool() => {
                self.terms.extract(a, self.random.u32(..=spare), width)
            }
            _ => self.terms.resize(a, width, self.random.bool()),
        }
    }

    fn array(&mut self, width: Width, depth: u32) -> Term {
        match (depth, self.random.u8(..6)) {
            (_, 0) => {
                let element = self.scalar(width, 0);
                self.terms.constant_array(element)
            }
            (0, _) | (_, 1) => {
                let symbol = self.declare(ARRAY + width.bits(), width);
                self.terms.array_symbol(symbol, width)
            }
            (_, 2) => {
                let (condition, a, b) =
                    (self.condition(0), self.array(width, depth - 1), self.array(width, 0));
                self.terms.ite(condition, a, b)
            }
            _ => {
                let (array, index, value) = (
                    self.array(width, depth - 1),
                    self.resized(Width::W64, 0),
                    self.scalar(width, 0),
                );
                self.terms.store(array, index, value)
            }
        }
    }

    fn format(&mut self) -> Option<Format> {
        self.random.choice(&self.language.formats).copied()
    }

    fn float(&mut self, format: Format, depth: u32) -> Term {
        let term = match self.random.u8(..if depth == 0 { 5 } else { 12 }) {
            0 => self.terms.constant(format.width(), float(&mut self.random, format)),
            1 => self.terms.constant(
                format.width(),
                concrete::int_to_float(true, Width::W8, format, self.random.u128(..4)),
            ),
            2 if let Some(earlier) = self.earlier(format.width()) => earlier,
            2..5 => self.symbol(format.width()),
            5..8 => {
                let (a, b) = (self.float(format, depth - 1), self.float(format, 0));
                let (a, b) = if self.random.bool() { (a, b) } else { (b, a) };
                self.terms.float_binary(pick(&mut self.random, &FLOAT_BINARY), format, a, b)
            }
            8 | 9 => {
                let a = self.float(format, depth - 1);
                self.terms.float_unary(pick(&mut self.random, &FLOAT_UNARY), format, a)
            }
            10 => {
                let width = self.width();
                let a = self.scalar(width, depth - 1);
                self.terms.int_to_float(self.random.bool(), a, format)
            }
            _ => {
                let from = self.format().unwrap_or(format);
                let a = self.float(from, depth - 1);
                self.terms.float_to_float(from, format, a)
            }
        };
        self.made.push(term);
        term
    }

    pub fn condition(&mut self, depth: u32) -> Term {
        let (width, below) = (self.width(), depth.saturating_sub(1));
        match self.random.u8(..12) {
            0 | 1 if depth > 0 => {
                let (a, b) = (self.condition(below), self.condition(below));
                self.terms.binary(pick(&mut self.random, &[And, Or, Or, Xor]), a, b)
            }
            2 if depth > 0 => {
                let a = self.condition(below);
                self.terms.not(a)
            }
            3 => {
                let (a, b) = self.pair(width, below);
                self.terms.overflows(pick(&mut self.random, &OVERFLOW), a, b)
            }
            4..9 if let Some(format) = self.format() => {
                let (a, b) = (self.float(format, depth), self.float(format, below));
                self.terms.float_compare(pick(&mut self.random, &FLOAT_COMPARE), format, a, b)
            }
            _ => {
                let (a, b) = self.pair(width, depth);
                let (a, b) = if self.random.bool() { (a, b) } else { (b, a) };
                self.terms.compare(pick(&mut self.random, &COMPARE), a, b)
            }
        }
    }
}
