import { ensurePackages } from "./packages.mjs";
import { fail, step } from "./run.mjs";

/** Installs the packages if they are not current, and builds `dist/`. */
export function prepareCheckout() {
  ensurePackages();
  if (!step(process.execPath, ["scripts/build.mjs"])) fail("the build failed; see its output above.");
}
