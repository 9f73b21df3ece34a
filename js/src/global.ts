// The entry point of the classic script, whose global `wmsm` holds both modules' exports.
export * from "./index.js";
export * from "./snarkjs.js";
