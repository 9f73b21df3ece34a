//! What the features `arkworks` and `halo2` share: the operations, over a library's own types.

pub(crate) mod layout;

use std::marker::PhantomData;

use crate::encoding::Items;
use crate::msm::{sum_of_slices, Resident};
use crate::ntt::Transform;
use crate::sys::init;
use crate::{Context, Error, ErrorKind, LoadOptions, Result};
use layout::{curve_over, scalar_items, scalar_memory, PointLayout};

pub(crate) mod sealed {
    use std::ops::{Mul, Neg};

    /// A point through its library's public interface, in the preset "le".
    pub trait Point: Copy {
        fn plain_bytes() -> usize;
        /// The generator, its double, and the identity.
        fn samples() -> [Self; 3];
        /// `out` starts as zeros.
        fn write_le(&self, out: &mut [u8]);
        fn from_le(bytes: &[u8]) -> Option<Self>;
    }

    pub trait Scalar: Copy + From<u64> + Mul<Output = Self> + Neg<Output = Self> {
        /// Whether 32 bytes hold one. If not, `to_le` is meaningless.
        const FITS: bool = true;
        fn to_le(&self) -> [u8; 32];
        fn from_le(bytes: &[u8; 32]) -> Option<Self>;
    }
}

/// An affine point of arkworks, halo2curves or pasta_curves. This trait is sealed.
pub trait Point: sealed::Point {
    /// Its scalar field.
    type Scalar: Scalar;
    /// The projective point that the library's own MSM returns.
    type Sum: From<Self>;
}

/// An element of a prime field of arkworks, halo2curves or pasta_curves. This trait is sealed.
pub trait Scalar: sealed::Scalar {}

impl<S: sealed::Scalar> Scalar for S {}

/// A library may refuse a sum that is off the curve, as one can be after `Check::None`.
pub(crate) fn point_from<P: Point>(plain: &[u8]) -> Result<P> {
    P::from_le(plain).ok_or_else(|| Error::new(ErrorKind::Point, "the sum is not on the curve"))
}

fn sum_from<P: Point>(plain: &[u8]) -> Result<P::Sum> {
    point_from::<P>(plain).map(P::Sum::from)
}

/// `scalars` is called once the curve is known to be one of ours.
pub(crate) fn msm<'a, P: Point>(
    context: &Context,
    points: &[P],
    scalars: impl FnOnce() -> Items<'a>,
) -> Result<P::Sum> {
    let layout = PointLayout::of::<P>()?;
    sum_from::<P>(&sum_of_slices(context, &layout.plain, layout.items(points), scalars())?)
}

pub(crate) fn ntt<S: Scalar>(
    context: &Context,
    values: &mut [S],
    transform: Transform,
) -> Result<()> {
    let (curve, count) = (curve_over::<S>()?, values.len());
    if let Some(encoding) = scalar_memory::<S>() {
        // SAFETY: the values lie in that encoding, and any 32 bytes are safe to hold as an `S`.
        return unsafe {
            transform.run(context, curve, &encoding, values.as_mut_ptr().cast(), count)
        };
    }
    let mut plain: Vec<_> = values.iter().map(S::to_le).collect();
    // SAFETY: the default encoding is "le".
    unsafe {
        transform.run(context, curve, &init!(wmsm_encoding {}), plain.as_mut_ptr().cast(), count)?
    };
    for (value, bytes) in values.iter_mut().zip(&plain) {
        *value = S::from_le(bytes)
            .ok_or_else(|| Error::new(ErrorKind::Scalar, "a value is not below r"))?;
    }
    Ok(())
}

/// Points that were checked once, and stay where MSMs run. This is the fastest way to many MSMs
/// over the same points.
///
/// ```
/// # #[cfg(feature = "arkworks")] {
/// use ark_bn254::{Fr, G1Affine};
/// use ark_ec::AffineRepr;
/// use wmsm::{Bases, Context, LoadOptions};
///
/// let g = G1Affine::generator();
/// let bases = Bases::load(&Context::new()?, &[g, -g, g], LoadOptions::new())?;
/// assert_eq!(bases.msm(&[Fr::from(7), Fr::from(2)])?, g * Fr::from(5));
/// # }
/// # Ok::<(), wmsm::Error>(())
/// ```
#[derive(Debug)]
pub struct Bases<P> {
    resident: Resident,
    point: PhantomData<fn() -> P>,
}

impl<P: Point> Bases<P> {
    /// Keeps a copy of `points`.
    pub fn load(context: &Context, points: &[P], options: LoadOptions) -> Result<Self> {
        let layout = PointLayout::of::<P>()?;
        Ok(Self {
            resident: Resident::load(context, &layout.plain, &layout.items(points), options)?,
            point: PhantomData,
        })
    }

    /// The number of points.
    pub fn count(&self) -> usize {
        self.resident.count
    }

    /// The sum of `scalars[i] * bases[i]`. There may be fewer scalars than bases.
    pub fn msm(&self, scalars: &[P::Scalar]) -> Result<P::Sum> {
        self.msm_at(0, scalars)
    }

    /// The sum of `scalars[i] * bases[offset + i]`.
    pub fn msm_at(&self, offset: usize, scalars: &[P::Scalar]) -> Result<P::Sum> {
        self.sum(offset, scalar_items(scalars))
    }

    /// [`msm`](Self::msm) for each of `batch`, faster than one by one.
    pub fn msm_batch(&self, batch: &[impl AsRef<[P::Scalar]>]) -> Result<Vec<P::Sum>> {
        let items: Vec<_> = batch.iter().map(|each| scalar_items(each.as_ref())).collect();
        let sums = self.resident.sums(0, &items)?;
        sums.iter().map(|sum| sum_from::<P>(sum)).collect()
    }

    pub(crate) fn sum(&self, offset: usize, scalars: Items) -> Result<P::Sum> {
        sum_from::<P>(&self.resident.sum(offset, scalars)?)
    }
}
