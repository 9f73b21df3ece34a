// The build replaces `Symbol.dispose` by this constant. Where an engine lacks the symbol, compilers
// lower `using` to the registered one. SES freezes `Symbol`, so the polyfill is allowed to fail.
const dispose = (Reflect.get(Symbol, "dispose") as unknown) ?? Symbol.for("Symbol.dispose");
Reflect.set(Symbol, "dispose", dispose);

export { dispose as "Symbol.dispose" };
