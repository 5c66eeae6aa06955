//! Walks all that the rest of a run can read, in an order that depends on nothing else.
//!
//! The roots are every frame's live registers, the written globals, and the blocks that a number
//! can point to. Allocated objects are numbered as they are met, so aliasing shows, while
//! allocation order and garbage do not.

use super::blind::is_blind_to;
use crate::{
    Leaks, Object, Program, Rules, State, Storage,
    memory::{Bytes, Contents},
};
use allpaths_ir::{ObjectId, Reg, Value};
use std::rc::Rc;

/// Where a value lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// In the frame that has this many above it.
    Register {
        above: u32,
        reg: Reg,
    },
    Slot(ObjectId, u32),
    /// A whole value within a block, at this offset.
    Cell(ObjectId, u64),
    Length(ObjectId),
    Identity(ObjectId),
    /// Under a patch, or partly overwritten.
    Buried,
}

impl Place {
    /// The object that it lies in, and a number that tells it from the object's other places.
    pub fn member(self) -> Option<(ObjectId, u64)> {
        match self {
            Place::Slot(id, slot) => Some((id, slot.into())),
            Place::Cell(id, offset) => Some((id, offset)),
            Place::Length(id) => Some((id, u64::MAX)),
            Place::Identity(id) => Some((id, u64::MAX - 1)),
            Place::Register { .. } | Place::Buried => None,
        }
    }
}

/// Describes values and the contents of blocks. The walk itself describes the frames and the
/// objects around them.
pub(crate) trait Visitor {
    fn value(&mut self, walk: &mut Walk, place: Place, value: Value);
    fn bytes(&mut self, walk: &mut Walk, id: ObjectId, bytes: &Rc<Bytes>);
}

#[derive(Default)]
pub(crate) struct Walk {
    /// The description. No state's is a prefix of another's.
    pub words: Vec<u64>,
    /// The allocated objects met, in order.
    pub order: Vec<ObjectId>,
    /// For each allocated object, its position in `order` plus one, or 0.
    numbers: Vec<u32>,
    /// How many of them are live heap blocks.
    pub leakable: u32,
    has_met_ended: bool,
}

const END: u64 = u64::MAX;

impl Walk {
    /// Names what a value points to, and has that object visited.
    #[inline]
    pub fn number(&mut self, object: Option<ObjectId>) -> u64 {
        let Some(id) = object else { return 0 };
        if id.is_global() {
            return 2 * id.index() as u64 + 1;
        }
        if self.numbers.len() <= id.index() {
            self.numbers.resize(id.index() + 1, 0);
        }
        if self.numbers[id.index()] == 0 || (is_blind_to("aliasing") && self.order.len() < 16) {
            self.order.push(id);
            self.numbers[id.index()] = self.order.len() as u32;
        }
        2 * u64::from(self.numbers[id.index()])
    }

    #[inline]
    pub fn state(
        &mut self,
        program: &Program,
        rules: &Rules,
        state: &State,
        visitor: &mut impl Visitor,
    ) {
        self.order.drain(..).for_each(|id| self.numbers[id.index()] = 0);
        self.words.clear();
        self.leakable = 0;
        // Frames are sized generously enough that 64 KB more or less of variable-length blocks
        // makes no difference.
        self.words
            .push(state.stack.depth() as u64 | u64::from(state.stack.used().most >> 16) << 32);
        for (above, (frame, registers)) in (0..).zip(state.stack.frames()) {
            self.words.push(u64::from(frame.function.0) << 32 | u64::from(frame.pc.0));
            for &reg in program.live_registers(frame, above == 0) {
                visitor.value(self, Place::Register { above, reg }, registers[reg.index()]);
            }
        }
        // A block that the program cannot read again still keeps what it points to from being lost.
        let owners = state.stack.blocks().filter(|_| rules.leaks != Leaks::Ignored);
        for id in owners.chain(state.heap.exposed().iter().copied()) {
            let number = self.number(Some(id));
            self.words.push(number);
        }
        self.words.push(END);
        for (id, global) in state.heap.written_globals() {
            self.words.push(id.index() as u64);
            self.object(id, global, visitor);
        }
        self.words.push(END);
        let mut next = 0;
        while let Some(&id) = self.order.get(next) {
            self.object(
                id,
                state.heap.get(id).expect("nothing points to a collected object"),
                visitor,
            );
            next += 1;
        }
        if rules.leaks != Leaks::Ignored {
            self.words.push(u64::from(self.leakable < state.heap.leakable()));
        }
        if std::mem::take(&mut self.has_met_ended) && !rules.indeterminate_is_input {
            self.successions(state);
        }
    }

