use std::ptr;

use super::{g1_bytes, Key, Proof};
use crate::error::{call, Error, Result};
use crate::sys::{self, init};
use crate::{Context, Curve};

/// The points of a verifying key, in the encoding "le".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyingKey {
    /// Its G1.
    pub curve: Curve,
    /// A point of G1.
    pub alpha: Vec<u8>,
    /// A point of G2.
    pub beta: Vec<u8>,
    /// A point of G2.
    pub gamma: Vec<u8>,
    /// A point of G2.
    pub delta: Vec<u8>,
    /// Points of G1: one for the leading 1, and one for each public signal.
    pub ic: Vec<u8>,
}

/// A verifying key, checked and prepared. It verifies on the CPU.
#[derive(Debug)]
pub struct Verifier {
    raw: *mut sys::wmsm_groth16_verifier,
    context: Context,
    curve: Curve,
    public_count: usize,
}

// SAFETY: the C library only reads a verifier. Only `drop` destroys it.
unsafe impl Send for Verifier {}
unsafe impl Sync for Verifier {}

impl Drop for Verifier {
    fn drop(&mut self) {
        // SAFETY: every call blocks, so no job uses it.
        unsafe { sys::wmsm_groth16_verifier_destroy(self.raw) }
    }
}

/// For C, which reads `length` bytes.
fn exactly(bytes: &[u8], length: usize, name: &str) -> Result<*const u8> {
    match bytes.len() {
        given if given == length => Ok(bytes.as_ptr()),
        given => Err(Error::argument(format!("{name} has {given} bytes, and needs {length}"))),
    }
}

impl Verifier {
    fn empty(context: &Context, curve: Curve, public_count: usize) -> Self {
        Self { raw: ptr::null_mut(), context: context.clone(), curve, public_count }
    }

    /// For a program that has no proving key.
    pub fn new(context: &Context, key: &VerifyingKey) -> Result<Self> {
        let g1 = g1_bytes(key.curve);
        let public_count = (key.ic.len() / g1).saturating_sub(1);
        let points = init!(wmsm_groth16_verifying_key {
            curve: key.curve as u32,
            public_count: public_count as u64,
            alpha: exactly(&key.alpha, g1, "alpha")?,
            beta: exactly(&key.beta, 2 * g1, "beta")?,
            gamma: exactly(&key.gamma, 2 * g1, "gamma")?,
            delta: exactly(&key.delta, 2 * g1, "delta")?,
            ic: exactly(&key.ic, (public_count + 1) * g1, "ic")?,
        });
        let mut verifier = Self::empty(context, key.curve, public_count);
        // SAFETY: the lengths are checked.
        call(|error| unsafe {
            sys::wmsm_groth16_verifier_create(&points, &mut verifier.raw, error)
        })?;
        Ok(verifier)
    }

    pub(super) fn of_key(key: &Key) -> Result<Self> {
        let mut verifier = Self::empty(&key.context, key.curve(), key.public_count());
        // SAFETY: the key is loaded.
        call(|error| unsafe {
            sys::wmsm_groth16_verifier_from_key(key.raw, &mut verifier.raw, error)
        })?;
        Ok(verifier)
    }

    /// Its points.
    pub fn verifying_key(&self) -> Result<VerifyingKey> {
        let g1 = g1_bytes(self.curve);
        let (mut alpha, mut beta) = (vec![0; (self.public_count + 2) * g1], vec![0; 6 * g1]);
        // SAFETY: there is room for alpha and IC in one, and for three points of G2 in the other.
        call(|error| unsafe {
            let (g1_points, g2_points) = (alpha.as_mut_ptr(), beta.as_mut_ptr());
            sys::wmsm_groth16_verifier_export(self.raw, ptr::null(), g1_points, g2_points, error)
        })?;
        let ic = alpha.split_off(g1);
        let delta = beta.split_off(4 * g1);
        let gamma = beta.split_off(2 * g1);
        Ok(VerifyingKey { curve: self.curve, alpha, beta, gamma, delta, ic })
    }

    /// `Ok` means valid for the public signals within `proof`: compare those with the statement that
    /// you expect. A well-formed, invalid proof gives the kind [`Proof`](crate::ErrorKind::Proof).
    pub fn verify(&self, proof: &Proof) -> Result<()> {
        if proof.curve != self.curve {
            let (theirs, ours) = (proof.curve, self.curve);
            return Err(Error::argument(format!(
                "the proof is on {theirs}, and the key on {ours}"
            )));
        }
        let g1 = g1_bytes(self.curve);
        let request = init!(wmsm_groth16_verify_request {
            verifier: self.raw,
            public_count: proof.public_signals.len() as u64,
            public_signals: proof.public_signals.as_ptr().cast(),
            a: exactly(&proof.a, g1, "a")?,
            b: exactly(&proof.b, 2 * g1, "b")?,
            c: exactly(&proof.c, g1, "c")?,
        });
        // SAFETY: the lengths are checked.
        call(|error| unsafe { sys::wmsm_groth16_verify(self.context.raw(), &request, error) })
    }
}
