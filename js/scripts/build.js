// Builds the package into dist/, and the benchmark page and the benchmarks into build/.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

/** Output goes to stderr: `npm pack` prints the tarball's name on stdout.
 * @type {(command: string, ...args: string[]) => void} */
const run = (command, ...args) => void execFileSync(command, args, { stdio: ["ignore", 2, 2] });

/** @type {import("esbuild").BuildOptions} */
const common = { bundle: true, format: "esm", target: "es2022", logLevel: "warning" };

const library = { ...common, inject: ["src/core/dispose.ts"], ignoreAnnotations: true };

function buildWasm() {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  const settings = ["--toolchain=toolchain.cmake", `-DWMSM_VERSION=${version}`];
  const quiet = ["--log-level=WARNING", "--no-warn-unused-cli"];
  run("cmake", "-S", "wasm", "-B", "build/wasm32", ...quiet, ...settings);
  run("cmake", "--build", "build/wasm32", "--parallel", String(availableParallelism()));
  cpSync("build/wasm32/wmsm.wasm", "dist/wmsm.wasm");
}

/** @param {"web" | "node"} host */
async function workerSource(host) {
  const worker = await build({
    ...library,
    entryPoints: [`src/host/${host}-worker.ts`],
    external: ["node:*"],
    format: host === "node" ? "cjs" : "iife",
    minify: true,
    write: false,
  });
  return JSON.stringify(worker.outputFiles[0]?.text);
}

/** @param {Record<string, string>} define */
async function buildPackage(define) {
  const entryPoints = ["src/index.ts", "src/snarkjs.ts", "src/groth16.ts"];
  const modules = { ...library, entryPoints, splitting: true };
  await build({ ...modules, outdir: "dist/web", minify: true, define });
  await build({
    ...library,
    entryPoints: ["src/global.ts"],
    outfile: "dist/web/wmsm.global.js",
    format: "iife",
    globalName: "wmsm",
    minify: true,
    // A classic script knows its own address only while it first runs.
    banner: { js: "var wmsmScript=globalThis.document?.currentScript?.src??location.href;" },
    define: { ...define, "import.meta.url": "wmsmScript" },
  });
  /** @type {import("esbuild").BuildOptions} */
  const node = {
    platform: "node",
    alias: { "#host": "./src/host/node.ts" },
    external: ["webgpu"],
    define: {
      WORKER_SOURCE: await workerSource("node"),
      WASM_BASE64: JSON.stringify(readFileSync("dist/wmsm.wasm", "base64")),
    },
  };
  const nodeEntries = [...entryPoints, "src/register.ts"];
  await build({ ...modules, ...node, entryPoints: nodeEntries, outdir: "dist/node" });
  // For loaders that cannot require an ES module, such as Jest. One file serves every entry point,
  // so that they share their classes.
  const commonJs = { entryPoints: ["src/global.ts"], outfile: "dist/node/wmsm.cjs" };
  await build({ ...library, ...node, ...commonJs, format: "cjs" });
  run(process.execPath, "node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json");
  cpSync("../LICENSE", "LICENSE");
}

/** @param {Record<string, string>} define */
async function buildPage(define) {
  await build({
    ...library,
    entryPoints: ["page/main.ts", "page/style.css"],
    outdir: "build/page",
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    minify: true,
    define,
  });
  cpSync("page/index.html", "build/page/index.html");
  cpSync("dist/wmsm.wasm", "build/page/wmsm.wasm");
}

async function buildPrograms() {
  const node = { ...common, platform: /** @type {const} */ ("node") };
  await build({ ...node, entryPoints: ["page/server.ts"], outdir: "build" });
  const entryPoints = ["bench/msm.ts", "bench/proof.ts", "bench/prover.ts"];
  await build({ ...node, entryPoints, outdir: "build/bench", external: ["wmsm", "snarkjs"] });
}

for (const folder of ["dist", "build/page"]) rmSync(folder, { recursive: true, force: true });
buildWasm();
const define = { WORKER_SOURCE: await workerSource("web") };
await buildPackage(define);
await buildPage(define);
await buildPrograms();
