// Adds heads to their buckets. Thread i takes head i of this level.
//
// A workgroup sums each of its runs of equal keys as a tree, in place. A run that began in an
// earlier workgroup becomes this one's head in the next level, which lies behind this level. So
// even a bucket that holds the whole stream is summed in logarithmic depth.

struct Params { launch: Launch, first_head: u32, first: u32, count: u32 }

@group(0) @binding(2) var<storage, read_write> head_keys: array<u32>;
@group(0) @binding(3) var<storage, read_write> buckets: array<FeQuad>; // and then the heads

fn key_at(index: u32) -> u32 {
    if index >= params.count { return NO_KEY; }
    let position = params.first + index;
    return head_keys[position];
}

// How many heads of this workgroup come before this one in its run.
fn rank_in_run(thread: Thread, key: u32) -> u32 {
    var rank = 0u;
    for (var reach = WORKGROUP / 2; reach > 0; reach >>= 1) {
        if rank + reach <= thread.lane && key_at(thread.index - rank - reach) == key { rank += reach; }
    }
    return rank;
}

fn run(thread: Thread) {
    let own = params.first_head + params.first + thread.index;
    let key = key_at(thread.index);
    let rank = rank_in_run(thread, key);
    let moves_up = thread.lane == 0 && key != NO_KEY && key_at(thread.index - 1) == key;

    // The last turn, at the same call site, adds the run's bucket.
    for (var reach = 1u; reach <= opaque(WORKGROUP); reach <<= 1) {
        let last = reach == WORKGROUP;
        let has_partner = thread.lane + reach < WORKGROUP && key_at(thread.index + reach) == key;
        if key != NO_KEY && (rank & (2 * reach - 1)) == 0 && select(has_partner, !moves_up, last) {
            let other = select(own + reach, key, last);
            let home = select(own, key, last);
            buckets[home] = point_pack(point_add(point_unpack(buckets[own]), point_unpack(buckets[other])));
        }
        storageBarrier();
    }

    if thread.lane == 0 && thread.index < params.count {
        let above = params.first + params.count + thread.group;
        head_keys[above] = select(NO_KEY, key, moves_up);
        let home = params.first_head + above;
        if moves_up { buckets[home] = buckets[own]; }
    }
}
