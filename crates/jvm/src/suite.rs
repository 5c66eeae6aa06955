//! The tests of a program. They share its classes, which are read once.

use crate::{
    classes::{Classes, LinkError},
    config::Config,
    load::{LoadError, Loader},
    program::Program,
    stubs::Stubs,
    testing::{self, Test},
};
use std::sync::Arc;

pub struct Suite {
    config: Config,
    classes: Arc<Classes>,
    tests: Vec<Test>,
    stubs: Stubs,
}

impl Suite {
    pub(crate) fn open(config: &Config) -> Result<Suite, LoadError> {
        let classes = Arc::new(Classes::new(Loader::open(config)?));
        let stubs = Stubs::find(&classes, &config.stubs)?;
        let tests = testing::discover(&classes);
        if tests.is_empty() {
            return Err(LoadError::Other(
                "there is nothing to verify: no input class has a test of JUnit, jqwik or Jazzer"
                    .into(),
            ));
        }
        Ok(Suite { config: config.clone(), classes, tests, stubs })
    }

    /// In order, such as `shop.CartTest.adds`.
    pub fn names(&self) -> Vec<&str> {
        self.tests.iter().map(|test| &*test.name).collect()
    }

    pub fn is_disabled(&self, index: usize) -> bool {
        self.tests[index].is_disabled
    }

    /// The program that runs one test, or why that test is not understood.
    pub fn program(&self, index: usize) -> Result<Program, String> {
        let plan = testing::plan(&self.classes, &self.tests[index]);
        let plan = plan.map_err(|error: LinkError| error.to_string())?;
        let program = Program::of_test(self.classes.clone(), plan, &self.config);
        Ok(program.with_stubs(self.stubs.clone()))
    }
}
