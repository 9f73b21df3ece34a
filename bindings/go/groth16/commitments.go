package groth16

// A circuit may commit to some of its wires and use the hash of that commitment as a challenge, as
// gnark's range checks and emulated fields do. The solver asks for each challenge through a hint.
// The hashes here must be those of gnark's verifier.

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"sync"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend/cs"

	"wmsm"
	"wmsm/internal/native"
)

const foldingDomain = "G16-BSB22"

type commitment[G1 wmsm.Point, S wmsm.Scalar] struct {
	constraint.Groth16Commitment
	bases *wmsm.Bases[G1, S] // those of the commitment, then those of its proof of knowledge
}

func loadCommitment[G1 wmsm.Point, S wmsm.Scalar, PG1 point[G1, S]](ctx context.Context, engine *wmsm.Engine,
	wires constraint.Groth16Commitment, basis, knowledge []G1) (c commitment[G1, S], err error) {
	if count := len(wires.PrivateCommitted); len(basis) != count || len(knowledge) != count {
		return c, native.BadArgument("the key commits to %d wires and the circuit to %d", len(basis), count)
	}
	c.Groth16Commitment = wires
	c.bases, err = wmsm.LoadBases[G1, S, PG1](ctx, engine, slices.Concat(basis, knowledge))
	return c, err
}

// solveAndCommit returns every wire, the commitments, and one proof of knowledge for them all.
func (p *prover[G1, G2, S, PG1, PS]) solveAndCommit(ctx context.Context, fullWitness witness.Witness,
	config backend.ProverConfig) (wires []S, commitments []G1, folded G1, err error) {
	hash := config.HashToFieldFn
	if hash == nil {
		hash = p.newHash([]byte(constraint.CommitmentDst))
	}
	commitments, knowledge := make([]G1, len(p.commitments)), make([]G1, len(p.commitments))
	unreported := wmsm.WithReports(ctx, nil)
	var hashing sync.Mutex // the solver runs hints side by side
	// The solver keeps only the text of a hint's error, and callers need its kind.
	failures := make([]error, len(p.commitments))

	// The inputs are the commitment's number, the public wires that it hashes, and the private ones.
	challenge := func(_ *big.Int, inputs, outputs []*big.Int) error {
		i := inputs[0].Int64()
		public := inputs[1:][:len(p.commitments[i].PublicAndCommitmentCommitted)]
		private := make([]S, len(inputs)-1-len(public))
		defer clear(private)
		for j, input := range inputs[1+len(public):] {
			PS(&private[j]).SetBigInt(input)
		}
		sums, err := p.commitments[i].bases.MultiExpBatch(unreported,
			[]wmsm.Terms[S]{{Scalars: private}, {Offset: len(private), Scalars: private}})
		if err != nil {
			failures[i] = err
			return err
		}
		commitments[i], knowledge[i] = sums[0], sums[1]

		hashing.Lock()
		defer hashing.Unlock()
		defer hash.Reset()
		hash.Write(constraint.SerializeCommitment(PG1(&sums[0]).Marshal(), public, native.ScalarBytes))
		digest := hash.Sum(nil)
		var reduced S
		PS(&reduced).SetBytes(digest[:min(len(digest), native.ScalarBytes)])
		PS(&reduced).BigInt(outputs[0])
		return nil
	}
	hint := solver.OverrideHint(solver.GetHintID(cs.Bsb22CommitmentComputePlaceholder), challenge)
	wires, err = p.solveAlone(ctx, fullWitness, append(slices.Clip(config.SolverOpts), hint))
	if err != nil {
		return nil, nil, folded, cmp.Or(append(failures, err)...)
	}

	var challenges []byte
	for _, commitment := range p.commitments {
		challenges = append(challenges, PS(&wires[commitment.CommitmentIndex]).Marshal()...)
	}
	weight, err := p.hashToField(challenges, []byte(foldingDomain), 1)
	if err == nil && len(knowledge) > 0 {
		_, err = PG1(&folded).Fold(knowledge, weight[0], ecc.MultiExpConfig{NbTasks: 1})
	}
	return wires, commitments, folded, err
}
