package native

// #include <wmsm/wmsm.h>
import "C"

import "strings"

// InMemory is the preset for gnark-crypto's own points and field elements.
const InMemory = "gnark-memory"

// Encoding is a preset for one group.
type Encoding struct {
	curve      Curve
	fields     *C.wmsm_encoding
	PointBytes int // from one point to the next
}

// Preset finds an encoding by its name.
func Preset(name string, curve Curve) (Encoding, error) {
	if strings.ContainsRune(name, 0) {
		return Encoding{}, BadArgument("there is no preset %q", name)
	}
	var l loan
	defer l.Unpin()
	fields := &C.wmsm_encoding{size: C.sizeof_wmsm_encoding}
	var failure C.wmsm_error
	var pointBytes C.size_t
	text := (*C.char)(l.bytes([]byte(name + "\x00")))
	status := C.wmsm_encoding_preset(text, C.wmsm_curve(curve), fields, &failure)
	if status == C.WMSM_OK {
		status = C.wmsm_encoding_sizes(C.wmsm_curve(curve), fields, &pointBytes, nil, &failure)
	}
	stride := max(int(pointBytes), int(fields.point_stride))
	return Encoding{curve, fields, stride}, check(status, &failure)
}
