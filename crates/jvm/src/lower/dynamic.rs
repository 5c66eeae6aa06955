//! `invokedynamic`. No bootstrap method runs: each one that javac uses is lowered to what it would
//! link.

use super::Lowering;
use crate::{
    classes::{Linked, Member},
    descriptor::{self, Name, OBJECT, STRING},
    ids::{Body, Global},
    load::Parsed,
};
use allpaths_ir::{Callee, Value};
use cafebabe::{
    attributes::{AttributeData, BootstrapMethodEntry},
    constant_pool::{BootstrapArgument, InvokeDynamic, LiteralConstant},
};

const TEXT: Name = "allpaths/model/Text";
/// In the recipe of a concatenation, these stand for the next argument and the next constant.
const ARGUMENT_TAG: u16 = 1;
const CONSTANT_TAG: u16 = 2;

pub(super) type Arguments = &'static [BootstrapArgument<'static>];

fn bootstrap(file: Parsed, index: u16) -> Option<&'static BootstrapMethodEntry<'static>> {
    file.attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::BootstrapMethods(methods) => methods.get(usize::from(index)),
        _ => None,
    })
}

/// The arguments of a dynamic constant that `pool::disguise_enum_labels` has retagged.
fn disguised(file: Parsed, argument: &BootstrapArgument<'_>) -> Option<Arguments> {
    let BootstrapArgument::LiteralConstant(LiteralConstant::Float(bits)) = argument else {
        return None;
    };
    let found = bootstrap(file, (bits.to_bits() >> 16) as u16)?;
    (found.method.class_name == "java/lang/invoke/ConstantBootstraps").then_some(&found.arguments)
}

impl Lowering<'_> {
    pub(super) fn invoke_dynamic(
        &mut self,
        site: &'static InvokeDynamic<'static>,
        file: Parsed,
        offset: usize,
    ) -> Linked<()> {
        let bootstrap = bootstrap(file, site.attr_index)
            .ok_or_else(|| self.malformed("a bootstrap method is missing"))?;
        let call = Member::new(
            self.member.class,
            &site.name_and_type.name,
            &site.name_and_type.descriptor,
        );
        let (count, result) =
            (descriptor::parameters(call.descriptor).count(), descriptor::result(call.descriptor));
        let (class, name) = (&*bootstrap.method.class_name, &*bootstrap.method.member_ref.name);
        match (class, name) {
            ("java/lang/invoke/LambdaMetafactory", _) => {
                self.new_lambda(call, &bootstrap.arguments, offset)
            }
            ("java/lang/invoke/StringConcatFactory", _) => {
                self.concatenate(call.descriptor, &bootstrap.arguments)
            }
            ("java/lang/runtime/SwitchBootstraps", _) => {
                self.switch_case(file, &bootstrap.arguments)
            }
            ("java/lang/runtime/ObjectMethods", _) => self.call(
                Callee::Function(self.program.function_id(Body::Record(call))),
                count,
                result,
            ),
            _ => {
                let reason =
                    format!("invokedynamic through {}.{name}", descriptor::source_name(class));
                self.unsupported(reason, count, result)
            }
        }
    }

    fn text_of(&self, argument: Option<&BootstrapArgument<'_>>) -> Linked<Vec<u16>> {
        if let Some(BootstrapArgument::LiteralConstant(constant)) = argument
            && let Some(Global::Literal(units)) =
                self.program.global_at(self.program.constant(constant))
        {
            return Ok(units.to_vec());
        }
        Err(self.malformed("a concatenation lacks a constant"))
    }

    fn concatenate(&mut self, descriptor: Name, arguments: Arguments) -> Linked<()> {
        let types: Vec<_> = descriptor::parameters(descriptor).collect();
        let (first, mut constants) = (self.below(types.len())?, arguments.iter());
        let recipe = if arguments.is_empty() {
            vec![ARGUMENT_TAG; types.len()]
        } else {
            self.text_of(constants.next())?
        };
        let (mut pieces, mut text, mut types) = (0, Vec::new(), types.into_iter().enumerate());
        for unit in recipe {
            match unit {
                CONSTANT_TAG => text.extend(self.text_of(constants.next())?),
                ARGUMENT_TAG => {
                    self.append_text(&mut pieces, &std::mem::take(&mut text))?;
                    let (index, ty) = types
                        .next()
                        .ok_or_else(|| self.malformed("a concatenation lacks an argument"))?;
                    self.push_copy(first + index);
                    self.append(&mut pieces, ty)?;
                }
                _ => text.push(unit),
            }
        }
        self.append_text(&mut pieces, &text)?;
        // The result is a new string (JLS 15.18.1), except that HotSpot returns the text of a lone
        // primitive as it is.
        let is_lone_primitive =
            descriptor::parameters(descriptor).any(|ty| descriptor::primitive(ty).is_some());
        while pieces < if is_lone_primitive { 1 } else { 2 } {
            self.push_value(self.program.literal(""));
            self.append(&mut pieces, STRING)?;
        }
        self.keep_top_at(first);
        Ok(())
    }

    pub(super) fn append_text(&mut self, pieces: &mut usize, text: &[u16]) -> Linked<()> {
        if text.is_empty() {
            return Ok(());
        }
        self.push_value(self.program.reference(Global::Literal(text.into())));
        self.join(pieces)
    }

    /// Turns the top of the stack into a string, and adds that to the string below it, which has
    /// `pieces` so far.
    pub(super) fn append(&mut self, pieces: &mut usize, ty: Name) -> Linked<()> {
        match descriptor::primitive(if matches!(ty, "B" | "S") { "I" } else { ty }) {
            Some(primitive) => {
                let value_of = format!("({}){STRING}", primitive.descriptor).leak();
                self.invoke_static("java/lang/String", "valueOf", value_of)?;
            }
            None => self.invoke_static(TEXT, "show", "(Ljava/lang/Object;)Ljava/lang/String;")?,
        }
        self.join(pieces)
    }

    fn join(&mut self, pieces: &mut usize) -> Linked<()> {
        *pieces += 1;
        if *pieces == 1 {
            return Ok(());
        }
        self.invoke_static(TEXT, "join", "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;")
    }

    fn switch_case(&mut self, file: Parsed, labels: Arguments) -> Linked<()> {
        let label = |label: &'static BootstrapArgument<'static>| -> Option<Value> {
            if let Some([_, class, BootstrapArgument::LiteralConstant(name)]) =
                disguised(file, label)
                && let Some([_, BootstrapArgument::LiteralConstant(class)]) = disguised(file, class)
            {
                let names = [class, name].map(|text| self.program.constant(text));
                return Some(self.program.reference(Global::Constants(names.into())));
            }
            match label {
                BootstrapArgument::ClassInfo(name) => {
                    Some(self.program.mirror(self.class_id(name)))
                }
                BootstrapArgument::LiteralConstant(number @ LiteralConstant::Integer(_)) => {
                    let boxed = Global::Boxed(
                        self.class_id("java/lang/Integer"),
                        self.program.constant(number),
                    );
                    Some(self.program.reference(boxed))
                }
                BootstrapArgument::LiteralConstant(text) => {
                    Some(self.program.constant(text)).filter(|v| !v.is_number())
                }
                _ => None,
            }
        };
        let Some(labels) = labels.iter().map(label).collect() else {
            return self.unsupported("a switch with a label of this kind", 2, "I");
        };
        self.push_value(self.program.reference(Global::Constants(labels)));
        self.invoke_static(
            "allpaths/model/Bytecodes",
            "switchCase",
            format!("({OBJECT}I[{OBJECT})I").leak(),
        )
    }
}
