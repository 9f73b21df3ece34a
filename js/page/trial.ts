// What every trial is given, and the helpers that trials share.
import { WrongSum } from "../bench/workload.js";
import { hasCode } from "../src/errors.js";
import type { Context, Tuning } from "../src/index.js";
import type { Config } from "./config.js";
import type { Figures } from "./result.js";

export interface Run {
  readonly config: Config;
  readonly context: Context;
  readonly hasGpu: boolean;
  readonly signal: AbortSignal;
  /** `done` is the share of this trial, from 0 to 1. */
  progress(doing: string, done: number): void;
  /** A trial publishes after every row, so a stop loses nothing. */
  publish(figures: Figures): void;
  /** A part of the trial failed, and the rest goes on. */
  fail(message: string): void;
}

export interface Trial {
  title: string;
  needsGpu: boolean;
  /** The settings that it really uses, if it cannot take all. */
  adjust?(config: Config): Config;
  run(run: Run): Promise<void>;
}

export async function timed<T>(work: () => Promise<T>): Promise<[value: T, ms: number]> {
  const start = performance.now();
  return [await work(), performance.now() - start];
}

/** A failed allocation is a RangeError in Chromium and Safari. */
export function isOutOfMemory(error: unknown): error is Error {
  return error instanceof RangeError || hasCode(error, "memory", "limit");
}

/** A browser whose GPU has crashed may offer no adapter from then on. */
export function isGpuFailure(error: unknown): error is Error {
  return hasCode(error, "device", "no-gpu");
}

/** One variant's failure is a finding, and no reason to lose the others' figures. */
export async function attempt<T>(run: Run, name: string, work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof WrongSum || isGpuFailure(error) || isOutOfMemory(error))) throw error;
    run.fail(`${name}: ${error.message}`);
    return undefined;
  }
}

export function variantName({ accumulator, coopG, streamS }: Tuning): string {
  if (accumulator === "coop") return `coop G=${coopG ?? 1}`;
  return accumulator === "stream" && streamS ? `stream S=${streamS}` : (accumulator ?? "auto");
}
