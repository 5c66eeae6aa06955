//! Verification by contracts: Xr0's programs, time against the number of functions, and a rerun
//! after one edit.

mod timing;
mod xr0;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::measure::{Measurement, measure};
use crate::repository::root;
use timing::{LIMIT, RUNS};

/// Contracts.
#[derive(clap::Args)]
pub struct Args {
    /// A checkout of github.com/xr0-org/xr0 in which `bin/0v` has been built, to compare with on
    /// its tests
    #[arg(long, value_name = "DIR")]
    xr0: Option<PathBuf>,
}

pub fn run(allpaths: &Path, args: &Args) -> Result<()> {
    args.xr0.iter().try_for_each(|checkout| xr0::run(allpaths, checkout))?;
    println!(
        "| Program | Functions | CPU s | ms a function | Wall s, 1 thread | All cores | After an \
         edit | Times as fast |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for count in [100, 200, 500, 1000] {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("buffer.c"), generated(count))?;
        row(
            allpaths,
            "Generated",
            1,
            folder.path(),
            ("buffer.c", "b->length += 1;", "b->length++;"),
        )?;
    }
    let folder = tempfile::tempdir()?;
    for entry in std::fs::read_dir(root().join("examples/collections"))? {
        let entry = entry?;
        std::fs::copy(entry.path(), folder.path().join(entry.file_name()))?;
    }
    row(
        allpaths,
        "`examples/collections`",
        RUNS,
        folder.path(),
        ("vector.c", "v->length += 1;", "v->length++;"),
    )
}

/// The edit is a file, and the text in it to replace once.
fn row(
    allpaths: &Path,
    name: &str,
    runs: usize,
    folder: &Path,
    (file, old, new): (&str, &str, &str),
) -> Result<()> {
    let (file, mut best) = (folder.join(file), [Duration::MAX; 4]);
    let (original, mut functions) = (std::fs::read_to_string(&file)?, 0);
    for _ in 0..runs {
        let cache = tempfile::tempdir()?;
        let verify = |options: &[&str]| -> Result<Measurement> {
            let mut command = Command::new(allpaths);
            command
                .args(["verify", "--timeout", "250"])
                .arg(folder)
                .args(options)
                .env("XDG_CACHE_HOME", cache.path());
            let measured = measure(&mut command, LIMIT)?;
            ensure!(
                measured.stdout.ends_with("\nSAFE\n"),
                "{name} is not SAFE:\n{}",
                measured.stdout
            );
            Ok(measured)
        };
        std::fs::write(&file, &original)?;
        let (alone, first) = (verify(&["--jobs", "1", "--no-cache"])?, verify(&[])?);
        std::fs::write(&file, original.replacen(old, new, 1))?;
        let again = verify(&[])?;
        functions = first.stdout.matches("  SAFE\n").count();
        ensure!(
            again.stdout.matches("(cached)").count() == functions - 1,
            "not just one function of {name} ran again"
        );
        for (best, time) in best.iter_mut().zip([alone.cpu, alone.wall, first.wall, again.wall]) {
            *best = time.min(*best);
        }
    }
    let [cpu, alone, first, again] = best.map(|time| time.as_secs_f64());
    let (each, gain) = (1000.0 * cpu / functions as f64, first / again);
    println!(
        "| {name} | {functions} | {cpu:.2} | {each:.2} | {alone:.2} | {first:.2} | {again:.3} | \
         {gain:.1} |"
    );
    Ok(())
}

/// Operations on a buffer, in groups of four: one grows it, one appends through that, one loops
/// over it, and one calls into its own group and the one before. No two have the same bounds.
fn generated(count: usize) -> String {
    let mut text = String::from(
        "#include <stdlib.h>\n#include <string.h>\n
struct buffer { char *bytes; size_t length, capacity; };
#define MOST 100000
#define A_BUFFER b = .clump(sizeof *b); b->capacity = [1?MOST + 1]; b->length = [0?b->capacity + \
         1]; \\
    b->bytes = .malloc(b->capacity); .any(b->bytes, b->length)\n",
    );
    for group in 0..count / 4 {
        let (step, earlier) = (group + 1, group.saturating_sub(1));
        let _ = write!(
            text,
            "
int grow{group}(struct buffer *b) /*~ [
    setup: {{ A_BUFFER; }}
    if ([?]) return 0;
    b->capacity = [b->capacity + 1?MOST + 1];
    char *bytes = .malloc(b->capacity);
    bytes != NULL;
    memcpy(bytes, b->bytes, b->length);
    .free(b->bytes);
    b->bytes = bytes;
    return 1;
] */ {{
    if (b->capacity > MOST - {step}) return 0;
    char *bytes = realloc(b->bytes, b->capacity + {step});
    if (bytes == NULL) return 0;
    b->bytes = bytes;
    b->capacity += {step};
    return 1;
}}

int append{group}(struct buffer *b, char c) /*~ [
    setup: {{ A_BUFFER; }}
    if (b->length == b->capacity && !grow{group}(b)) return 0;
    b->bytes[b->length++] = c;
    return 1;
] */ {{
    if (b->length == b->capacity && !grow{group}(b)) return 0;
    b->bytes[b->length] = c;
    b->length += 1;
    return 1;
}}

size_t count{group}(const struct buffer *b) /*~ [ setup: {{ A_BUFFER; }} return [0?b->length + 1]; \
             ] */ {{
    size_t found = 0;
    for (size_t i = 0; i < b->length && i < {step}00; i++) /*~ [ i = [0?b->length + 1]; found = \
             [0?i + 1]; ] */
        found += b->bytes[i] == ' ';
    return found;
}}

int pad{group}(struct buffer *b) /*~ [ setup: {{ A_BUFFER; }} return [?] ? 0 : append{group}(b, ' \
             '); ] */ {{
    return count{earlier}(b) < {step} && append{group}(b, ' ');
}}
"
        );
    }
    text
}
