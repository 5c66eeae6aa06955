//! Which classes are those of a library for tests.

use crate::classes::Classes;

/// The packages of the libraries that run tests or state what they expect.
const LIBRARIES: [&str; 10] = [
    "com/code_intelligence/jazzer/",
    "com/google/common/truth/",
    "junit/extensions/",
    "junit/framework/",
    "net/jqwik/",
    "org/assertj/",
    "org/hamcrest/",
    "org/junit/",
    "org/opentest4j/",
    "org/testng/",
];

/// A failure in such a class belongs on the line of its caller, unless the user gave its source or
/// its class file to be verified.
pub(crate) fn is_library(classes: &Classes, class: &str) -> bool {
    is_in_library_package(class) && !classes.loader.is_loose(class)
}

pub(super) fn is_in_library_package(class: &str) -> bool {
    LIBRARIES.iter().any(|package| class.starts_with(package))
}
