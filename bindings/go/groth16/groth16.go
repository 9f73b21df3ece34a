// Package groth16 proves with gnark's Groth16 keys, on BN254 and BLS12-381. gnark solves
// the circuit, wmsm computes the proof, and gnark's verifier accepts it.
package groth16

import (
	"context"

	"github.com/consensys/gnark/backend"
	gnark "github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"

	"wmsm"
	"wmsm/internal/native"
)

// Prover holds one circuit's key, on the device that proves with it.
type Prover struct {
	onCurve interface {
		prove(context.Context, witness.Witness, backend.ProverConfig) (gnark.Proof, error)
		prepare(context.Context) error
		close()
	}
}

// NewProver takes what gnark's Prove takes. It keeps the circuit, and its own copy of the key.
func NewProver(ctx context.Context, engine *wmsm.Engine, circuit constraint.ConstraintSystem,
	key gnark.ProvingKey) (*Prover, error) {
	if engine == nil {
		return nil, wmsm.ErrClosed
	}
	prover := new(Prover)
	if err := prover.loadOnItsCurve(ctx, engine, circuit, key); err != nil {
		return nil, err
	}
	return prover, nil
}

// Prepare compiles the kernels and uploads the key now. Under wmsm.Auto, proofs otherwise stay on
// the CPU until that has paid for itself.
func (p *Prover) Prepare(ctx context.Context) error {
	if p == nil || p.onCurve == nil {
		return wmsm.ErrClosed
	}
	return p.onCurve.prepare(ctx)
}

// Prove is gnark's Prove, with its options. Several goroutines may call it at once. gnark's solver
// cannot be cancelled, so a cancelled call returns when that has finished.
func (p *Prover) Prove(ctx context.Context, fullWitness witness.Witness,
	options ...backend.ProverOption) (gnark.Proof, error) {
	if p == nil || p.onCurve == nil {
		return nil, wmsm.ErrClosed
	}
	if fullWitness == nil {
		return nil, native.BadArgument("the witness is nil")
	}
	config, err := backend.NewProverConfig(options...)
	if err != nil {
		return nil, err
	}
	return p.onCurve.prove(ctx, fullWitness, config)
}

// Close frees the key.
func (p *Prover) Close() error {
	if p != nil && p.onCurve != nil {
		p.onCurve.close()
	}
	return nil
}
