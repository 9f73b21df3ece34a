import { host } from "#host";
import { messageOf, WmsmError } from "../errors.js";
import type { Adapter, Limits } from "../types.js";

/** An adapter, and the way to its device. */
export interface GpuSource {
  readonly adapter: Adapter;
  /** The device is the caller's: it is never destroyed here, and cannot be replaced. */
  readonly borrowed: boolean;
  open(limits: Limits): Promise<GPUDevice>;
}

/** Not every implementation calls these fallbacks: Deno does not. */
const SOFTWARE = /swiftshader|llvmpipe|basic render|^software /i;

function describe(info: GPUAdapterInfo, limits: GPUSupportedLimits): Adapter {
  return {
    vendor: info.vendor,
    architecture: info.architecture,
    name: info.device,
    driver: info.description,
    software: info.isFallbackAdapter || SOFTWARE.test(`${info.architecture} ${info.description}`),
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
}

async function requestAdapter(gpu: GPU): Promise<GPUAdapter | null> {
  const options = { powerPreference: "high-performance" } as const;
  try {
    return (
      (await gpu.requestAdapter(options)) ??
      (await gpu.requestAdapter({ ...options, featureLevel: "compatibility" }))
    );
  } catch (error) {
    throw new WmsmError("no-gpu", `WebGPU gave no adapter: ${messageOf(error)}`);
  }
}

/** An adapter gives one device, so each opening asks for a new one. */
export async function findGpu(given?: GPU | GPUDevice): Promise<GpuSource> {
  if (given && "queue" in given) {
    const adapter = describe(given.adapterInfo, given.limits);
    return { adapter, borrowed: true, open: () => Promise.resolve(given) };
  }
  const found = await requestAdapter(given ?? (await host.gpu()));
  if (!found) throw new WmsmError("no-gpu", "WebGPU offers no adapter");
  return {
    adapter: describe(found.info, found.limits),
    borrowed: false,
    open: (limits) => found.requestDevice({ label: "wmsm", requiredLimits: { ...limits } }),
  };
}
