import { once } from "node:events";
import { chmodSync, rmSync } from "node:fs";
import type { Server } from "node:net";
import { lock } from "proper-lockfile";
import { ignore } from "../core/deadline.js";
import { systemCode } from "../core/errors.js";
import type { Home } from "../store/home.js";
import { Link, socketProblem } from "../wire/link.js";

const RETRIES = { retries: 400, factor: 1, minTimeout: 25 };

/**
 * Takes the home's socket, unless a daemon already answers there. Finding a socket dead and replacing it are two
 * steps, so they happen under a lock. `prepare` runs once this daemon is sure to be the one.
 */
export async function listenAlone(server: Server, home: Home, prepare: () => void): Promise<boolean> {
  const unlock = await lock(home.path, {
    lockfilePath: home.file("daemon.lock"),
    stale: 5000,
    retries: RETRIES,
    onCompromised: ignore,
  });
  const path = home.socket;
  try {
    const running = await Link.connect(home);
    running?.close();
    if (running) return false;
    prepare();
    if (process.platform !== "win32") rmSync(path, { force: true, recursive: true });
    const umask = process.umask(0o077);
    server.listen(path);
    process.umask(umask);
    await once(server, "listening").catch((error: unknown) => {
      throw systemCode(error) ? socketProblem(error, path) : error;
    });
    if (process.platform !== "win32") chmodSync(path, 0o600);
    return true;
  } finally {
    await unlock().catch(ignore);
  }
}
