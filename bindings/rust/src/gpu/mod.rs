//! The C library's device seam, src/device/device.h, over the `wgpu` crate. It makes the choices
//! of src/device/wgpu_*.c, but does not time stages.
//!
//! This file is the boundary: the functions that C calls, from which no panic escapes. The modules
//! below it are safe Rust.

mod adapters;
mod buffer;
mod device;
mod fault;
mod kernel;
mod submit;
#[cfg(test)]
mod tests;

use std::ffi::{c_char, c_void, CStr};
use std::slice;

use crate::sys::seam::{self, Handle};
use crate::sys::{self, wmsm_adapter, wmsm_error, Status};
use device::Device;
use fault::{guarded, Step};

#[repr(C)]
struct Platform {
    head: seam::platform,
    adapters: Vec<wgpu::Adapter>,
    descriptions: Vec<wmsm_adapter>,
}

#[repr(C)]
struct OpenDevice {
    head: seam::device,
    device: Device,
}

/// Hands an outcome to C: a value through `out`, a failure through `error`. Either may be NULL.
unsafe fn answer<T>(step: Step<T>, out: *mut T, error: *mut wmsm_error) -> Status {
    match step {
        Ok(value) => {
            if !out.is_null() {
                out.write(value);
            }
            sys::WMSM_OK
        }
        Err(fault) => {
            if fault.status != sys::WMSM_PENDING && !error.is_null() {
                error.write(wmsm_error {
                    status: fault.status,
                    message: sys::array(&fault.message),
                    ..Default::default()
                });
            }
            fault.status
        }
    }
}

const NO_VALUE: *mut () = std::ptr::null_mut();

/// C makes one call at a time, but may read the head meanwhile, so that is not borrowed.
unsafe fn device_of<'a>(head: *mut seam::device) -> &'a mut Device {
    &mut (*head.cast::<OpenDevice>()).device
}

/// C may pass NULL for no items.
unsafe fn items<'a, T>(first: *const T, count: usize) -> &'a [T] {
    match count {
        0 => &[],
        _ => slice::from_raw_parts(first, count),
    }
}

unsafe fn string(text: *const c_char) -> String {
    CStr::from_ptr(text).to_string_lossy().into_owned()
}

#[no_mangle]
unsafe extern "C" fn platform_create(
    out: *mut *mut seam::platform,
    error: *mut wmsm_error,
) -> Status {
    let created = guarded(|| {
        let adapters = adapters::best_first();
        let descriptions: Vec<_> = adapters.iter().map(adapters::describe).collect();
        let head = seam::platform {
            adapters: descriptions.as_ptr(),
            adapter_count: descriptions.len() as u32,
            open: Some(open),
            destroy: Some(destroy),
        };
        let platform = Platform { head, adapters, descriptions };
        Ok(Box::into_raw(Box::new(platform)).cast())
    });
    answer(created, out, error)
}

unsafe extern "C" fn destroy(platform: *mut seam::platform) {
    release(Box::from_raw(platform.cast::<Platform>()));
}

fn release<T>(value: T) {
    _ = guarded(|| {
        drop(value);
        Ok(())
    });
}

unsafe extern "C" fn open(
    platform: *mut seam::platform,
    request: *const seam::device_request,
    out: *mut *mut seam::device,
    error: *mut wmsm_error,
) -> Status {
    let (platform, request) = (&*platform.cast::<Platform>(), &*request);
    let opened = guarded(|| {
        let index = request.adapter as usize;
        let device = Device::open(&platform.adapters[index], request)?;
        let head = seam::device {
            ops: &OPS,
            adapter: wmsm_adapter {
                limits: request.limits,
                int64: device.has(wgpu::Features::SHADER_INT64).into(),
                ..platform.descriptions[index]
            },
            kernels_read_uploads: device.kernels_read_uploads(),
        };
        Ok(Box::into_raw(Box::new(OpenDevice { head, device })).cast())
    });
    answer(opened, out, error)
}

