//! How the client writes paths, lines and columns, which its `initialize` request says.

use anyhow::{Context, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::Value;
use std::{
    ffi::OsString,
    os::unix::ffi::OsStringExt,
    path::{Path, PathBuf},
};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone, Copy, Default)]
pub struct Client {
    counts_lines_from_0: bool,
    counts_columns_from_0: bool,
    uses_uris: bool,
}

impl Client {
    pub fn new(arguments: &Value) -> Client {
        Client {
            counts_lines_from_0: arguments["linesStartAt1"] == false,
            counts_columns_from_0: arguments["columnsStartAt1"] == false,
            uses_uris: arguments["pathFormat"] == "uri",
        }
    }

    pub fn read_path(self, path: &Value) -> Result<PathBuf> {
        let text = path.as_str().context("the source has no path")?;
        Ok(match text.strip_prefix("file://").filter(|_| self.uses_uris) {
            Some(encoded) => OsString::from_vec(percent_decode_str(encoded).collect()).into(),
            None => text.into(),
        })
    }

    pub fn write_path(self, absolute: &Path) -> String {
        match self.uses_uris {
            true => format!(
                "file://{}",
                percent_encode(absolute.as_os_str().as_encoded_bytes(), ESCAPED_IN_PATHS)
            ),
            false => absolute.to_string_lossy().into_owned(),
        }
    }

    pub fn read_line(self, line: &Value) -> Result<u32> {
        let line =
            line.as_u64().and_then(|line| u32::try_from(line).ok()).context("it has no line")?;
        Ok(line.saturating_add(self.counts_lines_from_0.into()))
    }

    pub fn write_line(self, line: u32) -> u32 {
        line.saturating_sub(self.counts_lines_from_0.into())
    }

    /// Compilers count the bytes of the line, and the protocol counts units of UTF-16.
    pub fn write_column(self, column: u32, line: &[u8]) -> usize {
        let before = &line[..line.len().min(column.saturating_sub(1) as usize)];
        String::from_utf8_lossy(before).encode_utf16().count()
            + usize::from(!self.counts_columns_from_0)
    }
}
