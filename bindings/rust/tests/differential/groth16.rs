//! ark-groth16's verifier judges every proof.

use std::path::PathBuf;
use std::str::FromStr;
use std::{env, fs};

use ark_bn254::{Bn254, Fq, Fq2, Fr, G1Affine, G2Affine};
use ark_ec::pairing::Pairing;
use ark_ff::PrimeField;
use ark_groth16::{prepare_verifying_key, Groth16, Proof, ProvingKey, VerifyingKey};
use ark_std::rand::{rngs::StdRng, SeedableRng};
use wmsm::arkworks::Prover;
use wmsm::groth16::{Key, Verifier};
use wmsm::{Context, Curve, ErrorKind, Point, Scalar};

use crate::circuit::Chain;
use crate::errors::assert_fails;
use crate::{assert_ran_on_gpu, cpu, gpu};

fn blank<F>(length: usize) -> Chain<F> {
    Chain { length, start: None }
}

fn setup<E: Pairing>(length: usize) -> ProvingKey<E> {
    let rng = &mut StdRng::seed_from_u64(14);
    Groth16::<E>::generate_random_parameters_with_reduction(blank(length), rng).unwrap()
}

fn accepts<E: Pairing>(key: &VerifyingKey<E>, proof: &Proof<E>, input: E::ScalarField) -> bool {
    Groth16::<E>::verify_proof(&prepare_verifying_key(key), proof, &[input]).unwrap()
}

fn proves<E>(context: &Context, length: usize)
where
    E: Pairing<G1Affine: Point, G2Affine: Point, ScalarField: Scalar>,
{
    let key = setup::<E>(length);
    let prover = Prover::new(context, &key, blank(length)).unwrap();
    prover.prepare().unwrap();
    let circuit = Chain { length, start: Some(5u8.into()) };
    let proof = prover.prove(circuit).unwrap();
    assert!(accepts(&key.vk, &proof, circuit.end()));
    assert!(!accepts(&key.vk, &proof, -circuit.end()));
    let again = prover.prove_assignment(&circuit.assignment()).unwrap();
    assert!(accepts(&key.vk, &again, circuit.end()) && again.a != proof.a);
}

/// With the rows of the two inputs, 6 constraints fill a domain and 7 need the next.
#[test]
fn keys_of_arkworks() {
    for length in [1, 6, 7] {
        proves::<Bn254>(&cpu(), length);
    }
    proves::<ark_bls12_381::Bls12_381>(&cpu(), 5);
}

#[test]
fn on_the_gpu() {
    let gpu = gpu();
    proves::<Bn254>(&gpu, 20);
    assert_ran_on_gpu(&gpu);
}

#[test]
fn a_wrong_circuit_witness_or_curve_is_an_error() {
    let key = setup::<Bn254>(3);
    assert_fails(
        Prover::new(&cpu(), &key, blank(4)),
        ErrorKind::Argument,
        "a_query has 5 points, not 6",
    );

    let prover = Prover::new(&cpu(), &key, blank(3)).unwrap();
    assert_fails(prover.prove(blank(3)), ErrorKind::Circuit, "assignment");
    assert_fails(prover.prove(Chain { length: 4, start: Some(1.into()) }), ErrorKind::Witness, "6");
    assert_fails(prover.prove_assignment(&[Fr::from(1); 5]), ErrorKind::Witness, "satisf");
    assert_fails(prover.prove_assignment(&[]), ErrorKind::Witness, "5");

    let other = Key::open(&cpu(), vector("groth16-bls/circuit.zkey")).unwrap();
    assert_fails(Prover::<Bn254>::from_key(other), ErrorKind::Argument, "bls12-381");
}

fn vector(name: &str) -> PathBuf {
    PathBuf::from(env::var("WMSM_VECTORS").expect("the folder of test vectors")).join(name)
}

/// The quoted numbers of a JSON text, from the field `name` on.
fn numbers<'a, F: FromStr>(json: &'a str, name: &str) -> impl Iterator<Item = F> + 'a {
    let strings = json[json.find(name).unwrap()..].split('"');
    strings.filter(|text| !text.is_empty()).filter_map(|text| text.parse().ok())
}

fn g1(json: &str, name: &str, index: usize) -> G1Affine {
    let v: Vec<Fq> = numbers(json, name).skip(3 * index).take(3).collect();
    assert_eq!(v[2], 1.into());
    G1Affine::new(v[0], v[1])
}

fn g2(json: &str, name: &str) -> G2Affine {
    let v: Vec<Fq> = numbers(json, name).take(6).collect();
    assert_eq!(v[4..], [1.into(), 0.into()]);
    G2Affine::new(Fq2::new(v[0], v[1]), Fq2::new(v[2], v[3]))
}