static OPS: seam::device_ops = seam::device_ops {
    state: Some(state),
    buffer_create: Some(buffer_create),
    buffer_release: Some(buffer_release),
    kernel_create: Some(kernel_create),
    kernel_state: Some(kernel_state),
    kernel_release: Some(kernel_release),
    write: Some(write),
    submit: Some(submit),
    map: Some(map),
    unmap: Some(unmap),
    wait: Some(wait),
    stage_times: Some(stage_times),
    close: Some(close),
};

unsafe extern "C" fn state(head: *mut seam::device, error: *mut wmsm_error) -> Status {
    answer(device_of(head).attempt(|_| Ok(())), NO_VALUE, error)
}

unsafe extern "C" fn buffer_create(
    head: *mut seam::device,
    label: *const c_char,
    purpose: u32,
    bytes: u64,
    out: *mut Handle,
    error: *mut wmsm_error,
) -> Status {
    let label = string(label);
    let created = device_of(head).attempt(|device| device.create_buffer(&label, purpose, bytes));
    answer(created, out, error)
}

unsafe extern "C" fn buffer_release(head: *mut seam::device, buffer: Handle) {
    device_of(head).even_if_lost(|device| device.release_buffer(buffer));
}

unsafe extern "C" fn kernel_create(
    head: *mut seam::device,
    source: *const seam::kernel_source,
    out: *mut Handle,
    error: *mut wmsm_error,
) -> Status {
    let source = kernel::Source {
        label: string((*source).label),
        wgsl: string((*source).wgsl),
        storage_count: (*source).storage_count,
        writable: (*source).writable,
    };
    let created = device_of(head).attempt(|device| device.create_kernel(source));
    answer(created, out, error)
}

unsafe extern "C" fn kernel_state(
    head: *mut seam::device,
    kernel: Handle,
    error: *mut wmsm_error,
) -> Status {
    // The compile's outcome is the inner result: its failure does not lose the device.
    let compiled = device_of(head).attempt(|device| Ok(device.kernel_state(kernel)));
    answer(compiled.and_then(|outcome| outcome), NO_VALUE, error)
}

unsafe extern "C" fn kernel_release(head: *mut seam::device, kernel: Handle) {
    device_of(head).even_if_lost(|device| device.release_kernel(kernel));
}

unsafe extern "C" fn write(
    head: *mut seam::device,
    buffer: Handle,
    offset: u64,
    data: *const u8,
    bytes: usize,
    error: *mut wmsm_error,
) -> Status {
    let written = device_of(head).attempt(|device| {
        device.write(buffer, offset, items(data, bytes));
        Ok(())
    });
    answer(written, NO_VALUE, error)
}

unsafe extern "C" fn submit(
    head: *mut seam::device,
    commands: *const seam::command,
    count: usize,
    error: *mut wmsm_error,
) -> Status {
    let submitted = device_of(head).attempt(|device| device.submit(items(commands, count)));
    answer(submitted, NO_VALUE, error)
}

unsafe extern "C" fn map(
    head: *mut seam::device,
    buffer: Handle,
    bytes: usize,
    out: *mut *mut c_void,
    error: *mut wmsm_error,
) -> Status {
    let memory = device_of(head).attempt(|device| device.map(buffer, bytes as u64));
    answer(memory.map(|first| first.cast()), out, error)
}

unsafe extern "C" fn unmap(head: *mut seam::device, buffer: Handle, _written: usize) {
    device_of(head).even_if_lost(|device| device.buffer(buffer).unmap());
}

unsafe extern "C" fn wait(head: *mut seam::device) {
    _ = device_of(head).attempt(Device::wait);
}

unsafe extern "C" fn stage_times(
    head: *mut seam::device,
    _ms: *mut f64,
    error: *mut wmsm_error,
) -> Status {
    state(head, error)
}

unsafe extern "C" fn close(head: *mut seam::device) {
    let mut open = Box::from_raw(head.cast::<OpenDevice>());
    open.device.even_if_lost(Device::release_all);
    // Dropping wgpu's queue waits for the GPU, which a lost one may never answer.
    match open.device.is_lost() {
        true => std::mem::forget(open),
        false => release(open),
    }
}
