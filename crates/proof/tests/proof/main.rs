//! Tests of the trusted code, through the toy language. The checker's tests need certificates, and
//! so are with the searches.

mod ledger;
mod merging;
