import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "wmsm-"));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A new project with these files, and the packed tarball installed as a user would. */
export function scratchProject(files = {}) {
  const folder = scratchFolder();
  const npm = (cwd, ...args) => execFileSync("npm", [...args, "--silent"], { cwd }).toString();
  for (const [name, text] of Object.entries({ "package.json": '{"type":"module"}', ...files })) {
    writeFileSync(join(folder, name), text);
  }
  const tarball = npm(root, "pack", "--ignore-scripts", "--pack-destination", folder).trim();
  npm(folder, "install", "--offline", `./${tarball}`);
  return folder;
}
