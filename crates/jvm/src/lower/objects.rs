//! Objects, arrays, fields, casts, and the checks that a class is initialised.

use super::{Lowering, calls::Dispatch};
use crate::{
    classes::{ASSERTIONS_DISABLED, Class, Field, Linked, Member},
    descriptor::{self, Name, OBJECT, REFERENCE},
    globals::{Initialisation, STATUS_SLOT},
    ids::{Body, Global},
    load::Origin,
    natives::UNMADE,
    program::Native,
};
use allpaths_ir::{Callee, ClassId, CompareOp, Instr, Operand, Value, Width};
use cafebabe::{
    FieldAccessFlags,
    bytecode::{Opcode, PrimitiveArrayType},
    constant_pool::ObjectArrayType,
};

const NEW_ARRAYS: Member =
    Member::new("allpaths/model/Bytecodes", "newArrays", "(Ljava/lang/Class;[I)Ljava/lang/Object;");
/// A method without a loop reads this many elements of an input exactly. It may still be called in
/// a loop.
const EXACT_PREFIX: i32 = 3;
const GET_ELEMENT: Member =
    Member::new("allpaths/model/Elements", "get", "([Ljava/lang/Object;II)Ljava/lang/Object;");

impl Lowering<'_> {
    pub(super) fn object_instruction(&mut self, opcode: &'static Opcode<'static>) -> Linked<()> {
        use Opcode::*;
        match opcode {
            Invokestatic(method) => self.invoke(Dispatch::Static, method.into()),
            Invokespecial(method) => self.invoke(Dispatch::Special, method.into()),
            Invokevirtual(method) | Invokeinterface(method, _) => {
                self.invoke(Dispatch::Virtual, method.into())
            }
            New(class) => self.new_instance(class),
            Getfield(field) => self.get_field(field.into()),
            Putfield(field) => self.put_field(field.into()),
            Getstatic(field) => self.get_static(field.into()),
            Putstatic(field) => self.put_static(field.into()),
            Checkcast(_) if self.origin == Origin::Model => Ok(()),
            Checkcast(class) => self.cast(self.named_class(class)),
            Instanceof(class) => {
                self.call_native(Native::InstanceOf(self.named_class(class)), 1, "Z")
            }
            Monitorenter | Monitorexit => self.monitor(matches!(opcode, Monitorenter)),

            Newarray(element) => self.new_array(self.program.classes.id(primitive_array(element))),
            Anewarray(component) => {
                let classes = &self.program.classes;
                self.new_array(classes.array_of(classes.name(self.named_class(component))))
            }
            Multianewarray(class, dimensions) => {
                self.new_arrays(self.named_class(class), (*dimensions).into())
            }
            Arraylength => self.array_length(),
            Baload => self.get_element(Width::W8, true),
            Saload => self.get_element(Width::W16, true),
            Caload => self.get_element(Width::W16, false),
            Aaload if self.program.has_unmade_elements => self.get_object(),
            Iaload | Faload | Aaload => self.get_element(Width::W32, false),
            Laload | Daload => self.get_element(Width::W64, false),
            Bastore => self.set_element(Width::W8),
            Sastore | Castore => self.set_element(Width::W16),
            Iastore | Fastore => self.set_element(Width::W32),
            Lastore | Dastore => self.set_element(Width::W64),
            Aastore => {
                self.stack.extend_from_within(self.below(3)?..);
                self.call_native(Native::CheckStore, 3, "V")?;
                self.set_element(REFERENCE)
            }
            _ => Err(self.malformed("a reserved opcode")),
        }
    }

    fn named_class(&self, class: &'static ObjectArrayType<'static>) -> ClassId {
        match class {
            ObjectArrayType::BinaryName(name) => self.class_id(name),
            ObjectArrayType::ArrayType(descriptor) => {
                self.program.classes.id(&descriptor.to_string())
            }
        }
    }

    /// Whether making an instance or calling a static method can start an initialiser. The JDK's
    /// never do.
    pub(super) fn may_initialise(&self, class: Name) -> bool {
        self.origin == Origin::User && !class.starts_with("java/")
    }

    pub(super) fn new_instance(&mut self, name: Name) -> Linked<()> {
        let class = self.class_id(name);
        if self.may_initialise(name) {
            if let Some(misfit) = self.misfit_of_new(name) {
                return self.unsupported(misfit, 0, OBJECT);
            }
            self.initialise_users(name)?;
        }
        self.produce(REFERENCE, |dst| Instr::New { dst, class });
        if self.program.classes.has_ages
            && self.origin == Origin::User
            && let Ok(class) = self.program.classes.get(class)
        {
            self.renew_all(class)?;
        }
        Ok(())
    }

    pub(super) fn initialise_users(&mut self, name: Name) -> Linked<()> {
        match self.program.classes.named(name) {
            Ok(class) if class.origin == Origin::User => self.initialise(class),
            Ok(_) => Ok(()),
            Err(error) => self.unsupported(error, 0, "V"),
        }
    }

    pub(super) fn initialise(&mut self, class: &'static Class) -> Linked<()> {
        match self.program.classes.needs_initialising(class) {
            Ok(true) if !self.initialised.contains(&class.id) => self.initialised.push(class.id),
            Ok(_) => return Ok(()),
            Err(error) => return self.unsupported(error, 0, "V"),
        }
        let done = self.builder.label();
        self.jump_if_status(class, Initialisation::Started, done);
        self.builder.call(
            Callee::Function(self.program.function_id(Body::Initialiser(class.id))),
            &[],
            None,
        );
        self.builder.bind(done);
        Ok(())
    }

    pub(super) fn jump_if_status(
        &mut self,
        class: &Class,
        status: Initialisation,
        target: allpaths_ir::Pc,
    ) {
        let (object, rhs) = (self.statics(class), self.builder.constant(status.into()));
        let lhs = self.compute(|dst| Instr::GetSlot { dst, object, slot: STATUS_SLOT });
        self.builder.emit(Instr::Branch { op: CompareOp::Eq, width: Width::W32, lhs, rhs, target });
    }

    pub(super) fn statics(&mut self, class: &Class) -> Operand {
        self.builder.constant(self.program.reference(Global::Statics(class.id)))
    }

    /// The field, or else an instruction that stops the path in the place of the access.
    fn field(
        &mut self,
        member: Member,
        is_static: bool,
        writes: bool,
    ) -> Linked<Option<&'static Field>> {
        self.class_id(member.class);
        let error = match self.program.classes.field(member) {
            Ok(field) if field.is_static() == is_static => {
                match self.misfit_of_field(field, writes) {
                    Some(misfit) => misfit.into(),
                    None => return Ok(Some(field)),
                }
            }
            Ok(_) => {
                format!("the field {member} is not of the kind that its user was compiled for")
                    .into()
            }
            Err(error) => error,
        };
        let arguments = usize::from(!is_static) + usize::from(writes);
        self.unsupported(error, arguments, if writes { "V" } else { member.descriptor })
            .map(|()| None)
    }

    pub(super) fn get_field(&mut self, member: Member) -> Linked<()> {
        let Some(field) = self.field(member, false, false)? else { return Ok(()) };
        self.check_age(field)?;
        self.get_slot(field.slot, member.descriptor)
    }

    pub(super) fn get_slot(&mut self, slot: u32, descriptor: &str) -> Linked<()> {
        self.pop().map(|[object]| {
            self.produce(descriptor::width(descriptor), |dst| Instr::GetSlot { dst, object, slot })
        })
    }

    pub(super) fn put_field(&mut self, member: Member) -> Linked<()> {
        let Some(field) = self.field(member, false, true)? else { return Ok(()) };
        let [object, value] = self.pop()?;
        self.builder.emit(Instr::SetSlot { object, slot: field.slot, value });
        self.renew(object, field)
    }

    pub(super) fn get_static(&mut self, member: Member) -> Linked<()> {
        if member.name == ASSERTIONS_DISABLED {
            self.push_int((self.origin != Origin::User).into());
            return Ok(());
        }
        if self.get_salt(member)? {
            return Ok(());
        }
        let Some(field) = self.field(member, true, false)? else { return Ok(()) };
        let class = self.program.classes.named(field.member.class)?;
        let constant = field.constant.filter(|_| field.flags.contains(FieldAccessFlags::FINAL));
        if constant.is_none() || class.origin == Origin::User {
            self.initialise(class)?;
        }
        if let Some(constant) = constant {
            self.push_value(self.program.constant(constant));
            return Ok(());
        }
        let statics = self.statics(class);
        self.push(statics, REFERENCE);
        self.check_age(field)?;
        self.get_slot(field.slot, member.descriptor)
    }

    pub(super) fn put_static(&mut self, member: Member) -> Linked<()> {
        let Some(field) = self.field(member, true, true)? else { return Ok(()) };
        let class = self.program.classes.named(field.member.class)?;
        self.initialise(class)?;
        let object = self.statics(class);
        self.pop()
            .map(|[value]| self.builder.emit(Instr::SetSlot { object, slot: field.slot, value }))?;
        self.renew(object, field)
    }

    pub(super) fn cast(&mut self, class: ClassId) -> Linked<()> {
        self.duplicate(1, 0)?;
        self.call_native(Native::CheckCast(class), 1, "V")
    }

    /// With one thread, entering a monitor only rejects null.
    fn monitor(&mut self, enters: bool) -> Linked<()> {
        if enters {
            self.require_non_null(self.below(1)?);
        }
        let [object] = self.pop()?;
        if let Some(dst) = self.monitor.and_then(Operand::reg).filter(|reg| reg.index() > 0) {
            let src = if enters { object } else { self.builder.int(REFERENCE, 0) };
            self.builder.emit(Instr::Move { dst, src });
        }
        Ok(())
    }

    /// Faults if the stack's entry at `index` is null. Every object has a length, if only 0.
    pub(super) fn require_non_null(&mut self, index: usize) {
        let array = self.stack[index].operand;
        self.compute(|dst| Instr::Length { dst, array });
    }

    pub(super) fn new_array(&mut self, class: ClassId) -> Linked<()> {
        self.call_native(Native::NewArray(class), 1, OBJECT)
    }

    /// Replaces the top `count` entries with an array of them. `prepare` turns each into an
    /// element, given its index.
    pub(super) fn gather(
        &mut self,
        array: &str,
        count: usize,
        mut prepare: impl FnMut(&mut Self, usize) -> Linked<()>,
    ) -> Linked<()> {
        let first = self.below(count)?;
        self.push_int(count as i32);
        self.new_array(self.program.classes.id(array))?;
        for index in 0..count {
            self.duplicate(1, 0)?;
            self.push_int(index as i32);
            self.push_copy(first + index);
            prepare(self, index)?;
            self.set_element(Width::W32)?;
        }
        self.keep_top_at(first);
        Ok(())
    }

    fn new_arrays(&mut self, class: ClassId, dimensions: usize) -> Linked<()> {
        self.gather("[I", dimensions, |_, _| Ok(()))?;
        self.push_value(self.program.mirror(class));
        self.below(2).map(|at| self.stack.swap(at, at + 1))?;
        self.invoke(Dispatch::Static, NEW_ARRAYS)
    }

    pub(super) fn array_length(&mut self) -> Linked<()> {
        self.pop().map(|[array]| self.produce(Width::W32, |dst| Instr::Length { dst, array }))
    }

    pub(super) fn get_element(&mut self, width: Width, signed: bool) -> Linked<()> {
        let [array, index] = self.pop()?;
        self.produce(width.max(Width::W32), |dst| Instr::GetElement {
            dst,
            width,
            signed,
            array,
            index,
        });
        Ok(())
    }

    /// `aaload`, where the element may be one of an input that has not been made yet.
    fn get_object(&mut self) -> Linked<()> {
        let ([array, index], dst, made) = (self.pop()?, self.scratch(), self.builder.label());
        self.builder.emit(Instr::GetElement { dst, width: REFERENCE, signed: false, array, index });
        let rhs = self.builder.constant(UNMADE);
        self.builder.emit(Instr::Branch {
            op: CompareOp::Ne,
            width: REFERENCE,
            lhs: dst.into(),
            rhs,
            target: made,
        });
        let exact_below = match self.builder.value_of(index) {
            Some(_) => i32::MAX,
            None if self.has_loop => 0,
            None => EXACT_PREFIX,
        };
        let exact_below = self.builder.int(Width::W32, exact_below as u64);
        let get = Callee::Function(self.program.function_id(Body::Method(GET_ELEMENT)));
        self.builder.call(get, &[array, index, exact_below], Some(dst));
        self.builder.bind(made);
        self.held.clear();
        self.push(dst, REFERENCE);
        Ok(())
    }

    pub(super) fn set_element(&mut self, width: Width) -> Linked<()> {
        self.pop().map(|[array, index, value]| {
            self.builder.emit(Instr::SetElement { width, array, index, value })
        })
    }

    pub(super) fn push_null(&mut self) {
        self.push_value(Value::int(REFERENCE, 0));
    }
}

fn primitive_array(element: &PrimitiveArrayType) -> Name {
    match element {
        PrimitiveArrayType::Boolean => "[Z",
        PrimitiveArrayType::Byte => "[B",
        PrimitiveArrayType::Char => "[C",
        PrimitiveArrayType::Short => "[S",
        PrimitiveArrayType::Int => "[I",
        PrimitiveArrayType::Long => "[J",
        PrimitiveArrayType::Float => "[F",
        PrimitiveArrayType::Double => "[D",
    }
}
