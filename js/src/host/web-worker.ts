import { buffersOfReply, type Call, Service } from "../cpu/service.js";

const service = new Service();
onmessage = async ({ data }: MessageEvent<Call>) => {
  const reply = await service.answer(data);
  postMessage(reply, { transfer: buffersOfReply(reply) });
};
