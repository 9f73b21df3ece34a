// Package wmsm computes multi-scalar multiplications and NTTs on any GPU, or on the CPU where there
// is none. It takes and returns the types of gnark-crypto, whose slices it reads in place.
//
// Every function and method may be called from several goroutines at once. A call that is cancelled
// through its context returns the context's error, and by then has stopped using its arguments.
//
// Time depends on the scalars and the points. Do not use wmsm where that could leak a secret.
package wmsm

import (
	"context"

	"wmsm/internal/curves"
	"wmsm/internal/native"
)

// Device says where work runs.
type Device = native.Device

// The values of Device.
const (
	Auto = native.Auto // whichever is faster for each call; never a software adapter
	CPU  = native.CPU
	GPU  = native.GPU // any adapter; a call fails rather than use the CPU
)

// Options configure an Engine. Each zero value is the default.
type Options struct {
	Device     Device
	Threads    int      // on the CPU; default: one for each core
	MaxMemory  uint64   // bytes of buffers on each GPU; default: no budget
	CacheBytes uint64   // of host memory for the points that MultiExp keeps loaded; default 2 GiB
	Adapters   []uint32 // GPUs to spread work over, as `wmsm devices` numbers them; default: the best
	Profile    string   // the text of a profile from `wmsm tune`
}

// Engine owns the GPU and the threads. A program needs one, and keeps it. It runs calls in the
// order of their arrival.
type Engine native.Engine

// New returns at once: the first call that needs the GPU opens it.
func New(options Options) (*Engine, error) {
	engine, err := native.NewEngine(native.Options(options))
	if err != nil {
		return nil, err
	}
	return (*Engine)(&engine), nil
}

func (e *Engine) native() native.Engine {
	if e == nil {
		return native.Engine{}
	}
	return native.Engine(*e)
}

// Close waits for the calls that are running. Later ones, on the engine's Bases too, give ErrClosed.
func (e *Engine) Close() error { return e.native().Close() }

// CacheStats counts how often MultiExp found its points loaded, how often it did not, and the
// bytes of host memory that it keeps for that.
type CacheStats = native.CacheStats

// CacheStats describes the engine's cache.
func (e *Engine) CacheStats() (CacheStats, error) { return e.native().CacheStats() }

// Prepare opens the GPU and compiles the kernels for sums of P, so that no later call has to. Under
// Auto, calls run on the CPU until that has paid for itself.
func Prepare[P Point](ctx context.Context, engine *Engine) error {
	return engine.native().Prepare(ctx, curves.Of[P]())
}

// Report says where a call ran, why, and for how long.
type Report = native.Report

// WithReports returns a context under which each sum, transform and proof gives listen its Report,
// on the calling goroutine, just before it returns.
func WithReports(ctx context.Context, listen func(Report)) context.Context {
	return context.WithValue(ctx, native.Listener{}, listen)
}

// Error is a failure with its cause. Its field Index names the first bad point or scalar.
type Error = native.Error

// The kinds of failure, for errors.Is.
var (
	ErrArgument = native.ErrArgument // such as unequal lengths, or a range past the end
	ErrPoint    = native.ErrPoint    // a point failed to decode or failed its check
	ErrScalar   = native.ErrScalar   // a scalar is not reduced
	ErrWitness  = native.ErrWitness  // gnark's solver refused the witness, or its proof did not verify
	ErrLimit    = native.ErrLimit    // the size fits no limit of the device, or not MaxMemory
	ErrMemory   = native.ErrMemory   // the host or the GPU ran out of memory
	ErrNoGPU    = native.ErrNoGPU    // the Device is GPU, and there is none
	ErrDevice   = native.ErrDevice   // the GPU failed or was lost
	ErrClosed   = native.ErrClosed
)
