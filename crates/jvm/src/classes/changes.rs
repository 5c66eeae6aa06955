//! Which fields the user's code can change once their object is constructed, or their class
//! initialised.
//!
//! It reads the bytecode of the classes that can name a field. A use that it cannot follow counts
//! as a change.

use super::{Change, Classes, Field, Linked, Member};
use crate::{
    descriptor::{self, Name},
    load::{Origin, Parsed},
};
use cafebabe::{
    FieldAccessFlags, MethodAccessFlags, MethodInfo,
    attributes::{AttributeData, CodeData},
    bytecode::Opcode,
    constant_pool::{BootstrapArgument, MemberRef, ObjectArrayType},
};

/// Classes and packages of the JDK whose objects never change in a way that a program can see.
const IMMUTABLE: &str = "java/lang/String java/lang/Class java/lang/Object java/lang/Record \
                         java/math/ java/time/ java/nio/charset/Charset sun/nio/cs/ java/io/File \
                         java/util/Locale java/util/UUID java/util/regex/Pattern";
/// Methods of collections and of builders that leave their receiver as it is.
const READERS: &str = "get getOrDefault contains containsKey containsValue containsAll size \
                       isEmpty indexOf lastIndexOf iterator keySet values entrySet getKey \
                       getValue peek first last firstKey lastKey getFirst getLast floorKey \
                       ceilingKey floorEntry ceilingEntry length charAt equals hashCode toString";
/// Methods of the JDK that only read their arguments.
const INSPECTORS: &str = "toString deepToString valueOf copyOf copyOfRange binarySearch equals \
                          hashCode join print println containsAll";
/// Methods of the JDK whose result is a view of their argument or their receiver.
const VIEWS: &str =
    "unmodifiable synchronized asList wrap subList keySet values entrySet requireNonNull";

fn is_among(words: &str, name: &str) -> bool {
    words.split_whitespace().any(|word| word == name)
}

pub(crate) fn is_immutable(class: &str) -> bool {
    let covers = |word: &str| word == class || (word.ends_with('/') && class.starts_with(word));
    descriptor::unboxed(class).is_some() || IMMUTABLE.split_whitespace().any(covers)
}

/// Whether a method of the JDK leaves its receiver and its arguments as they are.
pub(crate) fn only_reads(Member { class, name, .. }: Member) -> bool {
    let is_pure = is_immutable(class) && !matches!(name, "getChars" | "getBytes" | "clone");
    let is_reader = is_among(READERS, name) || is_among(INSPECTORS, name);
    is_pure
        || matches!(class, "java/lang/Math" | "java/util/Objects")
        || name == "<init>" && (class.ends_with("Exception") || class.ends_with("Error"))
        || is_reader && (class.starts_with("java/util/") || class.starts_with("java/lang/"))
}

impl Classes {
    pub fn change_of(&self, field: &Field) -> Linked<Change> {
        if let Some(known) = self.changes.lock().get(&field.member) {
            return Ok(*known);
        }
        let change = self.find_change(field)?;
        self.changes.lock().insert(field.member, change);
        Ok(change)
    }

