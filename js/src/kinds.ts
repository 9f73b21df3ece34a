interface Kinds {
  ArrayBuffer: ArrayBuffer;
  SharedArrayBuffer: SharedArrayBuffer;
  Uint32Array: Uint32Array;
  URL: URL;
  "WebAssembly.Module": WebAssembly.Module;
}

/** Unlike `instanceof`, it knows the values of another realm: a frame, or a test runner's sandbox. */
export function isA<K extends keyof Kinds>(kind: K, value: unknown): value is Kinds[K] {
  return (value as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag] === kind;
}
