//! What the JDK's modules declare.

use cafebabe::attributes::AttributeData;

/// Packages and classes have binary names, such as `java/lang`.
#[derive(Default)]
pub(crate) struct Module {
    pub name: String,
    pub packages: Vec<String>,
    /// To every module.
    pub exports: Vec<String>,
    /// To every module.
    pub opens: Vec<String>,
    /// Each a service, and a class that provides it.
    pub provides: Vec<(String, String)>,
}

impl Module {
    /// Reads a `module-info.class`.
    pub(super) fn parse(bytes: &[u8]) -> Option<Module> {
        let mut module = Module::default();
        for attribute in cafebabe::parse_class(bytes).ok()?.attributes {
            match attribute.data {
                AttributeData::ModulePackages(packages) => {
                    module.packages = packages.into_iter().map(String::from).collect();
                }
                AttributeData::Module(declared) => {
                    module.name = declared.name.into();
                    let exports =
                        declared.exports.into_iter().filter(|it| it.exports_to.is_empty());
                    module.exports = exports.map(|it| it.package_name.into()).collect();
                    let opens = declared.opens.into_iter().filter(|it| it.opens_to.is_empty());
                    module.opens = opens.map(|it| it.package_name.into()).collect();
                    for service in declared.provides {
                        let name = &service.service_interface_name;
                        let classes = service.provides_with.into_iter();
                        module.provides.extend(classes.map(|it| (name.to_string(), it.into())));
                    }
                }
                _ => {}
            }
        }
        Some(module)
    }
}
