//! Each preset that bears a library's name, against the bytes that the library itself writes.

use std::slice;

use ark_ec::short_weierstrass::Affine;
use ark_ec::{AffineRepr, CurveGroup, VariableBaseMSM};
use ark_serialize::{CanonicalSerialize, Compress};
use halo2curves::{group::UncompressedEncoding, serde::SerdeObject, CurveAffine};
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

fn halo2curves_problem<P>() -> (Vec<P>, Vec<P::ScalarExt>, P)
where
    P: CurveAffine + Point<Scalar = P::ScalarExt>,
{
    let (points, scalars) = (points(P::generator(), 10, COUNT), scalars(11, COUNT));
    let sum = halo2curves::msm::msm_best(&scalars, &points).into();
    (points, scalars, sum)
}

fn repr(scalar: &impl halo2curves::ff::PrimeField) -> Vec<u8> {
    scalar.to_repr().as_ref().to_vec()
}

fn halo2curves_in_memory<P>(curve: Curve)
where
    P: CurveAffine<ScalarExt: SerdeObject> + Point<Scalar = P::ScalarExt> + SerdeObject,
{
    let problem = halo2curves_problem::<P>();
    Written::by(&problem, memory, memory).is_preset(curve, "halo2curves-memory");
    Written::by(&problem, P::to_raw_bytes, SerdeObject::to_raw_bytes)
        .is_preset(curve, "halo2curves-memory");
}

fn halo2curves_serialised<P>(curve: Curve)
where
    P: CurveAffine + Point<Scalar = P::ScalarExt> + UncompressedEncoding,
{
    let problem = halo2curves_problem::<P>();
    let whole = |point: &P| point.to_uncompressed().as_ref().to_vec();
    let compressed = |point: &P| point.to_bytes().as_ref().to_vec();
    // Version 0.6 writes the same with the two flags swapped. Depending on it would double the
    // time that these tests take to build.
    let old = |point: &P| {
        let mut bytes = compressed(point);
        let last = bytes.last_mut().unwrap();
        *last = (*last & 0x3F) | ((*last & 0x80) >> 1) | ((*last & 0x40) << 1);
        bytes
    };
    Written::by(&problem, whole, repr).is_preset(curve, "halo2curves");
    Written::by(&problem, compressed, repr).is_preset(curve, "halo2curves-compressed");
    Written::by(&problem, old, repr).is_preset(curve, "halo2curves-old-compressed");
}

#[test]
fn halo2curves() {
    use halo2curves::{bls12381, bn256, grumpkin, pasta};
    halo2curves_serialised::<bn256::G1Affine>(Curve::Bn254);
    halo2curves_serialised::<bn256::G2Affine>(Curve::Bn254G2);
    halo2curves_serialised::<grumpkin::G1Affine>(Curve::Grumpkin);

    halo2curves_in_memory::<bn256::G1Affine>(Curve::Bn254);
    halo2curves_in_memory::<bn256::G2Affine>(Curve::Bn254G2);
    halo2curves_in_memory::<grumpkin::G1Affine>(Curve::Grumpkin);
    halo2curves_in_memory::<bls12381::G1Affine>(Curve::Bls12_381);
    halo2curves_in_memory::<bls12381::G2Affine>(Curve::Bls12_381G2);
    halo2curves_in_memory::<pasta::PallasAffine>(Curve::Pallas);
    halo2curves_in_memory::<pasta::VestaAffine>(Curve::Vesta);
}

fn of_pasta_curves<P>(generator: P, curve: Curve)
where
    P: pasta_curves::arithmetic::CurveAffine + Point<Scalar = P::ScalarExt>,
{
    use pasta_curves::group::ff::PrimeField;
    let (points, scalars) = (points(generator, 10, COUNT), scalars::<P::ScalarExt>(11, COUNT));
    let sum: P::CurveExt =
        points.iter().zip(&scalars).map(|(&point, &scalar)| point * scalar).sum();
    let problem = (points, scalars, sum.into());
    Written::by(&problem, |p| p.to_bytes().as_ref().to_vec(), |s| s.to_repr().as_ref().to_vec())
        .is_preset(curve, "pasta-compressed");
    Written::by(&problem, memory, memory).is_preset(curve, "halo2curves-memory");
}

#[test]
fn pasta_curves() {
    use pasta_curves::group::CurveAffine as _;
    of_pasta_curves(pasta_curves::EpAffine::generator(), Curve::Pallas);
    of_pasta_curves(pasta_curves::EqAffine::generator(), Curve::Vesta);
}

#[test]
fn no_preset_of_these_libraries_is_left_out() {
    let theirs =
        |name: &&str| ["arkworks", "halo2", "pasta"].iter().any(|each| name.contains(each));
    let tested = [
        "arkworks",
        "arkworks-compressed",
        "arkworks-memory",
        "arkworks-memory-bool",
        "halo2curves",
        "halo2curves-compressed",
        "halo2curves-old-compressed",
        "halo2curves-memory",
        "pasta-compressed",
    ];
    assert_eq!(Encoding::presets().filter(theirs).collect::<Vec<_>>(), tested);
}
