//! Puts back the typedef names that the source wrote, which the type checker keeps beside the
//! types.

use rucc_base::Symbol;
use rucc_sema::{DeclId, DeclKind, Tast};
use rucc_types::{RecordId, TypeId, TypeKind, Types};
use rustc_hash::FxHashMap;

/// The types of the variables and members that were declared with a typedef name.
#[derive(Default)]
pub(super) struct Written {
    pub variables: FxHashMap<DeclId, TypeId>,
    pub members: FxHashMap<(RecordId, Symbol), TypeId>,
}

impl Written {
    pub fn new(tast: &Tast, types: &mut Types) -> Written {
        let mut written = Written::default();
        for &(decl, name, of) in
            tast.spellings().iter().filter(|spelling| tast[spelling.0].kind == DeclKind::Object)
        {
            written
                .variables
                .entry(decl)
                .or_insert_with(|| with_name(types, tast[decl].ty, name, of));
        }
        for spelled in types.member_spellings().to_vec() {
            if let Some(ty) = types.field(spelled.record, spelled.member).map(|field| field.ty) {
                written.members.insert(
                    (spelled.record, spelled.member),
                    with_name(types, ty, spelled.name, spelled.of),
                );
            }
        }
        written
    }
}

/// The type, with the part that is `of` going by the name.
fn with_name(types: &mut Types, ty: TypeId, name: Symbol, of: TypeId) -> TypeId {
    let named = match types.kind(ty) {
        _ if ty == of => return types.typedef(name, of),
        _ if types.unqualified(ty) == types.unqualified(of) => types.typedef(name, of),
        TypeKind::Pointer(inner) => {
            let inner = with_name(types, inner, name, of);
            types.pointer(inner)
        }
        TypeKind::Array { elem, len } => {
            let elem = with_name(types, elem, name, of);
            types.array(elem, len)
        }
        _ => return ty,
    };
    types.qualified(named, types.quals(ty))
}
