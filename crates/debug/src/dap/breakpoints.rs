//! An editor sets all the breakpoints of a file at once.

use super::Server;
use crate::run::{Hit, Trigger};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

impl Server<'_, '_> {
    /// Replaces the breakpoints of a file, or without one those on functions.
    pub(super) fn set_breakpoints(
        &mut self,
        file: Option<PathBuf>,
        arguments: &Value,
    ) -> Result<Value> {
        for number in self.groups.remove(&file).unwrap_or_default() {
            self.breakpoints.remove(number)?;
        }
        // Older clients list only lines.
        let lines = || {
            arguments["lines"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|line| json!({ "line": line }))
                .collect()
        };
        let mut answers = Vec::new();
        for wanted in arguments["breakpoints"].as_array().cloned().unwrap_or_else(lines) {
            let answer = self.set_breakpoint(file.as_deref(), &wanted);
            answers.push(answer.unwrap_or_else(
                |error| json!({ "verified": false, "message": error.to_string() }),
            ));
        }
        Ok(json!({ "breakpoints": answers }))
    }

    fn set_breakpoint(&mut self, file: Option<&Path>, wanted: &Value) -> Result<Value> {
        ensure!(!self.launch.no_debug, "this is a run without debugging");
        let mut answer = json!({ "verified": true });
        let trigger = match file {
            None => Trigger::function(
                &mut self.session,
                wanted["name"].as_str().context("it names no function")?,
            )?,
            Some(_) => {
                Trigger::line(&mut self.session, file, self.client.read_line(&wanted["line"])?)?
            }
        };
        if let Trigger::Line(_, line) = trigger {
            answer["line"] = self.client.write_line(line).into();
        }
        let condition = wanted["condition"].as_str().filter(|text| !text.trim().is_empty());
        let number = self.breakpoints.add(&mut self.session, trigger, condition)?;
        self.groups.entry(file.map(Path::to_owned)).or_default().push(number);
        answer["id"] = number.into();
        Ok(answer)
    }
}

/// The body of the `stopped` event.
pub fn stop_at(hits: &[Hit]) -> Value {
    let numbers = Value::from_iter(hits.iter().map(|hit| hit.number));
    json!({ "reason": "breakpoint", "hitBreakpointIds": numbers })
}