    /// Tells which blocks may lie where an ended one did, since a pointer to each can then be
    /// equal.
    fn successions(&mut self, state: &State) {
        let objects = || (0u64..).zip(self.order.iter().filter_map(|id| state.heap.get(*id)));
        for (number, ended) in objects().filter(|(_, object)| !object.is_live()) {
            let successors = objects().filter(|(_, other)| ended.may_give_way_to(other));
            self.words.extend(successors.map(|(other, _)| number << 32 | other));
        }
        self.words.push(END);
    }

    fn object(&mut self, id: ObjectId, object: &Object, visitor: &mut impl Visitor) {
        self.leakable += u32::from(object.can_leak());
        if is_blind_to("freed blocks") && object.storage == Storage::Heap {
            return;
        }
        let storage = match object.storage {
            Storage::Static => 0,
            Storage::Heap => 1,
            Storage::Managed => 2,
            Storage::Stack { depth } => 3 + u64::from(depth),
        };
        let has_identity = object.identity.kind() != allpaths_ir::Kind::Indeterminate;
        let flags = [
            object.is_read_only,
            object.is_interned,
            has_identity,
            object.is_live(),
            object.bytes().is_some(),
        ];
        let flags = flags
            .iter()
            .fold(u64::from(object.element_shift), |bits, flag| bits << 1 | u64::from(*flag));
        self.words.push(u64::from(object.class.0) << 32 | storage << 8 | flags);
        if has_identity {
            visitor.value(self, Place::Identity(id), object.identity);
        }
        match &object.contents {
            Contents::Slots(slots) => {
                self.words.push(slots.len() as u64);
                (0..)
                    .zip(slots.iter())
                    .for_each(|(slot, value)| visitor.value(self, Place::Slot(id, slot), *value));
            }
            Contents::Bytes(bytes) => {
                visitor.value(self, Place::Length(id), object.length);
                visitor.bytes(self, id, bytes);
            }
            Contents::View(read) => {
                let read = read.as_deref().unwrap_or_default();
                self.words.extend([END, read.len() as u64]);
                read.iter().for_each(|value| visitor.value(self, Place::Buried, *value));
            }
            Contents::Alike(row) => {
                let row = self.number(row.and_then(Value::object));
                self.words.extend([END - 1, row]);
                visitor.value(self, Place::Length(id), object.length);
            }
            Contents::Ended(_) => self.has_met_ended = true,
        }
    }
}

impl State {
    /// Replaces the value at a place that a walk of this state gave. False if it cannot be
    /// replaced.
    pub(crate) fn replace(&mut self, place: Place, value: Value) -> bool {
        match place {
            Place::Register { above, reg } => self.stack.set_in_frame(above as usize, reg, value),
            Place::Slot(id, slot) => self.walked_object(id).slots_mut()[slot as usize] = value,
            Place::Cell(id, offset) => {
                let bytes = self.walked_object(id).bytes_mut().expect("a cell lies in a block");
                Rc::make_mut(bytes).write(offset, value.width(), value);
            }
            Place::Length(id) => self.walked_object(id).length = value,
            Place::Identity(id) => self.walked_object(id).identity = value,
            Place::Buried => return false,
        }
        true
    }

    fn walked_object(&mut self, id: ObjectId) -> &mut Object {
        self.heap.get_mut(id).expect("the walk met this object")
    }
}
