//! Chooses the bounds of each stage from what the earlier ones cost.
//!
//! One scale grows at a time, and none shrinks below a stage that has finished, so the latest
//! result includes all the earlier ones. Each scale is charged the factors by which its growth has
//! multiplied the cost, and the one with the least charge goes next. So calls, which are costly,
//! grow more slowly than bytes.

use crate::tuning;
use allpaths_machine::{Bound, Work};
use std::{collections::BTreeSet, sync::Arc};

#[derive(Default)]
pub(super) struct Ladder {
    scales: Vec<Scale>,
    /// The scale that has grown since the last stage that finished.
    growing: Option<usize>,
    /// That of the last stage that finished.
    cost: Work,
}

struct Scale {
    name: Arc<str>,
    most: u64,
    /// By how much it grows.
    step: u64,
    /// The logarithm of the factors, in halves of a bit.
    charge: u64,
}

impl Ladder {
    pub fn bounds(&self) -> Vec<(Arc<str>, u64)> {
        self.scales.iter().map(|scale| (scale.name.clone(), scale.most)).collect()
    }

    /// Goes on from a stage that has finished at this cost, and has left out the runs beyond
    /// `exceeded`.
    pub fn climb(&mut self, exceeded: &BTreeSet<Bound>, cost: Work) {
        let factor = self.factor(cost);
        self.cost = cost;
        if let Some(scale) = self.growing.map(|index| &mut self.scales[index]) {
            scale.charge += u64::from(((factor * factor) as u64).max(1).ilog2());
            if factor > tuning::STEEP_STAGE_FACTOR {
                scale.step = scale.step.div_ceil(2);
            } else if factor < tuning::FLAT_STAGE_FACTOR {
                scale.step = (2 * scale.step).min(scale.most / 2).max(1);
            }
        }
        let mut candidates = Vec::new();
        for bound in exceeded {
            candidates.push(self.index_of(bound.measure.scale()));
        }
        self.growing = candidates.into_iter().min_by_key(|index| {
            let Scale { charge, most, .. } = self.scales[*index];
            most.saturating_mul(tuning::CHARGE_FOR_A_UNIT).saturating_add(charge)
        });
        if let Some(scale) = self.growing.map(|index| &mut self.scales[index]) {
            scale.most = scale.most.saturating_add(scale.step);
        }
    }

    pub fn is_too_costly(&self, spent: Work) -> bool {
        self.factor(spent) > tuning::MOST_STAGE_FACTOR
    }

    /// Takes most of the last step back, if that was a long one. Tells whether it did.
    pub fn retreat(&mut self) -> bool {
        let Some(scale) = self.growing.map(|index| &mut self.scales[index]) else { return false };
        if scale.step == 1 {
            return false;
        }
        let shorter = scale.step.div_ceil(4);
        scale.most -= scale.step - shorter;
        scale.step = shorter;
        true
    }

    fn factor(&self, cost: Work) -> f64 {
        (cost + tuning::TRIVIAL_STAGE).0 as f64 / (self.cost + tuning::TRIVIAL_STAGE).0 as f64
    }

    fn index_of(&mut self, name: &Arc<str>) -> usize {
        self.scales.iter().position(|scale| scale.name == *name).unwrap_or_else(|| {
            self.scales.push(Scale { name: name.clone(), most: 0, step: 1, charge: 0 });
            self.scales.len() - 1
        })
    }
}
