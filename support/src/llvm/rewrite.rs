//! Small changes to the code of functions.

use super::{
    Global, Module,
    global::{attribute_kind, list},
    signature::parts,
};
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMTypeKind, core::*, prelude::*};

pub(super) struct Builder(pub(super) LLVMBuilderRef);

impl Builder {
    pub(super) fn new(context: LLVMContextRef) -> Self {
        // SAFETY: the context is alive.
        Self(unsafe { LLVMCreateBuilderInContext(context) })
    }

    /// # Safety
    /// `arguments` must suit `function`.
    pub(super) unsafe fn call(
        &self,
        function: LLVMValueRef,
        arguments: &mut [LLVMValueRef],
    ) -> LLVMValueRef {
        // SAFETY: as the caller promises.
        unsafe {
            let (ty, count) = (LLVMGlobalGetValueType(function), arguments.len() as u32);
            let call = LLVMBuildCall2(
                self.0,
                ty,
                function,
                arguments.as_mut_ptr(),
                count,
                c"".as_ptr(),
            );
            LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
            call
        }
    }

    /// Returns `value` as a `ty`, which may be void.
    ///
    /// # Safety
    /// As for `recast`.
    pub(super) unsafe fn give(&self, value: LLVMValueRef, ty: LLVMTypeRef) {
        // SAFETY: as the caller promises.
        unsafe {
            match LLVMGetTypeKind(ty) {
                LLVMTypeKind::LLVMVoidTypeKind => LLVMBuildRetVoid(self.0),
                _ => LLVMBuildRet(self.0, self.recast(value, ty)),
            };
        }
    }

    /// # Safety
    /// `ty` must differ from the type of `value` at most in the names of structs.
    unsafe fn recast(&self, value: LLVMValueRef, ty: LLVMTypeRef) -> LLVMValueRef {
        // SAFETY: types that differ are then aggregates with the same number of members.
        unsafe {
            if LLVMTypeOf(value) == ty {
                return value;
            }
            let members = match LLVMGetTypeKind(ty) {
                LLVMTypeKind::LLVMArrayTypeKind => {
                    vec![LLVMGetElementType(ty); LLVMGetArrayLength2(ty) as usize]
                }
                _ => parts(ty),
            };
            members
                .into_iter()
                .zip(0..)
                .fold(LLVMGetPoison(ty), |whole, (ty, at)| {
                    let member =
                        self.recast(LLVMBuildExtractValue(self.0, value, at, c"".as_ptr()), ty);
                    LLVMBuildInsertValue(self.0, whole, member, at, c"".as_ptr())
                })
        }
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        // SAFETY: the builder is ours.
        unsafe { LLVMDisposeBuilder(self.0) }
    }
}

impl Global<'_> {
    pub(super) fn instructions(self) -> impl Iterator<Item = LLVMValueRef> {
        // SAFETY: each list belongs to something alive.
        unsafe {
            self.as_function()
                .into_iter()
                .flat_map(|function| list(LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock))
                .flat_map(|block| list(LLVMGetFirstInstruction(block), LLVMGetNextInstruction))
        }
    }

    /// Whether a call written for one function suits the other as it stands.
    pub fn is_called_like(self, other: Global) -> bool {
        // SAFETY: both are functions.
        let manner = |raw| unsafe { (LLVMGlobalGetValueType(raw), LLVMGetFunctionCallConv(raw)) };
        self.as_function().map(manner) == other.as_function().map(manner)
    }

    /// Defines a declared function as a call to `callee`, whose [`Signature`](super::Signature)
    /// has the same types. The two may differ in the names of structs and in calling convention.
    pub fn forward_to(self, callee: Global) {
        let types = |function: Global| {
            let signature = function.signature().expect("it is a function");
            Vec::from_iter(
                signature
                    .params
                    .into_iter()
                    .map(Some)
                    .chain([signature.result])
                    .map(|slot| slot.map(|it| it.ty)),
            )
        };
        assert!(
            self.is_declaration() && types(self) == types(callee),
            "the signatures were checked"
        );
        let (caller, callee) = (self.0, callee.as_function().expect("it is a function"));
        // SAFETY: the types agree, as `recast` needs.
        unsafe {
            let (context, ty) = (LLVMGetValueContext(caller), LLVMGlobalGetValueType(callee));
            let builder = Builder::new(context);
            LLVMPositionBuilderAtEnd(
                builder.0,
                LLVMAppendBasicBlockInContext(context, caller, c"".as_ptr()),
            );
            let mut arguments: Vec<_> = parts(ty)
                .into_iter()
                .zip(0..)
                .map(|(ty, at)| builder.recast(LLVMGetParam(caller, at), ty))
                .collect();
            let result = LLVMGetReturnType(LLVMGlobalGetValueType(caller));
            builder.give(builder.call(callee, &mut arguments), result);
        }
    }
}

impl Module<'_> {
    fn instructions(&self) -> impl Iterator<Item = LLVMValueRef> {
        self.functions().flat_map(Global::instructions)
    }

    /// Marks as `convergent` each function, each indirect call and all inline assembly, as clang
    /// does for a GPU. The optimiser takes the mark off where it can prove that it is not needed.
    pub fn assume_convergent(&self) {
        self.functions()
            .filter(|it| !it.is_declaration())
            .for_each(|it| it.add_flag("convergent"));
        // SAFETY: the callee is asked only of a call.
        unsafe {
            let flag = LLVMCreateEnumAttribute(self.context.raw, attribute_kind("convergent"), 0);
            for call in self
                .instructions()
                .filter(|&it| !LLVMIsACallInst(it).is_null())
            {
                if LLVMIsAFunction(LLVMGetCalledValue(call)).is_null() {
                    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, flag);
                }
            }
        }
    }

    /// Puts each `alloca` of the generic address space in the one that the data layout has for them.
    pub fn move_allocas_to_the_stack(&self) {
        let builder = Builder::new(self.context.raw);
        // SAFETY: each old instruction is replaced by a value of its type before it is erased.
        unsafe {
            for old in self.instructions() {
                if LLVMIsAAllocaInst(old).is_null()
                    || LLVMGetPointerAddressSpace(LLVMTypeOf(old)) != 0
                {
                    continue;
                }
                LLVMPositionBuilderBefore(builder.0, old);
                let new = LLVMBuildArrayAlloca(
                    builder.0,
                    LLVMGetAllocatedType(old),
                    LLVMGetOperand(old, 0),
                    c"".as_ptr(),
                );
                LLVMSetAlignment(new, LLVMGetAlignment(old));
                LLVMReplaceAllUsesWith(
                    old,
                    LLVMBuildPointerCast(builder.0, new, LLVMTypeOf(old), c"".as_ptr()),
                );
                LLVMInstructionEraseFromParent(old);
            }
        }
    }
}
