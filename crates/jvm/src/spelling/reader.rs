//! Follows the notes of a run, and builds its statements.

use super::{
    literals,
    tree::{Array, Expr, Script, Statement},
};
use crate::{
    descriptor::{self, Name, STRING},
    journal::Note,
    program::{Native, Program},
};
use allpaths_ir::{InputSource, Value};
use allpaths_machine::{Given, Input, JournalEntry};
use cafebabe::FieldAccessFlags;
use heck::ToLowerCamelCase;
use std::collections::BTreeMap;

/// A longer array is filled by assignments.
const LONGEST_INITIALISER: u64 = 16;
/// Those that a class or a parameter may be named after, and that no variable can have.
const KEYWORDS: &str = "assert boolean break byte case catch char class const continue default do \
                        double enum final float for goto if import int interface long native new \
                        null package return short static super switch this throw try void while";

#[derive(Default)]
struct Reader<'p> {
    script: Script<'p>,
    stack: Vec<Expr<'p>>,
    /// The statements that wait while an element is being made.
    suspended: Vec<Vec<Statement<'p>>>,
    /// For each array of objects, the object and its place in the script.
    objects: Vec<(Value, usize)>,
    variables: Vec<String>,
}

pub(super) fn read<'p>(
    program: &'p Program,
    journal: &[JournalEntry],
    inputs: &[Input],
) -> Script<'p> {
    let mut reader = Reader::default();
    for entry in journal {
        if let Native::Note(note) = &program.natives[entry.native.index()] {
            reader.follow(note, entry.arguments, &inputs[..entry.inputs_read]);
        }
    }
    // The run may have failed in a constructor.
    if let Some(call @ Expr::Invoke(..)) = reader.stack.pop() {
        reader.script.statements.push(Statement::Call { call, is_rejected: false });
    }
    let last = std::mem::take(&mut reader.script.statements);
    reader.script.statements = reader.suspended.into_iter().flatten().chain(last).collect();
    reader.script
}

/// The last input for an argument: a number, or a length and the elements that are not 0.
fn last_of(inputs: &[Input]) -> (u64, BTreeMap<u64, u64>) {
    match inputs.iter().rfind(|it| it.info.source == InputSource::Parameter).map(|it| &it.given) {
        Some(Given::Scalar(bits)) => (*bits as u64, BTreeMap::new()),
        Some(Given::Elements { length, nonzero }) => {
            (*length, nonzero.iter().map(|(at, bits)| (*at, *bits as u64)).collect())
        }
        _ => Default::default(),
    }
}

impl<'p> Reader<'p> {
    fn follow(&mut self, note: &'p Note, arguments: [Value; 2], inputs: &[Input]) -> Option<()> {
        let pushed = match *note {
            Note::Literal(text) => Expr::Text(text.into(), type_of_literal(text).into()),
            Note::Input { name, ty } => self.input(name, ty, inputs),
            Note::Constant(class) => {
                let mut constants =
                    class.fields.iter().filter(|it| it.flags.contains(FieldAccessFlags::ENUM));
                Expr::Constant(constants.nth(last_of(inputs).0 as usize)?.member)
            }
            Note::Class(name) => Expr::Class(name),
            Note::Array { name, element } => {
                self.objects.push((arguments[0], self.script.arrays.len()));
                self.array(name, element, last_of(inputs).0, BTreeMap::new())
            }
            Note::Cast(ty) => Expr::Cast(ty, self.stack.pop()?.into()),
            Note::List => Expr::List(self.stack.pop()?.into()),
            Note::Implementation(interface, ref methods) => {
                let mut results = Vec::new();
                for &method in methods.iter().rev() {
                    let has_result = descriptor::result(method.descriptor) != "V";
                    results
                        .insert(0, (method, if has_result { Some(self.result()?) } else { None }));
                }
                Expr::Implementation(interface, results)
            }
            Note::Invoke(ref call) => {
                let count = call.parameters.len() + usize::from(call.has_receiver());
                Expr::Invoke(call, self.stack.split_off(self.stack.len().checked_sub(count)?))
            }
            Note::Again(name) => self.keep(name)?,
            Note::ElementStart | Note::ElementEnd | Note::Statement | Note::Rejected => {
                return self.follow_statement(note, arguments);
            }
        };
        self.stack.push(pushed);
        Some(())
    }

