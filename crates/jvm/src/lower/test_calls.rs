//! Calls that mean something else in a test, or in a library for tests.

use super::{Lowering, calls::Dispatch};
use crate::{
    classes::{Linked, Member},
    descriptor::{self, Name},
    load::Origin,
    testing::is_library,
};

const ENGINE: Name = "allpaths/model/Engine";
const TESTS: Name = "allpaths/model/Tests";
const ASSERTIONS: Name = "org/junit/jupiter/api/Assertions";
/// The models of files, sockets and standard input.
const MODELS_OF_IO: [&str; 6] = [
    "Contents.java",
    "Environment.java",
    "FileFacts.java",
    "Files.java",
    "Paths.java",
    "Streams.java",
];

impl Lowering<'_> {
    /// Tells whether the call has been lowered.
    pub(super) fn call_in_test(&mut self, member: Member) -> Linked<bool> {
        let is_in_library = || is_library(&self.program.classes, self.member.class);
        let is_test = self.program.test.is_some();
        match (member.class, member.name, member.descriptor) {
            // A JVM may record no frames, and these libraries only tidy them for display.
            (_, "getStackTrace", "()[Ljava/lang/StackTraceElement;") if is_in_library() => {
                self.pop::<1>()?;
                self.push_int(0);
                self.new_array(self.program.classes.id("[Ljava/lang/StackTraceElement;"))?;
            }
            (_, "setStackTrace", "([Ljava/lang/StackTraceElement;)V") if is_in_library() => {
                self.pop::<2>()?;
            }
            ("java/lang/System", "currentTimeMillis" | "nanoTime", _)
                if self.member.class == "org/junit/jupiter/api/AssertTimeout" =>
            {
                self.invoke_static(TESTS, "readTimer", "()J")?;
            }
            // JUnit only describes a failure with it, and it would be among that one's inputs.
            ("java/lang/System", "identityHashCode", _)
                if self.member.class.starts_with("org/junit/jupiter/api/Assert")
                    || self.member.class == "org/opentest4j/ValueWrapper" =>
            {
                self.pop::<1>()?;
                self.push_int(1);
            }
            // Its own code goes through the methods in the JVM's order, of which there are many.
            ("org/hamcrest/internal/ReflectiveTypeFinder", name @ "findExpectedType", _) => {
                let descriptor = "(Ljava/lang/Object;Ljava/lang/Class;)Ljava/lang/Class;";
                self.invoke_static(TESTS, name, descriptor)?;
            }
            (ASSERTIONS, "assertTimeoutPreemptively", _) => {
                self.invoke(Dispatch::Static, Member { name: "assertTimeout", ..member })?;
            }
            ("java/lang/Thread", "sleep", _) if is_test => {
                self.invoke_static(TESTS, "beforeSleep", "()V")?;
                return Ok(false);
            }
            (ENGINE, name, _) if is_test && name.starts_with("input") && self.is_model_of_io() => {
                self.invoke_static(TESTS, "beforeInputOutput", "()V")?;
                return Ok(false);
            }
            _ if is_test && self.origin == Origin::User && reads_clock(member) => {
                self.invoke_static(TESTS, "beforeClock", "()V")?;
                return Ok(false);
            }
            ("java/lang/System", "getenv", _) if is_test && self.origin == Origin::User => {
                self.invoke_static(TESTS, "beforeEnvironment", "()V")?;
                return Ok(false);
            }
            (ENGINE, "exit", descriptor) if is_test => {
                let reason = "the test exits the JVM, and so neither passes nor fails";
                self.unsupported(reason, 1, descriptor::result(descriptor))?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn is_model_of_io(&self) -> bool {
        let file = &self.program.files[self.builder.location().file.index()];
        MODELS_OF_IO.iter().any(|name| file.ends_with(name))
    }
}

/// The JDK also reads the clock for itself, as for the record of a log, which no test fails by.
fn reads_clock(Member { class, name, descriptor }: Member) -> bool {
    match class {
        "java/lang/System" => matches!(name, "currentTimeMillis" | "nanoTime"),
        "java/util/Date" => (name, descriptor) == ("<init>", "()V"),
        "java/util/Calendar" | "java/util/GregorianCalendar" => {
            name == "getInstance" || (name == "<init>" && !descriptor.starts_with("(I"))
        }
        "java/time/Clock" | "java/time/InstantSource" => {
            name.starts_with("system") || name.starts_with("tick")
        }
        _ => class.starts_with("java/time/") && name == "now" && !descriptor.contains("/Clock;"),
    }
}
