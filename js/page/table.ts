// Results as the visitor reads them, and as Markdown.

export interface Table {
  note?: string;
  /** Without a head, each row is a name and its value. */
  head?: string[];
  rows: string[][];
  /** Every column but the first holds numbers. */
  figures?: boolean;
}

export const formatMs = (ms: number): string => ms.toFixed(ms < 10 ? 2 : ms < 100 ? 1 : 0);

export const formatDuration = (ms: number): string =>
  ms < 1000 ? `${formatMs(ms)} ms` : `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;

/** Adapter names and error messages stay text wherever the Markdown is pasted. */
const escape = (text: string): string =>
  text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|&~]/g, "\\$&");

export function toMarkdown(title: string, table: Table, remarks: string[] = []): string {
  const { note, head = ["", ""], rows, figures } = table;
  const line = (cells: string[]): string => `| ${cells.map(escape).join(" | ")} |`;
  const rule = head.map((_, i) => (figures && i > 0 ? "---:" : "---"));
  const paragraphs = [`### ${title}`, ...remarks, ...(note ? [note] : [])].map(escape);
  if (rows.length > 0) paragraphs.push([head, rule, ...rows].map(line).join("\n"));
  return paragraphs.join("\n\n");
}
