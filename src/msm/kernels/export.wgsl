// Writes what the reduction left in the host's form. Team i takes row i of the buckets, and row k of
// the grid takes its k-th result: the weighted sum, the plain sum, and then one for each `span` bits
// of s (see combine.wgsl). Horner's rule joins the sums of those bits, to spare the host additions.
//
// Every word is XORed with `seal`, which changes with each job. So neither zeros nor the words of an
// earlier job can pass for a point.

struct Params { launch: Launch, rows: u32, total: u32, results: u32, span: u32, seal: u32 }

@group(0) @binding(2) var<storage, read> sums: array<FeQuad>;
@group(0) @binding(3) var<storage, read_write> exported: array<vec4u>;

// This thread's coordinate of the point that counts 2^place times in a result; blank if none does.
fn term(row: u32, result: u32, place: u32, role: u32) -> Fe {
    var first = select(0u, params.total, result == 0);
    var exists = place == 0;
    if result >= 2 {
        first = params.rows * power_of_two((result - 2) * params.span + place);
        exists = first < params.total;
    }
    let item = first + row;
    var coordinate = Fe();
    if exists && row < params.rows { coordinate = fe_of_quad(sums[item], role); }
    return coordinate;
}

fn run(thread: Thread) {
    let row = team_of(thread.column);
    let role = role_of(thread.lane);

    // Even turns double and odd ones add a term, so that the addition is inlined once.
    var sum = term(row, thread.row, params.span - 1, role);
    for (var turn = 2 * params.span - 2; turn > 0; turn--) {
        var other = sum;
        if (turn & 1) == 1 { other = term(row, thread.row, turn >> 1, role); }
        sum = team_add(thread.lane, sum, other);
    }

    sum = team_for_host(thread.lane, sum);
    var limbs = fe_c0(sum);
    for (var component = 0u; component < opaque(DEGREE) && row < params.rows; component++) {
        var words = fp_pack(fp_mul(limbs, FP_HOST_ONE));
        let element = ((row * params.results + thread.row) * 4 + role) * DEGREE + component;
        for (var quad = 0u; quad < FP_QUADS; quad++) {
            let target_quad = element * FP_QUADS + quad;
            exported[target_quad] = words[quad] ^ vec4u(params.seal);
        }
        limbs = fe_c1(sum);
    }
}
