import { ensureBrowser } from "./setup/browser.mjs";
import { prepareCheckout } from "./setup/checkout.mjs";
import { handOver } from "./setup/hand-over.mjs";

prepareCheckout();
await ensureBrowser();
handOver(["soak/run.mjs"]);
