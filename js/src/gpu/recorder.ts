import type { DeviceBuffer } from "./resources.js";

/** One submission. Dispatches that follow each other share a pass. */
export class Recorder {
  /** The upload buffers that it copies from. */
  readonly uploads = new Set<DeviceBuffer>();
  readonly #encoder: GPUCommandEncoder;
  #pass?: GPUComputePassEncoder;

  constructor(device: GPUDevice) {
    this.#encoder = device.createCommandEncoder();
  }

  get pass(): GPUComputePassEncoder {
    return (this.#pass ??= this.#encoder.beginComputePass());
  }

  get encoder(): GPUCommandEncoder {
    this.#pass?.end();
    this.#pass = undefined;
    return this.#encoder;
  }
}
