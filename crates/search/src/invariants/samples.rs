//! The numbers that concrete runs on small inputs have at loop heads.

use crate::tuning;
use allpaths_ir::{InputInfo, Scalar, Value};
use allpaths_machine::{Machine, Oracle, Run, Running, Step, Work, floats};
use allpaths_proof::Shaper;
use rustc_hash::FxHashMap;

/// The leaves of one shape, each time that one run had it.
pub(super) type Trace = Vec<Vec<Value>>;

/// The traces of each shape.
pub(super) struct Samples(FxHashMap<u128, Vec<Trace>>);

struct SmallInputs {
    random: fastrand::Rng,
    limit: u128,
}

impl Oracle for SmallInputs {
    fn scalar(&mut self, info: &InputInfo) -> u128 {
        match info.scalar {
            Scalar::Bool => self.choice(info),
            Scalar::Float(format) => {
                floats::from_f64(format, self.random.u128(..self.limit) as f64)
            }
            _ => self.random.u128(..self.limit),
        }
    }

    fn choice(&mut self, _: &InputInfo) -> u128 {
        (self.random.u8(..6) > 0).into()
    }

    fn elements(&mut self, _: &InputInfo, _length: u64) -> Vec<(u64, u128)> {
        Vec::new()
    }
}

impl Samples {
    pub fn take(machine: &mut Machine, shaper: &mut Shaper) -> Samples {
        let (mut samples, until) =
            (FxHashMap::<u128, Vec<Trace>>::default(), machine.work() + tuning::SAMPLING_WORK);
        for seed in 0..tuning::SAMPLE_RUNS {
            let inputs = SmallInputs {
                random: fastrand::Rng::with_seed(seed),
                limit: [9, 30, 90][seed as usize % 3],
            };
            let mut traces = FxHashMap::default();
            let run =
                Run::new(machine, inputs, |running| trace(running, shaper, until, &mut traces));
            traces
                .into_iter()
                .for_each(|(shape, trace)| samples.entry(shape).or_default().push(trace));
            if run.inputs.is_empty() || machine.work() > until {
                break;
            }
        }
        Samples(samples)
    }

    pub fn of(&self, shape: u128) -> &[Trace] {
        self.0.get(&shape).map_or(&[], Vec::as_slice)
    }
}

fn trace(
    running: &mut Running<()>,
    shaper: &mut Shaper,
    until: Work,
    traces: &mut FxHashMap<u128, Trace>,
) -> Step<()> {
    running.run_past_heads(tuning::SAMPLE_FUEL, |running| {
        let shape = shaper.of(running.machine);
        let trace = traces.entry(shape.hash).or_default();
        if trace.len() == tuning::SAMPLED_ROUNDS {
            return Ok(true);
        }
        trace.push(shape.leaves.iter().map(|leaf| leaf.value.with_object(None)).collect());
        Ok(running.machine.work() >= until)
    })?;
    Ok(())
}
