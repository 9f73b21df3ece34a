// Package curves maps gnark-crypto's types to the library's groups.
package curves

import (
	"slices"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	bls12377fr "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bls12381 "github.com/consensys/gnark-crypto/ecc/bls12-381"
	bls12381fr "github.com/consensys/gnark-crypto/ecc/bls12-381/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	bn254fr "github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/grumpkin"
	grumpkinfr "github.com/consensys/gnark-crypto/ecc/grumpkin/fr"

	"wmsm/internal/native"
)

// Point is an affine point of a group that both libraries have.
type Point interface {
	bn254.G1Affine | bn254.G2Affine | bls12381.G1Affine | bls12381.G2Affine |
		bls12377.G1Affine | bls12377.G2Affine | grumpkin.G1Affine
}

// Scalar is an element of the scalar field of such a group.
type Scalar interface {
	bn254fr.Element | bls12381fr.Element | bls12377fr.Element | grumpkinfr.Element
}

// Of gives the group of a Point, or the first group over a Scalar.
func Of[T Point | Scalar]() native.Curve {
	switch any((*T)(nil)).(type) {
	case *bn254.G1Affine, *bn254fr.Element:
		return native.BN254
	case *bn254.G2Affine:
		return native.BN254G2
	case *bls12381.G1Affine, *bls12381fr.Element:
		return native.BLS12381
	case *bls12381.G2Affine:
		return native.BLS12381G2
	case *bls12377.G1Affine, *bls12377fr.Element:
		return native.BLS12377
	case *bls12377.G2Affine:
		return native.BLS12377G2
	default:
		return native.Grumpkin
	}
}

// InMemory gives the encoding in which a slice of T lies in memory.
func InMemory[T Point | Scalar]() (native.Encoding, error) {
	return native.Preset(native.InMemory, Of[T]())
}

// Plain gives a scalar as a little-endian integer, and nil for nil.
func Plain[S Scalar](scalar *S) []byte {
	if scalar == nil {
		return nil
	}
	bytes := any(scalar).(interface{ Marshal() []byte }).Marshal()
	slices.Reverse(bytes)
	return bytes
}
