//! Random Java classes over every primitive type, with arrays, objects, strings, switches and
//! exceptions.

use fastrand::Rng;

/// Each type, the places of that type, and its more telling values.
const TYPES: [(&str, &[&str], &[&str]); 7] = [
    (
        "int",
        &["i", "j", "shared", "ints[j & 3]", "grid[i & 1][1]"],
        &["0", "1", "-1", "7", "33", "0x80000000", "0x7fffffff"],
    ),
    (
        "long",
        &["l", "m", "fields.l", "longs[i & 1]"],
        &["0L", "-1L", "65L", "1L << 63", "0x123456789abcdefL"],
    ),
    ("byte", &["b", "fields.b", "bytes[j & 1]"], &["(byte) -128", "(byte) 127", "(byte) 3"]),
    ("short", &["s", "fields.s"], &["(short) -32768", "(short) 300"]),
    ("char", &["c", "fields.c", "chars[i & 1]"], &["'a'", "'\\uffff'", "'0'"]),
    ("float", &["f", "fields.f"], &["0.1f", "-0f", "3e38f", "1e-45f", "Float.NaN", "16777217f"]),
    (
        "double",
        &["d", "doubles[j & 1]"],
        &["0.5", "-0.0", "1e300", "4.9e-324", "Double.NaN", "-2147483648.9", "1.0 / 0"],
    ),
];
const INTEGERS: usize = 5;
const LOCALS: &str = "int i = 1, j = -2; long l = 3, m = -4; byte b = 5; short s = -6; char c = \
                      'x'; float f = 1.5f; double d = -2.25;
int[] ints = {1, 2, 3, 4}; int[][] grid = new int[2][3]; long[] longs = {5, 6}; byte[] bytes = {7, \
                      -8}; char[] chars = {'p', 'q'};
double[] doubles = {0.1, 9}; Fields fields = new Fields(); Shape shape = Dot.SMALL; Object any = \
                      null; String text = \"ab\";
StringBuilder trace = new StringBuilder();";
const RESULTS: &str = "System.out.println(trace + \" \" + text + \" \" + shape + \" \" + i + \" \
                       \" + j + \" \" + l + \" \" + m + \" \" + b + \" \" + s);
