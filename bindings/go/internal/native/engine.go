package native

// #include <wmsm/cache.h>
import "C"

import (
	"context"
	"math"
)

// Device is a wmsm_device.
type Device C.wmsm_device

// The values of Device.
const (
	Auto Device = C.WMSM_DEVICE_AUTO
	CPU  Device = C.WMSM_DEVICE_CPU
	GPU  Device = C.WMSM_DEVICE_GPU
)

// Options are those of package wmsm.
type Options struct {
	Device     Device
	Threads    int
	MaxMemory  uint64
	CacheBytes uint64
	Adapters   []uint32
	Profile    string
}

type engine struct {
	context *C.wmsm_context
	cache   *C.wmsm_cache
}

func (e *engine) destroy() {
	if e != nil {
		C.wmsm_cache_destroy(e.cache)
		C.wmsm_context_destroy(e.context)
	}
}

// Engine is a context of the library with its cache of bases.
type Engine struct{ *handle[*engine] }

// NewEngine opens no device.
func NewEngine(options Options) (Engine, error) {
	if options.Threads < 0 || options.Threads > math.MaxInt32 {
		return Engine{}, BadArgument("%d threads", options.Threads)
	}
	var l loan
	defer l.Unpin()
	settings := C.wmsm_options{
		size:          C.sizeof_wmsm_options,
		device:        C.wmsm_device(options.Device),
		threads:       C.uint32_t(options.Threads),
		max_memory:    C.uint64_t(options.MaxMemory),
		adapter_count: C.uint32_t(len(options.Adapters)),
		adapters:      (*C.uint32_t)(l.bytes(Bytes(options.Adapters))),
	}

	e := new(engine)
	var failure C.wmsm_error
	status := C.wmsm_context_create(&settings, &e.context, &failure)
	if status == C.WMSM_OK {
		status = C.wmsm_cache_create(e.context, C.uint64_t(options.CacheBytes), &e.cache, &failure)
	}
	if text := []byte(options.Profile); status == C.WMSM_OK && len(text) > 0 {
		status = C.wmsm_profile_import(e.context, (*C.char)(l.bytes(text)), C.size_t(len(text)), &failure)
	}
	if status != C.WMSM_OK {
		e.destroy()
		return Engine{}, check(status, &failure)
	}
	return Engine{own(e, (*engine).destroy)}, nil
}

// Prepare compiles and tests the kernels for sums in a group.
func (e Engine) Prepare(ctx context.Context, curve Curve) error {
	return e.use(func(e *engine) error {
		_, err := run(ctx, func(job **C.wmsm_job, failure *C.wmsm_error) C.wmsm_status {
			return C.wmsm_prepare_start(e.context, C.wmsm_curve(curve), job, failure)
		})
		return err
	})
}

// CacheStats counts what the cache has done.
type CacheStats struct{ Hits, Misses, Bytes uint64 }

// CacheStats describes the cache.
func (e Engine) CacheStats() (CacheStats, error) {
	info := C.wmsm_cache_info{size: C.sizeof_wmsm_cache_info}
	err := e.use(func(e *engine) error {
		var failure C.wmsm_error
		return check(C.wmsm_cache_describe(e.cache, &info, &failure), &failure)
	})
	return CacheStats{uint64(info.hits), uint64(info.misses), uint64(info.bytes)}, err
}
