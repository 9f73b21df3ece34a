import { create } from "webgpu";

/** Kept in a global, since Dawn crashes if this object is collected before its devices. */
export function startDawn(...flags) {
  (globalThis.dawns ??= []).push(create(flags));
  return globalThis.dawns.at(-1);
}
