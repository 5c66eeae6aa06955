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
    ids::{Argument, Class, List, Word},
    library::{LENGTH_BITS, STACK_SIZE},
    link::Linker,
};
use allpaths_ir::{
    BinaryOp, CompareOp, InputInfo, InputSource, Instr, ObjectId, Scalar, Value, Width,
};
use allpaths_machine::{
    Blank, Detail, Effect, LENGTH, Machine, Measure, Object, Step, Stop, Storage, Violation,
    ViolationKind,
};

/// Linux gives the strings and the pointers to them a quarter of the stack's limit, between 128 KB
/// and this.
const MOST_BYTES: u64 = 6 << 20;
/// The bits of an offset into the text, which has room for that many bytes.
const TEXT_BITS: u32 = MOST_BYTES.next_power_of_two().ilog2();
/// These many strings always have blocks of their own.
const FIRST_FEW: u64 = 2;
/// So do all, on a path that has no more than these many.
const SHORT_LIST: u64 = 16;
/// A search gives no more than these many a block.
const MOST_MADE: u64 = 1024;
/// The name of the summary's text.
const LATER_ARGUMENT: &str = "a later argument";

impl List {
    fn name(self) -> &'static str {
        if self == List::Arguments { "argv" } else { "envp" }
    }

    pub(super) fn held_by(
        linker: &Linker,
        machine: &mut Machine,
        id: ObjectId,
    ) -> Step<Option<List>> {
        let Class::Library(name) = linker.class_of(machine.object(id)?.class) else {
            return Ok(None);
        };
        Ok([List::Arguments, List::Environment].into_iter().find(|list| list.name() == &**name))
    }

    /// Makes the empty vector, and gives the number of its strings.
    pub fn open(self, linker: &Linker, machine: &mut Machine) -> Step<Value> {
        let (width, class) =
            (machine.rules.pointer_width, |name: &str| library_class(linker, name));
        let (name, counted, least) = match self {
            List::Arguments => ("argc - 1", "arguments", 1),
            List::Environment => ("the length of envp", "environment variables", 0),
        };
        let info = InputInfo { name: name.into(), scalar: LENGTH, source: InputSource::Parameter };
        let more = machine.input_length(&info, &Measure::count(counted))?;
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
        Word::Vector(self).set(linker, machine, machine.pointer_to(vector))?;
        Word::End(self).set(linker, machine, end)?;
        if !machine.is_concrete() {
            // It is made now, so that all paths have the same one and no invariant forgets the
            // terminator.
            let size = Value::int(width, 1 << TEXT_BITS);
            let text = machine.allocate(Object::block(
                class(LATER_ARGUMENT),
                Storage::Managed,
                size,
                Blank::Zero,
            ));
            machine.fill_with_unknown(text, Width::W8)?;
            Word::Text(self).set(linker, machine, machine.pointer_to(text))?;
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
        linker: &Linker,
        machine: &mut Machine,
        offset: Value,
        size: Value,
    ) -> Step<Effect> {
        let (width, end) = (machine.rules.pointer_width, Word::End(self).get(linker, machine)?);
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
            return Err(linker.policy.judge(Violation {
                rule: Some("C17 5.1.2.2.1p2"),
                detail,
                ..violation
            }));
        }
        let is_late =
            machine.holds(CompareOp::ULe, Value::int(width, FIRST_FEW * element), offset)?;
        let has_fixed_index = matches!(instr, Instr::Load { offset: fixed, .. }
            if offset.as_number() == Some(fixed.into()));
        let is_one_of_few =
            has_fixed_index || machine.bounds(end)?.unsigned.1 <= (SHORT_LIST * element).into();
        let is_summarised = !Word::IsSummarised(self).get(linker, machine)?.is_null();
        if loads_element
            && is_late
            && (is_summarised || !is_one_of_few)
            && machine.may_approximate()
        {
            return self
                .summarised_string(linker, machine, offset)
                .map(|string| Effect::Return(Some(string)));
        }
        let needed = machine.binary(BinaryOp::Add, offset, size)?;
        self.make_strings(linker, machine, needed, end).map(|()| Effect::Retry)
    }

    fn summarised_string(
        self,
        linker: &Linker,
        machine: &mut Machine,
        offset: Value,
    ) -> Step<Value> {
        let (width, offset) = (offset.width(), machine.term(offset)?);
        let start = machine.terms.opaque(self.name(), &[offset], Width::new(TEXT_BITS));
        let start = machine.resize(machine.value(start), width, false)?;
        let text = Word::Text(self).get(linker, machine)?;
        Word::IsSummarised(self).set(linker, machine, Value::int(width, 1))?;
        machine.binary(BinaryOp::Add, text, start)
    }

    /// Grows the vector to at least `needed` bytes. Its null pointer is at `end`.
    fn make_strings(
        self,
        linker: &Linker,
        machine: &mut Machine,
        needed: Value,
        end: Value,
    ) -> Step<()> {
        let (width, element) = (end.width(), u64::from(end.width().bytes()));
        let is_summarised = !Word::IsSummarised(self).get(linker, machine)?.is_null();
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
        let vector = Word::Vector(self).get(linker, machine)?;
        let vector = machine.referent(vector)?;
        let made = machine.object(vector)?.length().bits() / element;
        machine.object_mut(vector)?.grow(size);
        for index in made..size / element - u64::from(has_null) {
            let string = any_string(linker, machine, &format!("{}[{index}]", self.name()))?;
            machine.write_at(vector, Value::int(Width::W64, index * element), string)?;
        }
        Ok(())
    }
}

