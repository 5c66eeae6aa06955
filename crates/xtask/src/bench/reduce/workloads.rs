//! Five seeded inputs with their tests, from raw bytes to C.
//!
//! A test reads the candidate by base name, and appends a byte to the file that `$CALLS` names.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use fastrand::Rng;

pub struct Workload {
    pub name: &'static str,
    pub file: &'static str,
    /// The most bytes that the result may have.
    pub goal_bytes: u64,
    /// The most calls that one worker may take.
    pub goal_calls: u64,
    /// Makes the input and the body of the test.
    make: fn(&mut Rng) -> (Vec<u8>, String),
}

pub const NEEDLE: Workload =
    Workload { name: "needle", file: "input.txt", goal_bytes: 12, goal_calls: 70, make: needle };
pub const C_WARNING: Workload = Workload {
    name: "c-warning",
    file: "input.c",
    goal_bytes: 70,
    goal_calls: 900,
    make: c_warning,
};
pub const ALL: [Workload; 5] = [
    NEEDLE,
    Workload {
        name: "scattered",
        file: "input.txt",
        goal_bytes: 50,
        goal_calls: 900,
        make: scattered,
    },
    Workload { name: "binary", file: "input.bin", goal_bytes: 8, goal_calls: 90, make: binary },
    Workload { name: "json", file: "input.json", goal_bytes: 14, goal_calls: 300, make: json },
    C_WARNING,
];

pub const TEST: &str = "./test.sh";
const MEGABYTE: usize = 1_000_000;
const MARKER: &str = "NEEDLE7Q4XZ9";

impl Workload {
    pub fn write(&self, folder: &Path, seed: u64) -> io::Result<()> {
        let (input, test) = (self.make)(&mut Rng::with_seed(seed));
        fs::write(folder.join(self.file), input)?;
        fs::write(
            folder.join(TEST),
            format!("#!/bin/sh\nprintf . >>\"$CALLS\"\nexport LC_ALL=C\n{test}\n"),
        )?;
        fs::set_permissions(folder.join(TEST), fs::Permissions::from_mode(0o755))
    }
}

/// Replaces the needle's input with one of this many megabytes, written one at a time.
pub fn enlarge_needle(folder: &Path, megabytes: usize) -> io::Result<()> {
    let (mut random, mut file) = (Rng::with_seed(0), File::create(folder.join(NEEDLE.file))?);
    let marked = random.usize(..megabytes);
    (0..megabytes).try_for_each(|index| {
        file.write_all(&if index == marked {
            needle(&mut random).0
        } else {
            text(&mut random, MEGABYTE)
        })
    })
}

fn word(random: &mut Rng) -> String {
    (0..random.usize(3..=9)).map(|_| random.lowercase()).collect()
}

fn text(random: &mut Rng, size: usize) -> Vec<u8> {
    let words: Vec<String> = (0..2000).map(|_| word(random)).collect();
    let mut text = Vec::new();
    while text.len() < size {
        let line: Vec<&str> =
            (0..random.usize(6..=12)).map(|_| &*words[random.usize(..words.len())]).collect();
        text.extend(line.join(" ").bytes().chain([b'\n']));
    }
    text.truncate(size - 1);
    text.push(b'\n');
    text
}

/// One marker in 1 MB of text.
fn needle(random: &mut Rng) -> (Vec<u8>, String) {
    let mut input = text(random, MEGABYTE);
    input[random.usize(100_000..900_000)..][..MARKER.len()].copy_from_slice(MARKER.as_bytes());
    (input, format!("exec grep -aqF {MARKER} input.txt"))
}

