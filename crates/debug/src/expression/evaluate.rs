//! Evaluates an expression on all the executions of a path at once. Here are the ways into memory.
//!
//! Memory is checked as the program's own accesses are. The right side of `&&`, `||` and `?:` is
//! evaluated only on the executions that reach it, so `i < n && a[i] == 0` is no fault.

use super::{Expression, Node, TypeName};
use crate::inspect::{Form, Frame, Home, INT, Inspector, Item, Ty};
use allpaths_frontend::Dialect;
use allpaths_ir::{BinaryOp, CompareOp, Scalar, Value, Width};
use allpaths_machine::{Access, Fault, Machine, Step, Stop};
use allpaths_smt::Term;
use anyhow::{Context, Result, bail, ensure};

pub(super) struct Evaluator<'e, 'a, 'l> {
    pub at: &'e mut Inspector<'a, 'l>,
    pub frame: Option<&'e Frame>,
}

impl Inspector<'_, '_> {
    pub fn evaluate(&mut self, frame: Option<&Frame>, expression: &Expression) -> Result<Item> {
        Evaluator { at: self, frame }.item(&expression.root)
    }

    /// The expression's truth, as a term over the path's own runtime constants.
    pub fn condition(&mut self, frame: Option<&Frame>, expression: &Expression) -> Result<Term> {
        let mut evaluator = Evaluator { at: self, frame };
        let truth = evaluator.truth(&expression.root)?;
        let term = evaluator.attempt(|machine| machine.term(truth))?;
        let has_new_input = self.machine.state.history.inputs != self.point.state.history.inputs;
        ensure!(!has_new_input, "that depends on an address, which the program has not looked at");
        Ok(term)
    }
}

