use std::ffi::{CStr, CString};
use std::marker::PhantomData;

use crate::error::{call, Error, Result};
use crate::sys::{self, init, wmsm_encoding};
use crate::{Check, Curve};

/// How the points and scalars of one curve lie in bytes.
///
/// ```
/// use wmsm::bytes::Encoding;
/// use wmsm::{Check, Curve};
///
/// let ethereum = Encoding::new(Curve::Bn254, "eip196")?;
/// let compressed = Encoding::new(Curve::Bn254, "arkworks-compressed")?;
/// let mut generator = [0; 64];
/// (generator[31], generator[63]) = (1, 2);
/// assert_eq!(ethereum.convert_points(&generator, &compressed, Check::Curve)?.len(), 32);
/// # Ok::<(), wmsm::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    curve: Curve,
    pub(crate) raw: wmsm_encoding,
    point_bytes: usize,
    scalar_bytes: usize,
}

impl Encoding {
    /// One of the [presets](Self::presets), which docs/encodings.md describes. In `"le"`, a point
    /// is x and y, and coordinates and scalars are plain little-endian numbers.
    pub fn new(curve: Curve, preset: &str) -> Result<Self> {
        let name = CString::new(preset).map_err(|_| Error::argument("unknown encoding"))?;
        let (id, mut raw) = (curve as u32, init!(wmsm_encoding {}));
        let (mut point_bytes, mut scalar_bytes) = (0, 0);
        // SAFETY: the name is terminated, and the outputs are valid.
        call(|error| unsafe { sys::wmsm_encoding_preset(name.as_ptr(), id, &mut raw, error) })?;
        call(|error| unsafe {
            sys::wmsm_encoding_sizes(id, &raw, &mut point_bytes, &mut scalar_bytes, error)
        })?;
        Ok(Self {
            curve,
            raw,
            point_bytes: point_bytes.max(raw.point_stride as usize),
            scalar_bytes: scalar_bytes.max(raw.scalar_stride as usize),
        })
    }

    /// The names that [`new`](Self::new) takes. Not every preset can hold every curve.
    pub fn presets() -> impl Iterator<Item = &'static str> {
        (0..).map_while(|index| {
            // SAFETY: it returns a static string, or NULL past the last.
            let name = unsafe { sys::wmsm_encoding_name(index).as_ref()? };
            unsafe { CStr::from_ptr(name) }.to_str().ok()
        })
    }

    /// The curve.
    pub fn curve(&self) -> Curve {
        self.curve
    }

    /// From the start of one point to the next.
    pub fn point_bytes(&self) -> usize {
        self.point_bytes
    }

    /// From the start of one scalar to the next.
    pub fn scalar_bytes(&self) -> usize {
        self.scalar_bytes
    }

    /// Decodes and checks `points`, and encodes them as `to` says.
    pub fn convert_points(&self, points: &[u8], to: &Self, check: Check) -> Result<Vec<u8>> {
        to.encode(&self.points(points)?, self.curve, check)
    }

    pub(crate) fn encode(&self, points: &Items, curve: Curve, check: Check) -> Result<Vec<u8>> {
        if curve != self.curve {
            let to = self.curve;
            return Err(Error::argument(format!("points of {curve} are not points of {to}")));
        }
        let mut out = vec![0; points.count * self.point_bytes];
        // SAFETY: `out` has room for as many points as there are.
        call(|error| unsafe {
            let (from, first, count) = (&points.encoding, points.first, points.count);
            let (to, out) = (&self.raw, out.as_mut_ptr());
            sys::wmsm_points_convert(curve as u32, from, first, count, check as u32, to, out, error)
        })?;
        Ok(out)
    }

    pub(crate) fn points<'a>(&self, bytes: &'a [u8]) -> Result<Items<'a>> {
        Items::of_bytes(bytes, self.raw, self.point_bytes, "points")
    }

    pub(crate) fn scalars<'a>(&self, bytes: &'a [u8]) -> Result<Items<'a>> {
        Items::of_bytes(bytes, self.raw, self.scalar_bytes, "scalars")
    }
}

/// Points or scalars for C to read: `count` of them in `encoding` lie at `first`.
///
/// It is no slice of bytes, because a library's own types may have padding, which Rust must not
/// read.
pub(crate) struct Items<'a> {
    pub first: *const u8,
    pub count: usize,
    pub encoding: wmsm_encoding,
    copy: Vec<u8>,
    borrowed: PhantomData<&'a [u8]>,
}

impl<'a> Items<'a> {
    fn of_bytes(bytes: &'a [u8], encoding: wmsm_encoding, each: usize, what: &str) -> Result<Self> {
        if !bytes.len().is_multiple_of(each) {
            let length = bytes.len();
            let message = format!("{length} bytes are no whole number of {what} of {each} bytes");
            return Err(Error::argument(message));
        }
        let mut items = Self::in_place(bytes, encoding);
        items.count /= each;
        Ok(items)
    }

    /// An item takes the size of a `T` in `encoding`.
    pub fn in_place<T>(items: &'a [T], encoding: wmsm_encoding) -> Self {
        Self {
            first: items.as_ptr().cast(),
            count: items.len(),
            encoding,
            copy: Vec::new(),
            borrowed: PhantomData,
        }
    }

    /// `write` gives an item's `each` bytes in the encoding "le".
    #[cfg(any(feature = "arkworks", feature = "halo2"))]
    pub fn copied<T>(items: &[T], each: usize, write: impl Fn(&T, &mut [u8])) -> Self {
        let mut copy = vec![0; items.len() * each];
        for (item, out) in items.iter().zip(copy.chunks_exact_mut(each)) {
            write(item, out);
        }
        Self {
            first: copy.as_ptr(),
            count: items.len(),
            encoding: init!(wmsm_encoding {}),
            copy,
            borrowed: PhantomData,
        }
    }
}

/// A copy may hold a witness.
impl Drop for Items<'_> {
    fn drop(&mut self) {
        for byte in &mut self.copy {
            // SAFETY: it is a valid reference.
            unsafe { std::ptr::write_volatile(byte, 0) };
        }
    }
}
