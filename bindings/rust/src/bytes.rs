//! Points and scalars as bytes, for files and for libraries that have no feature here.

pub use crate::encoding::Encoding;
use crate::msm::{sum_of_slices, Resident};
pub use crate::ntt::{Convention, Order, Transform};
use crate::{Context, LoadOptions, Result};

/// The sum of `scalars[i] * points[i]`. Points, scalars and the sum are all in `encoding`.
///
/// The points stay loaded for the next call with the same content, or with a prefix of it.
///
/// ```
/// use wmsm::bytes::{self, Encoding};
/// use wmsm::{Context, Curve};
///
/// let number = |low: u8| [&[low][..], &[0; 31]].concat();
/// let g = [number(1), number(2)].concat();
///
/// let (context, le) = (Context::new()?, Encoding::new(Curve::Bn254, "le")?);
/// let sum = bytes::msm(&context, &le, &g.repeat(2), &[number(2), number(3)].concat())?;
/// assert_eq!(sum, bytes::msm(&context, &le, &g, &number(5))?);
/// # Ok::<(), wmsm::Error>(())
/// ```
pub fn msm(
    context: &Context,
    encoding: &Encoding,
    points: &[u8],
    scalars: &[u8],
) -> Result<Vec<u8>> {
    let (points, scalars) = (encoding.points(points)?, encoding.scalars(scalars)?);
    sum_of_slices(context, encoding, points, scalars)
}

/// Transforms `values` in place, over the scalar field of the encoding's curve. If it fails, they
/// may be partly overwritten.
///
/// ```
/// use wmsm::bytes::{self, Convention, Encoding, Transform};
/// use wmsm::{Context, Curve};
///
/// let (context, le) = (Context::new()?, Encoding::new(Curve::Bn254, "le")?);
/// let mut polynomial = [[0; 32]; 8];
/// polynomial[1][0] = 1; // X, whose values are the powers of the root
///
/// let root = Convention::Snarkjs.root(Curve::Bn254, 8)?;
/// bytes::ntt(&context, &le, polynomial.as_flattened_mut(), Transform::forward().root(root))?;
/// assert_eq!(polynomial[1], root);
/// # Ok::<(), wmsm::Error>(())
/// ```
pub fn ntt(
    context: &Context,
    encoding: &Encoding,
    values: &mut [u8],
    transform: Transform,
) -> Result<()> {
    let count = encoding.scalars(values)?.count;
    // SAFETY: that many scalars lie in `values`.
    unsafe { transform.run(context, encoding.curve(), &encoding.raw, values.as_mut_ptr(), count) }
}

/// Points that were decoded and checked once, and stay where MSMs run. Scalars and sums are in the
/// encoding that the points came in.
#[derive(Debug)]
pub struct Bases(Resident);

impl Bases {
    /// Keeps a copy of `points`.
    pub fn load(
        context: &Context,
        encoding: &Encoding,
        points: &[u8],
        options: LoadOptions,
    ) -> Result<Self> {
        Resident::load(context, encoding, &encoding.points(points)?, options).map(Self)
    }

    /// The number of points.
    pub fn count(&self) -> usize {
        self.0.count
    }

    /// The sum of `scalars[i] * bases[i]`. There may be fewer scalars than bases.
    pub fn msm(&self, scalars: &[u8]) -> Result<Vec<u8>> {
        self.msm_at(0, scalars)
    }

    /// The sum of `scalars[i] * bases[offset + i]`.
    pub fn msm_at(&self, offset: usize, scalars: &[u8]) -> Result<Vec<u8>> {
        self.0.sum(offset, self.0.encoding.scalars(scalars)?)
    }

    /// [`msm`](Self::msm) for each of `batch`, faster than one by one.
    pub fn msm_batch(&self, batch: &[impl AsRef<[u8]>]) -> Result<Vec<Vec<u8>>> {
        let items = batch.iter().map(|scalars| self.0.encoding.scalars(scalars.as_ref()));
        self.0.sums(0, &items.collect::<Result<Vec<_>>>()?)
    }
}
