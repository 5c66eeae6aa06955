//! Random programs with so few runs that a test can make them all.

use fastrand::Rng;

/// A generated program reads this many inputs, and nothing else.
pub const INPUTS: usize = 3;
/// It looks at an input only modulo this.
pub const INPUT_VALUES: u32 = 4;

const VARIABLES: [&str; 5] = ["a", "b", "c", "x", "y"];

/// A program that ends on every input. It may fail an assertion, read a word that was never
/// written, or lose a block.
pub fn generate(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), loops: 0 };
    let most = INPUT_VALUES - 1;
    // A block of the larger size is too large to be listed word by word.
    let size = if generator.random.bool() { 8 } else { 256 };
    let filled = if generator.random.u8(..4) == 0 { "4 + c" } else { "8" };
    let body = generator.statements(2, 5);
    let last = generator.number(1);
    format!(
        "fn main() {{
            let a = input() & {most}; let b = input() & {most}; let c = input() & {most};
            let x = 0; let y = 1;
            let words = alloc({size}); fill(words, {filled});
            let owner = alloc(8); owner[3] = alloc(1);
            {body}
            assert({last} != {});
            free(words); free(owner[3]); free(owner);
        }}",
        generator.random.u32(..12)
    )
}

struct Generator {
    random: Rng,
    loops: usize,
}

impl Generator {
    fn variable(&mut self) -> &'static str {
        VARIABLES[self.random.usize(..VARIABLES.len())]
    }

    fn number(&mut self, depth: u32) -> String {
        match self.random.u8(..if depth == 0 { 3 } else { 7 }) {
            0 => self.random.u32(..6).to_string(),
            1 | 2 => self.variable().to_owned(),
            3 => format!("words[{} & 7]", self.number(depth - 1)),
            _ => {
                let operator = ["+", "+", "-", "*", "&", "^"][self.random.usize(..6)];
                format!("({} {operator} {})", self.number(depth - 1), self.number(depth - 1))
            }
        }
    }

    fn statements(&mut self, depth: u32, most: usize) -> String {
        (0..self.random.usize(1..=most)).map(|_| self.statement(depth)).collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.random.u8(..if depth == 0 { 6 } else { 12 }) {
            0..=2 => format!("{} = {};", ["x", "y"][self.random.usize(..2)], self.number(2)),
            3 | 4 => format!("words[{} & 7] = {};", self.number(1), self.number(1)),
            // This may cover the one pointer to a block.
            5 => format!("fill(owner, ({} & 3) + {});", self.variable(), self.random.u8(..2)),
            6..=8 => {
                let comparison = ["<", "<=", "==", "!="][self.random.usize(..4)];
                let condition = format!("{} {comparison} {}", self.number(1), self.number(1));
                let [then, otherwise] = [(); 2].map(|()| self.statements(depth - 1, 2));
                format!("if {condition} {{ {then} }} else {{ {otherwise} }}")
            }
            _ => {
                self.loops += 1;
                let (counter, end) =
                    (format!("i{}", self.loops), ["a", "b", "3"][self.random.usize(..3)]);
                let body = self.statements(depth - 1, 3);
                format!(
                    "let {counter} = 0;
                    while {counter} < {end} {{ {body} {counter} = {counter} + 1; }}"
                )
            }
        }
    }
}
