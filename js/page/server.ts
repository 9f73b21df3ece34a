// Serves the built page, and appends the reports that it posts to a file.
import { appendFile, readFile } from "node:fs/promises";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { json } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { messageOf } from "../src/errors.js";

const USAGE = `usage: npm run web -- [--port 8080] [--host 127.0.0.1] [--reports reports.jsonl]
                      [--cert FILE --key FILE]`;
const MOST_REPORT_BYTES = 2 ** 20;
const PAGE = new URL("page/", import.meta.url);
const FILE = /^\/((?:chunks\/)?[\w-]+\.(html|css|js|wasm))$/;
const TYPES: Record<string, string> = {
  html: "text/html; charset=utf-8",
  css: "text/css",
  js: "text/javascript",
  wasm: "application/wasm",
};

async function serveFile(path: string, response: ServerResponse): Promise<void> {
  const [, name, extension = ""] = FILE.exec(path === "/" ? "/index.html" : path) ?? [];
  const body = name && (await readFile(new URL(name, PAGE)).catch(() => undefined));
  if (!body) return void response.writeHead(404).end("no such file\n");
  const headers = { "content-type": TYPES[extension], "cache-control": "no-cache" };
  response.writeHead(200, headers).end(body);
}

async function collect(request: IncomingMessage, file: string): Promise<[number, string]> {
  // A page of another origin cannot send this type without a preflight, which is never granted.
  if (request.headers["content-type"] !== "application/json") return [415, "reports are JSON"];
  if (!(Number(request.headers["content-length"]) <= MOST_REPORT_BYTES)) {
    return [413, `a report states its length, at most ${MOST_REPORT_BYTES} bytes`];
  }
  const report = (await json(request).catch(() => null)) as Record<string, unknown> | null;
  if (typeof report?.kind !== "string") return [400, 'a report is a JSON object with a "kind"'];
  await appendFile(file, `${JSON.stringify({ ...report, received: new Date() })}\n`);

  const { kind, id, session, status, ok, message, environment } = report;
  const userAgent = (environment as { userAgent?: unknown } | null | undefined)?.userAgent;
  const line = JSON.stringify({ kind, id, session, status, ok, message, userAgent });
  console.log(line.replace(/\p{Cc}/gu, "").slice(0, 400)); // no control codes for the terminal
  return [200, "collected"];
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      port: { type: "string", default: "8080" },
      host: { type: "string", default: "127.0.0.1" },
      reports: { type: "string", default: "reports.jsonl" },
      cert: { type: "string" },
      key: { type: "string" },
      help: { type: "boolean" },
    },
  });
  const { port, host, cert, key } = values;
  if (values.help) {
    console.log(USAGE);
    return;
  }
  if (!cert !== !key) throw new Error("--cert and --key go together");
  const reports = resolve(values.reports);

  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const [path = ""] = (request.url ?? "").split("?");
    if (request.method === "GET" || request.method === "HEAD") return serveFile(path, response);
    const isReport = request.method === "POST" && path === "/report";
    const [status, text] = isReport ? await collect(request, reports) : [405, "not allowed"];
    response.writeHead(status).end(`${text}\n`);
  };
  const tls = cert && key && { cert: await readFile(cert), key: await readFile(key) };
  const server = tls ? https.createServer(tls) : http.createServer();
  server.on("request", (request: IncomingMessage, response: ServerResponse) => {
    handle(request, response).catch((error: unknown) => {
      console.error(messageOf(error));
      response.writeHead(500).end();
    });
  });
  await new Promise<void>((listening, failed) => {
    server.once("error", failed).listen(Number(port), host, listening);
  });
  const name = host.includes(":") ? `[${host}]` : host;
  const url = `${tls ? "https" : "http"}://${name}:${(server.address() as AddressInfo).port}/`;
  console.log(`The benchmark page is at ${url}\nReports go to ${reports}`);
}

main().catch((error: unknown) => {
  console.error(`${messageOf(error)}\n${USAGE}`);
  process.exitCode = 2;
});
