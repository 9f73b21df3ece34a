// Adds heads to their buckets, by the schedule of slices.wgsl: thread i takes the `fan_in` heads of
// slice i, and may leave a head of its own for the next level. Levels lie one after another in the
// same two buffers, so even a bucket that holds the whole stream is summed in logarithmic depth.

struct Params { launch: Launch, first: u32, count: u32, fan_in: u32 }

@group(0) @binding(2) var<storage, read_write> head_keys: array<u32>;
@group(0) @binding(3) var<storage, read_write> heads: array<FeQuad>;
@group(0) @binding(4) var<storage, read_write> buckets: array<FeQuad>;

fn run(thread: Thread) {
    let level_end = params.first + params.count;
    let first = params.first + thread.index * params.fan_in;
    if first >= level_end { return; }
    let end = min(first + params.fan_in, level_end);
    let own_head = level_end + thread.index;

    var head_key = NO_KEY;
    let before = first - 1;
    if thread.index > 0 && head_keys[before] == head_keys[first] { head_key = head_keys[first]; }
    head_keys[own_head] = head_key;

    var sum = Point();
    var open_key = head_key;
    var position = first;
    loop {
        // Skipping apart from adding lets lanes with few heads add in the same turn.
        while position < end && head_keys[position] == NO_KEY { position++; }
        if position == end { break; }
        let key = head_keys[position];
        if key != open_key {
            open_key = key;
            sum = point_unpack(buckets[key]);
        }
        sum = point_add(sum, point_unpack(heads[position]));
        position++;
        if position < end && head_keys[position] == key { continue; }
        if key == head_key {
            heads[own_head] = point_pack(sum);
        } else {
            buckets[key] = point_pack(sum);
        }
    }
}
