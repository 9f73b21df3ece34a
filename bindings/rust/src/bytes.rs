//! Points and scalars as bytes, for files and for libraries that have no feature here.

pub use crate::encoding::Encoding;
use crate::msm::{sum_of_slices, Resident};
use crate::{Context, LoadOptions, Result};

/// The sum of `scalars[i] * points[i]`. Points, scalars and the sum are all in `encoding`.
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
