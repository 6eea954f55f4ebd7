import { closeSync, openSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { DAEMON_FLAGS } from "../core/daemon-flags.js";
import { LATE, within } from "../core/deadline.js";
import { systemCode } from "../core/errors.js";
import type { Home } from "../store/home.js";
import { Link } from "./link.js";
import type { StartReport } from "./messages.js";

const START_MS = 30_000;
const MAX_LOG_BYTES = 1024 * 1024;

function openLog(home: Home): number {
  const path = home.file("daemon.log");
  try {
    home.create();
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
    return openSync(path, "a", 0o600);
  } catch (error) {
    throw new Error(
      `the home ${home.path} cannot be written (${systemCode(error)}). If a sandbox forbids it, run tabwarden start outside the sandbox; or set TABWARDEN_HOME to a folder of yours.`,
    );
  }
}

async function spawnDaemon(home: Home): Promise<void> {
  const log = openLog(home);
  const { TABWARDEN_OWNER_KEY: _, NODE_OPTIONS: __, ...env } = process.env;
  // It inherits none of our streams, or a pipe that reads this command would stay open as long as the daemon runs.
  const daemon = process
    .getBuiltinModule("node:child_process")
    .spawn(process.execPath, [...DAEMON_FLAGS, join(__dirname, "run-daemon.cjs")], {
      cwd: home.path,
      env: { ...env, TABWARDEN_HOME: home.path },
      stdio: ["ignore", "pipe", log],
      detached: true,
      windowsHide: true,
    });
  closeSync(log);
  const report = new Promise<StartReport>((resolve) => {
    let text = "";
    daemon.stdout?.on("data", (chunk) => {
      text += chunk;
      if (text.endsWith("\n")) resolve(JSON.parse(text) as StartReport);
    });
    daemon.once("error", (error) => resolve({ error: `the daemon could not be started: ${error.message}` }));
    daemon.once("close", () => resolve({ error: `the daemon ended as it started. See ${home.file("daemon.log")}.` }));
  });
  const outcome = await within(report, START_MS);
  daemon.stdout?.destroy();
  daemon.unref();
  if (outcome === LATE)
    throw new Error(`the daemon did not start within ${START_MS / 1000} s. See ${home.file("daemon.log")}.`);
  if ("error" in outcome) throw new Error(outcome.error);
}

export async function connectOrStart(home: Home): Promise<Link> {
  const running = await Link.connect(home);
  if (running) return running;
  await spawnDaemon(home);
  const started = await Link.connect(home);
  if (!started) throw new Error(`the daemon started but does not listen. See ${home.file("daemon.log")}.`);
  return started;
}
