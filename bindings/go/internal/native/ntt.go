package native

// #include <wmsm/ntt.h>
import "C"

import "context"

// Transform is an NTT in place.
type Transform struct {
	Encoding                               Encoding
	Values                                 []byte
	Inverse, InputReversed, OutputReversed bool
	Root, Coset                            []byte // plain and little-endian; nil for gnark's root, and for 1
}

// NTT runs a transform.
func (e Engine) NTT(ctx context.Context, t Transform) (report Report, err error) {
	var l loan
	defer l.Unpin()
	curve, count := C.wmsm_curve(t.Encoding.curve), C.uint64_t(len(t.Values)/ScalarBytes)
	if t.Root == nil {
		t.Root = make([]byte, ScalarBytes)
		var failure C.wmsm_error
		status := C.wmsm_ntt_root(curve, C.WMSM_NTT_GNARK, count, (*C.uint8_t)(&t.Root[0]), &failure)
		if err := check(status, &failure); err != nil {
			return report, err
		}
	}
	request := &C.wmsm_ntt_request{
		size:            C.sizeof_wmsm_ntt_request,
		curve:           curve,
		count:           count,
		inverse:         flag(t.Inverse),
		input_order:     order(t.InputReversed),
		output_order:    order(t.OutputReversed),
		root:            (*C.uint8_t)(l.bytes(t.Root)),
		coset:           (*C.uint8_t)(l.bytes(t.Coset)),
		input:           l.bytes(t.Values),
		output:          l.bytes(t.Values),
		input_encoding:  lend(&l, t.Encoding.fields),
		output_encoding: t.Encoding.fields,
	}
	err = e.use(func(e *engine) error {
		report, err = run(ctx, func(job **C.wmsm_job, failure *C.wmsm_error) C.wmsm_status {
			return C.wmsm_ntt_start(e.context, request, job, failure)
		})
		return err
	})
	return report, err
}

func order(reversed bool) C.wmsm_ntt_order {
	if reversed {
		return C.WMSM_ORDER_BIT_REVERSED
	}
	return C.WMSM_ORDER_NATURAL
}
