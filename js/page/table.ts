// Results as the visitor reads them, and as Markdown.

export interface Table {
  title: string;
  note?: string;
  /** Without a head, each row is a name and its value. */
  head?: string[];
  rows: string[][];
  /** Every column but the first holds numbers. */
  figures?: boolean;
}

export const formatMs = (ms: number): string => ms.toFixed(ms < 10 ? 2 : ms < 100 ? 1 : 0);

/** Adapter names and error messages stay text wherever the Markdown is pasted. */
const escape = (text: string): string =>
  text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|&~]/g, "\\$&");

export function toMarkdown({ title, note, head = ["", ""], rows, figures }: Table): string {
  const line = (cells: string[]): string => `| ${cells.map(escape).join(" | ")} |`;
  const rule = head.map((_, i) => (figures && i > 0 ? "---:" : "---"));
  const table = [head, rule, ...rows].map(line).join("\n");
  return [`### ${escape(title)}`, note && escape(note), table].filter(Boolean).join("\n\n");
}
