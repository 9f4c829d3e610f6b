//! Getting and giving back memory.

use crate::call::{Call, give};
use crate::regions::Kind;
use crate::status::{Error, Result};

fn allocate(call: &mut Call, kind: Kind, out: Option<&mut usize>, size: usize) -> Result {
    let out = out.ok_or(Error::INVALID_VALUE)?;
    let address = if size == 0 {
        Ok(0)
    } else {
        call.regions.allocate(kind, size)
    };
    *out = address.unwrap_or(0);
    say!(call, "{} size={size}", call.regions.name_or_host(*out));
    address.map(drop)
}

fn free(call: &mut Call, kinds: &[Kind], address: usize) -> Result {
    say!(call, "{}", call.regions.name_or_host(address));
    Error::INVALID_VALUE.unless(address == 0 || call.regions.release(address, kinds))
}

// Where a function ends with a flags argument, it is left out here: none has an effect.
entry_points! {
    [cudaMalloc, hipMalloc] (out: Option<&mut usize>, size: usize) |call| {
        allocate(call, Kind::Device, out, size)
    }

    [cudaMallocAsync, cudaMallocAsync_ptsz, hipMallocAsync]
    (out: Option<&mut usize>, size: usize, stream: usize) |call| {
        allocate(call, Kind::Device, out, size)?;
        call.on_stream(stream)
    }

    [cudaMallocManaged, hipMallocManaged] (out: Option<&mut usize>, size: usize) |call| {
        allocate(call, Kind::Managed, out, size)
    }

    [cudaMallocHost, cudaHostAlloc, hipHostMalloc] (out: Option<&mut usize>, size: usize) |call| {
        allocate(call, Kind::Pinned, out, size)
    }

    [cudaFree, hipFree] (address: usize) |call| {
        free(call, &[Kind::Device, Kind::Managed], address)
    }

    [cudaFreeAsync, cudaFreeAsync_ptsz, hipFreeAsync] (address: usize, stream: usize) |call| {
        free(call, &[Kind::Device, Kind::Managed], address)?;
        call.on_stream(stream)
    }

    [cudaFreeHost, hipHostFree] (address: usize) |call| { free(call, &[Kind::Pinned], address) }

    [cudaHostRegister, hipHostRegister] (address: usize, size: usize) |call| {
        let result = call.regions.register(address, size);
        say!(call, "{} size={size}", call.regions.name_or_host(address));
        result
    }

    [cudaHostUnregister, hipHostUnregister] (address: usize) |call| {
        say!(call, "{}", call.regions.name_or_host(address));
        Error::NOT_REGISTERED.unless(call.regions.release(address, &[Kind::Registered]))
    }

    [cudaHostGetDevicePointer, hipHostGetDevicePointer]
    (out: Option<&mut usize>, address: usize) |call| {
        say!(call, "{}", call.regions.name_or_host(address));
        call.regions.check(address, 1, false)?;
        give(out, address)
    }

    [cudaGetSymbolAddress, hipGetSymbolAddress] (out: Option<&mut usize>, symbol: usize) |call| {
        let variable = call.registry.variable(symbol)?;
        say!(call, "&{}", variable.name);
        give(out, variable.storage)
    }

    [cudaGetSymbolSize, hipGetSymbolSize] (out: Option<&mut usize>, symbol: usize) |call| {
        let variable = call.registry.variable(symbol)?;
        say!(call, "&{}", variable.name);
        give(out, variable.size)
    }
}
