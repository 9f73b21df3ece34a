// Package testenv is what the tests of this module share.
package testenv

import (
	"context"
	"sync/atomic"
	"testing"

	"wmsm"
)

// On runs a test on an engine for one device. The test fails unless its context has had reports,
// and all of them from that device.
func On(t *testing.T, device wmsm.Device, test func(*testing.T, context.Context, *wmsm.Engine)) {
	t.Run(map[wmsm.Device]string{wmsm.CPU: "cpu", wmsm.GPU: "gpu"}[device], func(t *testing.T) {
		var reports atomic.Int64
		ctx := wmsm.WithReports(t.Context(), func(report wmsm.Report) {
			reports.Add(1)
			if report.OnGPU != (device == wmsm.GPU) || report.OnGPU != (report.Adapter != "") {
				t.Errorf("it ran on another device: %+v", report)
			}
		})
		test(t, ctx, Engine(t, wmsm.Options{Device: device}))
		if reports.Load() == 0 {
			t.Error("nothing ran")
		}
	})
}

// Engine is closed when the test ends.
func Engine(t *testing.T, options wmsm.Options) *wmsm.Engine {
	engine := Must(wmsm.New(options))
	t.Cleanup(func() { engine.Close() })
	return engine
}

// Must panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
