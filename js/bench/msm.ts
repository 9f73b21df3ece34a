// Times MSMs over resident bases through the built package, as `wmsm bench` does natively.
//
//   node build/bench/msm.js [--curve bn254] [--log-n 16,20] [--device gpu] [--limits default]
import { parseArgs } from "node:util";
import { type ContextOptions, createContext, type Curve } from "wmsm";
import { makeWorkload, timeMsm, warmMedian } from "./workload.js";

const { values } = parseArgs({
  options: {
    curve: { type: "string", default: "bn254" },
    "log-n": { type: "string", default: "16,20" },
    device: { type: "string", default: "gpu" },
    limits: { type: "string", default: "default" },
    runs: { type: "string", default: "15" },
  },
});
const curve = values.curve as Curve;
using context = await createContext({
  device: values.device,
  limits: values.limits,
} as ContextOptions);

for (const logN of values["log-n"].split(",").map(Number)) {
  const workload = await makeWorkload(context, curve, logN);
  const start = performance.now();
  using bases = await context.loadBases(curve, workload.points, { inSubgroup: true });
  const loadMs = performance.now() - start;
  const { ms: firstMs, report } = await timeMsm(bases, workload);
  const time = async (): Promise<number> => (await timeMsm(bases, workload)).ms;
  const medianMs = await warmMedian(Number(values.runs), time);
  const { device, adapter, accumulator, field, window, workers } = report;
  const ms = { loadMs, firstMs, medianMs };
  const row = { curve, logN, ...ms, device, adapter, accumulator, field, window, workers };
  console.log(JSON.stringify(row, (_, v: unknown) => (typeof v === "number" ? +v.toFixed(2) : v)));
}
