//! Scopes, variables and expressions, for any open path.

use super::Server;
use crate::{
    expression::Expression,
    inspect::{Form, Frame, Inspector, Item, Variable},
    run::PathId,
};
use allpaths_frontend::Dialect;
use allpaths_machine::Access;
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use std::ops::Range;

/// For a client that asks for all variables at once: an array may have any length.
const MOST_AT_ONCE: u64 = 1000;

#[derive(Clone)]
pub struct Handle {
    path: PathId,
    what: What,
}

#[derive(Clone)]
pub enum What {
    /// Also stands for its variables.
    Frame(Frame),
    Statics(Frame),
    RuntimeConstants,
    Assumptions(Frame),
    Parts(Item),
}

pub fn register(handles: &mut Vec<Handle>, path: PathId, what: What) -> usize {
    handles.push(Handle { path, what });
    handles.len()
}

/// The part of a list that two arguments ask for. With no count, it has `all` items.
pub fn window(arguments: &Value, start: &str, count: &str, all: u64) -> Range<u64> {
    let start = arguments[start].as_u64().unwrap_or(0);
    start..start.saturating_add(arguments[count].as_u64().filter(|count| *count > 0).unwrap_or(all))
}

fn plain(name: impl ToString, value: String) -> Value {
    json!({ "name": name.to_string(), "value": value, "variablesReference": 0 })
}

/// The last entry of a list that is cut short.
fn rest(shown: u64, all: u64) -> Option<Value> {
    (all > shown).then(|| plain("...", format!("{} more", all - shown)))
}

/// What unfolding the item shows: its own parts, or what it points to.
fn unfolded(inspector: &mut Inspector, item: &Item) -> Option<Item> {
    let Form::Pointer(pointee) = &item.ty.form else {
        return (!item.ty.is_scalar()).then(|| item.clone());
    };
    let pointer = inspector.read(item).ok()?;
    let object = inspector.point.state.heap.get(pointer.object()?);
    if object.is_some_and(|object| !object.is_live()) {
        return None;
    }
    if inspector.dialect == Dialect::Java || pointer.with_object(None).is_null() {
        return Some(inspector.whole(pointer.object()?, Some(pointee)));
    }
    let size = inspector.machine.constant(pointer.width(), pointee.size.into());
    inspector.machine.check_access(pointer, size, Access::Read).ok()?;
    Some(inspector.item_at((**pointee).clone(), pointer))
}

fn variable(
    inspector: &mut Inspector,
    handles: &mut Vec<Handle>,
    name: &str,
    item: &Item,
) -> Value {
    let mut answer = json!({
        "name": name,
        "value": inspector.show(item),
        "type": &*item.ty.name,
        "variablesReference": 0,
    });
    if let Some(inside) = unfolded(inspector, item) {
        if let Form::Array(..) = inside.ty.form {
            answer["indexedVariables"] =
                inspector.count_parts(&inside).0.min(i32::MAX as u64).into();
        }
        answer["variablesReference"] =
            register(handles, inspector.point.trail.path, What::Parts(inside)).into();
    }
    answer
}

impl Server<'_, '_> {
    fn handle(&self, id: &Value) -> Result<Handle> {
        let index = id.as_u64().and_then(|id| (id as usize).checked_sub(1));
        index
            .and_then(|index| self.handles.get(index))
            .cloned()
            .context("that reference is no longer valid")
    }

    fn frame(&self, id: &Value) -> Result<(PathId, Frame)> {
        let Handle { path, what: What::Frame(frame) } = self.handle(id)? else {
            bail!("that is not a frame")
        };
        Ok((path, frame))
    }

    pub(super) fn scopes(&mut self, arguments: &Value) -> Result<Value> {
        let (path, frame) = self.frame(&arguments["frameId"])?;
        let scopes = [
            ("Locals", What::Frame(frame.clone())),
            ("Statics", What::Statics(frame.clone())),
            ("Runtime constants", What::RuntimeConstants),
            ("Assumptions", What::Assumptions(frame)),
        ];
        let scope = |(name, what)| {
            json!({
                "name": name,
                "variablesReference": register(&mut self.handles, path, what),
                "expensive": false,
            })
        };
        Ok(json!({ "scopes": scopes.map(scope) }))
    }

