// One pass of a transform: `levels` levels of butterflies. plan.h has the algebra.
//
// A line is the 2^levels values, its rows, that those levels mix. It takes half as many lanes, and
// a workgroup takes as many neighbouring lines as it has lanes for. The line is in the low bits of
// the lane, so that neighbouring lanes touch neighbouring memory. Each lane keeps one butterfly's
// two values in registers, and between levels trades one of them with another lane.
//
// Values in storage are 256-bit words below p. Table entries are limbs, in Montgomery form.
// Powers of two come as masks and multipliers, since some drivers get division and variable shifts
// wrong.

// factor * ratio^e is the product of `parts` entries: high[e >> low_bits], then low[e & low_mask].
struct Powers { parts: u32, high: u32, low: u32, low_bits: u32, low_mask: u32, unused: u32, unused_too: vec2u }

// Row i of line t lies at (t & ~inner_mask) * rows + (t & inner_mask) + i * (inner_mask + 1).
struct Side { inner_mask: u32, reversed: u32, unused: vec2u }

struct Params {
    launch: Launch,
    input: Side,
    output: Side,
    before: Powers,
    after: Powers,
    first_line: u32, // this dispatch's lines, counted in its buffers
    end_line: u32,
    line_offset: u32, // from there to the count in the whole vector
    line_mask: u32, // the lines of one transform, less 1
    line_mirror: u32, // 2^32 / those lines
    levels: u32,
    rows: u32,
    row_mirror: u32, // 2^32 / rows
    group_lines: u32, // in a workgroup
    group_line_bits: u32,
    frequency_mask: u32, // 2^(the levels of earlier passes) - 1
    twiddles: u32, // the first entry of the powers of the root of order `rows`
    in_place: u32,
}

@group(0) @binding(2) var<storage, read> tables: array<FpVectors>;
@group(0) @binding(3) var<storage, read> source: array<FpWords>;
@group(0) @binding(4) var<storage, read_write> values: array<FpWords>;

// Every slot is written before it is read, so nothing relies on the driver's zeroing. Each lane
// writes the array between its reads, at an index that changes, so no read can leave the loop.
var<workgroup> slots: array<FpVectors, WORKGROUP>;

// A twiddle of 1 spares a product but doubles the magnitude, where a product adds 1. Three such
// levels and five others end at 13, within what a product takes.
const SKIPPING_LEVELS = 3u;

struct Pair { x: Fp, y: Fp }

// Reverses the bits of an index below 2^32 / mirror.
fn mirrored(index: u32, mirror: u32) -> u32 { return reverseBits(index * mirror); }

fn address(side: Side, line: u32, row: u32) -> u32 {
    let inner = line & side.inner_mask;
    let place = select(row, mirrored(row, params.row_mirror), side.reversed != 0);
    return (line - inner) * params.rows + inner + place * (side.inner_mask + 1);
}

fn load(line: u32, row: u32) -> Fp {
    let at = address(params.input, line, row);
    var words = FpWords();
    if params.in_place != 0 { words = values[at]; } else { words = source[at]; }
    return fp_from_words(words);
}

// One step of Montgomery's reduction brings any magnitude down to 1. It also divides by 2^FP_BITS,
// which the plan makes up for in a table.
fn store(line: u32, row: u32, value: Fp) {
    values[address(params.output, line, row)] = fp_pack(fp_mix(value, 1, Fp(), 0));
}

// The two values take turns at one call site of the product, which keeps the compile short.
fn scaled(given: Pair, powers: Powers, exponents: vec2u) -> Pair {
    var pair = given;
    for (var turn = 0u; turn < 2 * powers.parts; turn++) {
        let exponent = select(exponents.x, exponents.y, (turn & 1) == 1);
        let high = powers.high + shift_right(exponent, powers.low_bits);
        let entry = select(high, powers.low + (exponent & powers.low_mask), turn >= 2);
        let product = fp_mul(pair.x, fp_of_vectors(tables[entry]));
        pair.x = pair.y;
        pair.y = product;
    }
    return pair;
}

// From rows `butterfly` and `butterfly` + rows / 2, to rows 2 `butterfly` and 2 `butterfly` + 1.
fn butterflies(given: Pair, lane: u32, butterfly: u32) -> Pair {
    var pair = given;
    let half = params.rows >> 1;
    let frequency = mirrored(2 * butterfly, params.row_mirror);
    var span = half;
    var slot = lane; // only this lane has read it since the last barrier, so one barrier a level does
    for (var level = 0u; level < params.levels; level++) {
        let exponent = (frequency * span) & (half - 1);
        if exponent != 0 || level >= SKIPPING_LEVELS {
            pair.y = fp_mul(pair.y, fp_of_vectors(tables[params.twiddles + exponent]));
        }
        // The lanes in the upper half of a block go on with its differences, the others its sums.
        span >>= 1;
        let is_upper = (butterfly & span) != 0;
        let sign = select(1, -1, is_upper);
        let kept = fp_combine(pair.x, pair.y, sign);
        var traded = fp_combine(pair.x, pair.y, -sign);
        if span != 0 {
            slots[slot] = fp_vectors(traded);
            workgroupBarrier();
            slot ^= span * params.group_lines;
            traded = fp_of_vectors(slots[slot]);
        }
        if is_upper { pair = Pair(traded, kept); } else { pair = Pair(kept, traded); }
    }
    return pair;
}

fn run(thread: Thread) {
    // Lanes past the end must reach the barriers too. They compute the last line and store nothing.
    let wanted = params.first_line + thread.group * params.group_lines + (thread.lane & (params.group_lines - 1));
    let line = min(wanted, params.end_line - 1);
    let butterfly = shift_right(thread.lane, params.group_line_bits);

    let stored = (line + params.line_offset) & params.line_mask;
    let opposite = mirrored(stored, params.line_mirror);
    let column = select(stored, opposite, params.input.reversed != 0);
    let frequency = select(opposite, stored, params.input.reversed != 0) & params.frequency_mask;
    let lines = params.line_mask + 1;

    // The first pass scales by the index of the value, and later ones by their twist.
    let rows_in = vec2u(butterfly, butterfly + (params.rows >> 1));
    let exponents = select(rows_in * frequency, rows_in * lines + column, params.frequency_mask == 0);
    var pair = scaled(Pair(load(line, rows_in.x), load(line, rows_in.y)), params.before, exponents);

    pair = butterflies(pair, thread.lane, butterfly);

    let rows_out = vec2u(2 * butterfly, 2 * butterfly + 1) & vec2u(params.rows - 1);
    let places = vec2u(mirrored(rows_out.x, params.row_mirror), mirrored(rows_out.y, params.row_mirror));
    pair = scaled(pair, params.after, places * lines + frequency);

    if wanted == line {
        let turned = params.input.reversed != params.output.reversed;
        let line_out = select(line, line - stored + opposite, turned);
        store(line_out, rows_out.x, pair.x);
        store(line_out, rows_out.y, pair.y);
    }
}
