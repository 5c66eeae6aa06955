//! Checks that an access through a pointer has the type of its object (C17 6.5p7), and is aligned
//! (6.3.2.3p7).

use super::Translator;
use crate::{
    checks::Check,
    syntax::Area,
    tree::{Demands, Node, Place},
};
use allpaths_machine::ViolationKind;
use rucc_sema::{DeclFlags, ExprId};
use std::sync::Arc;

impl Translator<'_> {
    /// The place, checked for an access through the pointer's type. With `is_typed`, the object
    /// must have that type too.
    pub(super) fn accessed_as(&mut self, place: Place, pointer: ExprId, is_typed: bool) -> Place {
        let unit = self.unit;
        let pointee = rucc_types::pointee_as_written(&unit.types, unit.tast[pointer].ty);
        let Some(ty) = pointee.filter(|_| self.checks_language()) else { return place };
        let family = unit.family(ty);
        if !self.draft.linker.survey().may_be_mistyped(&family) {
            return place;
        }
        let (linker, name) = (self.draft.linker, Arc::<str>::from(unit.spell(ty)));
        let (alignment, mut demands) = (unit.alignment(ty), Demands::default());
        if alignment > 1 && linker.is_checked(ViolationKind::MISALIGNED) {
            demands.alignment =
                Some((alignment as u32, linker.check(Check::Alignment(name.clone(), alignment))));
        }
        let is_lax = unit.no_strict_aliasing || self.flags.contains(DeclFlags::NO_STRICT_ALIASING);
        let is_exempt =
            unit.may_alias_anything(ty) || unit.may_alias_anything(unit.innermost_element(ty));
        if is_typed && !is_lax && !is_exempt && linker.is_checked(ViolationKind::ALIASING) {
            let mut members = Vec::new();
            unit.families_within(ty, &mut |member| {
                if !members.contains(&member) {
                    members.push(member);
                }
            });
            let area = linker.area(Area::Forbidding { family, members });
            demands.forbidden = Some((area, linker.check(Check::Aliasing(name))));
        }
        if demands == Demands::default() {
            return place;
        }
        Place::at(Node::Demand(Box::new(self.address_of(place)), demands).of(self.draft.pointer()))
    }
}
