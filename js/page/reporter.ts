const HEARTBEAT_MS = 5000;

/** Tells the page's own server how an unattended run goes. The URL cannot name another. */
export class Reporter {
  readonly #session = Math.random().toString(36).slice(2, 10);
  readonly #id: string;

  constructor(id: string) {
    this.#id = id;
  }

  /** False if the server takes no reports, as a static host does not. */
  async send(kind: "env" | "heartbeat" | "result" | "error", fields: object): Promise<boolean> {
    const elapsedMs = Math.round(performance.now());
    const report = { version: 1, kind, id: this.#id, session: this.#session, elapsedMs, ...fields };
    const headers = { "content-type": "application/json" };
    const request = { method: "POST", headers, body: JSON.stringify(report) };
    return fetch("report", { ...request, mode: "same-origin" }).then(
      (response) => response.ok,
      () => false,
    );
  }

  /** Beats at once, and then until `work` settles. */
  async whileRunning<T>(status: () => string, work: () => Promise<T>): Promise<T> {
    const beat = (): void => void this.send("heartbeat", { status: status() });
    const timer = setInterval(beat, HEARTBEAT_MS);
    beat();
    try {
      return await work();
    } finally {
      clearInterval(timer);
    }
  }
}
