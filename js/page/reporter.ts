const HEARTBEAT_MS = 5000;
const POST_TIMEOUT_MS = 10_000;
/** The pause after each failed try. */
const RETRY_MS = [1000, 2000, 4000, 8000, 15_000, 30_000];

export const sleep = (ms: number): Promise<void> => new Promise((wake) => setTimeout(wake, ms));

/** Tells the page's own server how an unattended run goes. The URL cannot name another. */
export class Reporter {
  readonly #session = Math.random().toString(36).slice(2, 10);
  readonly #id: string;

  constructor(id: string) {
    this.#id = id;
  }

  /** False if the server takes no reports, as a static host does not, or stayed out of reach. */
  async send(kind: "env" | "result" | "error", fields: object): Promise<boolean> {
    const body = this.#body(kind, fields);
    let answer = await post(body);
    for (const ms of RETRY_MS) {
      if (answer !== "failed") break;
      await sleep(ms);
      answer = await post(body);
    }
    return answer === "taken";
  }

  /** Beats at once, and then until it is disposed of. A lost beat is not repeated. */
  heartbeat(status: () => string): Disposable {
    const beat = (): void => void post(this.#body("heartbeat", { status: status() }));
    const timer = setInterval(beat, HEARTBEAT_MS);
    beat();
    return { [Symbol.dispose]: () => clearInterval(timer) };
  }

  #body(kind: string, fields: object): string {
    const [id, session, elapsedMs] = [this.#id, this.#session, Math.round(performance.now())];
    return JSON.stringify({ version: 1, kind, id, session, elapsedMs, ...fields });
  }
}

/** Only what has "failed" may succeed on another try. */
async function post(body: string): Promise<"taken" | "refused" | "failed"> {
  const response = await fetch("report", {
    method: "POST",
    mode: "same-origin",
    headers: { "content-type": "application/json" },
    body,
    signal: AbortSignal.timeout(POST_TIMEOUT_MS),
  }).catch(() => undefined);
  if (!response) return "failed";
  const { ok, status } = response;
  if (ok) return "taken";
  // 501 is how some static hosts refuse a POST.
  return status === 408 || status === 429 || (status >= 500 && status !== 501)
    ? "failed"
    : "refused";
}
