//! Large constants.

use super::{Module, c_string};
use llvm_sys::{LLVMLinkage, core::*, prelude::*};
use std::io;

/// The bitcode writer takes 8 bytes of memory for each byte of an array, so none is larger than this.
const PIECE: usize = 1 << 18;

/// A constant that is being written: one array, or a packed struct of them when it is large.
pub struct Bytes<'m, 'l> {
    module: &'m Module<'l>,
    arrays: Vec<LLVMValueRef>,
    pending: Vec<u8>,
}

impl<'l> Module<'l> {
    /// Starts a constant.
    pub fn bytes(&self) -> Bytes<'_, 'l> {
        Bytes {
            module: self,
            arrays: Vec::new(),
            pending: Vec::new(),
        }
    }
}

impl Bytes<'_, '_> {
    fn end_array(&mut self) {
        let (context, bytes) = (self.module.context.raw, &self.pending);
        // SAFETY: the bytes are copied.
        self.arrays.push(unsafe {
            LLVMConstStringInContext2(context, bytes.as_ptr().cast(), bytes.len(), 1)
        });
        self.pending.clear();
    }

    /// Makes it the value of the declaration `name`, which keeps its section and alignment.
    pub fn define(mut self, name: &str, is_private: bool) {
        self.end_array();
        let (module, name) = (self.module, c_string(name));
        let linkage = if is_private {
            LLVMLinkage::LLVMPrivateLinkage
        } else {
            LLVMLinkage::LLVMInternalLinkage
        };
        // SAFETY: all is made in this module, and the old global goes once nothing uses it.
        unsafe {
            let old = LLVMGetNamedGlobal(module.raw, name.as_ptr());
            if old.is_null() {
                // The optimiser found no use for it.
                return;
            }
            let value = match self.arrays[..] {
                [only] => only,
                _ => LLVMConstStructInContext(
                    module.context.raw,
                    self.arrays.as_mut_ptr(),
                    self.arrays.len() as u32,
                    1,
                ),
            };
            LLVMSetValueName2(old, c"".as_ptr(), 0);
            let new = LLVMAddGlobal(module.raw, LLVMTypeOf(value), name.as_ptr());
            LLVMSetInitializer(new, value);
            LLVMSetGlobalConstant(new, 1);
            LLVMSetSection(new, LLVMGetSection(old));
            LLVMSetAlignment(new, LLVMGetAlignment(old));
            LLVMSetLinkage(new, linkage);
            LLVMReplaceAllUsesWith(old, new);
            LLVMDeleteGlobal(old);
        }
    }
}

impl io::Write for Bytes<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.pending.len() == PIECE {
            self.end_array();
        }
        let taken = bytes.len().min(PIECE - self.pending.len());
        self.pending.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
