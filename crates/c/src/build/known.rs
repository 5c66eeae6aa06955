//! The options that do not change what code means, or do so only by the macros that they define.

/// Whether a word is one of these patterns, in which a last `*` stands for any rest.
pub fn is_among(word: &str, patterns: &str) -> bool {
    let fits = |pattern: &str| {
        pattern.strip_suffix('*').map_or(word == pattern, |start| word.starts_with(start))
    };
    patterns.split_whitespace().any(fits)
}

/// The macros that the option defines and undefines, as `Macros::apply` takes them. `None` if it is
/// not in the list.
pub fn macros_of(word: &str) -> Option<String> {
    if let Some(sanitizers) = word.strip_prefix("-fsanitize=") {
        let macro_of = |sanitizer| match sanitizer {
            "address" | "kernel-address" => "__SANITIZE_ADDRESS__ ",
            "thread" => "__SANITIZE_THREAD__ ",
            _ => "",
        };
        return Some(sanitizers.split(',').map(macro_of).collect());
    }
    // These make a name stand for another function.
    if word.starts_with("-Wl,") && (word.contains("-wrap") || word.contains("-defsym")) {
        return None;
    }
    let positive = word.replacen(
        "no-",
        "",
        usize::from(word.starts_with("-fno-") || word.starts_with("-mno-")),
    );
    let lines = include_str!("known.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split_once(" => ").unwrap_or((line, ""))).find_map(
        |(patterns, macros)| {
            let is_listed = patterns
                .strip_prefix("± ")
                .map_or_else(|| is_among(word, patterns), |both| is_among(&positive, both));
            is_listed.then(|| macros.into())
        },
    )
}

pub(super) fn refusal(word: &str) -> String {
    format!(
        "{word} may change what the code means, and is not supported. If it does not, add \
         --harmless-option={word}"
    )
}
