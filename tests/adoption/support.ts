import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { start } from "../setup/support.ts";
import { BIN, ROOT } from "../support/world.ts";

export const PLUGIN = join(ROOT, "plugin");
export const SKILLS = readdirSync(join(PLUGIN, "skills")).map((name) => join(PLUGIN, "skills", name, "SKILL.md"));

const CLIENT_VARIABLES = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "VSCODE_PORTABLE"];
const UNSET = Object.fromEntries(
  [...CLIENT_VARIABLES, "TABWARDEN_HOME", "TABWARDEN_BROWSER", "NODE_EXTRA_CA_CERTS"].map((name) => [name, undefined]),
);

/** A user whose HOME is an empty folder, so that no test comes near the real clients' settings. */
export function userIn(home) {
  const project = join(home, "project");
  mkdirSync(join(project, ".git"), { recursive: true });
  return {
    home,
    project,
    read: (path) => readFileSync(join(home, path), "utf8"),
    write(path, content, options) {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), content, options);
    },
    cli(args, { env, input } = {}) {
      const options = { cwd: project, env: { ...UNSET, HOME: home, ...env }, stdio: "pipe" };
      const { child, ended } = start(process.execPath, [BIN, ...args], options);
      child.stdin.end(input);
      return ended;
    },
  };
}

/** The daemon's real table of commands. Bundling it is several times faster than importing its modules. */
export async function daemonCommands(folder) {
  const scripts = ["ENGINE", "WIDGETS", "READER", "SURVEY", "PAGE_HOOK", "WINDOW"].map((name) => `INJECTED_${name}`);
  const define = Object.fromEntries(["TABWARDEN_VERSION", ...scripts].map((name) => [name, '""']));
  const [entry, outfile] = [join(ROOT, "src/daemon/commands/table.ts"), join(folder, "table.cjs")];
  const external = ["@napi-rs/keyring", "bufferutil", "utf-8-validate"];
  await build({ entryPoints: [entry], outfile, bundle: true, platform: "node", define, external });
  return createRequire(import.meta.url)(outfile).COMMANDS;
}
