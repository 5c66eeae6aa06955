//! Reads where a pragma has switched CBMC's check of pointers off.

use super::Translator;
use crate::{
    checks::Check,
    ids::{Native, Query},
    tree::{Expr, Place, Repr},
};
use allpaths_ir::{BinaryOp, InputSource};
use rucc_sema::ExprId;

const ASSUMPTION: &str = "Where a pragma says not to check it, a byte past a block has any value.";
const NO_BLOCK: &str = "an unchecked read of memory that is in no live block";

impl Translator<'_> {
    /// A number may reach past its block, as when a hash function reads whole words.
    pub(super) fn load_unchecked(&mut self, place: Place, id: ExprId) -> Expr {
        let (repr, mut steps) = (self.repr_of(id), Vec::new());
        let is_number = matches!(repr, Repr::Int { .. }) && repr != Repr::TRUTH;
        if !is_number || !matches!(place, Place::Memory { bits: None, .. }) {
            return self.load(place, id);
        }
        let address = self.address_of(place);
        let address = self.draft.keep(&mut steps, address);
        let starts_inside = self.is_in_block(&address, 0);
        steps.push(self.draft.check(starts_inside, Check::Unsupported(NO_BLOCK.into())));
        let mut pieced = repr.constant(0);
        for index in 0..repr.size() {
            let at = address.clone().offset_by(index);
            let any =
                self.draft.input("a byte past a block", Repr::BYTE, InputSource::Indeterminate);
            let byte = self.is_in_block(&at, 1).choose(at.load(Repr::BYTE), any).convert(repr);
            pieced =
                pieced.binary(BinaryOp::Or, byte.binary_with(BinaryOp::Shl, (8 * index).into()));
        }
        let pieced = pieced.after(vec![self.draft.note(ASSUMPTION.into())]);
        self.is_in_block(&address, repr.size()).choose(address.load(repr), pieced).after(steps)
    }

    pub(super) fn is_in_block(&mut self, address: &Expr, size: u64) -> Expr {
        let range = vec![address.clone(), self.draft.size().constant(size.into())];
        self.draft.native(Native::Query(Query::IsInBlock), range, Repr::TRUTH)
    }
}
