//! The headers under include/wmsm, which document these.

use std::ffi::{c_char, c_void};

pub type Status = u32;

pub enum wmsm_context {}
pub enum wmsm_bases {}
pub enum wmsm_cache {}
pub enum wmsm_groth16_key {}
pub enum wmsm_groth16_verifier {}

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
    WMSM_ERROR_FORMAT = 11,
    WMSM_ERROR_READ = 12,
    WMSM_ERROR_WITNESS = 13,
    WMSM_ERROR_PROOF = 14,
    WMSM_ERROR_RANDOM = 15,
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
    WMSM_NTT_ARKWORKS = 0,
    WMSM_NTT_SNARKJS = 1,
    WMSM_NTT_GNARK = 2,
    WMSM_NTT_HALO2 = 3,
    WMSM_ORDER_NATURAL = 0,
    WMSM_ORDER_BIT_REVERSED = 1,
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
    wmsm_cache_info = "wmsm_cache_info" {
        size: u32,
        sets: u32,
        bytes: u64,
        max_bytes: u64,
        hits: u64,
        misses: u64,
    }
    wmsm_ntt_request = "wmsm_ntt_request" {
        size: u32,
        curve: u32,
        count: u64,
        batch: u32,
        inverse: u32,
        input_order: u32,
        output_order: u32,
        root: *const u8,
        coset: *const u8,
        input: *const u8,
        output: *mut u8,
        input_vector: *mut c_void,
        output_vector: *mut c_void,
        input_encoding: *const wmsm_encoding,
        output_encoding: *const wmsm_encoding,
        tuning: *const c_void,
    }
    wmsm_source = "wmsm_source" {
        size: u32,
        reserved: u32,
        length: u64,
        bytes: *const u8,
        read: Option<unsafe extern "C" fn(*mut c_void, u64, usize, *mut u8, *mut usize) -> Status>,
        user: *mut c_void,
    }
    wmsm_groth16_verifying_key = "wmsm_groth16_verifying_key" {
        size: u32,
        curve: u32,
        public_count: u64,
        point_encoding: *const wmsm_encoding,
        alpha: *const u8,
        beta: *const u8,
        gamma: *const u8,
        delta: *const u8,
        ic: *const u8,
    }
    wmsm_groth16_matrix = "wmsm_groth16_matrix" {
        term_count: u64,
        rows: *const u32,
        signals: *const u32,
        coefficients: *const u8,
    }
    wmsm_groth16_parts = "wmsm_groth16_parts" {
        size: u32,
        reserved: u32,
        verifying_key: *const wmsm_groth16_verifying_key,
        g2_encoding: *const wmsm_encoding,
        scalar_encoding: *const wmsm_encoding,
        signal_count: u64,
        domain_size: u64,
        root: *const u8,
        shift: *const u8,
        beta1: *const u8,
        delta1: *const u8,
        a: *const u8,
        b1: *const u8,
        b2: *const u8,
        c: *const u8,
        h: *const u8,
        matrix_a: wmsm_groth16_matrix,
        matrix_b: wmsm_groth16_matrix,
    }
    wmsm_groth16_key_request = "wmsm_groth16_key_request" {
        size: u32,
        check: u32,
        zkey: *const wmsm_source,
        parts: *const wmsm_groth16_parts,
        tuning: *const c_void,
    }
    wmsm_groth16_key_info = "wmsm_groth16_key_info" {
        size: u32,
        curve: u32,
        signal_count: u64,
        public_count: u64,
        domain_size: u64,
        term_count: u64,
        host_bytes: u64,
        r#unsafe: u32,
        reserved: u32,
    }
    wmsm_groth16_prove_request = "wmsm_groth16_prove_request" {
        size: u32,
        skip_verification: u32,
        key: *mut wmsm_groth16_key,
        witness_count: u64,
        witness: *const u8,
        wtns: *const wmsm_source,
        scalar_encoding: *const wmsm_encoding,
        point_encoding: *const wmsm_encoding,
        a: *mut u8,
        b: *mut u8,
        c: *mut u8,
        public_signals: *mut u8,
        tuning: *const c_void,
    }
    wmsm_groth16_verify_request = "wmsm_groth16_verify_request" {
        size: u32,
        reserved: u32,
        verifier: *const wmsm_groth16_verifier,
        public_count: u64,
        public_signals: *const u8,
        scalar_encoding: *const wmsm_encoding,
        point_encoding: *const wmsm_encoding,
        a: *const u8,
        b: *const u8,
        c: *const u8,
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

    pub fn wmsm_cache_create(
        context: *mut wmsm_context,
        max_bytes: u64,
        cache: *mut *mut wmsm_cache,
        error: Err,
    ) -> Status;
    pub fn wmsm_cache_clear(cache: *mut wmsm_cache);
    pub fn wmsm_cache_destroy(cache: *mut wmsm_cache);
    pub fn wmsm_cache_load(
        cache: *mut wmsm_cache,
        points: *const wmsm_points,
        bases: *mut *mut wmsm_bases,
        error: Err,
    ) -> Status;
    pub fn wmsm_cache_describe(
        cache: *mut wmsm_cache,
        info: *mut wmsm_cache_info,
        error: Err,
    ) -> Status;

    pub fn wmsm_ntt_root(
        curve: u32,
        convention: u32,
        count: u64,
        root: *mut u8,
        error: Err,
    ) -> Status;
    pub fn wmsm_ntt(
        context: *mut wmsm_context,
        request: *const wmsm_ntt_request,
        report: *mut wmsm_report,
        error: Err,
    ) -> Status;
    pub fn wmsm_ntt_prepare(context: *mut wmsm_context, curve: u32, error: Err) -> Status;

    pub fn wmsm_groth16_key_load(
        context: *mut wmsm_context,
        request: *const wmsm_groth16_key_request,
        key: *mut *mut wmsm_groth16_key,
        error: Err,
    ) -> Status;
    pub fn wmsm_groth16_key_describe(
        key: *const wmsm_groth16_key,
        info: *mut wmsm_groth16_key_info,
        error: Err,
    ) -> Status;
    pub fn wmsm_groth16_key_destroy(key: *mut wmsm_groth16_key);
    pub fn wmsm_groth16_prepare(
        context: *mut wmsm_context,
        key: *mut wmsm_groth16_key,
        error: Err,
    ) -> Status;
    pub fn wmsm_groth16_prove(
        context: *mut wmsm_context,
        request: *const wmsm_groth16_prove_request,
        report: *mut wmsm_report,
        error: Err,
    ) -> Status;
    pub fn wmsm_groth16_verifier_create(
        points: *const wmsm_groth16_verifying_key,
        verifier: *mut *mut wmsm_groth16_verifier,
        error: Err,
    ) -> Status;
    pub fn wmsm_groth16_verifier_from_key(
        key: *const wmsm_groth16_key,
        verifier: *mut *mut wmsm_groth16_verifier,
        error: Err,
    ) -> Status;
    pub fn wmsm_groth16_verifier_export(
        verifier: *const wmsm_groth16_verifier,
        encoding: *const wmsm_encoding,
        g1_points: *mut u8,
        g2_points: *mut u8,
        error: Err,
    ) -> Status;
    pub fn wmsm_groth16_verifier_destroy(verifier: *mut wmsm_groth16_verifier);
    pub fn wmsm_groth16_verify(
        context: *mut wmsm_context,
        request: *const wmsm_groth16_verify_request,
        error: Err,
    ) -> Status;
}
