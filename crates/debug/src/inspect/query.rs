//! Questions that the solver answers: truths and examples.

use super::{Frame, Inspector};
use crate::expression::Expression;
use allpaths_frontend::Dialect;
use allpaths_ir::{CompareOp, Scalar, Value, Width};
use allpaths_machine::{Given, Input};
use allpaths_smt::{Constraints, Split, Symbol, Term};
use anyhow::{Result, ensure};

const MOST_INPUTS: usize = 24;
const MOST_ELEMENTS: u64 = 32;

impl Inspector<'_, '_> {
    /// Whether some execution of this path satisfies the condition. `None` if the solver gives up.
    pub(super) fn decide(&mut self, condition: Term) -> Option<bool> {
        let (machine, mut constraints) = (&mut *self.machine, self.point.state.constraints.clone());
        let is_possible = machine.solver.assume(&mut machine.terms, &mut constraints, condition);
        (!is_possible || constraints.is_certain()).then_some(is_possible)
    }

    /// Whether the condition is true in some execution of this path, in the innermost frame.
    pub fn can_hold(&mut self, condition: &Expression) -> Result<bool> {
        let frame = self.frames().next();
        let condition = self.condition(frame.as_ref(), condition)?;
        Ok(self.decide(condition) != Some(false))
    }

    /// Says whether it holds always, never or sometimes, and then gives an example of each.
    pub fn verify(
        &mut self,
        frame: Option<&Frame>,
        expression: &Expression,
    ) -> Result<Vec<String>> {
        let (condition, mut then) =
            (self.condition(frame, expression)?, self.point.state.constraints.clone());
        let otherwise =
            match self.machine.solver.split(&mut self.machine.terms, &mut then, condition) {
                Split::Always => return Ok(vec!["always".to_owned()]),
                Split::Never => return Ok(vec!["never".to_owned()]),
                Split::Both { otherwise } => otherwise,
            };
        ensure!(then.is_certain() && otherwise.is_certain(), "the solver could not decide that");
        let mentioned = self.machine.terms.symbols(condition);
        let mut lines = vec!["sometimes".to_owned()];
        for (truth, constraints) in
            [(true, self.shortened(then)), (false, self.shortened(otherwise))]
        {
            let known = mentioned
                .iter()
                .map(|symbol| symbol.0 as usize)
                .filter(|n| *n < self.point.trail.inputs.len());
            let values: Vec<_> = known
                .take(MOST_INPUTS)
                .map(|number| self.example_of(number, &constraints))
                .collect();
            lines.push(format!("  {truth} when {}", values.join(", ")));
        }
        Ok(lines)
    }

    /// The path's constraints with this condition among them.
    pub fn assuming(
        &mut self,
        frame: Option<&Frame>,
        expression: &Expression,
    ) -> Result<Constraints> {
        let (condition, mut constraints) =
            (self.condition(frame, expression)?, self.point.state.constraints.clone());
        let is_possible =
            self.machine.solver.assume(&mut self.machine.terms, &mut constraints, condition);
        ensure!(is_possible, "that never holds on this path");
        Ok(constraints)
    }

    /// Values of the runtime constants that lead to this point, a line each.
    pub fn example(&mut self) -> Result<Vec<String>> {
        let point = self.point;
        ensure!(
            point.state.constraints.is_certain(),
            "the solver could not find inputs that lead here"
        );
        let constraints = self.shortened(point.state.constraints.clone());
        Ok((0..point.trail.inputs.len())
            .map(|number| self.example_of(number, &constraints))
            .collect())
    }

    /// The same with the arrays among the inputs short, where they can be.
    fn shortened(&mut self, mut constraints: Constraints) -> Constraints {
        let (terms, solver) = (&mut self.machine.terms, &mut self.machine.solver);
        for input in &self.point.trail.inputs {
            let Given::Symbol(_, Some(size)) = input.given else { continue };
            let Some(size) = size.term() else { continue };
            let most = MOST_ELEMENTS / 4 * u64::from(input.info.scalar.width().bytes());
            let (is_short, mut narrowed) =
                (terms.compare_with(CompareOp::ULe, size, most.into()), constraints.clone());
            if solver.assume(terms, &mut narrowed, is_short) && narrowed.is_certain() {
                constraints = narrowed;
            }
        }
        constraints
    }

