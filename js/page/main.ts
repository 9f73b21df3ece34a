// The first script: it reports the device before the library and its WebAssembly are fetched.
import { messageOf } from "../src/errors.js";
import { type Config, parseConfig } from "./config.js";
import { byId, showAlert, showStatus } from "./dom.js";
import { type Environment, probe } from "./environment.js";
import { Reporter } from "./reporter.js";
import { Results } from "./results.js";

/** A farm cannot see the page, so a link that was meant to run alone reports its own mistake. */
function readConfig(): Config {
  try {
    return parseConfig(location.search);
  } catch (error) {
    const message = `Bad link: ${messageOf(error)}. The page uses its defaults instead.`;
    showAlert(message);
    if (/[?&](autorun|cfg)=/.test(location.search))
      void new Reporter("").send("error", { message });
    return parseConfig("");
  }
}

async function autorun(config: Config, environment: Environment, results: Results): Promise<void> {
  const reporter = new Reporter(config.id);
  const status = (): string => byId("p", "status").textContent;
  const heard = await reporter.send("env", { autorun: config.autorun, environment });
  if (!heard) showAlert("This server takes no reports, so copy the results from the page.");
  if (config.autorun === "env-probe") {
    showStatus("Done", 1);
    return;
  }

  if (environment.problem) results.failures.push(environment.problem);
  try {
    const passed = await reporter.whileRunning(status, async () => {
      const { App, BENCH } = await import("./app.js");
      const app = await App.start(config, environment, results);
      return app.run(config.autorun === "bench" ? BENCH : ["cross"]);
    });
    const ok = passed && results.failures.length === 0;
    await reporter.send("result", { ok, results, markdown: results.toMarkdown() });
  } catch (error) {
    await reporter.send("error", { message: messageOf(error) });
    throw error;
  }
}

try {
  const config = readConfig();
  const environment = await probe();
  const results = new Results(config, environment);
  if (environment.problem) showAlert(`${environment.problem} Only the CPU can be measured.`);
  if (config.autorun) await autorun(config, environment, results);
  else await (await import("./app.js")).App.start(config, environment, results);
} catch (error) {
  showAlert(`The page could not start: ${messageOf(error)}`);
  showStatus("Failed", 0);
}
