import type { Choice, Curve } from "../src/types.js";
import type { Config } from "./config.js";
import { byId, element, showStatus, showTable, tableElement } from "./dom.js";
import { deviceTable, type Environment, limitsTable } from "./environment.js";
import { type Table, toMarkdown } from "./table.js";

interface Trial {
  trial: string;
  curve: Curve;
  table: Table;
  data: object[];
}

/** All that the page has found, the panel that describes the device, and the copy buttons. */
export class Results {
  readonly trials = new Map<string, Trial>();
  readonly failures: string[] = [];
  readonly #config: Config;
  readonly #environment: Environment;
  #device: Table;
  #choice: Choice | null = null;

  constructor(config: Config, environment: Environment) {
    this.#config = config;
    this.#environment = environment;
    this.#device = deviceTable(environment);
    this.#showDevice();
    byId("button", "copy-markdown").onclick = () => void copy(this.toMarkdown());
    byId("button", "copy-json").onclick = () => void copy(JSON.stringify(this, null, 2));
  }

  setChoice(text: string, choice: Choice | null): void {
    this.#choice = choice;
    this.#device = deviceTable(this.#environment);
    this.#device.rows.splice(1, 0, ["Auto chose", text]);
    this.#showDevice();
  }

  toJSON(): object {
    return {
      version: 1,
      config: this.#config,
      environment: this.#environment,
      choice: this.#choice && { tuning: this.#choice.tuning, reason: this.#choice.reason },
      trials: [...this.trials.values()].map(({ trial, curve, data }) => ({ trial, curve, data })),
      failures: this.failures,
    };
  }

  toMarkdown(): string {
    const failures = { title: "Failures", head: ["Message"], rows: this.failures.map((f) => [f]) };
    const trials = [...this.trials.values()].map(({ table }) => table);
    const tables = [this.#device, ...trials, failures, limitsTable(this.#environment)];
    return `${tables
      .filter(({ rows }) => rows.length > 0)
      .map(toMarkdown)
      .join("\n\n")}\n`;
  }

  #showDevice(): void {
    const section = byId("section", "device");
    showTable(section, this.#device);
    if (!this.#environment.adapter) return;
    const limits = tableElement(limitsTable(this.#environment));
    section.append(element("details", {}, element("summary", {}, "Limits"), limits));
  }
}

/** The text stays in view too: a page from plain http has no clipboard. */
async function copy(text: string): Promise<void> {
  const box = Object.assign(byId("textarea", "copied"), { value: text, hidden: false });
  try {
    await navigator.clipboard.writeText(text);
    showStatus("Copied", 0);
  } catch {
    box.select();
    showStatus("Copy the selected text by hand", 0);
  }
}
