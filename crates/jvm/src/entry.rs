//! Finds the method that verification starts at.

use crate::{
    classes::{Class, Classes, Code, LinkError, Method, opcodes},
    descriptor::{self, STRING},
    load::LoadError,
};
use allpaths_frontend::Property;
use cafebabe::{ClassAccessFlags, MethodAccessFlags, bytecode::Opcode};

pub(crate) const MAIN_WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";

/// Whether a JVM could start at the method.
pub(crate) fn is_main(method: &Method) -> bool {
    method.member.name == "main" && matches!(method.member.descriptor, MAIN_WITH_ARGUMENTS | "()V")
}

/// `wanted` is `Class.method`, with a descriptor after it to choose among overloads, or a class
/// with a `main`.
pub(crate) fn find(classes: &Classes, wanted: Option<&str>) -> Result<&'static Method, LoadError> {
    let found = match wanted {
        Some(wanted) => named(classes, wanted),
        None => default(classes),
    };
    found.map_err(|error| LoadError::Other(error.to_string()))
}

/// An overloaded one has its descriptor after its name.
pub(crate) fn public_methods(classes: &Classes) -> Result<Vec<String>, LoadError> {
    let mut names = Vec::new();
    for class in classes.loader.input_classes() {
        let class = classes.named(&class).map_err(|error| LoadError::Other(error.to_string()))?;
        let is_anonymous =
            class.name.rsplit('$').next().is_some_and(|own| own.starts_with(char::is_numeric));
        let hidden =
            MethodAccessFlags::SYNTHETIC | MethodAccessFlags::ABSTRACT | MethodAccessFlags::NATIVE;
        for method @ Method { member, flags, .. } in class.methods.iter().filter(|_| !is_anonymous)
        {
            let is_of_enum = class.flags.contains(ClassAccessFlags::ENUM)
                && matches!(member.name, "values" | "valueOf");
            if flags.contains(MethodAccessFlags::PUBLIC)
                && !flags.intersects(hidden)
                && !is_idle_constructor(class, method)
                && !is_of_enum
            {
                let is_overloaded =
                    class.methods.iter().filter(|other| other.member.name == member.name).count()
                        > 1;
                let descriptor = if is_overloaded { member.descriptor } else { "" };
                let name = if member.name == "<init>" { "new" } else { member.name };
                names.push(format!("{}.{name}{descriptor}", class.name.replace('/', ".")));
            }
        }
    }
    if names.is_empty() {
        return Err(LoadError::Other(
            "there is nothing to verify: no input class has a public method".into(),
        ));
    }
    Ok(names)
}

/// One that no caller can call, or that only calls `Object`'s.
fn is_idle_constructor(class: &Class, method: &Method) -> bool {
    let is_empty = matches!(method.code, Code::Bytecode(code, _) if opcodes(code).len() == 3)
        && class.superclass.is_some_and(|it| it.superclass.is_none());
    method.member.name == "<init>" && (is_empty || class.flags.contains(ClassAccessFlags::ABSTRACT))
}

