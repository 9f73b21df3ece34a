// Writes what the reduction left in the host's form. Column 4 row + c takes coordinate c of that
// row of buckets, and row k of the grid takes its k-th result: the weighted sum, the plain sum, then
// the sum of each bit of s.
//
// Every word is XORed with `seal`, which changes with each job. So neither zeros nor the words of an
// earlier job can pass for a point.

struct Params { launch: Launch, rows: u32, total: u32, results: u32, seal: u32 }

@group(0) @binding(2) var<storage, read> sums: array<FpQuad>;
@group(0) @binding(3) var<storage, read_write> exported: array<vec4u>;

fn run(thread: Thread) {
    let row = thread.column >> 2;
    let coordinate = thread.column & 3;
    if row >= params.rows { return; }
    var item = select(0u, params.total, thread.row == 0);
    if thread.row >= 2 { item = shift_right(params.total, params.results - thread.row); }

    for (var component = 0u; component < opaque(DEGREE); component++) {
        let source = (item + row) * DEGREE + component;
        var words = fp_pack(fp_mul(fp_of_quad(sums[source], coordinate), FP_HOST_ONE));
        let element = ((row * params.results + thread.row) * 4 + coordinate) * DEGREE + component;
        for (var quad = 0u; quad < FP_QUADS; quad++) {
            let target_quad = element * FP_QUADS + quad;
            exported[target_quad] = words[quad] ^ vec4u(params.seal);
        }
    }
}
