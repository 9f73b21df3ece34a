package groth16_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend"
	gnark "github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"
	"github.com/consensys/gnark/frontend/cs/scs"
	"github.com/consensys/gnark/std/lookup/logderivlookup"

	"wmsm"
	"wmsm/groth16"
	. "wmsm/internal/testenv"
)

// Cube is Root^3, after Rounds constraints of filling.
type circuit struct {
	Root      frontend.Variable
	Cube      frontend.Variable `gnark:",public"`
	rounds    int
	committed bool
}

func (c *circuit) Define(api frontend.API) error {
	api.AssertIsEqual(api.Mul(c.Root, c.Root, c.Root), c.Cube)
	x := c.Root
	for i := range c.rounds {
		x = api.Mul(api.Add(x, i), api.Sub(x, c.Cube))
	}
	if !c.committed {
		return nil
	}
	// Two commitments of its own, one over the other, and that of a lookup table.
	first := Must(api.(frontend.Committer).Commit(c.Root, c.Cube))
	api.AssertIsDifferent(Must(api.(frontend.Committer).Commit(first, x)), first)
	squares := logderivlookup.New(api)
	for i := range 16 {
		squares.Insert(i * i)
	}
	api.AssertIsEqual(squares.Lookup(c.Root)[0], api.Mul(c.Root, c.Root))
	return nil
}

type setup struct {
	curve ecc.ID
	r1cs  constraint.ConstraintSystem
	pk    gnark.ProvingKey
	vk    gnark.VerifyingKey
}

func setUp(curve ecc.ID, shape circuit) setup {
	s := setup{curve: curve, r1cs: Must(frontend.Compile(curve.ScalarField(), r1cs.NewBuilder, &shape))}
	var err error
	s.pk, s.vk, err = gnark.Setup(s.r1cs)
	return Must(s, err)
}

func (s setup) witness(root, cube int) witness.Witness {
	return Must(frontend.NewWitness(&circuit{Root: root, Cube: cube}, s.curve.ScalarField()))
}

func (s setup) verify(proof gnark.Proof, cube int, options ...backend.VerifierOption) error {
	return gnark.Verify(proof, s.vk, Must(s.witness(0, cube).Public()), options...)
}

func gnarkAcceptsProofs(curve ecc.ID) func(*testing.T, context.Context, *wmsm.Engine) {
	return func(t *testing.T, ctx context.Context, engine *wmsm.Engine) {
		// Three constraints in all, exactly 64, one more, and commitments.
		for _, shape := range []circuit{{}, {rounds: 61}, {rounds: 62}, {rounds: 5, committed: true}} {
			s := setUp(curve, shape)
			prover := Must(groth16.NewProver(ctx, engine, s.r1cs, s.pk))
			Must(0, prover.Prepare(ctx))
			var written [2]bytes.Buffer
			for i := range written {
				proof := Must(prover.Prove(ctx, s.witness(3, 27)))
				if err := s.verify(proof, 27); err != nil || s.verify(proof, 28) == nil {
					t.Errorf("%+v: %v, or it proves another cube", shape, err)
				}
				Must(proof.WriteTo(&written[i]))
			}
			if bytes.Equal(written[0].Bytes()[:32], written[1].Bytes()[:32]) {
				t.Error("the proofs are not blinded")
			}
			prover.Close()
		}
	}
}

func TestGnarkAcceptsProofs(t *testing.T) {
	for _, curve := range []ecc.ID{ecc.BN254, ecc.BLS12_381} {
		t.Run(curve.String(), func(t *testing.T) { On(t, wmsm.CPU, gnarkAcceptsProofs(curve)) })
	}
	On(t, wmsm.GPU, gnarkAcceptsProofs(ecc.BN254))
}

func TestGoroutinesShareAProverWithTheirOwnHash(t *testing.T) {
	On(t, wmsm.CPU, func(t *testing.T, ctx context.Context, engine *wmsm.Engine) {
		s := setUp(ecc.BN254, circuit{rounds: 5, committed: true})
		prover := Must(groth16.NewProver(ctx, engine, s.r1cs, s.pk))
		var group sync.WaitGroup
		for root := 2; root < 8; root++ {
			group.Add(1)
			go func() {
				defer group.Done()
				cube := root * root * root
				proof := Must(prover.Prove(ctx, s.witness(root, cube), backend.WithProverHashToFieldFunction(sha256.New())))
				if err := s.verify(proof, cube, backend.WithVerifierHashToFieldFunction(sha256.New())); err != nil {
					t.Error(err)
				}
			}()
		}
		group.Wait()
	})
}

func second[T any](_ T, err error) error { return err }

func TestBadInputIsAnError(t *testing.T) {
	ctx, engine := t.Context(), Engine(t, wmsm.Options{Device: wmsm.CPU})
	s, larger, other := setUp(ecc.BN254, circuit{}), setUp(ecc.BN254, circuit{rounds: 9}), setUp(ecc.BLS12_381, circuit{})
	plonk := Must(frontend.Compile(ecc.BN254.ScalarField(), scs.NewBuilder, new(circuit)))
	prover := Must(groth16.NewProver(ctx, engine, s.r1cs, s.pk))
	for i, err := range []error{
		second(groth16.NewProver(ctx, engine, s.r1cs, larger.pk)),
		second(groth16.NewProver(ctx, engine, larger.r1cs, s.pk)),
		second(groth16.NewProver(ctx, engine, s.r1cs, other.pk)),
		second(groth16.NewProver(ctx, engine, plonk, s.pk)),
		second(groth16.NewProver(ctx, engine, s.r1cs, gnark.NewProvingKey(ecc.BN254))),
		second(groth16.NewProver(ctx, engine, s.r1cs, gnark.NewProvingKey(ecc.BW6_761))),
		second(groth16.NewProver(ctx, engine, nil, nil)),
		second(prover.Prove(ctx, other.witness(3, 27))),
		second(prover.Prove(ctx, nil)),
	} {
		if !errors.Is(err, wmsm.ErrArgument) {
			t.Errorf("case %d: %v", i, err)
		}
	}
	if second(prover.Prove(ctx, s.witness(3, 28))) == nil {
		t.Error("a false statement has a proof")
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := prover.Prove(cancelled, s.witness(3, 27)); err != context.Canceled {
		t.Error(err)
	}
	prover.Close()
	if _, err := prover.Prove(ctx, s.witness(3, 27)); !errors.Is(err, wmsm.ErrClosed) {
		t.Error(err)
	}
}
