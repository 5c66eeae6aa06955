//! Writes down, as Java, the calls that a concrete run has made in the place of a harness.

mod literals;
mod reader;
mod tree;
mod writer;

use crate::{
    classes::{Code, opcodes},
    program::Program,
};
use allpaths_machine::{ClientCall, Input, JournalEntry};
use cafebabe::bytecode::Opcode;
use writer::{Style, Writer};

impl Program {
    pub(crate) fn spell(&self, journal: &[JournalEntry], inputs: &[Input]) -> Vec<ClientCall> {
        if self.test.is_some() {
            return Vec::new();
        }
        let script = reader::read(self, journal, inputs);
        let style = Style::Test { copies_strings: self.compares_references() };
        let [shown, written] =
            [Style::Report, style].map(|it| Writer::new(self, &script, it).write());
        let call = |(shown, code): (String, String)| ClientCall {
            // The inputs say all there is to say about a command line.
            shown: if self.starts_at_main() { String::new() } else { shown },
            code: vec![code],
            declarations: written.imports.clone(),
            file: format!("{}.class", self.entry.member.class).into(),
        };
        if script.statements.is_empty() {
            // The run has failed in an initialiser.
            let class = self.entry.member.class.replace('/', ".");
            return vec![call((String::new(), format!("Class.forName(\"{class}\");")))];
        }
        shown.lines.into_iter().zip(written.lines.clone()).map(call).collect()
    }

    /// Whether it may matter that a string is not the literal with the same text.
    fn compares_references(&self) -> bool {
        let methods =
            self.classes.named(self.entry.member.class).into_iter().flat_map(|it| &it.methods);
        let bodies =
            methods.filter(|it| it.member.name != "equals").filter_map(|it| match it.code {
                Code::Bytecode(code, _) => Some(opcodes(code)),
                _ => None,
            });
        bodies.flatten().any(|it| matches!(it.1, Opcode::IfAcmpeq(_) | Opcode::IfAcmpne(_)))
    }
}
