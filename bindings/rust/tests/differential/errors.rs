//! Bad input is an error value that names the cause.

use ark_bn254::{Fq, Fr, G1Affine};
use ark_ec::AffineRepr;
use wmsm::bytes::{self, Encoding};
use wmsm::{arkworks, Bases, Check, Context, Curve, Device, ErrorKind, LoadOptions, Options};

use crate::{context_on, cpu, gpu};

#[track_caller]
pub fn assert_fails<T>(result: wmsm::Result<T>, kind: ErrorKind, words: &str) -> wmsm::Error {
    let Err(error) = result else { panic!("it succeeded") };
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
    error
}

#[test]
fn lengths() {
    let (points, scalars) = ([G1Affine::generator(); 3], [Fr::from(2); 4]);
    let unequal = arkworks::msm(&cpu(), &points, &scalars);
    assert_fails(unequal, ErrorKind::Argument, "3 points but 4 scalars");
    let cut = arkworks::msm_bigint(&cpu(), &points, &[2u8.into(); 4]);
    assert_eq!(cut, Ok(points[0] * Fr::from(6)));

    let bases = Bases::load(&cpu(), &points, LoadOptions::new()).unwrap();
    assert_fails(bases.msm(&scalars), ErrorKind::Argument, "3");
    assert_fails(bases.msm_at(usize::MAX, &scalars[..1]), ErrorKind::Argument, "3");

    let le = Encoding::new(Curve::Bn254, "le").unwrap();
    assert_fails(bytes::msm(&cpu(), &le, &[0; 65], &[0; 32]), ErrorKind::Argument, "65 bytes");
    assert_fails(bytes::msm(&cpu(), &le, &[0; 64], &[0; 33]), ErrorKind::Argument, "33 bytes");
}

#[test]
fn a_bad_point_or_scalar_is_named_by_its_index() {
    let mut points = [G1Affine::generator(); 3];
    points[2].y = Fq::from(5);
    for context in [&cpu(), &*gpu()] {
        let sum = arkworks::msm(context, &points, &[Fr::from(1); 3]);
        assert_eq!(assert_fails(sum, ErrorKind::Point, "curve").index(), Some(2));
    }

    let strict = Encoding::new(Curve::Bn254, "arkworks-memory").unwrap();
    let sum = bytes::msm(&cpu(), &strict, &[0; 128], &[[0; 32], [0xFF; 32]].concat());
    assert_eq!(assert_fails(sum, ErrorKind::Scalar, "scalar").index(), Some(1));
}

#[test]
fn the_subgroup_check_is_made_on_request() {
    let outside = ark_bls12_381::G1Affine::get_point_from_x_unchecked(4.into(), true).unwrap();
    let loaded = Bases::load(&cpu(), &[outside], LoadOptions::new().check(Check::Subgroup));
    assert_fails(loaded, ErrorKind::Point, "subgroup");
}

#[test]
fn a_curve_in_another_form_is_not_taken_for_ours() {
    let edwards = ark_bls12_377::g1::G1TEAffine::generator();
    let sum = arkworks::msm(&cpu(), &[edwards], &[1.into()]);
    assert_fails(sum, ErrorKind::Argument, "no curve for");
}

#[test]
fn names_and_settings() {
    assert_fails(Encoding::new(Curve::Bn254, "ark"), ErrorKind::Argument, "arkworks");
    assert_fails(Encoding::new(Curve::Bn254, "le\0"), ErrorKind::Argument, "unknown");
    let [g1, g2] = [Curve::Bn254, Curve::Bn254G2].map(|curve| Encoding::new(curve, "le").unwrap());
    assert_fails(g2.convert_points(&[0; 128], &g1, Check::None), ErrorKind::Argument, "bn254-g2");

    let missing = Context::with_options(Options::new().device(Device::Gpu).adapters(&[99]));
    let prepared = missing.and_then(|context| context.prepare(Curve::Bn254));
    assert!(prepared.unwrap_err().to_string().contains("99"));
}

#[test]
fn the_cpu_stands_in_with_a_reason() {
    let (context, generator) = (context_on(Device::Auto), G1Affine::generator());
    assert!(context.last_report().is_none());
    assert_eq!(arkworks::msm(&context, &[generator], &[1.into()]), Ok(generator.into()));
    let report = context.last_report().unwrap();
    assert!(report.device == Device::Cpu && !report.note.is_empty(), "{report}");
}
