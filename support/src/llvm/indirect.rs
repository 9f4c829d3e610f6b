//! Indirect calls in a whole program, where every possible callee is known.

use super::{
    Global, Module,
    global::{attribute_kind, list},
    rewrite::Builder,
    signature::parts,
};
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMIntPredicate, LLVMLinkage, core::*, prelude::*};
use std::collections::HashMap;

/// With more, the comparisons and the inlined copies would cost more than the call.
const MOST_CALLEES: usize = 8;

/// Whether a function is used other than as the callee of a call.
fn is_address_taken(function: Global) -> bool {
    // SAFETY: the function is alive, and the callee is a call's last operand.
    unsafe {
        list(LLVMGetFirstUse(function.0), LLVMGetNextUse).any(|it| {
            let user = LLVMGetUser(it);
            LLVMIsACallInst(user).is_null()
                || LLVMGetOperandUse(user, LLVMGetNumOperands(user) as u32 - 1) != it
        })
    }
}

/// Whether a call needs nothing but its arguments to reach `function`.
fn is_plain(function: Global) -> bool {
    let signature = function.signature().expect("it is a function");
    !function.is_declaration()
        && !function.is_kernel()
        && !signature.is_variadic
        && signature.params.iter().all(|it| it.indirect.is_none())
}

impl Module<'_> {
    /// In the functions that `is_wanted`, turns each indirect call into a choice between direct
    /// ones, which can be inlined. No pointer to a function outside the module may reach them.
    pub fn resolve_indirect_calls(&self, is_wanted: impl Fn(Global) -> bool) {
        let mut callees: HashMap<LLVMTypeRef, Vec<Global>> = HashMap::new();
        let mut dispatchers = HashMap::new();
        let builder = Builder::new(self.context.raw);
        // SAFETY: a dispatcher takes the call's arguments and then its callee, which is the order of
        // a call's operands where it has no bundles. It gives the call's result.
        unsafe {
            for function in self.functions().filter(|&it| is_address_taken(it)) {
                callees
                    .entry(LLVMGlobalGetValueType(function.0))
                    .or_default()
                    .push(function);
            }
            callees
                .retain(|_, all| all.len() <= MOST_CALLEES && all.iter().all(|&it| is_plain(it)));
            let is_indirect = |&it: &LLVMValueRef| {
                !LLVMIsACallInst(it).is_null()
                    && LLVMGetNumOperandBundles(it) == 0
                    && !LLVMIsAInstruction(LLVMGetCalledValue(it)).is_null()
            };
            let wanted = self.functions().filter(|&it| is_wanted(it));
            let calls: Vec<_> = wanted
                .flat_map(Global::instructions)
                .filter(is_indirect)
                .collect();
            for call in calls {
                let ty = LLVMGetCalledFunctionType(call);
                let Some(callees) = callees.get(&ty) else {
                    continue;
                };
                let dispatcher = *dispatchers
                    .entry(ty)
                    .or_insert_with(|| self.dispatcher(ty, callees));
                let mut operands: Vec<_> = (0..LLVMGetNumOperands(call) as u32)
                    .map(|at| LLVMGetOperand(call, at))
                    .collect();
                LLVMPositionBuilderBefore(builder.0, call);
                LLVMReplaceAllUsesWith(call, builder.call(dispatcher, &mut operands));
                LLVMInstructionEraseFromParent(call);
            }
        }
    }

    /// `R dispatch(A a, F *f) { if (f == first) return first(a); … return last(a); }`
    ///
    /// # Safety
    /// `callees` must be one or more functions of type `ty`.
    unsafe fn dispatcher(&self, ty: LLVMTypeRef, callees: &[Global]) -> LLVMValueRef {
        let (context, name) = (self.context.raw, c"".as_ptr());
        let builder = Builder::new(context);
        // SAFETY: all is made in this module, with the types that the caller promises.
        unsafe {
            let mut params = parts(ty);
            let count = params.len() as u32;
            params.push(LLVMTypeOf(callees[0].0));
            let own_type =
                LLVMFunctionType(LLVMGetReturnType(ty), params.as_mut_ptr(), count + 1, 0);
            let function = LLVMAddFunction(self.raw, c"dispatch".as_ptr(), own_type);
            LLVMSetLinkage(function, LLVMLinkage::LLVMPrivateLinkage);
            for flag in ["alwaysinline", "convergent"] {
                LLVMAddAttributeAtIndex(
                    function,
                    LLVMAttributeFunctionIndex,
                    LLVMCreateEnumAttribute(context, attribute_kind(flag), 0),
                );
            }
            let mut arguments: Vec<_> = (0..count).map(|at| LLVMGetParam(function, at)).collect();
            let new_block = || LLVMAppendBasicBlockInContext(context, function, name);
            let mut block = new_block();
            for (index, callee) in callees.iter().enumerate() {
                LLVMPositionBuilderAtEnd(builder.0, block);
                if index + 1 < callees.len() {
                    let is_it = LLVMBuildICmp(
                        builder.0,
                        LLVMIntPredicate::LLVMIntEQ,
                        LLVMGetParam(function, count),
                        callee.0,
                        name,
                    );
                    let chosen = new_block();
                    block = new_block();
                    LLVMBuildCondBr(builder.0, is_it, chosen, block);
                    LLVMPositionBuilderAtEnd(builder.0, chosen);
                }
                builder.give(
                    builder.call(callee.0, &mut arguments),
                    LLVMGetReturnType(ty),
                );
            }
            function
        }
    }
}
