//! Makes each part of a guessed argument when the program first reads it.
//!
//! This is the lazy initialisation of Khurshid, Păsăreanu and Visser (2003), without their aliases.

use super::guesses::raise_guess;
use crate::{
    ids::{Argument, CALLBACK, Class, Extent, Global, Linked, RAW_SIZE},
    link::Linker,
};
use allpaths_ir::{
    BinaryOp, ClassId, InputInfo, InputSource, ObjectId, Scalar, Shape, TypeId, Value, Width,
};
use allpaths_machine::{Blank, Fault, Machine, Measure, Object, Step, Stop, Storage};

const BYTE: Scalar = Scalar::Character { width: Width::W8, signed: false };
/// Objects further down share one name, and so one class. Otherwise no walk along a list would come
/// back to a state.
const LONGEST_PATH: usize = 2;

/// A number or a pointer in an object.
struct Leaf {
    offset: u64,
    name: String,
    ty: TypeId,
    is_in_union: bool,
}

pub(super) fn lend_unmade(
    linker: &Linker,
    machine: &mut Machine,
    class: ClassId,
    size: Value,
    is_output: bool,
) -> Step<Value> {
    let id = machine.allocate(Object::block(class, Storage::Managed, size, Blank::Zero));
    machine.leave_unmade(id)?;
    if let Class::Argument(Argument { name, parameter, ty: Some(ty), .. }) = linker.class_of(class)
        && size.as_number() == Some(linker.describe(*ty).size)
    {
        // An array is read and written at unknown offsets, so it must be there from the start.
        let mut arrays = Vec::new();
        add_arrays(linker, *ty, 0, name, &mut arrays);
        for (offset, size, name) in &arrays {
            fill(machine, id, *offset, Value::int(Width::W64, *size), name)?;
        }
        if !arrays.is_empty() && !is_output {
            raise_guess(linker, machine, &Argument::has_wrong_contents(parameter).into())?;
        }
    }
    Ok(machine.pointer_to(id))
}

/// Makes the first part of the range that is missing.
pub(super) fn make_part(
    linker: &Linker,
    machine: &mut Machine,
    id: ObjectId,
    offset: Value,
    size: u64,
) -> Step<()> {
    let Class::Argument(argument @ Argument { ty: Some(ty), .. }) =
        linker.class_of(machine.object(id)?.class)
    else {
        return Err(Stop::unsupported(
            "an argument is read after it has been moved to another block",
        ));
    };
    let start = machine.concretise(offset)?;
    let Some(offset) = (start..start + size).find(|at| is_unmade(machine, id, *at)) else {
        return Ok(());
    };
    let each = linker.describe(*ty).size.max(1);
    let name = match argument.name.starts_with('*') {
        true => argument.name.to_string(),
        false => format!("{}[{}]", argument.name, offset / each),
    };
    let whole = Leaf { offset: offset - offset % each, name, ty: *ty, is_in_union: false };
    let leaf = leaf_at(linker, whole, offset, size).filter(|leaf| {
        (leaf.offset..leaf.offset + linker.describe(leaf.ty).size)
            .all(|at| is_unmade(machine, id, at))
    });
    let (offset, value) = match &leaf {
        Some(leaf) => (leaf.offset, any_value(linker, machine, argument, leaf)?),
        None => (offset, input(machine, &format!("byte {offset} of {}", argument.name), BYTE)),
    };
    machine.write_at(id, Value::int(Width::W64, offset), value)?;
    raise_guess(linker, machine, &Argument::has_wrong_contents(&argument.parameter).into())
}

fn is_unmade(machine: &mut Machine, id: ObjectId, offset: u64) -> bool {
    let byte = machine.read_at(id, Value::int(Width::W64, offset), Width::W8);
    byte.is_err_and(|stop| matches!(*stop, Stop::Fault(Fault::Unmade { .. })))
}

fn member_name(object: &str, member: &str) -> String {
    match object.strip_prefix('*') {
        _ if member.is_empty() => object.to_owned(),
        Some(pointer) => format!("{pointer}->{member}"),
        None => format!("{object}.{member}"),
    }
}

/// Each with its offset, its size and its name.
fn add_arrays(
    linker: &Linker,
    ty: TypeId,
    offset: u64,
    name: &str,
    arrays: &mut Vec<(u64, u64, String)>,
) {
    let described = linker.describe(ty);
    match &described.shape {
        Shape::Array { .. } if !linker.holds_pointers(ty) && described.size > 0 => {
            arrays.push((offset, described.size, name.to_owned()))
        }
        Shape::Record(fields) if !(linker.is_union_type(ty) && linker.holds_pointers(ty)) => {
            for field in fields {
                add_arrays(
                    linker,
                    field.ty,
                    offset + field.offset,
                    &member_name(name, &field.name),
                    arrays,
                );
            }
        }
        _ => {}
    }
}

