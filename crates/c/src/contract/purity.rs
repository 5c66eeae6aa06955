//! Finds the functions of `.x` files whose result depends on their arguments alone.
//!
//! Xr0 takes a choice in any function's result to be the same for the same arguments. Here that
//! needs a reason: neither the function nor what it calls has a pointer, a global or a call to the
//! library.

use crate::{
    ids::Definition,
    link::{Contract, Linker},
    tree::Repr,
};
use rustc_hash::FxHashMap;

/// The largest result that is remembered, in bytes.
const LARGEST_RESULT: u64 = 64;

pub fn mark_repeatable(linker: &Linker, contracts: &mut [Contract]) {
    let mut closed = FxHashMap::<Definition, Vec<Definition>>::default();
    for body in contracts.iter().filter_map(|contract| contract.body) {
        let (unit, signature) = (linker.unit(body.unit), linker.signature_of(body));
        let is_number = |repr: &Repr| matches!(repr, Repr::Int { .. } | Repr::Float(_));
        let has_result = is_number(&signature.result)
            || matches!(signature.result, Repr::Aggregate(1..=LARGEST_RESULT));
        if unit.is_x_file
            && has_result
            && signature.parameters.iter().all(is_number)
            && !signature.is_variadic
        {
            closed.extend(unit.callees_if_closed(linker, body.decl).map(|callees| (body, callees)));
        }
    }
    let mut callers = FxHashMap::<Definition, Vec<Definition>>::default();
    for (caller, callees) in &closed {
        callees.iter().for_each(|callee| callers.entry(*callee).or_default().push(*caller));
    }
    let mut open: Vec<_> =
        callers.keys().filter(|callee| !closed.contains_key(callee)).copied().collect();
    while let Some(callee) = open.pop() {
        open.extend(
            callers
                .get(&callee)
                .into_iter()
                .flatten()
                .filter(|caller| closed.remove(caller).is_some()),
        );
    }
    for contract in contracts {
        contract.is_repeatable = contract.body.is_some_and(|body| closed.contains_key(&body));
    }
}
