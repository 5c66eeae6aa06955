//! `--solver`, with scripts in the solver's place. The tests of `allpaths-smt` use a real one.

use crate::{Answer, ONLY_PATHS, Project};

/// True, since the number is prime, and too hard for the embedded solver.
const PRIME: &str = "#include <assert.h>
void factors(unsigned a, unsigned b) { assert((unsigned long)a * b != 2305843009213693951ul); }
";

/// Answers the two trial queries, and does `afterwards` for the others.
fn verify(afterwards: &str, timeout: &str) -> (Answer, Project) {
    let script = format!(
        "case $(cat) in *'x x) #x09'*) echo sat;; *'x x) #x02'*) echo unsat;; *) {afterwards};; \
         esac"
    );
    let project = Project::with(&[("prime.c", PRIME), ("my solver", &script)]);
    let arguments = [
        "prime.c",
        "--entry=factors",
        "--solver",
        "sh 'my solver'",
        "--timeout",
        timeout,
        ONLY_PATHS,
    ];
    (project.verify(&arguments), project)
}

#[test]
fn a_refutation_is_used_and_listed_as_an_assumption() {
    let (answer, _) = verify("echo unsat", "60");
    assert!(
        answer.status == 0 && answer.stdout.contains("Assumed: the external solver"),
        "{}",
        answer.stdout
    );
}

#[test]
fn nonsense_and_wrong_models_decide_nothing_and_a_hung_solver_is_ended() {
    let replies = "echo >>asked; case $(wc -l <asked) in 1) echo what;; 2) echo 'sat ((t2 \
                   #x01))';; *) echo $$ >pid; kill -INT $PPID; exec sleep 100;; esac";
    let (answer, project) = verify(replies, "60");
    assert_eq!(answer.last_line(), "UNKNOWN: interrupted");
    assert!(!std::path::Path::new("/proc").join(project.read("pid").trim()).exists());
}

#[test]
fn a_command_that_is_no_solver_is_refused() {
    let project = Project::with(&[("prime.c", PRIME)]);
    for (command, cause) in [
        ("./missing", "cannot run `./missing`"),
        ("'", "is not a command"),
        ("echo unsat", "printed \"unsat\" where \"sat\" is right"),
        ("sleep 100", "did not finish a trivial query in time"),
    ] {
        let timeout = if command == "sleep 100" { "0.1" } else { "60" };
        let answer = project.verify(&[
            "prime.c",
            "--entry=factors",
            "--solver",
            command,
            "--timeout",
            timeout,
        ]);
        assert!(answer.status == 2 && answer.stderr.contains(cause), "{}", answer.stderr);
    }
}
