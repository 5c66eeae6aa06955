//! What the user asks of the front end.

use allpaths_frontend::{Property, Stub, Supervision};
use allpaths_ir::Optimise;
use std::{path::PathBuf, sync::Arc};

#[derive(Clone, Debug)]
pub struct Config {
    /// `.java`, `.class` and `.jar` files.
    pub inputs: Vec<PathBuf>,
    pub classpath: Vec<PathBuf>,
    /// Folders with the sources of classes that are given compiled. Reports show their lines.
    pub sourcepath: Vec<PathBuf>,
    /// They come after our own.
    pub javac_options: Vec<String>,
    pub java_home: Option<PathBuf>,
    /// `Class.method`, or a class with a `main`.
    pub entry: Option<String>,
    pub stubs: Vec<Stub>,
    pub property: Property,
    pub optimise: Optimise,
    /// Stops javac, and learns of its process.
    pub supervision: Arc<Supervision>,
}
