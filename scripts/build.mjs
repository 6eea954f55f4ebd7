// Bundles each process into one file under dist/: one file loads several times faster than a tree of modules.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** Parts that a process loads only when asked for. @type {Record<string, string>} */
const LAZY = {
  mcp: "mcp/server",
  "port-proxy": "sharing/ports/proxy",
  "mcp-http": "mcp/http",
  join: "join/join",
  doctor: "doctor/doctor",
  demo: "demo/demo",
  replay: "replay/replay",
  "setup-client": "setup/clients/register",
  hook: "hook/hook",
};
/** @type {Set<string>} */
const bundledPackages = new Set();

/** @param {import("esbuild").BuildOptions} options */
async function bundle(options) {
  const result = await build({
    absWorkingDir: root,
    bundle: true,
    metafile: true,
    legalComments: "none",
    logLevel: "warning",
    ...options,
  });
  for (const input of Object.keys(result.metafile?.inputs ?? {})) {
    const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0];
    if (folder) bundledPackages.add(folder);
  }
  return result.outputFiles?.[0]?.text ?? "";
}

/** @param {string} name @param {import("esbuild").BuildOptions} options */
function pageScript(name, options = {}) {
  return bundle({
    entryPoints: [`src/injected/${name}.ts`],
    format: "iife",
    target: "chrome120",
    minify: true,
    write: false,
    ...options,
  });
}

/**
 * One option ties ivya's roles and names to its selector engine, which every document would then have to parse.
 * @type {import("esbuild").Plugin}
 */
const rolesOnly = {
  name: "roles-only",
  setup(plugin) {
    plugin.onLoad({ filter: /ivya.dist.src-/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8")
        .replaceAll("Ivya.options.browser", '"chromium"')
        .replace(/^_defineProperty\(Ivya,[^;]*;/gm, ""),
    }));
  },
};

/**
 * The MCP library checks only an elicitation's empty form against a JSON schema. Its default checker for that is a
 * third of the server's code, which every agent's process would load; this is its small one.
 * @type {import("esbuild").Plugin}
 */
const smallSchemaChecker = {
  name: "small-schema-checker",
  setup(plugin) {
    plugin.onLoad({ filter: /modelcontextprotocol.server.dist.shimsNode\.mjs$/ }, () => ({
      resolveDir: root,
      contents: `export { default as process } from "node:process";
        export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from "@modelcontextprotocol/server/validators/cf-worker";`,
    }));
  },
};

/** @type {import("esbuild").Plugin} */
const lazyParts = {
  name: "lazy-parts",
  setup(plugin) {
    plugin.onResolve({ filter: /^\.\./ }, ({ kind, path }) => {
      const part = Object.keys(LAZY).find((name) => path.endsWith(`../${LAZY[name]}.js`));
      return kind === "dynamic-import" && part ? { path: `./${part}.cjs`, external: true } : undefined;
    });
  },
};

/**
 * The widget script uses the running engine's modules, with their state, in place of copies.
 * @type {import("esbuild").Plugin}
 */
const borrowedKit = {
  name: "borrowed-kit",
  setup(plugin) {
    plugin.onResolve({ filter: /^\.\.\/kit\.js$/ }, () => ({ path: "kit", namespace: "borrowed" }));
    plugin.onLoad({ filter: /^kit$/, namespace: "borrowed" }, () => ({ contents: "module.exports = engine().kit" }));
  },
};

const [widgets, engine, hook, inWindow] = await Promise.all([
  pageScript("widgets/main", { globalName: "exported", plugins: [borrowedKit] }),
  pageScript("engine", { globalName: "exported", plugins: [rolesOnly] }),
  pageScript("hook/main"),
  pageScript("window/main"),
]);
const [reader, survey] = await Promise.all(
  ["reader/main", "reader/survey"].map((name) => pageScript(name, { globalName: "exported" })),
);

