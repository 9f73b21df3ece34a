// A chain of squarings as circom's files, and its keys from a ceremony of one party.
import * as snarkjs from "snarkjs";
import { littleEndian } from "./noble.js";

const SQUARINGS = 58;
const POWER = 6;

const u32 = (value) => littleEndian([BigInt(value)], 4);
const u64 = (value) => littleEndian([BigInt(value)], 8);

function container(magic, version, sections) {
  const bodies = sections.map((parts) => Buffer.concat(parts));
  const framed = bodies.flatMap((body, i) => [u32(i + 1), u64(body.length), body]);
  const head = [Buffer.from(magic), u32(version), u32(sections.length)];
  return new Uint8Array(Buffer.concat([...head, ...framed]));
}

/** Wire 0 is 1, wire 1 is the public output, and wire i is the square of wire i + 1. */
function circuit(r) {
  const wires = [3n];
  while (wires.length <= SQUARINGS) wires.unshift(wires[0] ** 2n % r);
  wires.unshift(1n);
  const field = [u32(32), littleEndian([r]), u32(wires.length)];
  const wire = (i) => [u32(1), u32(i), littleEndian([1n])];
  const constraints = Array.from({ length: SQUARINGS }, (_, i) => [i + 2, i + 2, i + 1]);
  const r1cs = container("r1cs", 1, [
    [...field, u32(1), u32(0), u32(1), u64(wires.length), u32(SQUARINGS)],
    constraints.flat().flatMap(wire),
    wires.map((_, i) => u64(i)),
  ]);
  return { r1cs, witness: container("wtns", 2, [field, [littleEndian(wires)]]) };
}

export async function setUp(curve) {
  const [empty, contributed, tau, groth16, plonk] = Array.from({ length: 5 }, () => ({
    type: "mem",
  }));
  const { r1cs, witness } = circuit(curve.r);
  await snarkjs.powersOfTau.newAccumulator(curve, POWER, empty);
  await snarkjs.powersOfTau.contribute(empty, contributed, "test", "entropy");
  await snarkjs.powersOfTau.preparePhase2(contributed, tau);
  await snarkjs.zKey.newZKey(r1cs, tau, groth16);
  await snarkjs.plonk.setup(r1cs, tau, plonk);
  return { witness, keys: { groth16, plonk } };
}
