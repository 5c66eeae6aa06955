//! Writes the text of an `allpaths.toml`.

use crate::streams::printable;

const WIDTH: usize = 100;

/// The lines of a harness, in the order in which they were added.
#[derive(Default)]
pub struct Table(Vec<Line>);

#[derive(Clone, PartialEq)]
enum Line {
    Switch(&'static str),
    Text(&'static str, String),
    List(&'static str, Vec<String>),
    Remark(String),
}

impl Table {
    pub fn switch_on(&mut self, key: &'static str) {
        self.add_once(Line::Switch(key));
    }

    pub fn remark(&mut self, sentence: String) {
        self.add_once(Line::Remark(sentence));
    }

    fn add_once(&mut self, line: Line) {
        if !self.0.contains(&line) {
            self.0.push(line);
        }
    }

    pub fn set(&mut self, key: &'static str, value: String) {
        self.0.retain(|line| !matches!(line, Line::Text(own, _) if *own == key));
        self.0.push(Line::Text(key, value));
    }

    /// A value counts once, but for a macro, whose last definition wins.
    pub fn add(&mut self, key: &'static str, value: String) {
        for line in &mut self.0 {
            if let Line::List(own, values) = line
                && *own == key
            {
                if key == "define" || !values.contains(&value) {
                    values.push(value);
                }
                return;
            }
        }
        self.0.push(Line::List(key, vec![value]));
    }
}

/// What all of several harnesses share stands once, at the top.
pub fn project(remarks: &[String], harnesses: Vec<(String, Table)>) -> String {
    let is_shared =
        |line: &Line| harnesses.len() > 1 && harnesses.iter().all(|it| it.1.0.contains(line));
    let mut text = String::from("version = 1\n");
    text.extend(remarks.iter().map(|remark| Line::Remark(remark.clone()).spell()));
    let first = harnesses.iter().take(1).flat_map(|(_, table)| &table.0);
    text.extend(first.filter(|line| is_shared(line)).map(Line::spell));
    for (name, table) in &harnesses {
        let is_bare = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
        text += &format!("\n[harness.{}]\n", if is_bare { name.clone() } else { quoted(name) });
        text.extend(table.0.iter().filter(|line| !is_shared(line)).map(Line::spell));
    }
    text
}

impl Line {
    fn spell(&self) -> String {
        match self {
            Line::Switch(key) => format!("{key} = true\n"),
            Line::Text(key, value) => format!("{key} = {}\n", quoted(value)),
            Line::Remark(sentence) => format!("# {}\n", printable(sentence)),
            Line::List(key, values) => {
                let values: Vec<_> = values.iter().map(|value| quoted(value)).collect();
                let line = format!("{key} = [{}]\n", values.join(", "));
                if line.len() <= WIDTH {
                    return line;
                }
                format!("{key} = [\n    {},\n]\n", values.join(",\n    "))
            }
        }
    }
}

/// TOML's strings have JSON's escapes, and one more character needs one.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
}
