//! The headers under include/wmsm, which document these.

use std::ffi::{c_char, c_void};

pub type Status = u32;

pub enum wmsm_context {}
pub enum wmsm_bases {}

c_constants! {
    WMSM_OK = 0,
    WMSM_PENDING = 1,
    WMSM_ERROR_ARGUMENT = 2,
    WMSM_ERROR_POINT = 3,
    WMSM_ERROR_SCALAR = 4,
    WMSM_ERROR_LIMIT = 5,
    WMSM_ERROR_MEMORY = 6,
    WMSM_ERROR_NO_GPU = 7,
    WMSM_ERROR_DEVICE = 8,
    WMSM_BN254 = 1,
    WMSM_BN254_G2 = 2,
    WMSM_BLS12_381 = 3,
    WMSM_BLS12_381_G2 = 4,
    WMSM_BLS12_377 = 5,
    WMSM_BLS12_377_G2 = 6,
    WMSM_ED_BLS12_377 = 7,
    WMSM_GRUMPKIN = 8,
    WMSM_PALLAS = 9,
    WMSM_VESTA = 10,
    WMSM_DEVICE_AUTO = 0,
    WMSM_DEVICE_CPU = 1,
    WMSM_DEVICE_GPU = 2,
    WMSM_CHECK_CURVE = 0,
    WMSM_CHECK_SUBGROUP = 1,
    WMSM_CHECK_NONE = 2,
    WMSM_SCALARS_BELOW_R = 1,
}

c_structs! {
    wmsm_error = "wmsm_error" {
        status: Status,
        msm: u32,
        index: u64,
        message: [c_char; 496],
    }
    wmsm_curve_info = "wmsm_curve_info" {
        size: u32,
        element_bytes: u32,
        degree: u32,
        order_bits: u32,
        prime_order: u32,
        edwards: u32,
        modulus: [u8; 64],
        order: [u8; 32],
        name: [c_char; 32],
    }
    wmsm_limits = "wmsm_limits" {
        max_workgroup_size_x: u32,
        max_workgroup_size_y: u32,
        max_workgroup_size_z: u32,
        max_invocations_per_workgroup: u32,
        max_workgroups_per_dimension: u32,
        max_workgroup_storage_size: u32,
        max_storage_buffers_per_stage: u32,
        max_uniform_binding_size: u32,
        max_storage_binding_size: u64,
        max_buffer_size: u64,
    }
    wmsm_adapter = "wmsm_adapter" {
        size: u32,
        vendor_id: u32,
        device_id: u32,
        software: u32,
        int64: u32,
        timestamps: u32,
        limits: wmsm_limits,
        vendor: [c_char; 64],
        architecture: [c_char; 64],
        name: [c_char; 128],
        driver: [c_char; 128],
        backend: [c_char; 16],
    }
    wmsm_encoding = "wmsm_encoding" {
        size: u32,
        byte_order: u32,
        montgomery_bits: u32,
        element_bytes: u32,
        point_stride: u32,
        fp2_order: u32,
        infinity: u32,
        flags: u32,
        compressed: u32,
        unreduced: u32,
        scalar_bytes: u32,
        scalar_stride: u32,
        scalar_montgomery_bits: u32,
        scalar_range: u32,
    }
    wmsm_options = "wmsm_options" {
        size: u32,
        device: u32,
        limits: u32,
        threads: u32,
        max_memory: u64,
        time_stages: u32,
        adapter_count: u32,
        adapters: *const u32,
        tuning: *const c_void,
    }
    wmsm_points = "wmsm_points" {
        size: u32,
        curve: u32,
        count: u64,
        check: u32,
        in_subgroup: u32,
        precompute: u32,
        reserved: u32,
        bytes: *const u8,
        encoding: *const wmsm_encoding,
        tuning: *const c_void,
    }
    wmsm_msm = "wmsm_msm" {
        size: u32,
        reserved: u32,
        offset: u64,
        count: u64,
        scalars: *const u8,
        read: *const c_void,
        user: *mut c_void,
        result: *mut u8,
    }
    wmsm_request = "wmsm_request" {
        size: u32,
        msm_count: u32,
        msms: *const wmsm_msm,
        bases: *mut wmsm_bases,
        scalar_encoding: *const wmsm_encoding,
        result_encoding: *const wmsm_encoding,
        tuning: *const c_void,
    }
    wmsm_report = "wmsm_report" {
        size: u32,
        device: u32,
        accumulator: u32,
        field: u32,
        coop_g: u32,
        stream_s: u32,
        window: u32,
        fell_back: u32,
        gpu_bytes: u64,
        ms: f64,
        stage_ms: [f64; 16],
        adapter: [c_char; 128],
        note: [c_char; 256],
    }
}

type Err = *mut wmsm_error;

extern "C" {
    pub fn wmsm_curve_describe(curve: u32, info: *mut wmsm_curve_info, error: Err) -> Status;

    pub fn wmsm_encoding_name(index: u32) -> *const c_char;
    pub fn wmsm_encoding_preset(
        name: *const c_char,
        curve: u32,
        encoding: *mut wmsm_encoding,
        error: Err,
    ) -> Status;
    pub fn wmsm_encoding_sizes(
        curve: u32,
        encoding: *const wmsm_encoding,
        point_bytes: *mut usize,
        scalar_bytes: *mut usize,
        error: Err,
    ) -> Status;
    pub fn wmsm_points_convert(
        curve: u32,
        from: *const wmsm_encoding,
        points: *const u8,
        count: usize,
        check: u32,
        to: *const wmsm_encoding,
        out: *mut u8,
        error: Err,
    ) -> Status;

    pub fn wmsm_context_create(
        options: *const wmsm_options,
        context: *mut *mut wmsm_context,
        error: Err,
    ) -> Status;
    pub fn wmsm_context_destroy(context: *mut wmsm_context);
    pub fn wmsm_adapter_count(context: *mut wmsm_context, count: *mut u32, error: Err) -> Status;
    pub fn wmsm_adapter_describe(
        context: *mut wmsm_context,
        index: u32,
        adapter: *mut wmsm_adapter,
        error: Err,
    ) -> Status;
    pub fn wmsm_prepare(context: *mut wmsm_context, curve: u32, error: Err) -> Status;

    pub fn wmsm_bases_load(
        context: *mut wmsm_context,
        points: *const wmsm_points,
        bases: *mut *mut wmsm_bases,
        error: Err,
    ) -> Status;
    pub fn wmsm_bases_destroy(bases: *mut wmsm_bases);
    pub fn wmsm_compute(
        context: *mut wmsm_context,
        request: *const wmsm_request,
        report: *mut wmsm_report,
        error: Err,
    ) -> Status;
}
