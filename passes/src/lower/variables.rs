//! Each variable's shadow and address accessor.

use super::{Lowering, own_symbol};
use crate::builder::{Binding, Body};
use rcir_abi::CType;
use rcir_dialect::{Linkage, Variable, VariableKind, plain_type};
use rcir_support::ir::{Type, Value};

/// What the host has of a variable.
pub struct Shadow {
    /// The shadow, or a managed variable's initial value.
    pub symbol: String,
    /// The pointer to a managed variable, which the runtime fills in.
    pub slot: Option<String>,
}

impl Shadow {
    /// The address by which the host knows the variable.
    pub fn address<'c>(&self, body: &Body<'_, 'c>) -> Value<'c> {
        match &self.slot {
            Some(slot) => body.load(body.types.ptr, body.address_of(slot)),
            None => body.address_of(&self.symbol),
        }
    }
}

pub fn emit(lowering: &Lowering) -> Vec<Shadow> {
    lowering
        .program
        .variables
        .iter()
        .map(|variable| emit_one(lowering, variable))
        .collect()
}

/// ```c
/// T v;                              // or, if managed:  T *v;  T v.managed = value;
/// void *v_address(void) { … }
/// ```
fn emit_one<'c>(lowering: &Lowering<'_, 'c>, variable: &Variable<'c>) -> Shadow {
    let b = &lowering.b;
    b.because_of(variable.op);
    let (own, is_managed) = (
        own_symbol(variable.name, variable.linkage),
        variable.kind == VariableKind::Managed,
    );
    let (ty, align) = if is_managed {
        (b.types.ptr, 8)
    } else {
        (
            storage_type(lowering, variable),
            lowering.abi().variable_align(&variable.ty),
        )
    };
    let global = b
        .symbol(
            &own,
            lowering.binding(variable.linkage, variable.visibility),
        )
        .align(align);
    if variable.linkage == Some(Linkage::Extern) {
        global.declare_global(ty);
    } else if is_managed {
        global.flag("externally_initialized").zeroed(ty);
    } else {
        global.zeroed(ty);
    }
    let shadow = match is_managed {
        true => Shadow {
            symbol: format!("{own}.managed"),
            slot: Some(own),
        },
        false => Shadow {
            symbol: own,
            slot: None,
        },
    };
    if is_managed && variable.linkage != Some(Linkage::Extern) {
        let initial = b
            .symbol(&shadow.symbol, Binding::INTERNAL)
            .align(lowering.abi().variable_align(&variable.ty));
        let number = variable
            .op
            .attribute("value")
            .filter(|value| is_number_of(*value, storage_type(lowering, variable)));
        match (number, variable.value()) {
            (Some(number), _) => initial.value(storage_type(lowering, variable), number),
            (None, Some(bytes)) => initial.bytes(&bytes),
            (None, None) => initial.zeroed(storage_type(lowering, variable)),
        }
    }
    if lowering.options.launchers {
        lowering
            .glue(b.symbol(
                &lowering.exports().address(variable),
                lowering.export_binding(variable.linkage),
            ))
            .function(Some(b.types.ptr), &[], |body, _| Some(shadow.address(body)));
    }
    shadow
}

fn is_number_of(value: rcir_support::ir::Attribute, ty: Type) -> bool {
    use melior::ir::AttributeLike;
    (value.is_integer() || value.is_float()) && value.r#type() == ty
}

/// A type of the variable's size. LLVM may lay a struct or a vector out otherwise than C does.
fn storage_type<'c>(lowering: &Lowering<'_, 'c>, variable: &Variable<'c>) -> Type<'c> {
    let mut leaf = &variable.ty;
    while let CType::Array(element, _) = leaf {
        leaf = element;
    }
    match leaf {
        CType::Int { .. } | CType::Float(_) | CType::Pointer => {
            plain_type(lowering.b.cx, variable.declared_type)
        }
        _ => lowering.b.byte_array(variable.ty.size()),
    }
}
