//! Static facts about one function. Exception edges count in all of them.

mod blocks;
mod determinate;
mod liveness;
mod reachability;

pub(crate) use determinate::needless_uses;
