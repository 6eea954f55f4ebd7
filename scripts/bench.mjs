import { ensureBrowser } from "./setup/browser.mjs";
import { prepareCheckout } from "./setup/checkout.mjs";
import { handOver } from "./setup/hand-over.mjs";
import { ensurePackages } from "./setup/packages.mjs";

prepareCheckout();
// The widget form is the one that the tests fill.
ensurePackages("tests/libraries");
await ensureBrowser();
handOver(["bench/run.mjs"]);
