//! What the words of a name say, by the habits of C programmers.

use heck::ToSnakeCase;

/// The words that set an object up, from the surest to the least sure.
const INITIALISING: [&[&str]; 4] = [
    &["init", "initialize", "initialise"],
    &["create", "new", "setup", "construct", "make", "alloc"],
    &["open", "mount"],
    &["format"],
];
/// The words that end an object, from the surest to the least sure.
const DESTROYING: [&[&str]; 3] = [
    &["cleanup", "deinit", "destroy", "dispose", "fini", "free", "uninit"],
    &["close", "shutdown", "terminate", "umount", "unmount"],
    &["del", "delete", "end", "release", "term"],
];
const LENGTHS: &[&str] = &["len", "length", "size", "sz", "count", "cnt", "bytes", "capacity"];
/// These say so only as whole words.
const SHORT_LENGTHS: &[&str] = &["n", "nb", "nr", "num", "cap", "cb", "argc", "nmemb", "nbyte"];
const POSITIONS: &[&str] = &[
    "at", "col", "column", "first", "from", "i", "id", "idx", "index", "j", "k", "key", "off",
    "offset", "pos", "position", "row", "seed", "shift", "skip", "start", "value", "which",
];

pub(super) struct Name {
    words: Vec<String>,
}

impl Name {
    pub fn new(name: &str) -> Name {
        let snake = name.to_snake_case();
        let words = snake.split('_').map(|word| word.trim_end_matches(char::is_numeric));
        Name { words: words.filter(|word| !word.is_empty()).map(String::from).collect() }
    }

    fn has_any(&self, words: &[&str]) -> bool {
        self.words.iter().any(|own| words.contains(&&**own))
    }

    /// How surely the function sets something up. The surest is 0.
    pub fn initialising_rank(&self) -> Option<usize> {
        let begins = |word: &&str| self.words.iter().any(|own| own.starts_with(word));
        let rank = INITIALISING.iter().position(|words| self.has_any(words));
        // As in `opencfg` and `initstate`.
        rank.or_else(|| INITIALISING.iter().position(|words| words[..1].iter().any(begins)))
    }

    /// How surely the function ends what functions of these other names have set up. The surest is
    /// 0.
    pub fn destroying_rank(&self, makers: &[Name]) -> Option<usize> {
        if self.has_any(&["get", "is", "has", "num"]) {
            return None;
        }
        if self.words.ends_with(&["clean".into(), "up".into()]) {
            return Some(0);
        }
        let ends = [self.words.split_last()?, self.words.split_first()?];
        let rank_of = |(word, rest): (&String, &[String])| {
            let rank = DESTROYING.iter().position(|words| words.contains(&&**word))?;
            // `deflate_end` goes with `deflate_init`, but `cursor_to_end` does not with
            // `cursor_new`.
            let is_paired = |maker: &Name| rest.iter().all(|it| maker.words.contains(it));
            (rank < DESTROYING.len() - 1 || makers.iter().any(is_paired)).then_some(rank)
        };
        ends.into_iter().filter_map(rank_of).min()
    }

    pub fn is_length(&self) -> bool {
        let ends_so = |own: &String| LENGTHS.iter().any(|word| own.ends_with(word));
        !self.is_position() && (self.has_any(SHORT_LENGTHS) || self.words.iter().any(ends_so))
    }

    pub fn is_position(&self) -> bool {
        self.has_any(POSITIONS) && !self.has_any(LENGTHS) || self.has_any(&["skip"])
    }

    /// As `src_len` and `nitems` are of `src` and `items`.
    pub fn is_length_of(&self, pointer: &Name) -> bool {
        let (own, pointer) = (self.words.concat(), pointer.words.concat());
        let rest = own.strip_prefix(&pointer).or_else(|| own.strip_suffix(&pointer));
        rest.is_some_and(|rest| LENGTHS.contains(&rest) || SHORT_LENGTHS.contains(&rest))
    }

    pub fn counts_bytes(&self) -> bool {
        self.words.iter().any(|word| word.ends_with("bytes") || word.ends_with("byte"))
    }

    pub fn is_size(&self) -> bool {
        self.words.iter().any(|word| word.ends_with("size")) || self.has_any(&["sz", "width"])
    }

    pub fn is_end(&self) -> bool {
        self.words.last().is_some_and(|last| last.ends_with("end") || last == "limit")
    }

    /// Whether an enum's constant only counts the others.
    pub fn is_sentinel(&self) -> bool {
        self.has_any(&["count", "max", "last", "num", "end", "total", "n", "nr", "invalid"])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_known_however_its_words_are_joined() {
        for name in ["len", "buflen", "bufferLength", "num_items", "n", "key_size"] {
            assert!(Name::new(name).is_length(), "{name}");
        }
        for name in ["index", "skip_count", "flags", "town"] {
            assert!(!Name::new(name).is_length(), "{name}");
        }
        assert!(Name::new("srcLen").is_length_of(&Name::new("src")));
        assert!(!Name::new("dst_len").is_length_of(&Name::new("src")));
    }

    #[test]
    fn only_the_end_of_the_whole_object_destroys_it() {
        let rank = |name| Name::new(name).destroying_rank(&[Name::new("ring_init")]);
        assert_eq!([rank("ring_free"), rank("CloseRing"), rank("ring_end")], [0, 1, 2].map(Some));
        for name in ["ring_get_free", "ring_delete_at", "ring_move_to_end"] {
            assert_eq!(rank(name), None, "{name}");
        }
    }
}
