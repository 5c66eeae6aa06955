//! Stands for any number of objects, such as the nodes of a list or a tree, by what holds for each
//! of them.
//!
//! The pool lists the *variants* of a class: which slots point where, and the range of each number.
//! A path holds *views*: each is some object of the pool, and may be the same as another. The first
//! read of a view picks a variant. A write must leave a variant, and makes the other views forget
//! what they had read. Pooled objects point only to pooled ones and to globals, so no write escapes
//! that.
//!
//! The pool grows as an attempt runs. The attempt is a proof only if it ran from the start without
//! that.

use super::Machine;
use crate::{Object, Step, Stop, memory::Contents};
use allpaths_ir::{ClassId, CompareOp, Kind, ObjectId, Value, Width};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MOST_VARIANTS: usize = 32;
/// A range that has grown this often jumps to its limits.
const CAREFUL_WIDENINGS: u32 = 3;

#[derive(Clone, Default)]
pub(crate) struct Pool {
    classes: FxHashMap<ClassId, Vec<Variant>>,
    pub has_grown: bool,
}

type Variant = Vec<Member>;

#[derive(Clone, Copy)]
enum Member {
    /// A null pointer too. The range is signed.
    Number {
        width: Width,
        range: (i128, i128),
        widenings: u32,
    },
    Pooled(ClassId),
    Global(ObjectId),
}

impl Member {
    fn is_like(&self, other: &Member) -> bool {
        match (self, other) {
            (Member::Number { width, .. }, Member::Number { width: other, .. }) => width == other,
            (Member::Pooled(class), Member::Pooled(other)) => class == other,
            (Member::Global(id), Member::Global(other)) => id == other,
            _ => false,
        }
    }

    /// True if it did not cover the other yet.
    fn widen(&mut self, other: &Member) -> bool {
        let (
            Member::Number { width, range, widenings },
            &Member::Number { range: (low, high), .. },
        ) = (self, other)
        else {
            return false;
        };
        let (old, least) = (*range, width.signed(width.sign_bit()));
        let is_hasty = *widenings >= CAREFUL_WIDENINGS;
        if low < old.0 {
            range.0 = if !is_hasty { low } else { [0, least][usize::from(low < 0)] };
        }
        if high > old.1 {
            range.1 = if is_hasty { -least - 1 } else { high };
        }
        *widenings += u32::from(*range != old);
        *range != old
    }
}

impl Pool {
    pub fn classes(&self) -> usize {
        self.classes.len()
    }

    pub fn takes(&self, class: ClassId) -> bool {
        self.classes.contains_key(&class)
    }

    pub fn take(&mut self, class: ClassId) {
        self.variants(class);
    }

    fn variants(&mut self, class: ClassId) -> &mut Vec<Variant> {
        self.has_grown |= !self.takes(class);
        self.classes.entry(class).or_default()
    }

    fn admit(&mut self, class: ClassId, new: Variant) -> Step<()> {
        let variants = self.variants(class);
        let is_like =
            |known: &&mut Variant| known.iter().zip(&new).all(|(known, new)| known.is_like(new));
        let is_full = variants.len() == MOST_VARIANTS;
        self.has_grown |= match variants.iter_mut().find(is_like) {
            Some(known) => known
                .iter_mut()
                .zip(&new)
                .fold(false, |has_grown, (known, new)| known.widen(new) | has_grown),
            None if is_full => return Err(unsuitable()),
            None => {
                variants.push(new);
                true
            }
        };
        Ok(())
    }
}

fn unsuitable() -> Box<Stop> {
    Stop::unsupported("a linked structure holds objects that cannot be summarised")
}

