//! src/device/device.h, which documents these.

use std::ffi::{c_char, c_void};

use super::{wmsm_adapter, wmsm_error, wmsm_limits, Status};

/// A `struct device_buffer *` or `struct device_kernel *`. C only stores and compares them, so
/// they are serial numbers here; 0 is NULL.
pub type Handle = usize;

c_constants! {
    BUFFER_STORAGE = 0,
    BUFFER_UNIFORM = 1,
    BUFFER_UPLOAD = 2,
    BUFFER_READBACK = 3,
    COMMAND_DISPATCH = 0,
    COMMAND_COPY = 1,
    COMMAND_CLEAR = 2,
    DEVICE_MAX_BINDINGS = 8,
    DEVICE_PARAMS_BYTES = 256,
}

pub type Bindings = [Handle; DEVICE_MAX_BINDINGS as usize];

type Dev = *mut device;
type Err = *mut wmsm_error;

c_structs! {
    kernel_source = "struct kernel_source" {
        label: *const c_char,
        wgsl: *const c_char,
        storage_count: u32,
        writable: u32,
    }
    command = "struct command" {
        kind: u32,
        stage: u32,
        kernel: Handle,
        params: Handle,
        params_offset: u32,
        grid: [u32; 3],
        buffers: Bindings,
        offsets: [u64; 2],
        bytes: u64,
    }
    device_ops = "struct device_ops" {
        state: Option<unsafe extern "C" fn(Dev, Err) -> Status>,
        buffer_create:
            Option<unsafe extern "C" fn(Dev, *const c_char, u32, u64, *mut Handle, Err) -> Status>,
        buffer_release: Option<unsafe extern "C" fn(Dev, Handle)>,
        kernel_create:
            Option<unsafe extern "C" fn(Dev, *const kernel_source, *mut Handle, Err) -> Status>,
        kernel_state: Option<unsafe extern "C" fn(Dev, Handle, Err) -> Status>,
        kernel_release: Option<unsafe extern "C" fn(Dev, Handle)>,
        write: Option<unsafe extern "C" fn(Dev, Handle, u64, *const u8, usize, Err) -> Status>,
        submit: Option<unsafe extern "C" fn(Dev, *const command, usize, Err) -> Status>,
        map: Option<unsafe extern "C" fn(Dev, Handle, usize, *mut *mut c_void, Err) -> Status>,
        unmap: Option<unsafe extern "C" fn(Dev, Handle, usize)>,
        wait: Option<unsafe extern "C" fn(Dev)>,
        stage_times: Option<unsafe extern "C" fn(Dev, *mut f64, Err) -> Status>,
        close: Option<unsafe extern "C" fn(Dev)>,
    }
    device = "struct device" {
        ops: *const device_ops,
        adapter: wmsm_adapter,
        kernels_read_uploads: bool,
    }
    device_request = "struct device_request" {
        adapter: u32,
        limits: wmsm_limits,
        int64: bool,
        time_stages: bool,
        kernels_read_uploads: bool,
        serial_compiles: bool,
        polling_ms: f64,
    }
    platform = "struct platform" {
        adapters: *const wmsm_adapter,
        adapter_count: u32,
        open: Option<
            unsafe extern "C" fn(*mut platform, *const device_request, *mut Dev, Err) -> Status,
        >,
        destroy: Option<unsafe extern "C" fn(*mut platform)>,
    }
}
