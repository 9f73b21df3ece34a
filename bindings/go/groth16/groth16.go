// Package groth16 proves with gnark's Groth16 keys, on BN254 and BLS12-381. gnark solves
// the circuit, and wmsm computes the proof and verifies it before it is returned.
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

// NewProver takes a circuit with the two keys from its setup. It copies the proving key, and keeps
// the circuit and the verifying key, which must not change afterwards.
func NewProver(ctx context.Context, engine *wmsm.Engine, circuit constraint.ConstraintSystem,
	provingKey gnark.ProvingKey, verifyingKey gnark.VerifyingKey) (*Prover, error) {
	if verifyingKey == nil {
		return nil, native.BadArgument("the verifying key is nil; only NewUnverifiedProver needs none")
	}
	return newProver(ctx, engine, circuit, provingKey, verifyingKey)
}

// NewUnverifiedProver is NewProver for a caller that verifies each proof itself. The key of another
// circuit of the same shape, or a faulty GPU, gives an invalid proof and no error.
func NewUnverifiedProver(ctx context.Context, engine *wmsm.Engine, circuit constraint.ConstraintSystem,
	provingKey gnark.ProvingKey) (*Prover, error) {
	return newProver(ctx, engine, circuit, provingKey, nil)
}

func newProver(ctx context.Context, engine *wmsm.Engine, circuit constraint.ConstraintSystem,
	provingKey gnark.ProvingKey, verifyingKey gnark.VerifyingKey) (*Prover, error) {
	if engine == nil {
		return nil, wmsm.ErrClosed
	}
	prover := new(Prover)
	if err := prover.loadOnItsCurve(ctx, engine, circuit, provingKey, verifyingKey); err != nil {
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

// Prove is gnark's Prove, with its options. A false statement, or a proof that does not verify, gives
// wmsm.ErrWitness. Several goroutines may call it at once. gnark's solver cannot be cancelled, so a
// call that is cancelled while its own solver runs returns when that has finished.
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
