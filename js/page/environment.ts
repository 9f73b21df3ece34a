// What the browser says of itself. This needs neither the library nor its WebAssembly.
import { isSoftware } from "../src/gpu/software.js";
import { sleep } from "./reporter.js";
import type { Table } from "./table.js";

/** A bad driver can leave a request for an adapter unanswered for ever. */
const ADAPTER_WAIT_S = 10;

export interface Environment {
  userAgent: string;
  cores: number;
  secureContext: boolean;
  /** Null without one, and then `problem` says why. */
  adapter: {
    vendor: string;
    architecture: string;
    device: string;
    description: string;
    software: boolean;
    features: string[];
    limits: Record<string, number>;
  } | null;
  problem?: string;
}

export async function probe(): Promise<Environment> {
  const { userAgent, hardwareConcurrency: cores } = navigator;
  const browser = { userAgent, cores, secureContext: isSecureContext };
  const without = (problem: string): Environment => ({ ...browser, adapter: null, problem });

  if (!isSecureContext) return without("WebGPU needs this page to come from https or localhost.");
  const { gpu } = navigator as Partial<Navigator>;
  if (!gpu) return without("This browser has no WebGPU.");
  const options = { powerPreference: "high-performance" } as const;
  const request = gpu
    .requestAdapter(options)
    .then((core) => core ?? gpu.requestAdapter({ ...options, featureLevel: "compatibility" }))
    .catch(() => null);
  const found = await Promise.race([
    request,
    sleep(1000 * ADAPTER_WAIT_S).then(() => "late" as const),
  ]);
  if (found === "late") return without(`WebGPU did not answer within ${ADAPTER_WAIT_S} s.`);
  if (!found) return without("This browser has WebGPU, but offers no adapter.");

  const limits: Record<string, number> = {};
  for (const name in found.limits) {
    if (/Compute|StorageBuffer(Binding|sPer)|UniformBufferBinding|maxBufferSize/.test(name)) {
      limits[name] = found.limits[name as "maxBufferSize"];
    }
  }
  // The adapters of old browsers have no `info`.
  const info: Partial<GPUAdapterInfo> = (found as Partial<GPUAdapter>).info ?? {};
  const { vendor = "", architecture = "", device = "", description = "" } = info;
  const software = isSoftware(info);
  const features = [...found.features].sort();
  const adapter = { vendor, architecture, device, description, software, features, limits };
  return { ...browser, adapter };
}

export function deviceTable({ userAgent, cores, adapter }: Environment): Table {
  const names = adapter && [
    adapter.vendor,
    adapter.architecture,
    adapter.device,
    adapter.description,
  ];
  const name = names ? names.filter(Boolean).join(" / ") || "unnamed" : "none";
  const rows = [
    ["GPU adapter", adapter?.software ? `${name} (software: it runs on the CPU)` : name],
    ["CPU cores", String(cores)],
    ["Browser", userAgent],
  ];
  return { rows };
}

export function limitsTable({ adapter }: Environment): Table {
  const limits = Object.entries(adapter?.limits ?? {});
  const rows = limits.map(([name, n]) => [name, n.toLocaleString("en")]);
  return { rows, figures: true };
}
