// The page's settings, from its URL. Whoever wrote the link chose them, so each one is bounded.
import { messageOf } from "../src/errors.js";
import { type Curve, curves, type Tuning } from "../src/types.js";

export const LOG_N = { least: 4, most: 20 };
const MOST_ITEMS = 8;
const MOST_QUERY_LENGTH = 2000;
const PARAMETERS =
  "curve accum field proof logn sweep first chart cross g reps autorun id cfg".split(" ");

export interface Config {
  autorun?: "env-probe" | "proof" | "bench" | "cross-check";
  /** Names the run in its reports. */
  id: string;
  curve: Curve;
  tuning: Tuning;
  reps: number;
  g: number[];
  /** The size of the proof, as log2 of its constraints. */
  proof: number;
  /** This and the rest are sizes, as log2 of the terms. */
  logn: number;
  sweep: number[];
  first: number[];
  chart: number[];
  cross: number[];
}

/** What a link asks for. */
export interface Link {
  /** The defaults, but for the id, if the link has a `mistake`. */
  config: Config;
  mistake?: string;
  /** Hosts and chat programs add parameters of their own, so unknown ones stop nothing. */
  warnings: string[];
  /** The link was meant for a device that nobody watches. */
  unattended: boolean;
}

export function readLink(search: string): Link {
  const query = new URLSearchParams(search);
  const unattended = ["autorun", "id", "cfg"].some((name) => query.has(name));
  try {
    for (const [name, value] of unpack(query.get("cfg"))) query.append(name, value);
    if (search.length > MOST_QUERY_LENGTH) {
      throw new Error(`the query is longer than ${MOST_QUERY_LENGTH} characters`);
    }
    return { config: parseConfig(query), warnings: unknownParameters(query), unattended };
  } catch (error) {
    const config = parseConfig(new URLSearchParams({ id: query.get("id") ?? "" }));
    const mistake = `Bad link: ${messageOf(error)}. The page uses its defaults instead.`;
    return { config, mistake, warnings: unknownParameters(query), unattended };
  }
}

/** The affine accumulators, stream and coop, have no formulas for the Edwards curve. */
export function canRun(curve: Curve, { accumulator }: Tuning): boolean {
  return curve !== "ed-bls12-377" || (accumulator !== "stream" && accumulator !== "coop");
}

function unknownParameters(query: URLSearchParams): string[] {
  const unknown = new Set([...query.keys()].filter((name) => !PARAMETERS.includes(name)));
  if (unknown.size === 0) return [];
  const names = [...unknown].map((name) => `"${name}"`).join(", ");
  return [`The link's ${names} had no effect: the settings are ${PARAMETERS.join(", ")}.`];
}

function parseConfig(query: URLSearchParams): Config {
  const choice = <T extends string>(name: string, choices: readonly T[]): T | undefined => {
    const value = query.get(name);
    if (value === null || choices.includes(value as T)) return (value ?? undefined) as T;
    throw new Error(`${name} is "${value}", not one of ${choices.join(", ")}`);
  };
  const integer = (name: string, text: string, { least, most } = LOG_N): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new Error(`${name} has "${text}", not an integer from ${least} to ${most}`);
  };
  const list = (name: string, usual: string, range = LOG_N): number[] => {
    const items = (query.get(name) ?? usual).split(",");
    if (items.length > MOST_ITEMS) throw new Error(`${name} has more than ${MOST_ITEMS} values`);
    const values = new Set(items.map((item) => integer(name, item.trim(), range)));
    return [...values].sort((a, b) => a - b);
  };
  const powersOfTwo = (name: string, values: number[]): number[] => {
    const bad = values.find((value) => (value & (value - 1)) !== 0);
    if (bad !== undefined) throw new Error(`${name} has ${bad}, not a power of two`);
    return values;
  };

  const curve = choice("curve", curves) ?? "bn254";
  const tuning: Tuning = {
    accumulator: choice("accum", ["auto", "xyzz", "stream", "coop"]),
    field: choice("field", ["auto", "shadow", "narrow"]),
  };
  if (!canRun(curve, tuning)) throw new Error(`on ${curve}, accum must be auto or xyzz`);

  return {
    autorun: choice("autorun", ["env-probe", "proof", "bench", "cross-check"]),
    id: (query.get("id") ?? "").slice(0, 100),
    curve,
    tuning,
    reps: integer("reps", query.get("reps") ?? "8", { least: 1, most: 32 }),
    // A whole workgroup of 64 has lost an Adreno device, so it runs only if the URL asks for it.
    g: powersOfTwo("g", list("g", "1,8,16,32", { least: 1, most: 64 })),
    proof: integer("proof", query.get("proof") ?? "14", { least: 4, most: 18 }),
    logn: integer("logn", query.get("logn") ?? "14"),
    sweep: list("sweep", "12,14,16"),
    first: list("first", "16,17,18,19,20"),
    chart: list("chart", "8,10,12,14,16"),
    cross: list("cross", "8,10"),
  };
}

/** Either alphabet of base64, padded or not. A query turns each "+" into a space. */
function unpack(cfg: string | null): URLSearchParams {
  if (cfg === null) return new URLSearchParams();
  let bytes: Uint8Array;
  try {
    const binary = atob(cfg.replace(/[- ]/g, "+").replace(/_/g, "/"));
    bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  } catch {
    throw new Error("cfg is not base64");
  }
  const text = new TextDecoder().decode(bytes).trim();
  if (!/^\??[\w-]+=/.test(text)) throw new Error('cfg holds no query, such as "autorun=bench"');
  return new URLSearchParams(text);
}
