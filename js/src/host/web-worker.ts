import { type Call, Shard } from "../cpu/shard.js";

const shard = new Shard();
onmessage = async ({ data }: MessageEvent<Call>) => postMessage(await shard.answer(data));
