//! The crate's tests, most of them seeded properties. `ALLPATHS_FUZZ=100` runs a hundred times as
//! many seeds.

mod canonical;
mod operators;
mod retiring;
mod rewriting;
mod shortcuts;
mod solving;
#[path = "../support/mod.rs"]
mod support;

use allpaths_smt::{Model, Symbol, Term, Terms, Width};
use support::Language;

/// A term with all its operands, for the message of a failure.
fn show(terms: &Terms, term: Term) -> String {
    let operands: Vec<String> =
        terms.operands(term).iter().map(|&operand| show(terms, operand)).collect();
    format!("{:?}:{}[{}]", terms.node(term), terms.width(term).bits(), operands.join(", "))
}

/// So few bits that every assignment can be tried.
fn tiny(random: &mut fastrand::Rng) -> Language {
    let (widths, symbols): (&[u32], _) =
        support::pick(random, &[(&[3], 3), (&[1, 3], 2), (&[2, 3], 2), (&[4], 2), (&[3, 5], 1)]);
    let widths = widths.iter().copied().map(Width::new).collect();
    Language { widths, formats: Vec::new(), symbols, arrays: false, opaque: false }
}

fn all_models(symbols: &[(Symbol, Width)]) -> Vec<Model> {
    symbols.iter().fold(vec![Model::default()], |models, &(symbol, width)| {
        let with = |model: &Model, value| {
            let mut model = model.clone();
            model.set_value(symbol, value);
            model
        };
        models
            .iter()
            .flat_map(|model| (0..=width.mask()).map(move |value| with(model, value)))
            .collect()
    })
}

fn holds(terms: &Terms, conditions: &[Term], model: &Model) -> bool {
    conditions.iter().all(|&condition| terms.evaluate(condition, model) == 1)
}

fn symbols<const N: usize>(terms: &mut Terms, width: Width) -> [Term; N] {
    std::array::from_fn(|id| terms.symbol(Symbol(id as u32), width))
}
