//! Pairs each pointer with the parameter that says how far it reaches.

use super::names::Name;
use crate::syntax::Promise;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// This parameter counts the elements.
    Elements(usize),
    Bytes(usize),
    /// A count, and the size of an element, as `qsort` has them.
    Product(usize, usize),
    /// This parameter points to the number of elements.
    Behind(usize),
    /// This parameter points just past the last element.
    End(usize),
    Declared(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pairing {
    pub length: Length,
    /// Whether there is enough evidence to blame the function for leaving the buffer.
    pub is_sure: bool,
}

pub(super) struct Candidate {
    pub name: Name,
    pub kind: Kind,
    /// The size of what it points to.
    pub element: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Integer { is_size_type: bool },
    Pointer(Pointee),
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pointee {
    Void,
    /// Characters that the function reads up to a terminator.
    CString,
    Bytes,
    /// Anything else that the function indexes.
    Indexed,
    Unindexed,
    /// It is used only as one object. An integer that it reads could be a length.
    Single {
        is_integer: bool,
    },
}

/// One for each parameter.
pub(super) fn pair(all: &[Candidate], promise: Option<&Promise>) -> Vec<Option<Pairing>> {
    let mut pairings: Vec<_> = (0..all.len()).map(|at| stated(all, promise, at)).collect();
    let is_taken = |pairings: &[Option<Pairing>], index| {
        pairings.iter().flatten().any(|it| it.length.parameters().any(|own| own == index))
    };
    for rule in [following, preceding] {
        for at in 0..all.len() {
            if pairings[at].is_none() && is_buffer(all, at) && !is_taken(&pairings, at) {
                let free = |it: &Pairing| !it.length.parameters().any(|at| is_taken(&pairings, at));
                pairings[at] = rule(all, at).filter(free);
            }
        }
    }
    // A length that no pointer stands beside, as in `memset`, or that several share, as in
    // `memcpy`.
    for at in 0..all.len() {
        let holds_many = |it| matches!(it, Pointee::Void | Pointee::Bytes | Pointee::Indexed);
        if pairings[at].is_none()
            && !is_taken(&pairings, at)
            && matches!(all[at].kind, Kind::Pointer(pointee) if holds_many(pointee))
        {
            let is_length = |index: &usize| is_integer(all, *index) && all[*index].name.is_length();
            let is_named_for_another =
                |index: &usize| all.iter().any(|other| all[*index].name.is_length_of(&other.name));
            let mut lengths = (at..all.len()).chain((0..at).rev()).filter(is_length);
            let length = lengths.find(|index| !is_named_for_another(index));
            pairings[at] = length.map(|it| Pairing { length: counted_by(all, it), is_sure: false });
        }
    }
    pairings
}

impl Length {
    pub fn parameters(self) -> impl Iterator<Item = usize> {
        let (first, second) = match self {
            Length::Elements(it) | Length::Bytes(it) | Length::Behind(it) | Length::End(it) => {
                (Some(it), None)
            }
            Length::Product(count, size) => (Some(count), Some(size)),
            Length::Declared(_) => (None, None),
        };
        first.into_iter().chain(second)
    }
}

fn is_buffer(all: &[Candidate], at: usize) -> bool {
    matches!(all[at].kind, Kind::Pointer(_))
}

fn is_integer(all: &[Candidate], at: usize) -> bool {
    matches!(all.get(at), Some(Candidate { kind: Kind::Integer { .. }, .. }))
}

fn counted_by(all: &[Candidate], length: usize) -> Length {
    if all[length].name.counts_bytes() { Length::Bytes(length) } else { Length::Elements(length) }
}

/// What an attribute, the declaration or a name says outright.
fn stated(all: &[Candidate], promise: Option<&Promise>, at: usize) -> Option<Pairing> {
    if !is_buffer(all, at) {
        return None;
    }
    let attribute = promise.and_then(|it| it.length_parameters.get(&at).copied());
    let named = || all.iter().position(|other| other.name.is_length_of(&all[at].name));
    let length =
        match (attribute.or_else(named), promise.and_then(|it| it.declared_lengths.get(&at))) {
            (Some(length), _) if is_integer(all, length) && attribute.is_some() => {
                Length::Elements(length)
            }
            (_, Some(declared)) => Length::Declared(*declared),
            (Some(length), _) if is_integer(all, length) => counted_by(all, length),
            (Some(length), _)
                if all[length].kind == Kind::Pointer(Pointee::Single { is_integer: true }) =>
            {
                return Some(Pairing { length: Length::Behind(length), is_sure: false });
            }
            _ => return None,
        };
    Some(Pairing { length, is_sure: true })
}

fn following(all: &[Candidate], at: usize) -> Option<Pairing> {
    let (own, next) = (&all[at], all.get(at + 1)?);
    let is_bytes = matches!(own.kind, Kind::Pointer(Pointee::Void | Pointee::Bytes));
    let length = match next.kind {
        Kind::Pointer(_)
            if next.name.is_end() && !own.name.is_end() && next.element == own.element =>
        {
            Length::End(at + 1)
        }
        Kind::Pointer(Pointee::Single { is_integer: true })
            if is_bytes && next.name.is_length() =>
        {
            return Some(Pairing { length: Length::Behind(at + 1), is_sure: false });
        }
        Kind::Integer { .. }
            if own.kind == Kind::Pointer(Pointee::Void)
                && is_integer(all, at + 2)
                && next.name.is_length()
                && all[at + 2].name.is_length()
                && next.name.is_size() != all[at + 2].name.is_size() =>
        {
            Length::Product(at + 1, at + 2)
        }
        _ => return beside(all, at, at + 1),
    };
    Some(Pairing { length, is_sure: true })
}

fn preceding(all: &[Candidate], at: usize) -> Option<Pairing> {
    let length = at.checked_sub(1).filter(|it| all[*it].name.is_length())?;
    beside(all, at, length)
}

fn beside(all: &[Candidate], at: usize, length: usize) -> Option<Pairing> {
    let (Kind::Pointer(pointee), Kind::Integer { is_size_type }) = (all[at].kind, all[length].kind)
    else {
        return None;
    };
    let name = &all[length].name;
    let is_likely = name.is_length() || (is_size_type && !name.is_position());
    // In `strlcpy(to, from, size)`, the size is that of the other pointer.
    if !is_likely || matches!(pointee, Pointee::CString | Pointee::Single { .. }) {
        return None;
    }
    Some(Pairing { length: counted_by(all, length), is_sure: name.is_length() })
}
