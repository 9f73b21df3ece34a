// Every entry point in one, for the classic script and for CommonJS, which cannot share chunks.
export * from "./groth16.js";
export * from "./index.js";
export * from "./snarkjs.js";
