// Files as callers name them, read from start to end in pieces.
import { host } from "#host";
import { abortable } from "./abort.js";
import { messageOf, WmsmError } from "./errors.js";
import type { Opened } from "./host/host.js";
import { isA } from "./kinds.js";
import type { Source } from "./types.js";
import { checkAttached, isBytes, viewOf } from "./values.js";

/** Bytes in memory are handed on in pieces too, so that a long parse reports progress and can stop. */
const PIECE_BYTES = 2 ** 20;

/** One pass over a source. Disposing of it ends a download, or closes a file. */
export class SourceReader implements Disposable {
  /** Known for a file, a Blob and bytes. A compressed download announces fewer than it gives. */
  exactBytes?: number;
  readonly #name: string;
  readonly #open: () => Opened | Promise<Opened>;
  readonly #signal?: AbortSignal;
  readonly #stop = new AbortController();
  #latest?: { piece: Uint8Array; length: number };
  #pieces?: AsyncIterator<unknown> | Iterator<unknown>;

  /** `name` is for messages, such as "the key". */
  constructor(name: string, source: Source, signal?: AbortSignal) {
    this.#name =
      typeof source === "string" || isA("URL", source) ? `${name} ${String(source)}` : name;
    this.#open = openerOf(name, source, this.#stop.signal);
    this.#signal = signal;
  }

  /** The next piece, or undefined at the end. */
  async next(): Promise<Uint8Array | undefined> {
    try {
      const piece = await abortable(this.#next(), this.#signal);
      this.#latest = piece && { piece, length: piece.length };
      return piece;
    } catch (error) {
      if (error instanceof WmsmError || this.#signal?.aborted) throw error;
      throw new WmsmError("read", `${this.#name} could not be read: ${messageOf(error)}`);
    }
  }

  /** Throws if the owner of the latest piece has transferred it away. */
  checkAttached(): void {
    if (this.#latest) checkAttached(this.#name, this.#latest.piece, this.#latest.length);
  }

  [Symbol.dispose](): void {
    this.#stop.abort();
    Promise.resolve(this.#pieces?.return?.()).catch(() => undefined);
  }

  async #next(): Promise<Uint8Array | undefined> {
    if (!this.#pieces) {
      const opened = await this.#open();
      this.#pieces = opened.pieces;
      this.exactBytes = opened.exactBytes;
      if (this.#stop.signal.aborted) this[Symbol.dispose]();
    }
    const piece = await this.#pieces.next();
    if (piece.done) return undefined;
    if (isBytes(piece.value)) return viewOf(this.#name, piece.value);
    throw new WmsmError("argument", `the stream of ${this.#name} must give bytes, not text`);
  }
}

/** A whole source in one array. Bytes are returned as they are, and anything else is a new array. */
export async function readSource(
  source: Source,
  { name = "the file", signal }: { name?: string; signal?: AbortSignal } = {},
): Promise<Uint8Array> {
  if (isBytes(source)) return viewOf(name, source);
  using reader = new SourceReader(name, source, signal);
  const pieces: Uint8Array[] = [];
  try {
    for (let piece; (piece = await reader.next());) pieces.push(new Uint8Array(piece));
    return joinPieces(pieces);
  } finally {
    for (const piece of pieces) piece.fill(0); // it may be a witness
  }
}

export function joinPieces(pieces: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

function openerOf(
  name: string,
  source: Source,
  signal: AbortSignal,
): () => Opened | Promise<Opened> {
  if (isBytes(source)) {
    const bytes = viewOf(name, source);
    const { length } = bytes;
    return () => ({ pieces: piecesOf(name, bytes, length), exactBytes: length });
  }
  if (typeof source === "string" || isA("URL", source)) {
    const location = String(source);
    return async () =>
      (await host.openFile(location)) ?? download(await fetch(location, { signal }));
  }
  const given = Object(source) as object;
  if ("stream" in given && "size" in given) {
    const blob = given as Blob;
    return () => ({ pieces: iterate(blob.stream()), exactBytes: blob.size });
  }
  if ("ok" in given && "body" in given) return () => download(given as Response);
  if ("getReader" in given) return () => ({ pieces: iterate(given as ReadableStream) });
  if (Symbol.asyncIterator in given) {
    return () => ({ pieces: (given as AsyncIterable<unknown>)[Symbol.asyncIterator]() });
  }
  throw new WmsmError("argument", `${name} must be a path, URL, Response, Blob, stream or bytes`);
}

function* piecesOf(name: string, bytes: Uint8Array, length: number): Generator<Uint8Array> {
  for (let at = 0; at < length; at += PIECE_BYTES) {
    checkAttached(name, bytes, length);
    yield bytes.subarray(at, at + PIECE_BYTES);
  }
}

function download({ ok, status, body }: Response): Opened {
  if (!ok) throw new Error(`the server gave status ${status}`);
  return { pieces: body ? iterate(body) : [].values() };
}

/** Safari's streams are not async iterables. */
function iterate(stream: ReadableStream): AsyncIterator<unknown> {
  const reader = stream.getReader();
  return {
    next: () => reader.read() as Promise<IteratorResult<unknown>>,
    return: () => reader.cancel().then(() => ({ done: true, value: undefined })),
  };
}
