//! Random function bodies with loops, memory and calls, in C or Java, and with few inputs.
//!
//! A body uses what `prelude.c` or `Prelude.java` defines. It has no undefined behaviour, and lets
//! no exception escape.

use super::Language;
use fastrand::Rng;

const MOST_RUNS: u64 = 2_000;

pub(super) struct Generator {
    language: Language,
    random: Rng,
    /// How many runs the program may still multiply its number of runs by.
    spare_runs: u64,
    /// The counters of the loops around the current statement, and how often it can run.
    counters: Vec<String>,
    times: u32,
    /// A program keeps to some of the variables and operators, so that they meet and invariants
    /// exist.
    variables: Vec<&'static str>,
    is_linear: bool,
}

impl Generator {
    pub fn body(language: Language, seed: u64) -> String {
        let mut random = Rng::with_seed(seed);
        let through_cursor = if language == Language::C { "*cursor" } else { "cursor.low" };
        let mut variables =
            vec!["a", "b", "c", "global", "pair.low", through_cursor, "table[1]", "kept()[0]"];
        random.shuffle(&mut variables);
        variables.truncate(random.usize(2..=8));
        let is_linear = random.bool();
        let mut generator = Generator {
            language,
            random,
            spare_runs: MOST_RUNS,
            counters: Vec::new(),
            times: 1,
            variables,
            is_linear,
        };
        let depth = generator.random.u32(2..=3);
        let statements =
            [generator.block(0), generator.any_loop(depth), generator.block(depth - 1)].join("\n");
        let locals = generator.either(
            "unsigned a = 0, b = 1, c = 5, local[2] = {0, 3}, *cursor = local;",
            "int a = 0, b = 1, c = 5; Pair local = new Pair(), cursor = local;",
        );
        format!(
            "{{\n{locals}\nbegin();\n{statements}return finish({});\n}}\n",
            generator.expression(1)
        )
    }

