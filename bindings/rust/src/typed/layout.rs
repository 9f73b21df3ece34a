//! Finds out which of our curves a library's type is, and how it lies in memory.
//!
//! No library promises a layout, and Rust may reorder fields. So sample values are read as they lie
//! and compared with what the library's public interface says of them. A type that fits no known
//! layout is copied through that interface instead.

use std::any::type_name;
use std::slice;

use super::{Point, Scalar};
use crate::encoding::{Encoding, Items};
use crate::sys::{self, init, wmsm_encoding};
use crate::{Check, Curve, Error, Result};

/// Montgomery coordinates, with infinity as zeros or as a `bool` after them.
const POINT_PRESETS: [&str; 2] = ["mont", "arkworks-memory-bool"];

/// The curves whose scalars are `S`.
fn curves_over<S: Scalar>() -> impl Iterator<Item = Curve> {
    let mut order = (-S::from(1)).to_le();
    order[0] |= 1; // r is odd
    let curves = Curve::ALL.iter().copied();
    curves.filter(move |curve| S::FITS && curve.info().order == order)
}

fn unknown<T>() -> Error {
    Error::argument(format!("wmsm has no curve for {}", type_name::<T>()))
}

/// A curve whose scalar field is `S`.
pub fn curve_over<S: Scalar>() -> Result<Curve> {
    curves_over::<S>().next().ok_or_else(unknown::<S>)
}

/// How points of the type `P` get to C, and sums back.
pub struct PointLayout {
    /// The preset "le" on their curve.
    pub plain: Encoding,
    pub memory: Option<wmsm_encoding>,
}

impl PointLayout {
    /// A curve is the type's if it has the same order and holds the samples.
    pub fn of<P: Point>() -> Result<Self> {
        let samples = P::samples();
        let copies = Items::copied(&samples, P::plain_bytes(), P::write_le);
        for curve in curves_over::<P::Scalar>() {
            let plain = Encoding::new(curve, "le")?;
            if plain.point_bytes() != P::plain_bytes() {
                continue;
            }
            let decode = |points: &Items| plain.encode(points, curve, Check::Curve).ok();
            let Some(expected) = decode(&copies) else {
                continue;
            };
            let memory = POINT_PRESETS
                .iter()
                .filter_map(|preset| Encoding::new(curve, preset).ok())
                .filter(|encoding| encoding.point_bytes() == size_of::<P>())
                .map(|encoding| encoding.raw)
                .find(|&raw| decode(&Items::in_place(&samples, raw)).as_ref() == Some(&expected));
            return Ok(Self { plain, memory });
        }
        Err(unknown::<P>())
    }

    pub fn items<'a, P: Point>(&self, points: &'a [P]) -> Items<'a> {
        match self.memory {
            Some(encoding) => Items::in_place(points, encoding),
            None => Items::copied(points, P::plain_bytes(), P::write_le),
        }
    }
}

/// The encoding of `S` in memory, if it is four little-endian words in Montgomery form.
pub fn scalar_memory<S: Scalar>() -> Option<wmsm_encoding> {
    let radix = (0..3).fold(S::from(1 << 32), |power, _| power * power); // 2^256
    let samples = [S::from(0), S::from(1), -S::from(1), radix];
    let fits = |sample: &S| {
        // SAFETY: a field of more than 248 bits that takes 32 bytes has no padding.
        let bytes = unsafe { slice::from_raw_parts((sample as *const S).cast::<u8>(), 32) };
        bytes == (*sample * radix).to_le()
    };
    (size_of::<S>() == 32 && samples.iter().all(fits)).then(|| {
        init!(wmsm_encoding {
            scalar_montgomery_bits: 256,
            scalar_range: sys::WMSM_SCALARS_BELOW_R,
        })
    })
}

/// `S` is the scalar field of one of our curves.
pub fn scalar_items<S: Scalar>(scalars: &[S]) -> Items<'_> {
    match scalar_memory::<S>() {
        Some(encoding) => Items::in_place(scalars, encoding),
        None => Items::copied(scalars, 32, |scalar, out| out.copy_from_slice(&scalar.to_le())),
    }
}

#[cfg(all(test, feature = "arkworks", feature = "halo2"))]
mod tests {
    use ark_bn254::{Fq, Fr, G1Affine};
    use ark_ec::AffineRepr;

    use super::*;
    use crate::typed::sealed;
    use crate::{arkworks, Context, Device, Options};

    fn is_read_in_place<P: Point>() -> bool {
        PointLayout::of::<P>().unwrap().memory.is_some() && scalar_memory::<P::Scalar>().is_some()
    }

    #[test]
    fn the_libraries_types_are_not_copied() {
        assert!(is_read_in_place::<G1Affine>());
        assert!(is_read_in_place::<ark_bls12_381::G2Affine>());
        assert!(is_read_in_place::<ark_ed_on_bls12_377::EdwardsAffine>());
        assert!(is_read_in_place::<halo2curves::bn256::G1Affine>());
        assert!(is_read_in_place::<halo2curves::bls12381::G2Affine>());
        assert!(is_read_in_place::<pasta_curves::EpAffine>());
    }

    /// Its memory holds the opposite point: valid under a known layout, but wrong.
    #[derive(Clone, Copy)]
    struct Negated(G1Affine);

    impl Point for Negated {
        type Scalar = Doubled;
        type Sum = Self;
    }

    impl sealed::Point for Negated {
        fn plain_bytes() -> usize {
            G1Affine::plain_bytes()
        }
        fn samples() -> [Self; 3] {
            G1Affine::samples().map(|point| Self(-point))
        }
        fn write_le(&self, out: &mut [u8]) {
            (-self.0).write_le(out);
        }
        fn from_le(bytes: &[u8]) -> Option<Self> {
            G1Affine::from_le(bytes).map(|point| Self(-point))
        }
    }

    /// Its memory holds twice the value.
    #[derive(Clone, Copy)]
    struct Doubled(Fr);

    impl From<u64> for Doubled {
        fn from(value: u64) -> Self {
            Self(Fr::from(value) * Fr::from(2))
        }
    }

    impl std::ops::Mul for Doubled {
        type Output = Self;
        fn mul(self, other: Self) -> Self {
            Self(self.0 * other.0 / Fr::from(2))
        }
    }

    impl std::ops::Neg for Doubled {
        type Output = Self;
        fn neg(self) -> Self {
            Self(-self.0)
        }
    }

    impl sealed::Scalar for Doubled {
        fn to_le(&self) -> [u8; 32] {
            (self.0 / Fr::from(2)).to_le()
        }
        fn from_le(bytes: &[u8; 32]) -> Option<Self> {
            Fr::from_le(bytes).map(|value| Self(value + value))
        }
    }

    #[test]
    fn an_unknown_layout_is_copied_and_not_misread() {
        assert_eq!(size_of::<Negated>(), 2 * size_of::<Fq>());
        let cpu = Context::with_options(Options::new().device(Device::Cpu)).unwrap();
        let g = G1Affine::generator();
        let sum = arkworks::msm(&cpu, &[Negated(-g)], &[Doubled::from(7)]).unwrap();
        assert_eq!(-sum.0, g * Fr::from(7));

        let mut values = [Doubled::from(5), Doubled::from(3)];
        crate::halo2::best_fft(&cpu, &mut values, -Doubled::from(1), 1).unwrap();
        assert_eq!(values.map(|value| value.0), [Doubled::from(8).0, Doubled::from(2).0]);
    }
}
