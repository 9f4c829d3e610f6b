//! Launches, and the call configuration stack behind `<<<…>>>`.

use crate::arguments;
use crate::call::{Call, give};
use crate::status::{Error, Result};
use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::{fmt, slice};

const MAX_THREADS_PER_BLOCK: u128 = 1024;

// From cudaLaunchAttributeID and cudaFuncAttribute, in driver_types.h.
const COOPERATIVE: u32 = 2;
const CLUSTER_DIMENSION: u32 = 4;
const MAX_DYNAMIC_SHARED_MEMORY: i32 = 8;

#[repr(C)]
#[derive(Clone, Copy)]
struct Dim3([u32; 3]);

impl Dim3 {
    fn volume(self) -> u128 {
        self.0.into_iter().map(u128::from).product()
    }

    fn divides(self, other: Self) -> bool {
        (0..3).all(|axis| other.0[axis].checked_rem(self.0[axis]) == Some(0))
    }
}

impl fmt::Display for Dim3 {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [x, y, z] = self.0;
        write!(f, "({x},{y},{z})")
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Shape {
    grid: Dim3,
    block: Dim3,
    shared: usize,
    stream: usize,
}

/// cudaLaunchConfig_t
#[repr(C)]
struct Config {
    shape: Shape,
    attributes: *const Attribute,
    attribute_count: u32,
}

/// cudaLaunchAttribute. Only the bytes of its own member of the union are ever read.
#[repr(C, align(8))]
struct Attribute {
    id: u32,
    padding: u32,
    value: [u32; 16],
}

/// The caller's array of pointers to arguments.
#[repr(transparent)]
struct Arguments(*const *const u8);

impl Arguments {
    fn get(&self, index: usize, size: usize) -> Result<&[u8]> {
        if size == 0 {
            return Ok(&[]);
        }
        Error::INVALID_VALUE.unless(!self.0.is_null())?;
        // SAFETY: only entry points make `Arguments`, with a slot for each of the kernel's.
        let argument = unsafe { self.0.add(index).read() };
        Error::INVALID_VALUE.unless(!argument.is_null())?;
        // SAFETY: a real runtime would copy the same bytes.
        Ok(unsafe { slice::from_raw_parts(argument, size) })
    }
}

thread_local! {
    // Without a destructor, it still serves launches from exit handlers.
    static PENDING: ManuallyDrop<RefCell<Vec<Shape>>> =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

fn pop_shape() -> Option<Shape> {
    PENDING.with(|pending| {
        let mut pending = pending.borrow_mut();
        let shape = pending.pop();
        pending.shrink_to_fit();
        shape
    })
}

/// Names the kernel, and gives the most dynamic shared memory that it may use.
fn name_kernel(call: &mut Call, key: usize) -> Result<&mut usize> {
    let Some((id, kernel, _)) = call.registry.kernel(key) else {
        say!(call, "<unregistered>");
        return Err(Error::INVALID_DEVICE_FUNCTION);
    };
    say!(call, "{} in {id}", kernel.name);
    Ok(&mut kernel.shared_limit)
}

fn name_arguments(call: &mut Call, key: usize, values: &Arguments) -> Result {
    let Some((_, kernel, Some(contents))) = call.registry.kernel(key) else {
        say!(call, "args=?");
        return Ok(());
    };
    let Some(sizes) = contents.parameter_sizes(&kernel.name) else {
        say!(call, "<not in the image>");
        return Err(Error::INVALID_DEVICE_FUNCTION);
    };
    let texts = sizes
        .iter()
        .enumerate()
        .map(|(index, &size)| Ok(arguments::format(values.get(index, size)?, &call.regions)));
    say!(
        call,
        "args=({})",
        texts.collect::<Result<Vec<_>>>()?.join(", ")
    );
    Ok(())
}

fn name_attribute(call: &mut Call, attribute: &Attribute, grid: Dim3) -> Result {
    match attribute.id {
        0 => {}
        COOPERATIVE if attribute.value[0] == 0 => {}
        COOPERATIVE => say!(call, "cooperative"),
        CLUSTER_DIMENSION => {
            let cluster = Dim3(std::array::from_fn(|axis| attribute.value[axis]));
            say!(call, "cluster={cluster}");
            return Error::INVALID_CLUSTER_SIZE.unless(cluster.divides(grid));
        }
        id => say!(call, "attribute={id}"),
    }
    Ok(())
}

fn launch(
    call: &mut Call,
    key: usize,
    Shape {
        grid,
        block,
        shared,
        stream,
    }: Shape,
    attributes: &[Attribute],
    arguments: Arguments,
) -> Result {
    let shared_limit = *name_kernel(call, key)?;
    say!(call, "grid={grid} block={block} shared={shared}");
    // A refused launch is still shown whole.
    let mut result = call.on_stream(stream);
    for attribute in attributes {
        result = result.and(name_attribute(call, attribute, grid));
    }
    name_arguments(call, key, &arguments)?;
    let fits = grid.volume() != 0 && (1..=MAX_THREADS_PER_BLOCK).contains(&block.volume());
    Error::INVALID_CONFIGURATION.unless(fits)?;
    Error::INVALID_VALUE.unless(call.is_hip() || shared <= shared_limit)?;
    result
}

entry_points! {
    [__cudaPushCallConfiguration, __hipPushCallConfiguration]
    (grid: Dim3, block: Dim3, shared: usize, stream: usize) |call| {
        call.quiet = true;
        PENDING.with(|pending| pending.borrow_mut().push(Shape { grid, block, shared, stream }));
        Ok(())
    }

    [__cudaPopCallConfiguration, __hipPopCallConfiguration]
    (grid: Option<&mut Dim3>, block: Option<&mut Dim3>, shared: Option<&mut usize>,
     stream: Option<&mut usize>) |call| {
        call.quiet = true;
        let popped = pop_shape();
        // Clang's stubs launch even after a failed pop, so give them a shape that is refused.
        let empty = Dim3([0; 3]);
        let shape = popped.unwrap_or(Shape { grid: empty, block: empty, shared: 0, stream: 0 });
        give(grid, shape.grid)?;
        give(block, shape.block)?;
        give(shared, shape.shared)?;
        give(stream, shape.stream)?;
        Error::MISSING_CONFIGURATION.unless(popped.is_some())
    }

    // nvcc's stubs look their kernel up once, and pass the result to __cudaLaunchKernel.
    [__cudaGetKernel, cudaGetKernel] (kernel: Option<&mut usize>, key: usize) |call| {
        call.quiet = true;
        name_kernel(call, key)?;
        give(kernel, key)
    }

    [cudaLaunchKernel, cudaLaunchKernel_ptsz, __cudaLaunchKernel, __cudaLaunchKernel_ptsz,
     cudaLaunchCooperativeKernel, cudaLaunchCooperativeKernel_ptsz,
     hipLaunchKernel, hipLaunchKernel_spt]
    (key: usize, grid: Dim3, block: Dim3, arguments: Arguments, shared: usize, stream: usize) |call| {
        launch(call, key, Shape { grid, block, shared, stream }, &[], arguments)
    }

    [hipLaunchCooperativeKernel, hipLaunchCooperativeKernel_spt]
    (key: usize, grid: Dim3, block: Dim3, arguments: Arguments, shared: u32, stream: usize) |call| {
        launch(call, key, Shape { grid, block, shared: shared as usize, stream }, &[], arguments)
    }

    [cudaLaunchKernelExC, cudaLaunchKernelExC_ptsz]
    (config: Option<&Config>, key: usize, arguments: Arguments) |call| {
        let config = config.ok_or(Error::INVALID_VALUE)?;
        let attributes = match config.attribute_count as usize {
            0 => &[],
            _ if config.attributes.is_null() => return Err(Error::INVALID_VALUE),
            // SAFETY: the caller passes that many attributes.
            count => unsafe { slice::from_raw_parts(config.attributes, count) },
        };
        launch(call, key, config.shape, attributes, arguments)
    }

    [cudaFuncSetAttribute, hipFuncSetAttribute] (key: usize, attribute: i32, value: i32) |call| {
        let shared_limit = name_kernel(call, key)?;
        if attribute == MAX_DYNAMIC_SHARED_MEMORY {
            *shared_limit = value.try_into().map_err(|_| Error::INVALID_VALUE)?;
        }
        say!(call, "attribute={attribute} value={value}");
        Ok(())
    }
}
