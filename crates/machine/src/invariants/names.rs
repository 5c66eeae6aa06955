//! What the source says about a leaf: whether it is a float, and what to call it in an invariant.

use super::{
    fact::{Fact, Order},
    summary::Summary,
};
use crate::{
    LoopFact, Machine, State, floats,
    joining::{Leaf, Shaper},
    matching::Place,
};
use allpaths_ir::{Conversion, Field, Format, Instr, ObjectId, Reg, Scalar, Shape, Width};

pub(super) fn float_format(
    machine: &Machine,
    shaper: &mut Shaper,
    state: &State,
    leaf: &Leaf,
) -> Option<Format> {
    let scalar = match leaf.place {
        Place::Register { above, reg } => {
            let function =
                machine.program.function(state.stack.frames().nth(above as usize)?.0.function);
            let mut formats = function.code.iter().filter_map(|instr| float_use(*instr, reg));
            return formats.find(|format| format.width() == leaf.value.width());
        }
        Place::Slot(id, slot) => {
            match machine.language.describe(field(machine, state, id, slot.into())?.ty).shape {
                Shape::Scalar(scalar) => scalar,
                _ => return None,
            }
        }
        Place::Cell(id, offset) => shaper.scalar_at(machine, state.heap.get(id)?.class, offset)?,
        _ => return None,
    };
    if let Scalar::Float(format) = scalar {
        Some(format).filter(|format| format.width() == leaf.value.width())
    } else {
        None
    }
}

/// The format in which the instruction reads or writes the register, if it does so as a float.
fn float_use(instr: Instr, reg: Reg) -> Option<Format> {
    let (format, operands) = match instr {
        Instr::FloatBinary { format, dst, lhs, rhs, .. } => (format, [dst.into(), lhs, rhs]),
        Instr::FloatCompare { format, lhs, rhs, .. } => (format, [lhs, rhs, rhs]),
        Instr::FloatUnary { format, dst, src, .. } => (format, [dst.into(), src, src]),
        Instr::Convert {
            conversion: Conversion::FloatToInt { from, .. } | Conversion::FloatToFloat { from, .. },
            src,
            ..
        } => (from, [src; 3]),
        _ => return None,
    };
    operands.contains(&reg.into()).then_some(format)
}

fn field(machine: &Machine, state: &State, id: ObjectId, offset: u64) -> Option<Field> {
    let ty = machine.language.describe(machine.language.class_type(state.heap.get(id)?.class)?);
    let Shape::Record(fields) = &ty.shape else { return None };
    fields.iter().find(|field| field.offset == offset).cloned()
}

fn name(machine: &Machine, state: &State, place: Place) -> Option<String> {
    let object_name =
        |id| Some(machine.language.class_name(state.heap.get(id)?.class).replace('`', ""));
    match place {
        // A caller's variables are not in scope at the loop.
        Place::Register { above: 0, reg } => {
            let frame = state.stack.top();
            let variables = &machine.program.function(frame.function).variables;
            let variable = variables
                .iter()
                .rfind(|variable| variable.reg() == reg && variable.scope.contains(&frame.pc))?;
            Some(variable.name.to_string())
        }
        Place::Slot(id, slot) => Some(field(machine, state, id, slot.into())?.name.to_string()),
        Place::Cell(id, offset) => match field(machine, state, id, offset) {
            Some(field) => Some(format!("{}.{}", object_name(id)?, field.name)),
            None => object_name(id).filter(|name| offset == 0 && !name.contains([' ', '['])),
        },
        _ => None,
    }
}

