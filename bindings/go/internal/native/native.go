// Package native is the C interface of libwmsm with Go's errors, cancellation and lifetimes. It
// knows no curve's types: points and scalars are bytes.
package native

// #cgo pkg-config: wmsm
// #include <wmsm/wmsm.h>
import "C"

import (
	"context"
	"runtime"
	"sync"
	"time"
	"unsafe"
)

// Curve is a wmsm_curve.
type Curve C.wmsm_curve

// The groups that gnark-crypto has.
const (
	BN254      Curve = C.WMSM_BN254
	BN254G2    Curve = C.WMSM_BN254_G2
	BLS12381   Curve = C.WMSM_BLS12_381
	BLS12381G2 Curve = C.WMSM_BLS12_381_G2
	BLS12377   Curve = C.WMSM_BLS12_377
	BLS12377G2 Curve = C.WMSM_BLS12_377_G2
	EdBLS12377 Curve = C.WMSM_ED_BLS12_377
	Grumpkin   Curve = C.WMSM_GRUMPKIN
)

// ScalarBytes is the size of a scalar on every curve.
const ScalarBytes = 32

// Bytes is the memory of a slice.
func Bytes[T any](items []T) []byte {
	first := unsafe.SliceData(items)
	return unsafe.Slice((*byte)(unsafe.Pointer(first)), uintptr(len(items))*unsafe.Sizeof(*first))
}

// BytesOf is the memory of one value.
func BytesOf[T any](item *T) []byte { return Bytes(unsafe.Slice(item, 1)) }

// A loan keeps Go memory in place while a job of the library uses it. Unpin ends it.
type loan struct{ runtime.Pinner }

func lend[T any](l *loan, item *T) *T {
	if item != nil {
		l.Pin(item)
	}
	return item
}

func (l *loan) bytes(bytes []byte) unsafe.Pointer {
	if len(bytes) == 0 {
		return nil
	}
	return unsafe.Pointer(lend(l, &bytes[0]))
}

// A handle owns an object of the library, and destroys it once: on Close, or when it is collected.
// T is a pointer.
type handle[T comparable] struct {
	lock    sync.RWMutex
	object  T
	destroy func(T)
	cleanup runtime.Cleanup
}

func own[T comparable](object T, destroy func(T)) *handle[T] {
	h := &handle[T]{object: object, destroy: destroy}
	// Destroying can wait for a job, and one goroutine runs the cleanups of the whole program.
	h.cleanup = runtime.AddCleanup(h, func(object T) { go destroy(object) }, object)
	return h
}

// use runs a function with the object, which is not destroyed meanwhile.
func (h *handle[T]) use(run func(T) error) error {
	if h == nil {
		return ErrClosed
	}
	h.lock.RLock()
	defer h.lock.RUnlock()
	if h.object == *new(T) {
		return ErrClosed
	}
	return run(h.object)
}

// Close waits for the calls that use the object, and destroys it.
func (h *handle[T]) Close() error {
	if h == nil {
		return nil
	}
	h.lock.Lock()
	defer h.lock.Unlock()
	h.cleanup.Stop()
	h.destroy(h.object)
	h.object = *new(T)
	return nil
}

// Report says what really ran.
type Report struct {
	OnGPU    bool
	Adapter  string // the GPU's name
	Note     string // why this device was taken
	FellBack bool   // the first choice failed, and Note says how
	Duration time.Duration
}

// Listener is the key of a func(Report) in a context.Context.
type Listener struct{}

// A starter calls one of the library's *_start functions.
type starter func(job **C.wmsm_job, failure *C.wmsm_error) C.wmsm_status

// run starts a job and waits for its end. By then the library has let go of all that it borrowed.
func run(ctx context.Context, start starter) (Report, error) {
	if err := ctx.Err(); err != nil {
		return Report{}, err
	}
	var job *C.wmsm_job
	var failure C.wmsm_error
	if err := check(start(&job, &failure), &failure); err != nil {
		return Report{}, err
	}
	defer C.wmsm_job_destroy(job)

	cancelled := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		C.wmsm_job_cancel(job)
		close(cancelled)
	})
	status := C.wmsm_job_wait(job, C.WMSM_FOREVER, &failure)
	if !stop() {
		<-cancelled
	}
	if status == C.WMSM_ERROR_CANCELLED && ctx.Err() != nil {
		return Report{}, ctx.Err()
	}
	if err := check(status, &failure); err != nil {
		return Report{}, err
	}

	report := C.wmsm_report{size: C.sizeof_wmsm_report}
	err := check(C.wmsm_job_report(job, &report, &failure), &failure)
	return Report{
		OnGPU:    report.device == C.WMSM_DEVICE_GPU,
		Adapter:  C.GoString(&report.adapter[0]),
		Note:     C.GoString(&report.note[0]),
		FellBack: report.fell_back != 0,
		Duration: time.Duration(float64(report.ms) * float64(time.Millisecond)),
	}, err
}

// Announce gives the report of a call that succeeded to the listener of ctx, and returns err.
func Announce(ctx context.Context, report Report, err error) error {
	if listen, _ := ctx.Value(Listener{}).(func(Report)); listen != nil && err == nil {
		listen(report)
	}
	return err
}

func flag(on bool) C.uint32_t {
	if on {
		return 1
	}
	return 0
}
