import { chart } from "./chart.js";
import { byId, element, paragraph, tableElement } from "./dom.js";
import { caveats, describeRun, type Result, STATUS_NAMES } from "./result.js";

const STORAGE_KEY = "wmsm-results-v1";

/** Every result of this tab, each on a card of its own. They outlive a reload, or a crash. */
export class History {
  readonly #cards = new Map<Result, HTMLElement>();

  constructor() {
    for (const result of restore()) {
      if (result.status === "running") result.status = "interrupted";
      this.show(result);
    }
  }

  /** The oldest first. */
  get results(): Result[] {
    return [...this.#cards.keys()];
  }

  /** Puts a new result above the others, or redraws a known one in its place. */
  show(result: Result): HTMLElement {
    let card = this.#cards.get(result);
    if (!card) {
      this.#cards.set(result, (card = element("article", {})));
      byId("div", result.trial === "proof" ? "proofs" : "results").prepend(card);
    }
    card.replaceChildren(...draw(result));
    store(this.results);
    return card;
  }

  /** Forgets all but a result that is still being made. */
  clear(): void {
    for (const [result, card] of this.#cards) {
      if (result.status === "running") continue;
      card.remove();
      this.#cards.delete(result);
    }
    store(this.results);
  }
}

function draw(result: Result): Element[] {
  const { title, status, table } = result;
  const badge = element("span", { className: `status ${status}` }, STATUS_NAMES[status]);
  return [
    element("header", {}, element("h3", {}, title), badge),
    ...caveats(result).map((text) => paragraph("alert", text)),
    ...(result.headline ? [headline(result.headline)] : []),
    ...(result.chart ? [chart(result.chart)] : []),
    tableElement(table),
    ...(table.note ? [paragraph("quiet", table.note)] : []),
    paragraph("quiet", describeRun(result)),
  ];
}

function headline(figures: [label: string, figure: string][]): HTMLElement {
  const items = figures.map(([label, figure]) =>
    element("p", {}, `${label} `, element("strong", {}, figure)),
  );
  return element("div", { className: "headline" }, ...items);
}

// Storage can be full, or barred by the browser's settings. The page then only forgets on a reload.

function restore(): Result[] {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]") as Result[];
  } catch {
    return [];
  }
}

function store(results: Result[]): void {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(results));
  } catch (error) {
    console.warn("The results will not outlive a reload.", error);
  }
}
