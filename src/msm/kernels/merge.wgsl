// Adds heads to their buckets (see parts/slices.wgsl). Team i takes head i of this level.
//
// Neighbouring heads with the same key are a "run". A workgroup sums each of its runs as a tree. A
// run that began in an earlier workgroup becomes this one's head in the next level, which follows
// this level in both buffers. So even a bucket that holds the whole stream takes logarithmic depth.

struct Params { launch: Launch, first_head: u32, first: u32, count: u32 }

@group(0) @binding(2) var<storage, read_write> head_keys: array<u32>;
@group(0) @binding(3) var<storage, read_write> buckets: array<FeQuad>; // and then the heads
@group(0) @binding(4) var<storage, read_write> anchors: array<AffineVectors>;

fn key_at(head: u32) -> u32 {
    if head >= params.count { return NO_KEY; }
    let position = params.first + head;
    return head_keys[position];
}

// How many heads of this workgroup come before this one in its run.
fn rank_in_run(head: u32, team: u32, key: u32) -> u32 {
    var rank = 0u;
    for (var reach = TEAMS / 2; reach > 0; reach >>= 1) {
        if rank + reach <= team && key_at(head - rank - reach) == key { rank += reach; }
    }
    return rank;
}

fn run(thread: Thread) {
    let head = team_of(thread.index);
    let team = team_of(thread.lane);
    let role = role_of(thread.lane);
    let key = key_at(head);
    let live = key != NO_KEY;
    let rank = rank_in_run(head, team, key);
    let moves_up = live && team == 0 && key_at(head - 1) == key;

    let own = params.first_head + params.first + head;
    var sum = Fe();
    if live { sum = bucket_coordinate(own, role); }

    // After the levels of the tree, one more turn adds the run's bucket at the same call site.
    let longest = workgroup_max(thread.lane, select(0u, rank + 1, live && role == 0));
    for (var reach = 1u; reach < 2 * longest; reach <<= 1) {
        post(thread.lane, sum);
        var other = Fe();
        if live && (rank & (2 * reach - 1)) == 0 {
            let has_partner = team + reach < TEAMS && key_at(head + reach) == key;
            if has_partner { other = posted(thread.lane + TEAM * reach, role); }
            if reach >= longest && !moves_up { other = bucket_coordinate(key, role); }
        }
        sum = team_add(thread.lane, sum, other);
    }

    let above = params.first + params.count + thread.group;
    let home = select(key, params.first_head + above, moves_up);
    post(thread.lane, sum);
    if live && rank == 0 && role == 0 { buckets[home] = posted_point(thread.lane); }
    if thread.lane == 0 && head < params.count { head_keys[above] = select(NO_KEY, key, moves_up); }
}
