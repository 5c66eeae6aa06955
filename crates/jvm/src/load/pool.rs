//! Two rewrites of a class file's constant pool (JVMS 4.4), which are simpler before parsing than
//! after it.

const POOL_START: usize = 10;
pub(super) const UTF8: u8 = 1;
const FLOAT: u8 = 4;
const DYNAMIC: u8 = 17;

pub(super) fn number(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?).into())
}

/// Each entry's bytes, by index. Index 0, and the one after a `long` or a `double`, have none.
pub(super) fn entries(class: &[u8]) -> Option<Vec<&[u8]>> {
    let (mut entries, mut rest) = (vec![&[][..]], class.get(POOL_START..)?);
    while entries.len() < number(class, POOL_START - 2)? {
        let size = match *rest.first()? {
            UTF8 => 3 + number(rest, 1)?,
            5 | 6 => 9,
            7 | 8 | 16 | 19 | 20 => 3,
            15 => 4,
            _ => 5,
        };
        let (entry, after) = rest.split_at_checked(size)?;
        entries.push(entry);
        entries.extend(matches!(entry[0], 5 | 6).then_some(&[][..]));
        rest = after;
    }
    Some(entries)
}

/// The offset of what follows the pool.
pub(super) fn end(entries: &[&[u8]]) -> usize {
    POOL_START + entries.iter().map(|entry| entry.len()).sum::<usize>()
}

fn text(entry: &[u8]) -> Option<&str> {
    if let [UTF8, _, _, text @ ..] = entry { str::from_utf8(text).ok() } else { None }
}

/// `replace` sees an entry and all the others.
fn rewrite(class: &[u8], replace: impl Fn(&[u8], &[&[u8]]) -> Option<Vec<u8>>) -> Option<Vec<u8>> {
    let entries = entries(class)?;
    let mut rewritten = class[..POOL_START].to_vec();
    entries
        .iter()
        .for_each(|entry| rewritten.extend(replace(entry, &entries).as_deref().unwrap_or(entry)));
    rewritten.extend(&class[end(&entries)..]);
    Some(rewritten)
}

/// Changes every name, descriptor and literal.
pub(super) fn rename(class: &[u8], new: impl Fn(&str) -> String) -> Option<Vec<u8>> {
    rewrite(class, |entry, _| {
        let text = new(text(entry)?);
        Some([&[UTF8][..], &(text.len() as u16).to_be_bytes(), text.as_bytes()].concat())
    })
}

/// The parser rejects a dynamic constant as a bootstrap argument, which is how javac writes an enum
/// constant among the labels of a pattern switch. This retags those as floats, whose high half is
/// then the index of their bootstrap method.
pub(super) fn disguise_enum_labels(class: &[u8]) -> Option<Vec<u8>> {
    rewrite(class, |entry, all| {
        let [DYNAMIC, body @ ..] = entry else { return None };
        let ty = text(all.get(number(all.get(number(entry, 3)?)?, 3)?)?)?;
        matches!(ty, "Ljava/lang/Enum$EnumDesc;" | "Ljava/lang/constant/ClassDesc;")
            .then(|| [&[FLOAT], body].concat())
    })
}
