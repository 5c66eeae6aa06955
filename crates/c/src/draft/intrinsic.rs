//! Functions that are expanded where they are called. The names that start with `__allpaths_` serve
//! the library's C.

use super::Draft;
use crate::{
    checks::Check,
    ids::{Callable, Class, Definition, Global, Native, Word},
    library::LENGTH_BITS,
    tree::{Expr, Node, Repr},
};
use allpaths_frontend::Property;
use allpaths_ir::{Callee, CompareOp, Format, InputSource, Width};

/// A call's arguments, each of which can be taken once.
pub(super) struct Arguments(Vec<Expr>);

impl Arguments {
    pub fn take(&mut self, index: usize, repr: Repr) -> Expr {
        self.0
            .get_mut(index)
            .map_or(Expr::NOTHING, |argument| std::mem::replace(argument, Expr::NOTHING))
            .convert(repr)
    }

    pub fn repr(&self, index: usize) -> Option<Repr> {
        self.0.get(index).map(|argument| argument.repr)
    }
}

impl Draft<'_> {
    pub fn call_bodiless(&mut self, name: &str, arguments: Vec<Expr>, result: Repr) -> Expr {
        let (mut arguments, mut steps) = (Arguments(arguments), Vec::new());
        let value = match self.linker.is_harmless(name) {
            true => Some(self.harmless(name, result)),
            false => self.intrinsic(name, &mut arguments, &mut steps, result),
        };
        let value = match value {
            None if self.linker.policy.is_cbmc => {
                self.cbmc_intrinsic(name, &mut arguments, &mut steps, result)
            }
            value => value,
        };
        let value = value.unwrap_or_else(|| self.fail(Check::Bodiless(name.into()), result));
        let unused = arguments.0.into_iter().rev();
        value.convert(result).after(unused.chain(steps).collect())
    }

    fn harmless(&mut self, name: &str, result: Repr) -> Expr {
        let note = self.note(format!("`{name}` changes nothing, and returns any value."));
        self.input(&format!("{name}()"), result, InputSource::Environment).after(vec![note])
    }

    /// Evaluates the arguments among the steps, from the last to the first.
    pub(super) fn arguments<const N: usize>(
        &mut self,
        given: &mut Arguments,
        steps: &mut Vec<Expr>,
        reprs: [Repr; N],
    ) -> [Expr; N] {
        let mut values = [Expr::NOTHING; N];
        for (index, repr) in reprs.into_iter().enumerate().rev() {
            values[index] = self.share(steps, given.take(index, repr));
        }
        values
    }

    fn intrinsic(
        &mut self,
        name: &str,
        given: &mut Arguments,
        steps: &mut Vec<Expr>,
        result: Repr,
    ) -> Option<Expr> {
        let (pointer, size, policy) = (self.pointer(), self.size(), self.linker.policy);
        if name == "__VERIFIER_nondet_memory" {
            let (start, size) = (given.take(0, pointer), given.take(1, size));
            return Some(self.any_bytes(
                "__VERIFIER_nondet_memory()",
                InputSource::Requested,
                start,
                size,
            ));
        }
        if let Some(suffix) = name.strip_prefix("__VERIFIER_nondet_") {
            let repr = self.nondet_type(suffix).unwrap_or(result);
            return Some(self.input(&format!("{name}()"), repr, InputSource::Requested));
        }
        if let Some(answer) = self.linker.answer(name) {
            return Some(Expr::truth(answer));
        }
        Some(match name {
            "__VERIFIER_assume" | "__CPROVER_assume" | "__allpaths_assume" => {
                Node::Assume(Box::new(given.take(0, Repr::TRUTH))).effect()
            }
            "__allpaths_any" => self.input("allpaths_any()", result, InputSource::Requested),
            "__allpaths_failure" => {
                self.input(&self.literal(given, 0)?, result, InputSource::EnvironmentFailure)
            }
            "__allpaths_environment" => {
                self.input(&self.literal(given, 0)?, result, InputSource::Environment)
            }
            "__allpaths_any_bytes" | "__allpaths_environment_bytes" => {
                let source = if name == "__allpaths_any_bytes" {
                    InputSource::Requested
                } else {
                    InputSource::Environment
                };
                self.any_bytes(
                    &self.literal(given, 2)?,
                    source,
                    given.take(0, pointer),
                    given.take(1, size),
                )
            }

            "reach_error" | "__VERIFIER_error" if policy.property == Property::UnreachCall => {
                self.fail(Check::ErrorFunction(format!("`{name}` is called")), Repr::Void)
            }
            "reach_error" | "__VERIFIER_error" => {
                self.assertion_fails(Check::ErrorFunction(format!("`{name}` is called")))
            }
            "__assert_fail" | "__assert_perror_fail" | "__assert" | "__assert_func" => {
                let index = if name == "__assert_func" { 3 } else { 0 };
                let text = self
                    .literal(given, index)
                    .map_or("the assertion".into(), |text| format!("`assert({text})`"));
                self.assertion_fails(Check::Assertion(format!("{text} fails").into()))
            }
            "assert" | "__VERIFIER_assert" => given
                .take(0, Repr::TRUTH)
                .negated()
                .then(self.assertion_fails(Check::Assertion("the assertion fails".into()))),
            "abort" if self.linker.reports_aborts() => {
                self.native(Native::Abort, Vec::new(), Repr::Void)
            }
            "abort" => self.native(Native::Exit, Vec::new(), Repr::Void),
            "_Exit" | "_exit" | "quick_exit" => {
                self.native(Native::Exit, vec![given.take(0, Repr::INT)], Repr::Void)
            }
            "exit" => {
                let [status] = self.arguments(given, steps, [Repr::INT]);
                self.exit(vec![status])
            }
            "setjmp" | "_setjmp" | "sigsetjmp" | "__sigsetjmp" => {
                self.body.calls_setjmp = true;
                Node::SetJump(Box::new(given.take(0, pointer))).of(Repr::INT)
            }
            "longjmp" | "_longjmp" | "siglongjmp" | "__longjmp_chk" => {
                let [buffer, value] = self.arguments(given, steps, [pointer, Repr::INT]);
                let value = value.clone().convert(Repr::TRUTH).choose(value, Repr::INT.constant(1));
                Node::LongJump(Box::new([buffer, value])).effect()
            }

            "memcpy" | "memmove" => {
                let [to, from, length] = self.arguments(given, steps, [pointer, pointer, size]);
                if name == "memcpy" && policy.property == Property::Default {
                    let are_apart = self.native(
                        Native::AreApart,
                        vec![to.clone(), from.clone(), length.clone()],
                        Repr::TRUTH,
                    );
                    steps.push(self.check(are_apart, Check::Overlap));
                }
                steps.push(self.unless_empty(
                    length.clone(),
                    Node::Copy(Box::new([to.clone(), from, length])).effect(),
                ));
                to
            }
            "memset" => {
                let [to, byte, length] = self.arguments(given, steps, [pointer, Repr::BYTE, size]);
                steps.push(self.unless_empty(
                    length.clone(),
                    Node::Fill(Box::new([to.clone(), byte, length])).effect(),
                ));
                to
            }
            "srand" | "srandom" if policy.checks_all => {
                let seed = given.take(0, Repr::unsigned(Width::W32));
                let is_from_clock = Expr::truth(self.reads_clock(&seed));
                self.call_library("__seed_random", vec![seed, is_from_clock], Repr::Void)
            }
            "srand" | "srandom" => Expr::NOTHING,
            "alloca" | "alloca_with_align" => {
                Node::Alloca(Box::new(given.take(0, size))).of(pointer)
            }
            "assume_aligned" => given.take(0, pointer),
            "pthread_create" | "thrd_create" | "fork" | "vfork" | "clone" => {
                self.unsupported(format!("concurrency (`{name}`)"), result)
            }

            "__allpaths_require" => {
                let message = self.literal(given, 1)?;
                self.check(given.take(0, Repr::TRUTH), Check::Argument(message.into()))
            }
            "__allpaths_unsupported" => self.unsupported(self.literal(given, 0)?, Repr::Void),
            "__allpaths_doubt" => {
                self.native(Native::Doubt(self.literal(given, 0)?.into()), Vec::new(), Repr::Void)
            }
            "__allpaths_note_failure" => self.note_failure(given.take(0, Repr::TRUTH)),
            "__allpaths_note" => self.note(self.literal(given, 0)?),
            "__allpaths_deadlock" => self.native(
                Native::Deadlock(self.literal(given, 0)?.into()),
                Vec::new(),
                Repr::Void,
            ),
            "__allpaths_lend" => {
                let class = Class::Library(self.literal(given, 1)?.into());
                self.lend(steps, class, given.take(0, size))
            }
            "__allpaths_map" => self.lend(steps, Class::Mapping, given.take(0, size)),
            "__allpaths_environment_string" => {
                let name = self.literal(given, 0)?;
                self.any_string(
                    steps,
                    &name,
                    LENGTH_BITS,
                    Class::Library(name.as_str().into()),
                    InputSource::Environment,
                )
            }
            "__allpaths_invalid_format" => self.fail(Check::Format, Repr::Void),
            "__allpaths_unknown" => {
                self.native(Native::Unknown(result.width()?), Vec::new(), result)
            }
            // A summary counts on the check for indeterminate values.
            "__allpaths_summarises" if !policy.checks_all => Expr::truth(false),
            "__allpaths_next_pointee" => self.next_pointee(given.take(0, pointer)),
            "__allpaths_has_handler" => self.address_of_word(Word::HasHandler),
            "__allpaths_has_closed_stream" => self.address_of_word(Word::HasClosedStream),
            "__allpaths_flush_hook" => self.address_of_word(Word::FlushHook),
            "__allpaths_exit_hook" => self.address_of_word(Word::ExitHook),
            _ => {
                let Some(native) = Native::named(name) else {
                    return self
                        .allocation(name, given, steps)
                        .or_else(|| self.mathematics(name, given, steps));
                };
                self.native(native, std::mem::take(&mut given.0), result)
            }
        })
    }

    /// Whether the expression itself calls `time` or `clock`.
    fn reads_clock(&self, value: &Expr) -> bool {
        match &value.node {
            Node::Call(Callee::Function(id), _) => match self.linker.functions[id.index()] {
                Callable::Defined(Definition { unit, decl }) => {
                    let unit = self.linker.unit(unit);
                    unit.is_library && matches!(&*unit.name(decl), "time" | "clock")
                }
                _ => false,
            },
            Node::Sequence(steps) => steps.last().is_some_and(|last| self.reads_clock(last)),
            _ => value
                .operands()
                .is_some_and(|operands| operands.iter().any(|operand| self.reads_clock(operand))),
        }
    }

    /// Under SV-COMP's rules a failed assertion only ends the path.
    fn assertion_fails(&mut self, check: Check) -> Expr {
        match self.linker.policy.property {
            Property::Default | Property::ValidAssert => self.fail(check, Repr::Void),
            _ => self.native(Native::Exit, Vec::new(), Repr::Void),
        }
    }

    /// Even no bytes need valid pointers (C17 7.24.1p2), but SV-COMP counts only accesses.
    fn unless_empty(&self, length: Expr, access: Expr) -> Expr {
        if self.linker.policy.property == Property::Default {
            access
        } else {
            length.compare_with(CompareOp::Ne, 0).then(access)
        }
    }

    /// The text of an argument that is a string literal.
    pub(super) fn literal(&self, given: &Arguments, index: usize) -> Option<String> {
        let Node::Global(object, 0) = given.0.get(index)?.node else { return None };
        let Global::Literal(bytes) = &self.linker.globals[object.index()] else { return None };
        Some(String::from_utf8_lossy(bytes.strip_suffix(&[0])?).into())
    }

    /// The type that a `nondet` function's name promises, however the program declares it.
    fn nondet_type(&self, suffix: &str) -> Option<Repr> {
        let width = |name| match name {
            "char" => Some(Width::W8),
            "short" => Some(Width::W16),
            "int" => Some(Width::W32),
            "long" => Some(self.linker.pointer_width),
            "longlong" => Some(Width::W64),
            "int128" => Some(Width::W128),
            _ => None,
        };
        match suffix {
            "bool" | "_Bool" => Some(Repr::TRUTH),
            "float" => Some(Repr::Float(Format::Single)),
            "double" => Some(Repr::Float(Format::Double)),
            "unsigned" => Some(Repr::unsigned(Width::W32)),
            "size_t" => Some(self.size()),
            _ => suffix
                .strip_prefix('u')
                .map_or(width(suffix).map(Repr::signed), |rest| width(rest).map(Repr::unsigned)),
        }
    }
}
