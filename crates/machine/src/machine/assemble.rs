//! Makes one value of several: of its bytes, or of the cases that it can be.

use super::context::Machine;
use crate::{Byte, Step, Stop};
use allpaths_ir::{Kind, Value, Width};
use allpaths_smt::Term;
use smallvec::SmallVec;

impl Machine<'_> {
    /// The value that stored bytes make up, the lowest first. None is absent.
    pub(super) fn assemble(&mut self, parts: &[Byte]) -> Step<Value> {
        if let Byte::Part(value, 0) = parts[0]
            && value.width().bytes() as usize == parts.len()
            && (0..).zip(parts).all(|(index, part)| *part == Byte::Part(value, index))
        {
            return Ok(value);
        }
        let bytes = parts.iter().map(|part| match *part {
            Byte::Known(byte) => Ok(Value::int(Width::W8, byte.into())),
            Byte::Part(value, index) => self.byte_of(value, index),
            Byte::Indeterminate | Byte::Absent => Ok(Value::indeterminate(Width::W8)),
        });
        let bytes = bytes.collect::<Step<SmallVec<[Value; 8]>>>()?;
        self.join_bytes(&bytes)
    }

    fn byte_of(&mut self, value: Value, index: u8) -> Step<Value> {
        if value.width() == Width::W8 {
            return Ok(value);
        }
        if let (Some(id), Kind::Concrete, ..8) = (value.object(), value.kind(), index) {
            return Ok(Value::pointer_byte(id, value.bits(), index).pointing_like(value));
        }
        let (term, mask) = self.term_and_mask(value)?;
        let [term, mask] =
            [term, mask].map(|whole| self.terms.extract(whole, 8 * u32::from(index), Width::W8));
        Ok(self.masked_value(term, mask))
    }

    /// The value that these bytes make up, the lowest first.
    pub(super) fn join_bytes(&mut self, bytes: &[Value]) -> Step<Value> {
        let (first, width) = (bytes[0], Width::new(8 * bytes.len() as u32));
        if bytes.len() == 1 {
            return Ok(first);
        }
        if bytes.iter().all(|byte| byte.is_number()) {
            return Ok(self.constant(
                width,
                bytes.iter().rfold(0, |bits, byte| bits << 8 | u128::from(byte.bits())),
            ));
        }
        if let Some(id) = first.object()
            && width == self.rules.pointer_width
            && (0..).zip(bytes).all(|(index, byte)| {
                byte.with_object(byte.object()) == Value::pointer_byte(id, first.bits(), index)
            })
        {
            return Ok(Value::int(width, first.bits()).pointing_like(first));
        }
        let (mut term, mut mask) = self.term_and_mask(first)?;
        for byte in &bytes[1..] {
            let (high, high_mask) = self.term_and_mask(*byte)?;
            (term, mask) = (self.terms.concat(high, term), self.terms.concat(high_mask, mask));
        }
        Ok(self.masked_value(term, mask))
    }

    /// The value of the first case whose condition holds; the last one's always does.
    ///
    /// A value has one object and one window, so this forks once for each pair that is possible,
    /// and not for each case.
    pub(super) fn choose_among(&mut self, cases: &[(Term, Value)]) -> Step<Value> {
        // Bytes of pointers cannot be mixed at all.
        let group = |value: Value| {
            if value.kind() == Kind::PointerByte {
                Err(value)
            } else {
                Ok(Value::FALSE.pointing_like(value))
            }
        };
        let mut groups = SmallVec::<[_; 4]>::new();
        for (_, value) in cases {
            if !groups.contains(&group(*value)) {
                groups.push(group(*value));
            }
        }
        let last = groups.pop().ok_or_else(|| Stop::internal("a read has no cases"))?;
        let mut chosen = last;
        for candidate in groups {
            let is_candidate = cases.iter().rfold(Term::FALSE, |otherwise, (condition, value)| {
                let then = if group(*value) == candidate { Term::TRUE } else { Term::FALSE };
                self.terms.ite(*condition, then, otherwise)
            });
            if self.decide_term(is_candidate)? {
                chosen = candidate;
                break;
            }
        }
        let target = match chosen {
            Ok(target) => target,
            Err(byte) => return Ok(byte),
        };
        let members = cases.iter().filter(|case| group(case.1) == chosen);
        let members: Vec<_> =
            members.map(|(condition, value)| (*condition, value.with_object(None))).collect();
        Ok(self.blend(&members)?.pointing_like(target))
    }

    /// The same for numbers, which need no fork.
    fn blend(&mut self, cases: &[(Term, Value)]) -> Step<Value> {
        if cases.iter().all(|case| case.1 == cases[0].1) {
            return Ok(cases[0].1);
        }
        // An unwritten register has no width of its own.
        let written =
            cases.iter().find(|case| case.1.kind() != Kind::Indeterminate).unwrap_or(&cases[0]);
        let width = written.1.width();
        let mut result = None;
        for (condition, value) in cases.iter().rev() {
            let value = self.resize(*value, width, false)?;
            let (term, mask) = self.term_and_mask(value)?;
            result = Some(result.map_or((term, mask), |(other_term, other_mask)| {
                (
                    self.terms.ite(*condition, term, other_term),
                    self.terms.ite(*condition, mask, other_mask),
                )
            }));
        }
        let (term, mask) = result.expect("there is a case");
        Ok(self.masked_value(term, mask))
    }
}
