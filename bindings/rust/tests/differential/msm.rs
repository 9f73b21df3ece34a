use std::thread;

use ark_ec::{AffineRepr, CurveGroup, VariableBaseMSM};
use ark_ff::PrimeField;
use pasta_curves::group::CurveAffine as _;
use wmsm::{arkworks, halo2, Bases, Context, LoadOptions, Point};

use crate::inputs::{points, scalars, Flagged};
use crate::{assert_ran_on_gpu, cpu, gpu};

const COUNTS: [usize; 4] = [0, 1, 2, 70];

fn against_arkworks<P>(context: &Context)
where
    P: AffineRepr + Point<Scalar = P::ScalarField, Sum = P::Group>,
{
    for count in COUNTS {
        let points = points(P::generator(), 1, count);
        let scalars: Vec<P::ScalarField> = scalars(2, count);
        let bigints: Vec<_> = scalars.iter().map(|scalar| scalar.into_bigint()).collect();
        let expected = P::Group::msm(&points, &scalars).unwrap();
        assert_eq!(arkworks::msm(context, &points, &scalars), Ok(expected));
        assert_eq!(arkworks::msm_bigint(context, &points, &bigints), Ok(expected));
    }
}

fn against_halo2curves<P>(context: &Context)
where
    P: halo2curves::CurveAffine + Point<Scalar = P::ScalarExt, Sum = P::CurveExt>,
{
    for count in COUNTS {
        let (points, scalars) = (points(P::generator(), 3, count), scalars(4, count));
        let expected = halo2curves::msm::msm_best(&scalars, &points);
        assert_eq!(halo2::msm_best(context, &scalars, &points), Ok(expected));
    }
}

/// pasta_curves leaves the MSM to halo2_proofs, so its scalar multiplication is the oracle.
fn against_pasta_curves<P>(generator: P)
where
    P: pasta_curves::arithmetic::CurveAffine + Point<Scalar = P::ScalarExt, Sum = P::CurveExt>,
{
    for count in COUNTS {
        let (points, scalars) = (points(generator, 5, count), scalars(6, count));
        let expected = points.iter().zip(&scalars).map(|(&point, &scalar)| point * scalar).sum();
        assert_eq!(halo2::msm_best(&cpu(), &scalars, &points), Ok(expected));
    }
}

#[test]
fn every_group_of_arkworks() {
    let cpu = &cpu();
    against_arkworks::<ark_bn254::G1Affine>(cpu);
    against_arkworks::<ark_bn254::G2Affine>(cpu);
    against_arkworks::<ark_bls12_381::G1Affine>(cpu);
    against_arkworks::<ark_bls12_381::G2Affine>(cpu);
    against_arkworks::<ark_bls12_377::G1Affine>(cpu);
    against_arkworks::<ark_bls12_377::G2Affine>(cpu);
    against_arkworks::<ark_ed_on_bls12_377::EdwardsAffine>(cpu);
    against_arkworks::<ark_grumpkin::Affine>(cpu);
    against_arkworks::<ark_pallas::Affine>(cpu);
    against_arkworks::<ark_vesta::Affine>(cpu);
    against_arkworks::<ark_ec::short_weierstrass::Affine<Flagged>>(cpu);
}

#[test]
fn every_group_of_halo2curves() {
    let cpu = &cpu();
    against_halo2curves::<halo2curves::bn256::G1Affine>(cpu);
    against_halo2curves::<halo2curves::bn256::G2Affine>(cpu);
    against_halo2curves::<halo2curves::bls12381::G1Affine>(cpu);
    against_halo2curves::<halo2curves::bls12381::G2Affine>(cpu);
    against_halo2curves::<halo2curves::grumpkin::G1Affine>(cpu);
    against_halo2curves::<halo2curves::pasta::PallasAffine>(cpu);
    against_halo2curves::<halo2curves::pasta::VestaAffine>(cpu);
}

#[test]
fn both_groups_of_pasta_curves() {
    against_pasta_curves(pasta_curves::EpAffine::generator());
    against_pasta_curves(pasta_curves::EqAffine::generator());
}

#[test]
fn on_the_gpu() {
    let gpu = gpu();
    against_arkworks::<ark_bn254::G1Affine>(&gpu);
    assert_ran_on_gpu(&gpu);
    against_halo2curves::<halo2curves::bn256::G1Affine>(&gpu);
    assert_ran_on_gpu(&gpu);
}

#[test]
fn points_outside_the_subgroup_sum_as_in_arkworks() {
    use ark_bls12_381::{Fq, Fr, G1Affine};
    let on_curve = (1..).filter_map(|x| G1Affine::get_point_from_x_unchecked(Fq::from(x), true));
    let points: Vec<_> = on_curve.take(5).collect();
    assert!(!points[0].is_in_correct_subgroup_assuming_on_curve());
    let scalars: Vec<Fr> = scalars(7, 5);
    let terms = points.iter().zip(&scalars).map(|(p, s)| p.mul_bigint(s.into_bigint()));
    assert_eq!(arkworks::msm(&cpu(), &points, &scalars), Ok(terms.sum()));
}

#[test]
fn loaded_bases_serve_ranges_batches_and_threads_and_outlive_their_context() {
    use ark_bn254::{Fr, G1Affine, G1Projective};
    let (points, scalars) = (points(G1Affine::generator(), 8, 40), scalars::<Fr>(9, 40));
    let expected = |offset, scalars: &[Fr]| G1Projective::msm_unchecked(&points[offset..], scalars);
    let gpu = gpu();
    let on_gpu = Bases::load(&gpu, &points, LoadOptions::new()).unwrap();
    let on_cpu = Bases::load(&cpu(), &points, LoadOptions::new()).unwrap();
    for bases in [&on_gpu, &on_cpu] {
        assert_eq!(bases.count(), 40);
        let batch = [&scalars[..], &scalars[5..9], &[]];
        assert_eq!(bases.msm_batch(&batch).unwrap(), batch.map(|each| expected(0, each)));
        let sum = bases.msm_bigint(&[3u8.into()]).unwrap();
        assert_eq!(sum.into_affine(), points[0] * Fr::from(3));
        thread::scope(|scope| {
            for offset in [0, 7, 39, 40] {
                let scalars = &scalars[offset..];
                let expected = expected(offset, scalars);
                scope.spawn(move || assert_eq!(bases.msm_at(offset, scalars), Ok(expected)));
            }
        });
    }
    assert_ran_on_gpu(&gpu);
}

#[test]
fn bare_slices_are_known_by_their_content() {
    use ark_bn254::{Fr, G1Affine, G1Projective};
    let (mut points, scalars) = (points(G1Affine::generator(), 15, 100), scalars::<Fr>(16, 100));
    let hits_after = |context: &Context, points: &[G1Affine]| {
        let scalars = &scalars[..points.len()];
        assert_eq!(
            arkworks::msm(context, points, scalars).ok(),
            G1Projective::msm(points, scalars).ok()
        );
        context.cache_stats().hits
    };
    let context = cpu();
    assert_eq!(hits_after(&context, &points), 0);
    assert_eq!(hits_after(&context, &points.clone()), 1);
    assert_eq!(hits_after(&context, &points[..80]), 2);
    points[50] = G1Affine::generator();
    assert_eq!(hits_after(&context, &points), 2);
    context.clear_cache();
    assert_eq!(context.cache_stats().bytes, 0);

    let without = Context::with_options(wmsm::Options::new().cache_bytes(0)).unwrap();
    assert_eq!(hits_after(&without, &points) + hits_after(&without, &points), 0);
}
