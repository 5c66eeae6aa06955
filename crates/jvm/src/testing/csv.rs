//! CSV as JUnit reads it. Its versions use different parsers, so this one gives `None` for the
//! irregular text on which they may disagree.

pub(super) struct Format {
    pub delimiter: String,
    pub quote: char,
    /// Whether white space around a cell with no quotes is dropped.
    pub trims: bool,
    /// What two quotes with nothing between them stand for.
    pub empty_value: &'static str,
    pub null_values: Vec<&'static str>,
}

/// A cell may be null.
type Row = Vec<Option<String>>;

impl Format {
    /// Of a file or a text block, which may have empty lines and comments.
    pub fn rows(&self, mut text: &str) -> Option<Vec<Row>> {
        let mut rows = Vec::new();
        while !text.is_empty() {
            let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
            if line.starts_with('#')
                || line.is_empty()
                || (self.trims && self.trim(line).is_empty())
            {
                text = rest;
            } else {
                rows.push(self.take_row(&mut text)?);
            }
        }
        Some(rows)
    }

    pub fn row(&self, mut text: &str) -> Option<Row> {
        if text.trim().is_empty() {
            return None;
        }
        self.take_row(&mut text).filter(|_| text.is_empty())
    }

    fn take_row(&self, text: &mut &str) -> Option<Row> {
        let mut row = Vec::new();
        loop {
            let cell = self.take_cell(text)?;
            row.push(cell.filter(|cell| !self.null_values.contains(&&**cell)));
            match text.strip_prefix(&self.delimiter) {
                Some(rest) => *text = rest,
                None if text.is_empty() => return Some(row),
                None => {
                    *text = text.strip_prefix('\n')?;
                    return Some(row);
                }
            }
        }
    }

    fn take_cell(&self, text: &mut &str) -> Option<Option<String>> {
        if let Some(quoted) = self.skip_space(text).strip_prefix(self.quote) {
            if !self.trims && !text.starts_with(self.quote) {
                return None;
            }
            *text = quoted;
            let cell = self.take_quoted(text)?;
            return Some(Some(if cell.is_empty() { self.empty_value.to_owned() } else { cell }));
        }
        let ends = [text.find(&self.delimiter), text.find('\n')];
        let (cell, rest) = text.split_at(ends.into_iter().flatten().min().unwrap_or(text.len()));
        *text = rest;
        let cell = if self.trims { self.trim(cell) } else { cell };
        Some((!cell.is_empty()).then(|| cell.to_owned()))
    }

    /// The opening quote has been taken. Two quotes in a row stand for one.
    fn take_quoted(&self, text: &mut &str) -> Option<String> {
        let mut cell = String::new();
        loop {
            let (part, rest) = text.split_once(self.quote)?;
            cell += part;
            let Some(rest) = rest.strip_prefix(self.quote) else {
                *text = self.skip_space(rest);
                return Some(cell);
            };
            cell.push(self.quote);
            *text = rest;
        }
    }

    fn is_space(&self, character: char) -> bool {
        character <= ' ' && character != '\n' && !self.delimiter.starts_with(character)
    }

    fn skip_space<'a>(&self, text: &'a str) -> &'a str {
        text.trim_start_matches(|character| self.is_space(character))
    }

    fn trim<'a>(&self, text: &'a str) -> &'a str {
        text.trim_matches(|character| character <= ' ')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format() -> Format {
        let (delimiter, null_values) = (",".to_owned(), vec!["NIL"]);
        Format { delimiter, quote: '\'', trims: true, empty_value: "", null_values }
    }

    #[test]
    fn quotes_keep_what_is_between_them() {
        let row = format().row(" a b , ' c,''d' ,, '', NIL, it's").unwrap();
        let row: Vec<_> = row.iter().map(Option::as_deref).collect();
        assert_eq!(row, [Some("a b"), Some(" c,'d"), None, Some(""), None, Some("it's")]);
    }

    #[test]
    fn a_block_may_have_comments_and_cells_of_several_lines() {
        let rows = format().rows("# a comment\n1, 'x\ny'\n\n2,\n").unwrap();
        let some = |text: &str| Some(text.to_owned());
        assert_eq!(rows, [[some("1"), some("x\ny")], [some("2"), None]]);
    }

    #[test]
    fn irregular_text_is_refused() {
        for text in ["'open", "'a'b", "a\nb", " "] {
            assert_eq!(format().row(text), None, "{text}");
        }
    }
}
