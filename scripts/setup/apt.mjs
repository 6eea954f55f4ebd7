import { say, step } from "./run.mjs";

export const IS_ROOT = process.getuid?.() === 0;

let updated = false;

/** @param {string[]} args */
function aptGet(args) {
  const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120", ...args];
  return IS_ROOT ? step("env", command) : step("sudo", ["-n", "env", ...command]);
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
