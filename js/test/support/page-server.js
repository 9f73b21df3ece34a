import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { root, scratchFolder } from "./scratch.js";

/** The benchmark page's own server, on a free port, until the tests of this file end. */
export async function startPageServer() {
  const file = join(scratchFolder(), "reports.jsonl");
  const args = [join(root, "build/server.js"), "--port", "0", "--reports", file];
  const server = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  after(() => server.kill());
  const [url] = /http\S+/.exec(await once(server.stdout, "data"));
  const lines = () => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []);
  const reports = () => lines().map((line) => JSON.parse(line));
  const reportsUntil = async (id, ...kinds) => {
    for (;;) {
      const mine = reports().filter((report) => report.id === id);
      if (mine.some(({ kind }) => kinds.includes(kind))) return mine;
      await sleep(200, undefined, { ref: false });
    }
  };
  return { url, reports, reportsUntil };
}
