//! Holds every operator, and the solver's answers, to Z3.

#[allow(dead_code, reason = "the other test binary uses the rest")]
mod support;

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use allpaths_smt::smtlib::{binary, bits, compare, definitions, overflows};
use allpaths_smt::{
    Answer, BinaryOp, CompareOp, Constraints, ExternalSolver, FloatBinaryOp, FloatCompareOp,
    FloatUnaryOp, Format, Options, Solver, Symbol, Term, Terms, Width, concrete,
};
use fastrand::Rng;
use support::{
    BINARY, COMPARE, FLOAT_BINARY, FLOAT_COMPARE, FLOAT_UNARY, FORMATS, Generator, Language,
    OVERFLOW, seeds,
};

/// Z3's output, a line for each command that has one.
fn z3(script: String) -> Vec<String> {
    let mut z3 = Command::new("z3")
        .arg("-in")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("z3 is installed");
    let mut input = z3.stdin.take().unwrap();
    std::thread::spawn(move || input.write_all(script.as_bytes()));
    String::from_utf8(z3.wait_with_output().unwrap().stdout)
        .unwrap()
        .lines()
        .map(str::to_owned)
        .collect()
}

fn number(format: Format, value: u128) -> String {
    let field =
        |low: u32, count: u32| bits(Width::new(count), value >> low & Width::new(count).mask());
    let exponent = field(format.exponent_shift(), format.exponent_bits());
    format!(
        "(fp {} {exponent} {})",
        field(format.width().bits() - 1, 1),
        field(0, format.precision() - 1)
    )
}

fn to_float(format: Format) -> String {
    format!("{} {}", format.exponent_bits(), format.precision())
}

fn assert_claims(claims: &[String]) {
    let answers = z3(claims.iter().map(|claim| format!("(simplify {claim})\n")).collect());
    claims.iter().zip(&answers).for_each(|(claim, answer)| assert_eq!(answer, "true", "{claim}"));
    assert_eq!(answers.len(), claims.len());
}

#[test]
fn integer_operators_are_those_of_smt_lib() {
    let mut claims = Vec::new();
    for seed in seeds(400) {
        let random = &mut Rng::with_seed(seed);
        let width = Width::new(support::pick(random, &[1, 2, 7, 32, 64, 65, 128]));
        let (a, b) = (support::integer(random, width), support::integer(random, width));
        let (x, y) = (&bits(width, a), &bits(width, b));
        claims.extend(BINARY.map(|op| {
            format!("(= {} {})", binary(op, x, y), bits(width, concrete::binary(op, width, a, b)))
        }));
        claims.extend(
            COMPARE.map(|op| {
                format!("(= {} {})", compare(op, x, y), concrete::compare(op, width, a, b))
            }),
        );
        claims.extend(OVERFLOW.map(|op| {
            format!("(= {} {})", overflows(op, width, x, y), concrete::overflows(op, width, a, b))
        }));
    }
    assert_claims(&claims);
}

/// SMT-LIB has one NaN and no `fmod`, and leaves conversions out of range open. Other tests cover
/// those.
#[test]
fn float_operators_are_those_of_smt_lib() {
    let mut claims = Vec::new();
    for seed in seeds(900) {
        let random = &mut Rng::with_seed(seed);
        let format = support::pick(random, &FORMATS);
        // Adding -0 gives the usual encoding of an extended number.
        let [a, b] = [(); 2].map(|()| {
            concrete::float_binary(
                FloatBinaryOp::Add,
                format,
                support::float(random, format),
                format.width().sign_bit(),
            )
        });
        let (x, y) = (number(format, a), number(format, b));
        let mut claim =
            |expression: String, result: String| claims.push(format!("(= {expression} {result})"));
        for &op in &FLOAT_BINARY[..4] {
            let name = format!("{op:?}").to_lowercase();
            claim(
                format!("(fp.{name} RNE {x} {y})"),
                number(format, concrete::float_binary(op, format, a, b)),
            );
        }
        for op in FLOAT_UNARY {
            let name = match op {
                FloatUnaryOp::Neg => "neg",
                FloatUnaryOp::Abs => "abs",
                FloatUnaryOp::Sqrt => "sqrt RNE",
                FloatUnaryOp::Floor => "roundToIntegral RTN",
                FloatUnaryOp::Ceil => "roundToIntegral RTP",
                FloatUnaryOp::Trunc => "roundToIntegral RTZ",
                FloatUnaryOp::RoundEven => "roundToIntegral RNE",
                FloatUnaryOp::RoundAway => "roundToIntegral RNA",
            };
            claim(format!("(fp.{name} {x})"), number(format, concrete::float_unary(op, format, a)));
        }
        for op in FLOAT_COMPARE {
            let expression = match op {
                FloatCompareOp::Eq => format!("(fp.eq {x} {y})"),
                FloatCompareOp::Lt => format!("(fp.lt {x} {y})"),
                FloatCompareOp::Le => format!("(fp.leq {x} {y})"),
                FloatCompareOp::Unordered => format!("(or (fp.isNaN {x}) (fp.isNaN {y}))"),
            };
            claim(expression, concrete::float_compare(op, format, a, b).to_string());
        }
        for to in FORMATS {
            claim(
                format!("((_ to_fp {}) RNE {x})", to_float(to)),
                number(to, concrete::float_to_float(format, to, a)),
            );
        }
        let (width, integer) = (Width::W64, support::integer(random, Width::W64));
        for (signed, name) in [(true, "to_fp"), (false, "to_fp_unsigned")] {
            let result = number(format, concrete::int_to_float(signed, width, format, integer));
            claim(
                format!("((_ {name} {}) RNE {})", to_float(format), bits(width, integer)),
                result,
            );
        }
        let truncated = concrete::float_to_int(true, format, width, a);
        if !concrete::is_nan(format, a) && width.signed(truncated).unsigned_abs() < 1 << 62 {
            claim(format!("((_ fp.to_sbv 64) RTZ {x})"), bits(width, truncated));
        }
    }
    assert_claims(&claims);
}

