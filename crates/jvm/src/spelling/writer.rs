//! Turns a run's statements into text, for a report or for a test in the entry's package.
//!
//! Types are raw, so that no inference can fail. A test reaches what it cannot name through
//! `AllpathsReplay.reflect`.

use super::{
    literals,
    tree::{Array, Expr, Script, Statement},
};
use crate::{
    classes::Member,
    client::{Form, Invocation},
    descriptor::{self, OBJECT, STRING},
    program::Program,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Report,
    Test { copies_strings: bool },
}

#[derive(Default)]
pub(super) struct Text {
    pub lines: Vec<String>,
    pub imports: Vec<String>,
}

pub(super) struct Writer<'a> {
    program: &'a Program,
    script: &'a Script<'a>,
    style: Style,
    text: Text,
    /// The top-level classes that have been written by their simple names.
    named: Vec<String>,
}

impl<'a> Writer<'a> {
    pub fn new(program: &'a Program, script: &'a Script<'a>, style: Style) -> Self {
        let own = program.entry.member.class.split('$').next().unwrap_or_default();
        Writer { program, script, style, text: Text::default(), named: vec![own.to_owned()] }
    }

    pub fn write(mut self) -> Text {
        self.statements(&self.script.statements);
        self.text
    }

    fn line(&mut self, statement: String) {
        self.text.lines.push(if self.style == Style::Report { statement } else { statement + ";" });
    }

