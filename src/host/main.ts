// The native host. The browser starts it; it waits for a daemon, joins the two, and ends when either does.
import { once } from "node:events";
import { watch } from "node:fs";
import { connect, type Socket } from "node:net";
import { ignore } from "../core/deadline.js";
import { EXTENSION_ID } from "../core/extension.js";
import { Home } from "../store/home.js";
import { readRelayToken } from "../store/relay-token.js";
import type { Request } from "../wire/messages.js";

const RETRY_MS = 1000;
/** A daemon touches the home just before it listens. */
const SOON_MS = 30;

/** A daemon that takes the host speaks first, in a frame for the extension. One that does not hangs up, or sends a line. */
async function join(home: Home): Promise<Socket | undefined> {
  const request: Request = { id: 1, method: "relay", params: { token: readRelayToken(home) ?? "" } };
  const socket = connect(home.socket).on("error", ignore);
  socket.write(`${JSON.stringify(request)}\n`);
  const first = await new Promise<Buffer | undefined>((resolve) => {
    socket.once("data", resolve).once("close", () => resolve(undefined));
  });
  if (!first || first.toString("latin1", 0, 4) === '{"id') return void socket.destroy();
  process.stdout.write(first);
  return socket;
}

function homeChanges(home: Home): Promise<void> {
  return new Promise((resolve) => {
    let watcher: ReturnType<typeof watch> | undefined;
    const done = (): void => {
      watcher?.close();
      resolve();
    };
    setTimeout(done, RETRY_MS);
    try {
      watcher = watch(home.path, () => setTimeout(done, SOON_MS)).on("error", ignore);
    } catch {
      // The home is not there yet.
    }
  });
}

async function main(): Promise<void> {
  process.title = "tabwarden host";
  if (!process.argv.includes(`chrome-extension://${EXTENSION_ID}/`)) {
    console.error("This program is started by the browser, for the tabwarden extension alone.");
    process.exit(2);
  }
  const home = new Home();
  process.stdout.on("error", () => process.exit(0));
  process.stdin.on("end", () => process.exit(0)).resume();
  for (;;) {
    const changed = homeChanges(home);
    const socket = await join(home).catch(ignore);
    if (socket) {
      process.stdin.pipe(socket).pipe(process.stdout);
      await once(socket, "close").catch(ignore);
      process.exit(0);
    }
    await changed;
  }
}

void main();
