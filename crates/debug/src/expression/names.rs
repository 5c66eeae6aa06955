//! What a name stands for: a variable, a constant of the program, a runtime constant or a type.

use super::{Node, TypeName, evaluate::Evaluator};
use crate::inspect::{Item, Ty};
use allpaths_ir::{Scalar, Value};
use allpaths_machine::Given;
use anyhow::{Context, Result, bail};

impl Evaluator<'_, '_, '_> {
    pub fn name(&mut self, name: &str) -> Result<Item> {
        if let Some(number) = name.strip_prefix('$').and_then(|digits| digits.parse().ok()) {
            return self.runtime_constant(number);
        }
        let variables = self.frame.map(|frame| self.at.variables(frame)).unwrap_or_default();
        let named = |name: &str| {
            variables.iter().rfind(|variable| &*variable.name == name).map(|it| it.item.clone())
        };
        if let Some(item) = named(name) {
            return Ok(item);
        }
        if let Some(this) = named("this").filter(|_| self.is_java())
            && let Ok(field) = self.field(this, name)
        {
            return Ok(field);
        }
        let found = self
            .static_named(name)?
            .or_else(|| self.constant_named(name))
            .or_else(|| self.built_in(name));
        found.with_context(|| format!("`{name}` is not in view here"))
    }

    /// A Java field may be named without its class, if it is of the frame's own class or the only
    /// one of its name.
    fn static_named(&mut self, name: &str) -> Result<Option<Item>> {
        let function = self.at.function(self.frame);
        let is_named = |full: &str| {
            full.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        let statics = self.at.statics(function);
        let mut named = statics.iter().filter(|variable| is_named(&variable.name));
        let Some(first) = named.next() else { return Ok(None) };
        let class_of =
            |member: &str| member.rsplit_once('.').map(|(class, _)| class.replace('$', "."));
        let is_own =
            class_of(&first.name) == class_of(&self.at.machine.program.function(function).name);
        if let Some(second) =
            named.next().filter(|_| self.is_java() && !is_own && *first.name != *name)
        {
            bail!("`{name}` could be {} or {}", first.name, second.name);
        }
        Ok(Some(self.at.static_variable(first).item))
    }

    fn constant_named(&mut self, name: &str) -> Option<Item> {
        let (number, ty) = self.at.outline.constant_named(self.at.function(self.frame), name)?;
        let ty = self.at.ty(ty);
        let value = self.at.machine.constant(ty.scalar()?.width(), number as u128);
        Some(Item::value(ty, value))
    }

    fn built_in(&mut self, name: &str) -> Option<Item> {
        let null = Value::int(self.at.machine.rules.pointer_width, 0);
        let (ty, is_greatest) = match name {
            "true" | "false" => {
                return Some(self.number(Scalar::Bool, Value::bool(name == "true")));
            }
            "NULL" | "null" => return Some(Item::value(self.at.pointer_type(Ty::void()), null)),
            "INT_MAX" | "Integer.MAX_VALUE" => ("int", true),
            "INT_MIN" | "Integer.MIN_VALUE" => ("int", false),
            "LONG_MAX" | "Long.MAX_VALUE" => ("long", true),
            "LONG_MIN" | "Long.MIN_VALUE" => ("long", false),
            _ => return None,
        };
        let scalar = self.at.scalar_named(ty)?;
        Some(self.constant(scalar, scalar.width().sign_bit() - u128::from(is_greatest)))
    }

    fn runtime_constant(&mut self, number: usize) -> Result<Item> {
        let input = self
            .at
            .point
            .trail
            .inputs
            .get(number)
            .with_context(|| format!("there is no ${number} on this path"))?;
        match input.given {
            Given::Scalar(bits) => Ok(self.constant(input.info.scalar, bits)),
            Given::Symbol(symbol, None) => {
                let term = self.at.machine.terms.symbol(symbol, input.info.scalar.width());
                Ok(self.number(input.info.scalar, self.at.machine.value(term)))
            }
            _ => bail!("${number} is an array: name one element, as in ${number}[0]"),
        }
    }

    /// An element of a runtime constant that is an array, as it was before the program wrote to it.
    pub fn constant_element(&mut self, array: &Node, index: Value) -> Option<Result<Item>> {
        let Node::Name(name) = array else { return None };
        let input = self.at.point.trail.inputs.get(name.strip_prefix('$')?.parse().ok()?)?;
        let scalar = input.info.scalar;
        Some(match input.given {
            Given::Symbol(symbol, Some(_)) => {
                self.attempt(|machine| machine.term(index)).map(|index| {
                    let terms = &mut self.at.machine.terms;
                    let array = terms.array_symbol(symbol, scalar.width());
                    let element = terms.select(array, index);
                    self.number(scalar, self.at.machine.value(element))
                })
            }
            Given::Elements { ref nonzero, .. } => {
                let bits = nonzero
                    .iter()
                    .find(|entry| Some(entry.0) == index.as_number())
                    .map_or(0, |entry| entry.1);
                Ok(self.constant(scalar, bits))
            }
            _ => return None,
        })
    }

    pub fn type_named(&self, name: &TypeName) -> Result<Ty> {
        let defined = || self.at.outline.type_named(self.at.function(self.frame), &name.base);
        let base = match self.at.scalar_named(&name.base) {
            Some(scalar) => self.at.number_type(scalar),
            None if name.base == "void" => Ty::void(),
            None => self
                .at
                .ty(defined().with_context(|| format!("`{}` is not a type here", name.base))?),
        };
        Ok((0..name.stars).fold(base, |pointee, _| self.at.pointer_type(pointee)))
    }
}
