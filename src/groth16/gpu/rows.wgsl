// Rows of the constraint matrices times the witness.
//
// Threads: a team of 2^team_bits neighbouring lanes takes one row. Each lane sums every team-th
// term, and the team adds those sums by a tree. The host sorts rows by length into dispatches with
// larger and larger teams, so that no long row holds up the rest.
//
// Data: signals, coefficients and values are words below r. `signals` is one segment of the
// witness; terms of other segments are left to other dispatches, which add to the same values.

struct Params {
    launch: Launch,
    first_row: u32,
    row_count: u32,
    team: u32,
    team_bits: u32,
    first_signal: u32,
    signal_count: u32,
}

struct Row { place: u32, first_term: u32, end_term: u32 }
struct Term { signal: u32, coefficient: u32 }

@group(0) @binding(2) var<storage, read> rows: array<Row>;
@group(0) @binding(3) var<storage, read> terms: array<Term>;
@group(0) @binding(4) var<storage, read> coefficients: array<FpWords>;
@group(0) @binding(5) var<storage, read> signals: array<FpWords>;
@group(0) @binding(6) var<storage, read_write> values: array<FpWords>;

var<workgroup> partial_sums: array<Fp, WORKGROUP>;

// Magnitude 1 in, and out.
fn sum_of(a: Fp, b: Fp) -> Fp { return fp_shrink(fp_add(a, b)); }

fn run(thread: Thread) {
    let index = shift_right(thread.index, params.team_bits);
    let member = thread.lane & (params.team - 1);
    let has_row = index < params.row_count;
    var row = Row();
    if has_row { row = rows[params.first_row + index]; }

    var sum = Fp();
    for (var at = row.first_term + member; at < row.end_term; at += params.team) {
        let term = terms[at];
        let signal = term.signal - params.first_signal;
        if signal < params.signal_count {
            let coefficient = fp_from_words(coefficients[term.coefficient]);
            sum = sum_of(sum, fp_mul(coefficient, fp_from_words(signals[signal])));
        }
    }

    // In each step the upper half of the lanes still at work hands its sums to the lower half.
    for (var half = params.team >> 1; half > 0; half >>= 1) {
        if half <= member && member < 2 * half { partial_sums[thread.lane] = sum; }
        workgroupBarrier();
        if member < half { sum = sum_of(sum, partial_sums[thread.lane + half]); }
    }

    if has_row && member == 0 {
        if params.first_signal != 0 { sum = sum_of(sum, fp_from_words(values[row.place])); }
        values[row.place] = fp_pack(sum);
    }
}
