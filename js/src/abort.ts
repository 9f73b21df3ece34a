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