/// The part of `whole` that holds the byte. Of a union's members it is one of the size that is
/// read, and a pointer if there is one. `None` for padding and for a bit-field.
fn leaf_at(linker: &Linker, whole: Leaf, offset: u64, size: u64) -> Option<Leaf> {
    let described = linker.describe(whole.ty);
    if !(whole.offset..whole.offset + described.size).contains(&offset) {
        return None;
    }
    match &described.shape {
        Shape::Record(fields) => {
            let is_in_union = whole.is_in_union || linker.is_union_type(whole.ty);
            let members = fields.iter().filter(|field| field.bits.is_none()).map(|field| Leaf {
                offset: whole.offset + field.offset,
                name: member_name(&whole.name, &field.name),
                ty: field.ty,
                is_in_union,
            });
            let leaves = members.filter_map(|member| leaf_at(linker, member, offset, size));
            leaves.max_by_key(|leaf| {
                (linker.holds_pointers(leaf.ty), linker.describe(leaf.ty).size == size)
            })
        }
        &Shape::Array { element, .. } => {
            let each = linker.describe(element).size.max(1);
            let index = (offset - whole.offset) / each;
            let name = format!("{}[{index}]", whole.name);
            leaf_at(
                linker,
                Leaf { offset: whole.offset + index * each, name, ty: element, ..whole },
                offset,
                size,
            )
        }
        Shape::Scalar(scalar) if u64::from(scalar.width().bytes()) < described.size => None,
        Shape::Scalar(Scalar::Bool) if whole.is_in_union => None,
        Shape::Opaque => None,
        _ => Some(whole),
    }
}

fn input(machine: &mut Machine, name: &str, scalar: Scalar) -> Value {
    machine.input(&InputInfo { name: name.into(), scalar, source: InputSource::Parameter })
}

fn chooses(machine: &mut Machine, name: &str) -> Step<bool> {
    let choice = input(machine, name, Scalar::Bool);
    machine.decide(choice)
}

fn any_value(
    linker: &Linker,
    machine: &mut Machine,
    holder: &Argument,
    leaf: &Leaf,
) -> Step<Value> {
    let (name, width) = (&leaf.name, linker.pointer_width);
    let pointee = match linker.describe(leaf.ty).shape {
        Shape::Scalar(scalar) | Shape::Enum { scalar, .. } => {
            return Ok(input(machine, name, scalar));
        }
        Shape::Pointer(pointee) => pointee,
        _ => unreachable!("a leaf is a number or a pointer"),
    };
    if leaf.is_in_union && chooses(machine, &format!("{name} is a number"))? {
        return Ok(input(machine, name, Scalar::Unsigned(width)));
    }
    if !chooses(machine, &format!("{name} != NULL"))? {
        return Ok(Value::int(width, 0));
    }
    if linker.is_function_type(pointee) {
        let callback = Global::Function(Linked::Bodiless(CALLBACK.into()));
        return Ok(machine.pointer_to(linker.global(callback)));
    }
    let name = match name.rsplit_once("->") {
        Some((_, last)) if name.matches("->").count() > LONGEST_PATH => {
            format!("{}->...->{last}", holder.parameter)
        }
        _ => name.clone(),
    };
    let class = |name: String, ty| {
        let parameter = holder.parameter.clone();
        linker.class(Class::Argument(Argument {
            name: name.into(),
            parameter,
            ty,
            extent: Extent::Guessed,
        }))
    };
    let described = linker.describe(pointee);
    let (size, filled) = match described.shape {
        Shape::Opaque => (Value::int(width, RAW_SIZE), Value::int(width, RAW_SIZE)),
        Shape::Scalar(Scalar::Character { .. }) => {
            let scalar = Scalar::Unsigned(Width::new(linker.size_bits()));
            let info = InputInfo {
                name: format!("the size of {name}").into(),
                scalar,
                source: InputSource::Parameter,
            };
            let length = machine.input_length(&info, &Measure::length(&name, "bytes"))?;
            let length = machine.resize(length, width, false)?;
            (machine.binary_with(BinaryOp::Add, length, 1)?, length)
        }
        _ => {
            machine.count_one_more(&Measure::count("linked objects"))?;
            let class = class(format!("*{name}"), Some(pointee));
            return lend_unmade(linker, machine, class, Value::int(width, described.size), false);
        }
    };
    let id = machine.allocate(Object::block(
        class(name.clone(), None),
        Storage::Managed,
        size,
        Blank::Zero,
    ));
    let filled = machine.resize(filled, Width::W64, false)?;
    fill(machine, id, 0, filled, &name)?;
    Ok(machine.pointer_to(id))
}

/// Makes a range of the block an input.
fn fill(machine: &mut Machine, id: ObjectId, offset: u64, size: Value, name: &str) -> Step<()> {
    let (class, length) =
        (machine.object(id)?.class, machine.resize(size, machine.rules.pointer_width, false)?);
    let source = machine.allocate(Object::block(class, Storage::Managed, length, Blank::Zero));
    machine.fill_with_input(
        source,
        &InputInfo { name: name.into(), scalar: BYTE, source: InputSource::Parameter },
    )?;
    machine.copy_at((id, Value::int(Width::W64, offset)), (source, Value::int(Width::W64, 0)), size)
}
