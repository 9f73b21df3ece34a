// One run of one trial. It carries the settings that made it, and is plain data that can be stored.
import type { Choice, Curve } from "../src/types.js";
import type { ChartPoint } from "./chart.js";
import type { Config } from "./config.js";
import { formatDuration, type Table } from "./table.js";

/** What a trial has measured so far. */
export interface Figures {
  table: Table;
  /** The same figures unrounded, for JSON. */
  data: object[];
  chart?: ChartPoint[];
  /** A few figures to show large, above the table. */
  headline?: [label: string, figure: string][];
}

export const STATUS_NAMES = {
  running: "Running",
  done: "Done",
  failed: "Failed",
  stopped: "Stopped, incomplete",
  interrupted: "Cut short by a reload",
};

export interface Result extends Figures {
  trial: string;
  title: string;
  curve: Curve;
  config: Config;
  /** What the library would run on the GPU under `config`; null without a GPU. */
  choice: Pick<Choice, "tuning" | "reason"> | null;
  /** The curve and the choice in words. */
  setting: string;
  status: keyof typeof STATUS_NAMES;
  /** In the form of `Date.toISOString`. */
  started: string;
  /** The whole wait, with making the input and compiling. */
  elapsedMs?: number;
  /** The page was out of sight for a part of the run. */
  hidden: boolean;
  /** The adapter is a software one. */
  software: boolean;
  failures: string[];
}

export function describeRun({ setting, started, elapsedMs }: Result): string {
  const took = elapsedMs === undefined ? "" : `, took ${formatDuration(elapsedMs)} in all`;
  return `${setting}. Started at ${new Date(started).toLocaleTimeString()}${took}.`;
}

/** Every reason not to take the figures at face value. */
export function caveats({ failures, hidden, software }: Result): string[] {
  const all = [...failures];
  if (hidden) all.push("The page was hidden during this run, so its times may be too long.");
  if (software) all.push("This “GPU” is a software adapter, which runs on the CPU.");
  return all;
}