    fn find_change(&self, field: &Field) -> Linked<Change> {
        let (owner, flags) = (field.member.class, field.flags);
        let (is_final, is_private) =
            (flags.contains(FieldAccessFlags::FINAL), flags.contains(FieldAccessFlags::PRIVATE));
        let has_contents = self.has_contents(field.member.descriptor);
        if (is_final && !has_contents)
            || (field.is_static() && flags.contains(FieldAccessFlags::SYNTHETIC))
        {
            return Ok(Change::None);
        }
        let is_open = flags.intersects(FieldAccessFlags::PUBLIC | FieldAccessFlags::PROTECTED)
            || (!is_private && !self.loader.input_classes().iter().any(|name| name == owner));
        // A handle or an updater can set a volatile field with no instruction that names it.
        if !is_final && (is_open || flags.contains(FieldAccessFlags::VOLATILE)) {
            return Ok(Change::Value);
        }
        let (mut is_set, mut is_shared) = (false, is_open);
        let neighbours = self.neighbours(owner, is_private)?;
        for &file in &neighbours {
            for (method, code) in bodies(file) {
                let initialiser = if field.is_static() { "<clinit>" } else { "<init>" };
                let is_setting_up =
                    &*file.this_class == owner && belongs_to(&neighbours, method, initialiser);
                let scan = Scan { classes: self, code, is_setting_up };
                for (at, (_, opcode)) in scan.opcodes().iter().enumerate() {
                    match opcode {
                        Opcode::Putfield(named) | Opcode::Putstatic(named)
                            if self.names(named, field) =>
                        {
                            // A constructor that is given another object of its class may write to
                            // that one.
                            let is_own = !method.descriptor.to_string().contains(owner)
                                || scan.writes_to_this(at);
                            if !(is_final || (is_setting_up && is_own)) {
                                return Ok(Change::Value);
                            }
                            is_set = true;
                            is_shared |=
                                is_setting_up && scan.comes_from_elsewhere(at, field.is_static());
                        }
                        Opcode::Getfield(named) | Opcode::Getstatic(named)
                            if has_contents && self.names(named, field) =>
                        {
                            is_shared |=
                                !scan.only_reads(at, field.member.descriptor, &mut Vec::new());
                        }
                        _ => {}
                    }
                }
            }
        }
        // A visible field that nothing sets is there for the callers to set.
        if !is_set && !is_final && !is_private && !field.is_static() {
            return Ok(Change::Value);
        }
        Ok(if is_shared && has_contents { Change::Contents } else { Change::None })
    }

    fn names(&self, named: &'static MemberRef<'static>, field: &Field) -> bool {
        named.name_and_type.name == field.member.name
            && self.field(named.into()).is_ok_and(|found| found.member == field.member)
    }

    /// Whether such a value can change in other ways than through the fields of the user's classes.
    fn has_contents(&self, ty: &str) -> bool {
        let name = descriptor::class_name(ty);
        if descriptor::primitive(ty).is_some()
            || ty == "V"
            || (is_immutable(name) && ty != descriptor::OBJECT)
        {
            return false;
        }
        let Ok(class) = self.named(name) else { return true };
        let inherited =
            class.lineage().find(|class| class.origin != Origin::User).map(|class| class.name);
        let is_plain = class.origin == Origin::User && inherited.is_some_and(is_immutable);
        !is_plain && inherited != Some("java/lang/Enum")
    }

    /// The classes that can use a private member of `owner`, or else one of its package.
    pub fn neighbours(&self, owner: Name, is_private: bool) -> Linked<Vec<Parsed>> {
        let scope = |name: &str| match is_private {
            true => name.split('$').next().unwrap_or_default().to_owned(),
            false => name.rsplit_once('/').map_or("", |(package, _)| package).to_owned(),
        };
        let mut names = self.loader.input_classes();
        names.push(owner.to_owned());
        for attribute in self.named(owner)?.file.iter().flat_map(|file| &file.attributes) {
            if let AttributeData::InnerClasses(entries) = &attribute.data {
                let nested = entries.iter().flat_map(|entry| {
                    entry.outer_class_info.iter().chain([&entry.inner_class_info])
                });
                names.extend(nested.map(|name| name.to_string()));
            }
        }
        names.retain(|name| scope(name) == scope(owner));
        names.sort();
        names.dedup();
        // A class that cannot be linked cannot run either.
        Ok(names.iter().filter_map(|name| self.named(name).ok()?.file).collect())
    }
}

pub(crate) fn bodies(
    file: Parsed,
) -> impl Iterator<Item = (&'static MethodInfo<'static>, &'static CodeData<'static>)> {
    file.methods.iter().filter_map(|method| {
        method.attributes.iter().find_map(|attribute| match &attribute.data {
            AttributeData::Code(code) => Some((method, code)),
            _ => None,
        })
    })
}

/// The method that an instruction calls.
pub(crate) fn callee<'a>(opcode: &'a Opcode<'static>) -> Option<&'a MemberRef<'static>> {
    use Opcode::*;
    match opcode {
        Invokestatic(method)
        | Invokespecial(method)
        | Invokevirtual(method)
        | Invokeinterface(method, _) => Some(method),
        _ => None,
    }
}

