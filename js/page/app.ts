// The page once the library has loaded: its controls, and the trials that they start.
import { messageOf } from "../src/errors.js";
import { type Choice, type Context, createContext, type Curve, curves } from "../src/index.js";
import { chart } from "./chart.js";
import { type Config, LOG_N } from "./config.js";
import { byId, element, showAlert, showStatus, showTable } from "./dom.js";
import type { Environment } from "./environment.js";
import type { Results } from "./results.js";
import * as trials from "./trials.js";

const TRIALS = {
  selftest: { title: "Self-test", needsGpu: true, run: trials.selftest },
  msm: { title: "One MSM", needsGpu: false, run: trials.oneMsm },
  sweep: { title: "A/B sweep", needsGpu: true, run: trials.sweep },
  first: { title: "First runs", needsGpu: true, run: trials.firstRuns },
  chart: { title: "GPU vs CPU", needsGpu: false, run: trials.gpuAgainstCpu },
  cross: { title: "Cross-check", needsGpu: true, run: trials.crossCheck },
};

export type TrialName = keyof typeof TRIALS;
export const BENCH: TrialName[] = ["first", "selftest", "msm", "sweep", "chart"];

export class App {
  readonly #context: Context;
  readonly #results: Results;
  readonly #environment: Environment;
  #config: Config;

  static async start(config: Config, environment: Environment, results: Results): Promise<App> {
    const app = new App(
      await createContext({ tuning: config.tuning }),
      config,
      environment,
      results,
    );
    await app.#showChoice();
    app.#addControls();
    return app;
  }

  private constructor(
    context: Context,
    config: Config,
    environment: Environment,
    results: Results,
  ) {
    this.#context = context;
    this.#config = config;
    this.#environment = environment;
    this.#results = results;
  }

  /** Runs those of the trials that this device can. False if one failed or the visitor stopped. */
  async run(names: TrialName[]): Promise<boolean> {
    const [controls, stop] = [byId("fieldset", "controls"), byId("button", "stop")];
    const stopper = new AbortController();
    const failures = this.#results.failures.length;
    stop.onclick = () => stopper.abort();
    [controls.disabled, stop.disabled] = [true, false];
    for (const name of names.filter((name) => this.#canRun(name))) {
      try {
        await this.#runTrial(name, stopper.signal);
      } catch (error) {
        if (stopper.signal.aborted) break;
        this.#fail(name, messageOf(error));
      }
    }
    [controls.disabled, stop.disabled] = [false, true];
    const failure = this.#results.failures.slice(failures).at(-1);
    if (stopper.signal.aborted) showStatus("Stopped", 0);
    else showStatus(failure ? `Failed. ${failure}` : "Done", failure ? 0 : 1);
    return !failure && !stopper.signal.aborted;
  }

  #canRun(name: TrialName): boolean {
    return this.#environment.adapter !== null || !TRIALS[name].needsGpu;
  }

  #fail(name: TrialName, message: string): void {
    const failure = `${TRIALS[name].title}: ${message}`;
    this.#results.failures.push(failure);
    showAlert(failure);
  }

  async #runTrial(name: TrialName, signal: AbortSignal): Promise<void> {
    const { adapter } = this.#environment;
    const { curve } = this.#config;
    const title = `${TRIALS[name].title}, ${curve}${adapter?.software ? ", software adapter" : ""}`;
    const id = `${name}-${curve}`;
    const section = document.getElementById(id) ?? element("section", { id });
    byId("div", "results").append(section);
    await TRIALS[name].run({
      config: this.#config,
      context: this.#context,
      hasGpu: adapter !== null,
      signal,
      progress: (doing, done) => showStatus(`${TRIALS[name].title}: ${doing}`, done),
      warn: (message) => this.#fail(name, message),
      publish: (result) => {
        const table = { ...result.table, title };
        this.#results.trials.set(id, { trial: name, curve, table, data: result.data });
        showTable(section, table, ...(result.chart ? [chart(result.chart)] : []));
      },
    });
  }

  async #showChoice(): Promise<void> {
    const choice = await this.#context.describeGpu(this.#config.curve);
    this.#results.setChoice(choice ? describe(choice) : "the CPU, as there is no GPU", choice);
  }

  #addControls(): void {
    const [curve, logn] = [byId("select", "curve"), byId("select", "logn")];
    for (const name of curves)
      curve.add(new Option(name, name, false, name === this.#config.curve));
    for (let n = LOG_N.least; n <= LOG_N.most; n++) {
      logn.add(new Option(`2^${n}`, String(n), false, n === this.#config.logn));
    }
    curve.onchange = logn.onchange = () => {
      this.#config = { ...this.#config, curve: curve.value as Curve, logn: Number(logn.value) };
      this.#showChoice().catch((error: unknown) => showAlert(messageOf(error)));
    };

    const button = (id: string, title: string, names: TrialName[]): HTMLElement => {
      const disabled = !names.some((name) => this.#canRun(name));
      const onclick = (): void => void this.run(names);
      return element("button", { id: `run-${id}`, disabled, onclick }, title);
    };
    const singles = (Object.keys(TRIALS) as TrialName[]).filter((name) => BENCH.includes(name));
    byId("div", "trials").append(
      button("all", "Run all", BENCH),
      ...singles.map((name) => button(name, TRIALS[name].title, [name])),
    );
    byId("fieldset", "controls").disabled = false;
    showStatus("Ready", 0);
  }
}

function describe({ adapter, tuning, reason }: Choice): string {
  const variant = `${trials.variantName(tuning)}, ${tuning.field} field (${reason})`;
  return adapter.software ? `the CPU. Where this adapter is asked for: ${variant}` : variant;
}
