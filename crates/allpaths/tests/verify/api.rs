use crate::Project;
use allpaths::{Verdict, Verification};
use std::time::Duration;

#[test]
fn the_library_gives_each_verdict_and_names_bad_input() {
    let source = "#include <step.h>\nvoid other(void);\nint next(int n) { return DEED; }\n";
    let project = Project::with(&[("next.c", source), ("include/step.h", "#define STEP 1")]);
    let file = project.0.path().join("next.c");
    let next = Verification::new([&file]).entry("next").include(project.0.path().join("include"));
    let verdict = |deed: &str| {
        next.clone().define(format!("DEED={deed}")).timeout(Duration::MAX).run().unwrap().verdict()
    };
    assert_eq!(verdict("n / STEP"), Verdict::Safe);
    assert!(
        matches!(verdict("n + STEP"), Verdict::Violation(found) if (&*found.kind, &found.file, found.line) == ("overflow", &file, 3))
    );
    assert!(
        matches!(verdict("other(), 0"), Verdict::Unknown(reason) if reason.contains("`other`"))
    );
    assert!(next.clone().run().unwrap_err().to_string().contains("next.c:3"));
    let report = next.define("DEED=n + STEP").property("unreach-call").run().unwrap();
    assert!(
        report.to_string().ends_with("\nSAFE\n")
            && report.json().contains(r#""property":"unreach-call""#)
    );
}
