//! How the stubs are called, for a test that defines them natively.

use crate::{config::Config, ids::Linked, link::Linker, tree::Repr};
use allpaths_frontend::InputError;
use allpaths_ir::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Pointer,
    Scalar(Scalar),
    /// With its size.
    Struct(u64),
}

#[derive(Clone, Debug)]
pub struct StubType {
    pub parameters: Vec<Passing>,
    /// Also if it has no prototype.
    pub is_variadic: bool,
    pub result: Option<Passing>,
    pub never_returns: bool,
}

/// One for each of the configuration's stubs, and `None` where another function takes the calls.
pub fn stub_types(config: &Config) -> Result<Vec<Option<StubType>>, InputError> {
    let linker = Linker::read(config, false)?;
    let type_of = |name: &str| {
        let (Linked::Stub(stub), _) = *linker.functions_named(name).first()? else { return None };
        let unit = linker.unit(stub.unit);
        let signature = unit.signature(stub.decl);
        Some(StubType {
            parameters: unit.prototype(stub.decl).into_iter().filter_map(passing).collect(),
            is_variadic: signature.is_variadic || !unit.has_prototype(stub.decl),
            result: passing(signature.result),
            never_returns: unit.never_returns(stub.decl),
        })
    };
    Ok(config.stubs.iter().map(|stub| type_of(&stub.name)).collect())
}

fn passing(repr: Repr) -> Option<Passing> {
    match repr {
        Repr::Pointer(_) => Some(Passing::Pointer),
        Repr::Aggregate(size) => Some(Passing::Struct(size)),
        _ => repr.scalar().map(Passing::Scalar),
    }
}
