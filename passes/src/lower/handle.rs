//! Registering and unregistering one image, through the place that keeps its handle.

use super::{Lowering, SdkVersion, records::Registrar};
use crate::{builder::Body, runtime::Vendor};
use rcir_support::ir::Value;

const FIRST_WITH_REGISTER_END: SdkVersion = SdkVersion(10, 1);

/// The variable that holds what registration returned.
pub struct HandleSlot<'r, 'b, 'c> {
    body: &'r Body<'b, 'c>,
    vendor: &'static Vendor,
    address: Value<'c>,
    /// HIP's units may share a handle, so only the first registers and unregisters.
    is_guarded: bool,
    has_register_end: bool,
}

impl<'r, 'b, 'c> HandleSlot<'r, 'b, 'c> {
    /// The one at `address`, which belongs to `image` or to another of its kind.
    pub fn new(
        lowering: &Lowering,
        image: usize,
        body: &'r Body<'b, 'c>,
        address: Value<'c>,
    ) -> Self {
        let vendor = lowering.vendor(image);
        Self {
            body,
            vendor,
            address,
            is_guarded: !vendor.is_cuda() && !lowering.program.images[image].entry_table,
            has_register_end: lowering.options.sdk_version >= FIRST_WITH_REGISTER_END,
        }
    }

    fn registrar(&self, handle: Value<'c>) -> Registrar<'r, 'b, 'c> {
        Registrar {
            body: self.body,
            vendor: self.vendor,
            handle,
        }
    }

    /// ```c
    /// // CUDA, and the offload wrapper              // HIP
    /// handle = __XRegisterFatBinary(wrapper);       if (!handle) handle = __hipRegisterFatBinary(wrapper);
    /// members(handle);                              members(handle);
    /// __cudaRegisterFatBinaryEnd(handle);
    /// ready_managed(handle);
    /// ```
    pub fn register(
        &self,
        wrapper: impl Fn() -> Value<'c>,
        members: impl FnOnce(Registrar<'r, 'b, 'c>),
        ready_managed: impl FnOnce(Registrar<'r, 'b, 'c>),
    ) {
        let (body, pointer) = (self.body, self.body.types.ptr);
        let register_image = || {
            let function = self.vendor.reserved("RegisterFatBinary");
            body.call_c(&function, Some(pointer), &[wrapper()])
                .inspect(|&handle| body.store(self.address, handle))
                .expect("it was given a result")
        };
        let handle = if self.is_guarded {
            body.if_then(body.is_zero(body.load(pointer, self.address)), || {
                _ = register_image()
            });
            body.load(pointer, self.address)
        } else {
            register_image()
        };
        members(self.registrar(handle));
        if self.vendor.is_cuda() {
            if self.has_register_end {
                body.call_c("__cudaRegisterFatBinaryEnd", None, &[handle]);
            }
            ready_managed(self.registrar(handle));
        }
    }

    /// ```c
    /// __XUnregisterFatBinary(handle);               if (handle) { __hipUnregisterFatBinary(handle); handle = 0; }
    /// ```
    ///
    /// With `may_return`, the image may be registered again, so the slot is always cleared.
    pub fn unregister(&self, may_return: bool) -> Registrar<'r, 'b, 'c> {
        let body = self.body;
        let handle = body.load(body.types.ptr, self.address);
        let unregister_image = || {
            body.call_c(
                &self.vendor.reserved("UnregisterFatBinary"),
                None,
                &[handle],
            );
            if self.is_guarded || may_return {
                body.store(self.address, body.null());
            }
        };
        if self.is_guarded {
            body.if_then(body.is_nonzero(handle), unregister_image)
        } else {
            unregister_image()
        }
        self.registrar(handle)
    }
}
