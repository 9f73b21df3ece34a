import type { PointSet } from "../core/work.js";
import type { Lane } from "./lane.js";
import { Member } from "./member.js";
import { Share } from "./share.js";

/** Every member loads the whole share and reads all its scalars, which larger teams do not repay. */
const LARGEST_TEAM = 8;
/** Of all the copies of a set's points, unless there is only one. */
const MOST_COPIED_BYTES = 16 * 2 ** 20;

/**
 * Workers that hold the same share of a set and cut its work by windows. Those can then be wider
 * than if each had points of its own, and a fast core can take more of them.
 */
export interface Team {
  readonly share: Share;
  readonly members: readonly Member[];
}

export function formTeams(set: PointSet, lanes: readonly Lane[]): Team[] {
  const length = Math.ceil(lanes.length / largestTeam(set));
  const firstOf = (team: number): number => Math.floor((team * lanes.length) / length);
  return Array.from({ length }, (_, team) => {
    const [first, end] = [firstOf(team), firstOf(team + 1)];
    const share = new Share(first, end, lanes.length);
    return { share, members: lanes.slice(first, end).map((lane) => new Member(lane, share)) };
  });
}

function largestTeam(set: PointSet): number {
  const slowToLoad = set.format.fields.compressed || set.check === "subgroup";
  if (slowToLoad || !set.resident) return 1;
  const copies = Math.floor(MOST_COPIED_BYTES / (set.count * set.group.pointBytes));
  return Math.max(Math.min(LARGEST_TEAM, copies), 1);
}
