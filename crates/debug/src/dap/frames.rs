//! The frames of an open path, with their places in the source.

use super::{
    Server,
    variables::{What, register, window},
};
use crate::inspect::Frame;
use anyhow::Result;
use serde_json::{Value, json};
use std::{collections::HashMap, path::PathBuf};

impl Server<'_, '_> {
    pub(super) fn stack_trace(&mut self, arguments: &Value) -> Result<Value> {
        let (path, wanted) =
            (self.path(arguments)?, window(arguments, "startFrame", "levels", u64::MAX));
        let inspector = self.session.inspect_path(path);
        let mut sources = HashMap::new();
        let describe = |frame: Frame| {
            let (location, name) = (frame.location(), frame.function.name.clone());
            let file = inspector.machine.language.file(location.file);
            let end = if inspector.is_at_end(&frame) { " <end of frame>" } else { "" };
            let mut answer = json!({
                "name": format!("{name}{end}"),
                "id": register(&mut self.handles, path, What::Frame(frame)),
                "line": 0,
                "column": 0,
            });
            if let Some((file, lines)) =
                sources.entry(location.file).or_insert_with(|| source(file))
            {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                let line = lines
                    .get(location.line.saturating_sub(1) as usize)
                    .map_or(&[][..], Vec::as_slice);
                answer["source"] = json!({ "name": name, "path": self.client.write_path(file) });
                answer["line"] = self.client.write_line(location.line).into();
                answer["column"] = self.client.write_column(location.column, line).into();
            }
            answer
        };
        let frames =
            inspector.frames().take(wanted.end as usize).skip(wanted.start as usize).map(describe);
        let (frames, total) = (frames.collect::<Vec<_>>(), inspector.point.trail.calls.len());
        Ok(json!({ "stackFrames": frames, "totalFrames": total }))
    }
}

/// The absolute path and the lines of a file that is on the disk.
fn source(file: PathBuf) -> Option<(PathBuf, Vec<Vec<u8>>)> {
    let bytes = std::fs::read(&file).ok()?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    Some((
        std::path::absolute(file).ok()?,
        text.split(|byte| *byte == b'\n').map(Vec::from).collect(),
    ))
}
