//! The function that the verification of a test starts in: it does what the test's framework would.
//!
//! It catches only the exceptions that the framework would not report. Any other ends the run where
//! it is thrown, with the whole stack, since nothing that follows can make the test pass.

use super::{
    Lowering,
    calls::Dispatch,
    conditions::{Relation, Sides, Test},
    source_file,
};
use crate::{
    classes::{Code, Linked, Member, Method, opcodes},
    descriptor::{self, Name, OBJECT, REFERENCE},
    ids::Body,
    load::Origin,
    program::Program,
    testing::{Argument, Call, Expectation, Invocations, Plan, Source, Step},
};
use allpaths_ir::{Callee, Handler, InputSource, Instr, Location, Pc, Reg, Width};
use cafebabe::{attributes::AttributeData, bytecode::Opcode};
use std::ops::Range;

const TESTS: Name = "allpaths/model/Tests";
const ROWS: Name = "allpaths/model/TestRows";
const TAKES_OBJECT: Name = "(Ljava/lang/Object;)V";
const IS_ZERO: Test = Test(Relation::Eq, Sides::Zero);
const IS_NOT_ZERO: Test = Test(Relation::Ne, Sides::Zero);

struct Startup<'p> {
    lowering: Lowering<'p>,
    plan: &'p Plan,
    /// For each level. It is null until a constructor has returned.
    instances: Vec<Reg>,
    /// Whether an invocation has got past its assumptions.
    has_completed: Reg,
    exception: Reg,
}

pub(super) fn lower<'p>(program: &'p Program, plan: &'p Plan) -> Linked<Lowering<'p>> {
    let member = Member { name: "<start>", ..plan.test.method.member };
    let mut lowering = Lowering::generated(program, member, Origin::User, 0);
    lowering.builder.locate(place_of(program, plan.test.method));
    let instances = (0..=plan.test.level).map(|_| lowering.builder.reg()).collect();
    let [has_completed, exception] = [(); 2].map(|()| lowering.builder.reg());
    let mut startup = Startup { lowering, plan, instances, has_completed, exception };
    startup.run()?;
    Ok(startup.lowering)
}

/// Ends a run in which no invocation got past its assumptions. It is no library function, so that a
/// test with only such runs is not called safe.
pub(super) fn aborted(program: &Program) -> Linked<Lowering<'_>> {
    let (method, origin) = (program.entry, Origin::User);
    let mut lowering = Lowering::new(program, method.member, origin, 0, place_of(program, method));
    let condition = lowering.builder.int(Width::W1, 0);
    lowering.builder.emit(Instr::Assume { condition });
    lowering.return_as("V")?;
    Ok(lowering)
}

/// Where a failure that the framework finds is reported: at the method's only `return` of a value,
/// or else at its first line.
fn place_of(program: &Program, method: &Method) -> Location {
    let Code::Bytecode(code, file) = method.code else {
        return Location {
            file: source_file(program, method.member.class, None),
            line: 0,
            column: 0,
        };
    };
    let returns =
        opcodes(code).iter().filter(|it| matches!(it.1, Opcode::Ireturn | Opcode::Areturn));
    let offset = if let [(offset, _)] = Vec::from_iter(returns)[..] { *offset } else { 0 };
    let lines = code.attributes.iter().flat_map(|attribute| match &attribute.data {
        AttributeData::LineNumberTable(lines) => &lines[..],
        _ => &[],
    });
    let line = lines.filter(|it| usize::from(it.start_pc) <= offset).max_by_key(|it| it.start_pc);
    let file = source_file(program, method.member.class, Some(file));
    Location { file, line: line.map_or(0, |entry| entry.line_number.into()), column: 0 }
}

