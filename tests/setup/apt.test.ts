import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/world.ts";
import { run, useFolders } from "./support.ts";

const folder = useFolders();

/** Asks for a package as a Linux user whose PATH holds only stand-ins. Gives the answer, and apt-get's arguments. */
async function askApt({ uid, sudo = "exit 1", hasApt = true }) {
  const bin = folder();
  const log = join(bin, "log");
  const script = (name, body) => writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  symlinkSync("/usr/bin/env", join(bin, "env"));
  script("sudo", sudo);
  script("true", "exit 0");
  // Passes over the script that would write this machine's policy-rc.d, and runs its arguments.
  script("sh", 'shift 3; exec "$@"');
  if (hasApt) script("apt-get", `[ "$1" = --version ] || echo "$@" >> "${log}"`);
  const program = `
    Object.defineProperty(process, "platform", { value: "linux" });
    process.getuid = () => ${uid};
    const { aptInstall } = await import("./scripts/setup/apt.mjs");
    console.log(JSON.stringify(aptInstall(["chromium"])));`;
  const { stdout } = await run(process.execPath, ["--input-type=module", "-e", program], {
    cwd: ROOT,
    env: { PATH: bin },
  });
  return { installed: JSON.parse(stdout), calls: existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [] };
}

test.each([
  ["root", { uid: 0 }],
  ["a user with passwordless sudo", { uid: 1000, sudo: '[ "$1" = -n ] && shift && exec "$@"' }],
])("%s updates apt's lists, then installs", async (_, user) => {
  expect(await askApt(user)).toEqual({
    installed: true,
    calls: [expect.stringMatching(/ update$/), expect.stringMatching(/ install --yes .* chromium$/)],
  });
});

test.each([
  ["a user whose sudo wants a password", { uid: 1000 }],
  ["root on a system without apt", { uid: 0, hasApt: false }],
])("%s installs nothing by apt", async (_, user) => {
  expect(await askApt(user)).toEqual({ installed: false, calls: [] });
});
