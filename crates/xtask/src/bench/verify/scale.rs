//! How time and memory grow when a job is ten times as large, in each of four ways.

use anyhow::Result;

use super::race::{Bench, ONLY_MATCHING, ratio};

const PRELUDE: &str = "#include <allpaths.h>\n#include <stdlib.h>\n";

type Workload = (&'static str, u32, fn(u32) -> String);

const WORKLOADS: [Workload; 4] = [
    ("Functions", 2_000, source),
    ("Paths", 200_000, paths),
    ("States", 200_000, states),
    ("Heap blocks", 100_000, heap),
];

fn source(size: u32) -> String {
    let functions: String = (0..size)
        .map(|n| format!("unsigned f{n}(unsigned x) {{ return x % 2 ? 3 * x + {n} : x / 2; }}\n"))
        .collect();
    let calls: String = (0..size).map(|n| format!("x = f{n}(x);\n")).collect();
    format!("{functions}int main(void) {{ unsigned x = 1;\n{calls}}}")
}

/// Bisects by choice, so that there is a path for each number.
fn paths(size: u32) -> String {
    let round = "if (allpaths_any(int)) low = (low + high) / 2; else high = (low + high) / 2;";
    format!("int main(void) {{ int low = 0, high = {size}; while (high - low > 1) {{ {round} }} }}")
}

fn states(size: u32) -> String {
    format!(
        "int main(void) {{ int phase = 0; while (allpaths_any(int)) phase = (phase + 1) % {size}; \
         return phase < 0; }}"
    )
}

fn heap(size: u32) -> String {
    let build = format!(
        "for (int i = 0; i < {size}; i++) {{ void **node = malloc(sizeof *node); *node = head; \
         head = node; }}"
    );
    format!(
        "int main(void) {{ void **head = 0; {build} while (head) {{ void **next = *head; \
         free(head); head = next; }} }}"
    )
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let folder = tempfile::tempdir()?;
    println!(
        "| Grows | From | CPU | Peak MB | CPU at ten times | Memory at ten times \
         |\n|---|---|---|---|---|---|"
    );
    for (name, size, program) in WORKLOADS {
        let command = |size: u32| {
            let file = folder.path().join(format!("{size}.c"));
            std::fs::write(&file, format!("{PRELUDE}{}\n", program(size)))?;
            bench.verify(&[&file], &[&ONLY_MATCHING[..], &["--malloc-never-fails"]].concat())
        };
        let [small, large] = bench.race_to_success([command(size)?, command(10 * size)?])?;
        let (time, memory) =
            (ratio(&large, &small), large.peak_bytes as f64 / small.peak_bytes as f64);
        println!(
            "| {name} | {size} | {:.2?} | {} | × {time:.1} | × {memory:.1} |",
            small.cpu,
            small.peak_bytes >> 20
        );
    }
    println!();
    Ok(())
}
