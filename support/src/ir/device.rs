//! What compiling a `gpu.module` needs: copies to work on, and attributes of other dialects.

use super::{Attribute, Cx, Op, Place, Type, TypeLike};
use crate::ffi::{self, string_ref};
use melior::ir::AttributeLike;
use mlir_sys::*;
use std::ops::Deref;

unsafe extern "C" {
    fn rcirExpandCollectives(op: MlirOperation, subgroup_size: u32);
}

impl Op<'_> {
    /// Rewrites the `gpu.subgroup_id`, `gpu.subgroup_reduce`, `vector.multi_reduction` and
    /// `vector.mask` inside it to simpler operations. `arith`, `ub` and `vector` must be loaded.
    pub fn expand_collectives(self, subgroup_size: u32) {
        // SAFETY: the operation is alive.
        unsafe { rcirExpandCollectives(self.to_raw(), subgroup_size) }
    }
}

/// An operation outside any module, which is erased when this is dropped.
pub struct Detached<'c>(Op<'c>);

impl<'c> Detached<'c> {
    /// A deep copy of `op`.
    pub fn copy_of(op: Op<'c>) -> Self {
        // SAFETY: the operation is alive, and its copy is ours.
        unsafe { Self(Op::from_raw(mlirOperationClone(op.to_raw()))) }
    }

    /// A `builtin.module` that holds a copy of `op`, and that copy. Some passes need a parent.
    pub fn module_around(op: Op<'c>) -> (Self, Op<'c>) {
        // SAFETY: the new module is ours.
        let module = Self(unsafe {
            Op::from_raw(mlirModuleGetOperation(mlirModuleCreateEmpty(
                op.location().to_raw(),
            )))
        });
        let body = module.body().expect("a module has a block");
        let copy = Self::copy_of(op).insert(Place::End(body));
        (module, copy)
    }

    /// # Safety
    /// `op` must have no parent and no other owner.
    pub(crate) unsafe fn own(op: Op<'c>) -> Self {
        Self(op)
    }

    /// One operation, from text in the program.
    pub fn parse(cx: Cx<'c>, text: &'static std::ffi::CStr) -> Self {
        let (text, name) = (string_ref(text.to_bytes()), string_ref("<rcir>"));
        // SAFETY: the text is followed by a NUL, and the result is ours or null.
        let parsed = unsafe { Op::from_nullable(mlirOperationCreateParse(cx.0, text, name)) };
        Self(parsed.expect("the text is an operation"))
    }

    /// Hands it over to a block.
    pub fn insert(self, place: Place<'c>) -> Op<'c> {
        let op = std::mem::ManuallyDrop::new(self).0;
        // SAFETY: the operation is in no block, and the place is alive.
        unsafe { place.insert(op.to_raw()) };
        op
    }
}

impl<'c> Deref for Detached<'c> {
    type Target = Op<'c>;
    fn deref(&self) -> &Op<'c> {
        &self.0
    }
}

impl Drop for Detached<'_> {
    fn drop(&mut self) {
        self.0.erase();
    }
}

impl<'c> Cx<'c> {
    /// Lets the context translate upstream's dialects to LLVM IR.
    pub fn register_translations(self) {
        // SAFETY: the context is alive.
        unsafe { mlirRegisterAllLLVMTranslations(self.0) }
    }

    /// Parses an attribute, a type included. A failure has been reported.
    pub fn parse_attribute(self, text: &str) -> Option<Attribute<'c>> {
        let ended = format!("{text}\0");
        // SAFETY: the text is followed by the NUL that the lexer needs.
        unsafe {
            Attribute::from_option_raw(mlirAttributeParseGet(
                self.0,
                string_ref(&ended[..text.len()]),
            ))
        }
    }

    /// `#gpu.object<target, "…">`, whose format is `fatbin`. The `gpu` dialect must be loaded.
    pub fn gpu_object(self, target: Attribute<'c>, bytes: &[u8]) -> Attribute<'c> {
        const FATBIN: u32 = 4;
        // SAFETY: the bytes are copied, and the properties may be null.
        unsafe {
            Attribute::from_raw(mlirGPUObjectAttrGet(
                self.0,
                target.to_raw(),
                FATBIN,
                string_ref(bytes),
                mlirAttributeGetNull(),
            ))
        }
    }
}

/// The entries of `{…}`. Any other attribute has none.
pub fn entries<'c>(dictionary: Attribute<'c>) -> Vec<(&'c str, Attribute<'c>)> {
    if !dictionary.is_dictionary() {
        return Vec::new();
    }
    let raw = dictionary.to_raw();
    // SAFETY: the getters follow their check, stay below the count, and give what the context owns.
    unsafe {
        let entry = |index| {
            let entry = mlirDictionaryAttrGetElement(raw, index);
            let name =
                str::from_utf8(ffi::bytes(mlirIdentifierStr(entry.name))).unwrap_or_default();
            (name, Attribute::from_raw(entry.attribute))
        };
        (0..mlirDictionaryAttrGetNumElements(raw))
            .map(entry)
            .collect()
    }
}

/// How many parameters of an `llvm.func` upstream makes of one of type `ty`.
pub fn expanded_count(ty: Type) -> usize {
    if ty.is_mem_ref() {
        // SAFETY: the getter follows its check.
        return 3 + 2 * unsafe { mlirShapedTypeGetRank(ty.to_raw()) } as usize;
    }
    if ty.is_unranked_mem_ref() { 2 } else { 1 }
}

/// `file:line:col` for a location that is, or leads to, a place in a file.
pub fn file_position(location: super::Location) -> Option<String> {
    let mut raw = location.to_raw();
    // SAFETY: each getter follows its check, and gives what the context owns.
    unsafe {
        while !mlirLocationIsAFileLineColRange(raw) {
            raw = match () {
                () if mlirLocationIsAName(raw) => mlirLocationNameGetChildLoc(raw),
                () if mlirLocationIsACallSite(raw) => mlirLocationCallSiteGetCallee(raw),
                () if mlirLocationIsAFused(raw) => {
                    let mut parts = vec![raw; mlirLocationFusedGetNumLocations(raw) as usize];
                    mlirLocationFusedGetLocations(raw, parts.as_mut_ptr());
                    *parts.first()?
                }
                () => return None,
            };
        }
        let file = ffi::bytes(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(
            raw,
        )));
        let (line, column) = (
            mlirLocationFileLineColRangeGetStartLine(raw),
            mlirLocationFileLineColRangeGetStartColumn(raw),
        );
        Some(format!("{}:{line}:{column}", String::from_utf8_lossy(file)))
    }
}
