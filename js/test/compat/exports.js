// Usage: node exports.js OLD_JS_FOLDER
// Fails unless today's built package has every entry point of an earlier release, every export of
// each, and every member of the exported types.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const old = process.argv[2];
const today = fileURLToPath(new URL("../..", import.meta.url));
const entriesOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"))).exports;

/** The first file of types under an entry's conditions. */
const typesOf = (entry) => JSON.stringify(entry).match(/[\w./-]+\.d\.ts/)?.[0];

/** Such as "createContext", "Report.device" and 'Device "gpu"'. */
function* namesIn(file) {
  const options = { module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ESNext, strict: true };
  const program = ts.createProgram([file], options);
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(file));
  for (const exported of checker.getExportsOfModule(module)) {
    yield exported.name;
    const type = checker.getDeclaredTypeOfSymbol(exported);
    for (const choice of type.isUnion() ? type.types : []) {
      if (choice.isStringLiteral()) yield `${exported.name} "${choice.value}"`;
    }
    for (const member of type.isClassOrInterface() ? type.getProperties() : []) {
      const internal = member.getJsDocTags().some(({ name }) => name === "internal");
      if (!internal && /^[a-z]/i.test(member.name)) yield `${exported.name}.${member.name}`;
    }
  }
}

const missing = [];
for (const [path, entry] of Object.entries(entriesOf(old))) {
  const now = entriesOf(today)[path];
  if (!now) missing.push(`the entry point ${path}`);
  if (!now || !typesOf(entry)) continue;
  const source = typesOf(entry).replace("dist/types", "src").replace(".d.ts", ".ts");
  const kept = new Set(namesIn(join(today, typesOf(now))));
  missing.push(...[...namesIn(join(old, source))].filter((name) => !kept.has(name)));
}
if (missing.length > 0) throw new Error(`The package has lost: ${missing.join(", ")}`);
