// Rebuilds the control room's bundle: node tools/bundle/build.mjs [FOLDER]
// The packages are those of package.json, which tools/test installs.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const packages = resolve(here, "../../.cache/npm/bundle/node_modules");
const outdir = resolve(process.argv[2] ?? join(here, "../../ui/web/static"));

const { metafile } = await createRequire(packages)("esbuild").build({
  entryPoints: ["xterm.js", "monaco.js", "monaco-worker.js"].map((name) => join(here, "src", name)),
  nodePaths: [packages],
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".ttf": "file" },
  assetNames: "[name]",
  metafile: true,
  logLevel: "warning",
});

const bundled = Object.keys(metafile.inputs).flatMap((path) => path.match(/(?<=node_modules\/)(@[^/]+\/)?[^/]+/)?.[0] ?? []);
const copiedIntoMonaco = ["dompurify"]; // and missing from its own notices
const notices = [...new Set([...bundled, ...copiedIntoMonaco])].sort().flatMap((name) => {
  const read = (file) => readFileSync(join(packages, name, file), "utf8").replaceAll("\r\n", "\n").trim();
  const files = readdirSync(join(packages, name)).filter((file) => /^(licen[cs]e|thirdpartynotices)/i.test(file));
  if (!files.length) throw new Error(`${name} has no licence file`);
  return [`===== ${name} ${JSON.parse(read("package.json")).version} =====`, ...files.sort().map(read)];
});
writeFileSync(join(outdir, "NOTICES.txt"), notices.join("\n\n") + "\n");
