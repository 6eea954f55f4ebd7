// Browsers that tabwarden does not start, on loopback, and what may stand between it and them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { ROOT } from "./world.ts";

const { findBrowser } = createRequire(import.meta.url)(join(ROOT, "dist", "browsers.cjs"));

/** Starts a program in a process group of its own, and gives the port that it announces. */
async function startServer(world, command, args, announcement) {
  const child = spawn(command, args, { detached: true, env: { ...process.env, TMPDIR: world.folder } });
  const exited = once(child, "exit");
  const kill = async () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    await exited;
  };
  world.cleanups.push(kill);
  let output = "";
  const port = await new Promise((resolve, reject) => {
    const hear = (chunk) => {
      output += chunk;
      const found = announcement.exec(output);
      if (found) resolve(Number(found[1]));
    };
    child.stdout.on("data", hear);
    child.stderr.on("data", hear);
    exited.then(() => reject(new Error(`${command} exited: ${output}`)), reject);
  });
  return { port, kill };
}

/** The tabs of the browser with that debugging port, as it lists them itself. */
async function tabsAt(port) {
  const targets = await (await fetch(`http://127.0.0.1:${port}/json/list`)).json();
  return targets.filter(({ type }) => type === "page");
}

export async function startChromium(world, url = "about:blank") {
  const args = [
    "--headless",
    "--remote-debugging-port=0",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI",
    "--no-first-run",
    `--user-data-dir=${mkdtempSync(join(world.folder, "remote-"))}`,
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
  ];
  const server = await startServer(world, findBrowser(), [...args, url], /DevTools listening on ws:\S+:(\d+)\//);
  return { ...server, urls: async () => (await tabsAt(server.port)).map((tab) => tab.url).sort() };
}

export function startChromedriver(world) {
  return startServer(world, "chromedriver", ["--port=0"], /started successfully on port (\d+)\./);
}

/** An HTTP server that passes WebSockets on to `route(request)`, which gives `{port, path}`, or nothing to refuse. */
async function startFront(world, answer, route) {
  const pairs = new Set();
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request).catch(() => [502, {}]);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  server.on("upgrade", (request, near) => {
    near.on("error", () => {});
    const { port, path, status = 401 } = route(request) ?? {};
    if (!port) return near.end(`HTTP/1.1 ${status} Refused\r\n\r\n`);
    const far = connect(port, "127.0.0.1").on("error", () => {});
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${path} HTTP/1.1\r\n${headers.join("")}\r\n`);
    const pair = { near, far, isSilent: false };
    pairs.add(pair);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.setNoDelay(true);
      from.on("data", (chunk) => pair.isSilent || to.write(chunk));
      for (const event of ["end", "close"]) from.on(event, () => pair.isSilent || to.destroy());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = () => {
    for (const { near, far } of pairs) for (const socket of [near, far]) socket.destroy();
  };
  world.cleanups.push(() => {
    cut();
    server.close().closeAllConnections();
  });
  return {
    port: server.address().port,
    /** Both ends learn that the connection is over. */
    cut,
    /** Neither end hears any more of the other. */
    silence() {
      for (const pair of pairs) pair.isSilent = true;
    },
  };
}

/** A service that wants a token, in front of `service.browser`. While `service.isDown`, it takes no connection. */
export async function startService(world, browser, token) {
  const service = { browser, isDown: false };
  const statusOf = ({ url }) => (service.isDown ? 503 : url.endsWith(`?token=${token}`) ? 200 : 401);
  const front = await startFront(
    world,
    async (request) => {
      if (statusOf(request) !== 200) return [statusOf(request), {}];
      const version = await (await fetch(`http://127.0.0.1:${service.browser.port}/json/version`)).json();
      return [
        200,
        { webSocketDebuggerUrl: `ws://127.0.0.1:${front.port}${new URL(version.webSocketDebuggerUrl).pathname}` },
      ];
    },
    (request) =>
      statusOf(request) === 200
        ? { port: service.browser.port, path: request.url.split("?")[0] }
        : { status: statusOf(request) },
  );
  return Object.assign(service, front);
}

/** As Selenium Grid does, it wants a password, passes commands to a driver, and offers each session's `se:cdp`. */
export async function startGrid(world, driver, credentials) {
  const sockets = new Map();
  const commands = [];
  const isKnown = ({ headers }) => headers.authorization === `Basic ${btoa(credentials)}`;
  const front = await startFront(
    world,
    async (request) => {
      if (!isKnown(request)) return [401, {}];
      const { method, url } = request;
      const body = (await text(request)) || undefined;
      const answer = await fetch(`http://127.0.0.1:${driver.port}${url}`, { method, body });
      const { value } = await answer.json();
      commands.push(`${method} ${url}`);
      if (value?.sessionId) {
        const { debuggerAddress } = value.capabilities["goog:chromeOptions"];
        const port = Number(debuggerAddress.split(":")[1]);
        const { webSocketDebuggerUrl } = await (await fetch(`http://127.0.0.1:${port}/json/version`)).json();
        const path = `/session/${value.sessionId}/se/cdp`;
        sockets.set(path, { port, path: new URL(webSocketDebuggerUrl).pathname });
        value.capabilities = { browserName: "chrome", "se:cdp": `ws://127.0.0.1:${front.port}${path}` };
      }
      return [answer.status, { value }];
    },
    (request) => (isKnown(request) ? sockets.get(request.url) : undefined),
  );
  return { ...front, commands };
}
