import { create } from "webgpu";

/** Global, since Dawn crashes if this object is collected before its devices. */
export const startDawn = (...flags) => (globalThis.dawn = create(flags));
