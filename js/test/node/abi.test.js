// src/core/abi.ts mirrors C structs and enums by hand. Here the C compiler checks every one.
import { buildSync } from "esbuild";
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { root, scratchFolder } from "../support/scratch.js";

const folder = scratchFolder();
const outfile = join(folder, "abi.mjs");
buildSync({ entryPoints: [join(root, "src/core/abi.ts")], bundle: true, format: "esm", outfile });
const abi = await import(pathToFileURL(outfile));

const snake = (name) => name.replace(/(?<=[a-z0-9])[A-Z]/g, "_$&").replaceAll("-", "_");

/** The prefix of each enum's constants, by the name of the members that have that type. */
const PREFIXES = {
  status: "WMSM_ERROR_",
  device: "WMSM_DEVICE_",
  accumulator: "WMSM_ACCUMULATOR_",
  field: "WMSM_FIELD_",
  limits: "WMSM_LIMITS_",
  check: "WMSM_CHECK_",
  infinity: "WMSM_INFINITY_",
  flags: "WMSM_FLAGS_",
  inputOrder: "WMSM_ORDER_",
  outputOrder: "WMSM_ORDER_",
  witness: "WMSM_WITNESS_",
  part: "WMSM_JS_PART_",
  scalarRange: "WMSM_SCALARS_",
};

/** The C names that do not follow from the JavaScript ones. */
const IRREGULAR = {
  WMSM_ERROR_OK: "WMSM_OK",
  WMSM_ERROR_PENDING: "WMSM_PENDING",
  WMSM_LITTLE: "WMSM_LITTLE_ENDIAN",
  WMSM_BIG: "WMSM_BIG_ENDIAN",
  max_storage_buffers_per_shader_stage: "max_storage_buffers_per_stage",
  max_uniform_buffer_binding_size: "max_uniform_binding_size",
  max_storage_buffer_binding_size: "max_storage_binding_size",
};

function* claimsOf(name, { members, size, grows }) {
  const type = `wmsm_${snake(name).toLowerCase()}`;
  yield `sizeof(${type}) ${grows ? ">=" : "=="} ${size}`;
  for (const { key, offset, type: member } of members) {
    const regular = snake(key).toLowerCase().replace("max_compute_", "max_");
    const field = IRREGULAR[regular] ?? regular;
    yield `offsetof(${type}, ${field}) == ${offset}`;
    yield `sizeof((${type} *)0)->${field} == ${member.size}`;
    for (const [value, choice] of member.choices?.entries() ?? []) {
      if (typeof choice === "boolean") continue;
      const constant = (PREFIXES[key] ?? "WMSM_") + snake(choice).toUpperCase();
      yield `${IRREGULAR[constant] ?? constant} == ${value}`;
    }
  }
}

/** The compiler's complaints, under the flags that built the module. */
function check(claims) {
  const commands = JSON.parse(readFileSync(join(root, "build/wasm32/compile_commands.json")));
  const { command, directory } = commands.find(({ file }) => file.endsWith("/imports.c"));
  const assertions = claims.map((claim) => `_Static_assert(${claim}, "");`);
  writeFileSync(
    join(folder, "abi.c"),
    [`#include "${join(root, "wasm/glue.h")}"`, ...assertions, ""].join("\n"),
  );
  const line = `${command.slice(0, command.indexOf(" -o "))} -o "$1/abi.o" -c "$1/abi.c"`;
  const { status, stderr } = spawnSync("sh", ["-c", line, "sh", folder], { cwd: directory });
  return status === 0 ? "" : stderr.toString();
}

test("every struct, enum and constant in abi.ts is as the C compiler has it", () => {
  const claims = Object.entries(abi).flatMap(([name, value]) => {
    if (typeof value === "number") return [`WMSM_${name} == ${value}`];
    return value.members ? [...claimsOf(name, value)] : [];
  });
  claims.push(...abi.conventions.map((name, i) => `WMSM_NTT_${name.toUpperCase()} == ${i}`));
  assert.ok(claims.length > 200);
  assert.equal(check(claims), "");
  assert.match(check([`sizeof(wmsm_error) == ${abi.error.size + 4}`]), /static assertion/);
});
