// Four neighbouring threads, a "team", hold one point between them: a coordinate each, in the order
// of point_pack. They multiply side by side, so an addition takes about a third of the time, and
// a thread needs few registers. That pays where additions wait for each other.
//
// A team_*.wgsl defines two functions, which all threads of the workgroup must call together:
// - `team_add` takes this thread's coordinate of two points, and returns its coordinate of their sum.
//   A team with nothing to add passes a blank point, and then multiplies nothing.
// - `team_for_host` changes to the coordinates that the host adds in.

const TEAM = 4u;
const TEAMS = WORKGROUP / TEAM;

fn team_of(thread: u32) -> u32 { return thread >> 2; }
fn role_of(thread: u32) -> u32 { return thread & (TEAM - 1); }

// What the member of this lane's team with that role has posted.
fn posted(lane: u32, role: u32) -> Fe {
    let member = lane - role_of(lane) + role;
    return board[member];
}

// The point that this lane's team has posted, as storage holds it.
fn posted_point(lane: u32) -> FeQuad {
    return fe_quad(posted(lane, 0), posted(lane, 1), posted(lane, 2), posted(lane, 3));
}
