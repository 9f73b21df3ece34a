import assert from "node:assert/strict";
import { test } from "node:test";
import { startPageServer } from "../support/page-server.js";

const { url, reports } = await startPageServer();

const post = async (body, type = "application/json") =>
  (await fetch(`${url}report`, { method: "POST", body, headers: { "content-type": type } })).status;

test("the server serves the page's files and no others", async () => {
  assert.match(await (await fetch(`${url}?autorun=bench`)).text(), /wmsm benchmark/);
  assert.equal((await fetch(`${url}wmsm.wasm`)).headers.get("content-type"), "application/wasm");
  for (const path of ["..%2Fserver.js", "server.js", "chunks/"]) {
    assert.equal((await fetch(url + path)).status, 404);
  }
});

test("a report is one line of the file, and what is no report is refused", async () => {
  assert.equal(await post('{"kind": "env",\n"id": "two\\nlines"}'), 200);
  assert.equal(await post('{"kind": "env"}', "text/plain"), 415);
  assert.equal(await post("{"), 400);
  assert.equal(await post("[]"), 400);
  assert.equal(await post(JSON.stringify({ kind: "x".repeat(2 ** 20) })), 413);
  assert.deepEqual(
    reports().map(({ id }) => id),
    ["two\nlines"],
  );
});
