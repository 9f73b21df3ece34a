// Turns compressed points into bases. Thread i takes point i of the upload.

// The sign that an encoding gives a coordinate: whether its plain value is odd, or above p / 2. In
// Fp2, c0 decides the first and c1 the second, unless that component is zero.
fn has_sign(a: Fe) -> bool {
    let by_parity = params.sign_is_parity == 1;
    var judged = fe_c1(a);
    if select(fp_is_blank(judged), !fp_is_blank(fe_c0(a)), by_parity) { judged = fe_c0(a); }
    let plain = fp_canonical(fp_mul(judged, FP_UNIT));
    if by_parity { return (plain[0] & 1) == 1; }
    return fp_sign(fp_sub(fp_add(plain, plain), FP_MODULUS)) > 0;
}

fn run(thread: Thread) {
    if thread.index >= params.count { return; }
    let stored = raw_point(thread.index, 1);
    let root = fe_root(other_coordinate_squared(stored.first));
    let wants_sign = stored.tag == TAG_SIGNED;
    let other = fe_negate_if(root.value, has_sign(root.value) != wants_sign);
    let exists = root.exists && !(wants_sign && fe_is_blank(other)); // zero has no sign
    store_base(thread.index, stored.tag, affine_from_kept(stored.first, other), exists);
}
