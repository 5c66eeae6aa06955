//! One loaded program gives every thread the same answers, whoever asks first and however often.

use crate::Project;
use allpaths_frontend::Property;
use allpaths_ir::{Callee, FunctionId, Optimise, TypeId};
use allpaths_machine::Language;
use allpaths_search::{Control, Options, Verdict};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Barrier,
    thread,
};

const THREADS: usize = 4;
/// How many calls deep functions are asked for. All that Java can reach would be too many.
const DEPTH: usize = 4;

const C: &str = r#"#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int __VERIFIER_nondet_int(void);
struct entry { const char *name; int (*rank)(const char *); };
static int by_length(const char *text) { return strlen(text); }
static int by_value(const char *text) { return atoi(text); }
static struct entry entries[] = {{"three", by_length}, {"42", by_value}};
static int rank(struct entry *entry) { return entry->rank(entry->name); }
int main(void) {
    char text[8];
    snprintf(text, sizeof text, "%d", rank(&entries[__VERIFIER_nondet_int() & 1]));
    assert(strcmp(text, "42") != 0);
}
"#;

const JAVA: &str = r#"import java.util.*;
import java.util.function.*;
public class Main {
    static List<String> names = new ArrayList<>();
    static int rank(ToIntFunction<String> by, Object name) { return by.applyAsInt((String) name); }
    public static void main(String[] arguments) {
        names.add("three");
        names.add("42");
        int first = rank(String::length, names.get(0));
        assert first + rank(name -> Integer.parseInt(name), names.get(1)) != 47;
    }
}
"#;

type Shared<'a> = &'a (dyn Language + Sync);

#[derive(Debug, Default, PartialEq)]
struct Answers {
    functions: BTreeMap<FunctionId, String>,
    globals: BTreeMap<usize, String>,
    types: BTreeMap<TypeId, String>,
}

impl Answers {
    /// Asks for all that is near the entry. Each `turn` asks in another order.
    fn of(language: Shared, turn: usize) -> Answers {
        let mut answers = Answers::default();
        let mut level = vec![language.entry()];
        for _ in 0..DEPTH {
            let start = level.len() * turn / THREADS;
            level.rotate_left(start);
            let callees: BTreeSet<_> =
                level.iter().flat_map(|id| answers.add_function(language, *id)).collect();
            level = callees.into_iter().collect();
        }
        answers
    }

    /// Gives its callees.
    fn add_function(&mut self, language: Shared, id: FunctionId) -> Vec<FunctionId> {
        let Ok(function) = language.function(id) else { return Vec::new() };
        self.functions.insert(id, function.to_string());
        for variable in &function.variables {
            self.types.insert(variable.ty, format!("{:?}", language.describe(variable.ty)));
        }
        for global in function.constants.iter().filter_map(|constant| constant.object()) {
            let Ok(image) = language.global(global.index()) else { continue };
            let contents = format!("{:?} {:?} {:?}", image.class, image.length(), image.slots());
            self.globals.insert(global.index(), contents);
        }
        let mut callees = Vec::new();
        for call in &function.calls {
            if let Callee::Function(callee) = call.callee {
                callees.push(callee);
            }
        }
        callees
    }
}

fn on_each_thread<T: Send>(work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (start, work) = (&Barrier::new(THREADS), &work);
    thread::scope(|scope| {
        let spawn = |turn| {
            let builder = thread::Builder::new().stack_size(allpaths_c::stack_size());
            let run = move || {
                start.wait();
                work(turn)
            };
            builder.spawn_scoped(scope, run).unwrap()
        };
        let threads: Vec<_> = (0..THREADS).map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn answers_alike(language: Shared) {
    let answers = on_each_thread(|turn| Answers::of(language, turn));
    let later = Answers::of(language, 0);
    assert!(later.functions.len() > 5 && later.globals.len() > 2 && later.types.len() > 1);
    for earlier in answers {
        assert_eq!(earlier, later);
    }
}

fn each_thread_finds_the_violation(language: Shared, line: u32) {
    let verdicts = on_each_thread(|_| {
        let mut verdict = None;
        allpaths_search::verify(language, &Options::default(), &Control::default(), |report| {
            verdict = Some(report.verdict)
        });
        verdict
    });
    for verdict in verdicts {
        let Some(Verdict::Violation(found)) = verdict else { panic!("no violation was found") };
        assert_eq!(found[0].position.line, line);
    }
}

#[test]
fn threads_share_a_c_program() {
    let project = Project::with(&[("main.c", C)]);
    let inputs = vec![project.0.path().join("main.c")];
    let config = allpaths_c::Config { inputs, ..Default::default() };
    answers_alike(&allpaths_c::load(&config).unwrap());
    each_thread_finds_the_violation(&allpaths_c::load(&config).unwrap(), 14);
}

#[test]
fn threads_share_a_java_program() {
    let project = Project::with(&[("Main.java", JAVA)]);
    let config = allpaths_jvm::Config {
        inputs: vec![project.0.path().join("Main.java")],
        classpath: Vec::new(),
        sourcepath: Vec::new(),
        javac_options: Vec::new(),
        java_home: None,
        stubs: Vec::new(),
        entry: None,
        property: Property::Default,
        optimise: Optimise::Yes,
        supervision: Default::default(),
    };
    answers_alike(&allpaths_jvm::load(&config).unwrap());
    each_thread_finds_the_violation(&allpaths_jvm::load(&config).unwrap(), 10);
}
