//! Number-theoretic transforms, whatever types the values came in.

use std::ptr;

use crate::error::{call, Error, Result};
use crate::sys::{self, init, wmsm_encoding};
use crate::{Context, Curve};

/// Whose root of unity. Libraries differ, and the wrong one gives the right values in another order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
#[allow(missing_docs)]
pub enum Convention {
    Arkworks = sys::WMSM_NTT_ARKWORKS,
    Snarkjs = sys::WMSM_NTT_SNARKJS,
    Gnark = sys::WMSM_NTT_GNARK,
    Halo2 = sys::WMSM_NTT_HALO2,
}

impl Convention {
    /// That library's primitive root of unity of order `count`, plain and little-endian.
    pub fn root(self, curve: Curve, count: usize) -> Result<[u8; 32]> {
        let mut root = [0; 32];
        // SAFETY: a root takes 32 bytes.
        call(|error| unsafe {
            sys::wmsm_ntt_root(curve as u32, self as u32, count as u64, root.as_mut_ptr(), error)
        })?;
        Ok(root)
    }
}

/// Where element i of a transform's input or output lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Order {
    /// At index i.
    #[default]
    Natural = sys::WMSM_ORDER_NATURAL,
    /// At the index with the bits of i reversed.
    BitReversed = sys::WMSM_ORDER_BIT_REVERSED,
}

/// Which transform: `out[k]` is the sum of `in[j] * (coset * root^k)^j`, or the inverse of that.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Transform {
    inverse: bool,
    root: Option<[u8; 32]>,
    coset: Option<[u8; 32]>,
    orders: [Order; 2],
    batch: u32,
}

impl Transform {
    /// From coefficients to values.
    pub fn forward() -> Self {
        Self { inverse: false, root: None, coset: None, orders: Default::default(), batch: 1 }
    }

    /// From values to coefficients: it undoes `forward` with the same root and coset.
    pub fn inverse() -> Self {
        Self { inverse: true, ..Self::forward() }
    }

    /// A primitive root of unity, plain and little-endian. Default: [`Convention::Arkworks`]'s.
    pub fn root(self, root: [u8; 32]) -> Self {
        Self { root: Some(root), ..self }
    }

    /// The coset's shift, plain and little-endian. Default: 1.
    pub fn coset(self, shift: [u8; 32]) -> Self {
        Self { coset: Some(shift), ..self }
    }

    /// Default: both natural.
    pub fn orders(self, input: Order, output: Order) -> Self {
        Self { orders: [input, output], ..self }
    }

    /// The values are this many vectors of one length, one after another. Default: 1.
    pub fn batch(self, batch: u32) -> Self {
        Self { batch, ..self }
    }

    /// # Safety
    /// `count` scalars in `encoding` must lie at `values`, for reading and writing.
    pub(crate) unsafe fn run(
        &self,
        context: &Context,
        curve: Curve,
        encoding: &wmsm_encoding,
        values: *mut u8,
        count: usize,
    ) -> Result<()> {
        let batch = self.batch as usize;
        if batch == 0 || !count.is_multiple_of(batch) {
            return Err(Error::argument(format!("{count} values do not make a batch of {batch}")));
        }
        let request = init!(wmsm_ntt_request {
            curve: curve as u32,
            count: (count / batch) as u64,
            batch: self.batch,
            inverse: self.inverse.into(),
            input_order: self.orders[0] as u32,
            output_order: self.orders[1] as u32,
            root: self.root.as_ref().map_or(ptr::null(), |root| root.as_ptr()),
            coset: self.coset.as_ref().map_or(ptr::null(), |shift| shift.as_ptr()),
            input: values,
            output: values,
            input_encoding: encoding,
            output_encoding: encoding,
        });
        context.run(sys::wmsm_ntt, &request)
    }
}