#[test]
fn a_zkey_gives_the_json_of_snarkjs() {
    let text = |name| fs::read_to_string(vector("groth16-poseidon").join(name)).unwrap();
    let (json, public) = (&text("verification_key.json"), text("public.json"));
    let verifying_key = VerifyingKey::<Bn254> {
        alpha_g1: g1(json, "vk_alpha_1", 0),
        beta_g2: g2(json, "vk_beta_2"),
        gamma_g2: g2(json, "vk_gamma_2"),
        delta_g2: g2(json, "vk_delta_2"),
        gamma_abc_g1: vec![g1(json, "IC", 0), g1(json, "IC", 1)],
    };
    let input = numbers(&public, "[").next().unwrap();

    let key = Key::open(&cpu(), vector("groth16-poseidon/circuit.zkey")).unwrap();
    let wtns = fs::read(vector("groth16-poseidon/witness.wtns")).unwrap();
    // The signals end the file.
    let signals = wtns[wtns.len() - 32 * key.signal_count()..].as_chunks::<32>().0;
    for proof in [key.prove(&wtns).unwrap(), key.prove_signals(signals).unwrap()] {
        let json = &proof.to_json();
        let parsed = Proof { a: g1(json, "pi_a", 0), b: g2(json, "pi_b"), c: g1(json, "pi_c", 0) };
        assert!(accepts(&verifying_key, &parsed, input));
        assert!(json.ends_with(r#""protocol":"groth16","curve":"bn128"}"#));
        assert_eq!(proof.public_signals_json(), public.replace(['\n', ' '], ""));
    }

    let assignment: Vec<_> =
        signals.iter().map(|bytes| Fr::from_le_bytes_mod_order(bytes)).collect();
    let proof = Prover::<Bn254>::from_key(key).unwrap().prove_assignment(&assignment).unwrap();
    assert!(accepts(&verifying_key, &proof, input));
}

#[test]
fn a_verifier_needs_only_its_points_and_refuses_the_rest() {
    let key =
        Key::from_bytes(&cpu(), &fs::read(vector("groth16-bls/circuit.zkey")).unwrap()).unwrap();
    assert_eq!((key.curve(), key.public_count()), (Curve::Bls12_381, 1));
    let proof = key.prove(&fs::read(vector("groth16-bls/witness.wtns")).unwrap()).unwrap();
    assert!(proof.to_json().contains(r#""curve":"bls12381""#));
    let mut points = key.verifier().unwrap().verifying_key().unwrap();
    let verifier = Verifier::new(&cpu(), &points).unwrap();
    assert_eq!(verifier.verify(&proof), Ok(()));

    let verdict_after = |change: fn(&mut wmsm::groth16::Proof)| {
        let mut changed = proof.clone();
        change(&mut changed);
        verifier.verify(&changed).unwrap_err().kind()
    };
    assert_eq!(verdict_after(|proof| proof.public_signals[0][0] ^= 1), ErrorKind::Proof);
    assert_eq!(verdict_after(|proof| proof.public_signals[0] = [0xFF; 32]), ErrorKind::Scalar);
    assert_eq!(verdict_after(|proof| proof.public_signals.clear()), ErrorKind::Argument);
    assert_eq!(verdict_after(|proof| proof.a[0] ^= 1), ErrorKind::Point);
    assert_eq!(verdict_after(|proof| proof.b.truncate(96)), ErrorKind::Argument);
    assert_eq!(verdict_after(|proof| proof.curve = Curve::Bn254), ErrorKind::Argument);
    points.ic.clear();
    assert_fails(Verifier::new(&cpu(), &points), ErrorKind::Argument, "ic has 0 bytes");
}

#[test]
fn bad_files_are_named() {
    let open = |name| Key::open(&cpu(), vector(name));
    assert_fails(open("missing.zkey"), ErrorKind::Read, "missing.zkey: ");
    assert_fails(open("groth16-bls"), ErrorKind::Read, "groth16-bls: ");
    assert_fails(open("groth16-bls/witness.wtns"), ErrorKind::Format, "witness.wtns: ");

    let zkey = fs::read(vector("groth16-bls/circuit.zkey")).unwrap();
    for length in [0, 3, 1000] {
        assert_fails(Key::from_bytes(&cpu(), &zkey[..length]), ErrorKind::Format, "");
    }
    assert_fails(open("groth16-bls/circuit.zkey").unwrap().prove(&zkey), ErrorKind::Format, "");
}
