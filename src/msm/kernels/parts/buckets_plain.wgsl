// How `xyzz` and the kernels after it read and write a bucket or a head. Here it is a Point, and
// `anchors` is unused. buckets_anchored.wgsl has the same names.

alias RunningSum = Point;

fn empty_sum() -> RunningSum { return Point(); }

fn sum_add_base(sum: RunningSum, base: Base, negate: bool) -> RunningSum {
    return point_add_base(sum, base, negate);
}

fn open_bucket(index: u32) -> RunningSum { return point_unpack(buckets[index]); }
fn close_bucket(index: u32, sum: RunningSum) { buckets[index] = point_pack(sum); }

fn bucket_point(index: u32) -> Point { return point_unpack(buckets[index]); }
fn bucket_coordinate(index: u32, which: u32) -> Fe { return fe_of_quad(buckets[index], which); }
