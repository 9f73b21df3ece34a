package groth16

// The library verifies the proofs of a circuit without commitments, and proves again on the CPU if
// the GPU's fails. Its equation has no term for a commitment, and it knows no proof of knowledge, so
// gnark verifies the others.

import (
	"fmt"

	"github.com/consensys/gnark/backend"
	gnark "github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/backend/witness"

	"wmsm"
	"wmsm/internal/native"
)

// verifier is gnark's VerifyingKey on any curve.
type verifier[G1, G2 wmsm.Point] struct {
	whole              gnark.VerifyingKey
	alpha              G1
	beta, gamma, delta G2
	ic                 []G1 // for the constant 1, each public wire, and each commitment's challenge
	commitments        int
}

// arrangeVerifying either adds the verifier's points to parts, or returns the key for verifyWithGnark.
func (k *key[G1, G2, S]) arrangeVerifying(parts *native.KeyParts) (gnark.VerifyingKey, error) {
	v := k.verifier
	switch {
	case v == nil:
		return nil, nil
	case v.alpha != k.alpha || v.beta != k.beta2 || v.delta != k.delta2:
		return nil, native.BadArgument("the verifying key and the proving key are from different setups")
	case v.commitments != len(k.commitments) || len(v.ic) != 1+int(parts.PublicCount)+v.commitments:
		return nil, native.BadArgument("the verifying key is not for this circuit of %d public inputs and %d commitments",
			parts.PublicCount, len(k.commitments))
	case v.commitments > 0:
		return v.whole, nil
	}
	parts.Gamma, parts.IC = native.BytesOf(&v.gamma), native.Bytes(v.ic)
	return nil, nil
}

func verifyWithGnark(proof gnark.Proof, key gnark.VerifyingKey, fullWitness witness.Witness,
	config backend.ProverConfig) error {
	public, err := fullWitness.Public()
	if err == nil {
		err = gnark.Verify(proof, key, public, backend.WithVerifierHashToFieldFunction(config.HashToFieldFn))
	}
	if err != nil {
		return fmt.Errorf("%w: the keys are damaged or another circuit's, or the GPU is faulty: %w", wmsm.ErrWitness, err)
	}
	return nil
}