    fn example_of(&mut self, number: usize, constraints: &Constraints) -> String {
        let input = &self.point.trail.inputs[number];
        let (width, symbol) = (input.info.scalar.width(), Symbol(number as u32));
        let (terms, solver) = (&mut self.machine.terms, &mut self.machine.solver);
        let given = match input.given {
            Given::Symbol(_, None) => {
                let term = terms.symbol(symbol, width);
                Given::Scalar(solver.example(terms, constraints, term))
            }
            Given::Symbol(_, Some(size)) => {
                let size = size
                    .term()
                    .map_or(size.bits(), |term| solver.example(terms, constraints, term) as u64);
                let (length, array) =
                    (size.div_ceil(width.bytes().into()), terms.array_symbol(symbol, width));
                let element = |index: u64| {
                    let at = terms.constant(Width::W64, index.into());
                    let term = terms.select(array, at);
                    (index, solver.example(terms, constraints, term))
                };
                Given::Elements {
                    length,
                    nonzero: (0..length.min(MOST_ELEMENTS)).map(element).collect(),
                }
            }
            ref known => known.clone(),
        };
        format!("${number} = {} ({})", show_given(input.info.scalar, &given), input.info.name)
    }

    /// The last runtime constants with their numbers, and how many come before those.
    pub fn runtime_constants(&self) -> (usize, Vec<(usize, &Input)>) {
        let inputs = &self.point.trail.inputs;
        let first = inputs.len().saturating_sub(MOST_INPUTS);
        (first, (first..inputs.len()).map(|number| (number, &inputs[number])).collect())
    }

    /// `int:{MIN:MAX}`, or with the value if the inputs are concrete.
    pub fn declared_range(&self, input: &Input) -> String {
        let scalar = input.info.scalar;
        let (name, size) = (self.scalar_name(scalar), Scalar::Signed(Width::W64));
        let range = match (&input.given, scalar) {
            (Given::Scalar(_), _) => {
                return format!("{name}:{{{}}}", show_given(scalar, &input.given));
            }
            (Given::Elements { length, .. }, _) => {
                return format!("{name}[{length}]:{}", show_given(scalar, &input.given));
            }
            // The length of a Java array.
            (_, Scalar::Unsigned(width))
                if !width.bits().is_power_of_two() && width < Width::W32 =>
            {
                return format!("int:{{0:{}}}", width.mask());
            }
            (_, Scalar::Bool) if self.dialect == Dialect::Java => "{false:true}",
            (_, Scalar::Bool) => "{0:1}",
            (_, Scalar::Float(_)) => "{-INF:INF, NAN}",
            _ if scalar.is_signed() => "{MIN:MAX}",
            _ => "{0:MAX}",
        };
        match input.given {
            Given::Symbol(_, Some(bytes)) => {
                let length = bytes
                    .as_number()
                    .map(|bytes| Value::int(Width::W64, bytes / u64::from(scalar.width().bytes())));
                format!(
                    "{name}[{}]:{range}",
                    length.map(|length| self.show_number(length, size)).unwrap_or_default()
                )
            }
            _ => format!("{name}:{range}"),
        }
    }
}

fn show_given(scalar: Scalar, given: &Given) -> String {
    match given {
        Given::Scalar(bits) => scalar.literal(*bits),
        Given::Symbol(symbol, _) => format!("${}", symbol.0),
        Given::Elements { length, nonzero } => {
            let bits_at =
                |index| nonzero.iter().find(|entry| entry.0 == index).map_or(0, |entry| entry.1);
            let mut elements: Vec<_> = (0..MOST_ELEMENTS.min(*length))
                .map(|index| scalar.literal(bits_at(index)))
                .collect();
            elements.extend((*length > MOST_ELEMENTS).then(|| "...".to_owned()));
            format!("{{{}}}", elements.join(", "))
        }
    }
}
