package native

// #include <wmsm/groth16.h>
import "C"

import "context"

// Matrix is a sparse matrix as its terms.
type Matrix struct {
	Rows, Signals []uint32
	Coefficients  []byte
}

// KeyParts is a wmsm_groth16_parts. The caller has checked the length of each array.
type KeyParts struct {
	G1, G2                               Encoding
	SignalCount, PublicCount, DomainSize uint64
	Root                                 []byte
	Alpha, Beta1, Delta1, Beta2, Delta2  []byte
	Gamma, IC                            []byte // nil: proofs are not verified
	A, B1, B2, C, H                      []byte
	MatrixA, MatrixB                     Matrix
}

// Key is a Groth16 proving key that the library holds.
type Key struct {
	*handle[*C.wmsm_groth16_key]
	engine   Engine
	encoding Encoding
	verifies bool
}

func (l *loan) matrix(m Matrix) C.wmsm_groth16_matrix {
	return C.wmsm_groth16_matrix{
		term_count:   C.uint64_t(len(m.Rows)),
		rows:         (*C.uint32_t)(l.bytes(Bytes(m.Rows))),
		signals:      (*C.uint32_t)(l.bytes(Bytes(m.Signals))),
		coefficients: l.bytes(m.Coefficients),
	}
}

// LoadKey decodes and checks a key.
func (e Engine) LoadKey(ctx context.Context, parts KeyParts) (Key, error) {
	var l loan
	defer l.Unpin()
	fixed := &C.wmsm_groth16_verifying_key{
		size:           C.sizeof_wmsm_groth16_verifying_key,
		curve:          C.wmsm_curve(parts.G1.curve),
		public_count:   C.uint64_t(parts.PublicCount),
		point_encoding: lend(&l, parts.G1.fields),
		alpha:          l.bytes(parts.Alpha),
		beta:           l.bytes(parts.Beta2),
		gamma:          l.bytes(parts.Gamma),
		delta:          l.bytes(parts.Delta2),
		ic:             l.bytes(parts.IC),
	}
	arrays := &C.wmsm_groth16_parts{
		size:            C.sizeof_wmsm_groth16_parts,
		verifying_key:   lend(&l, fixed),
		g2_encoding:     lend(&l, parts.G2.fields),
		scalar_encoding: parts.G1.fields,
		signal_count:    C.uint64_t(parts.SignalCount),
		domain_size:     C.uint64_t(parts.DomainSize),
		root:            (*C.uint8_t)(l.bytes(parts.Root)),
		beta1:           l.bytes(parts.Beta1),
		delta1:          l.bytes(parts.Delta1),
		a:               l.bytes(parts.A),
		b1:              l.bytes(parts.B1),
		b2:              l.bytes(parts.B2),
		c:               l.bytes(parts.C),
		h:               l.bytes(parts.H),
		matrix_a:        l.matrix(parts.MatrixA),
		matrix_b:        l.matrix(parts.MatrixB),
	}
	request := &C.wmsm_groth16_key_request{size: C.sizeof_wmsm_groth16_key_request, parts: lend(&l, arrays)}

	var key *C.wmsm_groth16_key
	err := e.use(func(e *engine) error {
		_, err := run(ctx, func(job **C.wmsm_job, failure *C.wmsm_error) C.wmsm_status {
			return C.wmsm_groth16_key_load_start(e.context, request, &key, job, failure)
		})
		return err
	})
	if err != nil {
		C.wmsm_groth16_key_destroy(key)
		return Key{}, err
	}
	owned := own(key, func(k *C.wmsm_groth16_key) { C.wmsm_groth16_key_destroy(k) })
	return Key{owned, e, parts.G1, parts.Gamma != nil}, nil
}

// Prepare compiles the kernels of proofs, and uploads the key.
func (k Key) Prepare(ctx context.Context) error {
	return k.engine.use(func(e *engine) error {
		return k.use(func(key *C.wmsm_groth16_key) error {
			_, err := run(ctx, func(job **C.wmsm_job, failure *C.wmsm_error) C.wmsm_status {
				return C.wmsm_groth16_prepare_start(e.context, key, job, failure)
			})
			return err
		})
	})
}

// Usable gives ErrClosed if the key or its engine is closed.
func (k Key) Usable() error {
	return k.engine.use(func(*engine) error {
		return k.use(func(*C.wmsm_groth16_key) error { return nil })
	})
}

// Prove writes the three points of a proof, which the library has verified if the key has Gamma.
func (k Key) Prove(ctx context.Context, witness, a, b, c []byte) (report Report, err error) {
	var l loan
	defer l.Unpin()
	request := &C.wmsm_groth16_prove_request{
		size:              C.sizeof_wmsm_groth16_prove_request,
		skip_verification: flag(!k.verifies),
		witness_count:     C.uint64_t(len(witness) / ScalarBytes),
		witness:           l.bytes(witness),
		scalar_encoding:   lend(&l, k.encoding.fields),
		point_encoding:    k.encoding.fields,
		a:                 l.bytes(a),
		b:                 l.bytes(b),
		c:                 l.bytes(c),
	}
	err = k.engine.use(func(e *engine) error {
		return k.use(func(key *C.wmsm_groth16_key) error {
			request.key = key
			report, err = run(ctx, func(job **C.wmsm_job, failure *C.wmsm_error) C.wmsm_status {
				return C.wmsm_groth16_prove_start(e.context, request, job, failure)
			})
			return err
		})
	})
	return report, err
}
