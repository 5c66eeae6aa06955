//! Says how a state differs from a contract, in the program's own names.

use crate::{
    checks::BROKEN,
    ids::{Class, Global, Linked, Purpose},
    link::Linker,
};
use allpaths_contracts::{Difference, Mismatch, Route, Unlike};
use allpaths_ir::{Kind, Scalar, Shape, TypeId, Value, Width};
use allpaths_machine::{Machine, Object, Violation};

/// Of the branches that a run took, the last so many are named.
const MOST_BRANCHES: usize = 4;

impl Purpose {
    fn sketch(self) -> &'static str {
        match self {
            Purpose::Setup(_) => "the setup",
            Purpose::Return => "the abstract",
            Purpose::Entry | Purpose::Round => "the invariant",
        }
    }
}

pub fn violation(
    linker: &Linker,
    machine: &mut Machine,
    purpose: Purpose,
    mismatch: Mismatch,
) -> Violation {
    let sketch = purpose.sketch();
    let clause = match mismatch {
        Mismatch::Difference(difference) => clause(linker, machine, sketch, &difference),
        Mismatch::Condition(site) => {
            format!("{sketch} rules this case out at {}", machine.describe_site(site))
        }
        Mismatch::Fault(fault, site) => {
            format!("{sketch} itself fails at {} ({})", machine.describe_site(site), fault.message)
        }
        Mismatch::Assumption => format!("a condition of {sketch} does not hold"),
    };
    let trace = linker.trace.get_or_default().borrow();
    let mut message = format!("{}: {clause}", purpose.headline(linker));
    if !trace.branches.is_empty() {
        message += &format!(
            " when {}",
            trace.branches[trace.branches.len().saturating_sub(MOST_BRANCHES)..].join(" and ")
        );
    }
    Violation {
        location: trace.returned_at.filter(|_| purpose == Purpose::Return),
        ..Violation::new(BROKEN, message)
    }
}

fn clause(linker: &Linker, machine: &mut Machine, sketch: &str, difference: &Difference) -> String {
    let block = machine.describe_block(difference.object);
    let place = difference
        .route
        .as_ref()
        .and_then(|route| Lvalue::along(linker, machine, route, difference.offset));
    let is_result =
        place.as_ref().is_some_and(|place| place.text.ends_with("()") && !place.is_pointee);
    let name = match (&place, difference.offset) {
        (Some(_), _) if is_result => "the result".to_owned(),
        (Some(place), _) => format!("`{}`", place.written()),
        (None, Some(offset)) => format!("the value at offset {offset} of {block}"),
        (None, None) => "a pointer".to_owned(),
    };
    let start =
        difference.offset.unwrap_or(0).wrapping_sub(place.as_ref().map_or(0, |place| place.within));
    let scalar = place.and_then(|place| scalar_of(linker, place.ty?));
    let width = scalar.map_or(Width::W8, |scalar| Width::new(8 * scalar.width().bytes()));
    let found = difference.offset.and_then(|_| {
        machine.read_at(difference.object, Value::int(Width::W64, start), width).ok()
    });
    let is_missing =
        found.is_some_and(|value| matches!(value.kind(), Kind::Indeterminate | Kind::Partial));
    let number = found
        .and_then(Value::as_number)
        .zip(scalar)
        .map(|(bits, scalar)| scalar.literal(bits.into()));
    let expected = |block: &Object| {
        let bytes = block.known_bytes(start.wrapping_sub(difference.base), width.bytes().into())?;
        Some(scalar?.literal(bytes.iter().rfold(0, |bits, byte| bits << 8 | u128::from(*byte))))
    };
    match &difference.unlike {
        Unlike::Unmentioned if is_result => {
            format!("it returns a block that {sketch} does not mention")
        }
        Unlike::Unmentioned if difference.route.is_none() => format!("{block} is lost"),
        Unlike::Unmentioned => format!("{name} points to a block that {sketch} does not mention"),
        Unlike::Freed => format!("it frees a block that {sketch} keeps, the one behind {name}"),
        Unlike::NotFreed => format!("it keeps a block that {sketch} frees, the one behind {name}"),
        Unlike::Indeterminate => format!("{name} has no value, where {sketch} gives it one"),
        Unlike::Value { .. } | Unlike::OutOfRange if is_missing => {
            format!("{name} has no value, where {sketch} gives it one")
        }
        Unlike::Value { .. } | Unlike::OutOfRange
            if found.is_some_and(|value| value.object().is_some()) =>
        {
            format!("{name} does not point where {sketch} says")
        }
        Unlike::Value { expected: own, .. }
            if let Some((number, expected)) = number.as_ref().zip(expected(own)) =>
        {
            format!("{name} is {number}, where {sketch} has {expected}")
        }
        Unlike::Value { .. } | Unlike::OutOfRange => match number {
            Some(number) => format!("{name} is {number}, which {sketch} does not allow"),
            None => format!("{name} has a value that {sketch} does not allow"),
        },
        Unlike::NoBlock if found.is_some_and(Value::is_null) => {
            format!("{name} is null, where {sketch} has a block")
        }
        Unlike::NoBlock => format!("{name} points to no block, where {sketch} has one"),
        Unlike::Dangling => {
            format!("{name} points to a block whose life has ended, where {sketch} has a live one")
        }
        Unlike::Elsewhere => format!("{name} does not point where {sketch} says"),
        Unlike::NotOnHeap => format!("{name} does not point to a block from `malloc`"),
        Unlike::NotNew => format!(
            "{name} does not point to a new block from `malloc`, as it must to match {sketch}"
        ),
        Unlike::ReadOnly => {
            format!("{name} points to read-only memory, which only a `const` parameter may")
        }
        Unlike::Global => {
            format!("{name} points into a global variable that the function can also name")
        }
        Unlike::Overlaps => {
            format!("{name} points to memory that {sketch} also has behind another pointer")
        }
        Unlike::TooSmall { .. } => {
            let [room, needed] = difference.sizes.map(|size| size.cast_signed().max(0));
            format!(
                "the block behind {name} is too small: it has {room} of the {needed} bytes that \
                 {sketch} has"
            )
        }
    }
}