impl Startup<'_> {
    fn run(&mut self) -> Linked<()> {
        let plan = self.plan;
        let [head, teardown, end] = [(); 3].map(|()| self.lowering.builder.label());
        self.instances.clone().into_iter().for_each(|instance| self.set(instance, 0));
        self.set(self.has_completed, 0);
        if plan.has_time_limit {
            self.lowering.invoke_static(TESTS, "startTimer", "()V")?;
        }
        let start = self.lowering.builder.here();
        plan.setup.iter().try_for_each(|step| self.step(step))?;
        self.catch_aborts(start..head, teardown);

        self.lowering.builder.bind(head);
        match plan.invocations {
            Invocations::One => self.invocation()?,
            Invocations::Rows => {
                self.lowering.invoke_static(ROWS, "next", "()Z")?;
                self.lowering.jump_if(IS_ZERO, teardown)?;
                self.invocation()?;
                self.lowering.builder.jump(head);
            }
            Invocations::Tries { are_free } => {
                // Only the last try counts, so that this keeps no states at the head apart.
                self.set(self.has_completed, 0);
                self.invocation()?;
                self.lowering.invoke_static("allpaths/model/Elements", "forget", "()V")?;
                if !are_free {
                    self.lowering.invoke_static(TESTS, "endTry", "()V")?;
                }
                self.lowering.input("another try".into(), "Z", InputSource::Parameter)?;
                self.lowering.jump_if(IS_NOT_ZERO, head)?;
            }
        }

        self.lowering.builder.bind(teardown);
        if plan.shares_teardown && !plan.teardown.is_empty() {
            self.lowering.invoke_static(TESTS, "beforeSharedTeardown", "()V")?;
        }
        plan.teardown.iter().try_for_each(|step| self.clean_up(step))?;
        self.lowering.push(self.has_completed, Width::W32);
        self.lowering.jump_if(IS_NOT_ZERO, end)?;
        let aborted = self.lowering.program.function_id(Body::AbortedTest);
        self.lowering.call(Callee::Function(aborted), 0, "V")?;
        self.lowering.builder.bind(end);
        self.lowering.return_as("V")
    }

    fn invocation(&mut self) -> Linked<()> {
        let plan = self.plan;
        let [passed, after] = [(); 2].map(|()| self.lowering.builder.label());
        let start = self.lowering.builder.here();
        plan.before.iter().try_for_each(|step| self.step(step))?;
        let call = self.lowering.builder.here();
        self.call(&plan.test)?;
        self.judge_result()?;
        for expectation in &plan.expectations {
            self.expect(*expectation, call)?;
        }
        self.lowering.builder.bind(passed);
        self.catch_aborts(start..passed, after);
        self.set(self.has_completed, 1);
        self.lowering.builder.bind(after);
        plan.after.iter().try_for_each(|step| self.clean_up(step))?;
        for step in &plan.before {
            if let Step::Call(Call { level, method, .. }) = step
                && method.member.name == "<init>"
            {
                self.set(self.instances[*level], 0);
            }
        }
        Ok(())
    }

    /// Takes the test's result from the stack.
    fn judge_result(&mut self) -> Linked<()> {
        let judge = self.plan.expectations.iter().find_map(|expectation| match expectation {
            Expectation::NotFalse => Some("expectNotFalse"),
            Expectation::DynamicTests => Some("runDynamic"),
            _ => None,
        });
        let result = descriptor::result(self.plan.test.method.member.descriptor);
        let Some(judge) = judge else { return self.lowering.adapt(result, "V") };
        self.lowering.adapt(result, OBJECT)?;
        self.lowering.invoke_static(TESTS, judge, TAKES_OBJECT)
    }

    /// Checks what the code from `start` up to here throws.
    fn expect(&mut self, expectation: Expectation, start: Pc) -> Linked<()> {
        match expectation {
            Expectation::Throws(class) => {
                let (covers, target) =
                    (start..self.lowering.builder.here(), self.lowering.builder.label());
                let class = self.lowering.class_id(class);
                self.lowering.push_value(self.lowering.program.mirror(class));
                self.lowering.invoke_static(TESTS, "missException", "(Ljava/lang/Class;)V")?;
                let (catches, exception) = (Some(class), self.exception);
                self.lowering.builder.handler(Handler { covers, catches, exception, target });
                self.lowering.builder.bind(target);
            }
            Expectation::Rule(field) => {
                let (covers, target) =
                    (start..self.lowering.builder.here(), self.lowering.builder.label());
                let exception = self.exception;
                self.set(exception, 0);
                self.lowering.builder.handler(Handler { covers, catches: None, exception, target });
                self.lowering.builder.bind(target);
                self.lowering.push(self.instances[0], REFERENCE);
                self.lowering.get_field(field)?;
                self.lowering.push(exception, REFERENCE);
                let descriptor = "(Ljava/lang/Object;Ljava/lang/Throwable;)V";
                self.lowering.invoke_static(TESTS, "applyExpectedException", descriptor)?;
            }
            Expectation::NotFalse | Expectation::DynamicTests => {}
        }
        Ok(())
    }

    fn catch_aborts(&mut self, covers: Range<Pc>, target: Pc) {
        for class in self.plan.aborts {
            let (covers, exception) = (covers.clone(), self.exception);
            let catches = Some(self.lowering.program.classes.id(class));
            self.lowering.builder.handler(Handler { covers, catches, exception, target });
        }
    }

    /// A step that runs even after an assumption has failed, unless its instance was never made.
    fn clean_up(&mut self, step: &Step) -> Linked<()> {
        let (start, next) = (self.lowering.builder.here(), self.lowering.builder.label());
        if let Step::Call(Call { level, method, .. }) = step
            && !method.is_static()
        {
            self.lowering.push(self.instances[*level], REFERENCE);
            self.lowering.jump_if(IS_ZERO, next)?;
        }
        self.step(step)?;
        self.lowering.builder.bind(next);
        self.catch_aborts(start..next, next);
        Ok(())
    }

    fn step(&mut self, step: &Step) -> Linked<()> {
        match step {
            Step::Call(call) => {
                self.call(call)?;
                self.lowering.adapt(descriptor::result(call.method.member.descriptor), "V")
            }
            Step::Inject(field, cell) => {
                self.lowering.push(self.instances[0], REFERENCE);
                self.cell("cell", *cell, field.descriptor)?;
                self.lowering.put_field(*field)
            }
            Step::Collect(source) => self.collect(source),
        }
    }

    fn collect(&mut self, source: &Source) -> Linked<()> {
        let (adder, descriptor) = match source {
            Source::Row(cells) => {
                cells.iter().try_for_each(|cell| self.lowering.push_constant(cell))?;
                self.lowering.gather("[Ljava/lang/Object;", cells.len(), |_, _| Ok(()))?;
                ("addRow", "([Ljava/lang/Object;)V")
            }
            Source::Repetitions(count) => {
                self.lowering.push_int(*count);
                ("addRepetitions", "(I)V")
            }
            Source::Field(field) => {
                self.lowering.get_static(*field)?;
                self.lowering.adapt(field.descriptor, OBJECT)?;
                ("addField", TAKES_OBJECT)
            }
            Source::Factory(call) | Source::Parameters(call) => {
                self.call(call)?;
                self.lowering.adapt(descriptor::result(call.method.member.descriptor), OBJECT)?;
                let is_factory = matches!(source, Source::Factory(_));
                (if is_factory { "addArguments" } else { "addParameters" }, TAKES_OBJECT)
            }
        };
        self.lowering.invoke_static(ROWS, adder, descriptor)
    }

    /// Leaves the result on the stack.
    fn call(&mut self, call: &Call) -> Linked<()> {
        // A handler may have cut an earlier step short.
        self.lowering.initialised.clear();
        let (member, instance) = (call.method.member, self.instances[call.level]);
        let dispatch = if member.name == "<init>" {
            self.lowering.new_instance(member.class)?;
            self.lowering.duplicate(1, 0)?;
            Dispatch::Special
        } else if call.method.is_static() {
            Dispatch::Static
        } else {
            self.lowering.push(instance, REFERENCE);
            Dispatch::Virtual
        };
        let types = descriptor::parameters(member.descriptor);
        for (index, (argument, ty)) in call.arguments.iter().zip(types).enumerate() {
            match argument {
                Argument::Instance(level) => self.lowering.push(self.instances[*level], REFERENCE),
                Argument::Constant(constant) => self.lowering.push_constant(constant)?,
                Argument::Cell(cell) => self.cell("cell", *cell, ty)?,
                Argument::Converted(cell) => self.cell("converted", *cell, ty)?,
                Argument::Any(domain) => self.lowering.generate(call.method, index, ty, domain)?,
                Argument::FuzzedData => self.lowering.push_fuzzed_data(ty)?,
            }
        }
        self.lowering.invoke(dispatch, member)?;
        if dispatch == Dispatch::Special {
            let [src] = self.lowering.pop()?;
            self.lowering.builder.emit(Instr::Move { dst: instance, src });
        }
        Ok(())
    }

    fn cell(&mut self, getter: Name, index: usize, ty: Name) -> Linked<()> {
        let class = self.lowering.class_id(descriptor::class_name(ty));
        self.lowering.push_int(index as i32);
        self.lowering.push_value(self.lowering.program.mirror(class));
        self.lowering.invoke_static(ROWS, getter, "(ILjava/lang/Class;)Ljava/lang/Object;")?;
        self.lowering.adapt(OBJECT, ty)
    }

    fn set(&mut self, dst: Reg, number: u64) {
        let src = self.lowering.builder.int(Width::W32, number);
        self.lowering.builder.emit(Instr::Move { dst, src });
    }
}
