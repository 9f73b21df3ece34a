// out[i] = scale a[i] b[i] - c[i], where the last term is optional.
//
// Threads: one for each i. Data: words below r. An operand that lies in the buffer of `out` is read
// through that binding, since one buffer cannot be bound both for reading and for writing.

const APART = 0u;
const IN_OUT = 1u;
const ABSENT = 2u;

struct Params {
    launch: Launch,
    scale_low: vec4u, // times R^2, which the two products take away
    scale_high: vec4u,
    firsts: vec4u, // the first index of a, b, c and out
    places: vec3u, // of a, b and c: APART, IN_OUT or ABSENT
    count: u32,
}

@group(0) @binding(2) var<storage, read> a_values: array<FpWords>;
@group(0) @binding(3) var<storage, read> b_values: array<FpWords>;
@group(0) @binding(4) var<storage, read> c_values: array<FpWords>;
@group(0) @binding(5) var<storage, read_write> out_values: array<FpWords>;

fn run(thread: Thread) {
    if thread.index >= params.count { return; }
    let at = params.firsts + thread.index;
    var a = FpWords();
    var b = FpWords();
    var c = FpWords();
    if params.places.x == APART { a = a_values[at.x]; } else { a = out_values[at.x]; }
    if params.places.y == APART { b = b_values[at.y]; } else { b = out_values[at.y]; }
    if params.places.z == APART { c = c_values[at.z]; }
    if params.places.z == IN_OUT { c = out_values[at.z]; }

    let scale = fp_from_words(FpWords(params.scale_low, params.scale_high));
    let product = fp_mul(fp_mul(fp_from_words(a), fp_from_words(b)), scale);
    out_values[at.w] = fp_pack(fp_shrink(fp_sub(product, fp_from_words(c))));
}
