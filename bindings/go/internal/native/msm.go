package native

// #include <wmsm/cache.h>
import "C"

import "context"

// Check is a wmsm_check.
type Check C.wmsm_check

// The values of Check but the default.
const (
	CheckSubgroup Check = C.WMSM_CHECK_SUBGROUP
	CheckNone     Check = C.WMSM_CHECK_NONE
)

// Points are what is loaded as bases.
type Points struct {
	Encoding   Encoding
	Bytes      []byte
	Check      Check
	InSubgroup bool
	Precompute uint32
	Cached     bool // reuse bases with the same content
}

// Bases are points that the library holds.
type Bases struct {
	*handle[*C.wmsm_bases]
	engine Engine
	Count  int
}

// Load decodes and checks points.
func (e Engine) Load(ctx context.Context, points Points) (Bases, error) {
	count := len(points.Bytes) / points.Encoding.PointBytes
	if len(points.Bytes)%points.Encoding.PointBytes != 0 {
		return Bases{}, BadArgument("point %d is cut short: each has %d bytes", count,
			points.Encoding.PointBytes)
	}
	var l loan
	defer l.Unpin()
	request := &C.wmsm_points{
		size:        C.sizeof_wmsm_points,
		curve:       C.wmsm_curve(points.Encoding.curve),
		count:       C.uint64_t(count),
		check:       C.wmsm_check(points.Check),
		in_subgroup: flag(points.InSubgroup),
		precompute:  C.uint32_t(points.Precompute),
		bytes:       l.bytes(points.Bytes),
		encoding:    lend(&l, points.Encoding.fields),
	}

	var bases *C.wmsm_bases
	err := e.use(func(e *engine) error {
		_, err := run(ctx, func(job **C.wmsm_job, failure *C.wmsm_error) C.wmsm_status {
			if points.Cached {
				return C.wmsm_cache_load_start(e.cache, request, &bases, job, failure)
			}
			return C.wmsm_bases_load_start(e.context, request, &bases, job, failure)
		})
		return err
	})
	if err != nil {
		C.wmsm_bases_destroy(bases)
		return Bases{}, err
	}
	return Bases{own(bases, func(b *C.wmsm_bases) { C.wmsm_bases_destroy(b) }), e, count}, nil
}

// MSM is one sum of a batch. Result has room for a point.
type MSM struct {
	Offset          uint64
	Scalars, Result []byte
}

// Compute runs a batch, with its scalars and results in one encoding.
func (b Bases) Compute(ctx context.Context, encoding Encoding, batch []MSM) (report Report, err error) {
	var l loan
	defer l.Unpin()
	msms := make([]C.wmsm_msm, len(batch))
	for i, msm := range batch {
		msms[i] = C.wmsm_msm{
			size:    C.sizeof_wmsm_msm,
			offset:  C.uint64_t(msm.Offset),
			count:   C.uint64_t(len(msm.Scalars) / ScalarBytes),
			scalars: l.bytes(msm.Scalars),
			result:  l.bytes(msm.Result),
		}
	}
	request := &C.wmsm_request{
		size:            C.sizeof_wmsm_request,
		msm_count:       C.uint32_t(len(msms)),
		msms:            (*C.wmsm_msm)(l.bytes(Bytes(msms))),
		scalar_encoding: lend(&l, encoding.fields),
		result_encoding: encoding.fields,
	}
	err = b.engine.use(func(e *engine) error {
		return b.use(func(bases *C.wmsm_bases) error {
			request.bases = bases
			report, err = run(ctx, func(job **C.wmsm_job, failure *C.wmsm_error) C.wmsm_status {
				return C.wmsm_compute_start(e.context, request, job, failure)
			})
			return err
		})
	})
	return report, err
}
