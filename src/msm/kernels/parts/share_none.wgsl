// COOP_G = 1: each thread inverts for itself, with no workgroup memory and no barrier.

fn rounds_together(lane: u32, own_rounds: u32) -> u32 { return own_rounds; }

fn invert_together(lane: u32, a: Fe) -> Fe { return fe_invert(a); }
