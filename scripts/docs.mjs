// Writes docs/tools.md from the tool catalog. With `--check`, only fails if it is out of date.
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { prepareCheckout } from "./setup/checkout.mjs";
import { ROOT } from "./setup/run.mjs";

const built = join(ROOT, "dist", "tools.md");
const committed = join(ROOT, "docs", "tools.md");

prepareCheckout();
if (!process.argv.includes("--check")) {
  copyFileSync(built, committed);
} else if (!existsSync(committed) || !readFileSync(committed).equals(readFileSync(built))) {
  console.error("docs/tools.md does not match the tool catalog. Run: npm run docs");
  process.exitCode = 1;
}
