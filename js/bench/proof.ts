// Times Groth16 proofs by stock snarkjs and through wmsm, each in a process of its own.
//
//   node build/bench/proof.js KEY.zkey WITNESS.wtns [--devices cpu,auto] [--runs 7] [--rounds 1]
//
// "first" counts from before `accelerate` to the end of a new process's first proof. The warm
// proofs follow `prepare`. Their MSMs are timed in place, and again back to back. The key and the
// witness are in memory, and every proof is verified.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import os from "node:os";
import { parseArgs } from "node:util";
import type { Curve, Device } from "wmsm";
import type { Curve as SnarkjsCurve } from "snarkjs";
import { median, warmMedian, WrongSum } from "./workload.js";

interface Figures {
  firstMs: number;
  proofMs: number;
  msmMs: number;
  aloneMs: number;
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

interface Call {
  ms: number;
  /** Makes the call again, checks that the sum is the same, and returns the time. */
  repeat(): Promise<number>;
}

/** Appends each MSM of a curve to the returned list. */
function recordMsms(curve: SnarkjsCurve): Call[] {
  const calls: Call[] = [];
  for (const group of [curve.G1, curve.G2]) {
    const inner = group.multiExpAffine.bind(group);
    group.multiExpAffine = async (...args) => {
      const timed = async (): Promise<{ sum: Uint8Array; ms: number }> => {
        const start = performance.now();
        return { sum: await inner(...args), ms: performance.now() - start };
      };
      const { sum, ms } = await timed();
      const repeat = async (): Promise<number> => {
        const again = await timed();
        if (!group.eq(again.sum, sum)) throw new WrongSum("a repeated MSM gave another sum");
        return again.ms;
      };
      calls.push({ ms, repeat });
      return sum;
    };
  }
  return calls;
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

  const calls = recordMsms(curve);
  const before = hook?.counters;
  const [proofMs, msmMs] = [[] as number[], [] as number[]];
  for (let i = 0; i < Number(values.runs); i++) {
    [start, calls.length] = [performance.now(), 0];
    proofs.push(await prove());
    proofMs.push(performance.now() - start);
    msmMs.push(calls.reduce((total, { ms }) => total + ms, 0));
  }
  const count = (on: "cpu" | "gpu"): number => (hook?.counters[on] ?? 0) - (before?.[on] ?? 0);
  const ran = hook ? `${count("gpu")} GPU, ${count("cpu")} CPU` : "snarkjs";
  const aloneMs = await warmMedian(Number(values.runs), async () => {
    let total = 0;
    for (const call of calls) total += await call.repeat();
    return total;
  });

  hook?.undo();
  for (const { proof, publicSignals } of proofs) {
    if (!(await snarkjs.groth16.verify(verifyingKey, publicSignals, proof))) {
      throw new Error(`a proof by ${device} does not verify`);
    }
  }
  await curve.terminate();
  return { firstMs, proofMs: median(proofMs), msmMs: median(msmMs), aloneMs, ran };
}

function compare(): void {
  const samples = new Map(["stock", ...values.devices.split(",")].map((d) => [d, [] as Figures[]]));
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const [device, figures] of samples) {
      const args = [...process.argv.slice(1), "--child", device];
      const output = execFileSync(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
      figures.push(JSON.parse(output.toString()) as Figures);
      console.error(
        device,
        output
          .toString()
          .replace(/\.\d+/g, (digits) => digits.slice(0, 2))
          .trim(),
      );
    }
  }
  const columns = ["firstMs", "proofMs", "msmMs", "aloneMs"] as const;
  const typical = (device: string, column: (typeof columns)[number]): number =>
    median(samples.get(device)?.map((figures) => figures[column]) ?? []);
  console.log(
    `| ${os.availableParallelism()} cores | First proof | Warm proof | Its MSMs | MSMs alone | Ran on |`,
  );
  console.log("|---|---:|---:|---:|---:|---|");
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
