// Times whole Groth16 proofs by stock snarkjs and by a wmsm key, each in a process of its own.
//
//   node build/bench/prover.js KEY.zkey WITNESS.wtns [--devices cpu,auto] [--runs 5] [--rounds 1]
//
// "First" counts from before the library is imported to the end of a new process's first proof,
// with the key read from its file. The warm proofs follow `prepare`. wmsm's times include its
// verification of each proof, and snarkjs then verifies them all.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import os from "node:os";
import { parseArgs } from "node:util";
import type { Device } from "wmsm";
import { median } from "./workload.js";

interface Proved {
  proof: unknown;
  publicSignals: unknown;
  report?: { device: string };
}

interface Prover {
  prove(): Promise<Proved>;
  prepare(): Promise<unknown>;
}

const COLUMNS = { loadMs: "Load", firstMs: "First", warmMs: "Warm", cpuMs: "Its CPU time" };
type Figures = Record<keyof typeof COLUMNS, number> & { peakMiB: number; ranOn: string };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    devices: { type: "string", default: "cpu,auto" },
    runs: { type: "string", default: "5" },
    rounds: { type: "string", default: "1" },
    child: { type: "string" },
  },
});
const [keyPath, witnessPath] = positionals;
if (!keyPath || !witnessPath) throw new Error("name a .zkey and a .wtns file");

async function load(device: Device | "stock", key: string, witness: Uint8Array): Promise<Prover> {
  if (device === "stock") {
    const { groth16 } = await import("snarkjs");
    const bytes = new Uint8Array(readFileSync(key));
    return { prove: () => groth16.prove(bytes, witness), prepare: () => Promise.resolve() };
  }
  const context = await (await import("wmsm")).createContext({ device });
  const loaded = await context.loadGroth16Key(key);
  return { prove: () => loaded.prove(witness), prepare: () => loaded.prepare() };
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function measure(
  device: Device | "stock",
  key: string,
  witness: Uint8Array,
): Promise<Figures> {
  // snarkjs sizes its pool by os.cpus(), which ignores taskset; it would be at a disadvantage.
  const cpus = os.cpus().slice(0, os.availableParallelism());
  os.cpus = () => cpus;
  const start = performance.now();
  const prover = await load(device, key, witness);
  const loadMs = performance.now() - start;
  const proofs = [await prover.prove()];
  const firstMs = performance.now() - start;

  await prover.prepare();
  const [wall, cpu] = [[] as number[], [] as number[]];
  for (let i = 0; i < Number(values.runs); i++) {
    const [wallBefore, cpuBefore] = [performance.now(), cpuMs()];
    proofs.push(await prover.prove());
    wall.push(performance.now() - wallBefore);
    cpu.push(cpuMs() - cpuBefore);
  }
  const peakMiB = process.resourceUsage().maxRSS / 1024;

  const snarkjs = await import("snarkjs");
  const verifyingKey = await snarkjs.zKey.exportVerificationKey(key);
  for (const { proof, publicSignals } of proofs) {
    if (!(await snarkjs.groth16.verify(verifyingKey, publicSignals, proof))) {
      throw new Error(`a proof by ${device} does not verify`);
    }
  }
  await (await snarkjs.curves.getCurveFromName(verifyingKey.curve)).terminate();
  const ranOn = [proofs[0], proofs.at(-1)]
    .map((proved) => proved?.report?.device ?? "snarkjs")
    .join(", ");
  return { loadMs, firstMs, warmMs: median(wall), cpuMs: median(cpu), peakMiB, ranOn };
}

function compare(): void {
  const samples = new Map(["stock", ...values.devices.split(",")].map((d) => [d, [] as Figures[]]));
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const [device, figures] of samples) {
      const args = [...process.argv.slice(1), "--child", device];
      const output = execFileSync(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
      figures.push(JSON.parse(output.toString()) as Figures);
    }
  }
  const typical = (device: string, column: keyof typeof COLUMNS): number =>
    median(samples.get(device)?.map((figures) => figures[column]) ?? []);
  const head = [
    `${os.availableParallelism()} cores`,
    ...Object.values(COLUMNS),
    "Peak memory",
    "First, last ran on",
  ];
  console.log(`| ${head.join(" | ")} |\n${"|---".repeat(head.length)}|`);
  for (const [device, [figures]] of samples) {
    const cells = (Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).map((column) => {
      const ms = typical(device, column);
      return `${ms.toFixed(1)} ms (${(typical("stock", column) / ms).toFixed(2)}×)`;
    });
    console.log(
      `| ${[device, ...cells, `${Math.round(figures?.peakMiB ?? 0)} MiB`, figures?.ranOn].join(" | ")} |`,
    );
  }
}

if (values.child) {
  const witness = new Uint8Array(readFileSync(witnessPath));
  console.log(JSON.stringify(await measure(values.child as Device, keyPath, witness)));
} else {
  compare();
}
