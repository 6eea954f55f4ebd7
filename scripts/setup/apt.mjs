import { existsSync } from "node:fs";
import { say, step } from "./run.mjs";

export const IS_ROOT = process.getuid?.() === 0;

let updated = false;

/** Runs its arguments while Debian's policy forbids packages to start services. A machine's own policy is left alone. */
const STARTING_NO_SERVICE = `policy=/usr/sbin/policy-rc.d
if [ ! -e $policy ]; then
  trap 'rm -f $policy' EXIT; trap 'exit 1' HUP INT TERM
  printf '#!/bin/sh\\nexit 101\\n' > $policy && chmod +x $policy || exit 1
fi
"$@"`;

/** @param {string[]} command */
function asRoot(command) {
  return IS_ROOT ? step("env", command) : step("sudo", ["-n", "env", ...command]);
}

/** @param {string[]} args */
function aptGet(args) {
  const apt = ["apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120", ...args];
  return asRoot(["DEBIAN_FRONTEND=noninteractive", "sh", "-c", STARTING_NO_SERVICE, "sh", ...apt]);
}

/** Keeps services that were installed only for their programs from starting at the next boot. @param {string[]} units */
export function disableServices(units) {
  if (units.length > 0 && existsSync("/run/systemd/system")) asRoot(["systemctl", "--quiet", "disable", ...units]);
}

/** Whether there is an apt that we may use without asking for a password. */
function mayUseApt() {
  if (process.platform !== "linux" || !step("apt-get", ["--version"], { stdio: "ignore" })) return false;
  return IS_ROOT || step("sudo", ["-n", "true"], { stdio: "ignore" });
}

/** Installs Debian packages where that is allowed. Returns whether it did. @param {string[]} packages */
export function aptInstall(packages) {
  if (!mayUseApt()) return false;
  say(`installing ${packages.join(", ")} with apt`);
  // One unreachable source fails the update, though the others may well have the packages.
  if (!updated) updated = aptGet(["update"]);
  // Slim images leave out /usr/share/doc, which is all that a documentation package holds.
  const keepDocs = packages.some((name) => name.endsWith("-doc"))
    ? ["-o", "Dpkg::Options::=--path-include=/usr/share/doc/*"]
    : [];
  return aptGet([...keepDocs, "install", "--yes", "--reinstall", "--no-install-recommends", ...packages]);
}