    fn either(&self, c: &'static str, java: &'static str) -> &'static str {
        if self.language == Language::C { c } else { java }
    }

    fn one_of(&mut self, options: &[&'static str]) -> &'static str {
        crate::one_of(&mut self.random, options)
    }

    fn variable(&mut self) -> &'static str {
        crate::one_of(&mut self.random, &self.variables)
    }

    fn constant(&mut self) -> String {
        let number = self.one_of(&[
            "0",
            "1",
            "1",
            "1",
            "2",
            "2",
            "3",
            "7",
            "250",
            "0x7fffffff",
            "0xffffffff",
        ]);
        format!("{number}{}", self.either("u", ""))
    }

    /// Whether an input with this many values fits in, at every time that it can run.
    fn affords(&mut self, values: u64) -> bool {
        let runs = values.checked_pow(self.times).filter(|runs| *runs <= self.spare_runs);
        runs.inspect(|runs| self.spare_runs /= runs).is_some()
    }

    fn expression(&mut self, depth: u32) -> String {
        let forms = if self.is_linear { 8 } else { 16 };
        let form = self.random.u8(..if depth == 0 { 5 } else { forms });
        let operands = if form < 5 {
            Default::default()
        } else {
            [(); 2].map(|()| self.expression(depth - 1))
        };
        let [x, y]: [String; 2] = operands;
        match form {
            0 => self.constant(),
            1 if !self.counters.is_empty() => {
                self.counters[self.random.usize(..self.counters.len())].clone()
            }
            1..=4 => self.variable().to_owned(),
            5..=7 => format!("({x} {} {y})", self.one_of(&["+", "+", "-"])),
            8 => format!("table[{x} & 3]"),
            9 => format!("wide[({x} & 3) * 60]"),
            10 => format!("clamp({x}, {})", self.constant()),
            11 => format!("down({x} & 15, {y})"),
            12 => "total()".to_owned(),
            13 => format!("({x} {} {y})", self.one_of(&["*", "^"])),
            _ => format!(
                "({x} {})",
                self.one_of(&["% 5", "/ 2", ">> 1", "& 6", "* 3", "+ pair.high"])
            ),
        }
    }

    fn condition(&mut self) -> String {
        if self.random.bool() && self.affords(2) {
            return "flip()".to_owned();
        }
        let cast = if self.random.bool() { self.either("(int)", "") } else { "" };
        let (x, relation, y) =
            (self.expression(1), self.one_of(&["<", "<=", "==", "!=", ">"]), self.expression(0));
        format!("{cast}{x} {relation} {cast}{y}")
    }

    fn block(&mut self, depth: u32) -> String {
        (0..self.random.u8(1..=3)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        let target = self.variable();
        match self.random.u8(..if depth == 0 { 14 } else { 20 }) {
            0 | 1 if self.affords(4) => format!("{target} = pick();"),
            2 if self.affords(4) => format!("{target} += linger();"),
            3 => {
                let (c, java) = (
                    ["local", "local + 1", "&global", "&table[b & 3]"],
                    ["local", "pair", "new Pair()", "top()"],
                );
                format!(
                    "cursor = {};",
                    self.one_of(if self.language == Language::C { &c } else { &java })
                )
            }
            4 if self.random.u8(..4) == 0 => "shelf[c & 3] = kept();".to_owned(),
            4 => format!(
                "{} = {};",
                self.one_of(&["table[a & 3]", "wide[(c & 3) * 60]"]),
                self.expression(1)
            ),
            5 => match self.random.u8(..4) {
                0 => format!("{target} = pop();"),
                1 => format!("mark({});", self.expression(0)),
                _ => format!("push({});", self.expression(1)),
            },
            6 if self.times > 1 => {
                format!("if ({}) {};", self.condition(), self.one_of(&["break", "continue"]))
            }
            7 if self.language == Language::Java => {
                let (index, divisor) = (self.expression(0), self.expression(0));
                let attempt = format!("{target} = table[{index} & 5] + 7 / ({divisor} & 3);");
                format!("try {{ {attempt} }} catch (RuntimeException thrown) {{ pair.high++; }}")
            }
            0..=9 => format!("{target} += {};", self.constant()),
            10 => format!("{target} += {};", self.expression(0)),
            11..=13 => format!("{target} = {};", self.expression(2)),
            14..=17 => {
                format!(
                    "if ({}) {{\n{}}} else {{\n{}}}",
                    self.condition(),
                    self.block(depth - 1),
                    self.block(depth - 1)
                )
            }
            _ => self.any_loop(depth),
        }
    }

    fn any_loop(&mut self, depth: u32) -> String {
        let most = self.random.u32(3..9);
        if self.random.u8(..4) == 0 {
            // Masked values come back, so that matching closes paths.
            let masks: String =
                self.variables.iter().map(|variable| format!("{variable} &= 3; ")).collect();
            let masks = if self.random.bool() { &masks } else { "" };
            return format!("while (again()) {{\n{masks}\n{}}}", self.repeated_block(depth, most));
        }
        let (limit, test) = match self.random.u8(..3) {
            0 if self.affords(4) => (format!("pick() + {}", most - 3), ""),
            1 | 2 if self.affords(u64::from(most) + 1) => (most.to_string(), " && flip()"),
            _ => (format!("({} & 15) % {most}", self.expression(0)), ""),
        };
        let (counter, end) = (format!("i{depth}"), format!("end{depth}"));
        self.counters.push(counter.clone());
        let (body, number) = (self.repeated_block(depth, most), self.either("unsigned", "int"));
        self.counters.pop();
        format!(
            "for ({number} {counter} = 0, {end} = {limit}; {counter} < {end}{test}; {counter}++) \
             {{\n{body}}}"
        )
    }

    fn repeated_block(&mut self, depth: u32, most: u32) -> String {
        self.times *= most;
        let body = self.block(depth - 1);
        self.times /= most;
        body
    }
}