impl Evaluator<'_, '_, '_> {
    pub fn is_java(&self) -> bool {
        self.at.dialect == Dialect::Java
    }

    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Machine) -> Step<T>) -> Result<T> {
        let result = work(self.at.machine);
        self.explained(result)
    }

    /// A result is good only if it holds for all executions: that is, if the machine did not fork.
    fn explained<T>(&mut self, result: Step<T>) -> Result<T> {
        let has_forked = self.at.machine.discard_offshoots();
        let message = match result.map_err(|stop| *stop) {
            Ok(value) if !has_forked => return Ok(value),
            Ok(_) => {
                bail!("a pointer there may point to several objects: narrow the path with `assume`")
            }
            Err(Stop::Fault(fault)) => self.at.machine.explain(&fault).message,
            Err(Stop::Abandoned(reason)) => reason.to_string(),
            Err(other) => format!("{other:?}"),
        };
        bail!("{}{message}", if has_forked { "in some executions, " } else { "" })
    }

    pub fn number(&self, scalar: Scalar, value: Value) -> Item {
        Item::value(self.at.number_type(scalar), value)
    }

    pub fn constant(&mut self, scalar: Scalar, bits: u128) -> Item {
        let value = self.at.machine.constant(scalar.width(), bits);
        self.number(scalar, value)
    }

    pub fn item(&mut self, node: &Node) -> Result<Item> {
        match node {
            Node::Number(text) => self
                .literal(text)
                .with_context(|| format!("`{text}` is not a number that can be written here")),
            Node::Character(code) => {
                self.character(*code).context("a `char` cannot hold that character")
            }
            Node::Name(name) => self.name(name),
            Node::Member(whole, name) => self.member(whole, name),
            Node::Method(receiver, name, arguments) => self.method(receiver, name, arguments),
            Node::Index(parts) => self.element(&parts[0], &parts[1]),
            Node::Unary("*" | "&", _) | Node::SizeOf(_) | Node::SizeOfType(_) if self.is_java() => {
                bail!("Java has no such operator")
            }
            Node::Unary("*", pointer) => {
                self.operand(pointer).and_then(|(ty, value)| self.dereference(&ty, value))
            }
            Node::Unary("&", place) => self.item(place).and_then(|item| self.address(item)),
            Node::Unary(operator, operand) => self.unary(operator, operand),
            Node::Binary(operator, parts) => self.binary(operator, parts),
            Node::Conditional(parts) => self.conditional(parts),
            Node::Cast(name, operand) => self.cast(name, operand),
            Node::SizeOf(operand) => {
                let as_type = |name: &String| {
                    self.type_named(&TypeName { base: name.clone(), stars: 0 }).ok()
                };
                let named = if let Node::Name(name) = &**operand { as_type(name) } else { None };
                self.item(operand)
                    .and_then(|item| self.size_of(operand, &item))
                    .or_else(|error| Ok(self.size(&named.ok_or(error)?)))
            }
            Node::SizeOfType(name) => self.type_named(name).map(|ty| self.size(&ty)),
        }
    }

    fn size(&mut self, ty: &Ty) -> Item {
        self.constant(Scalar::Unsigned(self.at.machine.rules.pointer_width), ty.size.into())
    }

    fn size_of(&mut self, node: &Node, item: &Item) -> Result<Item> {
        // C makes an `int` of what is shown here as a character or a truth.
        let is_computed = matches!(
            node,
            Node::Character(_)
                | Node::Unary("!" | "-" | "+" | "~", _)
                | Node::Binary(..)
                | Node::Conditional(_)
        );
        if is_computed && item.ty.scalar().is_some_and(|scalar| scalar.width() < Width::W32) {
            return Ok(self.size(&self.at.number_type(INT)));
        }
        let (Form::Array(_, None), Some(object), Node::Name(_)) =
            (&item.ty.form, item.object(), node)
        else {
            ensure!(item.ty.size > 0, "the size of a `{}` is not known", item.ty.name);
            return Ok(self.size(&item.ty));
        };
        // An array of variable length fills its block.
        let width = self.at.machine.rules.pointer_width;
        let bytes = self.attempt(|machine| {
            let bytes = machine.object(object)?.length();
            machine.resize(bytes, width, false)
        })?;
        Ok(self.number(Scalar::Unsigned(width), bytes))
    }

    /// The value of a number or a pointer. A C array is its address, and a Java box what it holds.
    pub fn operand(&mut self, node: &Node) -> Result<(Ty, Value)> {
        self.as_written(node).and_then(|operand| self.unboxed(operand))
    }

    /// The same, but a box stays a reference.
    pub fn as_written(&mut self, node: &Node) -> Result<(Ty, Value)> {
        let mut item = self.item(node)?;
        if let Form::Array(element, _) = &item.ty.form {
            item = self.address(Item { ty: Ty::clone(element), home: item.home.clone() })?;
        }
        ensure!(item.ty.is_scalar(), "a `{}` is neither a number nor a pointer", item.ty.name);
        let value = self.at.read(&item).and_then(|value| self.at.machine.determinate(value));
        let value = self.explained(value)?;
        // A bit-field that an `int` can hold is promoted to one, whatever its type (C17 6.3.1.1p2).
        if let Home::Memory { bits: Some(bits), .. } = &item.home
            && bits.len() < 32
        {
            let is_signed = item.ty.scalar().is_some_and(|scalar| scalar.is_signed());
            return Ok((
                self.at.number_type(INT),
                self.attempt(|machine| machine.resize(value, Width::W32, is_signed))?,
            ));
        }
        Ok((item.ty, value))
    }

    pub fn unboxed(&mut self, (ty, value): (Ty, Value)) -> Result<(Ty, Value)> {
        let object = value.object().filter(|_| self.is_java()).map(|id| self.at.whole(id, None));
        let Some(inside) = object.and_then(|object| self.at.unboxed(&object)) else {
            return Ok((ty, value));
        };
        let value = self.at.read(&inside);
        Ok((inside.ty, self.explained(value)?))
    }

    fn dereference(&mut self, ty: &Ty, pointer: Value) -> Result<Item> {
        let Form::Pointer(pointee) = &ty.form else { bail!("a `{}` is not a pointer", ty.name) };
        if self.is_java() {
            let id = self.attempt(|machine| machine.referent(pointer))?;
            return Ok(self.at.whole(id, None));
        }
        ensure!(!matches!(pointee.form, Form::Opaque), "a `{}` has no value", pointee.name);
        let size = Value::int(Width::W64, pointee.size);
        let (object, offset) =
            self.attempt(|machine| machine.check_access(pointer, size, Access::Read))?;
        Ok(Item { ty: Ty::clone(pointee), home: Home::Memory { object, offset, bits: None } })
    }

    fn address(&mut self, item: Item) -> Result<Item> {
        let Home::Memory { object, offset, bits: None } = item.home else {
            bail!("that has no address, since the program never takes one");
        };
        let offset =
            self.attempt(|machine| machine.resize(offset, machine.rules.pointer_width, true))?;
        Ok(Item::value(self.at.pointer_type(item.ty), offset.with_object(Some(object))))
    }

    /// What a pointer points to, or else the item itself.
    fn followed(&mut self, item: Item) -> Result<Item> {
        let Form::Pointer(_) = item.ty.form else { return Ok(item) };
        let pointer = self.at.read(&item);
        let pointer = self.explained(pointer)?;
        self.dereference(&item.ty, pointer)
    }

    fn member(&mut self, whole: &Node, name: &str) -> Result<Item> {
        match (self.item(whole), whole) {
            (Ok(whole), _) => self.field(whole, name),
            (Err(error), Node::Name(class)) if self.is_java() => {
                self.name(&format!("{class}.{name}")).map_err(|_| error)
            }
            (Err(error), _) => Err(error),
        }
    }

    pub fn field(&mut self, whole: Item, name: &str) -> Result<Item> {
        let whole = self.followed(whole)?;
        let length = self.at.length(&whole).filter(|_| self.is_java() && name == "length");
        let found =
            length.map(|length| self.number(INT, length)).or_else(|| self.at.member(&whole, name));
        found.with_context(|| format!("a `{}` has no field `{name}`", whole.ty.name))
    }

    /// The two methods that a string needs, as an array has its length and its elements.
    fn method(&mut self, receiver: &Node, name: &str, arguments: &[Node]) -> Result<Item> {
        let receiver = self.item(receiver).and_then(|item| self.followed(item))?;
        match (self.at.java_string(&receiver), name, arguments) {
            (Some((_, length)), "length", []) => Ok(self.number(INT, length)),
            (Some((object, length)), "charAt", [index]) => {
                let index = self.integer(index, Width::W32)?;
                let offset = self.attempt(|machine| {
                    if machine.holds(CompareOp::ULe, length, index)? {
                        return Err(Fault::IndexOutOfBounds { index, length }.into());
                    }
                    let index = machine.resize(index, Width::W64, false)?;
                    machine.binary_with(BinaryOp::Mul, index, 2)
                })?;
                let ty =
                    self.at.number_type(Scalar::Character { width: Width::W16, signed: false });
                Ok(Item { ty, home: Home::Memory { object, offset, bits: None } })
            }
            _ => bail!(
                "an expression here cannot call a method, except a String's length and charAt"
            ),
        }
    }

    fn element(&mut self, array: &Node, index: &Node) -> Result<Item> {
        let index = self.integer(index, Width::W64)?;
        if let Some(element) = self.constant_element(array, index) {
            return element;
        }
        let (ty, pointer) = self.operand(array)?;
        if !self.is_java() {
            let pointer = self.advance(&ty, pointer, BinaryOp::Add, index)?;
            return self.dereference(&ty, pointer);
        }
        let Form::Array(element, _) = self.dereference(&ty, pointer)?.ty.form else {
            bail!("a `{}` is not an array", ty.name)
        };
        let value = self.attempt(|machine| {
            let index = machine.resize(index, Width::W32, true)?;
            machine.get_element(pointer, index)
        })?;
        Ok(Item::value(Ty::clone(&element), value))
    }
}
