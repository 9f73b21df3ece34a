use std::path::Path;
use std::ptr;

use super::{g1_bytes, Proof, Verifier};
use crate::encoding::Items;
use crate::error::{call, Result};
use crate::sys::{self, init, wmsm_groth16_key_request, wmsm_groth16_prove_request};
use crate::{source, Context, Curve};

/// A proving key, decoded and checked once. It stays where proofs run.
#[derive(Debug)]
pub struct Key {
    pub(super) raw: *mut sys::wmsm_groth16_key,
    pub(super) context: Context,
    info: sys::wmsm_groth16_key_info,
}

// SAFETY: the C library lets any thread make any call. Only `drop` destroys the key.
unsafe impl Send for Key {}
unsafe impl Sync for Key {}

impl Drop for Key {
    fn drop(&mut self) {
        // SAFETY: every call blocks, so no job uses it.
        unsafe { sys::wmsm_groth16_key_destroy(self.raw) }
    }
}

impl Key {
    /// Streams a `.zkey` file, which is never in memory as a whole.
    pub fn open(context: &Context, path: impl AsRef<Path>) -> Result<Self> {
        // SAFETY: the source is valid during the closure.
        source::with_file(path.as_ref(), |zkey| unsafe {
            Self::load(context, &init!(wmsm_groth16_key_request { zkey }))
        })
    }

    /// From the bytes of a `.zkey` file.
    pub fn from_bytes(context: &Context, zkey: &[u8]) -> Result<Self> {
        let zkey = &source::of_bytes(zkey);
        // SAFETY: the bytes are borrowed for the call.
        unsafe { Self::load(context, &init!(wmsm_groth16_key_request { zkey })) }
    }

    /// # Safety
    /// The pointers in `request` must be valid.
    pub(crate) unsafe fn load(
        context: &Context,
        request: &wmsm_groth16_key_request,
    ) -> Result<Self> {
        let info = init!(wmsm_groth16_key_info {});
        let mut key = Self { raw: ptr::null_mut(), context: context.clone(), info };
        call(|error| sys::wmsm_groth16_key_load(context.raw(), request, &mut key.raw, error))?;
        call(|error| sys::wmsm_groth16_key_describe(key.raw, &mut key.info, error))?;
        Ok(key)
    }

    /// Its G1.
    pub fn curve(&self) -> Curve {
        // Curves are numbered from 1, and a test holds the list to the library's.
        Curve::ALL[self.info.curve as usize - 1]
    }

    /// The length of a witness, with its leading 1.
    pub fn signal_count(&self) -> usize {
        self.info.signal_count as usize
    }

    /// The number of public signals, which follow the leading 1.
    pub fn public_count(&self) -> usize {
        self.info.public_count as usize
    }

    /// Whether it is plain that anyone can forge its proofs: it is a test key, or one that has had
    /// no contribution.
    pub fn is_forgeable(&self) -> bool {
        self.info.r#unsafe != 0
    }

    /// The verifying key within it.
    pub fn verifier(&self) -> Result<Verifier> {
        Verifier::of_key(self)
    }

    /// Opens the GPU, compiles and self-tests the kernels, and uploads the key, so that no proof has
    /// to wait for that or run on the CPU meanwhile.
    pub fn prepare(&self) -> Result<()> {
        // SAFETY: the key is this context's.
        call(|error| unsafe { sys::wmsm_groth16_prepare(self.context.raw(), self.raw, error) })
    }

    /// Proves from the bytes of a `.wtns` file. A witness that does not satisfy the key gives an
    /// error of the kind [`Witness`](crate::ErrorKind::Witness).
    pub fn prove(&self, wtns: &[u8]) -> Result<Proof> {
        let wtns = &source::of_bytes(wtns);
        // SAFETY: the bytes are borrowed for the call.
        unsafe { self.complete(init!(wmsm_groth16_prove_request { wtns })) }
    }

    /// The same from every signal, plain and little-endian, from the leading 1 on.
    pub fn prove_signals(&self, signals: &[[u8; 32]]) -> Result<Proof> {
        self.prove_items(&Items::in_place(signals, init!(wmsm_encoding {})))
    }

    pub(crate) fn prove_items(&self, signals: &Items) -> Result<Proof> {
        let request = init!(wmsm_groth16_prove_request {
            witness_count: signals.count as u64,
            witness: signals.first,
            scalar_encoding: &signals.encoding,
        });
        // SAFETY: `signals` vouches for its pointer.
        unsafe { self.complete(request) }
    }

    /// # Safety
    /// The witness in `request` must be valid to read.
    unsafe fn complete(&self, mut request: wmsm_groth16_prove_request) -> Result<Proof> {
        let curve = self.curve();
        let [a, b, c] = [1, 2, 1].map(|degree| vec![0; degree * g1_bytes(curve)]);
        let public_signals = vec![[0; 32]; self.public_count()];
        let mut proof = Proof { curve, a, b, c, public_signals };
        request.key = self.raw;
        request.a = proof.a.as_mut_ptr();
        request.b = proof.b.as_mut_ptr();
        request.c = proof.c.as_mut_ptr();
        request.public_signals = proof.public_signals.as_mut_ptr().cast();
        self.context.run(sys::wmsm_groth16_prove, &request)?;
        Ok(proof)
    }
}
