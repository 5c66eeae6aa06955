//! A program that is SAFE by its contracts is SAFE as a whole. `ALLPATHS_CONTRACT_SEEDS=N` tries
//! more programs.
//!
//! The body of `f` is its abstract with random changes. `main` runs `f` and a plain copy of the
//! abstract on equal memory, with arguments that may overlap each other or a global, and asserts
//! that the two agree.

use crate::Project;
use fastrand::Rng;

/// A statement of an abstract, and the ways to write it in a body. Some of them are wrong.
const STATEMENTS: &[(&str, &[&str])] = &[
    ("p[0] = 1;", &["*p = 1;", "p[0] = q[0]; p[0] = 1;", "p[n] = 1;"]),
    ("p[n] = q[1];", &["p[n] = q[1];", "p[n] = 0; p[n] = q[1];", "p[n & 1] = q[1];"]),
    ("p[1] = g[0];", &["p[1] = *g;", "p[1] = 7; p[1] = *g;", "p[1] = 0;"]),
    ("g[1] = n;", &["g[1] = n;", "if (n) g[1] = n;"]),
    ("r += p[2];", &["r = p[2] + r;", "r += p[3];"]),
    ("r += p == q;", &["r += q == p;", ";"]),
    ("r += p + 4 == q;", &["r += q == &p[4];", ";"]),
    (
        "memmove(p, q, n);",
        &["memmove(p, q, n);", "memmove(p, q, n / 2);", "memmove(p, q, 4);", ";"],
    ),
    (
        "memmove(p + 1, p, n);",
        &["memmove(&p[1], p, n);", "for (int i = 0; i < n; i++) p[i + 1] = p[i];"],
    ),
    (
        "memset(p, 5, n);",
        &[
            "for (int i = 0; i < n; i++) p[i] = 5;",
            "for (int i = 0; i < n; i++) /*~ [ i = [0?n + 1]; memset(p, 5, i); ] */ p[i] = 5;",
            "for (int i = 0; i < n; i++) /*~ [ i = [0?n + 1]; memset(p, 5, i); ] */ p[i] = 5 + (i \
             == 2);",
            "for (int i = 0; i < n; i++) /*~ [ i = [0?n + 1]; .any(p, i); ] */ p[i] = i;",
        ],
    ),
    (
        ";",
        &[
            ";",
            "memset(p + 3, 0, 1);",
            "for (int i = 0; i < n; i++) /*~ [ i = [0?]; ] */ p[i] ^= i & 2;",
        ],
    ),
];

fn program(random: &mut Rng) -> String {
    let (mut sketch, mut body) = (Vec::new(), Vec::new());
    for _ in 0..random.usize(1..4) {
        let (statement, ways) = STATEMENTS[random.usize(..STATEMENTS.len())];
        sketch.push(statement);
        body.push(ways[if random.bool() { 0 } else { random.usize(..ways.len()) }]);
    }
    if random.u8(..4) == 0 {
        random.shuffle(&mut body);
    }
    let (sketch, body, constant) =
        (sketch.join(" "), body.join(" "), if random.bool() { "const" } else { "" });
    let filled: String =
        [".any(p, 4);", ".any(q, 4);"].into_iter().filter(|_| random.u8(..4) > 0).collect();
    let [p, q] =
        [["0", "0", "0", "5"], ["4", "8", "0", "2"]].map(|offsets| offsets[random.usize(..4)]);
    let memory = if random.u8(..5) == 0 { "g" } else { "local" };
    format!(
        "void *memmove(void *, const void *, unsigned long), *memset(void *, int, unsigned long), \
         assert(int);
        char __VERIFIER_nondet_char(void), g[12];
        int f(char *p, {constant} char *q, int n) /*~ [
            setup: {{ p = .clump(4); q = .clump(4); n = [0?4]; {filled} }} int r = 0; {sketch} \
         return r;
        ] */ {{ int r = 0; {body} return r; }}
        int model(char *p, char *q, int n, char *g) {{ int r = 0; {sketch} return r; }}
        int main(void) {{
            char local[12], other_local[12], other_g[12], n = __VERIFIER_nondet_char() & 3;
            for (int i = 0; i < 12; i++)
                other_local[i] = local[i] = __VERIFIER_nondet_char(), other_g[i] = g[i] = \
         __VERIFIER_nondet_char();
            assert(f({memory} + {p}, {memory} + {q}, n) == model(other_{memory} + {p}, \
         other_{memory} + {q}, n, other_g));
            for (int i = 0; i < 12; i++)
                assert((local[i] == other_local[i]) & (g[i] == other_g[i]));
        }}"
    )
}

#[test]
fn what_contracts_prove_holds_in_the_whole_program() {
    let seeds = std::env::var("ALLPATHS_CONTRACT_SEEDS").map_or(40, |count| count.parse().unwrap());
    let (project, mut proved, mut refuted) = (Project::with(&[]), 0, 0);
    for seed in 0..seeds {
        let source = program(&mut Rng::with_seed(seed));
        project.write("a.c", source.as_bytes());
        let modular = project.verify(&["a.c", "--no-cache", "--jobs=1", "--without=guessing"]);
        assert!(
            modular.status != 2 && !modular.stdout.contains("internal error"),
            "{source}\n{}{}",
            modular.stdout,
            modular.stderr
        );
        refuted += u64::from(modular.status == 1);
        if modular.status == 0 {
            let whole = project.verify(&["a.c", "--ignore-contracts", "--jobs=1"]);
            assert_eq!(whole.status, 0, "seed {seed}:\n{source}\n{}", whole.stdout);
            proved += 1;
        }
    }
    assert!(proved.min(refuted) >= seeds / 10, "{proved} proved, {refuted} refuted");
}
