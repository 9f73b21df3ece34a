// A circuit's inputs as the caller writes them, turned into lists of integers by signal name.
// Inputs are secret, so a message names the place of a bad value and never the value.
import { WmsmError } from "../errors.js";

/** An integer, an array of any depth, or the fields of a bus. Strings are decimal or "0x…". */
export type SignalValue =
  | bigint
  | number
  | string
  | boolean
  | ArrayLike<SignalValue>
  | { readonly [field: string]: SignalValue };

export type CircuitInputs = Readonly<Record<string, SignalValue>>;

const INTEGER = /^\s*([+-]?\d+|0x[\da-f]+|0o[0-7]+|0b[01]+)\s*$/i;

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

const isBus = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !isList(value);

/** circom knows an array of signals by one name, and each field of a bus by its own: "q[1].x". */
export function readInputs(inputs: CircuitInputs): Map<string, bigint[]> {
  if (!isBus(inputs)) {
    throw new WmsmError("argument", "the inputs must be an object with a field for each signal");
  }
  const signals = new Map<string, bigint[]>();
  const visit = (value: unknown, name: string, place: string): void => {
    if (isList(value)) {
      for (let i = 0; i < value.length; i++) visit(value[i], name, `${place}[${i}]`);
    } else if (isBus(value)) {
      for (const [field, inner] of Object.entries(value)) {
        visit(inner, `${place}.${field}`, `${place}.${field}`);
      }
    } else {
      const values = signals.get(name) ?? [];
      values.push(toInteger(value, place));
      signals.set(name, values);
    }
  };
  for (const [name, value] of Object.entries(inputs)) visit(value, name, name);
  return signals;
}

function toInteger(value: unknown, place: string): bigint {
  if (typeof value === "bigint" || typeof value === "boolean") return BigInt(value);
  if (typeof value === "string" && INTEGER.test(value)) return BigInt(value);
  if (typeof value === "number" && Number.isSafeInteger(value)) return BigInt(value);
  let fault = "is not an integer";
  if (value === undefined || value === null) fault = `is ${String(value)}`;
  if (Number.isInteger(value))
    fault = "is too large for a number to hold: use a bigint or a string";
  throw new WmsmError("argument", `the input "${place}" ${fault}`);
}
