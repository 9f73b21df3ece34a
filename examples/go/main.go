// wmsm from Go: `go run .`, with the installed wmsm.pc in PKG_CONFIG_PATH.
package main

/*
#cgo pkg-config: wmsm
#include <wmsm/wmsm.h>

// Go memory that holds Go pointers may not be passed to C, so the descriptors are filled in here.
static wmsm_status load(wmsm_context *context, const void *bytes, uint64_t count,
                        wmsm_bases **bases, wmsm_error *error) {
    wmsm_points points = {.size = sizeof points, .curve = WMSM_BN254, .count = count, .bytes = bytes};
    return wmsm_bases_load(context, &points, bases, error);
}

static wmsm_status compute(wmsm_context *context, wmsm_bases *bases, const void *scalars,
                           uint64_t count, void *sum, wmsm_error *error) {
    wmsm_msm msm = {.size = sizeof msm, .count = count, .scalars = scalars, .result = sum};
    wmsm_request request = {.size = sizeof request, .msm_count = 1, .msms = &msm, .bases = bases};
    return wmsm_compute(context, &request, NULL, error);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"log"
	"unsafe"
)

// The default encoding: plain little-endian integers. For gnark-crypto's own G1Affine and
// fr.Element, name the preset "gnark" in the descriptors above.
type (
	element [4]uint64
	point   struct{ x, y element }
)

// msm needs at least one term.
func msm(points []point, scalars []element) (sum point, err error) {
	var failure C.wmsm_error
	failed := func() error { return errors.New(C.GoString(&failure.message[0])) }

	var context *C.wmsm_context
	if C.wmsm_context_create(nil, &context, &failure) != C.WMSM_OK {
		return sum, failed()
	}
	defer C.wmsm_context_destroy(context)

	// A prover keeps the context and the bases, and repeats only the last call.
	var bases *C.wmsm_bases
	if C.load(context, unsafe.Pointer(&points[0]), C.uint64_t(len(points)), &bases,
		&failure) != C.WMSM_OK {
		return sum, failed()
	}
	defer C.wmsm_bases_destroy(bases)

	if C.compute(context, bases, unsafe.Pointer(&scalars[0]), C.uint64_t(len(scalars)),
		unsafe.Pointer(&sum), &failure) != C.WMSM_OK {
		return sum, failed()
	}
	return sum, nil
}

func main() {
	// The generator of BN254 is (1, 2), so this is 2 G + 3 G.
	generator := point{element{1}, element{2}}
	sum, err := msm([]point{generator, generator}, []element{{2}, {3}})
	if err != nil {
		log.Fatal(err)
	}

	x := fmt.Sprintf("%016x%016x%016x%016x", sum.x[3], sum.x[2], sum.x[1], sum.x[0])
	if x != "17c139df0efee0f766bc0204762b774362e4ded88953a39ce849a8a7fa163fa9" {
		log.Fatal("wrong sum")
	}
	fmt.Printf("verified: 5 G has x = 0x%s\n", x)
}