/// Fifty capitals, to be kept in order, in 100 KB of lower-case lines.
fn scattered(random: &mut Rng) -> (Vec<u8>, String) {
    let mut input = text(random, 100_000);
    let mut places: Vec<usize> = (0..input.len()).filter(|&at| input[at] != b'\n').collect();
    random.shuffle(&mut places);
    for &at in &places[..50] {
        input[at] = random.u8(b'A'..=b'Z');
    }
    let marks: String =
        input.iter().copied().filter(u8::is_ascii_uppercase).map(char::from).collect();
    (input, format!(r#"[ "$(tr -cd A-Z <input.txt)" = {marks} ]"#))
}

/// A 4-byte magic, then two 2-byte markers in order, each just once in 64 KB of noise.
fn binary(random: &mut Rng) -> (Vec<u8>, String) {
    let mut input: Vec<u8> = (0..65_536).map(|_| random.u8(..)).collect();
    for (marker, place) in [([0xca, 0xfe], 8_000..30_000), ([0xbe, 0xef], 35_000..60_000)] {
        for at in 1..input.len() {
            if input[at - 1..=at] == marker {
                input[at] = 0;
            }
        }
        input[random.usize(place)..][..2].copy_from_slice(&marker);
    }
    input[..4].copy_from_slice(b"\x89BIN");
    (
        input,
        r"od -An -v -tx1 input.bin | tr -d '\n' | grep -q '^ 89 42 49 4e.* ca fe.* be ef'".into(),
    )
}

/// One JSON value that holds `"FAULT": 7341` seven levels deep. The minimum needs that pair
/// hoisted.
fn json(random: &mut Rng) -> (Vec<u8>, String) {
    let input = json_tree(random, 7, true).replace("], ", "],\n").replace("}, ", "},\n") + "\n";
    let test =
        "jq -es 'length == 1 and any(.. | objects; .FAULT == 7341)' input.json >/dev/null 2>&1";
    (input.into_bytes(), format!("grep -aqF FAULT input.json || exit 1\n{test}"))
}

fn json_tree(random: &mut Rng, depth: u32, marked: bool) -> String {
    if depth == 0 {
        let leaf = match random.u8(..6) {
            0 => format!("{:?}", word(random)),
            1 => format!("\"{} {}\"", word(random), word(random)),
            2 => random.u32(..1_000_000_000).to_string(),
            3 => random.f64().to_string(),
            4 => "true".into(),
            _ => "null".into(),
        };
        return if marked {
            format!(r#"{{{:?}: {leaf}, "FAULT": 7341}}"#, word(random))
        } else {
            leaf
        };
    }
    let chosen = random.usize(..3);
    let children = [0, 1, 2].map(|index| json_tree(random, depth - 1, marked && index == chosen));
    if depth.is_multiple_of(2) {
        format!("[{}]", children.join(", "))
    } else {
        format!("{{{}}}", children.map(|child| format!("{:?}: {child}", word(random))).join(", "))
    }
}

/// A constant overflows a field: the warning needs a typedef, a struct and an enum, all far from
/// the assignment.
fn c_warning(random: &mut Rng) -> (Vec<u8>, String) {
    let mut parts = vec!["int fn0(int a, int b) { return a + b; }".to_owned()];
    for n in 1..=66 {
        parts.push(c_filler(random, n));
        parts.push(String::from(match n {
            3 => "typedef unsigned char level_t;",
            19 => "struct gauge {\n  long id;\n  level_t level;\n  rec2_t *owner;\n};",
            35 => "enum limits { LIMIT_LOW = 7, LIMIT_HIGH = 300, LIMIT_NONE };",
            51 => {
                "int fill(struct gauge *g, int a) {\n  if (fn40(a, 1) > LIMIT_LOW)\n    g->level = \
                 LIMIT_HIGH;\n  return a;\n}"
            }
            66 => "int main(void) {\n  struct gauge g = {0};\n  return fill(&g, fn66(1, 2));\n}\n",
            _ => continue,
        }));
    }
    let test = r#"errors='-Werror=implicit-function-declaration -Werror=implicit-int'
out=$(gcc -fsyntax-only $errors -fno-diagnostics-show-caret input.c 2>&1) || exit 1
case $out in *"changes value from '300' to '44' [-Woverflow]"*) exit 0 ;; esac
exit 1"#;
    (parts.join("\n\n").into_bytes(), test.into())
}

/// A struct and a function that uses earlier ones.
fn c_filler(random: &mut Rng, n: usize) -> String {
    let (x, y, k) = (word(random) + "_x", word(random) + "_y", random.u8(2..99));
    let (first, second, other) = (random.usize(..n), random.usize(..n), random.usize(1..=n));
    let operator = ['+', '-', '*', '^'][random.usize(..4)];
    format!(
        "typedef struct rec{n} {{
  int {x};
  long {y}[4];
}} rec{n}_t;

int fn{n}(int a, int b) {{
  rec{n}_t r = {{a, {{0}}}};
  for (int i = 0; i < 4; i++) {{
    r.{y}[i] = fn{first}(b, i) {operator} {k};
    if (r.{y}[i] > b)
      r.{x} += fn{second}(a, {k});
  }}
  return r.{x} + (int)sizeof(rec{other}_t);
}}"
    )
}