/// The facts that speak only of what has a name. Pointers are left out: their leaves are offsets.
pub(super) fn invariant(machine: &Machine, summary: &Summary) -> Vec<LoopFact> {
    let atoms = &summary.guesses.atoms;
    let leaves = atoms.iter().map(|atom| summary.shape.leaves[atom.leaf]);
    let names: Vec<_> = leaves
        .map(|leaf| {
            name(machine, &summary.first, leaf.place).filter(|_| leaf.value.object().is_none())
        })
        .collect();
    let named = |fact: &Fact| {
        Some(match *fact {
            Fact::Bound { atom, order, is_upper, limit } => {
                let limit = match order {
                    Order::Float(format) => format!("{:?}", floats::to_f64(format, limit.into())),
                    _ => order.rank(atoms[atom].width, limit)?.to_string(),
                };
                LoopFact::Condition(format!(
                    "{}{} {} {limit}",
                    cast(order),
                    names[atom].as_ref()?,
                    if is_upper { "<=" } else { ">=" }
                ))
            }
            Fact::Below { low, high, order, slack } => {
                let (relation, more) =
                    [("<", ""), ("<=", ""), ("<=", " + 1")][(slack + 1) as usize];
                LoopFact::Condition(format!(
                    "{}{} {relation} {}{more}",
                    cast(order),
                    names[low].as_ref()?,
                    names[high].as_ref()?
                ))
            }
            Fact::Linear { width, ref summands, constant, .. } => {
                let named =
                    summands.iter().map(|&(atom, factor)| Some((names[atom].clone()?, factor)));
                equation(
                    width,
                    &named.chain([Some((String::new(), constant))]).collect::<Option<Vec<_>>>()?,
                )
            }
            Fact::Polynomial { width, ref summands, .. } => {
                let named = summands.iter().rev().map(|(monomial, coefficient)| {
                    let factors: Option<Vec<_>> =
                        monomial.iter().map(|&atom| names[atom].as_deref()).collect();
                    Some((factors?.join(" * "), *coefficient as u64 & width.mask() as u64))
                });
                equation(width, &named.collect::<Option<Vec<_>>>()?)
            }
        })
    };
    let facts = summary.guesses.facts();
    let is_defined = |atom| facts.iter().any(|fact| fact.defined_atom() == Some(atom));
    // What is said of a defined variable mostly follows from its definition, and a bound at a
    // type's end says little.
    let is_telling = |fact: &&Fact| match **fact {
        Fact::Bound { atom, order, limit, .. } => {
            let width = atoms[atom].width;
            let is_extreme = width >= Width::W32
                && order
                    .rank(width, limit)
                    .is_some_and(|rank| rank.unsigned_abs() + 4 >= width.mask() / 2);
            !is_defined(atom) && (matches!(order, Order::Float(_)) || !is_extreme)
        }
        Fact::Below { low, high, .. } => !is_defined(low) && !is_defined(high),
        Fact::Linear { .. } | Fact::Polynomial { .. } => true,
    };
    let mut said = rustc_hash::FxHashSet::default();
    facts
        .iter()
        .filter(is_telling)
        .filter_map(named)
        .filter(|fact| said.insert(fact.clone()))
        .collect()
}

fn cast(order: Order) -> &'static str {
    if order == Order::Unsigned { "(unsigned) " } else { "" }
}

/// Puts the positive summands on the left and the negative ones on the right.
fn equation(width: Width, summands: &[(String, u64)]) -> LoopFact {
    let side = |sign: i128| {
        let signed = summands.iter().map(|(name, factor)| {
            (
                name,
                if width == Width::W1 {
                    i128::from(*factor)
                } else {
                    width.signed((*factor).into())
                },
            )
        });
        let parts =
            signed.filter(|(_, factor)| factor.signum() == sign).map(|(name, factor)| {
                match (factor.abs(), name.is_empty()) {
                    (size, true) => size.to_string(),
                    (1, false) => name.clone(),
                    (size, false) => format!("{size} * {name}"),
                }
            });
        parts.reduce(|sum, part| format!("{sum} + {part}")).unwrap_or_else(|| "0".to_owned())
    };
    let (left, right) = (side(1), side(-1));
    if width < Width::W32 {
        return LoopFact::Congruence { left, right, modulus: 1 << width.bits() };
    }
    LoopFact::Condition(format!("{left} == {right}"))
}
