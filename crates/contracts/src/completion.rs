//! Gives the indeterminate bytes of a block the values that another block has at the same offsets.

use allpaths_ir::{BinaryOp, Kind, Value, Width};
use allpaths_machine::{Byte, Bytes, Fill, Machine, Patch, PatchSource, Step, Stop};
use std::rc::Rc;

/// `source` holds only numbers.
pub(crate) fn completed(machine: &mut Machine, bytes: &Bytes, source: &Bytes) -> Step<Bytes> {
    let mut under: Option<Bytes> = None;
    for layer in bytes.chain().into_iter().rev() {
        let is_over_source = matches!(layer.fill, Fill::Indeterminate);
        let mut filled = if is_over_source { source.clone() } else { layer.clone() };
        if let (Fill::Patch(patch), Some(under)) = (&layer.fill, under) {
            let written = determinate(&patch.source)?;
            filled.fill =
                Fill::Patch(Patch::new(patch.offset, patch.length, written, Rc::new(under)));
        }
        complete_pages(machine, &mut filled, layer, source)?;
        under = Some(filled);
    }
    Ok(under.expect("a block has a layer"))
}

fn determinate(source: &PatchSource) -> Step<PatchSource> {
    let is_whole = |value: &Value| !matches!(value.kind(), Kind::Indeterminate | Kind::Partial);
    match source {
        PatchSource::Value(value) if is_whole(value) => Ok(PatchSource::Value(*value)),
        PatchSource::Repeat(byte) if is_whole(byte) => Ok(PatchSource::Repeat(*byte)),
        PatchSource::Copy { from, offset } if !from.may_lack_values() => {
            Ok(PatchSource::Copy { from: from.clone(), offset: *offset })
        }
        _ => Err(Stop::unsupported("a setup that copies uninitialised memory is not supported")),
    }
}

fn complete_pages(
    machine: &mut Machine,
    filled: &mut Bytes,
    layer: &Bytes,
    source: &Bytes,
) -> Step<()> {
    let is_over_source = matches!(layer.fill, Fill::Indeterminate);
    let lacks_value = |byte: Byte| match byte {
        Byte::Part(value, _) => value.kind() == Kind::Partial,
        byte => byte == Byte::Indeterminate,
    };
    for (start, page) in layer.pages() {
        let mut at = 0;
        while at < page.len() {
            let (offset, byte) = (start + at as u64, page.byte(at));
            let length = (at..page.len()).take_while(|at| !lacks_value(page.byte(*at))).count();
            if length > 0 && is_over_source {
                filled.copy(offset, layer, offset, length as u64);
            } else if length == 0 && !(is_over_source && byte == Byte::Indeterminate) {
                filled.write(offset, Width::W8, completed_byte(machine, layer, source, offset)?);
            }
            at += length.max(1);
        }
    }
    Ok(())
}

fn completed_byte(
    machine: &mut Machine,
    bytes: &Bytes,
    source: &Bytes,
    offset: u64,
) -> Step<Value> {
    let offset = machine.terms.constant(Width::W64, offset.into());
    let (own, other) =
        (machine.look_up(bytes, offset, Width::W8)?, machine.look_up(source, offset, Width::W8)?);
    let ((own, mask), other) = (machine.term_and_mask(own)?, machine.term(other)?);
    let differing = machine.terms.binary(BinaryOp::Xor, own, other);
    let taken = machine.terms.binary(BinaryOp::And, differing, mask);
    let byte = machine.terms.binary(BinaryOp::Xor, own, taken);
    Ok(machine.value(byte))
}