fn default(classes: &Classes) -> Result<&'static Method, LinkError> {
    let mut inputs = classes.loader.input_classes();
    // A jar says where it starts, but a harness that is given beside it comes first.
    let declared = classes.loader.main_classes();
    if !declared.is_empty() {
        inputs.retain(|name| {
            classes.loader.is_loose(name) && matches!(main_of(classes, name), Ok(Some(_)))
        });
        if let ([], [class]) = (&inputs[..], &declared[..]) {
            let name = descriptor::source_name(class);
            return main_of(classes, class)?
                .ok_or_else(|| invalid(format!("the Main-Class {name} has no `main` method")));
        } else if inputs.is_empty() {
            let choices = declared.iter().map(|class| descriptor::source_name(class));
            return Err(ambiguous("several jars have a Main-Class", choices));
        }
    }
    if inputs.iter().any(|name| name == "Main")
        && let Some(main) = main_of(classes, "Main")?
    {
        return Ok(main);
    }
    let mut mains = Vec::new();
    for name in &inputs {
        match main_of(classes, name) {
            Ok(main) => mains.extend(main.filter(|main| main.member.class == name)),
            // A library's class may extend one that is not there, and never be used.
            Err(LinkError::MissingClass { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    let is_named_main = |main: &&Method| main.member.class.ends_with("/Main");
    let named_main: Vec<_> = mains.iter().copied().filter(is_named_main).collect();
    match (&mains[..], &named_main[..]) {
        ([main], _) | (_, [main]) => Ok(main),
        ([], _) => Err(invalid(
            "no input class has a `main` method: name a method with --entry Class.method, or pass \
             --all-functions or --tests"
                .into(),
        )),
        _ => Err(ambiguous(
            "several input classes have a `main` method",
            mains.iter().map(|m| m.member.to_string()),
        )),
    }
}

/// JLS 12.1.4.
fn main_of(classes: &Classes, class: &str) -> Result<Option<&'static Method>, LinkError> {
    let class = classes.named(class)?;
    let launchable = |descriptor| {
        // A JVM would run the initialisers of the classes in between, and the method's own class
        // does not know them.
        let declares = |class: &&Class| {
            class.method("main", descriptor).is_some() || class.initialiser().is_some()
        };
        let main = class.lineage().find(declares)?.method("main", descriptor);
        main.filter(|main| !main.flags.contains(MethodAccessFlags::PRIVATE))
    };
    Ok(launchable(MAIN_WITH_ARGUMENTS).or_else(|| launchable("()V")))
}

fn named(classes: &Classes, wanted: &str) -> Result<&'static Method, LinkError> {
    let (path, signature) = wanted.split_at(wanted.find('(').unwrap_or(wanted.len()));
    if let Some(class) = class_named(classes, path)? {
        return main_of(classes, &class)?
            .ok_or_else(|| invalid(format!("--entry: {path} has no `main` method")));
    }
    let (owners, name) = match path.rsplit_once('.') {
        Some((owner, name)) => {
            let class = class_named(classes, owner)?;
            (
                vec![class.ok_or_else(|| invalid(format!("--entry: there is no class {owner}")))?],
                name,
            )
        }
        None => (classes.loader.input_classes(), path),
    };
    let (mut found, name) = (Vec::new(), if name == "new" { "<init>" } else { name });
    for owner in &owners {
        found.extend(classes.named(owner)?.methods.iter().filter(|method| {
            let is_wanted =
                method.member.name == name && method.member.descriptor.starts_with(signature);
            is_wanted && !method.flags.contains(MethodAccessFlags::BRIDGE)
        }));
    }
    match found[..] {
        [method] => Ok(method),
        [] => Err(invalid(format!("--entry: there is no method {wanted}"))),
        _ => {
            let choices = found
                .iter()
                .map(|method| format!("'{}{}'", method.member, method.member.descriptor));
            Err(ambiguous(&format!("several methods are named {wanted}"), choices))
        }
    }
}

/// A class by its full name, or an input class by the end of its name.
pub(crate) fn class_named(classes: &Classes, name: &str) -> Result<Option<String>, LinkError> {
    let binary = name.replace('.', "/");
    match classes.named(&binary) {
        Ok(_) => return Ok(Some(binary)),
        Err(LinkError::MissingClass { name, .. }) if name == binary => {}
        Err(error) => return Err(error),
    }
    let ending = format!(".{}", name.replace('$', "."));
    let mut found = classes.loader.input_classes();
    found.retain(|input| format!(".{}", input.replace(['/', '$'], ".")).ends_with(&ending));
    if found.len() > 1 {
        let choices = found.iter().map(|class| descriptor::source_name(class));
        return Err(ambiguous(&format!("several classes are named {name}"), choices));
    }
    Ok(found.pop())
}

fn invalid(message: String) -> LinkError {
    LinkError::Unusable(message)
}

fn ambiguous(problem: &str, choices: impl Iterator<Item = String>) -> LinkError {
    invalid(format!(
        "{problem}: choose with --entry among {}",
        choices.collect::<Vec<_>>().join(", ")
    ))
}

/// Whether an array of objects may be among the inputs, or among those of their constructors.
pub(crate) fn takes_array_of_objects(entry: &Method, property: Property) -> bool {
    if is_main(entry) && entry.member.descriptor == MAIN_WITH_ARGUMENTS {
        return property == Property::Default && reads_last_parameter(entry);
    }
    let is_flat = |ty: &str| {
        ty == STRING || descriptor::primitive(ty.strip_prefix('[').unwrap_or(ty)).is_some()
    };
    !entry.is_static() || !descriptor::parameters(entry.member.descriptor).all(is_flat)
}

fn reads_last_parameter(main: &Method) -> bool {
    let Code::Bytecode(code, _) = main.code else { return true };
    let last = u16::from(!main.is_static());
    opcodes(code).iter().any(|(_, opcode)| matches!(opcode, Opcode::Aload(slot) if *slot == last))
}
