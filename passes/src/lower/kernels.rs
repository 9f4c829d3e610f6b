//! Each kernel's key, stub, launcher and handle accessor.
//!
//! The key is the address by which the runtime knows a kernel: its stub under CUDA, and its handle
//! under HIP.

use super::{
    Address, Lowering, Style,
    arguments::{Entry, Frame, Pattern},
    launch::Launch,
    own_symbol,
    thunks::Thunks,
    uses::Use,
};
use crate::builder::Binding;
use rcir_dialect::{Kernel, Linkage, ops};
use rcir_support::Failed;
use rustc_hash::FxHashSet;

/// Emits them all, and gives each kernel's key.
pub fn emit(lowering: &Lowering, uses: &[Use]) -> Result<Vec<Address>, Failed> {
    let Lowering {
        b,
        options,
        program,
        ..
    } = lowering;
    let handled: FxHashSet<_> = uses
        .iter()
        .filter(|it| it.op.name() == ops::KERNEL_HANDLE)
        .map(|it| it.target)
        .collect();
    let mut thunks = Thunks::new(lowering);
    let mut bare_keys = 0;
    let mut keys = vec![None; program.kernels.len()];
    // Image by image, so that the keys of each lie at equal distances.
    for &index in program.images.iter().flat_map(|image| &image.kernels) {
        let kernel = &program.kernels[index];
        b.because_of(kernel.op);
        let stub = stub_name(kernel)?;
        let is_unreachable = kernel.linkage == Some(Linkage::Internal)
            && !handled.contains(&index)
            && !stub.as_ref().is_some_and(|stub| b.had(stub));
        let key = match &stub {
            _ if is_unreachable && options.style == Style::Compact => {
                bare_keys += 1;
                Address {
                    symbol: thunks.bare_keys().into(),
                    offset: bare_keys - 1,
                }
            }
            Some(stub) => thunks
                .stub(kernel, stub)
                .unwrap_or_else(|| emit_stub(lowering, kernel, stub)),
            None => emit_stubless_key(lowering, kernel),
        };
        // Without a stub, a launcher is the only way in from another object.
        if options.launchers
            || stub.is_none()
                && !matches!(kernel.linkage, Some(Linkage::Internal | Linkage::Extern))
        {
            emit_exports(lowering, &mut thunks, kernel, &key);
        }
        keys[index] = Some(key);
    }
    if bare_keys > 0 {
        // Writable, so that no linker merges it with its like.
        b.symbol(thunks.bare_keys(), Binding::INTERNAL)
            .zeroed(b.byte_array(bare_keys));
    }
    thunks.finish();
    Ok(keys.into_iter().flatten().collect())
}

fn stub_name(kernel: &Kernel) -> Result<Option<String>, Failed> {
    if kernel.signature.has_opaque() {
        return Ok(None);
    }
    let name = kernel
        .stub
        .map(str::to_owned)
        .or_else(|| rcir_abi::stub_name(kernel.name));
    match name {
        None if kernel.linkage == Some(Linkage::Internal) => {
            Ok(Some(format!("{}.stub", kernel.name)))
        }
        None => Err(Failed::at(
            kernel.op.location(),
            "cannot derive a stub's name from this mangled name; give one with 'stub'",
        )),
        name => Ok(name),
    }
}

/// ```c
/// void __device_stub__k(T0 a0, …) { void *args[] = {&a0, …}; pop and launch(key, args); }
/// void (*const k)(T0, …) = __device_stub__k;   // HIP; under CUDA k is an alias
/// ```
fn emit_stub(lowering: &Lowering, kernel: &Kernel, stub: &str) -> Address {
    let (b, vendor) = (&lowering.b, lowering.vendor(kernel.image));
    let (own, binding) = (
        own_symbol(kernel.name, kernel.linkage),
        lowering.binding(kernel.linkage, kernel.visibility),
    );
    let pattern = Pattern::new(lowering.abi(), Entry::Stub, &kernel.signature);
    let (params, attributes) = pattern.parameters(b, false);
    let ty = b.cx.llvm_function_type(None, &params);
    let key = Address::of(if vendor.is_cuda() { stub } else { &own });
    let function = b.symbol(stub, binding).parameters(attributes);
    let handle = || b.symbol(&own, binding).constant().align(8);
    if kernel.linkage == Some(Linkage::Extern) {
        function.declare_function(ty);
        if !vendor.is_cuda() {
            handle().declare_global(b.types.ptr);
        }
        return key;
    }

    let marker = vendor.is_cuda().then(|| format!("{stub}.id"));
    lowering.glue(function).procedure(&params, |body, values| {
        let frame = Frame::new(body);
        let (_, args) = pattern.spill(&frame, values);
        let launch = Launch {
            lowering,
            vendor,
            key: key.value(body),
            args,
        };
        match lowering.options.style {
            Style::Clang => launch.as_pushed(&frame),
            Style::Compact => _ = launch.through_shared_code(body, None),
        }
        // A linker that folds equal code would give two kernels one key.
        if let Some(marker) = &marker {
            body.store_volatile(body.address_of(marker), body.int(8, 1));
        }
    });
    if let Some(marker) = &marker {
        b.symbol(marker, Binding::INTERNAL)
            .value(b.types.i8, b.cx.integer(8, 0));
        if !binding.is_local() && own != stub {
            b.symbol(&own, binding).alias(ty, stub);
        }
    } else {
        handle().computed(b.types.ptr, |body| body.address_of(stub));
    }
    key
}

/// `void *k;`
fn emit_stubless_key(lowering: &Lowering, kernel: &Kernel) -> Address {
    let (b, own) = (&lowering.b, own_symbol(kernel.name, kernel.linkage));
    let key = b
        .symbol(&own, lowering.binding(kernel.linkage, kernel.visibility))
        .align(8);
    if kernel.linkage == Some(Linkage::Extern) {
        key.declare_global(b.types.ptr);
    } else {
        key.zeroed(b.types.ptr);
    }
    Address::of(own)
}

/// ```c
/// int k_launch(const rcir_launch_config *config, T0 a0, …) { void *args[] = {&a0, …}; return launch(key, args, config); }
/// const void *k_handle(void) { return key; }
/// ```
fn emit_exports<'c>(
    lowering: &Lowering<'_, 'c>,
    thunks: &mut Thunks<'_, '_, 'c>,
    kernel: &Kernel<'c>,
    key: &Address,
) {
    let (b, exports) = (&lowering.b, lowering.exports());
    let (launcher, handle) = (exports.launcher(kernel), exports.handle(kernel));
    if thunks.exports(kernel, key, &launcher, &handle) {
        return;
    }
    let binding = lowering.export_binding(kernel.linkage);
    let pattern = Pattern::new(lowering.abi(), Entry::Launcher, &kernel.signature);
    let (params, attributes) = pattern.parameters(b, false);
    lowering
        .glue(b.symbol(&launcher, binding))
        .parameters(attributes)
        .function(pattern.result(b), &params, |body, values| {
            let (config, args) = pattern.spill(&Frame::new(body), values);
            Launch {
                lowering,
                vendor: lowering.vendor(kernel.image),
                key: key.value(body),
                args,
            }
            .through_shared_code(body, config)
        });
    lowering
        .glue(b.symbol(&handle, binding))
        .function(Some(b.types.ptr), &[], |body, _| Some(key.value(body)));
}
