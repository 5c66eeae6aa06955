//! Arithmetic on words of wires, lowest bit first.

use std::iter::{repeat_n, zip};

use super::gates::{Bit, Gates};
use crate::values::Values;
use crate::{BinaryOp, OverflowOp, Width};

pub(super) type Word = Vec<Bit>;

pub(super) fn constant(width: Width, value: u128) -> Word {
    (0..width.bits()).map(|position| Bit::constant(value >> position & 1 == 1)).collect()
}

pub(super) fn inverted(a: &[Bit]) -> Word {
    a.iter().map(|&bit| !bit).collect()
}

pub(super) fn extended(a: &[Bit], length: usize, signed: bool) -> Word {
    a.iter()
        .copied()
        .chain(repeat_n(if signed { sign(a) } else { Bit::ZERO }, length - a.len()))
        .collect()
}

fn sign(a: &[Bit]) -> Bit {
    a[a.len() - 1]
}

impl Gates {
    pub fn word_value(&self, a: &[Bit]) -> u128 {
        a.iter().rev().fold(0, |value, &bit| value << 1 | u128::from(self.value(bit)))
    }

    pub fn binary(&mut self, op: BinaryOp, a: &[Bit], b: &[Bit]) -> Word {
        match op {
            BinaryOp::Add => self.add(a, b, Bit::ZERO),
            BinaryOp::Sub => self.add(a, &inverted(b), Bit::ONE),
            BinaryOp::Mul => self.multiply(a, b),
            BinaryOp::UDiv => self.divide(a, b).0,
            BinaryOp::URem => self.divide(a, b).1,
            BinaryOp::SDiv | BinaryOp::SRem => {
                let (x, y) = (self.negate_if(a, sign(a)), self.negate_if(b, sign(b)));
                let (quotient, remainder) = self.divide(&x, &y);
                if op == BinaryOp::SRem {
                    return self.negate_if(&remainder, sign(a));
                }
                let negative = self.xor(sign(a), sign(b));
                self.negate_if(&quotient, negative)
            }
            BinaryOp::And => zip(a, b).map(|(&a, &b)| self.and(a, b)).collect(),
            BinaryOp::Or => zip(a, b).map(|(&a, &b)| self.or(a, b)).collect(),
            BinaryOp::Xor => zip(a, b).map(|(&a, &b)| self.xor(a, b)).collect(),
            BinaryOp::LShr => self.shift_right(a.to_vec(), b, Bit::ZERO),
            BinaryOp::AShr => self.shift_right(a.to_vec(), b, sign(a)),
            BinaryOp::Shl => {
                let mirrored = a.iter().rev().copied().collect();
                self.shift_right(mirrored, b, Bit::ZERO).into_iter().rev().collect()
            }
        }
    }

    pub fn choose_word(&mut self, condition: Bit, then: &[Bit], otherwise: &[Bit]) -> Word {
        zip(then, otherwise).map(|(&a, &b)| self.choose(condition, a, b)).collect()
    }

    pub fn equal(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        let same = zip(a, b).map(|(&a, &b)| !self.xor(a, b)).collect();
        self.all(same)
    }

    /// The borrow of `a - b`, whose gates a subtraction shares.
    pub fn less(&mut self, a: &[Bit], b: &[Bit], signed: bool) -> Bit {
        let top = a.len() - 1;
        let below = zip(&a[..top], b).fold(Bit::ZERO, |less, (&a, &b)| self.majority(!a, b, less));
        if signed {
            self.majority(a[top], !b[top], below)
        } else {
            self.majority(!a[top], b[top], below)
        }
    }

    pub fn member(&mut self, a: &[Bit], values: &Values) -> Bit {
        let width = Width::new(a.len() as u32);
        let gaps = values.complement(width);
        if gaps.intervals().len() < values.intervals().len() {
            return !self.member(a, &gaps);
        }
        let inside = values.intervals().map(|(low, high)| {
            if low == high {
                return self.equal(a, &constant(width, low));
            }
            let (below, above) = (
                self.less(a, &constant(width, low), false),
                self.less(&constant(width, high), a, false),
            );
            self.and(!below, !above)
        });
        let inside: Vec<Bit> = inside.collect();
        self.any(inside)
    }

    fn add(&mut self, a: &[Bit], b: &[Bit], mut carry: Bit) -> Word {
        let mut sum = Vec::with_capacity(a.len());
        for (&x, &y) in zip(a, b) {
            let half = self.xor(x, y);
            sum.push(self.xor(half, carry));
            if sum.len() < a.len() {
                carry = self.majority(x, y, carry);
            }
        }
        sum
    }

