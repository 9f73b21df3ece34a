use ark_ff::Field;
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError, Variable};
use ark_relations::lc;

/// I know a `start` that `length` steps of x -> (x + 3)(2x + 1) take to the public input.
#[derive(Clone, Copy)]
pub struct Chain<F> {
    pub length: usize,
    pub start: Option<F>,
}

fn step<F: Field>(x: F) -> F {
    (x + F::from(3)) * (x.double() + F::ONE)
}

impl<F: Field> Chain<F> {
    pub fn end(&self) -> F {
        (0..self.length).fold(self.start.unwrap(), |x, _| step(x))
    }

    /// The leading 1, the public input, and the values before it.
    pub fn assignment(&self) -> Vec<F> {
        let values = std::iter::successors(self.start, |&x| Some(step(x))).take(self.length);
        [F::ONE, self.end()].into_iter().chain(values).collect()
    }
}

impl<F: Field> ConstraintSynthesizer<F> for Chain<F> {
    fn generate_constraints(self, cs: ConstraintSystemRef<F>) -> Result<(), SynthesisError> {
        let mut value = self.start.ok_or(SynthesisError::AssignmentMissing);
        let mut x = cs.new_witness_variable(|| value)?;
        for i in 1..=self.length {
            value = value.map(step);
            let next = match i == self.length {
                true => cs.new_input_variable(|| value)?,
                false => cs.new_witness_variable(|| value)?,
            };
            // A named combination, which `finalize` has to inline.
            let left = cs.new_lc(|| lc!() + x + (F::from(3), Variable::One))?;
            let right = || lc!() + (F::from(2), x) + Variable::One;
            cs.enforce_r1cs_constraint(|| left.into(), right, || next.into())?;
            x = next;
        }
        Ok(())
    }
}
