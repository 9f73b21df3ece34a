import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const folder =
  process.env.WMSM_VECTORS || fileURLToPath(new URL("../../../../shared/vectors", import.meta.url));

/** Test options: the public vectors are required in CI, and a visible skip elsewhere. */
export const needsVectors = {
  skip: !existsSync(folder) && !process.env.CI && "no public vectors; set WMSM_VECTORS",
};

export const vectorPath = (name) => join(folder, name);
export const readVector = (name) => new Uint8Array(readFileSync(vectorPath(name)));