    fn negate_if(&mut self, a: &[Bit], negate: Bit) -> Word {
        // Negation flips the bits above the lowest one.
        let mut seen_one = Bit::ZERO;
        let flip = |&bit| {
            let flips = self.and(negate, seen_one);
            seen_one = self.or(seen_one, bit);
            self.xor(bit, flips)
        };
        a.iter().map(flip).collect()
    }

    fn multiply(&mut self, a: &[Bit], b: &[Bit]) -> Word {
        // A fixed order of operands lets `a * b` and `b * a` share their gates.
        let variables = |word: &[Bit]| word.iter().filter(|bit| !bit.is_constant()).count();
        let (a, b) = if (variables(a), a) < (variables(b), b) { (b, a) } else { (a, b) };
        let mut product = vec![Bit::ZERO; a.len()];
        let mut position = 0;
        let mut add_row = |gates: &mut Gates, position: usize, row: &[Bit], carry: Bit| {
            let sum = gates.add(&product[position..], row, carry);
            product[position..].copy_from_slice(&sum);
        };
        while position < b.len() {
            let run = b[position..].iter().take_while(|&&bit| bit == Bit::ONE).count();
            if run > 2 {
                // A run of ones is a difference of two powers.
                add_row(self, position, &inverted(a), Bit::ONE);
                position += run;
                add_row(self, position, a, Bit::ZERO);
            } else {
                let row: Word =
                    a[..a.len() - position].iter().map(|&bit| self.and(bit, b[position])).collect();
                add_row(self, position, &row, Bit::ZERO);
                position += 1;
            }
        }
        product
    }

    /// Long division. The remainder is kept only as wide as it can be, so a small divisor makes a
    /// small circuit.
    fn divide(&mut self, a: &[Bit], b: &[Bit]) -> (Word, Word) {
        let divisor_bits = b.iter().rposition(|&bit| bit != Bit::ZERO).map_or(0, |top| top + 1);
        let remainder_bits = if b.contains(&Bit::ONE) { divisor_bits } else { a.len() };
        let mut quotient = vec![Bit::ZERO; a.len()];
        let mut remainder = Word::new();
        for position in (0..a.len()).rev() {
            remainder.insert(0, a[position]);
            let (low, high) = b.split_at(remainder.len());
            let (too_long, too_large) =
                (self.any(high.iter().copied()), self.less(&remainder, low, false));
            let fits = self.and(!too_long, !too_large);
            quotient[position] = fits;
            remainder.truncate(remainder_bits);
            if fits != Bit::ZERO {
                let difference = self.add(&remainder, &inverted(low), Bit::ONE);
                remainder = self.choose_word(fits, &difference, &remainder);
            }
        }
        let remainder = extended(&remainder, a.len(), false);
        // Implied, but hard for the solver to find.
        let (is_divisor, is_smaller) =
            (self.any(b.iter().copied()), self.less(&remainder, b, false));
        self.clause(&[!is_divisor, is_smaller]);
        (quotient, remainder)
    }

    fn shift_right(&mut self, mut a: Word, distance: &[Bit], fill: Bit) -> Word {
        let stages = a.len().next_power_of_two().ilog2() as usize;
        for (stage, &bit) in distance[..stages].iter().enumerate() {
            let shifted: Word =
                a[1 << stage..].iter().copied().chain(repeat_n(fill, 1 << stage)).collect();
            a = self.choose_word(bit, &shifted, &a);
        }
        let too_far = self.any(distance[stages..].iter().copied());
        self.choose_word(too_far, &vec![fill; a.len()], &a)
    }

    pub fn overflows(&mut self, op: OverflowOp, a: &[Bit], b: &[Bit]) -> Bit {
        let (length, signed) = (a.len(), op.is_signed());
        let wide = self.binary(
            op.wrapping(),
            &extended(a, length + 1, signed),
            &extended(b, length + 1, signed),
        );
        let spills = if signed { self.xor(wide[length], wide[length - 1]) } else { wide[length] };
        if op.wrapping() != BinaryOp::Mul {
            return spills;
        }
        // One more bit holds the product unless two set bits of the magnitudes lie too high
        // together.
        let [x, y] = [a, b].map(|word| -> Word {
            if signed {
                word[..length - 1].iter().map(|&bit| self.xor(bit, sign(word))).collect()
            } else {
                word.to_vec()
            }
        });
        let (mut causes, mut y_reaches) = (vec![spills], Bit::ZERO);
        for (&x_bit, &y_bit) in zip(x.iter().skip(1), y.iter().rev()) {
            y_reaches = self.or(y_reaches, y_bit);
            causes.push(self.and(x_bit, y_reaches));
        }
        self.any(causes)
    }
}
