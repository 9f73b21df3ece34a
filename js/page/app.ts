// The page once the library has loaded: its controls, and the trials that they start.
import { messageOf } from "../src/errors.js";
import { type Choice, type Context, createContext, type Curve, curves } from "../src/index.js";
import { canRun, type Config, LOG_N } from "./config.js";
import { byId, element, showStatus } from "./dom.js";
import type { History } from "./history.js";
import * as msm from "./msm-trials.js";
import { proof, withProofCurve } from "./proof-trial.js";
import type { Result } from "./result.js";
import type { Visit } from "./summary.js";
import { type Trial, variantName } from "./trial.js";

type TrialName = "proof" | "selftest" | "msm" | "sweep" | "first" | "chart" | "cross";

const TRIALS: Record<TrialName, Trial> = {
  proof: { title: "Groth16 proof", needsGpu: false, run: proof, adjust: withProofCurve },
  selftest: { title: "Self-test", needsGpu: true, run: msm.selftest },
  msm: { title: "One MSM", needsGpu: false, run: msm.oneMsm },
  sweep: { title: "A/B sweep", needsGpu: true, run: msm.sweep },
  first: { title: "First runs", needsGpu: true, run: msm.firstRuns },
  chart: { title: "GPU vs CPU", needsGpu: false, run: msm.gpuAgainstCpu },
  cross: { title: "Cross-check", needsGpu: false, run: msm.crossCheck },
};

/** First runs leads, since the others would leave it nothing to compile. */
const ALL: TrialName[] = ["first", "selftest", "msm", "sweep", "chart"];

type Progress = (doing: string, done: number) => void;

export class App {
  readonly #context: Context;
  readonly #history: History;
  readonly #adapter: Visit["environment"]["adapter"];
  #config: Config;

  static async start(visit: Visit, history: History): Promise<App> {
    const app = new App(await createContext({ tuning: visit.link.config.tuning }), visit, history);
    await app.#showChoice();
    app.#addControls();
    return app;
  }

  private constructor(context: Context, { link, environment }: Visit, history: History) {
    this.#context = context;
    this.#history = history;
    this.#adapter = environment.adapter;
    this.#config = link.config;
  }

  /** Runs what this device can of it. `ending` says in a word or a sentence how that went. */
  async run(what: TrialName | "all"): Promise<{ results: Result[]; ending: string }> {
    const names = what === "all" ? ALL.filter((name) => this.#canRun(name)) : [what];
    const stopper = new AbortController();
    const results: Result[] = [];
    using _busy = whileBusy(stopper);
    for (const [i, name] of names.entries()) {
      const step = names.length > 1 ? `${i + 1} of ${names.length}. ` : "";
      const progress: Progress = (doing, done) =>
        showStatus(`${step}${TRIALS[name].title}: ${doing}`, (i + done) / names.length);
      results.push(await this.#runTrial(name, stopper.signal, progress));
      if (stopper.signal.aborted) break;
    }
    const failed = results.filter(({ status }) => status === "failed").map(({ title }) => title);
    let ending = failed.length > 0 ? `Failed: ${failed.join(", ")}` : "Done";
    if (stopper.signal.aborted) ending = "Stopped";
    showStatus(ending, ending === "Done" ? 1 : 0);
    return { results, ending };
  }

  #canRun(name: TrialName): boolean {
    return this.#adapter !== null || !TRIALS[name].needsGpu;
  }

  async #runTrial(name: TrialName, signal: AbortSignal, progress: Progress): Promise<Result> {
    const config = TRIALS[name].adjust?.(this.#config) ?? this.#config;
    const [context, start] = [this.#context, performance.now()];
    const result: Result = {
      trial: name,
      title: TRIALS[name].title,
      curve: config.curve,
      config,
      choice: null,
      setting: config.curve,
      status: "running",
      started: new Date().toISOString(),
      hidden: document.hidden,
      software: this.#adapter?.software ?? false,
      failures: [],
      table: { rows: [] },
      data: [],
    };
    const update = (changes: Partial<Result>): HTMLElement =>
      this.#history.show(Object.assign(result, changes));
    const fail = (message: string): void =>
      void update({ failures: [...result.failures, message] });
    const onHidden = (): void => void update({ hidden: true });

    update({}).scrollIntoView({ block: "start" });
    document.addEventListener("visibilitychange", onHidden);
    try {
      progress("starting", 0);
      const choice = await this.#choiceFor(config.curve);
      update({
        choice: choice && { tuning: choice.tuning, reason: choice.reason },
        setting: `On ${config.curve}; ${describe(choice, config)}`,
      });
      const hasGpu = this.#adapter !== null;
      await TRIALS[name].run({ config, context, hasGpu, signal, progress, fail, publish: update });
    } catch (error) {
      if (!signal.aborted) fail(messageOf(error));
    }
    document.removeEventListener("visibilitychange", onHidden);
    const status = result.failures.length > 0 ? "failed" : signal.aborted ? "stopped" : "done";
    update({ status, elapsedMs: performance.now() - start }).scrollIntoView({ block: "nearest" });
    return result;
  }

  /** Without an adapter it does not ask for one again, since that request may never be answered. */
  async #choiceFor(curve: Curve): Promise<Choice | null> {
    return this.#adapter && (await this.#context.describeGpu(curve));
  }

  async #showChoice(): Promise<void> {
    const { curve } = this.#config;
    const text = await this.#choiceFor(curve).then(
      (choice) => describe(choice, this.#config) + (choice ? ` (${choice.reason})` : ""),
      messageOf,
    );
    if (curve === this.#config.curve) byId("p", "choice").textContent = `For ${curve}: ${text}.`;
  }

  #addControls(): void {
    const [curve, logn] = [byId("select", "curve"), byId("select", "logn")];
    for (const name of curves) {
      curve.add(element("option", { disabled: !canRun(name, this.#config.tuning) }, name));
    }
    for (let n = LOG_N.least; n <= LOG_N.most; n++) logn.add(new Option(`2^${n}`, String(n)));
    [curve.value, logn.value] = [this.#config.curve, String(this.#config.logn)];
    curve.onchange = logn.onchange = () => {
      this.#config = { ...this.#config, curve: curve.value as Curve, logn: Number(logn.value) };
      void this.#showChoice();
    };

    for (const name of ["proof", "all", ...ALL] as const) {
      const button = byId("button", `run-${name}`);
      button.disabled = name !== "all" && !this.#canRun(name);
      button.onclick = () => void this.run(name);
    }
    enableControls(true);
    showStatus("Ready", 0);
  }
}

function describe(choice: Choice | null, { tuning }: Config): string {
  if (!choice) return "no GPU";
  const isForced = [tuning.accumulator, tuning.field].some((value) => value && value !== "auto");
  const source = isForced ? "the link's settings give" : "the GPU's default is";
  return `${source} ${variantName(choice.tuning)}, ${choice.tuning.field} layout`;
}

function enableControls(enabled: boolean): void {
  for (const fieldset of document.querySelectorAll("fieldset")) fieldset.disabled = !enabled;
}

/** Leaves only Stop to press, and keeps a phone's screen on where the browser allows that. */
function whileBusy(stopper: AbortController): Disposable {
  const stop = Object.assign(byId("button", "stop"), { disabled: false });
  stop.onclick = () => stopper.abort();
  enableControls(false);
  const { wakeLock } = navigator as Partial<Navigator>;
  const lock = wakeLock?.request().catch(() => undefined);
  return {
    [Symbol.dispose]() {
      stop.disabled = true;
      enableControls(true);
      void lock?.then((held) => held?.release());
    },
  };
}
