//! What the models of class loaders and modules ask about files: those on the class path, and the
//! JDK's own.

use super::call::{NULL, give, truth};
use crate::{
    classes::LinkError,
    descriptor,
    ids::Global,
    program::{Call, Model},
};
use allpaths_ir::Value;
use allpaths_machine::{Effect, Step, Stop};

pub(super) fn model(name: &str) -> Option<Model> {
    Some(match name {
        "resources" => |call| call.resources(),
        "manifestOf" => |call| {
            let classes = &call.program.classes;
            let manifest = classes.loader.manifest_beside(classes.name(call.mirrored(0)?));
            give(call.bytes(manifest.map_err(LinkError::from)?.as_deref()))
        },
        "jdkFile" => |call| {
            let name = call.text(0)?;
            match call.program.classes.loader.jdk_file(&name).map_err(LinkError::from)? {
                Some(found) if found.bytes.is_none() => {
                    Err(Stop::unsupported(format!("looking at the JDK's own folder {name}")))
                }
                found => give(call.bytes(found.and_then(|found| found.bytes).as_deref())),
            }
        },
        "jdkResource" => |call| {
            let found = call.jdk_resource()?;
            give(call.bytes(found.map(|(_, bytes)| bytes)))
        },
        "moduleWith" => |call| {
            let (program, found) = (call.program, call.jdk_resource()?);
            give(found.map_or(NULL, |(module, _)| program.literal(module)))
        },
        "moduleOf" => |call| {
            let (program, class) = (call.program, call.program.classes.name(call.mirrored(0)?));
            let host = class.split("$$Lambda").next().unwrap_or(class);
            let found = program.classes.loader.jdk_resource(&format!("{host}.class"));
            give(
                found.map_err(LinkError::from)?.map_or(NULL, |(module, _)| program.literal(module)),
            )
        },
        "moduleLists" => |call| {
            let (name, list) = (call.text(0)?, call.text(1)?);
            let package = call.text(2)?.replace('.', "/");
            let modules = call.program.classes.loader.jdk_modules();
            truth(modules.iter().filter(|module| module.name == name).any(|module| match &*list {
                "exports" => module.exports.contains(&package),
                "opens" => module.opens.contains(&package),
                _ => module.packages.contains(&package),
            }))
        },
        "providers" => |call| {
            let service = call.program.classes.name(call.mirrored(0)?);
            let modules = call.program.classes.loader.jdk_modules();
            let provided = modules.iter().flat_map(|module| &module.provides);
            let names = (provided.filter(|(it, _)| it == service))
                .map(|(_, class)| call.program.literal(&descriptor::source_name(class)));
            give(call.program.reference(Global::Constants(names.collect())))
        },
        _ => return None,
    })
}

impl<'a> Call<'a, '_> {
    /// An array that is part of no state, as long as nothing writes it.
    pub(super) fn bytes(&self, bytes: Option<&[u8]>) -> Value {
        bytes.map_or(NULL, |bytes| self.program.reference(Global::Bytes(bytes.into())))
    }

    fn jdk_resource(&mut self) -> Step<Option<(&'a str, &'static [u8])>> {
        let name = self.text(0)?;
        Ok(self.program.classes.loader.jdk_resource(&name).map_err(LinkError::from)?)
    }

    fn resources(&mut self) -> Step<Effect> {
        let (name, loader) = (self.text(0)?, &self.program.classes.loader);
        let found = loader.resources(&name).map_err(LinkError::from)?;
        if found.is_empty() {
            if name.strip_suffix(".class").is_some_and(|class| loader.is_loose(class)) {
                return Err(Stop::unsupported(format!("reading {name}, which is in no file")));
            }
            if let Some(folder) = loader.source_folder_with(&name) {
                return Err(Stop::unsupported(format!(
                    "the resource {name} is among the sources, but not on the class path: if your \
                     build copies it, add -cp {}",
                    folder.display()
                )));
            }
        }
        let pairs = (found.iter())
            .flat_map(|it| [self.program.literal(&it.url), self.bytes(it.bytes.as_deref())]);
        give(self.program.reference(Global::Constants(pairs.collect())))
    }
}