    pub(super) fn variables(&mut self, arguments: &Value) -> Result<Value> {
        let Handle { path, what } = self.handle(&arguments["variablesReference"])?;
        let mut inspector = self.session.inspect_path(path);
        let is_indexed =
            matches!(&what, What::Parts(item) if matches!(item.ty.form, Form::Array(..)));
        if arguments["filter"] == if is_indexed { "named" } else { "indexed" } {
            return Ok(json!({ "variables": [] }));
        }
        let named = |variables: Vec<Variable>| {
            variables.into_iter().map(|it| (it.name.to_string(), it.item))
        };
        let (wanted, mut last) = (window(arguments, "start", "count", MOST_AT_ONCE), None);
        let items: Vec<_> = match what {
            What::RuntimeConstants => {
                let inputs = &inspector.point.trail.inputs;
                let all =
                    inputs.iter().enumerate().take(MOST_AT_ONCE as usize).map(|(n, input)| {
                        plain(
                            format!("${n}"),
                            format!("{} ({})", inspector.declared_range(input), input.info.name),
                        )
                    });
                let all = all.chain(rest(MOST_AT_ONCE, inputs.len() as u64));
                return Ok(json!({ "variables": Value::from_iter(all) }));
            }
            What::Assumptions(frame) => {
                let all =
                    inspector.assumptions().into_iter().enumerate().map(|(n, line)| plain(n, line));
                let all =
                    all.chain(inspector.invariant(&frame).map(|text| plain("invariant", text)));
                return Ok(json!({ "variables": Value::from_iter(all) }));
            }
            What::Frame(frame) => {
                let returned = inspector.returned(&frame).map(|item| ("return".to_owned(), item));
                named(inspector.variables(&frame)).chain(returned).collect()
            }
            What::Statics(frame) => named(inspector.statics_in_view(Some(&frame))).collect(),
            What::Parts(item) if item.ty.is_scalar() => vec![("*".to_owned(), item)],
            What::Parts(item) => {
                if arguments["count"].as_u64().unwrap_or(0) == 0 {
                    last = rest(wanted.end, inspector.count_parts(&item).0);
                }
                inspector
                    .parts(&item, wanted)
                    .into_iter()
                    .map(|part| (part.name, part.item))
                    .collect()
            }
        };
        let all = items
            .iter()
            .map(|(name, item)| variable(&mut inspector, &mut self.handles, name, item));
        Ok(json!({ "variables": Value::from_iter(all.chain(last)) }))
    }

    /// The debug console also takes `verify EXPR`, `assume EXPR`, `example` and `paths`.
    pub(super) fn evaluate(&mut self, arguments: &Value) -> Result<Value> {
        let text = arguments["expression"].as_str().context("there is no expression")?.trim();
        let (path, frame) = match &arguments["frameId"] {
            Value::Null => (self.session.point.trail.path, self.session.inspect().frames().next()),
            id => self.frame(id).map(|(path, frame)| (path, Some(frame)))?,
        };
        let (frame, is_console) = (frame.as_ref(), arguments["context"] == "repl");
        let lines = match text.split_once(' ').unwrap_or((text, "")) {
            ("verify", rest) if is_console => {
                self.session.inspect_path(path).verify(frame, &Expression::parse(rest)?)?
            }
            ("example", "") if is_console => self.session.inspect_path(path).example()?,
            ("paths", "") if is_console => self.session.tell_tree(),
            ("assume", rest) if is_console => {
                ensure!(path == self.session.point.trail.path, "step {path} first");
                self.session.assume(frame, &Expression::parse(rest)?)?;
                Vec::new()
            }
            _ => {
                let mut inspector = self.session.inspect_path(path);
                let item = inspector.evaluate(frame, &Expression::parse(text)?)?;
                let mut answer = variable(&mut inspector, &mut self.handles, text, &item);
                answer["result"] = inspector.print(&item).into();
                return Ok(answer);
            }
        };
        Ok(json!({ "result": lines.join("\n"), "variablesReference": 0 }))
    }
}
