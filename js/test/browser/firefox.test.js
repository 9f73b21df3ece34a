// Firefox has another WebAssembly engine and another shader translator. It runs as in a device farm.
import assert from "node:assert/strict";
import { test } from "node:test";
import { visitInFirefox } from "../support/firefox.js";
import { startPageServer } from "../support/page-server.js";

const { url, reportsUntil } = await startPageServer();
const patience = { timeout: 600_000 };

for (const curve of ["bn254", "bls12-381"]) {
  test(`every accumulator and the CPU give the known sums on ${curve}`, patience, async (t) => {
    const page = `${url}?autorun=cross-check&id=${curve}&curve=${curve}&cross=8,10&g=8`;
    const sent = await visitInFirefox(t, page, reportsUntil(curve, "result", "error"));
    const { message, results } = sent.find(({ kind }) => kind === "result" || kind === "error");
    assert.match(sent[0].environment.userAgent, /Firefox/);
    assert.deepEqual([message, results?.failures], [undefined, []]);
    const variants = [
      "auto on gpu",
      "stream on gpu",
      "xyzz on gpu",
      "coop G=8 on gpu",
      "CPU on cpu",
    ];
    assert.deepEqual(
      results.trials[0].data.map((row) => row.correct && `${row.variant} on ${row.report.device}`),
      [...variants, ...variants],
    );
  });
}
