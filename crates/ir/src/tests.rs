use crate::*;

const HERE: Location = Location { file: FileId(0), line: 1, column: 1 };

fn add_one(builder: &mut Builder, reg: Reg, checks: Checks) {
    let rhs = builder.int(Width::W32, 1);
    builder.emit(Instr::Binary {
        op: BinaryOp::Add,
        width: Width::W32,
        checks,
        dst: reg,
        lhs: reg.into(),
        rhs,
    });
}

/// `while (input) r0++;`
fn counting_loop(checks: Checks) -> Function {
    let mut builder = Builder::new("count", 1, HERE);
    let (flag, head, done) = (builder.reg(), builder.here(), builder.label());
    let input = builder.input(InputInfo {
        name: "go".into(),
        scalar: Scalar::Bool,
        source: InputSource::Requested,
    });
    builder.emit(Instr::Input { dst: flag, width: Width::W1, input });
    builder.branch_on(flag.into(), false, done);
    add_one(&mut builder, Reg(0), checks);
    builder.jump(head);
    builder.bind(done);
    builder.finish(Optimise::Yes)
}

#[test]
fn a_counter_that_feeds_only_itself_is_dead() {
    let function = counting_loop(Checks::None);
    assert_eq!(function.live_before(function.loops[0].head), []);
}

#[test]
fn a_counter_that_can_overflow_is_live() {
    let function = counting_loop(Checks::Overflow);
    assert_eq!(function.live_before(function.loops[0].head), [Reg(0)]);
}

#[test]
fn an_input_that_is_only_tested_becomes_a_choice() {
    let function = counting_loop(Checks::Overflow);
    assert!(
        matches!(function.code[..2], [Instr::LoopHead { .. }, Instr::Choose { when: false, .. }]),
        "{function}"
    );
    assert!(!function.loops[0].is_last);
}

#[test]
fn a_jump_to_itself_is_a_loop_that_nothing_follows() {
    let mut builder = Builder::new("spin", 0, HERE);
    let head = builder.here();
    builder.jump(head);
    let function = builder.finish(Optimise::Yes);
    assert_eq!(function.code, [Instr::LoopHead { id: LoopId(0) }, Instr::Jump { target: Pc(0) }]);
    assert!(function.loops[0].is_last);
}

#[test]
fn a_handler_keeps_its_registers_live_during_a_call() {
    let mut builder = Builder::new("guarded", 2, HERE);
    let (exception, start) = (builder.reg(), builder.here());
    builder.call(Callee::Function(FunctionId(0)), &[Reg(1).into()], Some(Reg(0)));
    let end = builder.here();
    builder.emit(Instr::Return { value: None });
    let target = builder.here();
    builder.emit(Instr::Return { value: Some(Reg(0).into()) });
    builder.handler(Handler { covers: start..end, catches: None, exception, target });
    let function = builder.finish(Optimise::Yes);
    assert_eq!(function.live_during_call(Pc(0)), [Reg(0)]);
    assert_eq!(function.live_before(Pc(0)), [Reg(0), Reg(1)]);
}

#[test]
fn a_pinned_variable_is_live_in_all_of_its_scope() {
    let mut builder = Builder::new("owner", 1, HERE);
    let variable = builder.declare("p", TypeId(0), Place::Register(Reg(0)));
    builder.variable_mut(variable).is_pinned = true;
    let head = builder.here();
    builder.jump(head);
    assert_eq!(builder.finish(Optimise::Yes).live_before(Pc(0)), [Reg(0)]);
}

#[test]
fn only_the_first_use_of_an_unwritten_register_stays() {
    let mut builder = Builder::new("twice", 0, HERE);
    let reg = builder.reg();
    let input = builder.input(InputInfo {
        name: "v".into(),
        scalar: Scalar::Bool,
        source: InputSource::Indeterminate,
    });
    builder.emit(Instr::Use { reg, input });
    builder.emit(Instr::Use { reg, input });
    assert_eq!(
        builder.finish(Optimise::Yes).code,
        [Instr::Use { reg, input }, Instr::Return { value: None }]
    );
}
