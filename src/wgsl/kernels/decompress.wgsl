// Turns compressed points into bases. Thread i takes point i of the upload.

// Of the plain value, judged on c1 unless that is zero.
fn has_sign(a: Fe) -> bool {
    var judged = fe_c1(a);
    if fp_is_blank(judged) { judged = fe_c0(a); }
    let plain = fp_canonical(fp_mul(judged, FP_UNIT));
    if params.sign_is_parity == 1 { return (plain[0] & 1) == 1; }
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
