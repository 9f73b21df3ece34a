//! MSM, NTT and Groth16 proofs on any GPU, through WebGPU, or on the CPU.
//!
//! Make one [`Context`], and hand it to the functions for your types:
//!
//! | Types | Module | Feature |
//! |---|---|---|
//! | arkworks | `arkworks` | `arkworks` |
//! | halo2curves, pasta_curves | `halo2` | `halo2` |
//! | Bytes, in any common encoding | [`bytes`] | |
//! | The `.zkey` and `.wtns` files of snarkjs and circom | [`groth16`] | |
//!
//! The GPU needs its Vulkan, Metal or Direct3D 12 driver, and nothing else. Without one the CPU
//! computes, and [`Context::last_report`] says why.

#![warn(missing_docs, missing_debug_implementations)]

#[cfg(feature = "arkworks")]
pub mod arkworks;
pub mod bytes;
mod context;
mod curve;
mod encoding;
mod error;
#[cfg(feature = "gpu")]
mod gpu;
pub mod groth16;
#[cfg(feature = "halo2")]
pub mod halo2;
mod msm;
mod ntt;
mod source;
mod sys;
#[cfg(any(feature = "arkworks", feature = "halo2"))]
mod typed;

pub use context::{Adapter, CacheStats, Context, Device, Options, Report};
pub use curve::Curve;
pub use error::{Error, ErrorKind, Result};
pub use msm::{Check, LoadOptions};
#[cfg(any(feature = "arkworks", feature = "halo2"))]
pub use typed::{Bases, Point, Scalar};
