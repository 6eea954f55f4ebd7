import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "./run.mjs";

/**
 * `npm install -g git+…` prepares its temporary clone with a second npm, which inherits `-g` and so puts a link to
 * the clone where the package belongs. The package would be unpacked through that link, and deleted with the clone.
 * This puts the empty folder back.
 */
export function mendGlobalGitInstall() {
  const prefix = process.env.npm_config_global_prefix;
  // A link to a real checkout, from `npm link` or `npm install -g .`, is meant.
  if (!prefix || !process.env._PACOTE_NO_PREPARE_ || !basename(ROOT).startsWith("git-clone")) return;
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "tabwarden");
  if (!existsSync(installed) || !lstatSync(installed).isSymbolicLink()) return;
  if (realpathSync(installed) !== realpathSync(ROOT)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}
