// The daemon's process. Its starter reads one line from its standard output; its standard error is the log.
import { statSync, writeSync } from "node:fs";
import { createServer } from "node:net";
import { describeError } from "../core/errors.js";
import { VERSION } from "../core/version.js";
import { Home } from "../store/home.js";
import type { StartReport } from "../wire/messages.js";
import { ClientConnection } from "./connection.js";
import { Daemon } from "./daemon.js";
import { listenAlone } from "./listen.js";

const REACHABLE_CHECK_MS = 2000;

function report(outcome: StartReport): void {
  try {
    writeSync(1, `${JSON.stringify(outcome)}\n`);
  } catch {
    // The starter has gone; the daemon serves whoever comes next.
  }
}

/** What must stay as it is for clients to find this daemon: the home, and its socket. */
function footing(home: Home): string {
  const paths = process.platform === "win32" ? [home.path] : [home.path, home.socket];
  return paths.map((path) => statSync(path, { throwIfNoEntry: false })?.ino).join();
}

async function main(): Promise<void> {
  process.title = "tabwarden daemon";
  const home = new Home();
  let daemon: Daemon | undefined;
  let found = "";
  const server = createServer((socket) => daemon && new ClientConnection(socket, daemon));
  const exit = (): void => {
    // Closing removes the socket's file, which by now may be another daemon's.
    if (footing(home) === found) server.close();
    process.exit(0);
  };
  const alone = await listenAlone(server, home, () => {
    daemon = new Daemon(home, exit);
  });
  report({ ready: true });
  if (!alone) return;

  console.error(`${new Date().toISOString()} tabwarden ${VERSION} started as process ${process.pid}`);
  found = footing(home);
  // A daemon that nobody can reach any more would be an orphan.
  setInterval(() => footing(home) !== found && daemon?.stop(), REACHABLE_CHECK_MS);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => daemon?.stop());
  // One call's bug must not take every agent's tabs with it.
  process.on("uncaughtException", (error) => console.error(new Date().toISOString(), error));
}

main().catch((error: unknown) => {
  report({ error: describeError(error) });
  process.exit(1);
});
