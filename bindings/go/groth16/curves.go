package groth16

import (
	"context"

	bls12381 "github.com/consensys/gnark-crypto/ecc/bls12-381"
	bls12381fr "github.com/consensys/gnark-crypto/ecc/bls12-381/fr"
	bls12381hash "github.com/consensys/gnark-crypto/ecc/bls12-381/fr/hash_to_field"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	bn254fr "github.com/consensys/gnark-crypto/ecc/bn254/fr"
	bn254hash "github.com/consensys/gnark-crypto/ecc/bn254/fr/hash_to_field"
	gnark "github.com/consensys/gnark/backend/groth16"
	bls12381groth16 "github.com/consensys/gnark/backend/groth16/bls12-381"
	bn254groth16 "github.com/consensys/gnark/backend/groth16/bn254"
	"github.com/consensys/gnark/constraint"
	bls12381cs "github.com/consensys/gnark/constraint/bls12-381"
	bn254cs "github.com/consensys/gnark/constraint/bn254"

	"wmsm"
	"wmsm/internal/native"
)

// loadOnItsCurve copies gnark's keys into our generic ones. gnark has separate types for each curve, and
// Go's generics cannot reach their fields, so each curve needs a case of its own.
func (p *Prover) loadOnItsCurve(ctx context.Context, engine *wmsm.Engine,
	circuit constraint.ConstraintSystem, provingKey gnark.ProvingKey, verifyingKey gnark.VerifyingKey) (err error) {
	switch pk := provingKey.(type) {
	case *bn254groth16.ProvingKey:
		r1cs, _ := circuit.(*bn254cs.R1CS)
		vk, _ := verifyingKey.(*bn254groth16.VerifyingKey)
		if r1cs == nil || pk == nil || vk == nil && verifyingKey != nil {
			break
		}
		k := key[bn254.G1Affine, bn254.G2Affine, bn254fr.Element]{
			alpha: pk.G1.Alpha, beta1: pk.G1.Beta, delta1: pk.G1.Delta, beta2: pk.G2.Beta, delta2: pk.G2.Delta,
			a: pk.G1.A, b1: pk.G1.B, b2: pk.G2.B, k: pk.G1.K, z: pk.G1.Z,
			infiniteA: pk.InfinityA, infiniteB: pk.InfinityB,
			domainSize: pk.Domain.Cardinality, root: pk.Domain.Generator,
		}
		for _, pedersen := range pk.CommitmentKeys {
			k.commitments = append(k.commitments, pedersen)
		}
		if vk != nil {
			k.verifier = &verifier[bn254.G1Affine, bn254.G2Affine]{
				whole: vk, alpha: vk.G1.Alpha, beta: vk.G2.Beta, gamma: vk.G2.Gamma, delta: vk.G2.Delta,
				ic: vk.G1.K, commitments: len(vk.CommitmentKeys),
			}
		}
		p.onCurve, err = load(ctx, engine, &r1cs.System, r1cs.Coefficients, k, onCurve[bn254.G1Affine, bn254.G2Affine, bn254fr.Element]{
			solve: r1cs.Solve, newHash: bn254hash.New, hashToField: bn254fr.Hash,
			wires: func(solution any) []bn254fr.Element { return solution.(*bn254cs.R1CSSolution).W },
			proof: func(a, c, knowledge bn254.G1Affine, b bn254.G2Affine, commitments []bn254.G1Affine) gnark.Proof {
				return &bn254groth16.Proof{Ar: a, Bs: b, Krs: c, Commitments: commitments, CommitmentPok: knowledge}
			},
		})
		return err
	case *bls12381groth16.ProvingKey:
		r1cs, _ := circuit.(*bls12381cs.R1CS)
		vk, _ := verifyingKey.(*bls12381groth16.VerifyingKey)
		if r1cs == nil || pk == nil || vk == nil && verifyingKey != nil {
			break
		}
		k := key[bls12381.G1Affine, bls12381.G2Affine, bls12381fr.Element]{
			alpha: pk.G1.Alpha, beta1: pk.G1.Beta, delta1: pk.G1.Delta, beta2: pk.G2.Beta, delta2: pk.G2.Delta,
			a: pk.G1.A, b1: pk.G1.B, b2: pk.G2.B, k: pk.G1.K, z: pk.G1.Z,
			infiniteA: pk.InfinityA, infiniteB: pk.InfinityB,
			domainSize: pk.Domain.Cardinality, root: pk.Domain.Generator,
		}
		for _, pedersen := range pk.CommitmentKeys {
			k.commitments = append(k.commitments, pedersen)
		}
		if vk != nil {
			k.verifier = &verifier[bls12381.G1Affine, bls12381.G2Affine]{
				whole: vk, alpha: vk.G1.Alpha, beta: vk.G2.Beta, gamma: vk.G2.Gamma, delta: vk.G2.Delta,
				ic: vk.G1.K, commitments: len(vk.CommitmentKeys),
			}
		}
		p.onCurve, err = load(ctx, engine, &r1cs.System, r1cs.Coefficients, k, onCurve[bls12381.G1Affine, bls12381.G2Affine, bls12381fr.Element]{
			solve: r1cs.Solve, newHash: bls12381hash.New, hashToField: bls12381fr.Hash,
			wires: func(solution any) []bls12381fr.Element { return solution.(*bls12381cs.R1CSSolution).W },
			proof: func(a, c, knowledge bls12381.G1Affine, b bls12381.G2Affine, commitments []bls12381.G1Affine) gnark.Proof {
				return &bls12381groth16.Proof{Ar: a, Bs: b, Krs: c, Commitments: commitments, CommitmentPok: knowledge}
			},
		})
		return err
	}
	return native.BadArgument("the circuit and its keys must all be on BN254, or all on BLS12-381, and not nil")
}
