use std::{ffi::c_void, ptr};

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/hello.rs"));
}

unsafe extern "C" {
    fn cudaMalloc(pointer: *mut *mut c_void, size: usize) -> i32;
}

fn device_floats(count: u32) -> *mut c_void {
    let mut pointer = ptr::null_mut();
    // SAFETY: the runtime writes one pointer.
    let status = unsafe { cudaMalloc(&mut pointer, count as usize * size_of::<f32>()) };
    assert_eq!(status, 0, "cannot allocate device memory");
    pointer
}

fn main() {
    const N: u32 = 1024;
    let (x, y) = (device_floats(N), device_floats(N));
    let config = kernels::rcir_launch_config::new([N / 256, 1, 1], [256, 1, 1]);
    // SAFETY: both arrays have the N elements that the kernel touches.
    let status = unsafe { kernels::saxpy_launch(&config, 2.0, x, y, N as i32) };
    println!("saxpy_launch returned {status}");
}
