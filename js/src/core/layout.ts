// C types as values that read and write themselves in WebAssembly memory.
import { checkChoice, checkInteger } from "../errors.js";

export interface CType<T> {
  readonly size: number;
  readonly align: number;
  /** The names of an enum's values, in order. */
  readonly choices?: readonly T[];
  read(memory: DataView, at: number): T;
  /** The memory starts out zero. `name` is for the message if the value does not fit. */
  write(memory: DataView, at: number, value: T, name: string): void;
}

/** A struct writes the fields that it is given; the rest stay zero, their default. */
export interface CStruct<T> extends CType<T> {
  readonly members: readonly { key: string; type: CType<unknown>; offset: number }[];
  /** It starts with its size, so the C struct may have more members at its end. */
  readonly grows: boolean;
  write(memory: DataView, at: number, value: Partial<T>, name: string): void;
}

type Fields = Record<string, CType<unknown>>;
type Values<F extends Fields> = { [K in keyof F]: ReturnType<F[K]["read"]> };

export const u32: CType<number> = {
  size: 4,
  align: 4,
  read: (memory, at) => memory.getUint32(at, true),
  write: (memory, at, value, name) =>
    memory.setUint32(at, checkInteger(name, value, 2 ** 32 - 1), true),
};

export const pointer = u32;

export const u64: CType<number> = {
  size: 8,
  align: 8,
  read: (memory, at) => Number(memory.getBigUint64(at, true)),
  write: (memory, at, value, name) =>
    memory.setBigUint64(at, BigInt(checkInteger(name, value, Number.MAX_SAFE_INTEGER)), true),
};

/** Infinity is WMSM_UNKNOWN_LENGTH. */
export const fileLength: CType<number> = {
  ...u64,
  write(memory, at, value, name) {
    if (value === Infinity) memory.setBigInt64(at, -1n, true);
    else u64.write(memory, at, value, name);
  },
};

export const f64: CType<number> = {
  size: 8,
  align: 8,
  read: (memory, at) => memory.getFloat64(at, true),
  write: (memory, at, value) => memory.setFloat64(at, value, true),
};

/** An enum whose values count up from 0. */
export function oneOf<const T>(...choices: T[]): CType<T> {
  return {
    ...u32,
    choices,
    read: (memory, at) => choices[u32.read(memory, at)] as T,
    write: (memory, at, value, name) =>
      u32.write(memory, at, choices.indexOf(checkChoice(name, value, choices)), name),
  };
}

export const flag = oneOf<boolean>(false, true);

const decoder = new TextDecoder();
const encoder = new TextEncoder();

export function readText(memory: DataView, at: number): string {
  const rest = new Uint8Array(memory.buffer, at);
  return decoder.decode(rest.subarray(0, rest.indexOf(0)));
}

/** `char[size]`; longer text is cut. */
export function text(size: number): CType<string> {
  return {
    size,
    align: 1,
    read: readText,
    write(memory, at, value) {
      const out = new Uint8Array(memory.buffer, at, size).fill(0);
      encoder.encodeInto(value, out.subarray(0, size - 1));
    },
  };
}

/** `uint8_t[size]`, read as a string so that arrays can be compared by ===. */
export function fingerprint(size: number): CType<string> {
  return {
    size,
    align: 1,
    read: (memory, at) => new Uint8Array(memory.buffer, at, size).join(),
    write: () => undefined,
  };
}

/** Bytes that JavaScript has no use for. */
export function skip(size: number): CType<undefined> {
  return { size, align: 1, read: () => undefined, write: () => undefined };
}

const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

export function struct<F extends Fields>(fields: F, start = 0): CStruct<Values<F>> {
  let end = start;
  const members = Object.entries(fields).map(([key, type]) => {
    const offset = roundUp(end, type.align);
    end = offset + type.size;
    return { key, type, offset };
  });
  const align = Math.max(...members.map(({ type }) => type.align));
  return {
    size: roundUp(end, align),
    align,
    members,
    grows: start > 0,
    read(memory, at) {
      const value: Record<string, unknown> = {};
      for (const { key, type, offset } of members) value[key] = type.read(memory, at + offset);
      return value as Values<F>;
    },
    write(memory, at, value) {
      for (const { key, type, offset } of members) {
        if (value[key] !== undefined) type.write(memory, at + offset, value[key], key);
      }
    },
  };
}

/** A struct that starts with its own size, as WMSM_INIT sets it. */
export function sized<F extends Fields>(fields: F): CStruct<Values<F>> {
  const body = struct(fields, u32.size);
  return {
    ...body,
    write(memory, at, value, name) {
      u32.write(memory, at, body.size, name);
      body.write(memory, at, value, name);
    },
  };
}
