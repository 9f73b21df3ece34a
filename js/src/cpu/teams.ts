import type { PointSet } from "../core/work.js";
import type { CpuWorker } from "./worker.js";
import { Member } from "./member.js";
import { Share } from "./share.js";

/** Every member loads the whole share and reads all its scalars, so a larger team gains nothing. */
const LARGEST_TEAM = 8;
/** The most that all the copies of one set may hold. A larger set forms no teams. */
const MOST_COPIED_BYTES = 16 * 2 ** 20;
/** Additions for each base. A lighter job is mostly reading scalars, which every member repeats. */
const HEAVY = 6;

/**
 * Workers that hold the same share of a set and divide its windows among them. With more points
 * each, they can use wider windows, and a fast core can take more windows than a slow one.
 */
export interface Team {
  readonly share: Share;
  readonly members: readonly Member[];
}

/**
 * How one set is divided among the workers. At first each has its own points, which gives the
 * quickest check and first sum. At the second heavy job they form teams, since copies then pay.
 */
export class Deal {
  teams: readonly Team[];
  readonly #set: PointSet;
  #heavyJobs = 0;

  constructor(
    set: PointSet,
    readonly workers: readonly CpuWorker[],
  ) {
    this.#set = set;
    this.teams = formTeams(workers, 1);
  }

  /** `work` is in additions. Jobs that have started keep the teams that they had. */
  noteJob(work: number): void {
    const { count, group, format } = this.#set;
    if (work < HEAVY * count || ++this.#heavyJobs !== 2 || format.fields.compressed) return;
    const copies = Math.min(
      Math.floor(MOST_COPIED_BYTES / (count * group.pointBytes)),
      LARGEST_TEAM,
    );
    if (copies > 1 && this.workers.length > 1) this.teams = formTeams(this.workers, copies);
  }
}

function formTeams(workers: readonly CpuWorker[], largest: number): Team[] {
  const length = Math.ceil(workers.length / largest);
  const firstOf = (team: number): number => Math.floor((team * workers.length) / length);
  return Array.from({ length }, (_, team) => {
    const [first, end] = [firstOf(team), firstOf(team + 1)];
    const share = new Share(first, end, workers.length);
    return { share, members: workers.slice(first, end).map((worker) => new Member(worker, share)) };
  });
}
