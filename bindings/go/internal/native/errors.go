package native

// #include <wmsm/wmsm.h>
import "C"

import (
	"errors"
	"fmt"
)

// The kinds of Error, which package wmsm describes.
var (
	ErrArgument = errors.New("wmsm: bad argument")
	ErrPoint    = errors.New("wmsm: bad point")
	ErrScalar   = errors.New("wmsm: bad scalar")
	ErrWitness  = errors.New("wmsm: the witness gives no valid proof")
	ErrLimit    = errors.New("wmsm: past a limit")
	ErrMemory   = errors.New("wmsm: out of memory")
	ErrNoGPU    = errors.New("wmsm: no GPU")
	ErrDevice   = errors.New("wmsm: the GPU failed")
	ErrClosed   = errors.New("wmsm: use of an object that is closed or was never opened")
)

var kinds = map[C.wmsm_status]error{
	C.WMSM_ERROR_ARGUMENT: ErrArgument,
	C.WMSM_ERROR_PROFILE:  ErrArgument,
	C.WMSM_ERROR_POINT:    ErrPoint,
	C.WMSM_ERROR_SCALAR:   ErrScalar,
	C.WMSM_ERROR_WITNESS:  ErrWitness,
	C.WMSM_ERROR_LIMIT:    ErrLimit,
	C.WMSM_ERROR_MEMORY:   ErrMemory,
	C.WMSM_ERROR_NO_GPU:   ErrNoGPU,
	C.WMSM_ERROR_DEVICE:   ErrDevice,
}

// Error is a failure with its cause.
type Error struct {
	Index   uint64 // of the first bad point or scalar
	kind    error
	message string
}

func (e *Error) Error() string { return "wmsm: " + e.message }

// Unwrap gives the kind, for errors.Is.
func (e *Error) Unwrap() error { return e.kind }

// BadArgument makes an Error of the kind ErrArgument.
func BadArgument(format string, values ...any) error {
	return &Error{kind: ErrArgument, message: fmt.Sprintf(format, values...)}
}

func check(status C.wmsm_status, failure *C.wmsm_error) error {
	if status == C.WMSM_OK {
		return nil
	}
	return &Error{uint64(failure.index), kinds[status], C.GoString(&failure.message[0])}
}