System.out.println((int) c + \" \" + f + \" \" + d + \" \" + shared + \" \" + fields.l + \" \" + \
                       fields.b + \" \" + fields.s + \" \" + fields.f);
System.out.println(java.util.Arrays.toString(ints) + java.util.Arrays.deepToString(grid) + \
                       longs[1] + bytes[0] + (int) chars[1] + doubles[0]);";

struct Generator(Rng);

pub(super) fn class(seed: u64) -> String {
    let mut generator = Generator(Rng::with_seed(seed));
    let body: String = (0..6).map(|_| generator.guarded(2)).collect();
    format!(
        "class Program{seed} {{\nstatic int shared = 9;\nstatic void run() \
         {{\n{LOCALS}\n{body}{RESULTS}\n}}\n}}\n"
    )
}

impl Generator {
    fn one_of(&mut self, options: &[&'static str]) -> &'static str {
        crate::one_of(&mut self.0, options)
    }

    fn any_expression(&mut self, types: usize, depth: u32) -> String {
        let ty = self.0.usize(..types);
        self.expression(ty, depth)
    }

    fn expression(&mut self, ty: usize, depth: u32) -> String {
        let (name, places, constants) = TYPES[ty];
        let form = self.0.u8(..if depth == 0 { 3 } else { 12 });
        let types = if (7..=8).contains(&form) { INTEGERS } else { TYPES.len() };
        let mut operand =
            || if form < 3 { String::new() } else { self.any_expression(types, depth - 1) };
        let (x, y) = (operand(), operand());
        let value = match form {
            0 => self.one_of(constants).to_owned(),
            1 | 2 => return self.one_of(places).to_owned(),
            3..=6 => format!("{x} {} {y}", self.one_of(&["+", "-", "*", "/", "%"])),
            7 | 8 => format!("{x} {} {y}", self.one_of(&["<<", ">>", ">>>", "&", "|", "^", "^ ~"])),
            9 => format!("{} ? {x} : -{y}", self.condition(depth - 1)),
            10 => format!("{}{}", self.one_of(places), self.one_of(&["++", "--"])),
            _ => {
                let call = self.one_of(&[
                    "Math.max(X, Y)",
                    "Math.min(X, Y)",
                    "Math.abs(X)",
                    "Math.round(X)",
                    "Math.floor(X)",
                    "Math.sqrt(X)",
                    "Math.floorMod((long) X, (long) Y)",
                    "Math.addExact((int) X, (int) Y)",
                    "Long.numberOfLeadingZeros((long) X)",
                    "Integer.rotateLeft((int) X, (int) Y)",
                    "Double.compare(X, Y)",
                    "Float.floatToIntBits((float) X)",
                    "shape.area((int) X) + shape.sides()",
                    "text.charAt((int) X & 3)",
                    "text.hashCode() + text.indexOf('1')",
                    "ints[(int) X % 6]",
                    "((Integer) any).intValue()",
                    "((java.util.function.LongUnaryOperator) it -> it * \
                     shared).applyAsLong((long) X)",
                ]);
                call.replace('X', "{0}").replace('Y', &y).replace("{0}", &x)
            }
        };
        format!("(({name}) ({value}))")
    }

    fn condition(&mut self, depth: u32) -> String {
        let [x, y] = [(); 2].map(|()| self.any_expression(TYPES.len(), depth));
        let comparison = format!("{x} {} {y}", self.one_of(&["<", "<=", "==", "!=", ">", ">="]));
        format!(
            "({comparison}{})",
            self.one_of(&["", "", "", " && any instanceof Shape", " || text.length() > 4"])
        )
    }

    fn guarded(&mut self, depth: u32) -> String {
        let finally = self.one_of(&["", " finally { shared++; }"]);
        let note = "trace.append(thrown.getClass().getSimpleName().charAt(3));";
        format!(
            "try {{\n{}}} catch (RuntimeException thrown) {{ {note} }}{finally}\n",
            self.block(depth)
        )
    }

    fn block(&mut self, depth: u32) -> String {
        (0..self.0.u8(1..=3)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        let ty = self.0.usize(..TYPES.len());
        let (place, value) = (self.one_of(TYPES[ty].1), self.expression(ty, 2));
        let form = self.0.u8(..if depth == 0 { 9 } else { 13 });
        let [first, second] =
            [(); 2].map(|()| if form < 9 { String::new() } else { self.block(depth - 1) });
        match form {
            0..=2 => format!("{place} = {value};"),
            3 | 4 => format!(
                "{place} {} {};",
                self.one_of(&["+=", "-=", "*=", "/=", "%="]),
                self.any_expression(7, 1)
            ),
            5 => format!("trace.append({} + {value}).append(' ');", self.one_of(&["0", "0L"])),
            6 => format!("text = text.substring(text.length() / 2) + (0 + {value});"),
            7 => format!("any = {};", self.one_of(&["i", "l", "shape", "text", "null"])),
            8 => format!(
                "shape = {};",
                self.one_of(&["new Box(i, l)", "Dot.LARGE", "Dot.values()[j & 1]", "(Shape) any"])
            ),
            9 => format!("if {} {{\n{first}}} else {{\n{second}}}", self.condition(1)),
            10 => {
                let (rounds, exit) = (self.0.u8(1..6), self.condition(0));
                format!(
                    "for (int k{depth} = 0; k{depth} < {rounds}; k{depth}++) {{\n{first}if {exit} \
                     break;\n}}"
                )
            }
            11 => {
                let far = self.one_of(&["2", "-3", "1000"]);
                format!(
                    "switch ((int) {value} % 4) {{\ncase 0: {first}case 1: j++; break;\ncase \
                     {far}: {second}default: i--;\n}}"
                )
            }
            _ => self.guarded(depth - 1),
        }
    }
}
