package groth16

import (
	"math/bits"

	"github.com/consensys/gnark/constraint"

	"wmsm"
	"wmsm/internal/curves"
	"wmsm/internal/native"
)

// key is gnark's ProvingKey on any curve.
type key[G1, G2 wmsm.Point, S wmsm.Scalar] struct {
	alpha, beta1, delta1 G1
	beta2, delta2        G2
	a, b1                []G1 // without the points at infinity
	b2                   []G2
	infiniteA, infiniteB []bool // by wire
	k                    []G1   // for the private wires that no commitment covers
	z                    []G1   // tau^i (tau^n - 1) / delta for i < n - 1, in bit-reversed order
	domainSize           uint64
	root                 S
	commitments          []struct{ Basis, BasisExpSigma []G1 }
	verifier             *verifier[G1, G2] // nil if the caller has opted out
}

// parts lays the key out as the library takes it: with a point for every wire, in order.
func (k *key[G1, G2, S]) parts(circuit *constraint.System, coefficients []S) (parts native.KeyParts, err error) {
	public := circuit.GetNbPublicVariables()
	wires := public + circuit.GetNbSecretVariables() + circuit.GetNbInternalVariables()
	commitments, isR1CS := circuit.CommitmentInfo.(constraint.Groth16Commitments)
	if !isR1CS || public == 0 {
		return parts, native.BadArgument("the circuit was not compiled with r1cs.NewBuilder")
	}
	committed := make([]bool, wires)
	for _, commitment := range commitments {
		committed[commitment.CommitmentIndex] = true
		for _, wire := range commitment.PrivateCommitted {
			committed[wire] = true
		}
	}

	a, b1, b2 := spread(k.a, k.infiniteA), spread(k.b1, k.infiniteB), spread(k.b2, k.infiniteB)
	c := spread(k.k, committed[public:])
	if len(a) != wires || len(b1) != wires || len(b2) != wires || c == nil ||
		len(k.commitments) != len(commitments) || bits.OnesCount64(k.domainSize) != 1 ||
		k.domainSize != uint64(len(k.z))+1 || k.domainSize < uint64(circuit.GetNbConstraints()) {
		return parts, native.BadArgument("the key is not for this circuit of %d wires and %d constraints",
			wires, circuit.GetNbConstraints())
	}
	h := make([]G1, len(k.z))
	for i := range h {
		h[i] = k.z[bits.Reverse64(uint64(i))>>(64-bits.TrailingZeros64(k.domainSize))]
	}

	parts = native.KeyParts{
		SignalCount: uint64(wires),
		PublicCount: uint64(public - 1), // gnark counts the constant 1
		DomainSize:  k.domainSize,
		Root:        curves.Plain(&k.root),
		Alpha:       native.BytesOf(&k.alpha),
		Beta1:       native.BytesOf(&k.beta1),
		Delta1:      native.BytesOf(&k.delta1),
		Beta2:       native.BytesOf(&k.beta2),
		Delta2:      native.BytesOf(&k.delta2),
		A:           native.Bytes(a),
		B1:          native.Bytes(b1),
		B2:          native.Bytes(b2),
		C:           native.Bytes(c),
		H:           native.Bytes(h),
	}
	rows := circuit.GetR1CIterator()
	for i, row := uint32(0), rows.Next(); row != nil; i, row = i+1, rows.Next() {
		addRow(&parts.MatrixA, i, row.L, coefficients)
		addRow(&parts.MatrixB, i, row.R, coefficients)
	}
	if parts.G1, err = curves.InMemory[G1](); err == nil {
		parts.G2, err = curves.InMemory[G2]()
	}
	return parts, err
}

// spread puts the points into the places that are not left out, and infinity into the others. It
// returns nil if their numbers differ.
func spread[P wmsm.Point](points []P, leftOut []bool) []P {
	all := make([]P, len(leftOut))
	for i := range all {
		if leftOut[i] {
			continue
		}
		if len(points) == 0 {
			return nil
		}
		all[i], points = points[0], points[1:]
	}
	if len(points) > 0 {
		return nil
	}
	return all
}

func addRow[S wmsm.Scalar](matrix *native.Matrix, row uint32, terms constraint.LinearExpression, coefficients []S) {
	for _, term := range terms {
		wire := term.VID
		if term.IsConstant() {
			wire = 0
		}
		matrix.Rows = append(matrix.Rows, row)
		matrix.Signals = append(matrix.Signals, wire)
		matrix.Coefficients = append(matrix.Coefficients, native.BytesOf(&coefficients[term.CID])...)
	}
}
