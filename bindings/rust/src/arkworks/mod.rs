//! arkworks 0.6: its slices go in as they lie in memory, and its own types come out.
//!
//! A curve is known by its parameters, not by its crate. One that wmsm does not have gives an error
//! of the kind [`Argument`](crate::ErrorKind::Argument).

mod types;

use ark_ff::PrimeField;

use crate::typed::{self, layout::scalar_items};
use crate::{Bases, Context, Point, Result};
use types::integer_items;

type BigInt<P> = <<P as Point>::Scalar as PrimeField>::BigInt;

/// In place of `VariableBaseMSM::msm`. Unequal lengths are an error.
///
/// ```
/// use ark_bls12_381::{Fr, G1Affine, G1Projective};
/// use ark_ec::VariableBaseMSM;
/// use ark_std::UniformRand;
///
/// let rng = &mut ark_std::test_rng();
/// let bases: Vec<_> = (0..10).map(|_| G1Affine::rand(rng)).collect();
/// let scalars: Vec<_> = (0..10).map(|_| Fr::rand(rng)).collect();
///
/// let context = wmsm::Context::new()?;
/// let sum = wmsm::arkworks::msm(&context, &bases, &scalars)?;
/// assert_eq!(Ok(sum), G1Projective::msm(&bases, &scalars));
/// # Ok::<(), wmsm::Error>(())
/// ```
pub fn msm<P: Point>(context: &Context, bases: &[P], scalars: &[P::Scalar]) -> Result<P::Sum> {
    typed::msm(context, bases, || scalar_items(scalars))
}

/// In place of `VariableBaseMSM::msm_bigint`. As there, the longer slice is cut to the shorter.
pub fn msm_bigint<P: Point<Scalar: PrimeField>>(
    context: &Context,
    bases: &[P],
    bigints: &[BigInt<P>],
) -> Result<P::Sum> {
    let count = bases.len().min(bigints.len());
    typed::msm(context, &bases[..count], || integer_items(&bigints[..count]))
}

impl<P: Point<Scalar: PrimeField>> Bases<P> {
    /// [`msm`](Self::msm) for arkworks' plain integers.
    pub fn msm_bigint(&self, bigints: &[BigInt<P>]) -> Result<P::Sum> {
        self.sum(0, integer_items(bigints))
    }
}
