//! Reads and writes of the objects that summary nodes stand for.
//!
//! A path holds *views*. Each is some object of its class's summary node, and may be the same as
//! another. The first read of a view picks a variant. A write must leave a variant, and makes the
//! other views forget what they had read.

use super::context::Machine;
use crate::{
    Object, Step, Stop,
    memory::Contents,
    summary_nodes::{Member, unsummarisable},
};
use allpaths_ir::{ClassId, CompareOp, Kind, ObjectId, Value, Width};
use std::rc::Rc;

impl Machine<'_> {
    /// Makes views that have read nothing of those objects whose classes have summary nodes.
    pub fn fold(&mut self, objects: &[ObjectId]) -> Step<()> {
        for &id in objects {
            let class = self.object(id)?.class;
            if self.mode.summary_nodes.summarises(class) {
                self.add_to_summary_node(id)?;
            }
        }
        self.forget_views(|_, _| true);
        Ok(())
    }

    /// Adds an object, and all that it leads to.
    fn add_to_summary_node(&mut self, first: ObjectId) -> Step<()> {
        let mut pending = vec![first];
        while let Some(id) = pending.pop() {
            let object = self.state.heap.get_mut(id).expect("it is allocated");
            let slots = match &object.contents {
                Contents::View(_) => continue,
                Contents::Slots(slots) if object.identity.kind() == Kind::Indeterminate => {
                    slots.clone()
                }
                _ => return Err(unsummarisable()),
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
            Some(id) => Ok(Member::Node(self.object(id)?.class)),
            None if matches!(value.kind(), Kind::Concrete | Kind::Symbolic) => Ok(Member::Number {
                width: value.width(),
                range: self.bounds(value)?.signed,
                widenings: 0,
            }),
            None => Err(unsummarisable()),
        };
        let variant = slots.iter().map(member).collect::<Step<_>>()?;
        self.mode.summary_nodes.admit(class, variant)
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

    pub fn new_view(&mut self, class: ClassId) -> Value {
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
        let mut variants = self.mode.summary_nodes.variants(class).clone();
        let mut variant =
            variants.pop().ok_or_else(|| Stop::internal("a view of an empty summary node"))?;
        while let Some(next) = variants.pop() {
            let is_this = self.unknown(Width::W1);
            if self.decide(is_this)? {
                break;
            }
            variant = next;
        }
        self.pending.instruction.has_written = true;
        let slots: Rc<[Value]> =
            variant.iter().map(|member| self.any_value_of(*member)).collect::<Step<_>>()?;
        self.state.heap.get_mut(id).expect("it is allocated").contents =
            Contents::View(Some(slots.clone()));
        Ok(slots)
    }

    fn any_value_of(&mut self, member: Member) -> Step<Value> {
        match member {
            Member::Global(id) => Ok(self.pointer_to(id)),
            Member::Node(class) => Ok(self.new_view(class)),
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
        *Rc::make_mut(&mut slots).get_mut(slot).ok_or_else(unsummarisable)? = value;
        self.pending.instruction.has_written = true;
        self.admit(class, &slots)?;
        self.forget_views(|other, its_class| other != id && its_class == class);
        self.state.heap.get_mut(id).expect("it is allocated").contents =
            Contents::View(Some(slots));
        value
            .object()
            .filter(|target| !target.is_global())
            .map_or(Ok(()), |target| self.add_to_summary_node(target))
    }
}
