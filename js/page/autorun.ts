// A run on a device that nobody watches: all that the page would show goes to its server.
import { byId, showAlert, showStatus } from "./dom.js";
import type { History } from "./history.js";
import { type Reporter, sleep } from "./reporter.js";
import { summaryJson, summaryMarkdown, type Visit } from "./summary.js";

/** The first report gets this head start, since a bad driver can take the page down with it. */
const HEAD_START_MS = 1000;

const TRIALS = { proof: "proof", bench: "all", "cross-check": "cross" } as const;

export async function autorun(visit: Visit, history: History, reporter: Reporter): Promise<void> {
  const { link, environment } = visit;
  const { autorun } = link.config;
  const sent = reporter.send("env", { autorun, environment, warnings: link.warnings });
  if (!autorun || autorun === "env-probe") return deliver(sent, "Done");
  const what = TRIALS[autorun];
  await Promise.race([sent, sleep(HEAD_START_MS)]);

  const { results, ending } = await runTrials();
  const json = summaryJson(visit, results);
  const ok = json.failures.length === 0 && results.every(({ status }) => status === "done");
  const markdown = summaryMarkdown(visit, results);
  await deliver(reporter.send("result", { ok, results: json, markdown }), ending);

  async function runTrials() {
    using _heartbeat = reporter.heartbeat(() => byId("p", "status").textContent);
    const { App } = await import("./app.js");
    const app = await App.start(visit, history);
    return await app.run(what);
  }
}

/** The page does not say "Done" before the server has the report. */
async function deliver(sent: Promise<boolean>, ending: string): Promise<void> {
  showStatus("Sending the report");
  const delivered = await sent;
  if (!delivered)
    showAlert("The server did not take the report, so copy the results from the page.");
  showStatus(delivered ? ending : "Finished, but the report was not delivered");
}
