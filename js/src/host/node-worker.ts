import { parentPort } from "node:worker_threads";
import { buffersOfReply, type Call, Service } from "../cpu/service.js";

const service = new Service();
parentPort?.on("message", (call: Call) => {
  void service.answer(call).then((reply) => parentPort?.postMessage(reply, buffersOfReply(reply)));
});
