// Results with the device that they came from, as JSON and as Markdown.
import type { Link } from "./config.js";
import { deviceTable, type Environment, limitsTable } from "./environment.js";
import { caveats, describeRun, type Result, STATUS_NAMES } from "./result.js";
import { toMarkdown } from "./table.js";

/** What is known of a page load before any trial runs. */
export interface Visit {
  link: Link;
  environment: Environment;
}

/** The outer `config` and `choice` are those of the newest result. */
export function summaryJson({ link, environment }: Visit, results: Result[]) {
  const newest = results.at(-1);
  const trials = results
    .filter(({ data }) => data.length > 0)
    .map(({ trial, curve, data, config, choice, status, started, elapsedMs, hidden }) => {
      return { trial, curve, data, config, choice, status, started, elapsedMs, hidden };
    });
  const failures = results.flatMap(({ title, failures }) => failures.map((f) => `${title}: ${f}`));
  // Whoever sent a device to the page wanted its GPU measured.
  if (link.config.autorun && environment.problem) failures.unshift(environment.problem);
  return {
    version: 1,
    config: newest?.config ?? link.config,
    environment,
    choice: newest?.choice ?? null,
    trials,
    failures,
    warnings: link.warnings,
  };
}

export function summaryMarkdown({ link, environment }: Visit, results: Result[]): string {
  const remarks = [environment.problem ?? [], link.warnings].flat();
  const sections = [toMarkdown("This device", deviceTable(environment), remarks)];
  for (const result of results) {
    const status = result.status === "done" ? "" : ` (${STATUS_NAMES[result.status]})`;
    const title = `${result.title}, ${result.curve}${status}`;
    const table = { ...result.table, rows: [...(result.headline ?? []), ...result.table.rows] };
    sections.push(toMarkdown(title, table, [describeRun(result), ...caveats(result)]));
  }
  if (environment.adapter) sections.push(toMarkdown("Limits", limitsTable(environment)));
  return `${sections.join("\n\n")}\n`;
}
