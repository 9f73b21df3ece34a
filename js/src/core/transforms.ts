// Transforms and vectors in one engine, on either device.
import { WmsmError } from "../errors.js";
import type { JobOptions, Report } from "../types.js";
import { checkAttached, SCALAR_BYTES } from "../values.js";
import * as abi from "./abi.js";
import type { Format, Group } from "./codec.js";
import { Arena } from "./core.js";
import type { Engine } from "./engine.js";
import type { Transform, VectorData } from "./work.js";

export interface Transformed {
  readonly bytes: Uint8Array;
  readonly report: Report;
}

type Ends = Partial<ReturnType<typeof abi.nttRequest.read>>;

function run(
  engine: Engine,
  arena: Arena,
  transform: Transform,
  ends: Ends,
  job: JobOptions,
): Promise<Report> {
  const { group, root, coset, tuning } = transform;
  const request = arena.struct(abi.nttRequest, {
    ...transform,
    curve: group.id,
    root: root && arena.copy(root),
    coset: coset && arena.copy(coset),
    tuning: arena.struct(abi.tuning, tuning),
    ...ends,
  });
  return engine.run("ntt_start", [request], job);
}

/** `input` is packed. */
export async function transformBytes(
  engine: Engine,
  transform: Transform,
  input: Uint8Array,
  [from, to]: readonly [Format, Format],
  job: JobOptions = {},
): Promise<Transformed> {
  const values = transform.count * transform.batch;
  checkAttached("scalars", input, values);
  using arena = new Arena(engine.core);
  const source = arena.copy(input);
  const output = from.scalarBytes === SCALAR_BYTES ? source : arena.bytes(values * SCALAR_BYTES);
  const [inputEncoding, outputEncoding] = [from, to].map(({ fields }) =>
    arena.struct(abi.encoding, fields),
  );
  const report = await run(
    engine,
    arena,
    transform,
    { input: source, output, inputEncoding, outputEncoding },
    job,
  );
  return { bytes: engine.core.bytes(output, values * SCALAR_BYTES).slice(), report };
}

/** The engine's copy of a vector, which is made from the host's if there is none. */
export function vectorIn(
  engine: Engine,
  { id, group, count, host }: VectorData,
  from?: Format,
): number {
  return engine.resource(id, "vector", (created) => {
    if (!host)
      throw new WmsmError("device", "the vector's values were lost with the GPU that held them");
    using arena = new Arena(engine.core);
    const encoding = from && arena.struct(abi.encoding, from.fields);
    const scalars = arena.struct(abi.scalars, {
      curve: group.id,
      count,
      bytes: arena.copy(host),
      encoding,
    });
    engine.core.call("vector_create", engine.context, scalars, created);
  });
}

/** In place. If it fails, the values are as they were. */
export async function transformVector(
  engine: Engine,
  transform: Transform,
  data: VectorData,
  job: JobOptions,
): Promise<Report> {
  using arena = new Arena(engine.core);
  const vector = vectorIn(engine, data);
  return await run(engine, arena, transform, { inputVector: vector, outputVector: vector }, job);
}

export async function readVector(
  engine: Engine,
  data: VectorData,
  to?: Format,
  job: JobOptions = {},
): Promise<Uint8Array> {
  const { core } = engine;
  using arena = new Arena(core);
  const [vector, bytes] = [vectorIn(engine, data), data.count * SCALAR_BYTES];
  const [encoding, out] = [to ? arena.struct(abi.encoding, to.fields) : 0, arena.bytes(bytes)];
  const start = (started: number): void =>
    void core.call("vector_read_start", vector, 0n, BigInt(data.count), encoding, out, started);
  await engine.drive(start, job);
  return core.bytes(out, bytes).slice();
}

/** Checks packed scalars, and re-encodes them modulo r, through a vector that no caller knows. */
export async function convertScalars(
  engine: Engine,
  group: Group,
  scalars: Uint8Array,
  from: Format,
  to: Format,
): Promise<Uint8Array> {
  const data = { id: 0, group, count: scalars.length / from.scalarBytes, host: scalars };
  try {
    vectorIn(engine, data, from);
    return await readVector(engine, data, to);
  } finally {
    engine.release(data.id);
  }
}
