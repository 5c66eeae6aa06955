//! What a framework does to run one test, in terms that are the same for all of them.

use crate::{
    classes::{Member, Method},
    descriptor::Name,
};
use allpaths_ir::Value;

/// A test of a nested class has an instance for each class around it. A *level* counts those from
/// the outermost.
pub(crate) struct Plan {
    /// Once, before the first invocation.
    pub setup: Vec<Step>,
    pub invocations: Invocations,
    /// These three make one invocation.
    pub before: Vec<Step>,
    pub test: Call,
    pub after: Vec<Step>,
    /// Once, after the last invocation.
    pub teardown: Vec<Step>,
    /// Whether other tests usually run before the teardown, which may then count on them.
    pub shares_teardown: bool,
    pub expectations: Vec<Expectation>,
    /// The exceptions by which an assumption gives an invocation up.
    pub aborts: &'static [Name],
    pub has_time_limit: bool,
}

impl Plan {
    /// One call, and nothing around it.
    pub(super) fn new(test: Call, aborts: &'static [Name]) -> Plan {
        Plan {
            setup: Vec::new(),
            invocations: Invocations::One,
            before: Vec::new(),
            test,
            after: Vec::new(),
            teardown: Vec::new(),
            shares_teardown: false,
            expectations: Vec::new(),
            aborts,
            has_time_limit: false,
        }
    }

    /// Whether the method is the test or a part of its lifecycle, other than a constructor.
    pub fn calls(&self, member: Member) -> bool {
        let steps = [&self.setup, &self.before, &self.after, &self.teardown];
        let is_it = |step: &Step| matches!(step, Step::Call(call) if call.method.member == member);
        self.test.method.member == member
            || (member.name != "<init>" && steps.into_iter().flatten().any(is_it))
    }

    pub fn has_inputs(&self) -> bool {
        self.test.arguments.iter().any(|argument| matches!(argument, Argument::Any(_)))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Invocations {
    One,
    /// One for each row that the setup has collected.
    Rows,
    /// Any number, each with new inputs. If `are_free` is false, the framework may never pick a
    /// given series of them.
    Tries {
        are_free: bool,
    },
}

pub(crate) enum Step {
    /// A constructor's object becomes the instance of its level.
    Call(Call),
    /// Sets a field of the outermost instance to a cell of the row.
    Inject(Member, usize),
    Collect(Source),
}

pub(crate) struct Call {
    pub level: usize,
    pub method: &'static Method,
    pub arguments: Vec<Argument>,
}

impl Call {
    pub(super) fn new(level: usize, method: &'static Method) -> Call {
        Call { level, method, arguments: Vec::new() }
    }
}

pub(crate) enum Argument {
    Instance(usize),
    Constant(Constant),
    /// Of the row, as it is.
    Cell(usize),
    /// Of the row, after JUnit 5's conversions.
    Converted(usize),
    Any(Domain),
    /// Jazzer's `FuzzedDataProvider`.
    FuzzedData,
}

#[derive(Clone)]
pub(crate) enum Constant {
    Null,
    /// With its descriptor.
    Primitive(Name, Value),
    Text(String),
    Class(Name),
    /// What a static field holds.
    Field(Member),
    /// The empty string, array or collection with this descriptor.
    Empty(Name),
}

/// Of rows.
pub(crate) enum Source {
    Row(Vec<Constant>),
    /// So many rows with no cells.
    Repetitions(i32),
    /// JUnit 5 reads the result as a stream of arguments.
    Factory(Call),
    /// The same for a static field.
    Field(Member),
    /// JUnit 4 reads the result as its parameters.
    Parameters(Call),
}

#[derive(Clone, Copy)]
pub(crate) enum Expectation {
    Throws(Name),
    /// The test throws what the `ExpectedException` in this field has been told.
    Rule(Member),
    NotFalse,
    /// The result holds dynamic tests, which pass.
    DynamicTests,
}

/// The values that a framework generates for a parameter. `Domain.java` applies it.
#[derive(Clone)]
pub(crate) struct Domain {
    pub generator: Generator,
    pub may_be_null: bool,
    /// The only class that the constraints are known to apply to, if there is one.
    pub class: Option<Name>,
    pub integers: (i64, i64),
    pub reals: (f64, f64),
    /// The decimal places of a real.
    pub scale: i32,
    /// Of a string.
    pub length: (i32, i32),
    /// Of an array, a collection or a map.
    pub size: (i32, i32),
    /// The first and the last of each range. With none, the generator's own set applies.
    pub characters: Vec<u16>,
    pub is_not_blank: bool,
    pub has_unique_elements: bool,
    /// Those of its elements, or of its keys and its values. With none, a parameter's elements are
    /// left alone, and those further down are restricted as their container is by default.
    pub parts: Vec<Domain>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Generator {
    Jqwik,
    Jazzer,
}

impl Domain {
    pub(super) fn new(generator: Generator, longest: i32) -> Domain {
        Domain {
            generator,
            may_be_null: false,
            class: None,
            integers: (i64::MIN, i64::MAX),
            reals: (f64::MIN, f64::MAX),
            scale: 2,
            length: (0, longest),
            size: (0, longest),
            characters: Vec::new(),
            is_not_blank: false,
            has_unique_elements: false,
            parts: Vec::new(),
        }
    }

    pub fn is_fuzzed(&self) -> bool {
        self.generator == Generator::Jazzer
    }
}
