import { type Call, Service } from "../cpu/service.js";

const service = new Service();
onmessage = async ({ data }: MessageEvent<Call>) => postMessage(await service.answer(data));
