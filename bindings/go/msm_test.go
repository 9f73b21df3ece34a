package wmsm_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	bls12377fr "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bls12381 "github.com/consensys/gnark-crypto/ecc/bls12-381"
	bls12381fr "github.com/consensys/gnark-crypto/ecc/bls12-381/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/grumpkin"
	grumpkinfr "github.com/consensys/gnark-crypto/ecc/grumpkin/fr"

	"wmsm"
	. "wmsm/internal/testenv"
)

func gnarkSum[P wmsm.Point, S wmsm.Scalar, PP point[P, S]](points []P, scalars []S) P {
	return *Must(PP(new(P)).MultiExp(points, scalars, ecc.MultiExpConfig{}))
}

func sumsAgree[P wmsm.Point, S wmsm.Scalar, PP point[P, S], PS scalar[S]](t *testing.T, ctx context.Context, engine *wmsm.Engine) {
	random := seeded(1)
	points := drawPoints[P, S, PP](random, 700)
	for _, count := range []int{0, 1, 2, 3, 65, 700} {
		scalars := drawScalars[S, PS](random, count)
		if Must(wmsm.MultiExp[P, S, PP](ctx, engine, points[:count], scalars)) != gnarkSum[P, S, PP](points[:count], scalars) {
			t.Errorf("the sums of %d terms differ", count)
		}
	}

	bases := Must(wmsm.LoadBases[P, S, PP](ctx, engine, points, wmsm.CheckSubgroup(), wmsm.Precompute(2)))
	defer bases.Close()
	batch := make([]wmsm.Terms[S], 4)
	for i := range batch {
		offset := int(random.Uint64() % 700)
		batch[i] = wmsm.Terms[S]{Offset: offset, Scalars: drawScalars[S, PS](random, (700-offset)*i/3)}
	}
	for i, sum := range Must(bases.MultiExpBatch(ctx, batch)) {
		if sum != gnarkSum[P, S, PP](points[batch[i].Offset:][:len(batch[i].Scalars)], batch[i].Scalars) {
			t.Errorf("sum %d of the batch differs", i)
		}
	}
}

func TestSumsAgreeWithGnarkCrypto(t *testing.T) {
	for name, test := range map[string]func(*testing.T, context.Context, *wmsm.Engine){
		"bn254":        sumsAgree[bn254.G1Affine, fr.Element],
		"bn254-g2":     sumsAgree[bn254.G2Affine, fr.Element],
		"bls12-381":    sumsAgree[bls12381.G1Affine, bls12381fr.Element],
		"bls12-381-g2": sumsAgree[bls12381.G2Affine, bls12381fr.Element],
		"bls12-377":    sumsAgree[bls12377.G1Affine, bls12377fr.Element],
		"bls12-377-g2": sumsAgree[bls12377.G2Affine, bls12377fr.Element],
		"grumpkin":     sumsAgree[grumpkin.G1Affine, grumpkinfr.Element],
	} {
		t.Run(name, func(t *testing.T) { On(t, wmsm.CPU, test) })
	}
	On(t, wmsm.GPU, sumsAgree[bn254.G1Affine, fr.Element])
}

func terms(count int) ([]bn254.G1Affine, []fr.Element) {
	return drawPoints[bn254.G1Affine, fr.Element](seeded(2), count), drawScalars[fr.Element](seeded(3), count)
}

func TestPointsAreKnownAgainByTheirContent(t *testing.T) {
	On(t, wmsm.CPU, func(t *testing.T, ctx context.Context, engine *wmsm.Engine) {
		points, scalars := terms(300)
		expect := func(points []bn254.G1Affine, hits uint64) {
			t.Helper()
			if Must(wmsm.MultiExp(ctx, engine, points, scalars)) != gnarkSum(points, scalars) {
				t.Error("a wrong sum")
			}
			if stats := Must(engine.CacheStats()); stats.Hits != hits {
				t.Errorf("%+v, and not %d hits", stats, hits)
			}
		}
		expect(points, 0)
		expect(slices.Clone(points), 1)
		_, _, points[150], _ = bn254.Generators()
		expect(points, 1)
	})
}

func second[T any](_ T, err error) error { return err }

