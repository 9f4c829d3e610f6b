//! The two directions between Rust and `ods/dialect.cpp`.

use crate::verify;
use melior::dialect::DialectHandle;
use mlir_sys::{MlirDialectHandle, MlirOperation, MlirType};
use rcir_support::ir::{Op, Type, TypeLike};

#[repr(C)]
struct RawParts {
    kind: u32,
    inner: MlirType,
    size: u64,
    alignment: u64,
}

unsafe extern "C" {
    fn mlirGetDialectHandle__rcir__() -> MlirDialectHandle;
    fn rcirTypeParts(ty: MlirType) -> RawParts;
}

/// The handle by which a registry or a context gets the dialect.
pub fn handle() -> DialectHandle {
    // SAFETY: the handle points at static data.
    unsafe { DialectHandle::from_raw(mlirGetDialectHandle__rcir__()) }
}

/// A type that MLIR's C API cannot take apart.
pub(crate) enum Parts<'c> {
    Aligned(Type<'c>, u64),
    Opaque { size: u64, align: u64 },
    Array(Type<'c>, u64),
}

pub(crate) fn parts(ty: Type) -> Option<Parts> {
    // SAFETY: the type is alive, and `inner` is set for the kinds that use it.
    unsafe {
        let RawParts {
            kind,
            inner,
            size,
            alignment,
        } = rcirTypeParts(ty.to_raw());
        match kind {
            1 => Some(Parts::Aligned(Type::from_raw(inner), alignment)),
            2 => Some(Parts::Opaque {
                size,
                align: alignment,
            }),
            3 => Some(Parts::Array(Type::from_raw(inner), size)),
            _ => None,
        }
    }
}

#[unsafe(export_name = "rcirVerify")]
unsafe extern "C" fn verify_op(op: MlirOperation) -> bool {
    // SAFETY: MLIR's verifier passes a live operation.
    verify::op(unsafe { Op::from_raw(op) }).is_ok()
}

#[unsafe(export_name = "rcirVerifyUse")]
unsafe extern "C" fn verify_use(user: MlirOperation, target: MlirOperation) -> bool {
    // SAFETY: as above, and the target is null when the symbol is unknown.
    let (user, target) = unsafe { (Op::from_raw(user), Op::from_nullable(target)) };
    verify::symbol_use(user, target).is_ok()
}
