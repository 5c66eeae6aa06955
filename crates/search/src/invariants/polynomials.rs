//! Guesses polynomial equalities from samples: a monomial whose values are a combination of simpler
//! monomials' values. This is the "guess and check" of Sharma and others, "A data driven approach
//! for algebraic loop invariants" (2013).
//!
//! The elimination is done modulo a prime, and a relation is kept only if its coefficients are
//! small fractions, which one that holds by chance hardly has.

use crate::tuning;

/// Indices of variables, in ascending order, each as often as it is a factor.
pub(super) type Monomial = Vec<usize>;
/// Its sum is 0.
pub(super) type Relation = Vec<(Monomial, i64)>;

const PRIME: u64 = (1 << 31) - 1;

/// Each variable that is a polynomial in smaller ones, then the relations among the rest. None is
/// linear.
pub(super) fn relations(points: &[Vec<i64>]) -> Vec<Relation> {
    let mut variables: Vec<usize> = (0..points.first().map_or(0, Vec::len)).collect();
    variables.sort_by_key(|&variable| {
        points.iter().map(|point| point[variable].unsigned_abs()).sum::<u64>()
    });
    let (mut free, mut found, mut basis) = (Vec::new(), Vec::new(), Basis::over(points, &[]));
    for variable in variables {
        match basis
            .express(vec![variable])
            .ok()
            .and_then(|row| basis.relation(&row, vec![variable]))
        {
            Some(definition) => found.push(definition),
            None => {
                free.push(variable);
                basis = Basis::over(points, &free);
            }
        }
    }
    found.append(&mut basis.relations);
    found.retain(|relation| {
        let mut factors = relation.iter().flat_map(|(monomial, _)| monomial);
        let first = factors.next();
        relation.len() <= tuning::MOST_SUMMANDS
            && factors.any(|other| Some(other) != first)
            && relation.iter().any(|(monomial, _)| monomial.len() > 1)
    });
    found
}

/// Monomials with independent values, in echelon form.
struct Basis<'p> {
    points: &'p [Vec<i64>],
    monomials: Vec<Monomial>,
    rows: Vec<(usize, Row)>,
    relations: Vec<Relation>,
}

/// The values of a combination of monomials, and the coefficient of each that the basis had when it
/// was made.
struct Row {
    values: Vec<u64>,
    coefficients: Vec<u64>,
}

impl<'p> Basis<'p> {
    /// Adds degree after degree. A multiple of a dependent monomial is dependent too, and is passed
    /// over.
    fn over(points: &'p [Vec<i64>], variables: &[usize]) -> Basis<'p> {
        let mut basis =
            Basis { points, monomials: Vec::new(), rows: Vec::new(), relations: Vec::new() };
        let mut degree = vec![Monomial::new()];
        let room = tuning::MOST_MONOMIALS.min(points.len().saturating_sub(tuning::SPARE_POINTS));
        for _ in 0..=tuning::HIGHEST_DEGREE {
            if basis.monomials.len() + degree.len() > room {
                break;
            }
            degree.retain(|monomial| basis.add(monomial));
            let longer = |monomial: &Monomial| {
                let later = variables
                    .iter()
                    .filter(|&variable| monomial.last().is_none_or(|last| last <= variable));
                later.map(|&variable| [&monomial[..], &[variable]].concat()).collect::<Vec<_>>()
            };
            let is_new = |monomial: &Monomial| {
                (0..monomial.len()).all(|left_out| {
                    degree.contains(&[&monomial[..left_out], &monomial[left_out + 1..]].concat())
                })
            };
            degree = degree.iter().flat_map(longer).filter(is_new).collect();
        }
        basis
    }

    /// False if it is dependent.
    fn add(&mut self, monomial: &Monomial) -> bool {
        match self.express(monomial.clone()) {
            Ok(row) => {
                self.relations.extend(self.relation(&row, monomial.clone()));
                false
            }
            Err((pivot, mut row)) => {
                let scale = inverse(row.values[pivot]);
                row.values
                    .iter_mut()
                    .chain(&mut row.coefficients)
                    .for_each(|entry| *entry = *entry * scale % PRIME);
                self.rows.push((pivot, row));
                self.monomials.push(monomial.clone());
                true
            }
        }
    }

    /// The monomial less what the basis can express of it: zero, or else a row with a pivot.
    fn express(&self, monomial: Monomial) -> Result<Row, (usize, Row)> {
        let residue = |number: i64| number.rem_euclid(PRIME as i64) as u64;
        let value = |point: &Vec<i64>| {
            monomial.iter().fold(1, |product, &factor| product * residue(point[factor]) % PRIME)
        };
        let mut row = Row {
            values: self.points.iter().map(value).collect(),
            coefficients: vec![0; self.monomials.len()],
        };
        row.coefficients.push(1);
        for (pivot, other) in &self.rows {
            let times = PRIME - row.values[*pivot];
            let values = row.values.iter_mut().zip(&other.values);
            for (own, other) in values.chain(row.coefficients.iter_mut().zip(&other.coefficients)) {
                *own = (*own + other * times) % PRIME;
            }
        }
        match row.values.iter().position(|value| *value != 0) {
            Some(pivot) => Err((pivot, row)),
            None => Ok(row),
        }
    }

    /// With whole coefficients, if they are small.
    fn relation(&self, row: &Row, last: Monomial) -> Option<Relation> {
        let scaled = |scale: i64| {
            let centred = |residue: &u64| {
                let number = (*residue * scale as u64 % PRIME) as i64;
                Some(if number > PRIME as i64 / 2 { number - PRIME as i64 } else { number })
                    .filter(|number| number.abs() <= tuning::LARGEST_POLYNOMIAL_COEFFICIENT)
            };
            row.coefficients.iter().map(centred).collect::<Option<Vec<_>>>()
        };
        let coefficients = (1..=tuning::DENOMINATORS)
            .filter(|scale| tuning::DENOMINATORS % scale == 0)
            .find_map(scaled)?;
        Some(
            self.monomials
                .iter()
                .cloned()
                .chain([last])
                .zip(coefficients)
                .filter(|summand| summand.1 != 0)
                .collect(),
        )
    }
}

/// By Fermat's little theorem.
fn inverse(residue: u64) -> u64 {
    (0..31).rev().fold(1, |power, bit| {
        power * power % PRIME * if (PRIME - 2) >> bit & 1 == 1 { residue } else { 1 } % PRIME
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_of_squares_is_a_cubic() {
        let points: Vec<_> = (0..14).map(|n| vec![n, (0..=n).map(|k| k * k).sum()]).collect();
        assert_eq!(
            relations(&points),
            [[(vec![0], -1), (vec![0, 0], -3), (vec![0, 0, 0], -2), (vec![1], 6)]]
        );
    }

    #[test]
    fn unrelated_numbers_have_no_relation() {
        let mut random = fastrand::Rng::with_seed(1);
        let points: Vec<_> = (0..100)
            .map(|_| vec![random.i64(0..50), random.i64(0..50), random.i64(0..50)])
            .collect();
        assert_eq!(relations(&points), Vec::<Relation>::new());
    }
}
