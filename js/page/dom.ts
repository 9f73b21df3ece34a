// All text reaches the page through text nodes, never as markup.
import type { Table } from "./table.js";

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
  const row = (cells: string[], isHead: boolean): HTMLElement =>
    element("tr", {}, ...cells.map((c, i) => element(isHead || i === 0 ? "th" : "td", {}, c)));
  const table = element("table", { className: figures ? "figures" : "" });
  if (head) table.append(element("thead", {}, row(head, true)));
  table.append(element("tbody", {}, ...rows.map((cells) => row(cells, false))));
  return element("div", { className: "scroll" }, table);
}

export function showTable(section: HTMLElement, table: Table, ...figure: Node[]): void {
  section.replaceChildren(element("h2", {}, table.title));
  if (table.note) section.append(element("p", { className: "quiet" }, table.note));
  section.append(...figure, tableElement(table));
}

export function showAlert(message: string): void {
  byId("div", "alerts").append(element("p", {}, message));
}

export function showStatus(message: string, done: number): void {
  byId("p", "status").textContent = message;
  byId("progress", "progress").value = done;
}
