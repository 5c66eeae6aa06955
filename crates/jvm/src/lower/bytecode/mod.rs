//! Walks a method's bytecode once, in order, and lowers the instructions that jump or name a local.

mod joins;
mod nesting;
mod source;

use super::{Lowering, conditions::Test, source_file};
use crate::{
    classes::{Linked, Method},
    descriptor::{self, REFERENCE},
    load::{Origin, Parsed},
    program::Program,
    testing::is_library,
};
use allpaths_ir::{BinaryOp, Checks, Instr, Location, Optimise, Pc, Reg, Value, VariableId, Width};
use cafebabe::{
    MethodAccessFlags,
    attributes::{CodeData, LocalVariableEntry},
    bytecode::Opcode,
};
use rustc_hash::FxHashMap;

type Opcodes = &'static [(usize, Opcode<'static>)];

struct Walk<'p> {
    lowering: Lowering<'p>,
    file: Parsed,
    opcodes: Opcodes,
    /// The next of them to lower.
    next: usize,
    /// All by offset.
    joins: FxHashMap<usize, Join>,
    /// The loops that start at a join besides the outermost: each one's last jump back, and its
    /// head. Innermost first.
    inner_heads: FxHashMap<usize, Vec<(usize, Pc)>>,
    boundaries: FxHashMap<usize, Pc>,
    lines: FxHashMap<usize, u32>,
    locals: FxHashMap<u16, Reg>,
    parameters: usize,
    variables: Vec<(&'static LocalVariableEntry<'static>, Option<VariableId>)>,
    falls_through: bool,
    is_in_test_library: bool,
    /// For the debugger, where there is no source to show.
    stops_at_each_instruction: bool,
}

/// A place that control can jump to.
pub(super) struct Join {
    pub label: Pc,
    /// How many jumps and handlers lead here.
    pub arrivals: usize,
    /// The widths on the stack, once they are known.
    shape: Option<Vec<Width>>,
}

pub(super) fn lower<'p>(
    program: &'p Program,
    method: &Method,
    code: &'static CodeData<'static>,
    file: Parsed,
) -> Linked<Lowering<'p>> {
    let receiver = (!method.is_static()).then_some(descriptor::OBJECT);
    let (mut locals, mut slot) = (FxHashMap::default(), 0);
    for (index, parameter) in
        receiver.into_iter().chain(descriptor::parameters(method.member.descriptor)).enumerate()
    {
        locals.insert(slot, Reg::at(index));
        slot += descriptor::width(parameter).bits() as u16 / 32;
    }
    let location = Location {
        file: source_file(program, method.member.class, Some(file)),
        line: 0,
        column: 0,
    };
    let is_in_test_library = is_library(&program.classes, method.member.class);
    let mut walk = Walk {
        lowering: Lowering::new(program, method.member, method.origin, locals.len(), location),
        file,
        opcodes: code.bytecode.as_ref().map_or(&[], |bytecode| &bytecode.opcodes),
        next: 0,
        joins: FxHashMap::default(),
        inner_heads: FxHashMap::default(),
        boundaries: FxHashMap::default(),
        lines: FxHashMap::default(),
        parameters: locals.len(),
        locals,
        variables: Vec::new(),
        falls_through: true,
        is_in_test_library,
        stops_at_each_instruction: program.optimise == Optimise::No
            && method.origin == Origin::User
            && !is_in_test_library
            && !program.has_source(location.file, code),
    };
    if method.origin != Origin::User || walk.is_in_test_library {
        walk.lowering.builder.mark_library();
    }
    walk.lowering.is_bytecode = true;
    walk.lowering.has_loop =
        walk.opcodes.iter().any(|(_, opcode)| jumps(opcode).iter().any(|by| *by < 0));
    walk.find_joins(code)?;
    walk.read_attributes(code);
    walk.find_inner_loops();
    walk.name_parameters(method);
    walk.track_monitor(method);
    walk.lowering.note_traversal()?;
    // An instance can outlive the failure of its class's initialiser, and so can a subclass, which
    // calls a constructor.
    let is_initialised = method.origin != Origin::User || method.is_static();
    let own = (is_initialised
        && (method.origin == Origin::User || method.member.name == "<clinit>"))
        .then(|| program.classes.id(method.member.class));
    walk.lowering.initialised.extend(own);
    while let Some((offset, opcode)) = walk.opcodes.get(walk.next) {
        if walk.arrive(*offset)? {
            walk.lowering.initialised.truncate(usize::from(own.is_some()));
        }
        walk.next += 1;
        walk.lowering.expects_missing_class = catches_missing_class(code, *offset);
        walk.instruction(*offset, opcode)?;
    }
    walk.mark(code.code.len());
    if walk.falls_through {
        return Err(walk.lowering.malformed("control runs off the end of the code"));
    }
    Ok(walk.lowering)
}

