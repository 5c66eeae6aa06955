//! The values that a framework passes to a test.

use super::{
    Lowering,
    calls::Dispatch,
    conditions::{Relation, Sides, Test},
};
use crate::{
    classes::{Class, Linked, Member, Method},
    descriptor::{self, Name, OBJECT, REFERENCE},
    ids::{Global, Kind, Wanted},
    load::Origin,
    testing::{Constant, Domain},
};
use allpaths_ir::{InputSource, Instr, Value, Width};

const DOMAIN: Name = "allpaths/model/Domain";
const FUZZED_DATA: Name = "allpaths/model/FuzzedData";

impl Lowering<'_> {
    /// Pushes a reference.
    pub(super) fn push_constant(&mut self, constant: &Constant) -> Linked<()> {
        match *constant {
            Constant::Null => self.push_null(),
            Constant::Primitive(ty, value) => {
                self.push_value(value);
                self.adapt(ty, OBJECT)?;
            }
            Constant::Text(ref text) => self.push_value(self.program.literal(text)),
            Constant::Class(name) => self.push_value(self.program.mirror(self.class_id(name))),
            Constant::Field(field) => self.get_static(field)?,
            Constant::Empty(ty) => {
                self.push_constant(&Constant::Class(descriptor::class_name(ty)))?;
                let descriptor = "(Ljava/lang/Class;)Ljava/lang/Object;";
                self.invoke_static("allpaths/model/TestRows", "empty", descriptor)?;
            }
        }
        Ok(())
    }

    /// Pushes any value of a domain, for the parameter of `method` at `index`.
    pub(super) fn generate(
        &mut self,
        method: &'static Method,
        index: usize,
        ty: Name,
        domain: &Domain,
    ) -> Linked<()> {
        let (program, name) = (self.program, method.parameter_name(index));
        let (dst, done) = (self.builder.reg(), self.builder.label());
        let initialised = self.initialised.len();
        if domain.may_be_null {
            let src = self.builder.int(REFERENCE, 0);
            self.builder.emit(Instr::Move { dst, src });
            self.input(format!("{name} == null").into(), "Z", InputSource::Parameter)?;
            self.jump_if(Test(Relation::Ne, Sides::Zero), done)?;
        }
        let call =
            program.client().invocation(program.classes.named(method.member.class)?, method, "");
        let (name, generic) = (program.text(&name), call.parameters[index]);
        self.any_value(Wanted { name, ty: generic, kind: Kind::Argument, depth: 1 })?;
        let [src] = self.pop()?;
        self.builder.emit(Instr::Move { dst, src });
        self.push_domain(domain)?;
        self.push(dst, descriptor::width(ty));
        self.adapt(ty, OBJECT)?;
        self.invoke(Dispatch::Virtual, Member::new(DOMAIN, "restrict", "(Ljava/lang/Object;)V"))?;
        self.builder.bind(done);
        self.initialised.truncate(initialised);
        self.push(dst, descriptor::width(ty));
        Ok(())
    }

    fn push_domain(&mut self, domain: &Domain) -> Linked<()> {
        self.new_instance(DOMAIN)?;
        let Domain { integers, reals, length, size, .. } = *domain;
        let int = |number: i32| Value::int(Width::W32, number as u64);
        let long = |bits: u64| Value::int(Width::W64, bits);
        let class = domain.class.map(|name| self.program.mirror(self.class_id(name)));
        let characters = self.program.reference(Global::Literal(domain.characters[..].into()));
        let fields = [
            ("isFuzzed", "Z", int(domain.is_fuzzed().into())),
            ("type", "Ljava/lang/Class;", class.unwrap_or(Value::int(REFERENCE, 0))),
            ("least", "J", long(integers.0 as u64)),
            ("most", "J", long(integers.1 as u64)),
            ("leastReal", "D", long(reals.0.to_bits())),
            ("mostReal", "D", long(reals.1.to_bits())),
            ("scale", "I", int(domain.scale)),
            ("leastLength", "I", int(length.0)),
            ("mostLength", "I", int(length.1)),
            ("leastSize", "I", int(size.0)),
            ("mostSize", "I", int(size.1)),
            ("characters", descriptor::STRING, characters),
            ("isNotBlank", "Z", int(domain.is_not_blank.into())),
            ("hasUniqueElements", "Z", int(domain.has_unique_elements.into())),
        ];
        for (name, ty, value) in fields {
            self.duplicate(1, 0)?;
            self.push_value(value);
            self.put_field(Member::new(DOMAIN, name, ty))?;
        }
        for (name, part) in ["elements", "values"].into_iter().zip(&domain.parts) {
            self.duplicate(1, 0)?;
            self.push_domain(part)?;
            self.put_field(Member::new(DOMAIN, name, "Lallpaths/model/Domain;"))?;
        }
        Ok(())
    }

    /// The models are compiled without Jazzer, so a subclass of the model implements its interface.
    pub(super) fn push_fuzzed_data(&mut self, interface: Name) -> Linked<()> {
        let classes = &self.program.classes;
        let model = Some(classes.named(FUZZED_DATA)?);
        let mut class = Class {
            interfaces: vec![descriptor::class_name(interface)],
            ..classes.bare("allpaths/model/FuzzedDataProvider", Origin::Model, model)
        };
        class.lay_out();
        let class = classes.define(class).id;
        self.produce(REFERENCE, |dst| Instr::New { dst, class });
        Ok(())
    }
}
