//! A safe wrapper over the calls that one MSM on BN254 needs. Each struct begins with its size, so
//! these declarations stay valid as the library's own structs grow.

use std::ffi::{c_void, CStr};
use std::mem::size_of;
use std::os::raw::c_char;
use std::ptr::{null, null_mut};

/// Little-endian, as in the default encoding.
pub type Scalar = [u8; 32];
/// x and y, little-endian.
pub type Point = [[u8; 32]; 2];

const BN254: u32 = 1;
type Handle = *mut c_void;

#[repr(C)]
struct Error {
    status: u32,
    msm: u32,
    index: u64,
    message: [c_char; 496],
}

#[repr(C)]
struct Points {
    size: u32,
    curve: u32,
    count: u64,
    defaults: [u32; 4], // check, in_subgroup, precompute, reserved
    bytes: *const Point,
    encoding: *const c_void,
    tuning: *const c_void,
}

#[repr(C)]
struct Msm {
    size: u32,
    reserved: u32,
    offset: u64,
    count: u64,
    scalars: *const Scalar,
    reader: [*const c_void; 2], // read, user
    result: *mut Point,
}

#[repr(C)]
struct Request {
    size: u32,
    msm_count: u32,
    msms: *const Msm,
    bases: Handle,
    defaults: [*const c_void; 3], // scalar_encoding, result_encoding, tuning
}

extern "C" {
    fn wmsm_context_create(options: *const c_void, out: &mut Handle, error: &mut Error) -> u32;
    fn wmsm_context_destroy(context: Handle);
    fn wmsm_bases_load(context: Handle, from: &Points, out: &mut Handle, error: &mut Error) -> u32;
    fn wmsm_bases_destroy(bases: Handle);
    fn wmsm_compute(context: Handle, request: &Request, report: Handle, error: &mut Error) -> u32;
}

/// Turns a call's status and message into a `Result`.
fn checked(call: impl FnOnce(&mut Error) -> u32) -> Result<(), String> {
    let mut error = Error {
        status: 0,
        msm: 0,
        index: 0,
        message: [0; 496],
    };
    if call(&mut error) == 0 {
        return Ok(());
    }
    let message = unsafe { CStr::from_ptr(error.message.as_ptr()) };
    Err(message.to_string_lossy().into_owned())
}

pub struct Context(Handle);

impl Context {
    pub fn new() -> Result<Self, String> {
        let mut handle = null_mut();
        checked(|error| unsafe { wmsm_context_create(null(), &mut handle, error) })?;
        Ok(Self(handle))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        unsafe { wmsm_context_destroy(self.0) }
    }
}

/// The borrow makes sure that bases are destroyed before their context.
pub struct Bases<'a> {
    context: &'a Context,
    handle: Handle,
}

impl<'a> Bases<'a> {
    pub fn load(context: &'a Context, points: &[Point]) -> Result<Self, String> {
        let source = Points {
            size: size_of::<Points>() as u32,
            curve: BN254,
            count: points.len() as u64,
            defaults: [0; 4],
            bytes: points.as_ptr(),
            encoding: null(),
            tuning: null(),
        };
        let mut handle = null_mut();
        checked(|error| unsafe { wmsm_bases_load(context.0, &source, &mut handle, error) })?;
        Ok(Self { context, handle })
    }

    pub fn msm(&self, scalars: &[Scalar]) -> Result<Point, String> {
        let mut sum = Point::default();
        let msm = Msm {
            size: size_of::<Msm>() as u32,
            reserved: 0,
            offset: 0,
            count: scalars.len() as u64,
            scalars: scalars.as_ptr(),
            reader: [null(); 2],
            result: &mut sum,
        };
        let request = Request {
            size: size_of::<Request>() as u32,
            msm_count: 1,
            msms: &msm,
            bases: self.handle,
            defaults: [null(); 3],
        };
        checked(|error| unsafe { wmsm_compute(self.context.0, &request, null_mut(), error) })?;
        Ok(sum)
    }
}

impl Drop for Bases<'_> {
    fn drop(&mut self) {
        unsafe { wmsm_bases_destroy(self.handle) }
    }
}
