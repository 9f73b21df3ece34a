//! halo2curves 0.10 and pasta_curves 0.6: their slices go in as they lie in memory, and their own
//! types come out.
//!
//! The curves are halo2curves' `bn256` and `bls12381` (G1 and G2), `grumpkin` and `pasta`, and
//! pasta_curves' Pallas and Vesta.

use crate::ntt::Transform;
use crate::typed::{self, layout::scalar_items, sealed};
use crate::{Context, Error, Point, Result, Scalar};

/// In place of halo2curves' `msm_best` and halo2_proofs' `best_multiexp`. Unequal lengths are an
/// error. The bases stay loaded for the next call with the same content, or with a prefix of it.
///
/// ```
/// use halo2curves::bn256::{Fr, G1Affine};
///
/// let (bases, coeffs) = ([G1Affine::generator(); 2], [Fr::from(2), Fr::from(3)]);
/// let context = wmsm::Context::new()?;
/// let sum = wmsm::halo2::msm_best(&context, &coeffs, &bases)?;
/// assert_eq!(sum, halo2curves::msm::msm_best(&coeffs, &bases));
/// # Ok::<(), wmsm::Error>(())
/// ```
pub fn msm_best<C: Point>(context: &Context, coeffs: &[C::Scalar], bases: &[C]) -> Result<C::Sum> {
    typed::msm(context, bases, || scalar_items(coeffs))
}

/// In place of `best_fft` on scalars. `omega` is a primitive root of unity of order 2^`log_n`, the
/// length of `a`. As there, the inverse transform is this with `omega`'s inverse, left unscaled.
///
/// ```
/// use halo2curves::bn256::Fr;
///
/// let mut a = [Fr::from(5), Fr::from(3)];
/// wmsm::halo2::best_fft(&wmsm::Context::new()?, &mut a, -Fr::one(), 1)?;
/// assert_eq!(a, [Fr::from(8), Fr::from(2)]);
/// # Ok::<(), wmsm::Error>(())
/// ```
pub fn best_fft<S: Scalar>(context: &Context, a: &mut [S], omega: S, log_n: u32) -> Result<()> {
    if 1usize.checked_shl(log_n) != Some(a.len()) {
        return Err(Error::argument(format!("there are {} values, not 2^{log_n}", a.len())));
    }
    typed::ntt(context, a, Transform::forward().root(omega.to_le()))
}

// The two libraries have traits of the same shape from different versions of `ff` and `group`, so
// these macros use whichever are in scope. In both, `to_repr` is little-endian, with c0 first.

macro_rules! scalars {
    ($($field:ty),*) => {$(
        impl sealed::Scalar for $field {
            fn to_le(&self) -> [u8; 32] {
                self.to_repr().into()
            }

            fn from_le(bytes: &[u8; 32]) -> Option<Self> {
                Self::from_repr((*bytes).into()).into()
            }
        }
    )*};
}

macro_rules! points {
    ($($affine:ty),*) => {$(
        impl Point for $affine {
            type Scalar = <Self as CurveAffine>::ScalarExt;
            type Sum = <Self as CurveAffine>::CurveExt;
        }

        impl sealed::Point for $affine {
            fn plain_bytes() -> usize {
                2 * <Self as CurveAffine>::b().to_repr().as_ref().len()
            }

            fn samples() -> [Self; 3] {
                let generator = Self::generator();
                [generator, (generator + generator).into(), Self::identity()]
            }

            fn write_le(&self, out: &mut [u8]) {
                // The identity has no coordinates, or zeros.
                if let Some(point) = self.coordinates().into_option() {
                    let (x, y) = out.split_at_mut(out.len() / 2);
                    x.copy_from_slice(point.x().to_repr().as_ref());
                    y.copy_from_slice(point.y().to_repr().as_ref());
                } else if !bool::from(self.is_identity()) {
                    out.fill(0xFF); // off the curve: the C library refuses this
                }
            }

            fn from_le(bytes: &[u8]) -> Option<Self> {
                let read = |coordinate: &[u8]| {
                    let mut repr = <<Self as CurveAffine>::Base as PrimeField>::Repr::default();
                    repr.as_mut().copy_from_slice(coordinate);
                    <Self as CurveAffine>::Base::from_repr(repr).into_option()
                };
                let (x, y) = bytes.split_at(bytes.len() / 2);
                match bytes.iter().all(|&byte| byte == 0) {
                    true => Some(Self::identity()),
                    false => Self::from_xy(read(x)?, read(y)?).into(),
                }
            }
        }
    )*};
}

mod of_halo2curves {
    use halo2curves::{bls12381, bn256, grumpkin, pasta};
    use halo2curves::{ff::PrimeField, group::prime::PrimeCurveAffine, CurveAffine};

    use super::{sealed, Point};

    scalars!(bn256::Fr, grumpkin::Fr, bls12381::Fr, pasta::Fp, pasta::Fq);
    points!(bn256::G1Affine, bn256::G2Affine, grumpkin::G1Affine);
    points!(bls12381::G1Affine, bls12381::G2Affine);
    points!(pasta::PallasAffine, pasta::VestaAffine);
}

mod of_pasta_curves {
    use pasta_curves::arithmetic::CurveAffine;
    use pasta_curves::group::{ff::PrimeField, CurveAffine as _};

    use super::{sealed, Point};

    scalars!(pasta_curves::Fp, pasta_curves::Fq);
    points!(pasta_curves::EpAffine, pasta_curves::EqAffine);
}
