// The first script: it reports the device before the library and its WebAssembly are fetched.
import { messageOf } from "../src/errors.js";
import { autorun } from "./autorun.js";
import { readLink } from "./config.js";
import { byId, showAlert, showStatus, tableElement } from "./dom.js";
import { deviceTable, type Environment, limitsTable, probe } from "./environment.js";
import { History } from "./history.js";
import { Reporter } from "./reporter.js";
import { summaryJson, summaryMarkdown, type Visit } from "./summary.js";

function showDevice(environment: Environment): void {
  byId("div", "device").append(tableElement(deviceTable(environment)));
  byId("details", "limits").append(tableElement(limitsTable(environment)));
  byId("details", "limits").hidden = !environment.adapter;
  if (environment.problem) showAlert(`${environment.problem} Only the CPU can be measured.`);
}

/** The text stays in view too: a page from plain http has no clipboard. */
async function copy(text: string): Promise<void> {
  const box = Object.assign(byId("textarea", "copied"), { value: text, hidden: false });
  try {
    await navigator.clipboard.writeText(text);
    showStatus("Copied");
  } catch {
    box.select();
    showStatus("Copy the selected text by hand");
  }
}

function enableSharing(visit: Visit, history: History): void {
  const json = (): string => JSON.stringify(summaryJson(visit, history.results), null, 2);
  byId("button", "copy-json").onclick = () => void copy(json());
  byId("button", "copy-markdown").onclick = () =>
    void copy(summaryMarkdown(visit, history.results));
  byId("button", "clear").onclick = () => history.clear();
}

const link = readLink(location.search);
const reporter = new Reporter(link.config.id);
try {
  const complaints = [link.mistake ?? [], link.warnings].flat();
  complaints.forEach(showAlert);
  // A farm cannot see the page, so a link that fails to start a run reports why.
  if (link.unattended && !link.config.autorun && complaints.length > 0) {
    void reporter.send("error", { message: complaints.join(" ") });
  }

  const visit = { link, environment: await probe() };
  const history = new History();
  showDevice(visit.environment);
  enableSharing(visit, history);
  if (link.config.autorun) await autorun(visit, history, reporter);
  else await (await import("./app.js")).App.start(visit, history);
} catch (error) {
  if (link.unattended) void reporter.send("error", { message: messageOf(error) });
  showAlert(`The page could not start: ${messageOf(error)}`);
  showStatus("Failed", 0);
}
