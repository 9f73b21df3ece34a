//! arkworks 0.6: its slices go in as they lie in memory, and its own types come out.
//!
//! A curve is known by its parameters, not by its crate. One that wmsm does not have gives an error
//! of the kind [`Argument`](crate::ErrorKind::Argument).

mod prover;
mod types;

use ark_ff::{FftField, PrimeField};
use ark_poly::EvaluationDomain;

use crate::ntt::Transform;
use crate::typed::{self, layout::scalar_items};
use crate::{Bases, Context, Error, Point, Result, Scalar};
pub use prover::Prover;
use types::integer_items;

type BigInt<P> = <<P as Point>::Scalar as PrimeField>::BigInt;

/// In place of `VariableBaseMSM::msm`. Unequal lengths are an error. The bases stay loaded for the
/// next call with the same content, or with a prefix of it.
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

/// In place of `domain.fft_in_place(values)`, on a domain or a coset of a power of two. Too few
/// values are padded with zeros, as there; too many are an error.
///
/// ```
/// use ark_bn254::Fr;
/// use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
///
/// let coset = Radix2EvaluationDomain::new_coset(8, Fr::from(5)).unwrap();
/// let coefficients = [1, 2, 3].map(Fr::from);
///
/// let mut values = coefficients.to_vec();
/// wmsm::arkworks::fft_in_place(&wmsm::Context::new()?, &coset, &mut values)?;
/// assert_eq!(values, coset.fft(&coefficients));
/// # Ok::<(), wmsm::Error>(())
/// ```
pub fn fft_in_place<F: FftField + Scalar>(
    context: &Context,
    domain: &impl EvaluationDomain<F>,
    values: &mut Vec<F>,
) -> Result<()> {
    over_domain(context, domain, values, Transform::forward())
}

/// In place of `domain.ifft_in_place(values)`, likewise.
pub fn ifft_in_place<F: FftField + Scalar>(
    context: &Context,
    domain: &impl EvaluationDomain<F>,
    values: &mut Vec<F>,
) -> Result<()> {
    over_domain(context, domain, values, Transform::inverse())
}

fn over_domain<F: FftField + Scalar>(
    context: &Context,
    domain: &impl EvaluationDomain<F>,
    values: &mut Vec<F>,
    transform: Transform,
) -> Result<()> {
    let (count, size) = (values.len(), domain.size());
    if count > size {
        return Err(Error::argument(format!("{count} values do not fit a domain of {size}")));
    }
    values
        .try_reserve_exact(size - count)
        .map_err(|error| Error::new(crate::ErrorKind::Memory, error))?;
    values.resize(size, F::ZERO);
    let transform = transform.root(domain.group_gen().to_le()).coset(domain.coset_offset().to_le());
    typed::ntt(context, values, transform)
}