impl Machine<'_> {
    /// Puts those of the objects that the pool takes into it, and makes them views that have read
    /// nothing.
    pub(crate) fn fold(&mut self, objects: &[ObjectId]) -> Step<()> {
        for &id in objects {
            let class = self.object(id)?.class;
            if self.pool.takes(class) {
                self.add_to_pool(id)?;
            }
        }
        self.forget_views(|_, _| true);
        Ok(())
    }

    /// Adds an object, and all that it leads to.
    fn add_to_pool(&mut self, first: ObjectId) -> Step<()> {
        let mut pending = vec![first];
        while let Some(id) = pending.pop() {
            let object = self.state.heap.get_mut(id).expect("it is allocated");
            let slots = match &object.contents {
                Contents::View(_) => continue,
                Contents::Slots(slots) if object.identity.kind() == Kind::Indeterminate => {
                    slots.clone()
                }
                _ => return Err(unsuitable()),
            };
            object.contents = Contents::View(Some(slots.clone()));
            let class = object.class;
            self.admit(class, &slots)?;
            pending
                .extend(slots.iter().filter_map(|slot| slot.object()).filter(|id| !id.is_global()));
        }
        Ok(())
    }

    fn admit(&mut self, class: ClassId, slots: &[Value]) -> Step<()> {
        let member = |&value: &Value| match value.object() {
            Some(id) if id.is_global() => Ok(Member::Global(id)),
            Some(id) => Ok(Member::Pooled(self.object(id)?.class)),
            None if matches!(value.kind(), Kind::Concrete | Kind::Symbolic) => Ok(Member::Number {
                width: value.width(),
                range: self.bounds(value)?.signed,
                widenings: 0,
            }),
            None => Err(unsuitable()),
        };
        let variant = slots.iter().map(member).collect::<Step<_>>()?;
        self.pool.admit(class, variant)
    }

    fn forget_views(&mut self, forgets: impl Fn(ObjectId, ClassId) -> bool) {
        let has_read = |object: &Object| matches!(object.contents, Contents::View(Some(_)));
        let views = self
            .state
            .heap
            .allocated()
            .filter(|(id, object)| has_read(object) && forgets(*id, object.class));
        for id in views.map(|view| view.0).collect::<Vec<_>>() {
            self.state.heap.get_mut(id).expect("it is allocated").contents = Contents::View(None);
        }
    }

    pub(crate) fn new_view(&mut self, class: ClassId) -> Value {
        let mut view = Object::with_slots(class, Rc::default());
        view.contents = Contents::View(None);
        let id = self.allocate(view);
        self.pointer_to(id)
    }

    /// Forks once for each variant, unless the view has one already.
    pub(super) fn read_view(&mut self, id: ObjectId) -> Step<Rc<[Value]>> {
        let object = self.object(id)?;
        if let Contents::View(Some(slots)) = &object.contents {
            return Ok(slots.clone());
        }
        let class = object.class;
        let mut variants = self.pool.variants(class).clone();
        let mut variant =
            variants.pop().ok_or_else(|| Stop::internal("a view of an empty pool"))?;
        while let Some(next) = variants.pop() {
            let is_this = self.unknown(Width::W1);
            if self.decide(is_this)? {
                break;
            }
            variant = next;
        }
        self.current.has_written = true;
        let slots: Rc<[Value]> =
            variant.iter().map(|member| self.any_value_of(*member)).collect::<Step<_>>()?;
        self.state.heap.get_mut(id).expect("it is allocated").contents =
            Contents::View(Some(slots.clone()));
        Ok(slots)
    }

    fn any_value_of(&mut self, member: Member) -> Step<Value> {
        match member {
            Member::Global(id) => Ok(self.pointer_to(id)),
            Member::Pooled(class) => Ok(self.new_view(class)),
            Member::Number { width, range, .. } => {
                let [low, high] =
                    [range.0, range.1].map(|end| self.constant(width, end as u128 & width.mask()));
                if low == high {
                    return Ok(low);
                }
                let number = self.unknown(width);
                for (lhs, rhs) in [(low, number), (number, high)] {
                    self.compare(CompareOp::SLe, lhs, rhs).and_then(|fact| self.assume(fact))?;
                }
                Ok(number)
            }
        }
    }

    pub(super) fn write_view(&mut self, id: ObjectId, slot: usize, value: Value) -> Step<()> {
        let (mut slots, class) = (self.read_view(id)?, self.object(id)?.class);
        *Rc::make_mut(&mut slots).get_mut(slot).ok_or_else(unsuitable)? = value;
        self.current.has_written = true;
        self.admit(class, &slots)?;
        self.forget_views(|other, its_class| other != id && its_class == class);
        self.state.heap.get_mut(id).expect("it is allocated").contents =
            Contents::View(Some(slots));
        value
            .object()
            .filter(|target| !target.is_global())
            .map_or(Ok(()), |target| self.add_to_pool(target))
    }
}
