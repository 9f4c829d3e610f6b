//! x86-64 System V: each eightbyte of a small value gets a general or a vector register.
//!
//! The psABI decides the registers. The IR type that stands for each is clang's choice, which
//! it makes by looking into its own IR struct, padding members included.

use super::{coerced, integer, natural, natural_type, part};
use crate::{CType, Field, FloatKind, IrType, Passing, Struct};

/// A number of argument registers.
#[derive(Clone, Copy)]
pub(super) struct Registers {
    general: usize,
    vector: usize,
}

impl Registers {
    pub(super) const ALL: Self = Self {
        general: 6,
        vector: 8,
    };

    /// Takes the registers for `classes`: all of them, or none.
    fn take(&mut self, classes: [Class; 2]) -> bool {
        let needed = |class| classes.iter().filter(|&&other| other == class).count();
        let (general, vector) = (needed(Class::Integer), needed(Class::Sse));
        let enough = general <= self.general && vector <= self.vector;
        if enough {
            self.general -= general;
            self.vector -= vector;
        }
        enough
    }
}

/// The class of an eightbyte. Where members share one, the greatest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Padding,
    /// The upper half of the vector register that holds the eightbyte before.
    SseUp,
    Sse,
    Integer,
}

/// What a value of up to 16 bytes holds.
struct Contents {
    classes: [Class; 2],
    /// Where the data of each eightbyte ends, from the start of the value.
    ends: [u64; 2],
}

impl Contents {
    /// `None` if the value goes in memory.
    fn of(ty: &CType) -> Option<Self> {
        let mut contents = Self {
            classes: [Class::Padding; 2],
            ends: [0; 2],
        };
        (ty.size() <= 16 && contents.add(ty, 0)).then_some(contents)
    }

    /// Adds a member, unless packing has misaligned it.
    fn add(&mut self, ty: &CType, offset: u64) -> bool {
        if !offset.is_multiple_of(ty.align()) {
            return false;
        }
        let classes: &[Class] = match (ty, ty.size()) {
            (_, 0) => &[],
            (CType::Struct(layout), _) => {
                return layout
                    .fields
                    .iter()
                    .all(|f| self.add(&f.ty, offset + f.offset));
            }
            (CType::Array(element, count), _) => {
                return (0..*count).all(|i| self.add(element, offset + i * element.size()));
            }
            (CType::Vector(..), 16) => &[Class::Sse, Class::SseUp],
            (CType::Vector(..), 8) | (CType::Float(_), _) => &[Class::Sse],
            (_, 9..) => &[Class::Integer; 2],
            _ => &[Class::Integer],
        };
        for (index, &class) in (offset as usize / 8..).zip(classes) {
            self.classes[index] = self.classes[index].max(class);
            self.ends[index] = offset + ty.size();
        }
        true
    }
}

pub(super) fn classify(ty: &CType, free: &mut Registers) -> Passing {
    let contents = Contents::of(ty).filter(|contents| free.take(contents.classes));
    // LLVM's back end finds the stack slot of a scalar or a full vector on its own.
    if (!matches!(ty, CType::Vector(..)) || ty.size() == 16)
        && let Some(passing) = natural(ty, 32)
    {
        return passing;
    }
    match contents {
        Some(contents) => in_registers(ty, &contents),
        None if free.general == 0 && ty.size() <= 8 => coerced(integer(ty.size())),
        None => Passing::ByValue {
            size: ty.size(),
            align: ty.align().max(8),
        },
    }
}

fn in_registers(ty: &CType, contents: &Contents) -> Passing {
    if let Some(whole) = ir_member_at(ty, 0).filter(|member| member.size() == 16) {
        return Passing::Direct(Vec::from_iter(natural_type(whole).map(|ty| part(ty, 0))));
    }
    let [low, high] = [0, 1].map(|index| {
        let (offset, end) = (index as u64 * 8, contents.ends[index]);
        match contents.classes[index] {
            Class::Padding | Class::SseUp => None,
            Class::Integer => Some(part(integer_type(ty, offset, end), offset)),
            Class::Sse => Some(part(sse_type(ty, offset, end), offset)),
        }
    });
    let mut parts: Vec<_> = low.into_iter().chain(high).collect();
    // Clang makes an IR struct of the two, in which the second must lie at offset 8.
    if let [low, high] = &mut parts[..]
        && low.ty.size() < 8
        && high.ty.size() < 8
    {
        low.ty = match low.ty {
            IrType::Float(FloatKind::Half | FloatKind::Single) => IrType::Float(FloatKind::Double),
            // Even for other 16-bit floats, which clang thereby moves to a general register.
            _ => IrType::Int(64),
        };
    }
    Passing::Direct(parts)
}

