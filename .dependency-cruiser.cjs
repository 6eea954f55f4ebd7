const ENGINE = ["cdp", "injected", "page", "browser"];
const BELOW_TOOLS = [...ENGINE, "store", "policy", "tabs", "owner", "flows"];

/** What each folder of src/ may import, besides itself and `core`. */
const MAY_IMPORT = {
  core: [],
  launch: [],
  cdp: [],
  injected: [],
  store: [],
  policy: [],
  tabs: [],
  wire: ["store"],
  extension: [],
  host: ["store", "wire"],
  page: ["cdp", "injected"],
  browser: ["cdp", "page"],
  owner: ["store", "policy"],
  flows: ["store", "policy"],
  tools: [...BELOW_TOOLS, "wire"],
  sharing: ["store"],
  dashboard: ["store", "sharing"],
  ui: ["dashboard"],
  daemon: [...BELOW_TOOLS, "tools", "wire", "dashboard", "sharing"],
  mcp: ["store", "wire"],
  setup: ["store"],
  hook: ["store"],
  doctor: ["browser", "owner", "setup", "store", "wire"],
  demo: ["store", "wire"],
  replay: ["flows", "store", "wire"],
  join: ["policy", "store", "wire"],
  cli: ["hook", "join", "setup", "store", "wire", "mcp", "doctor", "demo", "replay"],
};

const folders = (names) => `^src/(${names.join("|")})/`;

const rules = [
  ...Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
    name: `imports-of-${folder}`,
    from: { path: folders([folder]) },
    to: { path: "^src/", pathNot: folders([folder, "core", ...allowed]) },
  })),
  {
    name: "folder-without-a-rule",
    from: { path: "^src/", pathNot: folders(Object.keys(MAY_IMPORT)) },
    to: {},
  },
  {
    name: "injected-code-runs-only-in-pages",
    from: { path: "^src/", pathNot: folders(["injected"]) },
    to: { path: folders(["injected"]), dependencyTypesNot: ["type-only"] },
  },
  {
    name: "the-page-takes-only-types-from-the-server",
    from: { path: folders(["ui"]) },
    to: { path: folders(["dashboard"]), dependencyTypesNot: ["type-only"] },
  },
  {
    // Any other module would be copied into the widget script, with a state of its own.
    name: "widgets-borrow-the-engine-through-its-kit",
    from: { path: "^src/injected/widgets/" },
    to: { path: "^src/injected/[^/]+$", pathNot: "/(kit|dom|protocol)\\.ts$" },
  },
  {
    name: "no-node-modules-in-pure-or-injected-code",
    from: { path: folders(["policy", "tabs", "injected", "ui"]) },
    to: { dependencyTypes: ["core"] },
  },
  {
    name: "thin-clients-stay-thin",
    from: { path: folders(["mcp", "cli", "wire"]) },
    to: { path: [folders([...ENGINE, "tools", "daemon"]), "node_modules/zod/"], reachable: true },
  },
  {
    name: "the-command-loads-its-parts-lazily",
    from: { path: folders(["cli"]) },
    to: {
      path: folders(["mcp", "doctor", "demo", "replay", "hook", "setup/clients", "join"]),
      dependencyTypesNot: ["type-only"],
    },
  },
  {
    name: "no-runtime-cycles",
    from: {},
    to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
  },
  {
    // An import that is not resolved escapes the rules above. The protocol package holds only types.
    name: "no-unresolved-imports",
    from: {},
    to: { couldNotResolve: true, pathNot: "^devtools-protocol" },
  },
];

module.exports = {
  forbidden: rules.map((rule) => ({ severity: "error", ...rule })),
  options: {
    // What `import()` loads is a bundle of its own, or a part that waits until it is asked for.
    exclude: { dynamic: true },
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "default"] },
  },
};
