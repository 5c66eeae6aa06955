//! A tape as the rows of an array in C.

use crate::emit::tape::Tape;
use std::fmt::Write;

pub fn rows(tape: &Tape) -> String {
    let mut text = String::new();
    for run in &tape.runs {
        let (times, low, high) = (run.times, run.bits as u64, run.bits >> 64);
        let high = if high == 0 { String::new() } else { format!(", {high:#x}") };
        let remark =
            if run.remark.is_empty() { String::new() } else { format!(" /* {} */", run.remark) };
        let _ = writeln!(text, "    {{ {times}, {{ {low:#x}{high} }} }},{remark}");
    }
    text + "    { 0 },\n"
}
