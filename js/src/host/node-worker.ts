import { parentPort } from "node:worker_threads";
import { type Call, Shard } from "../cpu/shard.js";

const shard = new Shard();
parentPort?.on("message", (call: Call) => {
  void shard.answer(call).then((reply) => parentPort?.postMessage(reply));
});
