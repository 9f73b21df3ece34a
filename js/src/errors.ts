/** The C library's failure statuses, in their order. */
export const errorCodes = [
  "argument",
  "point",
  "scalar",
  "limit",
  "memory",
  "no-gpu",
  "device",
  "cancelled",
  "profile",
  "format",
  "read",
  "witness",
  "proof",
  "random",
] as const;

export type ErrorCode = (typeof errorCodes)[number];

export class WmsmError extends Error {
  override readonly name = "WmsmError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** Under "point" and "scalar": the first bad item. */
    readonly index?: number,
    /** Under "scalar": which MSM or transform of the batch. */
    readonly msm?: number,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is WmsmError {
  return error instanceof WmsmError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The message without the place of the bad item, which a worker counts within its own part. */
export function causeOf({ message }: WmsmError): string {
  return message.slice(message.indexOf(": ") + 2);
}

export function disposedError(): WmsmError {
  return new WmsmError("cancelled", "the context was disposed of");
}

export function checkInteger(name: string, value: unknown, most: number): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most) {
    return value;
  }
  throw new WmsmError("argument", `${name} is ${String(value)}, not an integer from 0 to ${most}`);
}

export function checkChoice<T>(name: string, value: T, choices: readonly T[]): T {
  if (choices.includes(value)) return value;
  throw new WmsmError(
    "argument",
    `${name} is "${String(value)}", not one of ${choices.join(", ")}`,
  );
}
