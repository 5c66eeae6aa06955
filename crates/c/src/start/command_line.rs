//! `argc`, `argv` and `envp`.
//!
//! The number of arguments is an input. The vector starts empty, so looking at an element is a
//! fault. The answer to that fault makes the strings up to that one, and runs the instruction
//! again.
//!
//! That cannot prove a loop over all arguments. So in a first attempt, each string after the first
//! few starts anywhere in one text that never changes. A real run has such a layout. So has one
//! that reads past a string's end: there that string is the last.

use crate::{
    conduct::STACK_SIZE,
    library::{Feature, Native, Word},
    link::{Class, Definition, Global, Linker},
    program::Program,
    tree::{Draft, Expr, Repr},
};
use allpaths_ir::{
    BinaryOp, CompareOp, InputInfo, InputSource, Instr, ObjectId, Scalar, Value, Width,
};
use allpaths_machine::{
    Blank, Detail, Effect, Machine, Object, Step, Stop, Storage, Violation, ViolationKind,
};

/// Linux gives the strings and the pointers to them a quarter of the stack's limit, between 128 KB
/// and this.
const MOST_BYTES: u64 = 6 << 20;
/// The bits of an offset into the text, which has room for that many bytes.
const TEXT_BITS: u32 = MOST_BYTES.next_power_of_two().ilog2();
/// The bits of a string's length. With its terminator Linux allows it 128 KB.
pub const LENGTH_BITS: u32 = 17;
/// These many strings always have blocks of their own.
const FIRST_FEW: u64 = 2;
/// So do all, on a path that has no more than these many.
const SHORT_LIST: u64 = 16;
/// A search gives no more than these many a block.
const MOST_MADE: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum List {
    Arguments,
    Environment,
}

impl Draft<'_> {
    /// The arguments of `main`. What it never mentions is no input, and under SV-COMP's rules
    /// nothing is.
    pub(super) fn command_line(&mut self, code: &mut Vec<Expr>, main: Definition) -> Vec<Expr> {
        let (unit, pointer, checks_all) =
            (self.linker.unit(main.unit), self.pointer(), self.linker.policy.checks_all);
        let is_input: Vec<_> =
            unit.parameters(main.decl).map(|it| checks_all && unit.is_mentioned(it)).collect();
        if is_input.is_empty() {
            return Vec::new();
        }
        let mut arguments = if is_input.iter().take(2).any(|it| *it) {
            self.open_list(code, List::Arguments).into()
        } else {
            vec![Repr::INT.constant(1), self.name_alone(code)]
        };
        arguments.push(match is_input.get(2) {
            Some(true) => self.open_list(code, List::Environment)[1].clone(),
            _ => arguments[1].clone().offset_by(pointer.size()),
        });
        arguments
    }

    /// The number of strings, and the vector.
    fn open_list(&mut self, code: &mut Vec<Expr>, list: List) -> [Expr; 2] {
        let count = self.native(Native::OpenList(list), Vec::new(), Repr::INT);
        let (count, vector) =
            (self.keep(code, count), self.address_of_word(Word::Vector(list)).load(self.pointer()));
        [count, self.keep(code, vector)]
    }

    /// A vector with the name `program`, and two null pointers.
    fn name_alone(&mut self, code: &mut Vec<Expr>) -> Expr {
        let size = 3 * self.pointer().size();
        let vector = self.temporary(Repr::Aggregate(size));
        let vector = self.address_of(vector);
        let name = self.lend(code, Class::Library("argv[0]".into()), self.size().constant(8));
        code.push(
            name.clone().store(
                Repr::unsigned(Width::W64).constant(u64::from_le_bytes(*b"program\0").into()),
            ),
        );
        code.extend([
            self.fill(vector.clone(), Repr::BYTE.constant(0), size),
            vector.clone().store(name),
        ]);
        vector
    }
}

impl Linker {
    /// Whether the program may get strings that are inputs, under the rules that allow a summary of
    /// them.
    pub fn has_input_strings(&self) -> bool {
        let is_open = |list: &List| self.globals.contains(&Global::Word(Word::Vector(*list)));
        let has_list = [List::Arguments, List::Environment].iter().any(is_open);
        self.policy.checks_all
            && (has_list || !self.starts_program() || self.uses(Feature::Environment))
    }
}