    fn statements(&mut self, statements: &'a [Statement<'a>]) {
        for statement in statements {
            match statement {
                Statement::Declare(name, value) => {
                    let (ty, value) = (self.type_name(&self.type_of(value)), self.expr(value));
                    self.line(format!("{ty} {name} = {value}"));
                }
                Statement::Call { call, is_rejected: false } => {
                    let call = self.expr(call);
                    self.line(call);
                }
                Statement::Call { call, is_rejected: true } => {
                    let call = self.expr(call);
                    self.text
                        .lines
                        .push(format!("try {{ {call}; }} catch (Throwable rejected) {{}}"));
                }
                Statement::Array(index) => self.prepare(&self.script.arrays[*index]),
            }
        }
    }

    fn prepare(&mut self, array: &'a Array<'a>) {
        self.statements(&array.preparations);
        let Some(name) = &array.variable else { return };
        let element = self.type_name(array.element);
        let (stem, rows) = element.split_at(element.find('[').unwrap_or(element.len()));
        self.line(format!("{element}[] {name} = new {stem}[{}]{rows}", array.length));
        let unread = self.unread(array.element);
        if descriptor::primitive(array.element).is_none() && unread != "null" {
            let arrays = self.class_name("java/util/Arrays");
            self.line(format!("{arrays}.fill({name}, {unread})"));
        }
        for (index, value) in &array.elements {
            let value = self.expr(value);
            self.line(format!("{name}[{index}] = {value}"));
        }
    }

    /// What stands for an element that makes no difference.
    fn unread(&self, element: &str) -> String {
        let boxed = descriptor::unboxed(descriptor::class_name(element));
        match descriptor::primitive(element).or(boxed) {
            Some(primitive) => literals::number(primitive.descriptor, 0),
            None if element == STRING || element == OBJECT => "\"\"".into(),
            None => "null".into(),
        }
    }

    fn type_of(&self, expr: &Expr) -> String {
        match expr {
            Expr::Text(_, ty) => ty.clone(),
            Expr::Str(_) => STRING.into(),
            Expr::Constant(member) => member.descriptor.into(),
            Expr::Class(_) => "Ljava/lang/Class;".into(),
            Expr::Array(index) => format!("[{}", self.script.arrays[*index].element),
            Expr::Cast(ty, _) => (*ty).into(),
            Expr::List(_) => "Ljava/util/ArrayList;".into(),
            Expr::Implementation(interface, _) => descriptor::of_class(interface),
            Expr::Invoke(call, _) => call.result(),
            Expr::Variable(_, value) => self.type_of(value),
        }
    }

    fn needs_reflection(&self, ty: &str) -> bool {
        self.style != Style::Report && !self.program.client().can_name(ty)
    }

    fn type_name(&mut self, ty: &str) -> String {
        match ty.strip_prefix('[') {
            Some(element) => self.type_name(element) + "[]",
            None if ty.len() == 1 => descriptor::class_name(ty).into(),
            None if self.needs_reflection(ty) => "Object".into(),
            None => self.class_name(descriptor::class_name(ty)),
        }
    }

    /// Imports it, unless another class has taken its simple name.
    fn class_name(&mut self, class: &str) -> String {
        let package = |name: &str| name.rfind('/').map_or(0, |slash| slash + 1);
        let top = class.find('$').map_or(class, |end| &class[..end]);
        let (folder, simple) = top.split_at(package(top));
        let entry = self.program.entry.member.class;
        let own_folder = &entry[..package(entry)];
        let is_shadowed = folder != own_folder
            && self.program.classes.named(&format!("{own_folder}{simple}")).is_ok();
        if is_shadowed || self.named.iter().any(|it| it != top && &it[package(it)..] == simple) {
            return class.replace(['/', '$'], ".");
        }
        if !self.named.iter().any(|it| it == top) {
            self.named.push(top.to_owned());
            if folder != own_folder && folder != "java/lang/" {
                self.text.imports.push(format!("import {};", top.replace('/', ".")));
            }
        }
        class[folder.len()..].replace('$', ".")
    }

    fn expr(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Text(text, _) | Expr::Variable(text, _) => text.clone(),
            Expr::Str(text) if self.style == (Style::Test { copies_strings: true }) => {
                format!("new String({text})")
            }
            Expr::Str(text) => text.clone(),
            Expr::Constant(member) if self.needs_reflection(member.descriptor) => {
                reflected(member.class, member.name, member.descriptor, &[])
            }
            Expr::Constant(member) => format!("{}.{}", self.class_name(member.class), member.name),
            Expr::Class(name) => self.type_name(&descriptor::of_class(name)) + ".class",
            Expr::Array(index) => self.array(&self.script.arrays[*index]),
            Expr::List(array) => self.list(array),
            Expr::Cast(ty, value) => format!("({}) {}", self.type_name(ty), self.expr(value)),
            Expr::Implementation(interface, methods) => self.implementation(interface, methods),
            Expr::Invoke(call, operands) => self.invoke(call, operands),
        }
    }

    fn implementation(&mut self, interface: &str, methods: &[(Member, Option<Expr>)]) -> String {
        let (interface, mut bodies) = (self.class_name(interface), String::new());
        for (Member { name, descriptor, .. }, result) in methods {
            let (result, types) =
                (result.as_ref().map(|it| self.expr(it)), descriptor::parameters(descriptor));
            let parameters = (1..).zip(types).map(|(number, ty)| match methods.len() {
                1 => format!("x_{number}"),
                _ => format!("{} x_{number}", self.type_name(ty)),
            });
            let parameters = Vec::from_iter(parameters).join(", ");
            if methods.len() == 1 {
                return format!(
                    "({interface}) ({parameters}) -> {}",
                    result.as_deref().unwrap_or("{}")
                );
            }
            let body = result.map_or(String::new(), |it| format!(" return {it}; "));
            let returned = self.type_name(descriptor::result(descriptor));
            bodies += &format!(" public {returned} {name}({parameters}) {{{body}}}");
        }
        format!("new {interface}() {{{bodies} }}")
    }

    fn elements(&mut self, array: &Array) -> String {
        let element = |index| match array.elements.get(&index) {
            Some(value) => self.expr(value),
            None => self.unread(array.element),
        };
        let elements: Vec<_> = (0..array.length).map(element).collect();
        elements.join(", ")
    }

    fn array(&mut self, array: &Array) -> String {
        if let Some(name) = &array.variable {
            return name.clone();
        }
        // An initialiser narrows its constants by itself.
        let mut elements = self.elements(array);
        if matches!(array.element, "B" | "S") {
            elements = elements.replace("(byte) ", "").replace("(short) ", "");
        }
        format!("new {}[] {{{elements}}}", self.type_name(array.element))
    }

    fn list(&mut self, array: &Expr) -> String {
        let list = self.class_name("java/util/ArrayList");
        let Expr::Array(index) = array else { return format!("new {list}()") };
        let array = &self.script.arrays[*index];
        if array.length == 0 {
            return format!("new {list}()");
        }
        let is_plain = array.variable.is_none() && !array.element.starts_with('[');
        let mut elements = if is_plain { self.elements(array) } else { self.array(array) };
        if elements == "null" {
            elements = self.array(array);
        }
        format!("new {list}({}.asList({elements}))", self.class_name("java/util/Arrays"))
    }

    fn invoke(&mut self, call: &Invocation, operands: &[Expr]) -> String {
        let (member, skipped) = (call.member, usize::from(call.has_receiver()));
        let is_hidden = |it: &Expr| {
            Some(self.type_of(it))
                .filter(|ty| ty.len() > 1)
                .is_some_and(|ty| self.needs_reflection(&ty))
        };
        if self.style != Style::Report && (!call.is_accessible || operands.iter().any(is_hidden)) {
            let operands: Vec<_> =
                operands.iter().map(|it| format!("(Object) ({})", self.expr(it))).collect();
            return reflected(member.class, member.name, member.descriptor, &operands);
        }
        let arguments = operands[skipped..].iter().zip(call.descriptors());
        let mut arguments: Vec<_> =
            arguments.map(|(it, ty)| self.argument(it, ty, call.is_overloaded)).collect();
        if let Some(template) = call.template {
            return arguments
                .iter()
                .fold(template.into(), |text: String, it| text.replacen("{}", it, 1));
        }
        let owner = match call.form {
            Form::Virtual | Form::Set | Form::InnerConstructor => self.operand(&operands[0]),
            _ => self.class_name(member.class),
        };
        match call.form {
            Form::Constructor => format!("new {owner}({})", arguments.join(", ")),
            Form::InnerConstructor => {
                arguments.remove(0);
                format!(
                    "{owner}.new {}({})",
                    descriptor::simple_name(member.class),
                    arguments.join(", ")
                )
            }
            Form::Static | Form::Virtual => {
                format!("{owner}.{}({})", member.name, arguments.join(", "))
            }
            Form::GetStatic => format!("{owner}.{}", member.name),
            Form::Set | Form::SetStatic => {
                format!("{owner}.{} = {}", member.name, arguments.concat())
            }
        }
    }

    /// As it can stand before a dot.
    fn operand(&mut self, expr: &Expr) -> String {
        let text = self.expr(expr);
        match expr {
            Expr::Invoke(call, _) if self.style != Style::Report && text.starts_with(REFLECT) => {
                format!("(({}) {text})", self.type_name(&call.result()))
            }
            _ if text.starts_with('(') => format!("({text})"),
            _ => text,
        }
    }

    fn argument(&mut self, expr: &Expr, parameter: &str, is_overloaded: bool) -> String {
        let (text, ty) = (self.expr(expr), self.type_of(expr));
        // Null could also be taken for an element of variable arguments.
        let is_unclear = is_overloaded || ty.is_empty() && parameter.starts_with('[');
        if !is_unclear || ty == parameter && !text.starts_with(REFLECT) {
            return text;
        }
        let is_compound = text.starts_with('-')
            || matches!(expr, Expr::Str(it) if it.contains("\" + ") || it.contains(") + "));
        let text = if is_compound { format!("({text})") } else { text };
        format!("({}) {text}", self.type_name(parameter))
    }
}

const REFLECT: &str = "AllpathsReplay.reflect(";

fn reflected(class: &str, name: &str, descriptor: &str, operands: &[String]) -> String {
    let quoted = [&*class.replace('/', "."), name, descriptor].map(|it| format!("\"{it}\""));
    format!("{REFLECT}{})", [&quoted, operands].concat().join(", "))
}
