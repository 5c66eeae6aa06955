//! The methods that the user has replaced with `--stub`.

use crate::{
    classes::{Classes, Code, Linked, Member, Method},
    descriptor,
    entry::class_named,
    load::{LoadError, Origin},
};
use allpaths_frontend::Stub;
use cafebabe::MethodAccessFlags;

/// Each method, and the one that runs in its place. A later entry wins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stubs(Vec<(Member, Option<Member>)>);

impl Stubs {
    pub fn find(classes: &Classes, stubs: &[Stub]) -> Result<Stubs, LoadError> {
        let mut found = Vec::new();
        for stub in stubs {
            let invalid = |error| LoadError::Other(format!("--stub {stub}: {error}"));
            found.extend(resolve(classes, stub).map_err(invalid)?);
        }
        Ok(Stubs(found))
    }

    /// Whether any stub has a method of this name.
    pub fn may_replace(&self, name: &str) -> bool {
        self.0.iter().any(|(member, _)| member.name == name)
    }

    /// `Some(None)` for a stub without a replacement.
    pub fn of(&self, method: &Method) -> Option<Option<Member>> {
        self.0.iter().rfind(|(member, _)| *member == method.member).map(|(_, other)| *other)
    }

    /// The user's own method loses its body. An abstract one has none, and the JDK needs its own,
    /// so for those the user's calls are replaced.
    pub fn replaces_body(&self, method: &Method) -> bool {
        let is_abstract = method.flags.contains(MethodAccessFlags::ABSTRACT);
        method.origin == Origin::User && !is_abstract && self.of(method).is_some()
    }
}

fn resolve(classes: &Classes, stub: &Stub) -> Linked<Vec<(Member, Option<Member>)>> {
    let others = stub.other.as_deref().map(|other| overloads(classes, other)).transpose()?;
    let mut pairs = Vec::new();
    for method in overloads(classes, &stub.name)? {
        let Some(others) = &others else {
            pairs.push((method.member, None));
            continue;
        };
        let Some(other) = others.iter().find(|other| fits(classes, method, other)) else {
            let Member { descriptor, .. } = method.member;
            return Err(format!(
                "the replacement must be a static method with the types of {}{descriptor}",
                method.member
            )
            .into());
        };
        pairs.push((method.member, Some(other.member)));
    }
    Ok(pairs)
}

/// `wanted` is `Class.method`, perhaps with the start of a descriptor.
fn overloads(classes: &Classes, wanted: &str) -> Linked<Vec<&'static Method>> {
    let (path, signature) = wanted.split_at(wanted.find('(').unwrap_or(wanted.len()));
    let (owner, name) = path.rsplit_once('.').ok_or("name a method as Class.method")?;
    let class = class_named(classes, owner)?.ok_or_else(|| format!("there is no class {owner}"))?;
    let is_wanted = |method: &&Method| {
        method.member.name == name
            && method.member.descriptor.starts_with(signature)
            && !method.flags.contains(MethodAccessFlags::BRIDGE)
    };
    let found: Vec<_> = classes.named(&class)?.methods.iter().filter(is_wanted).collect();
    if found.is_empty() {
        return Err(format!("{owner} declares no method {name}{signature}").into());
    }
    Ok(found)
}

/// The replacement of an instance method may take the receiver first.
fn fits(classes: &Classes, method: &Method, other: &Method) -> bool {
    let [own, taken] = [method, other]
        .map(|method| descriptor::parameters(method.member.descriptor).collect::<Vec<_>>());
    let is_receiver = |ty: &str| {
        let [class, wanted] =
            [method.member.class, descriptor::class_name(ty)].map(|name| classes.id(name));
        !method.is_static() && classes.is_subtype(class, wanted).unwrap_or(false)
    };
    other.is_static()
        && other.member != method.member
        && !matches!(other.code, Code::Absent)
        && descriptor::result(other.member.descriptor)
            == descriptor::result(method.member.descriptor)
        && (taken == own || (taken.get(1..) == Some(&own) && is_receiver(taken[0])))
}
