//! Calls that the loader makes or redirects: tables such as `.init_array`, and GNU's `ifunc`.

use super::{DeclRef, Unit};
use crate::tree::{Repr, Signature};
use rucc_sema::{DeclId, DeclKind};

/// The rank of a constructor or a destructor without a priority.
pub(super) const UNRANKED: u32 = u32::MAX;

impl Unit {
    /// For a variable that lists functions to call before `main` or after it, its rank at each of
    /// the two moments.
    pub fn ranks_of_table(&self, variable: DeclId) -> Option<[Option<u32>; 2]> {
        let section = self.string(
            self.tast.section(variable).filter(|_| self.tast[variable].kind == DeclKind::Object)?,
        );
        let mut parts = section.strip_prefix('.')?.split('.');
        let (name, rank) =
            (parts.next()?, parts.next().and_then(|rank| rank.parse().ok()).unwrap_or(UNRANKED));
        match name {
            "preinit_array" => Some([Some(0), None]),
            "init_array" | "ctors" => Some([Some(rank), None]),
            "fini_array" | "dtors" => Some([None, Some(rank)]),
            _ => None,
        }
    }

    /// The signature of such a table or such a function, which has no body in the source.
    pub fn indirect_signature(&self, DeclRef(id): DeclRef) -> Option<Signature> {
        if self.ranks_of_table(id).is_some() {
            return Some(Signature {
                parameters: Vec::new(),
                is_variadic: false,
                result: Repr::Void,
            });
        }
        let declared = self.signature_of(self.tast[id].ty).filter(|_| self.tast.is_ifunc(id))?;
        let parameters = declared.params.iter().map(|ty| self.repr(*ty)).collect();
        Some(Signature { parameters, is_variadic: false, result: self.repr(declared.ret) })
    }

    pub fn can_be_called(&self, decl: DeclRef) -> bool {
        self.has_body(decl) || self.indirect_signature(decl).is_some()
    }
}
