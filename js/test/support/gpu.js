/**
 * An entry point over a real one that lists the devices it opens. With `asHardware` its adapters
 * claim not to be software, so that "auto" takes them. It runs in Node and in the browser.
 */
export function watchedGpu(real, { asHardware = false } = {}) {
  const devices = [];
  const requestAdapter = async (options) => {
    const adapter = await real.requestAdapter(options);
    if (!adapter) throw new Error("the tests need a WebGPU adapter; see docs/testing.md");
    const hardware = { vendor: "", architecture: "", device: "disguised", description: "" };
    return {
      info: asHardware ? { ...hardware, isFallbackAdapter: false } : adapter.info,
      limits: adapter.limits,
      async requestDevice(descriptor) {
        devices.push(await adapter.requestDevice(descriptor));
        return devices.at(-1);
      },
    };
  };
  return { devices, requestAdapter };
}

export const noGpu = { requestAdapter: async () => null };
