package wmsm_test

import (
	"math/big"
	"math/rand/v2"

	"wmsm"
)

type scalar[S wmsm.Scalar] interface {
	*S
	SetBytes([]byte) *S
	SetInt64(int64) *S
	Marshal() []byte
}

type point[P wmsm.Point, S wmsm.Scalar] interface {
	wmsm.Group[P, S]
	ScalarMultiplicationBase(*big.Int) *P
	Add(*P, *P) *P
	Neg(*P) *P
}

func seeded(seed byte) *rand.ChaCha8 { return rand.NewChaCha8([32]byte{seed}) }

// Three in four are uniform, and the rest are -1, 0, 1 or 2.
func drawScalars[S wmsm.Scalar, PS scalar[S]](random *rand.ChaCha8, count int) []S {
	scalars := make([]S, count)
	for i := range scalars {
		var bytes [40]byte
		random.Read(bytes[:])
		if PS(&scalars[i]).SetBytes(bytes[:]); bytes[0] < 64 {
			PS(&scalars[i]).SetInt64(int64(bytes[1]%4) - 1)
		}
	}
	return scalars
}

// Among them are infinity, equal neighbours and opposite ones.
func drawPoints[P wmsm.Point, S wmsm.Scalar, PP point[P, S]](random *rand.ChaCha8, count int) []P {
	var step, last P
	PP(&step).ScalarMultiplicationBase(new(big.Int).SetUint64(random.Uint64()))
	points := make([]P, count)
	for i := range points {
		switch random.Uint64() % 12 {
		case 0:
		case 1:
			points[i] = last
		case 2:
			PP(&points[i]).Neg(&last)
		default:
			points[i] = *PP(&last).Add(&last, &step)
		}
	}
	return points
}