func TestBadInputIsAnError(t *testing.T) {
	ctx, engine := t.Context(), Engine(t, wmsm.Options{Device: wmsm.CPU})
	points, scalars := terms(100)
	bases := Must(wmsm.LoadBases[bn254.G1Affine, fr.Element](ctx, engine, points))
	offCurve, unreduced := slices.Clone(points), slices.Clone(scalars)
	offCurve[17].X.SetOne()
	unreduced[42] = fr.Element{3: math.MaxUint64}
	at := func(offset int) error {
		return second(bases.MultiExpBatch(ctx, []wmsm.Terms[fr.Element]{{Offset: offset, Scalars: scalars}}))
	}
	var zero fr.Element

	for i, c := range []struct {
		err, kind error
		index     uint64
	}{
		{second(wmsm.MultiExp(ctx, engine, offCurve, scalars)), wmsm.ErrPoint, 17},
		{second(bases.MultiExp(ctx, unreduced)), wmsm.ErrScalar, 42},
		{second(wmsm.MultiExp(ctx, engine, points, scalars[1:])), wmsm.ErrArgument, 0},
		{at(1), wmsm.ErrArgument, 0},
		{at(-1), wmsm.ErrArgument, 0},
		{second(wmsm.DecodeBases[bn254.G1Affine, fr.Element](ctx, engine, "gnark", make([]byte, 65))), wmsm.ErrArgument, 0},
		{second(wmsm.DecodeBases[bn254.G1Affine, fr.Element](ctx, engine, "gnarl", nil)), wmsm.ErrArgument, 0},
		{wmsm.NTT(ctx, engine, scalars, wmsm.Transform[fr.Element]{}), wmsm.ErrArgument, 0},
		{wmsm.NTT(ctx, engine, nil, wmsm.Transform[fr.Element]{}), wmsm.ErrArgument, 0},
		{wmsm.NTT(ctx, engine, scalars[:64], wmsm.Transform[fr.Element]{Coset: &zero}), wmsm.ErrArgument, 0},
		{second(wmsm.New(wmsm.Options{Threads: -1})), wmsm.ErrArgument, 0},
		{second(wmsm.New(wmsm.Options{Device: 9})), wmsm.ErrArgument, 0},
		{second(wmsm.New(wmsm.Options{Profile: "damaged"})), wmsm.ErrArgument, 0},
	} {
		var failure *wmsm.Error
		if !errors.Is(c.err, c.kind) || !errors.As(c.err, &failure) || failure.Index != c.index {
			t.Errorf("case %d: %v", i, c.err)
		}
	}
}

func TestClosedObjectsGiveAnError(t *testing.T) {
	ctx, engine := t.Context(), Engine(t, wmsm.Options{Device: wmsm.CPU})
	points, scalars := terms(10)
	closed, orphaned := Must(wmsm.LoadBases[bn254.G1Affine, fr.Element](ctx, engine, points)), Must(wmsm.LoadBases[bn254.G1Affine, fr.Element](ctx, engine, points))
	closed.Close()
	failed, _ := wmsm.DecodeBases[bn254.G1Affine, fr.Element](ctx, engine, "gnark", []byte{1})
	errs := []error{second(closed.MultiExp(ctx, scalars)), second(failed.MultiExp(ctx, scalars))}
	engine.Close()
	for i, err := range append(errs,
		second(orphaned.MultiExp(ctx, scalars)),
		second(wmsm.MultiExp(ctx, engine, points, scalars)),
		second(wmsm.MultiExp(ctx, nil, points, scalars)),
		second(new(wmsm.Bases[bn254.G1Affine, fr.Element]).MultiExp(ctx, scalars)),
		wmsm.Prepare[bn254.G1Affine](ctx, new(wmsm.Engine)),
	) {
		if !errors.Is(err, wmsm.ErrClosed) {
			t.Errorf("case %d: %v", i, err)
		}
	}
	if err := errors.Join(closed.Close(), orphaned.Close(), failed.Close(), engine.Close()); err != nil || failed.Len() != 0 {
		t.Error(err, failed.Len())
	}
}

func TestACancelledCallEndsAndSparesTheNext(t *testing.T) {
	engine := Engine(t, wmsm.Options{Device: wmsm.CPU, Threads: 1})
	points, scalars := terms(4096)
	bases := Must(wmsm.LoadBases[bn254.G1Affine, fr.Element](t.Context(), engine, points))
	minutesOfWork := slices.Repeat([]wmsm.Terms[fr.Element]{{Scalars: scalars}}, 1<<16)

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	for range 2 { // while it runs, and before it starts
		if _, err := bases.MultiExpBatch(ctx, minutesOfWork); err != context.DeadlineExceeded {
			t.Error(err)
		}
	}
	if Must(bases.MultiExp(t.Context(), scalars)) != gnarkSum(points, scalars) {
		t.Error("a wrong sum")
	}
}

func TestGoroutinesShareAnEngineUntilItCloses(t *testing.T) {
	On(t, wmsm.CPU, func(t *testing.T, ctx context.Context, engine *wmsm.Engine) {
		points, scalars := terms(200)
		expected := gnarkSum(points, scalars)
		var group sync.WaitGroup
		for i := range 8 {
			group.Add(1)
			go func() {
				defer group.Done()
				for turn := 0; i > 0 || turn < 10; turn++ {
					var sum bn254.G1Affine
					bases, err := wmsm.LoadBases[bn254.G1Affine, fr.Element](ctx, engine, points) // left to the collector
					if err == nil {
						sum, err = bases.MultiExp(ctx, scalars)
					}
					if errors.Is(err, wmsm.ErrClosed) {
						return
					} else if err != nil || sum != expected {
						t.Errorf("a wrong sum, or %v", err)
						break
					}
					runtime.GC()
				}
				engine.Close()
			}()
		}
		group.Wait()
	})
}
