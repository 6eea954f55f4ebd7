import { ensureBrowser } from "./setup/browser.mjs";
import { prepareCheckout } from "./setup/checkout.mjs";
import { handOver } from "./setup/hand-over.mjs";
import { ensurePackages } from "./setup/packages.mjs";
import { ensureTestNeeds } from "./setup/test-needs.mjs";

prepareCheckout();
ensurePackages("tests/libraries");
await ensureBrowser();
ensureTestNeeds();
handOver(["node_modules/vitest/vitest.mjs", "run"]);
