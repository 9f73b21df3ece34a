// Times Groth16 proofs by stock snarkjs and through wmsm, each in a process of its own.
//
//   node build/bench/proof.js KEY.zkey WITNESS.wtns [--devices cpu,auto] [--runs 7] [--rounds 1]
//
// "first" counts from before `accelerate` to the end of a new process's first proof. The warm
// proofs follow `prepare`. The key and the witness are in memory, and every proof is verified.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import os from "node:os";
import { parseArgs } from "node:util";
import type { Curve, Device } from "wmsm";
import type { FfCurve } from "../src/ffjavascript.js";
import { median } from "./workload.js";

interface Figures {
  firstMs: number;
  proofMs: number;
  msmMs: number;
  /** Where the MSMs of the warm proofs ran. */
  ran: string;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    devices: { type: "string", default: "cpu,auto" },
    runs: { type: "string", default: "7" },
    rounds: { type: "string", default: "1" },
    child: { type: "string" },
  },
});

/** Adds the time in a curve's MSMs to the returned object. */
function timeMsms(curve: FfCurve): { ms: number } {
  const spent = { ms: 0 };
  for (const group of [curve.G1, curve.G2]) {
    const inner = group.multiExpAffine;
    group.multiExpAffine = async (...args) => {
      const start = performance.now();
      const sum = await inner(...args);
      spent.ms += performance.now() - start;
      return sum;
    };
  }
  return spent;
}

async function measure(device: Device | "stock"): Promise<Figures> {
  // snarkjs sizes its pool by os.cpus(), which ignores taskset; it would be at a disadvantage.
  const cpus = os.cpus().slice(0, os.availableParallelism());
  os.cpus = () => cpus;
  const snarkjs = await import("snarkjs");
  const [key, witness] = positionals.map((path) => new Uint8Array(readFileSync(path)));
  const prove = () => snarkjs.groth16.prove(key, witness);

  let start = performance.now();
  const hook =
    device === "stock"
      ? null
      : await (await import("wmsm/snarkjs")).accelerate(snarkjs, { device });
  const proofs = [await prove()];
  const firstMs = performance.now() - start;

  const verifyingKey = await snarkjs.zKey.exportVerificationKey(key);
  const curve = await snarkjs.curves.getCurveFromName(verifyingKey.curve);
  const g1 = verifyingKey.curve === "bn128" ? "bn254" : "bls12-381";
  for (const group of [g1, `${g1}-g2`]) await hook?.context.prepare(group as Curve);
  proofs.push(await prove(), await prove());

  const spent = timeMsms(curve);
  const before = hook?.counters;
  const [proofMs, msmMs] = [[] as number[], [] as number[]];
  for (let i = 0; i < Number(values.runs); i++) {
    [start, spent.ms] = [performance.now(), 0];
    proofs.push(await prove());
    proofMs.push(performance.now() - start);
    msmMs.push(spent.ms);
  }
  const count = (on: "cpu" | "gpu"): number => (hook?.counters[on] ?? 0) - (before?.[on] ?? 0);
  const ran = hook ? `${count("gpu")} GPU, ${count("cpu")} CPU` : "snarkjs";

  hook?.undo();
  for (const { proof, publicSignals } of proofs) {
    if (!(await snarkjs.groth16.verify(verifyingKey, publicSignals, proof))) {
      throw new Error(`a proof by ${device} does not verify`);
    }
  }
  await curve.terminate();
  return { firstMs, proofMs: median(proofMs), msmMs: median(msmMs), ran };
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
  const columns = ["firstMs", "proofMs", "msmMs"] as const;
  const typical = (device: string, column: (typeof columns)[number]): number =>
    median(samples.get(device)?.map((figures) => figures[column]) ?? []);
  console.log(
    `| ${os.availableParallelism()} cores | First proof | Warm proof | Its MSMs | Ran on |`,
  );
  console.log("|---|---:|---:|---:|---|");
  for (const [device, [figures]] of samples) {
    const cells = columns.map((column) => {
      const ms = typical(device, column);
      return `${ms.toFixed(1)} ms (${(typical("stock", column) / ms).toFixed(2)}×)`;
    });
    console.log(`| ${[device, ...cells, figures?.ran].join(" | ")} |`);
  }
}

if (positionals.length !== 2) throw new Error("name a .zkey and a .wtns file");
if (values.child) console.log(JSON.stringify(await measure(values.child as Device)));
else compare();
