//! The numbers that concrete runs on small inputs have at loop heads.

use crate::{Machine, Oracle, Pause, Step, Work, joining::Shaper, replay::Run};
use allpaths_ir::{InputInfo, Scalar, Value};
use rustc_hash::FxHashMap;

const RUNS: u64 = 300;
const FUEL: u64 = 4_000;
/// Later rounds would only overflow.
const ROUNDS_OF_A_RUN: usize = 14;
const BUDGET: Work = Work(15_000_000);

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
                crate::floats::from_f64(format, self.random.u128(..self.limit) as f64)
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
            (FxHashMap::<u128, Vec<Trace>>::default(), machine.work() + BUDGET);
        for seed in 0..RUNS {
            let inputs = SmallInputs {
                random: fastrand::Rng::with_seed(seed),
                limit: [9, 30, 90][seed as usize % 3],
            };
            let mut traces = FxHashMap::default();
            let run =
                Run::driven(machine, inputs, |machine| trace(machine, shaper, until, &mut traces));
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
    machine: &mut Machine,
    shaper: &mut Shaper,
    until: Work,
    traces: &mut FxHashMap<u128, Trace>,
) -> Step<()> {
    let mut fuel = FUEL;
    while machine.work() < until && machine.run(&mut fuel)? == Pause::LoopHead {
        let shape = shaper.of(machine);
        let trace = traces.entry(shape.hash).or_default();
        if trace.len() == ROUNDS_OF_A_RUN {
            break;
        }
        trace.push(shape.leaves.iter().map(|leaf| leaf.value.with_object(None)).collect());
    }
    Ok(())
}
