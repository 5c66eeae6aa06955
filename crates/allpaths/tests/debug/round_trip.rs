//! What `print` writes for a value means that value: `verify` says that the two are always equal.

use crate::answers_in;
use fastrand::Rng;

const C_TYPES: &[&str] = &[
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long",
    "unsigned long",
];
const LEAVES: &[&str] =
    &["a", "b", "c", "a", "b", "c", "a", "b", "3", "200", "65535", "3u", "5L", "-2", "0x80000000"];
const EXPRESSIONS: usize = 40;

fn pick(random: &mut Rng, words: &[&'static str]) -> &'static str {
    words[random.usize(..words.len())]
}

fn expression(random: &mut Rng, depth: u32) -> String {
    if depth == 0 || random.u8(..8) == 0 {
        return pick(random, LEAVES).to_owned();
    }
    let [first, second, third] = [(); 3].map(|()| expression(random, depth - 1));
    match random.u8(..20) {
        0..4 => format!("({})({first})", pick(random, C_TYPES)),
        4..6 => format!("{}({first})", pick(random, &["-", "~", "!"])),
        6..9 => format!("({first} {} {})", pick(random, &[">>", "<<", "/", "%"]), random.u8(1..=8)),
        9 => format!("({first} ? {second} : {third})"),
        _ => format!(
            "({first} {} {second})",
            pick(random, &["+", "-", "+", "-", "&", "|", "^", "<", ">=", "=="])
        ),
    }
}

#[test]
fn printed_values_can_be_read_back() {
    let (folder, mut compared) = (tempfile::tempdir().unwrap(), 0);
    for seed in 0..30 {
        let mut random = Rng::with_seed(seed);
        let head =
            ["a", "b", "c"].map(|name| format!("{} {name}", pick(&mut random, C_TYPES))).join(", ");
        std::fs::write(folder.path().join("f.c"), format!("int f({head}) {{ return 0; }}"))
            .unwrap();
        let ask = |commands: Vec<String>| {
            answers_in(folder.path(), "f.c --entry f", commands.join("\n")).split_off(1)
        };
        let typed: Vec<_> = (0..EXPRESSIONS).map(|_| expression(&mut random, 3)).collect();
        let printed = ask(typed.iter().map(|text| format!("print {text}")).collect());
        let pairs = typed
            .iter()
            .zip(printed.iter().map(|answer| answer.trim().split(", ").next().unwrap()));
        // What is cut short, or has a type such as `int6_t`, is for people only.
        let pairs: Vec<_> =
            pairs.filter(|(_, shown)| !shown.contains("...") && !shown.contains("_t)")).collect();
        let answers = ask(pairs
            .iter()
            .map(|(text, shown)| format!("verify (long)({text}) == (long)({shown})"))
            .collect());
        for ((text, shown), answer) in pairs.iter().zip(&answers) {
            assert_eq!(answer, "always\n", "with {head}, {text} is printed as {shown}");
        }
        compared += answers.len();
    }
    assert!(compared > 25 * EXPRESSIONS);
}
