//! Classes that would fill the memory.

use crate::{Project, REFUSED, SAFE};
use std::fs;

/// Ends a class that has no attributes with one of this size. Its zeros take no room on disk.
fn pad(project: &Project, name: &str, size: u32) {
    let mut class = fs::read(project.path(name)).unwrap();
    assert_eq!(class.split_off(class.len() - 2), [0, 0]);
    // javac's fourth constant is the name of the superclass, and no attribute has that name.
    class.extend([0, 1, 0, 4].into_iter().chain(size.to_be_bytes()));
    project.write(name, &class);
    let file = fs::File::options().write(true).open(project.path(name)).unwrap();
    file.set_len(class.len() as u64 + u64::from(size)).unwrap();
}

#[test]
fn classes_are_refused_past_64_mib_each_and_512_in_all() {
    let classes: String = (0..10).map(|index| format!("class C{index} {{}}\n")).collect();
    let nine: String = (0..9).map(|index| format!("new C{index}();")).collect();
    let methods = format!(
        "static void one() {{ new C0(); }} static void nine() {{ {nine} }} static void large() {{ \
         new C9(); }}"
    );
    let project = Project::new(&[("Main.java", &format!("{classes}class Main {{ {methods} }}"))]);
    project.run_tool("javac", "-g:none -d out Main.java");
    (0..9).for_each(|index| pad(&project, &format!("out/C{index}.class"), 60 << 20));
    pad(&project, "out/C9.class", 64 << 20);
    let verify = |entry, status, phrase| {
        project.verify(
            &format!("out/Main.class -cp out --jobs 1 --entry Main.{entry}"),
            status,
            &[phrase],
        );
    };
    verify("one", SAFE, "");
    verify("nine", REFUSED, "hold more than 512 MiB");
    verify("large", REFUSED, "more than 64 MiB");
}
