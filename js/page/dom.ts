// All text reaches the page through text nodes, never as markup.
import type { Table } from "./table.js";

const MOST_PHONE_COLUMNS = 4;

export function byId<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  id: string,
): HTMLElementTagNameMap[K] {
  return document.querySelector(`${tag}#${id}`) as HTMLElementTagNameMap[K];
}

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function tableElement({ head, rows, figures }: Table): HTMLElement {
  const cell = (text: string, column: number): HTMLElement => {
    const node = element(column === 0 ? "th" : "td", {}, text);
    node.dataset.heading = head?.[column] ?? "";
    return node;
  };
  const table = element("table", {});
  table.classList.toggle("figures", figures === true);
  table.classList.toggle("wide", (head?.length ?? 0) > MOST_PHONE_COLUMNS);
  if (head) {
    const headings = head.map((text) => element("th", {}, text));
    table.append(element("thead", {}, element("tr", {}, ...headings)));
  }
  table.append(element("tbody", {}, ...rows.map((row) => element("tr", {}, ...row.map(cell)))));
  return table;
}

export const paragraph = (className: "alert" | "quiet", text: string): HTMLElement =>
  element("p", { className }, text);

export function showAlert(message: string): void {
  byId("div", "alerts").append(paragraph("alert", message));
}

/** Without `done`, the progress bar stays as it is. */
export function showStatus(message: string, done?: number): void {
  byId("p", "status").textContent = message;
  if (done !== undefined) byId("progress", "progress").value = done;
}
