use crate::Project;
use serde_json::{Value, json};

const LOOPS: &str = "extern int __VERIFIER_nondet_int();
void reach_error(void) {}
static void spin(int rounds) { for (int left = rounds; left > 0; left--) {} }
int main(void) {
    int count = __VERIFIER_nondet_int(), at = 0, bytes = 0;
    while (at < count) { at++; bytes += 2; }
    spin(count);
    if (count == __VERIFIER_nondet_int (0) - 7 && CLAIM)
        reach_error();
}
";

fn yaml_witness(claim: &str) -> Value {
    let project = Project::with(&[("a: b.c", LOOPS)]);
    let answer = project.verify(&[
        "a: b.c",
        claim,
        "--property=unreach-call",
        "--witness=w.yml",
        "--jobs=1",
    ]);
    assert_eq!(answer.stderr, "");
    let [entry]: [Value; 1] = serde_saphyr::from_str(&project.read("w.yml")).unwrap();
    assert_eq!(
        entry["metadata"]["task"]["input_file_hashes"]["a: b.c"],
        sha256(&project, "a: b.c")
    );
    assert_eq!(entry["metadata"]["format_version"], "2.0");
    entry
}

fn sha256(project: &Project, file: &str) -> String {
    let output =
        std::process::Command::new("sha256sum").arg(project.0.path().join(file)).output().unwrap();
    String::from_utf8_lossy(&output.stdout[..64]).into_owned()
}

#[test]
fn a_c_violation_gives_each_input_at_its_closing_parenthesis_and_then_the_target() {
    let returns = |line: u32, column: u32, value: &str| {
        let location = json!({"file_name": "a: b.c", "line": line, "column": column});
        let constraint = json!({"format": "acsl_expression", "value": value});
        json!({"type": "function_return", "action": "follow", "location": location, "constraint": constraint})
    };
    let target = json!({"type": "target", "action": "follow", "location": {"file_name": "a: b.c", "line": 9}});
    let waypoints = [returns(5, 39, "\\result == 3"), returns(8, 42, "\\result == 10"), target];
    let entry = yaml_witness("-DCLAIM=count == 3");
    assert_eq!(entry["entry_type"], "violation_sequence");
    assert_eq!(
        entry["content"],
        json!(waypoints.map(|waypoint| json!({"segment": [{"waypoint": waypoint}]})))
    );
}

/// The oracle is gcc: each invariant is compiled into its loop, and asserted on a range of inputs.
#[test]
fn a_c_proof_gives_invariants_that_are_in_scope_and_hold_natively() {
    let entry = yaml_witness("-DCLAIM=bytes != 2 * at");
    let mut source = LOOPS.to_owned();
    let mut conditions = Vec::new();
    for invariant in entry["content"].as_array().unwrap().iter().map(|item| &item["invariant"]) {
        let own = match ["line", "column"].map(|key| invariant["location"][key].as_u64().unwrap()) {
            [6, 5] => "at < count) {",
            [3, 32] => "left > 0; left--",
            other => panic!("no loop starts at {other:?}"),
        };
        conditions.push(invariant["value"].as_str().unwrap());
        source = source.replace(own, &format!("assert({}), {own}", conditions.last().unwrap()));
    }
    assert!(conditions.iter().any(|condition| condition.contains("bytes")), "{conditions:?}");
    let driver = "#undef main\nstatic int input;\nint __VERIFIER_nondet_int() { return input; }
int main(void) { for (input = -3; input < 40; input++) original(); }";
    let project = Project::with(&[(
        "native.c",
        &format!("#include <assert.h>\n#define main original\n{source}{driver}"),
    )]);
    let mut native = std::process::Command::new("sh");
    assert!(
        native
            .args(["-c", "gcc -w -DCLAIM=0 native.c && ./a.out"])
            .current_dir(&project.0)
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn a_java_violation_is_graphml_with_its_text_escaped() {
    let source = "import org.sosy_lab.sv_benchmarks.Verifier;
class Main { public static void main(String[] args) {
    long number = Verifier.nondetLong();
    assert number != -5 || !Verifier.nondetString().equals(\"<&\\\"\");
} }";
    let project = Project::with(&[("Main.java", source)]);
    assert_eq!(
        project.verify(&["Main.java", "--property=valid-assert", "--witness=w.graphml"]).status,
        1
    );
    let witness = project.read("w.graphml");
    for part in [
        r#"<data key="startline">3</data><data key="assumption">\result == -5l</data>"#,
        r#"<data key="assumption">\result.equals("&lt;&amp;\"")</data>"#,
        r#"<data key="assumption.scope">Main</data>"#,
        r#"<node id="n3"><data key="violation">true</data></node>"#,
        &format!(r#"<data key="programhash">{}</data>"#, sha256(&project, "Main.java")),
    ] {
        assert!(witness.contains(part), "{part} is not in {witness}");
    }
}

#[test]
fn a_witness_needs_a_property_and_a_verdict() {
    let project = Project::with(&[("a.c", "void unknown(void); int main(void) { unknown(); }")]);
    assert!(
        project.verify(&["a.c", "--witness=w.yml"]).stderr.contains("--witness needs a --property")
    );
    let answer = project.verify(&["a.c", "--witness=w.yml", "--property=unreach-call"]);
    assert!(
        answer.status == 3 && answer.stderr.contains("w.yml was not written"),
        "{}",
        answer.stderr
    );
}

#[test]
fn a_leak_is_graphml_and_is_named_so() {
    let project =
        Project::with(&[("a.c", "void *malloc(unsigned long); int main(void) { malloc(1); }")]);
    let answer = project.verify(&["a.c", "--witness=w.yml", "--property=valid-memcleanup"]);
    assert!(answer.status == 1 && answer.stderr.contains("w.graphml"), "{}", answer.stderr);
    assert!(
        project.read("w.graphml").contains("valid-memcleanup")
            && !project.0.path().join("w.yml").exists()
    );
}
