// The forms in which snarkjs takes a file, and how to tell whether a file is the one seen before.
import { host } from "#host";
import { linkSignals } from "../abort.js";
import { messageOf, WmsmError } from "../errors.js";
import type { FileStatus } from "../host/host.js";
import { isA } from "../kinds.js";
import type { Source } from "../types.js";
import { isBytes, viewOf } from "../values.js";

/** A path or a URL, bytes, a `Blob`, a stream, or one of snarkjs's file objects. */
export type FileLike =
  | Source
  | { type: "mem"; data?: Uint8Array }
  | { type: "bigMem"; data?: Uint8Array[] }
  | { type: "file"; fileName: string };

/** A file that is about to be read, if what was made of it earlier will not do. */
export interface Sighting {
  source: Source;
  /** Its path, URL or `Blob`. Bytes have no name. */
  name?: string | Blob;
  /** With the name, it stands for the contents, or it is the contents. Absent if nothing does. */
  version?: string | Uint8Array;
  /** Lets go of a source that will not be read. */
  skip?(): void;
}

/** File systems keep time in ticks of up to this, and FAT in twos of seconds. */
const [TICK_MS, COARSE_TICK_MS] = [20, 2000];

export function sourceOf(file: FileLike): Source {
  // A Blob and a Response have a `type` too, but never one of these.
  const described = file as Extract<FileLike, { type: "mem" | "bigMem" | "file" }> | undefined;
  switch (described?.type) {
    case "file":
      return described.fileName;
    case "mem":
      return described.data ?? new Uint8Array();
    case "bigMem":
      return new Blob((described.data ?? []) as BlobPart[]);
    default:
      return file as Source;
  }
}

export async function sight(file: FileLike, signal?: AbortSignal): Promise<Sighting> {
  const source = sourceOf(file);
  if (isBytes(source)) return { source, version: viewOf("the file", source) };
  // A Blob cannot change.
  if (source instanceof Blob) return { source, name: source, version: "" };
  if (typeof source !== "string" && !isA("URL", source)) return { source };
  const name = String(source);
  try {
    const status = await host.statFile(name);
    if (!status) return await sightUrl(name, signal);
    return { source, name, version: isSettled(status) ? status.version : undefined };
  } catch (error) {
    signal?.throwIfAborted();
    throw new WmsmError("read", `${name} could not be read: ${messageOf(error)}`);
  }
}

/** A file that was written within the current tick can be written again, and keep its times. */
function isSettled({ changedMs }: FileStatus): boolean {
  return Math.abs(Date.now() - changedMs) > (changedMs % 1000 === 0 ? COARSE_TICK_MS : TICK_MS);
}

/**
 * Every call asks the server, or the browser's cache, as snarkjs does. A date and a length will
 * not do for a version: two keys of one circuit have the same length, and CDNs give fixed dates.
 */
async function sightUrl(name: string, signal?: AbortSignal): Promise<Sighting> {
  // Other callers may come to share the response, so this one's signal holds only until the return.
  using link = linkSignals(signal);
  const response = await fetch(name, { signal: link.signal });
  if (!response.ok) throw new Error(`the server gave status ${response.status}`);
  const tag = response.headers.get("etag");
  if (tag?.startsWith('"')) {
    const skip = (): void => void response.body?.cancel().catch(() => undefined);
    return { source: response, name, version: `${response.url} ${tag}`, skip };
  }
  const bytes = new Uint8Array(await response.arrayBuffer());
  return { source: bytes, name, version: bytes };
}
