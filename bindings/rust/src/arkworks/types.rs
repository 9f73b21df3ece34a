//! arkworks' points and scalars through their public interface.

use ark_ec::{short_weierstrass as sw, twisted_edwards as te, AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, BigInteger, Field, Fp, FpConfig, PrimeField};

use crate::encoding::Items;
use crate::sys::init;
use crate::typed::{sealed, Point, Scalar};

/// As many of the low bytes as `out` holds.
fn write_integer(integer: &impl BigInteger, out: &mut [u8]) {
    for (limb, bytes) in integer.as_ref().iter().zip(out.chunks_exact_mut(8)) {
        bytes.copy_from_slice(&limb.to_le_bytes());
    }
}

/// The integers of a scalar field that is one of ours, and so 32 bytes long.
pub fn integer_items<B: BigInteger>(integers: &[B]) -> Items<'_> {
    // With that size there is room for nothing but the limbs, which are an array.
    match cfg!(target_endian = "little") && size_of::<B>() == 32 && B::NUM_LIMBS == 4 {
        true => Items::in_place(integers, init!(wmsm_encoding {})),
        false => Items::copied(integers, 32, write_integer),
    }
}

impl<C: FpConfig<N>, const N: usize> sealed::Scalar for Fp<C, N> {
    const FITS: bool = N == 4;

    fn to_le(&self) -> [u8; 32] {
        let mut bytes = [0; 32];
        write_integer(&self.into_bigint(), &mut bytes);
        bytes
    }

    fn from_le(bytes: &[u8; 32]) -> Option<Self> {
        Some(Self::from_le_bytes_mod_order(bytes))
    }
}

fn element_bytes<F: Field>() -> usize {
    8 * <F::BasePrimeField as PrimeField>::BigInt::NUM_LIMBS
}

fn write_coordinates<F: Field>(x: F, y: F, out: &mut [u8]) {
    let elements = x.to_base_prime_field_elements().chain(y.to_base_prime_field_elements());
    for (element, out) in elements.zip(out.chunks_exact_mut(element_bytes::<F>())) {
        write_integer(&element.into_bigint(), out);
    }
}

fn read_coordinates<F: Field>(bytes: &[u8]) -> Option<(F, F)> {
    let read = |coordinate: &[u8]| {
        let elements = coordinate.chunks_exact(element_bytes::<F>());
        F::from_base_prime_field_elems(elements.map(F::BasePrimeField::from_le_bytes_mod_order))
    };
    let (x, y) = bytes.split_at(bytes.len() / 2);
    read(x).zip(read(y))
}

fn plain_bytes<F: Field>() -> usize {
    2 * F::extension_degree() as usize * element_bytes::<F>()
}

fn samples<P: AffineRepr>() -> [P; 3] {
    let generator = P::generator();
    [generator, generator.into_group().double().into_affine(), P::zero()]
}

impl<C: sw::SWCurveConfig> sealed::Point for sw::Affine<C> {
    fn plain_bytes() -> usize {
        plain_bytes::<C::BaseField>()
    }

    fn samples() -> [Self; 3] {
        samples()
    }

    fn write_le(&self, out: &mut [u8]) {
        if let Some((x, y)) = self.xy() {
            write_coordinates(x, y, out);
        }
    }

    fn from_le(bytes: &[u8]) -> Option<Self> {
        match bytes.iter().all(|&byte| byte == 0) {
            true => Some(Self::identity()),
            false => read_coordinates(bytes).map(|(x, y)| Self::new_unchecked(x, y)),
        }
    }
}

impl<C: sw::SWCurveConfig<ScalarField: Scalar>> Point for sw::Affine<C> {
    type Scalar = C::ScalarField;
    type Sum = sw::Projective<C>;
}

impl<C: te::TECurveConfig> sealed::Point for te::Affine<C> {
    fn plain_bytes() -> usize {
        plain_bytes::<C::BaseField>()
    }

    fn samples() -> [Self; 3] {
        samples()
    }

    fn write_le(&self, out: &mut [u8]) {
        write_coordinates(self.x, self.y, out);
    }

    fn from_le(bytes: &[u8]) -> Option<Self> {
        read_coordinates(bytes).map(|(x, y)| Self::new_unchecked(x, y))
    }
}

impl<C: te::TECurveConfig<ScalarField: Scalar>> Point for te::Affine<C> {
    type Scalar = C::ScalarField;
    type Sum = te::Projective<C>;
}
