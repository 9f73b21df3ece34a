//! Each preset that bears a library's name, against the bytes that the library itself writes.

use std::slice;

use ark_ec::short_weierstrass::Affine;
use ark_ec::{AffineRepr, CurveGroup, VariableBaseMSM};
use ark_serialize::{CanonicalSerialize, Compress};
use wmsm::bytes::{self, Encoding};
use wmsm::{Check, Curve, Point};

use crate::cpu;
use crate::inputs::{points, scalars, Flagged};

const COUNT: usize = 24;

/// Points, scalars and their sum, as a library wrote them.
struct Written {
    points: Vec<u8>,
    scalars: Vec<u8>,
    sum: Vec<u8>,
}

impl Written {
    fn by<P, S>(
        (points, scalars, sum): &(Vec<P>, Vec<S>, P),
        point: impl Fn(&P) -> Vec<u8>,
        scalar: impl Fn(&S) -> Vec<u8>,
    ) -> Self {
        Self {
            points: points.iter().flat_map(&point).collect(),
            scalars: scalars.iter().flat_map(scalar).collect(),
            sum: point(sum),
        }
    }

    /// The sum shows that wmsm reads the bytes, and the way back from "le" that it writes them.
    fn is_preset(&self, curve: Curve, preset: &str) {
        let encoding = Encoding::new(curve, preset).unwrap();
        let sum = bytes::msm(&cpu(), &encoding, &self.points, &self.scalars);
        assert_eq!(sum.as_ref(), Ok(&self.sum), "{preset} on {curve}");

        let le = Encoding::new(curve, "le").unwrap();
        let plain = encoding.convert_points(&self.points, &le, Check::Subgroup).unwrap();
        let again = le.convert_points(&plain, &encoding, Check::None).unwrap();
        assert_eq!(again, self.points, "{preset} on {curve}");
    }
}

/// `T` has no padding.
fn memory<T>(value: &T) -> Vec<u8> {
    unsafe { slice::from_raw_parts((value as *const T).cast(), size_of::<T>()) }.to_vec()
}

fn serialised(value: &impl CanonicalSerialize, mode: Compress) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.serialize_with_mode(&mut bytes, mode).unwrap();
    bytes
}

fn arkworks_problem<P>() -> (Vec<P>, Vec<P::ScalarField>, P)
where
    P: AffineRepr + Point<Scalar = P::ScalarField>,
{
    let (points, scalars) = (points(P::generator(), 10, COUNT), scalars(11, COUNT));
    assert!(points.contains(&P::zero()));
    let sum = P::Group::msm(&points, &scalars).unwrap().into_affine();
    (points, scalars, sum)
}

fn of_arkworks<P: AffineRepr + Point<Scalar = P::ScalarField>>(curve: Curve) {
    let problem = arkworks_problem::<P>();
    for (preset, mode) in [("arkworks", Compress::No), ("arkworks-compressed", Compress::Yes)] {
        Written::by(&problem, |p| serialised(p, mode), |s| serialised(s, mode))
            .is_preset(curve, preset);
    }
    Written::by(&problem, memory, memory).is_preset(curve, "arkworks-memory");
}

#[test]
fn arkworks() {
    of_arkworks::<ark_bn254::G1Affine>(Curve::Bn254);
    of_arkworks::<ark_bn254::G2Affine>(Curve::Bn254G2);
    of_arkworks::<ark_bls12_381::G1Affine>(Curve::Bls12_381);
    of_arkworks::<ark_bls12_381::G2Affine>(Curve::Bls12_381G2);
    of_arkworks::<ark_bls12_377::G1Affine>(Curve::Bls12_377);
    of_arkworks::<ark_bls12_377::G2Affine>(Curve::Bls12_377G2);
    of_arkworks::<ark_ed_on_bls12_377::EdwardsAffine>(Curve::EdBls12_377);
    of_arkworks::<ark_grumpkin::Affine>(Curve::Grumpkin);
    of_arkworks::<ark_pallas::Affine>(Curve::Pallas);
    of_arkworks::<ark_vesta::Affine>(Curve::Vesta);
}

#[test]
fn arkworks_with_a_bool() {
    // Seven bytes of padding follow the coordinates and the bool.
    let padded = |point: &Affine<Flagged>| {
        let meaningful = unsafe { slice::from_raw_parts((&raw const *point).cast::<u8>(), 65) };
        [meaningful, &[0; 7]].concat()
    };
    assert_eq!(size_of::<Affine<Flagged>>(), 72);
    Written::by(&arkworks_problem(), padded, memory)
        .is_preset(Curve::Bn254, "arkworks-memory-bool");
}

#[test]
fn no_preset_of_these_libraries_is_left_out() {
    let theirs =
        |name: &&str| ["arkworks", "halo2", "pasta"].iter().any(|each| name.contains(each));
    let tested = ["arkworks", "arkworks-compressed", "arkworks-memory", "arkworks-memory-bool"];
    assert_eq!(Encoding::presets().filter(theirs).collect::<Vec<_>>(), tested);
}
