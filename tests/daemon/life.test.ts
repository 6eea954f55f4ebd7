import { chmodSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findBrowser } from "../../src/browser/find.ts";
import { Home } from "../../src/store/home.ts";
import { Link } from "../../src/wire/link.ts";
import { expectGone, processesOf, tcpListenersOf } from "../support/processes.ts";
import { ownWorld } from "../support/scenes.ts";
import { refOf, tabOf } from "../support/world.ts";

const SIGN_IN = `(document.cookie = "kept=1; max-age=9999", document.cookie = "session=1", localStorage.token = "1")`;
const LOGINS = `[...document.cookie.split("; ").sort(), localStorage.token ?? ""]`;
const SIGNED_IN = ["kept=1", "session=1", "1"];

test("clients that start at once on a long home with spaces share one daemon and one browser, off the network", async () => {
  const world = await ownWorld({ homeName: "a long home ".repeat(12).trim() });
  const url = world.site.page("<h1>Here</h1>");
  const results = await Promise.all(["a", "b", "c"].map((name) => world.cli(["navigate", url, "--agent", name])));
  for (const { stdout } of results) expect(stdout).toContain('heading "Here"');
  const named = (pattern) => processesOf(world).filter(({ command }) => pattern.test(command));
  await expect.poll(() => named(/^tabwarden daemon/)).toHaveLength(1);
  expect(named(/^(?!.*--type=).*--remote-debugging-pipe/)).toHaveLength(1);
  expect((await world.status()).tabs).toHaveLength(3);
  expect(statSync(world.home).mode & 0o777).toBe(0o700);
  const all = processesOf(world);
  expect(tcpListenersOf([...all, { pid: process.pid }])).toEqual([{ pid: process.pid }]);
  await world.cli(["stop"]);
  await expectGone(all);
});

test("a stale socket, lock and profile lock are cleared, and an open home is made private", async () => {
  const world = await ownWorld();
  const profile = join(world.home, "profiles", "default");
  mkdirSync(profile, { recursive: true });
  chmodSync(world.home, 0o755);
  symlinkSync(`another-host-${process.pid}`, join(profile, "SingletonLock"));
  writeFileSync(join(world.home, "daemon.sock"), "");
  mkdirSync(join(world.home, "daemon.lock"));
  utimesSync(join(world.home, "daemon.lock"), 0, 0);
  expect((await world.cli(["navigate", world.site.page("<h1>Here</h1>")])).stdout).toContain('heading "Here"');
  expect(statSync(world.home).mode & 0o777).toBe(0o700);
});

test("logins outlast a stop and a killed daemon, stay in their profile, and old pages do not load again", async () => {
  const world = await ownWorld();
  const agent = await world.connect();
  const url = world.site.page("<button>Account</button>", "/account");
  const before = await agent.call("navigate", { url });
  await agent.value(SIGN_IN);
  await agent.call("close");
  await agent.call("navigate", { url });
  await world.cli(["stop"]);
  const after = await agent.call("navigate", { url });
  expect(after).toContain("daemon was stopped");
  expect(tabOf(after)).not.toBe(tabOf(before));
  expect(refOf(after, "Account")).not.toBe(refOf(before, "Account"));
  expect(await agent.value(LOGINS)).toEqual(SIGNED_IN);

  const other = await world.connect(["--profile", "other"]);
  await other.call("navigate", { url });
  expect(await other.value(LOGINS)).toEqual(["", ""]);
  await other.value(SIGN_IN);
  process.kill((await world.status()).daemon.pid, "SIGKILL");
  await other.call("navigate", { url });
  expect(await other.value(LOGINS)).toEqual(SIGNED_IN);
  expect(world.site.received("/account")).toHaveLength(5);
});

test("a stop starts no new browser for a request that was waiting for a tab", async () => {
  const world = await ownWorld({ config: "wait_budget: 1s\nbrowser: {tabs: {default_max_open: 1}}\n" });
  const [starts, program] = [join(world.folder, "starts"), join(world.folder, "browser")];
  writeFileSync(program, `#!/bin/sh\necho started >> "${starts}"\nexec "${findBrowser()}" "$@"\n`, { mode: 0o755 });
  world.env.TABWARDEN_BROWSER = program;
  await world.cli(["start"]);
  const url = world.site.page("Here");
  await world.cli(["navigate", url, "--agent", "holder"]);
  await world.cli(["navigate", url, "--agent", "waiter"]);
  const all = processesOf(world);
  await world.cli(["stop"]);
  await expectGone([...all, ...processesOf(world)]);
  expect(JSON.parse(readFileSync(join(world.home, "tabs.json"), "utf8")).queue).toHaveLength(1);
  expect(readFileSync(starts, "utf8")).toBe("started\n");
});

