// Bundles and runs the soak.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const bundle = new URL("dist/main.mjs", import.meta.url);
await build({
  entryPoints: [fileURLToPath(new URL("main.ts", import.meta.url))],
  outfile: fileURLToPath(bundle),
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
});
await import(bundle.href);
