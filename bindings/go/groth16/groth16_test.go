package groth16_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"math/big"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend"
	gnark "github.com/consensys/gnark/backend/groth16"
	bn254groth16 "github.com/consensys/gnark/backend/groth16/bn254"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/constraint/solver"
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
	step      int // changes the constraints, and not their shape
	committed bool
}

func (c *circuit) Define(api frontend.API) error {
	api.AssertIsEqual(api.Mul(c.Root, c.Root, c.Root), c.Cube)
	x := c.Root
	for i := range c.rounds {
		x = api.Mul(api.Add(x, i+c.step), api.Sub(x, c.Cube))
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
			prover := Must(groth16.NewProver(ctx, engine, s.r1cs, s.pk, s.vk))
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
		prover := Must(groth16.NewProver(ctx, engine, s.r1cs, s.pk, s.vk))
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

func TestAnInvalidProofIsReturnedOnlyOnRequest(t *testing.T) {
	On(t, wmsm.CPU, func(t *testing.T, ctx context.Context, engine *wmsm.Engine) {
		for _, committed := range []bool{false, true} {
			s := setUp(ecc.BN254, circuit{rounds: 5, step: 1, committed: committed})
			alike := setUp(ecc.BN254, circuit{rounds: 5, step: 2, committed: committed})

			prover := Must(groth16.NewProver(ctx, engine, s.r1cs, alike.pk, alike.vk))
			if proof, err := prover.Prove(ctx, s.witness(3, 27)); proof != nil || !errors.Is(err, wmsm.ErrWitness) {
				t.Errorf("committed: %v: another circuit's keys gave %v", committed, err)
			}
			for _, keys := range []setup{s, alike} {
				prover = Must(groth16.NewUnverifiedProver(ctx, engine, s.r1cs, keys.pk))
				if err := keys.verify(Must(prover.Prove(ctx, s.witness(3, 27))), 27); (err == nil) != (keys == s) {
					t.Errorf("committed: %v: %v", committed, err)
				}
			}
		}
	})
}

func TestTheProofOfKnowledgeIsVerified(t *testing.T) {
	ctx, engine := t.Context(), Engine(t, wmsm.Options{Device: wmsm.CPU})
	s := setUp(ecc.BN254, circuit{rounds: 5, committed: true})
	damaged := &s.pk.(*bn254groth16.ProvingKey).CommitmentKeys[0].BasisExpSigma[0]
	damaged.Neg(damaged)
	prover := Must(groth16.NewProver(ctx, engine, s.r1cs, s.pk, s.vk))
	if _, err := prover.Prove(ctx, s.witness(3, 27)); !errors.Is(err, wmsm.ErrWitness) {
		t.Error(err)
	}
}

type equal struct{ Left, Right frontend.Variable }

func (c *equal) Define(api frontend.API) error {
	api.AssertIsEqual(c.Left, c.Right)
	return nil
}

type idle struct {
	Used, Unused frontend.Variable `gnark:",public"`
}

func (c *idle) Define(api frontend.API) error {
	api.AssertIsBoolean(c.Used)
	api.AssertIsBoolean(api.Mul(c.Used, c.Used))
	return nil
}

// One has a single constraint and no public input. The other has no secret input, and a point at
// infinity in its verifying key.
func TestTheSmallestCircuitsWithKeysFromFiles(t *testing.T) {
	ctx, engine, field := t.Context(), Engine(t, wmsm.Options{Device: wmsm.CPU}), ecc.BN254.ScalarField()
	for _, c := range [][2]frontend.Circuit{{new(equal), &equal{1, 1}}, {new(idle), &idle{1, 5}}} {
		compiled := Must(frontend.Compile(field, r1cs.NewBuilder, c[0], frontend.IgnoreUnconstrainedInputs()))
		pk, vk, err := gnark.Setup(compiled)
		var file bytes.Buffer
		Must(Must(pk, err).WriteTo(&file))
		Must(vk.WriteTo(&file))
		pk, vk = gnark.NewProvingKey(ecc.BN254), gnark.NewVerifyingKey(ecc.BN254)
		Must(pk.ReadFrom(&file))
		Must(vk.ReadFrom(&file))

		full := Must(frontend.NewWitness(c[1], field))
		proof := Must(Must(groth16.NewProver(ctx, engine, compiled, pk, vk)).Prove(ctx, full))
		if err := gnark.Verify(proof, vk, Must(full.Public())); err != nil {
			t.Errorf("%T: %v", c[0], err)
		}
	}
}

func TestBadInputIsAnError(t *testing.T) {
	ctx, engine := t.Context(), Engine(t, wmsm.Options{Device: wmsm.CPU})
	s, larger, other := setUp(ecc.BN254, circuit{}), setUp(ecc.BN254, circuit{rounds: 9}), setUp(ecc.BLS12_381, circuit{})
	plonk := Must(frontend.Compile(ecc.BN254.ScalarField(), scs.NewBuilder, new(circuit)))
	cut := *s.vk.(*bn254groth16.VerifyingKey)
	cut.G1.K = cut.G1.K[:1]
	prover := Must(groth16.NewProver(ctx, engine, s.r1cs, s.pk, s.vk))
	load := func(circuit constraint.ConstraintSystem, pk gnark.ProvingKey, vk gnark.VerifyingKey) error {
		return second(groth16.NewProver(ctx, engine, circuit, pk, vk))
	}
	for i, c := range []struct {
		err, kind error
		words     string
	}{
		{load(s.r1cs, larger.pk, larger.vk), wmsm.ErrArgument, "not for this circuit"},
		{load(larger.r1cs, s.pk, s.vk), wmsm.ErrArgument, "not for this circuit"},
		{load(s.r1cs, gnark.NewProvingKey(ecc.BN254), s.vk), wmsm.ErrArgument, "not for this circuit"},
		{load(s.r1cs, s.pk, &cut), wmsm.ErrArgument, "verifying key is not for this circuit"},
		{load(s.r1cs, s.pk, larger.vk), wmsm.ErrArgument, "different setups"},
		{load(s.r1cs, s.pk, nil), wmsm.ErrArgument, "NewUnverifiedProver"},
		{load(s.r1cs, s.pk, (*bn254groth16.VerifyingKey)(nil)), wmsm.ErrArgument, "nil"},
		{load(s.r1cs, s.pk, other.vk), wmsm.ErrArgument, "BN254"},
		{load(s.r1cs, other.pk, other.vk), wmsm.ErrArgument, "BN254"},
		{load(s.r1cs, gnark.NewProvingKey(ecc.BW6_761), s.vk), wmsm.ErrArgument, "BN254"},
		{load(nil, nil, s.vk), wmsm.ErrArgument, "nil"},
		{load(plonk, s.pk, s.vk), wmsm.ErrArgument, "r1cs.NewBuilder"},
		{second(prover.Prove(ctx, other.witness(3, 27))), wmsm.ErrArgument, "another curve"},
		{second(prover.Prove(ctx, nil)), wmsm.ErrArgument, "nil"},
		{second(prover.Prove(ctx, s.witness(3, 28))), wmsm.ErrWitness, "not satisfied"},
		{second(prover.Prove(ctx, Must(s.witness(3, 27).Public()))), wmsm.ErrWitness, "witness size"},
	} {
		if !errors.Is(c.err, c.kind) || !strings.Contains(c.err.Error(), c.words) {
			t.Errorf("case %d: %v", i, c.err)
		}
	}
}

// inSolver runs a function in the middle of the solver, before the first commitment's sums.
func inSolver(run func()) backend.ProverOption {
	var once sync.Once
	for _, hint := range solver.GetRegisteredHints() {
		if strings.HasSuffix(solver.GetHintName(hint), ".Randomize") {
			return backend.WithSolverOptions(solver.OverrideHint(solver.GetHintID(hint),
				func(field *big.Int, inputs, outputs []*big.Int) error {
					once.Do(run)
					return hint(field, inputs, outputs)
				}))
		}
	}
	panic("gnark has no hint that masks a commitment")
}

func TestCancellingAndClosingKeepTheirErrors(t *testing.T) {
	s := setUp(ecc.BN254, circuit{rounds: 5, committed: true})
	prover := Must(groth16.NewProver(t.Context(), Engine(t, wmsm.Options{Device: wmsm.CPU}), s.r1cs, s.pk, s.vk))
	expect := func(when string, expected error, ctx context.Context, options ...backend.ProverOption) {
		if _, err := prover.Prove(ctx, s.witness(3, 27), options...); err != expected {
			t.Errorf("%s: %v", when, err)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	expect("cancelled in the solver", context.Canceled, ctx, inSolver(cancel))
	expect("cancelled before", context.Canceled, ctx)
	expect("undisturbed", nil, t.Context(), inSolver(func() {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		expect("cancelled behind another's solver", context.DeadlineExceeded, ctx)
	}))
	expect("closed in the solver", wmsm.ErrClosed, t.Context(), inSolver(func() { prover.Close() }))
	expect("closed before", wmsm.ErrClosed, t.Context(), inSolver(func() { t.Error("the solver ran in vain") }))
}
