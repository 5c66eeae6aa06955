//! Stack traces. A throwable keeps only the places of its frames, and their names are looked up if
//! the program asks.

use crate::{
    classes::{Code, Linked},
    descriptor::REFERENCE,
    ids::{Body, Global},
    load::Origin,
    program::Program,
};
use allpaths_ir::{Value, Width};
use allpaths_machine::{Machine, Site};

/// HotSpot's default for `-XX:MaxJavaStackTraceDepth`.
const DEEPEST: usize = 1024;
const NULL: Value = Value::int(REFERENCE, 0);

impl Program {
    pub(crate) fn backtrace(&self, machine: &Machine) -> Value {
        let sites = machine.state.stack.frames().map(|(frame, _)| frame.site());
        self.reference(Global::Trace(sites.take(DEEPEST).collect()))
    }

    /// Four elements for each frame, as `Traces.java` describes them.
    pub(crate) fn frames(&self, sites: &[Site]) -> Linked<Vec<Value>> {
        let mut frames = Vec::new();
        for site in sites {
            let body = self.bodies[site.function.index()];
            let Body::Method(member) = body else {
                let is_hidden = matches!(body, Body::Initialiser(_))
                    || (body == Body::Entry && self.starts_at_main());
                if !is_hidden {
                    frames.extend([NULL; 4]);
                }
                continue;
            };
            let method = self.classes.method(member)?;
            if matches!(method.code, Code::Lambda(_)) {
                continue;
            }
            frames.push(self.mirror(self.classes.id(method.member.class)));
            frames.push(self.literal(member.name));
            match self.bodies.value(site.function.index()).get() {
                Some(Ok(function)) if method.origin != Origin::Model => {
                    let location = function.locations[site.pc.index()];
                    let file = self.files[location.file.index()].file_name().unwrap_or_default();
                    let line = Value::int(Width::W32, location.line.into());
                    frames.push(self.literal(&file.to_string_lossy()));
                    frames.push(
                        self.reference(Global::Boxed(self.classes.id("java/lang/Integer"), line)),
                    );
                }
                _ => frames.extend([NULL; 2]),
            }
        }
        if sites.len() == DEEPEST {
            frames.extend([NULL; 4]);
        }
        Ok(frames)
    }
}
