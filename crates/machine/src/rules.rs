//! What is being verified, and what follows from that for the engine.

use allpaths_ir::Width;

/// The default checks, or one property of SV-COMP under that competition's rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Property {
    #[default]
    Default,
    UnreachCall,
    NoOverflow,
    ValidMemsafety,
    ValidMemcleanup,
    ValidAssert,
    NoRuntimeException,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaks {
    Ignored,
    /// A live heap block that nothing points to is a violation.
    Lost,
    /// So is any heap block that is live when the program ends.
    Unfreed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    pub pointer_width: Width,
    /// Whether what was never written is an input. Otherwise using it is a fault.
    pub indeterminate_is_input: bool,
    pub leaks: Leaks,
    pub reports_hangs: bool,
}
