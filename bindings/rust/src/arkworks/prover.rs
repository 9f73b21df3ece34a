//! Hands ark-groth16's keys and circuits to the C library's prover.

use std::marker::PhantomData;

use ark_ec::pairing::Pairing;
use ark_ff::Field;
use ark_groth16::{Proof, ProvingKey};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use ark_relations::gr1cs::{
    ConstraintSynthesizer, ConstraintSystem, ConstraintSystemRef, Matrix, OptimizationGoal,
    SynthesisError, SynthesisMode, R1CS_PREDICATE_LABEL,
};

use crate::encoding::Items;
use crate::groth16::Key;
use crate::sys::{self, init};
use crate::typed::layout::{scalar_items, PointLayout};
use crate::typed::{point_from, sealed::Scalar as _};
use crate::{Context, Error, ErrorKind, Point, Result, Scalar};

/// In place of `Groth16::prove`, on BN254 and BLS12-381. ark-groth16's verifier accepts its proofs.
///
/// It takes no random generator: each proof is blinded from the system's.
///
/// ```
/// use ark_bn254::{Bn254, Fr};
/// use ark_groth16::{prepare_verifying_key, Groth16};
/// use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
///
/// /// I know a square root of the public input.
/// struct Root(Fr);
///
/// impl ConstraintSynthesizer<Fr> for Root {
///     fn generate_constraints(self, cs: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
///         let square = cs.new_input_variable(|| Ok(self.0 * self.0))?;
///         let root = cs.new_witness_variable(|| Ok(self.0))?;
///         cs.enforce_r1cs_constraint(|| root.into(), || root.into(), || square.into())
///     }
/// }
///
/// let (blank, rng) = (|| Root(Fr::from(0)), &mut ark_std::test_rng());
/// let key = Groth16::<Bn254>::generate_random_parameters_with_reduction(blank(), rng)?;
///
/// let prover = wmsm::arkworks::Prover::new(&wmsm::Context::new()?, &key, blank())?;
/// let proof = prover.prove(Root(Fr::from(7)))?;
/// assert!(Groth16::<Bn254>::verify_proof(&prepare_verifying_key(&key.vk), &proof, &[49.into()])?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Prover<E> {
    key: Key,
    pairing: PhantomData<fn() -> E>,
}

impl<E: Pairing<G1Affine: Point, G2Affine: Point, ScalarField: Scalar>> Prover<E> {
    /// Keeps a copy of `key`, with the matrices of `circuit`, which needs no witness. The key must
    /// be of ark-groth16's default reduction, `LibsnarkReduction`.
    pub fn new(
        context: &Context,
        key: &ProvingKey<E>,
        circuit: impl ConstraintSynthesizer<E::ScalarField>,
    ) -> Result<Self> {
        let system = synthesize(circuit, SynthesisMode::Setup)?;
        let mut matrices = system.to_matrices().map_err(in_circuit)?;
        let r1cs = matrices.remove(R1CS_PREDICATE_LABEL).unwrap_or_default();
        let (constraints, inputs) = (system.num_constraints(), system.num_instance_variables());
        let [a, b, _] = &r1cs[..] else {
            return Err(Error::new(ErrorKind::Circuit, "the circuit is no R1CS"));
        };
        if a.len() != constraints {
            return Err(Error::new(
                ErrorKind::Circuit,
                "the circuit has constraints beside its R1CS",
            ));
        }
        let domain = Radix2EvaluationDomain::new(constraints + inputs)
            .ok_or_else(|| in_circuit(SynthesisError::PolynomialDegreeTooLarge))?;
        check_lengths(key, inputs, system.num_variables(), domain.size())?;

        // The reduction adds a row to A for each input, which binds the proof to it.
        let (mut a, b) = (Terms::of(a), Terms::of(b));
        for input in 0..inputs {
            a.push(constraints + input, input, E::ScalarField::ONE);
        }
        Ok(Self { key: load(context, key, &domain, &a, &b)?, pairing: PhantomData })
    }

    /// For a `.zkey`, with [`prove_assignment`](Self::prove_assignment), as in ark-circom.
    pub fn from_key(key: Key) -> Result<Self> {
        let (theirs, ours) = (key.curve(), PointLayout::of::<E::G1Affine>()?.plain.curve());
        if theirs != ours {
            return Err(Error::argument(format!("the key is on {theirs}, not on {ours}")));
        }
        Ok(Self { key, pairing: PhantomData })
    }

    /// As [`Key::prepare`].
    pub fn prepare(&self) -> Result<()> {
        self.key.prepare()
    }

    /// Synthesises the witness of `circuit`, but not its matrices again, and proves. A witness that
    /// does not satisfy the key gives an error of the kind [`Witness`](ErrorKind::Witness).
    pub fn prove(&self, circuit: impl ConstraintSynthesizer<E::ScalarField>) -> Result<Proof<E>> {
        let mode =
            SynthesisMode::Prove { construct_matrices: false, generate_lc_assignments: false };
        let system = synthesize(circuit, mode)?;
        let system = system.borrow().ok_or_else(|| in_circuit(SynthesisError::MissingCS))?;
        let instance = system.instance_assignment().map_err(in_circuit)?;
        let witness = system.witness_assignment().map_err(in_circuit)?;

        let mut assignment = [instance, witness].concat();
        let proof = self.prove_assignment(&assignment);
        assignment.iter_mut().for_each(wipe);
        proof
    }

    /// The same from every variable: the leading 1, the public inputs, and then the witness.
    pub fn prove_assignment(&self, assignment: &[E::ScalarField]) -> Result<Proof<E>> {
        let proof = self.key.prove_items(&scalar_items(assignment))?;
        Ok(Proof { a: point_from(&proof.a)?, b: point_from(&proof.b)?, c: point_from(&proof.c)? })
    }
}

