/** One listener a signal serves all its callbacks, since Node warns of a leak at the eleventh. */
const callbacks = new WeakMap<AbortSignal, Set<() => void>>();

function callAll(this: AbortSignal): void {
  for (const callback of callbacks.get(this) ?? []) callback();
}

/** Calls back if `signal` aborts before the result is disposed of. */
export function onAbort(signal: AbortSignal | undefined, callback: () => void): Disposable | null {
  if (!signal) return null;
  const waiting = callbacks.get(signal) ?? new Set();
  callbacks.set(signal, waiting.add(callback));
  signal.addEventListener("abort", callAll);
  return {
    [Symbol.dispose]() {
      waiting.delete(callback);
      if (waiting.size === 0) signal.removeEventListener("abort", callAll);
    },
  };
}

/** Settles as `work` does, or rejects as soon as `signal` aborts. */
export async function abortable<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work;
  let stop = (): void => undefined;
  const aborted = new Promise<never>((_, reject) => {
    stop = () => reject(signal.reason as Error);
  });
  if (signal.aborted) stop();
  using _listener = onAbort(signal, stop);
  return await Promise.race([aborted, work]);
}

/** A signal that aborts with the first of `signals`, unless the result was disposed of before. */
export function linkSignals(
  ...signals: (AbortSignal | undefined)[]
): Disposable & { readonly signal: AbortSignal } {
  const linked = new AbortController();
  const listeners = signals.map((signal) => {
    const follow = (): void => linked.abort(signal?.reason);
    if (signal?.aborted) follow();
    return onAbort(signal, follow);
  });
  return {
    signal: linked.signal,
    [Symbol.dispose]() {
      for (const listener of listeners) listener?.[Symbol.dispose]();
    },
  };
}
