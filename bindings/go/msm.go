package wmsm

import (
	"context"

	"github.com/consensys/gnark-crypto/ecc"

	"wmsm/internal/curves"
	"wmsm/internal/native"
)

// Point is G1Affine or G2Affine of bn254, bls12-381 or bls12-377, or G1Affine of grumpkin.
type Point = curves.Point

// Scalar is the fr.Element of one of those curves.
type Scalar = curves.Scalar

// Group makes the compiler refuse the scalars of another curve.
type Group[P Point, S Scalar] interface {
	*P
	MultiExp([]P, []S, ecc.MultiExpConfig) (*P, error)
}

// LoadOption changes how points are loaded. By default each is checked to lie on the curve.
type LoadOption func(*native.Points)

// CheckSubgroup also checks that each point lies in the subgroup of prime order.
func CheckSubgroup() LoadOption { return func(p *native.Points) { p.Check = native.CheckSubgroup } }

// CheckNothing skips the check. A point off the curve then makes sums meaningless.
func CheckNothing() LoadOption { return func(p *native.Points) { p.Check = native.CheckNone } }

// InSubgroup vouches for what CheckSubgroup would check, which makes sums faster on the curves with
// a cofactor. If it is untrue, they may be wrong.
func InSubgroup() LoadOption { return func(p *native.Points) { p.InSubgroup = true } }

// Precompute keeps that many multiples of each point, in that many times the GPU memory.
func Precompute(multiples uint32) LoadOption {
	return func(p *native.Points) { p.Precompute = multiples }
}

// MultiExp returns the sum of scalars[i] * points[i]. The engine keeps the points loaded, and knows
// them again by their content, so the slice may change between calls. LoadBases spares each call
// the reading of it.
func MultiExp[P Point, S Scalar, _ Group[P, S]](ctx context.Context, engine *Engine, points []P,
	scalars []S, options ...LoadOption) (sum P, err error) {
	if len(points) != len(scalars) {
		return sum, native.BadArgument("%d points but %d scalars", len(points), len(scalars))
	}
	cached := func(p *native.Points) { p.Cached = true }
	bases, err := load[P, S](ctx, engine, native.InMemory, native.Bytes(points),
		append([]LoadOption{cached}, options...))
	if err != nil {
		return sum, err
	}
	defer bases.Close()
	return bases.MultiExp(ctx, scalars)
}

// Bases are points that have been decoded and checked, and stay on the device that sums them.
type Bases[P Point, S Scalar] struct{ loaded native.Bases }

// A failed load returns nil, which behaves as closed bases do.
func (b *Bases[P, S]) native() native.Bases {
	if b == nil {
		return native.Bases{}
	}
	return b.loaded
}

// LoadBases keeps its own copy of the points.
func LoadBases[P Point, S Scalar, _ Group[P, S]](ctx context.Context, engine *Engine, points []P,
	options ...LoadOption) (*Bases[P, S], error) {
	return load[P, S](ctx, engine, native.InMemory, native.Bytes(points), options)
}

// DecodeBases loads points that lie one after another in one of the library's encodings, such as
// "gnark-compressed" for those of G1Affine.Bytes and "gnark" for those of RawBytes.
func DecodeBases[P Point, S Scalar, _ Group[P, S]](ctx context.Context, engine *Engine,
	preset string, points []byte, options ...LoadOption) (*Bases[P, S], error) {
	return load[P, S](ctx, engine, preset, points, options)
}

func load[P Point, S Scalar](ctx context.Context, engine *Engine, preset string, bytes []byte,
	options []LoadOption) (_ *Bases[P, S], err error) {
	bases, points := new(Bases[P, S]), native.Points{Bytes: bytes}
	for _, option := range options {
		option(&points)
	}
	if points.Encoding, err = native.Preset(preset, curves.Of[P]()); err != nil {
		return nil, err
	}
	if bases.loaded, err = engine.native().Load(ctx, points); err != nil {
		return nil, err
	}
	return bases, nil
}

// Len is the number of points.
func (b *Bases[P, S]) Len() int { return b.native().Count }

// Close frees the points now. The garbage collector does so too, but it does not see their size.
func (b *Bases[P, S]) Close() error { return b.native().Close() }

// MultiExp returns the sum of scalars[i] * points[i]. There may be fewer scalars than points.
func (b *Bases[P, S]) MultiExp(ctx context.Context, scalars []S) (sum P, err error) {
	sums, err := b.MultiExpBatch(ctx, []Terms[S]{{Scalars: scalars}})
	if err != nil {
		return sum, err
	}
	return sums[0], nil
}

// Terms stand for the sum of Scalars[i] * points[Offset+i].
type Terms[S Scalar] struct {
	Offset  int
	Scalars []S
}

// MultiExpBatch returns several sums, which share their trips to the GPU.
func (b *Bases[P, S]) MultiExpBatch(ctx context.Context, batch []Terms[S]) ([]P, error) {
	if len(batch) == 0 {
		return nil, nil
	}
	sums, msms := make([]P, len(batch)), make([]native.MSM, len(batch))
	for i, terms := range batch {
		if terms.Offset < 0 {
			return nil, native.BadArgument("sum %d has the offset %d", i, terms.Offset)
		}
		msms[i] = native.MSM{
			Offset:  uint64(terms.Offset),
			Scalars: native.Bytes(terms.Scalars),
			Result:  native.BytesOf(&sums[i]),
		}
	}
	inMemory, err := curves.InMemory[P]()
	if err != nil {
		return nil, err
	}
	report, err := b.native().Compute(ctx, inMemory, msms)
	if err = native.Announce(ctx, report, err); err != nil {
		return nil, err
	}
	return sums, nil
}
