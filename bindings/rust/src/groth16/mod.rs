//! Groth16 proofs on BN254 and BLS12-381, from the keys and witnesses of snarkjs and circom.
//!
//! ```
//! use wmsm::groth16::Key;
//!
//! # let vectors = std::env::var("WMSM_VECTORS").expect("the folder of test vectors");
//! # let folder = std::path::Path::new(&vectors).join("groth16-poseidon");
//! let key = Key::open(&wmsm::Context::new()?, folder.join("circuit.zkey"))?;
//! let proof = key.prove(&std::fs::read(folder.join("witness.wtns"))?)?;
//!
//! key.verifier()?.verify(&proof)?;
//! println!("{}\n{}", proof.to_json(), proof.public_signals_json());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each proof is blinded from the system's secure generator, and verified before it is returned.
//! Time and memory accesses depend on the witness: docs/groth16.md says what an observer can learn.

mod key;
mod proof;
mod verifier;

pub use key::Key;
pub use proof::Proof;
pub use verifier::{Verifier, VerifyingKey};

use crate::Curve;

/// Of a point of G1 in "le". One of G2 takes twice as many.
fn g1_bytes(curve: Curve) -> usize {
    2 * curve.info().element_bytes as usize
}
