//! Seeded points and scalars, with the values that break MSM code among them.

use std::iter::successors;
use std::ops::{Add, Mul, Neg};

use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ec::CurveConfig;
use ark_std::rand::{rngs::StdRng, Rng, SeedableRng};

/// What the fields of all three libraries offer.
pub trait Number:
    Copy + From<u64> + Add<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
}

impl<S: Copy + From<u64> + Add<Output = S> + Mul<Output = S> + Neg<Output = S>> Number for S {}

pub fn scalars<S: Number>(seed: u64, count: usize) -> Vec<S> {
    let mut rng = StdRng::seed_from_u64(seed);
    let scalar = |_| match rng.gen_range(0..12) {
        0 => S::from(0),
        1 => S::from(1),
        2 => -S::from(1),
        _ => (0..5).fold(S::from(0), |sum, _| sum * S::from(u64::MAX) + S::from(rng.gen())),
    };
    (0..count).map(scalar).collect()
}

/// Multiples of `generator`, with repeats, opposites and the identity.
pub fn points<P, G>(generator: P, seed: u64, count: usize) -> Vec<P>
where
    P: wmsm::Point<Scalar: Number> + Mul<P::Scalar, Output = G> + Neg<Output = P> + From<G>,
    G: Copy + Add<Output = G>,
{
    let mut rng = StdRng::seed_from_u64(seed);
    let step = generator * P::Scalar::from(rng.gen());
    let multiples = successors(Some(step), |&multiple| Some(multiple + step));
    let mut points: Vec<P> = multiples.take(count).map(P::from).collect();
    let identity = P::from(generator * P::Scalar::from(0));
    for i in 1..count {
        match rng.gen_range(0..10) {
            0 => points[i] = points[i - 1],
            1 => points[i] = -points[i - 1],
            2 => points[i] = identity,
            _ => {}
        }
    }
    points
}

/// BN254's G1 as arkworks 0.4 and 0.5 lay it out, with a `bool` for infinity.
pub struct Flagged;

impl CurveConfig for Flagged {
    type BaseField = ark_bn254::Fq;
    type ScalarField = ark_bn254::Fr;
    const COFACTOR: &[u64] = &[1];
    const COFACTOR_INV: ark_bn254::Fr = ark_ff::MontFp!("1");
}

impl SWCurveConfig for Flagged {
    type ZeroFlag = bool;
    const COEFF_A: ark_bn254::Fq = ark_ff::MontFp!("0");
    const COEFF_B: ark_bn254::Fq = ark_ff::MontFp!("3");
    const GENERATOR: Affine<Self> =
        Affine::new_unchecked(ark_ff::MontFp!("1"), ark_ff::MontFp!("2"));
}