test("a daemon that can no longer be reached ends with its browser", async () => {
  const world = await ownWorld();
  await world.cli(["start"]);
  const all = processesOf(world);
  rmSync(join(world.home, "daemon.sock"));
  await expectGone(all);
});

test.each(["stop", "kill"])("under Xvfb tabs work in parallel, and it is gone after a %s", async (ending) => {
  const world = await ownWorld({ config: "browser: {headless: xvfb}\n" });
  const agent = await world.connect();
  const url = world.site.page(`<button onclick="requestAnimationFrame(() => this.after('Painted'))">Go</button>`);
  await agent.call("navigate", { url });
  await agent.value(SIGN_IN);
  const { browser, daemon } = await world.status();
  expect(browser.mode).toBe("xvfb");
  await agent.call("close");

  const pages = await Promise.all([1, 2].map(() => agent.call("tabs", { action: "new", url })));
  const clicks = await Promise.all(pages.map((page) => agent.call("click", { target: refOf(page, "Go") })));
  for (const click of clicks) expect(click).toContain("Painted");
  expect(await agent.value(LOGINS)).toEqual(SIGNED_IN);
  expect((await world.status()).browser.pid).toBe(browser.pid);
  expect(world.site.received(new URL(url).pathname)).toHaveLength(3);

  const all = processesOf(world);
  expect(all.some(({ command }) => /^\S*Xvfb /.test(command))).toBe(true);
  expect(tcpListenersOf(all)).toEqual([]);
  if (ending === "stop") await world.cli(["stop"]);
  else process.kill(daemon.pid, "SIGKILL");
  await expectGone(all);
});

test("a client of another protocol is refused with the mend, and can still stop the daemon", async () => {
  const world = await ownWorld();
  await world.cli(["tabs", "list"]);
  const link = await Link.connect(new Home(world.home));
  await expect(link.request("hello", { protocol: 0 })).rejects.toThrow(/^unsupported: .*protocol.*tabwarden stop/);
  await link.request("stop", null);
  await link.closed;
});

test("a daemon's refusal of the handshake reaches the user", async () => {
  const world = await ownWorld({ config: "{}" });
  const older = createServer((socket) => socket.end('{"id":1,"error":"unsupported: another protocol"}\n').resume());
  await new Promise((resolve) => older.listen(join(world.home, "daemon.sock"), resolve));
  onTestFinished(() => void older.close());
  expect(await world.cli(["snapshot"])).toMatchObject({ status: 1, stdout: "unsupported: another protocol\n" });
});

test.each(["connect", "listen"])("a sandbox that forbids the socket's %s is named as the cause", async (step) => {
  const world = await ownWorld();
  // No file mode stops root, so the refusal is put where a sandbox's would surface.
  const sandbox = join(world.folder, "sandbox.cjs");
  const refuse = `function () {
    process.nextTick(() => this.emit("error", Object.assign(new Error("refused"), { code: "EPERM" })));
    return this;
  }`;
  const owner = step === "connect" ? "Socket" : "Server";
  writeFileSync(
    sandbox,
    `require("net").${owner}.prototype.${step} = ${refuse};
    const processes = require("child_process"), { spawn } = processes;
    processes.spawn = (file, args, options) => spawn(file, ["-r", __filename, ...args], options);`,
  );
  const { status, stdout } = await world.cli(["snapshot"], { env: { ...world.env, NODE_OPTIONS: `-r ${sandbox}` } });
  expect(stdout).toMatch(/socket .*daemon\.sock.*EPERM.*sandbox/);
  expect(status).toBe(1);
});

test("a browser that is missing or has no sandbox is explained, and leaves no tab", async () => {
  const world = await ownWorld();
  const standIn = join(world.folder, "browser");
  world.configure(`browser: {executable: ${standIn}}\n`);
  const agent = await world.connect();
  const navigate = () => agent.fails("unsupported", "navigate", { url: "about:blank" });
  expect(await navigate()).toContain(`browser.executable in config.yaml names ${standIn}`);

  const script = `#!/bin/sh\necho "$@" >"$0.args"\necho "[1:1:FATAL:zygote_host_impl_linux.cc] No usable sandbox!" >&2\nexit 1\n`;
  writeFileSync(standIn, script, { mode: 0o755 });
  expect(await navigate()).toMatch(/chromium-sandbox.*No usable sandbox/s);
  expect(readFileSync(`${standIn}.args`, "utf8").includes("--no-sandbox")).toBe(process.getuid() === 0);
  expect((await world.status()).tabs).toEqual([]);
  expect(await world.cli(["doctor"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/fail +browser .*chromium-sandbox/),
  });
});

test("a damaged record of open tabs does not keep the daemon from starting", async () => {
  const world = await ownWorld({ config: "{}" });
  writeFileSync(join(world.home, "tabs.json"), "");
  expect((await world.cli(["tabs", "list"])).status).toBe(0);
});