fn scalar_of(linker: &Linker, ty: TypeId) -> Option<Scalar> {
    match linker.describe(ty).shape {
        Shape::Scalar(scalar) | Shape::Enum { scalar, .. } => Some(scalar),
        Shape::Pointer(_) => Some(Scalar::Unsigned(linker.pointer_width)),
        _ => None,
    }
}

/// An expression for a place.
struct Lvalue {
    text: String,
    /// Whether `text` is a pointer to the place.
    is_pointee: bool,
    ty: Option<TypeId>,
    /// How far into the place the byte in question lies.
    within: u64,
}

impl Lvalue {
    /// The scalar at the offset of the object that the route leads to. With no offset, the last
    /// pointer on the way.
    fn along(
        linker: &Linker,
        machine: &mut Machine,
        route: &Route,
        offset: Option<u64>,
    ) -> Option<Lvalue> {
        let class = machine.object(route.root).ok()?.class;
        let name = match linker.class_of(class) {
            Class::Local { variable, .. } => variable.as_ref()?.0.clone(),
            Class::Global(Global::Variable(variable)) => {
                linker.name_of(&Linked::Defined(*variable))
            }
            _ => return None,
        };
        let mut place = Lvalue {
            text: name.to_string(),
            is_pointee: false,
            ty: linker.class_type(class),
            within: 0,
        };
        let offsets = route.pointers.iter().map(|pointer| pointer.at).chain(offset);
        for (index, offset) in offsets.enumerate() {
            match index.checked_sub(1) {
                Some(before) => {
                    place = place.behind(
                        linker,
                        offset.wrapping_sub(route.pointers[before].offset).cast_signed(),
                    )
                }
                None => place.within = offset,
            }
            place.narrow(linker);
        }
        Some(place)
    }

    fn written(&self) -> String {
        format!("{}{}", if self.is_pointee { "*" } else { "" }, self.text)
    }

    fn as_operand(&self) -> String {
        if self.is_pointee { format!("{}[0]", self.text) } else { self.text.clone() }
    }

    fn behind(self, linker: &Linker, distance: i64) -> Lvalue {
        let ty = self.ty.and_then(|ty| {
            if let Shape::Pointer(to) = linker.describe(ty).shape { Some(to) } else { None }
        });
        let size = ty.map_or(1, |ty| linker.describe(ty).size.max(1)).cast_signed();
        let (index, within) =
            (distance.div_euclid(size), distance.rem_euclid(size).cast_unsigned());
        let text =
            if index == 0 { self.as_operand() } else { format!("{}[{index}]", self.as_operand()) };
        Lvalue { text, is_pointee: index == 0, ty, within }
    }

    /// Goes down to the member or the element that holds the byte.
    fn narrow(&mut self, linker: &Linker) {
        while let Some(ty) = self.ty {
            let (text, ty, start) = match &linker.describe(ty).shape {
                Shape::Array { element, .. } => {
                    let size = linker.describe(*element).size.max(1);
                    (
                        format!("{}[{}]", self.as_operand(), self.within / size),
                        *element,
                        self.within / size * size,
                    )
                }
                Shape::Record(fields)
                    if let Some(field) = fields.iter().rfind(|it| it.offset <= self.within) =>
                {
                    if field.name.is_empty() {
                        (self.ty, self.within) = (Some(field.ty), self.within - field.offset);
                        continue;
                    }
                    (
                        format!(
                            "{}{}{}",
                            self.text,
                            if self.is_pointee { "->" } else { "." },
                            field.name
                        ),
                        field.ty,
                        field.offset,
                    )
                }
                _ => return,
            };
            *self = Lvalue { text, is_pointee: false, ty: Some(ty), within: self.within - start };
        }
    }
}