pub(crate) fn opcodes(code: &'static CodeData<'static>) -> &'static [(usize, Opcode<'static>)] {
    code.bytecode.as_ref().map_or(&[], |bytecode| &bytecode.opcodes)
}

/// Whether the method is an initialiser of this name, or a private helper that only those call.
fn belongs_to(files: &[Parsed], method: &MethodInfo<'_>, initialiser: &str) -> bool {
    if method.name == initialiser || !method.access_flags.contains(MethodAccessFlags::PRIVATE) {
        return method.name == initialiser;
    }
    let calls = |code| {
        opcodes(code)
            .iter()
            .filter_map(|(_, it)| callee(it))
            .any(|it| it.name_and_type.name == method.name)
    };
    let mut callers = files.iter().flat_map(|file| bodies(file).map(move |body| (file, body)));
    let is_initialiser = |file: &Parsed, caller: &MethodInfo<'_>| {
        caller.name == initialiser && file.methods.iter().any(|own| std::ptr::eq(own, method))
    };
    !files.iter().any(|file| refers_to(file, &method.name))
        && callers.all(|(file, (caller, code))| is_initialiser(file, caller) || !calls(code))
}

/// Whether a lambda or a method reference leads to a method of this name.
fn refers_to(file: Parsed, name: &str) -> bool {
    let sites = file.attributes.iter().flat_map(|attribute| match &attribute.data {
        AttributeData::BootstrapMethods(sites) => &sites[..],
        _ => &[],
    });
    let mut arguments = sites.flat_map(|site| &site.arguments);
    arguments.any(|argument| {
        matches!(argument, BootstrapArgument::MethodHandle(it) if it.member_ref.name == name)
    })
}

/// Follows a reference through one method.
struct Scan<'a> {
    classes: &'a Classes,
    code: &'static CodeData<'static>,
    /// Then filling the object in is no change.
    is_setting_up: bool,
}