impl List {
    fn name(self) -> &'static str {
        if self == List::Arguments { "argv" } else { "envp" }
    }

    pub(super) fn held_by(
        program: &Program,
        machine: &mut Machine,
        id: ObjectId,
    ) -> Step<Option<List>> {
        let Class::Library(name) = program.class(machine.object(id)?.class) else {
            return Ok(None);
        };
        Ok([List::Arguments, List::Environment].into_iter().find(|list| list.name() == &*name))
    }

    /// Makes the empty vector, and gives the number of its strings.
    pub fn open(self, program: &Program, machine: &mut Machine) -> Step<Value> {
        let (width, class) =
            (machine.rules.pointer_width, |name: &str| library_class(program, name));
        let (name, least) =
            if self == List::Arguments { ("argc - 1", 1) } else { ("the length of envp", 0) };
        let more = machine.input_length(name.into(), InputSource::Parameter);
        let most = (u64::from(machine.stack_limit().unwrap_or(STACK_SIZE)) / 4)
            .clamp(1 << LENGTH_BITS, MOST_BYTES)
            / (u64::from(width.bytes()) + 1);
        let fits = machine.compare_with(CompareOp::ULt, more, most)?;
        machine.assume(fits)?;
        let more = machine.resize(more, Width::W32, false)?;
        let count = machine.binary_with(BinaryOp::Add, more, least)?;
        let wide = machine.resize(count, width, true)?;
        let end = machine.binary_with(BinaryOp::Mul, wide, width.bytes().into())?;
        let vector = machine.allocate(Object::growing_block(class(self.name()), width));
        Word::Vector(self).set(program, machine, machine.pointer_to(vector))?;
        Word::End(self).set(program, machine, end)?;
        if !machine.is_concrete() {
            // It is made now, so that all paths have the same one and no invariant forgets the
            // terminator.
            let size = Value::int(width, 1 << TEXT_BITS);
            let text = machine.allocate(Object::block(
                class("a later argument"),
                Storage::Managed,
                size,
                Blank::Zero,
            ));
            machine.fill_with_unknown(text, Width::W8)?;
            Word::Text(self).set(program, machine, machine.pointer_to(text))?;
            machine.write_at(
                text,
                Value::int(Width::W64, (1 << TEXT_BITS) - 1),
                Value::int(Width::W8, 0),
            )?;
        }
        Ok(count)
    }

    /// Answers an access to elements that have not been made.
    pub(super) fn access(
        self,
        program: &Program,
        machine: &mut Machine,
        offset: Value,
        size: Value,
    ) -> Step<Effect> {
        let (width, end) = (machine.rules.pointer_width, Word::End(self).get(program, machine)?);
        let element = u64::from(width.bytes());
        let instr = machine.function().code[machine.state.stack.top().pc.index()];
        let misalignment = machine.binary_with(BinaryOp::And, offset, element - 1)?;
        let loads_element = matches!(instr, Instr::Load { width: loaded, .. } if loaded == width)
            && machine.holds(CompareOp::Eq, misalignment, Value::int(width, 0))?;
        if loads_element && machine.holds(CompareOp::Eq, offset, end)? {
            return Ok(Effect::Return(Some(Value::int(width, 0))));
        }
        let room = machine.binary(BinaryOp::Sub, end, offset)?;
        let room = machine.binary_with(BinaryOp::Add, room, element)?;
        if machine.holds(CompareOp::ULt, end, offset)?
            || machine.holds(CompareOp::ULt, room, size)?
        {
            let count = machine.example(end) / u128::from(element);
            let message = format!(
                "the access is outside `{}`, whose null pointer is at index {count}",
                self.name()
            );
            let violation = Violation::new(ViolationKind::OUT_OF_BOUNDS, message);
            let detail = Some(Detail::IndexOutsideArray);
            return Err(program.policy.judge(Violation {
                rule: Some("C17 5.1.2.2.1p2"),
                detail,
                ..violation
            }));
        }
        let is_late =
            machine.holds(CompareOp::ULe, Value::int(width, FIRST_FEW * element), offset)?;
        let has_fixed_index = matches!(instr, Instr::Load { offset: fixed, .. } if offset.as_number() == Some(fixed.into()));
        let is_one_of_few =
            has_fixed_index || machine.bounds(end)?.unsigned.1 <= (SHORT_LIST * element).into();
        let is_summarised = !Word::IsSummarised(self).get(program, machine)?.is_null();
        if loads_element
            && is_late
            && (is_summarised || !is_one_of_few)
            && machine.may_approximate()
        {
            return self
                .summarised_string(program, machine, offset)
                .map(|string| Effect::Return(Some(string)));
        }
        let needed = machine.binary(BinaryOp::Add, offset, size)?;
        self.make_strings(program, machine, needed, end).map(|()| Effect::Retry)
    }

    fn summarised_string(
        self,
        program: &Program,
        machine: &mut Machine,
        offset: Value,
    ) -> Step<Value> {
        let (width, offset) = (offset.width(), machine.term(offset)?);
        let start = machine.terms.opaque(self.name(), &[offset], Width::new(TEXT_BITS));
        let start = machine.resize(machine.value(start), width, false)?;
        let text = Word::Text(self).get(program, machine)?;
        Word::IsSummarised(self).set(program, machine, Value::int(width, 1))?;
        machine.binary(BinaryOp::Add, text, start)
    }

    /// Grows the vector to at least `needed` bytes. Its null pointer is at `end`.
    fn make_strings(
        self,
        program: &Program,
        machine: &mut Machine,
        needed: Value,
        end: Value,
    ) -> Step<()> {
        let (width, element) = (end.width(), u64::from(end.width().bytes()));
        let is_summarised = !Word::IsSummarised(self).get(program, machine)?.is_null();
        let most = Value::int(width, element * if is_summarised { FIRST_FEW } else { MOST_MADE });
        if !machine.is_concrete() && machine.holds(CompareOp::ULt, most, needed)? {
            let what = format!(
                "runs that use more than {MOST_MADE} strings of `{}` are not covered",
                self.name()
            );
            return Err(Stop::unsupported(what));
        }
        let size = machine.concretise(needed)?.next_multiple_of(element);
        let has_null = machine.holds(CompareOp::ULt, end, Value::int(width, size))?;
        let vector = Word::Vector(self).get(program, machine)?;
        let vector = machine.referent(vector)?;
        let made = machine.object(vector)?.length().bits() / element;
        machine.object_mut(vector)?.grow(size);
        for index in made..size / element - u64::from(has_null) {
            let string = any_string(program, machine, &format!("{}[{index}]", self.name()))?;
            machine.write_at(vector, Value::int(Width::W64, index * element), string)?;
        }
        Ok(())
    }
}

fn library_class(program: &Program, name: &str) -> allpaths_ir::ClassId {
    program.linker.class(Class::Library(name.into()))
}

fn any_string(program: &Program, machine: &mut Machine, name: &str) -> Step<Value> {
    let info = |name: String, scalar| InputInfo {
        name: name.into(),
        scalar,
        source: InputSource::Parameter,
    };
    let length = machine
        .input(&info(format!("the size of {name}"), Scalar::Unsigned(Width::new(LENGTH_BITS))));
    let length = machine.resize(length, machine.rules.pointer_width, false)?;
    let (class, size) =
        (library_class(program, name), machine.binary_with(BinaryOp::Add, length, 1)?);
    let [string, characters] = [size, length]
        .map(|size| machine.allocate(Object::block(class, Storage::Managed, size, Blank::Zero)));
    machine.fill_with_input(
        characters,
        &info(name.into(), Scalar::Character { width: Width::W8, signed: false }),
    )?;
    let (start, length) = (Value::int(Width::W64, 0), machine.size_of(characters)?);
    machine.copy_at((string, start), (characters, start), length)?;
    machine.write_at(string, length, Value::int(Width::W8, 0))?;
    Ok(machine.pointer_to(string))
}
