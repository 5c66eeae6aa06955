//! The functions that CBMC has built in, and those that it needs no body for.

use super::{Draft, intrinsic::Arguments};
use crate::{
    checks::Check,
    ids::{Global, Native, Query},
    tree::{Expr, Node, Place, Repr},
};
use allpaths_ir::{InputSource, Width};

/// An argument of an uninterpreted function is widened to this.
const WORD: Repr = Repr::unsigned(Width::W64);

impl Draft<'_> {
    pub(super) fn cbmc_intrinsic(
        &mut self,
        name: &str,
        given: &mut Arguments,
        steps: &mut Vec<Expr>,
        result: Repr,
    ) -> Option<Expr> {
        let (pointer, size) = (self.pointer(), self.size());
        if name.starts_with("nondet_") {
            return Some(self.input(&format!("{name}()"), result, InputSource::Requested));
        }
        if name.starts_with("__CPROVER_uninterpreted_") {
            return Some(self.uninterpreted(name, given, steps, result));
        }
        if self.linker.has_lost_its_body(name) {
            steps.push(self.note(format!(
                "`{name}`, whose body is removed, changes nothing and returns any value."
            )));
            return Some(self.input(&format!("{name}()"), result, InputSource::Environment));
        }
        let (query, repr) = match name {
            "__CPROVER_assert" | "__CPROVER_precondition" | "__CPROVER_postcondition" => {
                let text = self.literal(given, 1).unwrap_or_default();
                let message = format!("the assertion fails: {text}");
                let check = Check::Assertion(message.trim_end_matches([':', ' ']).into());
                return Some(self.check(given.take(0, Repr::TRUTH), check));
            }
            "__CPROVER_havoc_slice" => {
                let (start, size) = (given.take(0, pointer), given.take(1, size));
                return Some(self.any_bytes(name, InputSource::Requested, start, size));
            }
            "__CPROVER_r_ok" | "__CPROVER_w_ok" => {
                let query = if name == "__CPROVER_r_ok" { Query::CanRead } else { Query::CanWrite };
                let range = vec![given.take(0, pointer), given.take(1, size)];
                return Some(self.native(Native::Query(query), range, Repr::TRUTH));
            }
            "__allpaths_any_index" => {
                return Some(self.native(Native::Unreplayed(result.width()?), Vec::new(), result));
            }
            "__CPROVER_havoc_object" => (Query::Havoc, Repr::Void),
            "__CPROVER_POINTER_OBJECT" => (Query::Object, size),
            "__CPROVER_POINTER_OFFSET" => (Query::Offset, size),
            "__CPROVER_OBJECT_SIZE" => (Query::Size, size),
            "__CPROVER_DYNAMIC_OBJECT" => (Query::IsOnHeap, Repr::TRUTH),
            _ => return None,
        };
        Some(self.native(Native::Query(query), vec![given.take(0, pointer)], repr))
    }

    /// Any value, unless an earlier call had the same arguments. The library remembers the calls.
    fn uninterpreted(
        &mut self,
        name: &str,
        given: &mut Arguments,
        steps: &mut Vec<Expr>,
        result: Repr,
    ) -> Expr {
        let reprs: Vec<_> = (0..).map_while(|index| given.repr(index)).collect();
        if result == Repr::Void {
            return Expr::NOTHING;
        }
        let as_bits = |repr: Repr| repr.width().filter(|it| it.bits() <= 64).map(Repr::unsigned);
        if reprs.iter().chain([&result]).any(|repr| as_bits(*repr).is_none()) {
            return self
                .unsupported("an uninterpreted function of a struct or a wide type", result);
        }
        let word = |value: Expr| {
            let bits = as_bits(value.repr).expect("each has at most 64 bits");
            value.reinterpret(bits).convert(WORD)
        };
        let words = self.temporary(Repr::Aggregate(WORD.size() * reprs.len() as u64));
        let words = self.address_of(words);
        for (index, repr) in reprs.iter().enumerate() {
            let place = Place::at(words.clone()).part(WORD.size() * index as u64, None);
            steps.push(place.assign(word(given.take(index, *repr))));
        }
        let key = self.linker.global(Global::Literal(name.as_bytes().into()));
        let arguments = vec![
            Node::Global(key, 0).of(self.pointer()),
            words,
            self.size().constant(reprs.len() as u128),
            word(self.input(&format!("{name}()"), result, InputSource::Requested)),
        ];
        let recalled = self.call_library("__recall_result", arguments, WORD);
        recalled.convert(as_bits(result).expect("it has at most 64 bits")).reinterpret(result)
    }
}