fn catches_missing_class(code: &CodeData<'_>, offset: usize) -> bool {
    code.exception_table.iter().any(|handler| {
        let caught = handler.catch_type.as_deref();
        (handler.start_pc.into()..handler.end_pc.into()).contains(&offset)
            && matches!(caught, Some("java/lang/NoClassDefFoundError" | "java/lang/LinkageError"))
    })
}

fn moved(offset: usize, by: i32) -> usize {
    offset.wrapping_add_signed(by as isize)
}

fn jumps(opcode: &Opcode<'_>) -> Vec<i32> {
    match opcode {
        Opcode::Goto(by) | Opcode::Jsr(by) => vec![*by],
        Opcode::Tableswitch(table) => table.jumps.iter().copied().chain([table.default]).collect(),
        Opcode::Lookupswitch(table) => {
            table.match_offsets.iter().map(|case| case.1).chain([table.default]).collect()
        }
        _ => Test::of(opcode).map(|(_, by)| by).into_iter().collect(),
    }
}

impl Walk<'_> {
    fn track_monitor(&mut self, method: &Method) {
        let holds_receiver =
            method.flags.contains(MethodAccessFlags::SYNCHRONIZED) && !method.is_static();
        let receiver = holds_receiver.then(|| Reg::at(0).into());
        self.lowering.monitor = receiver;
        if self.opcodes.iter().any(|(_, opcode)| matches!(opcode, Opcode::Monitorenter)) {
            let builder = &mut self.lowering.builder;
            let (dst, src) = (builder.reg(), receiver.unwrap_or_else(|| builder.int(REFERENCE, 0)));
            builder.emit(Instr::Move { dst, src });
            self.lowering.monitor = Some(dst.into());
        }
    }

    fn local(&mut self, slot: u16) -> Reg {
        *self.locals.entry(slot).or_insert_with(|| self.lowering.builder.reg())
    }

    /// Passes over instructions that were lowered with the one before them.
    fn skip(&mut self, count: usize) {
        let opcodes = self.opcodes;
        opcodes[self.next..][..count].iter().for_each(|(offset, _)| self.mark(*offset));
        self.next += count;
    }

    fn instruction(&mut self, offset: usize, opcode: &'static Opcode<'static>) -> Linked<()> {
        use Opcode::*;
        if !self.falls_through {
            return Ok(());
        }
        if let Some((test, by)) = Test::of(opcode) {
            return self.branch(test, moved(offset, by));
        }
        if let Some((at, next)) =
            self.opcodes.get(self.next).filter(|(at, _)| !self.joins.contains_key(at))
            && let Some((test, by)) = Test::fused(opcode, next)
        {
            self.skip(1);
            return self.branch(test, moved(*at, by));
        }
        match *opcode {
            Iload(slot) | Fload(slot) | Aload(slot) => self.load(slot, Width::W32),
            Lload(slot) | Dload(slot) => self.load(slot, Width::W64),
            Istore(slot) | Fstore(slot) | Astore(slot) | Lstore(slot) | Dstore(slot) => {
                let ([src], dst) = (self.lowering.pop()?, self.local(slot));
                self.lowering.preserve(dst);
                self.lowering.builder.emit(Instr::Move { dst, src });
            }
            Iinc(slot, step) => {
                let (dst, rhs) =
                    (self.local(slot), self.lowering.builder.int(Width::W32, step as u64));
                self.lowering.preserve(dst);
                let (op, width, checks) = (BinaryOp::Add, Width::W32, Checks::None);
                self.lowering.builder.emit(Instr::Binary {
                    op,
                    width,
                    checks,
                    dst,
                    lhs: dst.into(),
                    rhs,
                });
            }
            Goto(by) => self.go_to(moved(offset, by))?,
            Tableswitch(ref table) => {
                let cases = (table.low..=table.high).zip(table.jumps.iter().copied());
                self.switch(offset, cases, table.default)?;
            }
            Lookupswitch(ref table) => {
                self.switch(offset, table.match_offsets.iter().copied(), table.default)?
            }
            Jsr(by) => {
                let back = self
                    .opcodes
                    .get(self.next)
                    .ok_or_else(|| self.lowering.malformed("`jsr` comes last"))?
                    .0;
                self.lowering.settle(0)?;
                self.label(back)?;
                self.lowering.push_int(back as i32);
                self.go_to(moved(offset, by))?;
            }
            Ret(slot) => {
                let backs: Vec<_> = self
                    .subroutine_returns()
                    .iter()
                    .map(|at| (*at as u64, self.joins[at].label))
                    .collect();
                let (_, any) =
                    *backs.first().ok_or_else(|| self.lowering.malformed("`ret` without `jsr`"))?;
                let address = self.local(slot).into();
                self.lowering.settle(0)?;
                self.lowering.builder.switch(Width::W32, address, backs, any);
                self.falls_through = false;
            }
            Return => self.end(Instr::Return { value: None }),
            Ireturn | Lreturn | Freturn | Dreturn | Areturn => {
                let [value] = self.lowering.pop()?;
                self.end(Instr::Return { value: Some(value) });
            }
            Athrow => {
                let [exception] = self.lowering.pop()?;
                self.end(Instr::Throw { exception });
            }
            Invokedynamic(ref site) => self.lowering.invoke_dynamic(site, self.file, offset)?,
            _ => {
                self.lowering.destination =
                    matches!(opcode, Invokestatic(_)).then(|| self.destination()).flatten();
                self.lowering.straight_line(opcode)?;
            }
        }
        Ok(())
    }

    fn load(&mut self, slot: u16, width: Width) {
        let reg = self.local(slot);
        self.lowering.push(reg, width);
    }

    fn end(&mut self, instr: Instr) {
        self.lowering.builder.emit(instr);
        self.falls_through = false;
    }

    fn go_to(&mut self, offset: usize) -> Linked<()> {
        self.lowering.settle(0)?;
        let target = self.label(offset)?;
        self.end(Instr::Jump { target });
        Ok(())
    }

    fn switch(
        &mut self,
        offset: usize,
        cases: impl Iterator<Item = (i32, i32)>,
        default: i32,
    ) -> Linked<()> {
        self.lowering.settle(1)?;
        let [value] = self.lowering.pop()?;
        let key = |number: i32| Value::int(Width::W32, number as u64).bits();
        let cases = cases
            .map(|(number, by)| Ok((key(number), self.label(moved(offset, by))?)))
            .collect::<Linked<_>>()?;
        let default = self.label(moved(offset, default))?;
        self.lowering.builder.switch(Width::W32, value, cases, default);
        self.falls_through = false;
        Ok(())
    }

    fn branch(&mut self, test: Test, target: usize) -> Linked<()> {
        // A model's comparison that is used as a value: javac jumps to a 0, or else pushes a 1 and
        // jumps over it.
        if self.lowering.origin == Origin::Model
            && let [
                (one, Opcode::Iconst1),
                (jump, Opcode::Goto(by)),
                (zero, Opcode::Iconst0),
                (after, _),
                ..,
            ] = self.opcodes[self.next..]
            && (zero, after) == (target, moved(jump, by))
            && !self.joins.contains_key(&one)
            && self.joins[&zero].arrivals == 1
        {
            self.joins.entry(after).and_modify(|join| join.arrivals -= 1);
            self.lowering.push_truth(test.negated())?;
            self.skip(3);
            return Ok(());
        }
        self.lowering.settle(test.operands())?;
        let condition = self.lowering.condition(test)?;
        let target = self.label(target)?;
        self.lowering.branch_if(condition, target);
        Ok(())
    }
}