fn wipe<F: Field>(value: &mut F) {
    value.zeroize();
}

fn in_circuit(error: SynthesisError) -> Error {
    Error::new(ErrorKind::Circuit, error).of("the circuit")
}

/// With the settings of ark-groth16's own setup and prover, which decide the variables.
fn synthesize<F: Field>(
    circuit: impl ConstraintSynthesizer<F>,
    mode: SynthesisMode,
) -> Result<ConstraintSystemRef<F>> {
    let system = ConstraintSystem::new_ref();
    system.set_optimization_goal(OptimizationGoal::Constraints);
    system.set_mode(mode);
    circuit.generate_constraints(system.clone()).map_err(in_circuit)?;
    system.finalize();
    Ok(system)
}

/// C reads as many points as the circuit implies.
fn check_lengths<E: Pairing>(
    key: &ProvingKey<E>,
    inputs: usize,
    variables: usize,
    domain: usize,
) -> Result<()> {
    let queries = [
        ("gamma_abc_g1", key.vk.gamma_abc_g1.len(), inputs),
        ("a_query", key.a_query.len(), variables),
        ("b_g1_query", key.b_g1_query.len(), variables),
        ("b_g2_query", key.b_g2_query.len(), variables),
        ("l_query", key.l_query.len(), variables - inputs),
        ("h_query", key.h_query.len(), domain - 1),
    ];
    match queries.into_iter().find(|(_, has, needs)| has != needs) {
        Some((name, has, needs)) => Err(Error::argument(format!(
            "the key is not this circuit's: its {name} has {has} points, not {needs}"
        ))),
        None => Ok(()),
    }
}

/// A matrix in the three arrays of `wmsm_groth16_matrix`.
#[derive(Default)]
struct Terms<F> {
    rows: Vec<u32>,
    signals: Vec<u32>,
    coefficients: Vec<F>,
}

impl<F: Field> Terms<F> {
    fn of(matrix: &Matrix<F>) -> Self {
        let mut terms = Self::default();
        for (row, entries) in matrix.iter().enumerate() {
            for &(coefficient, signal) in entries {
                terms.push(row, signal, coefficient);
            }
        }
        terms
    }

    /// C refuses an index that is out of range, as a saturated one is.
    fn push(&mut self, row: usize, signal: usize, coefficient: F) {
        self.rows.push(row.try_into().unwrap_or(u32::MAX));
        self.signals.push(signal.try_into().unwrap_or(u32::MAX));
        self.coefficients.push(coefficient);
    }

    fn describe(&self, coefficients: &Items) -> sys::wmsm_groth16_matrix {
        sys::wmsm_groth16_matrix {
            term_count: self.rows.len() as u64,
            rows: self.rows.as_ptr(),
            signals: self.signals.as_ptr(),
            coefficients: coefficients.first,
        }
    }
}

/// The key's lengths have been checked.
fn load<E: Pairing<G1Affine: Point, G2Affine: Point, ScalarField: Scalar>>(
    context: &Context,
    key: &ProvingKey<E>,
    domain: &Radix2EvaluationDomain<E::ScalarField>,
    matrix_a: &Terms<E::ScalarField>,
    matrix_b: &Terms<E::ScalarField>,
) -> Result<Key> {
    let (mut g1, mut g2) = (PointLayout::of::<E::G1Affine>()?, PointLayout::of::<E::G2Affine>()?);
    // One encoding serves both groups in the verifying key.
    if g1.memory.map(|memory| memory.infinity) != g2.memory.map(|memory| memory.infinity) {
        (g1.memory, g2.memory) = (None, None);
    }
    let vk = &key.vk;
    let singles = [[vk.alpha_g1], [key.beta_g1], [key.delta_g1]];
    let [alpha, beta1, delta1] = singles.each_ref().map(|point| g1.items(point));
    let singles = [[vk.beta_g2], [vk.gamma_g2], [vk.delta_g2]];
    let [beta, gamma, delta] = singles.each_ref().map(|point| g2.items(point));
    let queries = [&vk.gamma_abc_g1, &key.a_query, &key.b_g1_query, &key.l_query, &key.h_query];
    let [ic, a, b1, c, h] = queries.map(|points| g1.items(points));
    let b2 = g2.items(&key.b_g2_query);
    let [of_a, of_b] = [matrix_a, matrix_b].map(|terms| scalar_items(&terms.coefficients));
    let root = domain.group_gen().to_le();

    let verifying_key = init!(wmsm_groth16_verifying_key {
        curve: g1.plain.curve() as u32,
        public_count: ic.count as u64 - 1,
        point_encoding: &a.encoding,
        alpha: alpha.first,
        beta: beta.first,
        gamma: gamma.first,
        delta: delta.first,
        ic: ic.first,
    });
    let parts = init!(wmsm_groth16_parts {
        verifying_key: &verifying_key,
        g2_encoding: &b2.encoding,
        scalar_encoding: &of_a.encoding,
        signal_count: a.count as u64,
        domain_size: domain.size() as u64,
        root: root.as_ptr(),
        beta1: beta1.first,
        delta1: delta1.first,
        a: a.first,
        b1: b1.first,
        b2: b2.first,
        c: c.first,
        h: h.first,
        matrix_a: matrix_a.describe(&of_a),
        matrix_b: matrix_b.describe(&of_b),
    });
    // SAFETY: all that the request points to lives in this function, with the lengths that it implies.
    unsafe { Key::load(context, &init!(wmsm_groth16_key_request { parts: &parts })) }
}
