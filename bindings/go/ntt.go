package wmsm

import (
	"context"

	"wmsm/internal/curves"
	"wmsm/internal/native"
)

// Transform describes an NTT. The zero value takes n coefficients to the values at 1, w ... w^(n-1),
// where w is the Generator of gnark-crypto's fft.NewDomain(n).
type Transform[S Scalar] struct {
	Inverse        bool // from values to coefficients
	Root           *S   // another primitive n-th root of unity than w
	Coset          *S   // the values are at Coset * w^k; fft.OnCoset uses Domain.FrMultiplicativeGen
	InputReversed  bool // the input is in bit-reversed order, as for fft.DIT
	OutputReversed bool // the output is, as for fft.DIF
}

// NTT transforms values in place. Their number is a power of two. After a failure or a
// cancellation they may be partly overwritten.
func NTT[S Scalar](ctx context.Context, engine *Engine, values []S, transform Transform[S]) error {
	encoding, err := curves.InMemory[S]()
	if err != nil {
		return err
	}
	report, err := engine.native().NTT(ctx, native.Transform{
		Encoding:       encoding,
		Values:         native.Bytes(values),
		Inverse:        transform.Inverse,
		InputReversed:  transform.InputReversed,
		OutputReversed: transform.OutputReversed,
		Root:           curves.Plain(transform.Root),
		Coset:          curves.Plain(transform.Coset),
	})
	return native.Announce(ctx, report, err)
}
