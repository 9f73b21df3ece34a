import { hasCode } from "../errors.js";
import type { JobOptions } from "../types.js";

/** Waits for every part of a job, so that the failure it throws is that of the first bad item. */
export async function settle<T>(
  parts: Promise<T>[],
  { onProgress }: JobOptions = {},
): Promise<T[]> {
  let done = 0;
  const outcomes = await Promise.allSettled(
    parts.map(async (part) => {
      const value = await part;
      onProgress?.(++done / parts.length);
      return value;
    }),
  );
  const failures = outcomes.flatMap((o) => (o.status === "rejected" ? [o.reason as unknown] : []));
  if (failures.length === 0) return outcomes.map((o) => (o as PromiseFulfilledResult<T>).value);
  const badItems = failures.filter((error) => hasCode(error, "point", "scalar"));
  badItems.sort((a, b) => (a.msm ?? 0) - (b.msm ?? 0) || (a.index ?? 0) - (b.index ?? 0));
  throw badItems[0] ?? failures[0];
}
