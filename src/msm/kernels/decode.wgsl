// Turns uncompressed points into bases, and checks them. Thread i takes point i of the upload.

fn run(thread: Thread) {
    if thread.index >= params.count { return; }
    let stored = raw_point(thread.index, 2);
    let point = Affine(stored.first, stored.second);
    store_base(thread.index, stored.tag, point, params.checks_curve == 0 || affine_is_on_curve(point));
}
