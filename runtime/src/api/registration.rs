//! What module constructors and destructors call.

use crate::call::{Call, run};
use crate::contents::Contents;
use crate::registry::{ImageId, Variable};
use crate::status::{Error, Result};
use std::ffi::{CStr, c_char};
use std::{mem, ptr, slice};

#[repr(C)]
struct Wrapper {
    magic: u32,
    version: u32,
    image: usize,
    prelinked: usize,
}

/// A C string from the caller.
#[repr(transparent)]
struct Name(*const c_char);

impl Name {
    fn text(&self) -> Result<String> {
        Error::INVALID_VALUE.unless(!self.0.is_null())?;
        // SAFETY: only entry points make a `Name`, and their callers pass C strings.
        Ok(unsafe { CStr::from_ptr(self.0) }.to_string_lossy().into())
    }
}

/// Gives the image's handle, or null for a wrapper of another kind.
fn register_image(function: &'static str, magic: u32, wrapper: Option<&Wrapper>) -> usize {
    // Version 2 is what `nvcc -dlink` writes.
    let wrapper = wrapper.filter(|w| w.magic == magic && matches!(w.version, 1 | 2));
    // This asks the dynamic loader, which may be running a constructor that waits for our lock.
    let contents = wrapper.map(|wrapper| Contents::read(wrapper.image));
    let mut handle = 0;
    run(function, |call| {
        let contents = contents.ok_or(Error::INVALID_IMAGE)?;
        let summary = match &contents {
            Some(contents) => contents.summary.clone(),
            None => "unreadable, so launches will not show their arguments".into(),
        };
        let id;
        (handle, id) = call.registry.add_image(contents);
        say!(call, "{id} ({summary})");
        Ok(())
    });
    handle
}

#[unsafe(no_mangle)]
extern "C" fn __cudaRegisterFatBinary(wrapper: Option<&Wrapper>) -> usize {
    register_image("__cudaRegisterFatBinary", 0x4662_43b1, wrapper)
}

#[unsafe(no_mangle)]
extern "C" fn __hipRegisterFatBinary(wrapper: Option<&Wrapper>) -> usize {
    register_image("__hipRegisterFatBinary", 0x4849_5046, wrapper)
}

/// As with NVIDIA's runtime, managed variables are not ready before this call. Gives 1 on success.
#[unsafe(no_mangle)]
unsafe extern "C" fn __cudaInitModule(handle: usize) -> u8 {
    let status = run("__cudaInitModule", |call| {
        let id = name_image(call, handle)?;
        for (slot, storage) in mem::take(&mut call.registry.image(id)?.unfilled_slots) {
            // SAFETY: the slot was registered as a pointer variable, and its image is still loaded.
            unsafe { ptr::with_exposed_provenance_mut::<usize>(slot).write(storage) };
        }
        Ok(())
    });
    u8::from(status == 0)
}

fn name_image(call: &mut Call, handle: usize) -> Result<ImageId> {
    let id = call.registry.id(handle)?;
    say!(call, "{id}");
    call.registry.image(id).map(|_| id)
}

fn name_member(call: &mut Call, handle: usize, name: Name) -> Result<(ImageId, String)> {
    let name = name.text()?;
    say!(call, "{name} in");
    Ok((name_image(call, handle)?, name))
}

fn name_flag(call: &mut Call, word: &str, flag: i32) {
    if flag != 0 {
        say!(call, "{word}");
    }
}

/// Gives the variable its storage, which starts as `value` or else as the image says.
fn add_variable(
    call: &mut Call,
    (id, name): (ImageId, String),
    key: usize,
    size: usize,
    value: Option<&[u8]>,
) -> Result<usize> {
    say!(call, "size={size}");
    let contents = call.registry.image(id)?.contents.as_ref();
    let value = value
        .or_else(|| contents?.initial_value(&name))
        .unwrap_or_default();
    let storage = call.regions.allocate_variable(&name, size, value)?;
    call.registry.add_variable(
        id,
        key,
        Variable {
            name,
            storage,
            size,
        },
    )?;
    Ok(storage)
}

entry_points! {
    [__cudaRegisterFatBinaryEnd] (handle: usize) |call| { name_image(call, handle).map(drop) }

    [__cudaUnregisterFatBinary, __hipUnregisterFatBinary] (handle: usize) |call| {
        let id = name_image(call, handle)?;
        call.registry.remove_image(id, &mut call.regions)
    }

    // The six arguments after the name are unused by the vendors too.
    [__cudaRegisterFunction, __hipRegisterFunction]
    (handle: usize, key: usize, _: Name, name: Name) |call| {
        let (id, name) = name_member(call, handle, name)?;
        call.registry.add_kernel(id, key, name)
    }

    [__cudaRegisterVar, __hipRegisterVar]
    (handle: usize, shadow: usize, hip_name: Name, cuda_name: Name, external: i32, size: usize,
     constant: i32) |call| {
        let member = name_member(call, handle, if call.is_hip() { hip_name } else { cuda_name })?;
        add_variable(call, member, shadow, size, None)?;
        name_flag(call, "constant", constant);
        name_flag(call, "extern", external);
        Ok(())
    }

    [__cudaRegisterManagedVar]
    (handle: usize, slot: usize, _: Name, name: Name, external: i32, size: usize,
     constant: i32) |call| {
        let member @ (id, _) = name_member(call, handle, name)?;
        Error::INVALID_VALUE.unless(slot != 0)?;
        let storage = add_variable(call, member, slot, size, None)?;
        name_flag(call, "constant", constant);
        name_flag(call, "extern", external);
        call.registry.image(id)?.unfilled_slots.push((slot, storage));
        Ok(())
    }

    [__hipRegisterManagedVar]
    (handle: usize, slot: Option<&mut usize>, value: *const u8, name: Name, size: usize,
     align: u32) |call| {
        let member = name_member(call, handle, name)?;
        let slot = slot.filter(|_| !value.is_null()).ok_or(Error::INVALID_VALUE)?;
        // SAFETY: the caller passes `size` bytes of initial value.
        let value = unsafe { slice::from_raw_parts(value, size) };
        *slot = add_variable(call, member, ptr::from_mut(slot).addr(), size, Some(value))?;
        say!(call, "align={align}");
        Ok(())
    }

    [__cudaRegisterSurface, __hipRegisterSurface]
    (handle: usize, _: usize, _: Name, name: Name, dimensions: i32, external: i32) |call| {
        name_member(call, handle, name)?;
        say!(call, "dimensions={dimensions}");
        name_flag(call, "extern", external);
        Ok(())
    }

    [__cudaRegisterTexture, __hipRegisterTexture]
    (handle: usize, _: usize, _: Name, name: Name, dimensions: i32, normalized: i32,
     external: i32) |call| {
        name_member(call, handle, name)?;
        say!(call, "dimensions={dimensions}");
        name_flag(call, "normalized", normalized);
        name_flag(call, "extern", external);
        Ok(())
    }
}
