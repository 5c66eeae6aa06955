//! The lives of descriptors: closing one twice, using a closed one, and losing an open one.
//!
//! Each has a block that holds its number, and that ends when it is closed. The library's C keeps
//! all else. An open descriptor is lost when its number is nowhere in the program's state.

use crate::{
    ids::{Class, Descriptor, Global},
    link::Linker,
    syntax::Feature,
};
use allpaths_ir::{BinaryOp, CompareOp, Kind, ObjectId, Value, Width};
use allpaths_machine::{
    Blank, Bytes, Detail, Fill, Machine, Object, PatchSource, Place, Reason, Step, Storage,
    Violation, ViolationKind, Visitor, Walk,
};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// A counterexample of a leak gets a number from here on, which no variable holds by chance.
const UNUSUAL_NUMBER: u64 = 709;

impl Descriptor {
    pub(super) fn run(
        self,
        linker: &Linker,
        machine: &mut Machine,
        arguments: &[Value],
    ) -> Step<Option<Value>> {
        match (self, arguments) {
            (Descriptor::Open, &[number]) => {
                let (class, size) =
                    (linker.class(Class::Descriptor), Value::int(linker.pointer_width, 4));
                let life =
                    machine.allocate(Object::block(class, Storage::Static, size, Blank::Zero));
                machine.write_at(life, Value::int(Width::W64, 0), number)?;
                return Ok(Some(machine.pointer_to(life)));
            }
            (Descriptor::Use, &[life]) => {
                open_life(machine, life, ViolationKind::USE_AFTER_FREE, "is used, but was closed")?;
            }
            (Descriptor::Close, &[life]) => {
                let id =
                    open_life(machine, life, ViolationKind::INVALID_FREE, "was already closed")?;
                machine.free(id);
            }
            (Descriptor::FindLost, _) => _ = find_lost(linker, machine)?,
            // What `main` holds as it returns is not lost, as it would not be at a call of `exit`.
            _ => {
                for life in find_lost(linker, machine)? {
                    machine.object_mut(life)?.is_read_only = true;
                }
            }
        }
        Ok(None)
    }
}

fn open_life(
    machine: &mut Machine,
    life: Value,
    kind: ViolationKind,
    fate: &str,
) -> Step<ObjectId> {
    let id = machine.referent(life)?;
    let Some(site) = machine.object(id)?.ended_at() else { return Ok(id) };
    let message = format!("the descriptor {fate} at {}", machine.describe_site(site));
    Err(Violation { detail: Some(Detail::Descriptor), ..Violation::new(kind, message) }.into())
}

/// Fails if one is lost. Gives those that are open.
fn find_lost(linker: &Linker, machine: &mut Machine) -> Step<Vec<ObjectId>> {
    let class = linker.class(Class::Descriptor);
    let is_open = |block: &Object| block.class == class && block.is_live() && !block.is_read_only;
    let open: Vec<_> = machine
        .state
        .heap
        .allocated()
        .filter(|(_, block)| is_open(block))
        .map(|(id, _)| id)
        .collect();
    for &life in &open {
        let number = machine.read_at(life, Value::int(Width::W64, 0), Width::W32)?;
        let is_lost = is_lost(linker, machine, number)?;
        if !machine.is_possible(is_lost)? {
            continue;
        }
        if linker.uses(Feature::Selecting) {
            let doubt = "a descriptor is lost, unless an `fd_set` holds it";
            machine.leave_gap(Reason::Unsupported(doubt.into()));
            continue;
        }
        let origin = machine.object(life)?.origin;
        let place = origin.map(|site| machine.describe_site(site)).unwrap_or_default();
        let message =
            format!("the descriptor that was opened at {place} is lost, and never closed");
        let leak = Violation {
            location: origin.map(|site| machine.program.location(site)),
            detail: Some(Detail::Descriptor),
            ..Violation::new(ViolationKind::LEAK, message)
        };
        if machine.accepts(&leak, true) {
            continue;
        }
        machine.assume(is_lost)?;
        let is_unusual =
            machine.compare(CompareOp::ULe, Value::int(Width::W32, UNUSUAL_NUMBER), number)?;
        if machine.is_possible(is_unusual)? {
            machine.assume(is_unusual)?;
        }
        return Err(leak.into());
    }
    Ok(open)
}

/// As a truth value. The standard descriptors are never lost.
fn is_lost(linker: &Linker, machine: &mut Machine, number: Value) -> Step<Value> {
    let is_librarys = |object: &Object| match linker.class_of(object.class) {
        Class::Global(Global::Variable(variable)) => linker.unit(variable.unit).is_library,
        class => matches!(class, Class::Descriptor | Class::Library(_)),
    };
    let heap = &machine.state.heap;
    let objects = heap.allocated().chain(heap.written_globals());
    let mut search = Search {
        ignored: objects.filter(|(_, object)| is_librarys(object)).map(|(id, _)| id).collect(),
        known_number: number.as_number(),
        ..Search::default()
    };
    Walk::default().state(&machine.program, &machine.rules, &machine.state, &mut search);
    if search.is_found || search.numbers.contains(&number) {
        return Ok(Value::FALSE);
    }
    let mut is_lost = machine.compare(CompareOp::ULt, Value::int(Width::W32, 2), number)?;
    for value in search.numbers {
        let value = machine.resize(value, Width::W32, false)?;
        let differs = machine.compare(CompareOp::Ne, value, number)?;
        is_lost = machine.binary(BinaryOp::And, is_lost, differs)?;
    }
    Ok(is_lost)
}

/// Collects the values that could be a descriptor's number.
#[derive(Default)]
struct Search {
    /// The library's own objects, which lead to others but hold no number for the program.
    ignored: FxHashSet<ObjectId>,
    known_number: Option<u64>,
    /// Whether a value or some bytes are the known number.
    is_found: bool,
    numbers: Vec<Value>,
    seen_layers: FxHashSet<*const Bytes>,
}

impl Search {
    fn note(&mut self, walk: &mut Walk, value: Value, counts: bool) {
        walk.number(value.object());
        let is_number = matches!(value.kind(), Kind::Concrete | Kind::Symbolic);
        if counts && is_number && value.object().is_none() && value.width() >= Width::W16 {
            self.is_found |= self.known_number.is_some() && value.as_number() == self.known_number;
            self.numbers.push(value);
        }
    }
}

impl Visitor for Search {
    fn value(&mut self, walk: &mut Walk, place: Place, value: Value) {
        self.note(walk, value, matches!(place, Place::Register { .. }));
    }

    fn bytes(&mut self, walk: &mut Walk, id: ObjectId, bytes: &Rc<Bytes>) {
        if self.is_found {
            return;
        }
        let counts = !self.ignored.contains(&id);
        bytes.visit_layers(|layer| {
            if !self.seen_layers.insert(layer) {
                return false;
            }
            for (start, page) in layer.pages() {
                page.values().for_each(|value| self.note(walk, value, counts));
                if counts && self.known_number.is_some() {
                    let mut offsets = (start..start + layer.page_size() as u64).step_by(2);
                    self.is_found |= offsets.any(|at| {
                        layer.read(at, Width::W16).and_then(Value::as_number) == self.known_number
                    });
                }
            }
            if let Fill::Patch(patch) = &layer.fill
                && let PatchSource::Value(value) = patch.source
            {
                self.note(walk, value, counts);
            }
            true
        });
    }
}
