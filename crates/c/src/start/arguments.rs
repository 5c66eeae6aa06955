//! Makes the arguments of one call, each by its role.

use super::{
    caller::Caller,
    made::{Arguments, argument},
};
use crate::{
    client::{Parameter, Role},
    draft::Pointers,
    ids::{
        Argument, CALLBACK, Class, ClientOperation, Extent, Global, Linked, ONE_HANDLE, RAW_SIZE,
        Spelling, Word,
    },
    link::Linker,
    tree::{Expr, Node, Place, Repr},
};
use allpaths_ir::{BinaryOp, CompareOp, InputSource, Shape, TypeId, Width};
use std::sync::Arc;

const APART: &str = "Arguments do not overlap, and are not null unless the code tests for that.";

impl Caller<'_> {
    /// Only the entry is given null for a handle, since that would change nothing in an earlier
    /// call.
    pub(super) fn arguments<'p>(
        &mut self,
        code: &mut Vec<Expr>,
        parameters: &'p [Parameter],
        reprs: &[Repr],
        is_entry: bool,
    ) -> Arguments<'p> {
        let mut made = Arguments {
            parameters,
            locals: reprs.iter().map(|repr| self.draft.temporary(*repr)).collect(),
            spellings: parameters
                .iter()
                .zip(reprs)
                .map(|it| spelling_of_value(it.0, *it.1))
                .collect(),
            lengths: vec![None; parameters.len()],
            slots: Vec::new(),
            sentences: Vec::new(),
        };
        for (index, parameter) in parameters.iter().enumerate() {
            if matches!(parameter.role, Role::Length { .. }) {
                continue;
            }
            self.make_shared_length(code, &mut made, index);
            let mut making = Vec::new();
            self.make(&mut making, &mut made, index);
            let making = Node::Sequence(making).effect();
            let is_optional = parameter.may_be_null
                && !matches!(parameter.role, Role::Value)
                && (is_entry
                    || !matches!(parameter.role, Role::Unwritten { .. })
                        && parameter.handle_type().is_none());
            if !is_optional {
                code.push(making);
                continue;
            }
            let name = format!("{} == NULL", parameter.name);
            let is_null = self.draft.input(&name, Repr::TRUTH, InputSource::Parameter);
            let null = self.make_null(&made, index);
            code.push(is_null.choose(null, making));
        }
        if is_entry && reprs.iter().any(|repr| matches!(repr, Repr::Pointer(_))) {
            made.sentences.insert(0, APART.to_owned());
        }
        if self.has_unrelated_handles(parameters) {
            code.push(self.guess("its handles do not belong together".into()));
        }
        made
    }

    fn make(&mut self, code: &mut Vec<Expr>, made: &mut Arguments, index: usize) {
        let Parameter { name, ty, role, .. } = &made.parameters[index];
        let place = self.draft.place_of(made.locals[index]);
        let (pointer, spelling) = match *role {
            Role::Length { .. } => return,
            Role::Value => return self.make_value(code, place, name, *ty),
            Role::Constant { is_flags, sentinel } => {
                self.make_value(code, place, name, *ty);
                let value = self.draft.read(made.locals[index]);
                self.keep_to_constants(code, value, &made.parameters[index], is_flags, sentinel);
                let what = if is_flags { "any set" } else { "one" };
                return made.sentences.push(format!("`{name}` is {what} of its enum's constants."));
            }
            Role::Buffer { element, length, is_sure } => {
                self.make_buffer(code, made, index, (element, length, is_sure))
            }
            Role::Text { is_sure } => {
                made.sentences.push(format!("`{name}` is a string."));
                let text =
                    self.text(code, name, if is_sure { Extent::String } else { Extent::Guessed });
                (text, Spelling::Elements { input: name.clone(), is_text: true })
            }
            Role::Object { pointee, is_data: true } => self.make_data(code, name, pointee),
            Role::Object { pointee, .. } => {
                let own = &made.parameters[index];
                let extent = if own.is_one_output() { Extent::Known } else { Extent::Guessed };
                let class = argument(&format!("*{name}"), name, Some(pointee), extent);
                let block = self.lend_unmade(code, class, self.size_of(pointee), own.is_output());
                (block, Spelling::Guessed(name.clone()))
            }
            Role::Raw => {
                made.sentences.push(format!("`{name}` points to as many bytes as are used."));
                let size = self.draft.size().constant(RAW_SIZE.into());
                let class = argument(name, name, None, Extent::Guessed);
                let block = self.draft.lend(code, class, size.clone());
                code.push(self.draft.any_bytes(name, InputSource::Parameter, block.clone(), size));
                if made.parameters[index].expects_structure(self.draft.linker) {
                    code.push(self.guess(Argument::has_wrong_contents(name)));
                }
                (block, Spelling::Elements { input: name.clone(), is_text: false })
            }
            Role::Callback => {
                let function = Global::Function(Linked::Bodiless(CALLBACK.into()));
                let address = Node::Global(self.draft.linker.global(function), 0);
                (address.of(self.draft.pointer()), Spelling::Callback)
            }
            Role::Stream => (self.stream(code), Spelling::Stream),
            Role::Unwritten { pointee } => {
                let size = self.size_of(pointee);
                let class = argument(&format!("*{name}"), name, Some(pointee), Extent::Known);
                let operation = ClientOperation::LendUnwritten(self.draft.linker.class(class));
                let block = self.operate(operation, vec![size], self.draft.pointer());
                (block, Spelling::Unwritten(name.clone()))
            }
            Role::Handle(_) | Role::HandleVariable(_) => self.handle(code, made, index),
        };
        made.spellings[index] = spelling;
        code.push(place.assign(pointer));
    }

    pub(super) fn make_value(
        &mut self,
        code: &mut Vec<Expr>,
        place: Place,
        name: &Arc<str>,
        ty: TypeId,
    ) {
        let linker = self.draft.linker;
        if !linker.holds_pointers(ty) {
            if has_padding(linker, ty) {
                let (padding, size) = (format!("the padding of {name}"), self.size_of(ty));
                let class = argument(name, name, Some(ty), Extent::Known);
                let block = self.draft.lend(code, class, size.clone());
                code.push(self.draft.any_bytes(
                    &padding,
                    InputSource::Parameter,
                    block.clone(),
                    size,
                ));
                let bytes = block.reinterpret(Repr::Aggregate(linker.describe(ty).size));
                code.push(self.draft.assign(place.clone(), bytes));
            }
            return self.draft.make_arbitrary(
                code,
                place,
                name,
                ty,
                Pointers::Opaque(InputSource::Parameter),
            );
        }
        let class = argument(&format!("*{name}"), name, Some(ty), Extent::Guessed);
        let block = self.lend_unmade(code, class, self.size_of(ty), false);
        let value = block.reinterpret(Repr::Aggregate(linker.describe(ty).size));
        code.push(self.draft.assign(place, value));
    }

    fn keep_to_constants(
        &mut self,
        code: &mut Vec<Expr>,
        value: Expr,
        parameter: &Parameter,
        is_flags: bool,
        sentinel: Option<i128>,
    ) {
        let Shape::Enum { members, .. } = &self.draft.linker.describe(parameter.ty).shape else {
            return;
        };
        let is_valid = if is_flags {
            let all = members.iter().fold(0, |all, member| all | member.1 as u128);
            value.clone().binary_with(BinaryOp::And, !all).compare_with(CompareOp::Eq, 0)
        } else {
            let mut numbers: Vec<_> = members.iter().map(|member| member.1).collect();
            numbers.sort_unstable();
            let is_in = |run: &[i128]| {
                let distance = value.clone().binary_with(BinaryOp::Sub, run[0] as u128);
                distance.compare_with(CompareOp::ULe, run[run.len() - 1].abs_diff(run[0]))
            };
            let runs = numbers.chunk_by(|a, b| b.abs_diff(*a) <= 1).map(is_in);
            runs.reduce(|a, b| a.binary(BinaryOp::Or, b)).expect("an enum has a constant")
        };
        code.push(Node::Assume(Box::new(is_valid)).effect());
        if let Some(sentinel) = sentinel {
            let guess =
                self.guess(format!("`{}` is `{}`", parameter.name, members[members.len() - 1].0));
            code.push(value.compare_with(CompareOp::Eq, sentinel as u128).then(guess));
        }
    }

    pub(super) fn make_data(
        &mut self,
        code: &mut Vec<Expr>,
        name: &Arc<str>,
        pointee: TypeId,
    ) -> (Expr, Spelling) {
        let (object, size) = (format!("*{name}"), self.size_of(pointee));
        let class = argument(&object, name, Some(pointee), Extent::Guessed);

        let block = self.draft.lend(code, class, size);
        if has_padding(self.draft.linker, pointee) {
            let (padding, size) = (format!("the padding of {object}"), self.size_of(pointee));
            code.push(self.draft.any_bytes(&padding, InputSource::Parameter, block.clone(), size));
        }
        let inputs = Pointers::Opaque(InputSource::Parameter);
        self.draft.make_arbitrary(code, Place::at(block.clone()), &object, pointee, inputs);
        (block, Spelling::Object(pointee))
    }

    pub(super) fn lend_unmade(
        &mut self,
        code: &mut Vec<Expr>,
        class: Class,
        size: Expr,
        is_output: bool,
    ) -> Expr {
        let operation =
            ClientOperation::LendUnmade { class: self.draft.linker.class(class), is_output };
        let block = self.operate(operation, vec![size], self.draft.pointer());
        self.draft.keep(code, block)
    }

    pub(super) fn text(&mut self, code: &mut Vec<Expr>, name: &Arc<str>, extent: Extent) -> Expr {
        let (bits, class) = (self.draft.linker.size_bits(), argument(name, name, None, extent));
        self.draft.any_string(code, name, bits, class, InputSource::Parameter)
    }

    fn stream(&mut self, code: &mut Vec<Expr>) -> Expr {
        let pointer = self.draft.pointer();
        let literal = |text: &[u8]| {
            Node::Global(self.draft.linker.global(Global::Literal(text.into())), 0).of(pointer)
        };
        let stream =
            self.draft.call_library("fopen", vec![literal(b"stream\0"), literal(b"r+\0")], pointer);
        let stream = self.draft.keep(code, stream);
        code.push(Node::Assume(Box::new(stream.clone().convert(Repr::TRUTH))).effect());
        stream
    }

    /// The first parameter of a type gets the caller's own handle, and any other a new one.
    fn handle(
        &mut self,
        code: &mut Vec<Expr>,
        made: &mut Arguments,
        index: usize,
    ) -> (Expr, Spelling) {
        let (parameter, pointer) = (&made.parameters[index], self.draft.pointer());
        let ty = parameter.handle_type().expect("it is a handle");
        let is_free =
            |slot: &usize| *slot < self.made_handles && made.slots.iter().all(|it| it.1 != *slot);
        let (name, variable) = match self.plan.slot_of(ty).filter(is_free) {
            Some(slot) => {
                made.slots.push((index, slot));
                (self.plan.handles[slot].1.clone(), self.draft.address_of_word(Word::Handle(slot)))
            }
            None => {
                let name: Arc<str> = format!("new_{}", parameter.name).into();
                let (handle, local) = (self.construct(ty, &name), self.draft.temporary(pointer));
                let variable = self.draft.address_of(local);
                code.extend([self.limit(ONE_HANDLE), variable.clone().store(handle)]);
                (name, variable)
            }
        };
        match parameter.role {
            Role::HandleVariable(_) => (variable, Spelling::HandleAddress(name)),
            _ => (variable.load(pointer), Spelling::Handle(name)),
        }
    }

    /// Whether it may change two handles, neither of which was made from the other.
    fn has_unrelated_handles(&self, parameters: &[Parameter]) -> bool {
        let changed: Vec<_> = parameters
            .iter()
            .filter(|it| !it.is_constant)
            .filter_map(Parameter::handle_type)
            .collect();
        changed.iter().enumerate().any(|(index, one)| {
            let is_related =
                |other| self.api.is_made_from(one, other) || self.api.is_made_from(other, one);
            changed[..index].iter().any(|other| one == other || !is_related(other))
        })
    }

    pub(super) fn size_of(&self, ty: TypeId) -> Expr {
        self.draft.size().constant(self.draft.linker.describe(ty).size.into())
    }
}

fn spelling_of_value(parameter: &Parameter, repr: Repr) -> Spelling {
    match repr.scalar() {
        Some(scalar) if scalar.width() <= Width::W64 => Spelling::Number(scalar),
        _ => Spelling::Bytes(parameter.ty),
    }
}

fn has_padding(linker: &Linker, ty: TypeId) -> bool {
    let described = linker.describe(ty);
    let Shape::Record(fields) = &described.shape else { return false };
    fields.iter().any(|it| it.bits.is_some() || has_padding(linker, it.ty))
        || fields.iter().map(|it| linker.describe(it.ty).size).sum::<u64>() < described.size
}
