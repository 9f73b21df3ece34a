package wmsm_test

import (
	"context"
	"slices"
	"testing"

	bls12377fft "github.com/consensys/gnark-crypto/ecc/bls12-377/fr/fft"
	bls12381fft "github.com/consensys/gnark-crypto/ecc/bls12-381/fr/fft"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/fft"

	"wmsm"
	. "wmsm/internal/testenv"
)

type domain[S wmsm.Scalar, Decimation, Option any] interface {
	FFT([]S, Decimation, ...Option)
	FFTInverse([]S, Decimation, ...Option)
}

func transformsAgree[S wmsm.Scalar, Decimation, Option, DomainOption any, D domain[S, Decimation, Option], PS scalar[S]](
	newDomain func(uint64, ...DomainOption) D, dif, dit Decimation, onCoset Option, shift S,
) func(*testing.T, context.Context, *wmsm.Engine) {
	return func(t *testing.T, ctx context.Context, engine *wmsm.Engine) {
		random := seeded(7)
		for _, count := range []int{1, 2, 4, 32, 2048} {
			domain := newDomain(uint64(count))
			for variant := range 8 {
				transform := wmsm.Transform[S]{Inverse: variant&1 != 0, InputReversed: variant&2 != 0, OutputReversed: variant&2 == 0}
				gnark, decimation, options := domain.FFT, dif, []Option{}
				if transform.Inverse {
					gnark = domain.FFTInverse
				}
				if transform.InputReversed {
					decimation = dit
				}
				if variant&4 != 0 {
					transform.Coset, options = &shift, []Option{onCoset}
				}
				values := drawScalars[S, PS](random, count)
				expected := slices.Clone(values)
				gnark(expected, decimation, options...)
				if err := wmsm.NTT(ctx, engine, values, transform); err != nil || !slices.Equal(values, expected) {
					t.Errorf("%d values, %+v: they differ, or %v", count, transform, err)
				}
			}
		}
	}
}

func TestTransformsAgreeWithGnarkCrypto(t *testing.T) {
	bn254 := transformsAgree(fft.NewDomain, fft.DIF, fft.DIT, fft.OnCoset(), fft.GeneratorFullMultiplicativeGroup())
	On(t, wmsm.GPU, bn254)
	On(t, wmsm.CPU, bn254)
	On(t, wmsm.CPU, transformsAgree(bls12381fft.NewDomain, bls12381fft.DIF, bls12381fft.DIT, bls12381fft.OnCoset(),
		bls12381fft.GeneratorFullMultiplicativeGroup()))
	On(t, wmsm.CPU, transformsAgree(bls12377fft.NewDomain, bls12377fft.DIF, bls12377fft.DIT, bls12377fft.OnCoset(),
		bls12377fft.GeneratorFullMultiplicativeGroup()))
}

func TestAnotherRootIsHonoured(t *testing.T) {
	On(t, wmsm.CPU, func(t *testing.T, ctx context.Context, engine *wmsm.Engine) {
		domain, values := fft.NewDomain(16), drawScalars[fr.Element](seeded(8), 16)
		expected := slices.Clone(values)
		domain.FFT(expected, fft.DIF)
		fft.BitReverse(expected)
		slices.Reverse(expected[1:])
		err := wmsm.NTT(ctx, engine, values, wmsm.Transform[fr.Element]{Root: &domain.GeneratorInv})
		if err != nil || !slices.Equal(values, expected) {
			t.Errorf("they differ, or %v", err)
		}
	})
}
