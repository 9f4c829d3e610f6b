//! The initial value of a managed variable.

use crate::types::c_type;
use rcir_abi::CType;
use rcir_support::ir::{Attribute, AttributeExt};

/// Past this an initial value is refused, since one number could ask for any amount of memory.
const MAX_SIZE: u64 = 1 << 28;

/// The bytes of `value` as a `ty` in memory, or why it is not one.
pub(crate) fn bytes(value: Attribute, ty: &CType) -> Result<Vec<u8>, String> {
    if ty.size() > MAX_SIZE {
        return Err(format!(
            "only a variable of up to {MAX_SIZE} bytes can have one"
        ));
    }
    let mut out = vec![0; ty.size() as usize];
    write(value, ty, &mut out)?;
    Ok(out)
}

fn write(value: Attribute, ty: &CType, out: &mut [u8]) -> Result<(), String> {
    let count_error = |found: u64, wanted: u64, what| {
        format!("it has {found} {what} where the type has {wanted}")
    };
    if let Some(members) = value.elements() {
        let (found, wanted) = (members.len() as u64, member_count(ty));
        if found != wanted || found == 0 {
            return Err(count_error(found, wanted, "members"));
        }
        for (index, member) in members.into_iter().enumerate() {
            let (ty, offset) = match ty {
                CType::Struct(it) => (&it.fields[index].ty, it.fields[index].offset),
                CType::Array(element, _) | CType::Vector(element, _) => {
                    (&**element, element.size() * index as u64)
                }
                _ => unreachable!("other types have no members"),
            };
            write(
                member,
                ty,
                &mut out[offset as usize..][..ty.size() as usize],
            )?;
        }
    } else if let Some((number, count, bytes)) = value.numbers() {
        let (element, wanted) = if count.is_some() {
            flatten(ty)
        } else {
            (ty, 1)
        };
        let fits = match (c_type(number)?, element) {
            (CType::Int { bits, .. }, CType::Int { bits: wanted, .. }) => bits == *wanted,
            (number, element) => number == *element,
        };
        if !fits {
            return Err(format!("'{number}' is not the type that is needed"));
        }
        if let Some(found) = count.filter(|&found| found != wanted) {
            return Err(count_error(found, wanted, "elements"));
        }
        let used = &mut out[..(wanted * element.size()) as usize];
        used.iter_mut()
            .zip(bytes.iter().cycle())
            .for_each(|(slot, byte)| *slot = *byte);
    } else if let Some(bytes) = value.bytes() {
        if bytes.len() != out.len() {
            return Err(count_error(bytes.len() as u64, out.len() as u64, "bytes"));
        }
        out.copy_from_slice(bytes);
    } else {
        return Err("it is not a number, a list or a string".into());
    }
    Ok(())
}

fn member_count(ty: &CType) -> u64 {
    match ty {
        CType::Struct(it) => it.fields.len() as u64,
        CType::Array(_, count) | CType::Vector(_, count) => *count,
        _ => 0,
    }
}

/// The innermost element of nested arrays, and how many there are, if they have no padding.
fn flatten(ty: &CType) -> (&CType, u64) {
    match ty {
        CType::Vector(element, count) => (element, *count),
        CType::Array(element, count) => match flatten(element) {
            (leaf, inner) if leaf.size() * inner == element.size() => (leaf, inner * count),
            _ => (element, *count),
        },
        _ => (ty, 1),
    }
}
