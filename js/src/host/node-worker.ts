import { parentPort } from "node:worker_threads";
import { buffersIn, type Call, Service } from "../cpu/service.js";

const service = new Service();
parentPort?.on("message", (call: Call) => {
  void service.answer(call).then((reply) => parentPort?.postMessage(reply, buffersIn(reply)));
});