/// The type for the general register whose data lies from `offset` to `end`.
fn integer_type(ty: &CType, offset: u64, end: u64) -> IrType {
    match ir_member_at(ty, offset) {
        Some(CType::Pointer) => IrType::Pointer,
        Some(alone @ (CType::Bool | CType::Int { .. })) if offset + alone.size() == end => {
            integer(alone.size())
        }
        _ => integer((ty.size() - offset).min(8)),
    }
}

/// The type for the vector register whose data lies from `offset` to `end`.
fn sse_type(ty: &CType, offset: u64, end: u64) -> IrType {
    use FloatKind::{Double, Half, Single};
    let float_at = |distance| match ir_member_at(ty, offset + distance) {
        Some(&CType::Float(kind)) if offset + distance < ty.size() => Some(kind),
        _ => None,
    };
    let vector = |kind, count| IrType::Vector(Box::new(IrType::Float(kind)), count);
    let Some(first) = float_at(0).filter(|&kind| kind != Double) else {
        return IrType::Float(Double);
    };
    let chosen = match float_at(first.size()).or_else(|| float_at(4)) {
        None => IrType::Float(first),
        Some(Single) if first == Single => vector(Single, 2),
        Some(second) if second.size() != first.size() => vector(Half, 4),
        Some(_) if float_at(4).is_some() => vector(first, 4),
        Some(_) => vector(first, 2),
    };
    // Clang overlooks, and loses, a 16-bit float that follows an empty member.
    if offset + chosen.size() < end {
        return IrType::Float(Double);
    }
    chosen
}

/// The scalar or vector that clang finds at `offset`. Padding that the IR leaves implicit counts
/// as part of the member before it, and an array is taken to go on through it.
fn ir_member_at(ty: &CType, offset: u64) -> Option<&CType> {
    match ty {
        CType::Array(element, _) => ir_member_at(element, offset.checked_rem(element.size())?),
        CType::Struct(layout) => {
            let field = ir_fields(layout).rfind(|field| field.offset <= offset)?;
            let end = field.offset + field.ty.size();
            if offset >= end && ir_pads_after(layout, end) {
                return None;
            }
            ir_member_at(&field.ty, offset - field.offset)
        }
        _ => (offset == 0).then_some(ty),
    }
}

/// The members that clang's IR struct keeps: those that are not made of empty structs alone.
fn ir_fields(layout: &Struct) -> impl DoubleEndedIterator<Item = &Field> {
    layout.fields.iter().filter(|field| match &field.ty {
        CType::Struct(inner) => ir_fields(inner).next().is_some(),
        _ => true,
    })
}

/// Whether the IR struct has a padding member after the member that ends at `end`.
fn ir_pads_after(layout: &Struct, end: u64) -> bool {
    let (next, align) = match (
        ir_fields(layout).find(|field| field.offset >= end),
        ir_unpacked_align(layout),
    ) {
        (Some(field), Some(_)) => (field.offset, ir_align(&field.ty)),
        (Some(field), None) => (field.offset, 1),
        (None, align) => (layout.size, align.unwrap_or(1)),
    };
    end.next_multiple_of(align) != next
}

/// The IR struct's alignment, or `None` if it has to be a packed one.
fn ir_unpacked_align(layout: &Struct) -> Option<u64> {
    ir_fields(layout).try_fold(1, |greatest, field| {
        let align = ir_align(&field.ty);
        (field.offset | layout.size)
            .is_multiple_of(align)
            .then_some(align.max(greatest))
    })
}

fn ir_align(ty: &CType) -> u64 {
    match ty {
        CType::Array(element, _) => ir_align(element),
        CType::Struct(layout) => ir_unpacked_align(layout).unwrap_or(1),
        _ => ty.align(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_float_that_clang_loses() {
        let empty = CType::structure(Vec::new(), false, 1);
        let members = vec![
            CType::Float(FloatKind::Single),
            empty,
            CType::Float(FloatKind::Half),
        ];
        let passing = crate::Abi::X86_64SysV.classify(&[CType::structure(members, false, 1)]);
        assert_eq!(passing, [coerced(IrType::Float(FloatKind::Double))]);
    }
}
