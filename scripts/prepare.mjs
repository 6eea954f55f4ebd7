// npm's `prepare`: runs after `npm ci`, before `npm pack`, and on an install from git.
import { prepareCheckout } from "./setup/checkout.mjs";
import { mendGlobalGitInstall } from "./setup/global-git-install.mjs";

prepareCheckout();
mendGlobalGitInstall();
