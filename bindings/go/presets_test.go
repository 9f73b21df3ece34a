package wmsm_test

import (
	"bytes"
	"context"
	"math/big"
	"reflect"
	"slices"
	"testing"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	bls12377fr "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	edwards "github.com/consensys/gnark-crypto/ecc/bls12-377/twistededwards"
	bls12381 "github.com/consensys/gnark-crypto/ecc/bls12-381"
	bls12381fr "github.com/consensys/gnark-crypto/ecc/bls12-381/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/grumpkin"
	grumpkinfr "github.com/consensys/gnark-crypto/ecc/grumpkin/fr"

	"wmsm"
	"wmsm/internal/curves"
	"wmsm/internal/native"
	. "wmsm/internal/testenv"
)

// The methods Bytes and RawBytes return arrays of a size that depends on the group.
func serialize(method string, point any) []byte {
	array := reflect.ValueOf(point).MethodByName(method).Call(nil)[0]
	bytes := make([]byte, array.Len())
	reflect.Copy(reflect.ValueOf(bytes), array)
	return bytes
}

// In one preset, the library must read the points and the scalars, and write their sum.
func expectBytes(t *testing.T, preset string, curve native.Curve, points, scalars, expected []byte) {
	engine := Must(native.NewEngine(native.Options{Device: native.CPU}))
	defer engine.Close()
	encoding := Must(native.Preset(preset, curve))
	bases := Must(engine.Load(t.Context(), native.Points{Encoding: encoding, Bytes: points}))
	sum := make([]byte, encoding.PointBytes)
	Must(bases.Compute(t.Context(), encoding, []native.MSM{{Scalars: scalars, Result: sum}}))
	if !bytes.Equal(sum, expected) {
		t.Errorf("%s: %x, and not %x", preset, sum, expected)
	}
}

func presetsAgree[P wmsm.Point, S wmsm.Scalar, PP point[P, S], PS scalar[S]](t *testing.T, ctx context.Context, engine *wmsm.Engine) {
	points, scalars := drawPoints[P, S, PP](seeded(4), 40), drawScalars[S, PS](seeded(5), 40)
	for preset, method := range map[string]string{"gnark": "RawBytes", "gnark-compressed": "Bytes"} {
		var pointBytes, scalarBytes []byte
		for count := range len(points) { // from the empty sum on, and so with both signs of y
			sum := gnarkSum[P, S, PP](points[:count], scalars[:count])
			expectBytes(t, preset, curves.Of[P](), pointBytes, scalarBytes, serialize(method, &sum))
			pointBytes = append(pointBytes, serialize(method, &points[count])...)
			scalarBytes = append(scalarBytes, PS(&scalars[count]).Marshal()...)
		}
		bases := Must(wmsm.DecodeBases[P, S, PP](ctx, engine, preset, pointBytes))
		if bases.Len() != len(points) || Must(bases.MultiExp(ctx, scalars)) != gnarkSum[P, S, PP](points, scalars) {
			t.Errorf("%s: the sums differ", preset)
		}
	}
}

func TestPresetsAgreeWithGnarkCrypto(t *testing.T) {
	for name, test := range map[string]func(*testing.T, context.Context, *wmsm.Engine){
		"bn254":        presetsAgree[bn254.G1Affine, fr.Element],
		"bn254-g2":     presetsAgree[bn254.G2Affine, fr.Element],
		"bls12-381":    presetsAgree[bls12381.G1Affine, bls12381fr.Element],
		"bls12-381-g2": presetsAgree[bls12381.G2Affine, bls12381fr.Element],
		"bls12-377":    presetsAgree[bls12377.G1Affine, bls12377fr.Element],
		"bls12-377-g2": presetsAgree[bls12377.G2Affine, bls12377fr.Element],
		"grumpkin":     presetsAgree[grumpkin.G1Affine, grumpkinfr.Element],
	} {
		t.Run(name, func(t *testing.T) { On(t, wmsm.CPU, test) })
	}
}

// gnark-crypto has no MSM on this curve, and its scalars there are big integers.
func TestEdwardsPresetsAgreeWithGnarkCrypto(t *testing.T) {
	random, base := seeded(6), edwards.GetEdwardsCurve().Base
	draw := func() *big.Int { return new(big.Int).SetUint64(random.Uint64()) }
	for range 16 {
		var point, product edwards.PointAffine
		point.ScalarMultiplication(&base, draw())
		factor := draw()
		product.ScalarMultiplication(&point, factor)
		scalar := factor.FillBytes(make([]byte, 32))
		expectBytes(t, "gnark-compressed", native.EdBLS12377, point.Marshal(), scalar, product.Marshal())

		order := edwards.GetEdwardsCurve().Order
		factor.Lsh(factor, 256).Mod(factor, &order).FillBytes(scalar)
		slices.Reverse(scalar)
		expectBytes(t, "gnark-memory", native.EdBLS12377, native.BytesOf(&point), scalar, native.BytesOf(&product))
	}
}
