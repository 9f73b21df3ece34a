use ark_ff::{BigInteger, PrimeField};
use ark_poly::{EvaluationDomain, GeneralEvaluationDomain};
use wmsm::bytes::{self, Convention, Encoding, Order, Transform};
use wmsm::{arkworks, halo2, Context, Curve, ErrorKind, Scalar};

use crate::errors::assert_fails;
use crate::inputs::scalars;
use crate::{assert_ran_on_gpu, cpu, gpu};

const MOST_LOG: u32 = 9;

fn against_arkworks<F: PrimeField + Scalar>(context: &Context, curve: Curve) {
    for count in (0..=MOST_LOG).map(|log| 1 << log) {
        let domain = GeneralEvaluationDomain::<F>::new(count).unwrap();
        let root = Convention::Arkworks.root(curve, count).unwrap();
        assert_eq!(F::from_le_bytes_mod_order(&root), domain.group_gen());
        for shift in [F::ONE, -F::ONE, F::GENERATOR] {
            let coset = domain.get_coset(shift).unwrap();
            let given: Vec<F> = scalars(count as u64, count - count / 4);
            let (mut forward, mut inverse) = (given.clone(), given.clone());
            arkworks::fft_in_place(context, &coset, &mut forward).unwrap();
            arkworks::ifft_in_place(context, &coset, &mut inverse).unwrap();
            assert!(forward == coset.fft(&given), "{count} on {curve}");
            assert!(inverse == coset.ifft(&given), "{count} on {curve}");
        }
    }
}

fn against_halo2curves<F: halo2curves::ff::PrimeField + Scalar>(context: &Context, curve: Curve) {
    for log_n in 0..=MOST_LOG {
        let omega = (log_n..F::S).fold(F::ROOT_OF_UNITY, |root, _| root.square());
        assert_eq!(Convention::Halo2.root(curve, 1 << log_n).unwrap(), omega.to_repr().as_ref());
        for omega in [omega, omega.invert().unwrap()] {
            let mut ours: Vec<F> = scalars(log_n.into(), 1 << log_n);
            let mut theirs = ours.clone();
            halo2::best_fft(context, &mut ours, omega, log_n).unwrap();
            halo2curves::fft::best_fft(&mut theirs, omega, log_n);
            assert!(ours == theirs, "2^{log_n} on {curve}");
        }
    }
}

/// pasta_curves leaves the FFT to halo2_proofs, so Horner's rule is the oracle.
fn against_pasta_curves<F: pasta_curves::group::ff::PrimeField + Scalar>(curve: Curve) {
    let omega = (5..F::S).fold(F::ROOT_OF_UNITY, |root, _| root.square());
    assert_eq!(Convention::Halo2.root(curve, 32).unwrap(), omega.to_repr().as_ref());
    let coefficients: Vec<F> = scalars(12, 32);
    let at = |x: F| coefficients.iter().rfold(F::ZERO, |sum, &each| sum * x + each);
    let mut values = coefficients.clone();
    halo2::best_fft(&cpu(), &mut values, omega, 5).unwrap();
    assert!(values.into_iter().eq((0..32).map(|k| at(omega.pow([k])))));
}

#[test]
fn every_field_of_arkworks() {
    against_arkworks::<ark_bn254::Fr>(&cpu(), Curve::Bn254);
    against_arkworks::<ark_bls12_381::Fr>(&cpu(), Curve::Bls12_381);
    against_arkworks::<ark_bls12_377::Fr>(&cpu(), Curve::Bls12_377);
    against_arkworks::<ark_pallas::Fr>(&cpu(), Curve::Pallas);
    against_arkworks::<ark_vesta::Fr>(&cpu(), Curve::Vesta);
}

#[test]
fn every_field_of_halo2curves_and_pasta_curves() {
    against_halo2curves::<halo2curves::bn256::Fr>(&cpu(), Curve::Bn254);
    against_halo2curves::<halo2curves::bls12381::Fr>(&cpu(), Curve::Bls12_381);
    against_halo2curves::<halo2curves::pasta::Fq>(&cpu(), Curve::Pallas);
    against_halo2curves::<halo2curves::pasta::Fp>(&cpu(), Curve::Vesta);
    against_pasta_curves::<pasta_curves::Fq>(Curve::Pallas);
    against_pasta_curves::<pasta_curves::Fp>(Curve::Vesta);
}

#[test]
fn on_the_gpu() {
    let gpu = gpu();
    gpu.prepare_ntt(Curve::Bn254).unwrap();
    against_arkworks::<ark_bn254::Fr>(&gpu, Curve::Bn254);
    assert_ran_on_gpu(&gpu);
    against_halo2curves::<halo2curves::bn256::Fr>(&gpu, Curve::Bn254);
    assert_ran_on_gpu(&gpu);
}

#[test]
fn a_batch_of_bytes_into_bit_reversed_order() {
    use ark_bn254::Fr;
    let big_endian = |value: &Fr| value.into_bigint().to_bytes_be();
    let given: Vec<Fr> = scalars(13, 3 * 4);
    let mut values: Vec<u8> = given.iter().flat_map(big_endian).collect();
    let transform = Transform::forward().batch(3).orders(Order::Natural, Order::BitReversed);
    bytes::ntt(&cpu(), &Encoding::new(Curve::Bn254, "be").unwrap(), &mut values, transform)
        .unwrap();

    let domain = GeneralEvaluationDomain::<Fr>::new(4).unwrap();
    let expected =
        given.chunks(4).map(|each| domain.fft(each)).flat_map(|v| [v[0], v[2], v[1], v[3]]);
    assert!(values.into_iter().eq(expected.flat_map(|value| big_endian(&value))));
}

#[test]
fn bad_shapes_and_roots_are_errors() {
    use ErrorKind::Argument;
    let (cpu, one) = (&cpu(), halo2curves::bn256::Fr::one());
    assert_fails(halo2::best_fft(cpu, &mut [one; 3], one, 2), Argument, "3 values");
    assert_fails(halo2::best_fft(cpu, &mut [one; 1], one, 64), Argument, "2^64");
    assert_fails(halo2::best_fft(cpu, &mut [one; 4], -one, 2), Argument, "root");

    let domain = GeneralEvaluationDomain::<ark_bn254::Fr>::new(2).unwrap();
    assert_fails(
        arkworks::fft_in_place(cpu, &domain, &mut vec![1.into(); 3]),
        Argument,
        "domain of 2",
    );
    let foreign = GeneralEvaluationDomain::<ark_bls12_377::Fq>::new(2).unwrap();
    assert_fails(arkworks::fft_in_place(cpu, &foreign, &mut vec![]), Argument, "no curve for");

    let le = &Encoding::new(Curve::Bn254, "le").unwrap();
    assert_fails(bytes::ntt(cpu, le, &mut [0; 96], Transform::forward()), Argument, "power of two");
    assert_fails(bytes::ntt(cpu, le, &mut [], Transform::forward()), Argument, "power of two");
    for batch in [0, 3] {
        assert_fails(
            bytes::ntt(cpu, le, &mut [0; 64], Transform::forward().batch(batch)),
            Argument,
            "batch",
        );
    }
}