impl Scan<'_> {
    fn opcodes(&self) -> &'static [(usize, Opcode<'static>)] {
        opcodes(self.code)
    }

    fn writes_to_this(&self, at: usize) -> bool {
        (0..at).any(|load| {
            matches!(self.opcodes()[load].1, Opcode::Aload(0))
                && self.consumer(load) == Some((at, 1))
        })
    }

    /// Whether the instruction at `at` stores an object that a caller or another field has too, or
    /// a view of one.
    fn comes_from_elsewhere(&self, at: usize, is_static: bool) -> bool {
        let is_view = |opcode| {
            let name = callee(opcode).map_or("", |method| &method.name_and_type.name);
            matches!(opcode, Opcode::Checkcast(_))
                || VIEWS.split_whitespace().any(|start| name.starts_with(start))
        };
        match self.opcodes()[..at].iter().map(|(_, opcode)| opcode).rfind(|opcode| !is_view(opcode))
        {
            Some(Opcode::Aload(_)) => !is_static,
            Some(
                Opcode::Getfield(_)
                | Opcode::Getstatic(_)
                | Opcode::DupX1
                | Opcode::Putfield(_)
                | Opcode::Putstatic(_),
            ) => true,
            _ => false,
        }
    }

    /// Whether the value that the instruction at `at` pushes is only read. `locals` are being
    /// followed already.
    fn only_reads(&self, at: usize, ty: &str, locals: &mut Vec<u16>) -> bool {
        if !self.classes.has_contents(ty) {
            return true;
        }
        let Some((at, above)) = self.consumer(at) else { return false };
        match &self.opcodes()[at].1 {
            Opcode::Arraylength
            | Opcode::Ifnull(_)
            | Opcode::Ifnonnull(_)
            | Opcode::Instanceof(_)
            | Opcode::Pop => true,
            Opcode::Aaload => {
                self.only_reads(at, ty.strip_prefix('[').unwrap_or(descriptor::OBJECT), locals)
            }
            Opcode::Checkcast(ObjectArrayType::BinaryName(class)) => {
                self.only_reads(at, &descriptor::of_class(class), locals)
            }
            Opcode::Checkcast(ObjectArrayType::ArrayType(array)) => {
                self.only_reads(at, &array.to_string(), locals)
            }
            Opcode::Astore(slot) if locals.contains(slot) => true,
            Opcode::Astore(slot) => {
                locals.push(*slot);
                let loads = |at: &usize| match self.opcodes()[*at].1 {
                    Opcode::Aload(other) => other == *slot,
                    _ => false,
                };
                (at..self.opcodes().len()).filter(loads).all(|at| self.only_reads(at, ty, locals))
            }
            opcode => match (callee(opcode), self.code.code[self.opcodes()[at].0]) {
                (Some(method), _) => self.call_only_reads(at, method, above, ty, locals),
                // The loads and the stores of array elements (JVMS 7).
                (None, 46..=53) => true,
                (None, 79..=86) => self.is_setting_up && above == 2,
                _ => false,
            },
        }
    }

    fn call_only_reads(
        &self,
        at: usize,
        method: &MemberRef<'_>,
        above: usize,
        ty: &str,
        locals: &mut Vec<u16>,
    ) -> bool {
        let (class, name, signature) =
            (&*method.class_name, &*method.name_and_type.name, &*method.name_and_type.descriptor);
        let is_receiver = above == descriptor::parameters(signature).count();
        let is_shallow =
            ty.strip_prefix('[').is_none_or(|element| !self.classes.has_contents(element));
        if class.starts_with('[') {
            return is_shallow;
        } else if !class.starts_with("java/") {
            return false;
        } else if self.is_setting_up {
            return true;
        } else if !is_receiver {
            let is_source = name == "arraycopy" && above == 4;
            return is_shallow
                && (is_source || is_among(INSPECTORS, name) || class == "java/lang/String");
        }
        // An iterator that a local holds is the method's own, unlike one in a field.
        let is_step = class == "java/util/Iterator"
            && matches!(name, "hasNext" | "next")
            && !locals.is_empty();
        let is_reader = is_among(READERS, name)
            && (class.starts_with("java/util/") || class.starts_with("java/lang/"));
        (is_step || is_reader) && self.only_reads(at, descriptor::result(signature), locals)
    }

    /// The instruction that pops what the one at `at` pushes, and how many values lie above that
    /// then.
    fn consumer(&self, at: usize) -> Option<(usize, usize)> {
        let mut above = 0;
        for (at, (offset, opcode)) in self.opcodes().iter().enumerate().skip(at + 1) {
            let (pops, pushes) = match callee(opcode) {
                Some(method) => {
                    let signature = &method.name_and_type.descriptor;
                    let receivers = usize::from(!matches!(opcode, Opcode::Invokestatic(_)));
                    (
                        descriptor::parameters(signature).count() + receivers,
                        usize::from(descriptor::result(signature) != "V"),
                    )
                }
                None if matches!(opcode, Opcode::Dup | Opcode::Dup2) && above == 0 => return None,
                None => effect(self.code.code[*offset], above)?,
            };
            if pops > above {
                return Some((at, above));
            }
            above = above - pops + pushes;
        }
        None
    }
}

/// How many values an instruction pops and pushes, by its opcode (JVMS 7). `None` if it is not
/// followed.
fn effect(opcode: u8, above: usize) -> Option<(usize, usize)> {
    Some(match opcode {
        // Constants, loads, `getstatic`, `new` and `dup`.
        1..=45 | 178 | 187 | 89 => (0, 1),
        // Loads of elements, and operators with two operands.
        46..=53 | 96..=115 | 120..=131 | 148..=152 => (2, 1),
        // Negations, conversions, `getfield`, `arraylength`, `checkcast` and `instanceof`.
        116..=119 | 133..=147 | 180 | 190 | 192 | 193 => (1, 1),
        // Stores and `pop`.
        54..=78 | 87 => (1, 0),
        79..=86 => (3, 0),
        // `putfield`.
        181 => (2, 0),
        // `iinc`.
        132 => (0, 0),
        // `ifnull` and `ifnonnull`.
        198 | 199 if above == 0 => (1, 0),
        _ => return None,
    })
}
