import { host } from "#host";
import { hasCode, messageOf, WmsmError } from "../errors.js";
import type { Adapter, Limits } from "../types.js";
import { isSoftware } from "./software.js";

/** An adapter, and the way to its device. */
export interface GpuSource {
  readonly adapter: Adapter;
  /** False in old browsers, whose adapters have no `info` and so may be software ones. */
  readonly described: boolean;
  /** The device is the caller's: it is never destroyed here, and cannot be replaced. */
  readonly borrowed: boolean;
  open(limits: Limits): Promise<GPUDevice>;
}

function describe(
  info: Partial<GPUAdapterInfo> | undefined,
  limits: GPUSupportedLimits,
): Pick<GpuSource, "adapter" | "described"> {
  const { vendor = "", architecture = "", device = "", description = "" } = info ?? {};
  const adapter = {
    vendor,
    architecture,
    name: device,
    driver: description,
    software: isSoftware(info ?? {}),
    limits: {
      maxComputeWorkgroupSizeX: limits.maxComputeWorkgroupSizeX,
      maxComputeWorkgroupSizeY: limits.maxComputeWorkgroupSizeY,
      maxComputeWorkgroupSizeZ: limits.maxComputeWorkgroupSizeZ,
      maxComputeInvocationsPerWorkgroup: limits.maxComputeInvocationsPerWorkgroup,
      maxComputeWorkgroupsPerDimension: limits.maxComputeWorkgroupsPerDimension,
      maxComputeWorkgroupStorageSize: limits.maxComputeWorkgroupStorageSize,
      maxStorageBuffersPerShaderStage: limits.maxStorageBuffersPerShaderStage,
      maxUniformBufferBindingSize: Math.min(limits.maxUniformBufferBindingSize, 2 ** 32 - 1),
      maxStorageBufferBindingSize: limits.maxStorageBufferBindingSize,
      maxBufferSize: limits.maxBufferSize,
    },
  };
  return { adapter, described: info !== undefined };
}

/** An adapter gives one device, so each opening asks for a new one. Throws only "no-gpu". */
export async function findGpu(given?: GPU | GPUDevice): Promise<GpuSource> {
  try {
    if (given && "queue" in given) {
      const open = (): Promise<GPUDevice> => Promise.resolve(given);
      return { ...describe(given.adapterInfo, given.limits), borrowed: true, open };
    }
    const gpu = given ?? (await host.gpu());
    const options = { powerPreference: "high-performance" } as const;
    const found =
      (await gpu.requestAdapter(options)) ??
      (await gpu.requestAdapter({ ...options, featureLevel: "compatibility" }));
    if (!found) throw new WmsmError("no-gpu", "WebGPU offers no adapter");
    return {
      ...describe(found.info, found.limits),
      borrowed: false,
      open: async (limits) => found.requestDevice({ label: "wmsm", requiredLimits: { ...limits } }),
    };
  } catch (error) {
    if (hasCode(error, "no-gpu")) throw error;
    throw new WmsmError("no-gpu", `WebGPU gave no adapter: ${messageOf(error)}`);
  }
}
