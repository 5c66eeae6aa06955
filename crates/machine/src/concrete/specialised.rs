//! The closures of the commonest instructions, in one copy for each operator and width.

use super::{
    chain::{Chain, Link, Slot},
    objects::widened,
    operators::{self, is_determinate},
};
use allpaths_ir::{BinaryOp, Checks, CompareOp, Conversion, FloatBinaryOp, Format, Pc, Width};

/// If the value is one of these, returns what the body gives with that as a constant.
macro_rules! specialise {
    ($value:ident as $name:ident: $type:ident in [$($case:ident),*] => $body:expr) => {
        $(if $value == $type::$case {
            const $name: $type = $type::$case;
            $body;
        })*
    };
}

pub(super) fn binary(
    link: Link,
    op: BinaryOp,
    width: Width,
    checks: Checks,
    slots: [Slot; 3],
) -> Option<Chain> {
    let [dst, lhs, rhs] = slots;
    specialise!(width as WIDTH: Width in [W32, W64] => {
        if matches!(checks, Checks::Overflow | Checks::Scaling) {
            specialise!(op as OP: BinaryOp in [Add, Sub, Mul, Shl] => {
                return link.does(move |c| {
                    let (lhs, rhs) = (c.get(lhs), c.get(rhs));
                    c.set(dst, operators::binary(OP, WIDTH, Checks::Overflow, lhs, rhs)?)
                })
            });
        }
        // The other operators stop wherever any check could fail.
        specialise!(op as OP: BinaryOp in [
            Add, Sub, Mul, UDiv, SDiv, URem, SRem, And, Or, Xor, Shl, LShr, AShr
        ] => {
            return link.does(move |c| {
                c.set(dst, operators::binary(OP, WIDTH, Checks::None, c.get(lhs), c.get(rhs))?)
            })
        });
    });
    link.does(move |c| c.set(dst, operators::binary(op, width, checks, c.get(lhs), c.get(rhs))?))
}

pub(super) fn float_binary(
    link: Link,
    op: FloatBinaryOp,
    format: Format,
    slots: [Slot; 3],
) -> Option<Chain> {
    let [dst, lhs, rhs] = slots;
    specialise!(format as FORMAT: Format in [Single, Double] => {
        specialise!(op as OP: FloatBinaryOp in [Add, Sub, Mul, Div, Rem] => {
            return link.does(move |c| {
                c.set(dst, operators::float_binary(OP, FORMAT, c.get(lhs), c.get(rhs))?)
            })
        });
    });
    None
}

pub(super) fn branch(
    link: Link,
    op: CompareOp,
    width: Width,
    [lhs, rhs]: [Slot; 2],
    target: Pc,
) -> Option<Chain> {
    specialise!(width as WIDTH: Width in [W32, W64] => {
        specialise!(op as OP: CompareOp in [Eq, Ne, ULt, ULe, SLt, SLe] => {
            return link.branches(target, move |c| {
                c.objects.compare(OP, WIDTH, c.get(lhs), c.get(rhs))
            })
        });
    });
    link.branches(target, move |c| c.objects.compare(op, width, c.get(lhs), c.get(rhs)))
}

pub(super) fn convert(link: Link, conversion: Conversion, dst: Slot, src: Slot) -> Option<Chain> {
    if let Conversion::Resize { from, to, signed } = conversion {
        specialise!(from as FROM: Width in [W8, W32, W64] => {
            specialise!(to as TO: Width in [W8, W32, W64] => {
                return link.does(move |c| {
                    let resize = Conversion::Resize { from: FROM, to: TO, signed };
                    c.set(dst, operators::convert(resize, c.get(src))?)
                })
            });
        });
    }
    link.does(move |c| c.set(dst, operators::convert(conversion, c.get(src))?))
}

pub(super) fn load(
    link: Link,
    width: Width,
    dst: Slot,
    pointer: Slot,
    offset: u32,
) -> Option<Chain> {
    specialise!(width as WIDTH: Width in [W8, W16, W32, W64] => return link.tries(
        move |c| {
            let page = c.pages.page(c.get(pointer), 0)?;
            let (_, at) = c.objects.place(WIDTH, c.get(pointer), offset)?;
            let value = page.read(at.try_into().ok()?, WIDTH)?;
            if is_determinate(value) { c.set(dst, value) } else { None }
        },
        move |c| {
            c.pages.learn(&c.objects, c.get(pointer));
            c.set(dst, c.objects.load(WIDTH, c.get(pointer), offset)?)
        },
    ));
    None
}

pub(super) fn store(
    link: Link,
    width: Width,
    pointer: Slot,
    offset: u32,
    value: Slot,
) -> Option<Chain> {
    specialise!(width as WIDTH: Width in [W8, W16, W32, W64] => return link.does(move |c| {
        c.pages.release(c.get(pointer));
        c.objects.store(WIDTH, c.get(pointer), offset, c.get(value))
    }));
    None
}

pub(super) fn get_element(
    link: Link,
    width: Width,
    signed: bool,
    [dst, array, index]: [Slot; 3],
) -> Option<Chain> {
    specialise!(width as WIDTH: Width in [W8, W16, W32, W64] => return link.tries(
        move |c| {
            let shift = WIDTH.bytes().trailing_zeros() as u8;
            let at = (c.get(index).as_number_of(Width::W32)? as u32 as usize) << shift;
            let element = c.pages.page(c.get(array), shift)?.read(at, WIDTH)?;
            c.set(dst, widened(WIDTH, signed, element)?)
        },
        move |c| {
            c.pages.learn(&c.objects, c.get(array));
            let element = c.objects.element(WIDTH, c.get(array), c.get(index))?;
            c.set(dst, widened(WIDTH, signed, element)?)
        },
    ));
    None
}

pub(super) fn set_element(
    link: Link,
    width: Width,
    [array, index, value]: [Slot; 3],
) -> Option<Chain> {
    specialise!(width as WIDTH: Width in [W8, W16, W32, W64] => return link.does(move |c| {
        c.pages.release(c.get(array));
        c.objects.set_element(WIDTH, c.get(array), c.get(index), c.get(value))
    }));
    None
}
