//! Chooses how a function is lowered, by what it is made from.

use super::{
    Lowering, bytecode,
    client::{constants, entry, objects},
    records, stub, synthetic, test,
};
use crate::{
    classes::{Code, Linked},
    ids::Body,
    program::Program,
};
use allpaths_ir::Function;

pub(crate) fn lower(program: &Program, body: Body) -> Linked<Function> {
    let lowering = match body {
        Body::Entry if let Some(plan) = &program.test => test::lower(program, plan)?,
        Body::Entry => entry::lower(program)?,
        Body::AbortedTest => test::aborted(program)?,
        Body::Maker(wanted) => wanted.maker(program)?,
        Body::Way(wanted, index) => objects::by_way(program, wanted, index)?,
        Body::EarlierCall(object, step) => Lowering::earlier_call(program, object, step)?,
        Body::Initialiser(class) => synthetic::initialiser(program, program.classes.get(class)?)?,
        Body::Reflected { class, member, has_arguments } => {
            synthetic::reflected(program, program.classes.get(class)?, member, has_arguments)?
        }
        Body::Stub(member) => stub::lower(program, program.classes.method(member)?)?,
        Body::Record(member) => records::lower(program, member)?,
        Body::Method(member) => {
            let method = program.classes.method(member)?;
            match method.code {
                _ if program.stubs.replaces_body(method) => stub::lower(program, method)?,
                Code::Bytecode(code, file) => bytecode::lower(program, method, code, file)?,
                Code::Lambda(lambda) => lambda.lower(program, method)?,
                Code::Constant { slot } => constants::lower(program, method, slot)?,
                Code::Absent => synthetic::native(program, method)?,
            }
        }
    };
    Ok(lowering.builder.finish(program.optimise))
}
