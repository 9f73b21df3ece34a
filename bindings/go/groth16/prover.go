package groth16

import (
	"cmp"
	"context"
	"fmt"
	"hash"
	"math/big"
	"reflect"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend"
	gnark "github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/constraint/solver"

	"wmsm"
	"wmsm/internal/native"
)

// onCurve is what a proof needs of gnark's packages for one curve.
type onCurve[G1, G2 wmsm.Point, S wmsm.Scalar] struct {
	solve       func(witness.Witness, ...solver.Option) (any, error)
	wires       func(solution any) []S
	newHash     func(domain []byte) hash.Hash
	hashToField func(message, domain []byte, count int) ([]S, error)
	proof       func(a, c, knowledge G1, b G2, commitments []G1) gnark.Proof
}

// The methods that gnark-crypto's points and scalars have on every curve.
type (
	point[P wmsm.Point, S wmsm.Scalar] interface {
		wmsm.Group[P, S]
		Marshal() []byte
		Fold([]P, S, ecc.MultiExpConfig) (*P, error)
	}
	scalar[S wmsm.Scalar] interface {
		*S
		Marshal() []byte
		SetBytes([]byte) *S
		SetBigInt(*big.Int) *S
		BigInt(*big.Int) *big.Int
	}
)

type prover[G1, G2 wmsm.Point, S wmsm.Scalar, PG1 point[G1, S], PS scalar[S]] struct {
	onCurve[G1, G2, S]
	key         native.Key
	commitments []commitment[G1, S]
	forGnark    gnark.VerifyingKey // nil unless gnark is to verify each proof
	solving     chan struct{}      // full while a solver runs
}

func load[G1, G2 wmsm.Point, S wmsm.Scalar, PG1 point[G1, S], PS scalar[S]](ctx context.Context,
	engine *wmsm.Engine, circuit *constraint.System, coefficients []S, k key[G1, G2, S],
	curve onCurve[G1, G2, S]) (*prover[G1, G2, S, PG1, PS], error) {
	parts, err := k.parts(circuit, coefficients)
	if err != nil {
		return nil, err
	}
	p := &prover[G1, G2, S, PG1, PS]{onCurve: curve, solving: make(chan struct{}, 1)}
	if p.forGnark, err = k.arrangeVerifying(&parts); err != nil {
		return nil, err
	}
	if p.key, err = native.Engine(*engine).LoadKey(ctx, parts); err != nil {
		return nil, err
	}
	for i, wires := range circuit.CommitmentInfo.(constraint.Groth16Commitments) {
		pedersen := k.commitments[i]
		loaded, err := loadCommitment[G1, S, PG1](ctx, engine, wires, pedersen.Basis, pedersen.BasisExpSigma)
		if err != nil {
			p.close()
			return nil, err
		}
		p.commitments = append(p.commitments, loaded)
	}
	return p, nil
}

func (p *prover[G1, G2, S, PG1, PS]) prepare(ctx context.Context) error { return p.key.Prepare(ctx) }

func (p *prover[G1, G2, S, PG1, PS]) close() {
	p.key.Close()
	for _, commitment := range p.commitments {
		commitment.bases.Close()
	}
}

// gnark keeps the state of lookup tables in the circuit, so two solvers would disturb each other.
func (p *prover[G1, G2, S, PG1, PS]) solveAlone(ctx context.Context, fullWitness witness.Witness,
	options []solver.Option) ([]S, error) {
	select {
	case p.solving <- struct{}{}:
		defer func() { <-p.solving }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	solution, err := p.solve(fullWitness, options...)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", wmsm.ErrWitness, err)
	}
	return p.wires(solution), nil
}

func (p *prover[G1, G2, S, PG1, PS]) prove(ctx context.Context, fullWitness witness.Witness,
	config backend.ProverConfig) (gnark.Proof, error) {
	if err := cmp.Or(ctx.Err(), p.key.Usable()); err != nil { // before the solver, which takes long
		return nil, err
	}
	values := reflect.TypeOf(fullWitness.Vector())
	if values == nil || !values.ConvertibleTo(reflect.TypeFor[[]S]()) {
		return nil, native.BadArgument("the witness is for another curve than the key")
	}
	wires, commitments, knowledge, err := p.solveAndCommit(ctx, fullWitness, config)
	if err != nil {
		return nil, err
	}
	defer clear(wires)

	var a, c G1
	var b G2
	report, err := p.key.Prove(ctx, native.Bytes(wires), native.BytesOf(&a), native.BytesOf(&b), native.BytesOf(&c))
	proof := p.proof(a, c, knowledge, b, commitments)
	if err == nil && p.forGnark != nil {
		err = verifyWithGnark(proof, p.forGnark, fullWitness, config)
	}
	if err = native.Announce(ctx, report, err); err != nil {
		return nil, err
	}
	return proof, nil
}
