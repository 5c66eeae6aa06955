//! Text with keys in it, from which tests and the page are made.

/// Puts each value in place of its `@KEY@`. A value is never searched for keys.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('@') {
        let known = values
            .iter()
            .find_map(|(key, value)| Some((*value, after.strip_prefix(key)?.strip_prefix('@')?)));
        let (value, after) = known.unwrap_or(("@", after));
        filled.extend([before, value]);
        rest = after;
    }
    filled + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_looks_like_a_key_stays_text() {
        assert_eq!(fill("@Test @A@ @B@", &[("A", "@B@"), ("B", "b")]), "@Test @B@ b");
    }
}