/// Any word of the command line, or the end of one, in the summary.
pub(super) fn any_argument(linker: &Linker, machine: &mut Machine) -> Step<Value> {
    let text = Word::Text(List::Arguments).get(linker, machine)?;
    let start = machine.unknown(Width::new(TEXT_BITS));
    let start = machine.resize(start, text.width(), false)?;
    machine.binary(BinaryOp::Add, text, start)
}

/// How many elements of `argv` have strings, from `words` on. It is -1 for any other vector, and
/// once the program has looked at a word in the summary, which `getopt` could not move.
pub(super) fn arguments_made(linker: &Linker, machine: &mut Machine, words: Value) -> Step<Value> {
    let (width, (id, offset)) = (words.width(), machine.resolve(words)?);
    // A search with bounds can follow the exact model to its end.
    let is_unsummarised = machine.mode.stage.is_none()
        && List::held_by(linker, machine, id)? == Some(List::Arguments)
        && Word::IsSummarised(List::Arguments).get(linker, machine)?.is_null();
    let Some(offset) = offset.as_number().filter(|_| is_unsummarised) else {
        return Ok(Value::int(width, u64::MAX));
    };
    let made = machine.object(id)?.length().bits().saturating_sub(offset);
    Ok(Value::int(width, made / u64::from(width.bytes())))
}

pub(super) fn is_input_string(linker: &Linker, machine: &mut Machine, text: Value) -> Step<bool> {
    let id = machine.referent(text)?;
    Ok(match linker.class_of(machine.object(id)?.class) {
        Class::Library(name) => name.starts_with("argv[") || &**name == LATER_ARGUMENT,
        class => matches!(class, Class::Argument(Argument { ty: None, .. })),
    })
}

fn library_class(linker: &Linker, name: &str) -> allpaths_ir::ClassId {
    linker.class(Class::Library(name.into()))
}

fn any_string(linker: &Linker, machine: &mut Machine, name: &str) -> Step<Value> {
    let info = |name: String, scalar| InputInfo {
        name: name.into(),
        scalar,
        source: InputSource::Parameter,
    };
    let size = info(format!("the size of {name}"), Scalar::Unsigned(Width::new(LENGTH_BITS)));
    let length = machine.input_length(&size, &Measure::length(name, "bytes"))?;
    let length = machine.resize(length, machine.rules.pointer_width, false)?;
    let (class, size) =
        (library_class(linker, name), machine.binary_with(BinaryOp::Add, length, 1)?);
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