/// Z3 is given the terms as they were asked for, so this tests rewriting as well.
#[test]
fn paths_are_possible_exactly_when_z3_says_so() {
    let (mut script, mut ours) = (String::new(), Vec::new());
    for seed in seeds(150) {
        let (mut terms, mut plain) = (Terms::default(), Terms::without_rewriting());
        let [conditions, plain_conditions] = [&mut terms, &mut plain].map(|terms| -> Vec<Term> {
            let widths = vec![Width::new(5), Width::new(12)];
            let language = |random: &mut Rng| Language {
                widths,
                formats: Vec::new(),
                arrays: seed % 2 == 0,
                ..Language::any(random)
            };
            let mut generator = Generator::new(terms, seed, language);
            (0..10).map(|i| generator.condition(i % 3)).collect()
        });
        let random = &mut Rng::with_seed(seed);
        let (mut solver, mut path) =
            (Solver::new(Options::from_fn(|| random.u8(..3) != 0)), Constraints::default());
        writeln!(
            script,
            "(push)\n{}",
            definitions(&plain, (0..plain.count() as u32).map(Term::from_index))
        )
        .unwrap();
        for (condition, plain) in conditions.into_iter().zip(plain_conditions) {
            let is_possible = solver.assume(&mut terms, &mut path, condition);
            if !path.is_certain() {
                break;
            }
            let index = plain.index();
            writeln!(
                script,
                "(push) (assert (= t{index} #b1)) (check-sat) (pop) (assert (= t{index} #b{}))",
                u8::from(is_possible)
            )
            .unwrap();
            ours.push((seed, if is_possible { "sat" } else { "unsat" }));
        }
        script.push_str("(pop)\n");
    }
    let answers = z3(script);
    ours.iter()
        .zip(&answers)
        .for_each(|((seed, ours), theirs)| assert_eq!(ours, theirs, "seed {seed}"));
    assert_eq!(answers.len(), ours.len());
}

#[derive(Debug)]
struct Z3;

impl ExternalSolver for Z3 {
    fn run(&self, script: &str, _: Duration) -> Option<String> {
        let output = z3(script.to_owned());
        assert!(["sat", "unsat"].contains(&output[0].as_str()), "{script}\n{output:?}");
        Some(output.join("\n"))
    }
}

/// A solver with no layers of its own.
fn relying_on(external: impl ExternalSolver + 'static) -> Solver {
    let mut solver = Solver::new(Options::from_fn(|| false));
    solver.set_gate_limit(0);
    solver.external = Some(Arc::new(external));
    solver
}

/// The symbols are pinned, so each term has one value. Only what the script leaves open may keep Z3
/// from seeing that.
#[test]
fn an_external_solver_never_refutes_the_truth_and_mostly_decides() {
    let (mut queries, mut decided) = (0, 0);
    for seed in seeds(90) {
        let mut terms = Terms::without_rewriting();
        let language = |random: &mut Rng| Language {
            widths: vec![Width::W8, Width::W32, Width::W64],
            formats: FORMATS[..seed as usize % 4].to_vec(),
            ..Language::any(random)
        };
        let mut generator = Generator::new(&mut terms, seed, language);
        let (condition, model, symbols) =
            (generator.condition(3), generator.model(), generator.symbols.clone());
        let truth = terms.evaluate(condition, &model) == 1;
        let mut pinned = Term::TRUE;
        for (symbol, width) in
            symbols.into_iter().filter(|(symbol, _)| model.array(*symbol).is_empty())
        {
            let symbol_term = terms.symbol(symbol, width);
            let pin = terms.compare_with(CompareOp::Eq, symbol_term, model.value(symbol));
            pinned = terms.and(pinned, pin);
        }
        for (claim, is_true) in [(condition, truth), (terms.not(condition), !truth)] {
            let (mut solver, mut path) = (relying_on(Z3), Constraints::default());
            let claim = terms.and(pinned, claim);
            let is_possible = solver.assume(&mut terms, &mut path, claim);
            assert!(is_possible || !is_true, "seed {seed}");
            (queries, decided) = (queries + 1, decided + u32::from(path.is_certain()));
        }
    }
    assert!(10 * decided > 9 * queries, "{decided} of {queries}");
}

#[test]
fn a_wrong_model_is_not_believed() {
    #[derive(Debug)]
    struct AllOnes;
    impl ExternalSolver for AllOnes {
        fn run(&self, _: &str, _: Duration) -> Option<String> {
            Some(format!(
                "sat\n({})",
                (0..20).map(|index| format!("(t{index} #x01)")).collect::<String>()
            ))
        }
    }
    let mut terms = Terms::default();
    let x = terms.symbol(Symbol(0), Width::W8);
    let square = terms.binary(BinaryOp::Mul, x, x);
    let is_nine = terms.compare_with(CompareOp::Eq, square, 9);
    for (mut solver, is_solved) in [(relying_on(AllOnes), false), (relying_on(Z3), true)] {
        let mut path = Constraints::default();
        assert!(solver.assume(&mut terms, &mut path, is_nine));
        assert_eq!(matches!(solver.solve(&mut terms, &path), Answer::Sat(_)), is_solved);
    }
}