/** @type {import("esbuild").BuildOptions} */
const forNode = {
  platform: "node",
  target: "node20",
  format: "cjs",
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  supported: { "dynamic-import": false },
  define: {
    TABWARDEN_VERSION: JSON.stringify(version),
    INJECTED_ENGINE: JSON.stringify(engine),
    INJECTED_WIDGETS: JSON.stringify(widgets),
    INJECTED_READER: JSON.stringify(reader),
    INJECTED_SURVEY: JSON.stringify(survey),
    INJECTED_PAGE_HOOK: JSON.stringify(hook),
    INJECTED_WINDOW: JSON.stringify(inWindow),
  },
  // Native modules: the first is installed beside the bundles where the platform has it, and `ws` does without the rest.
  external: ["@napi-rs/keyring", "bufferutil", "utf-8-validate"],
  plugins: [lazyParts, smallSchemaChecker],
};

const processes = {
  cli: "cli/main",
  daemon: "daemon/main",
  "run-cli": "launch/cli",
  "run-daemon": "launch/daemon",
  "keep-bytecode": "launch/keep-bytecode",
  host: "host/main",
  browsers: "browser/find",
  keychain: "store/keychain-process",
  tether: "sharing/tunnels/tether",
  ...LAZY,
};
mkdirSync(join(root, "dist"), { recursive: true });
// V8 would take old bytecode for a new bundle of the same length.
for (const file of readdirSync(join(root, "dist"))) if (file.endsWith(".cache")) rmSync(join(root, "dist", file));
await bundle({
  ...forNode,
  entryPoints: Object.entries(processes).map(([out, source]) => ({ out, in: `src/${source}.ts` })),
});
spawnSync(process.execPath, [join(root, "dist", "keep-bytecode.cjs")]);

for (const [outdir, main] of Object.entries({ "dist/ui": "src/ui/main.tsx", "dist/guest": "src/ui/guest/main.tsx" }))
  await bundle({
    entryPoints: [
      { in: main, out: "app" },
      { in: "src/ui/app.css", out: "app" },
      { in: "src/ui/index.html", out: "index" },
      { in: "src/ui/icon.svg", out: "icon" },
    ],
    loader: { ".html": "copy", ".svg": "copy" },
    outdir,
    format: "iife",
    target: ["chrome120", "firefox121", "safari17"],
    minify: true,
  });

await bundle({
  entryPoints: [
    "src/extension/worker.ts",
    "src/extension/icons/*.png",
    "src/ui/panel/panel.html",
    "src/ui/panel/panel.css",
    { in: "src/ui/panel/main.tsx", out: "panel" },
  ],
  entryNames: "[name]",
  loader: { ".html": "copy", ".png": "copy" },
  outdir: "dist/extension",
  format: "iife",
  target: "chrome125",
  define: { TABWARDEN_VERSION: JSON.stringify(version) },
});
const extension = JSON.parse(readFileSync(join(root, "src", "extension", "manifest.json"), "utf8"));
writeFileSync(
  join(root, "dist", "extension", "manifest.json"),
  JSON.stringify({ ...extension, version: version.replace(/[-+].*/, ""), version_name: version }, null, 2),
);

const catalog = { exports: /** @type {typeof import("../src/tools/manifest.js")} */ ({}) };
const catalogCode = await bundle({ ...forNode, entryPoints: ["src/tools/manifest.ts"], write: false });
new Function("module", "require", catalogCode)(catalog, createRequire(import.meta.url));
writeFileSync(join(root, "dist", "manifest.json"), JSON.stringify(catalog.exports.buildManifest()));
writeFileSync(join(root, "dist", "tools.md"), catalog.exports.buildReference());

const licences = [...bundledPackages].sort().map((folder) => {
  const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
  const { name, license } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
  return `${name} (${license})\n\n${file ? readFileSync(join(root, folder, file), "utf8") : ""}`;
});
writeFileSync(join(root, "dist", "THIRD-PARTY-LICENSES.txt"), licences.join(`\n${"-".repeat(80)}\n`));