    fn follow_statement(&mut self, note: &Note, [array, index]: [Value; 2]) -> Option<()> {
        let statements = &mut self.script.statements;
        match note {
            Note::ElementStart => self.suspended.push(std::mem::take(statements)),
            Note::ElementEnd => {
                let own = std::mem::replace(statements, self.suspended.pop()?);
                let array =
                    &mut self.script.arrays[self.objects.iter().rfind(|it| it.0 == array)?.1];
                array.preparations.extend(own);
                array.elements.insert(index.bits(), self.stack.pop()?);
            }
            Note::Statement => {
                statements.push(Statement::Call { call: self.stack.pop()?, is_rejected: false })
            }
            _ => {
                let Statement::Call { is_rejected, .. } = statements.last_mut()? else {
                    return None;
                };
                *is_rejected = true;
            }
        }
        Some(())
    }

    fn input(&mut self, name: Name, ty: Name, inputs: &[Input]) -> Expr<'p> {
        let (number, nonzero) = last_of(inputs);
        let literal = |ty: &str, bits| Expr::Text(literals::number(ty, bits), ty.into());
        match ty.strip_prefix('[') {
            _ if ty == STRING => Expr::Str(literals::string(number, &nonzero)),
            Some(element) => {
                let elements = nonzero.into_iter().map(|(at, bits)| (at, literal(element, bits)));
                self.array(name, element, number, elements.collect())
            }
            None => literal(ty, number),
        }
    }

    fn array(
        &mut self,
        name: &str,
        element: Name,
        length: u64,
        elements: BTreeMap<u64, Expr<'p>>,
    ) -> Expr<'p> {
        let variable = (length > LONGEST_INITIALISER).then(|| self.new_variable(name));
        let index = self.script.arrays.len();
        self.script.arrays.push(Array {
            variable,
            element,
            length,
            elements,
            preparations: Vec::new(),
        });
        self.script.statements.push(Statement::Array(index));
        Expr::Array(index)
    }

    /// Pops what a method is to return. Unless that is a variable, each call would make it anew.
    fn result(&mut self) -> Option<Expr<'p>> {
        if !matches!(self.stack.last()?, Expr::Text(..) | Expr::Str(_) | Expr::Constant(_)) {
            self.keep("result")?;
        }
        self.stack.pop()
    }

    /// Turns the top of the stack into a variable, and gives that.
    fn keep(&mut self, name: &str) -> Option<Expr<'p>> {
        let mut top = self.stack.pop()?;
        if !matches!(top, Expr::Variable(..)) {
            let name = match &top {
                Expr::Invoke(call, _) if name == "this" => self
                    .new_variable(descriptor::simple_name(descriptor::class_name(&call.result()))),
                Expr::Cast(ty, _) if name == "this" => {
                    self.new_variable(descriptor::simple_name(descriptor::class_name(ty)))
                }
                _ => self.new_variable(name),
            };
            self.script.statements.push(Statement::Declare(name.clone(), top.clone()));
            top = Expr::Variable(name, top.into());
        }
        self.stack.push(top.clone());
        Some(top)
    }

    fn new_variable(&mut self, like: &str) -> String {
        let mut stem = like.rsplit('.').next().unwrap_or(like).to_lower_camel_case();
        stem.retain(|it| it.is_ascii_alphanumeric());
        if !stem.starts_with(char::is_alphabetic) || KEYWORDS.split(' ').any(|it| it == stem) {
            stem = "value".into();
        }
        let mut names =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
        let name = names.find(|it| !self.variables.contains(it)).expect("there is no last number");
        self.variables.push(name.clone());
        name
    }
}

fn type_of_literal(text: &str) -> Name {
    match text {
        "null" => "",
        "new Object()" => descriptor::OBJECT,
        "new String[0]" => "[Ljava/lang/String;",
        _ if text.starts_with('"') => STRING,
        _ => "I",
    }
}
