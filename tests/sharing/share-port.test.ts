import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { createServer as createVite } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { usePlaywright } from "../oracle/playwright.ts";
import { auditOf } from "../support/audit-lines.ts";
import { openViewer } from "../support/dashboard.ts";
import { expectAccessible } from "../support/dashboard-page.ts";
import { admitted, answerCard } from "../support/guests.ts";
import { startNginx } from "../support/nginx.ts";
import { ownerOf } from "../support/owner.ts";
import { freePort } from "../support/ports.ts";
import { createWorld } from "../support/world.ts";

const oracle = usePlaywright();
const world = await createWorld();
const owner = ownerOf(world);
let host: Awaited<ReturnType<typeof openViewer>>;

/** A dev server that notes what reaches it. `/answer` sends the headers in its query. */
const dev = { port: await freePort(), url: "", requests: [], heard: [] };
const server = createServer(async (request, response) => {
  const { method, url, headers } = request;
  dev.requests.push({ method, url, headers, body: (await request.toArray()).join("") });
  const { pathname, searchParams } = new URL(url, "http://localhost");
  if (pathname === "/stream") response.write("first");
  else response.writeHead(200, pathname === "/answer" ? [...searchParams].flat() : []).end("hello");
});
const sockets = new WebSocketServer({ server }).on("connection", (socket, { url, headers }) => {
  dev.requests.push({ method: "WebSocket", url, headers });
  socket.on("message", (text) => dev.heard.push(String(text))).send("welcome");
});
const startDev = () => once(server.listen(dev.port, "127.0.0.1"), "listening");

beforeAll(async () => {
  await Promise.all([owner.start(), startDev()]);
  host = await openViewer(owner);
  dev.url = (await owner.json("share-port", `${dev.port}`)).url;
});
afterAll(async () => {
  await world.destroy();
  server.close();
});

const ask = (path, headers = {}, { method = "GET", body = undefined } = {}) =>
  new Promise((resolve, reject) =>
    request(new URL(path, dev.url), { method, headers, agent: false }, resolve).on("error", reject).end(body),
  );
const statusOf = async (...args) => (await ask(...args)).resume().statusCode;
const textOf = async (...args) => (await (await ask(...args)).toArray()).join("");

/** Gives the socket once the dev server has greeted it. */
async function connect(headers) {
  const socket = new WebSocket(`${dev.url.replace("http", "ws")}/live`, "hot", { headers });
  expect(String((await once(socket, "message"))[0])).toBe("welcome");
  expect(socket.protocol).toBe("hot");
  return socket;
}

async function enter(address) {
  const [setCookie] = (await ask(address)).resume().headers["set-cookie"];
  expect(setCookie).toContain("HttpOnly");
  return setCookie.split(";")[0];
}

async function visitor(role, name) {
  const guest = await admitted(host, world.project, role, [], name);
  const { url: address } = await guest.ask("guest.openPort", { port: dev.port });
  return { id: guest.id, address, cookie: await enter(address) };
}

test("only the owner shares a port, and only a key of an admitted guest of that project gets through", async () => {
  expect(await world.cli(["share-port", `${dev.port}`])).toMatchObject({ status: 1, stdout: "" });
  expect(await owner.run(["status"])).toContain(`sharing  port ${dev.port} at ${dev.url}`);
  const { address, cookie } = await visitor("drive", "Ada");
  expect(await statusOf(address)).toBe(401);
  for (const headers of [
    {},
    { cookie: `${cookie}x` },
    { cookie: `${cookie.split("=")[0]}=${address.split("=")[1]}` },
  ]) {
    expect(await statusOf("/", headers)).toBe(401);
    await expect(connect(headers)).rejects.toThrow("401");
  }
  const foreign = { cookie, origin: new URL(host.address).origin };
  expect(await statusOf("/", foreign, { method: "POST" })).toBe(403);
  await expect(connect(foreign)).rejects.toThrow("403");
  expect(await statusOf("/", { cookie, "sec-fetch-site": "same-site", "sec-fetch-dest": "script" })).toBe(403);
  expect(await statusOf("/", { cookie, host: "rebound.example" })).toBe(403);
  expect(await statusOf("/__open-in-editor?file=a", { cookie })).toBe(403);
  expect(dev.requests).toEqual([]);
  expect(await textOf("/", { cookie })).toBe("hello");

  const elsewhere = join(world.folder, "elsewhere");
  mkdirSync(join(elsewhere, ".git"), { recursive: true });
  const other = await admitted(host, elsewhere, "drive", [], "Eve");
  expect(other.stay().ports).toEqual([]);
  await expect(other.ask("guest.openPort", { port: dev.port })).rejects.toThrow(/^not_found: /);
});

test("the dev server sees a local browser and no key; the guest sees the shared address; the log has their name", async () => {
  const { cookie } = await visitor("drive", "Bob");
  const local = `localhost:${dev.port}`;
  const sent = { cookie: `a=1; ${cookie}; tabwarden-port-1=x`, origin: dev.url, "x-forwarded-host": "a.example" };
  await statusOf("/save?note=private", { ...sent, referer: `${dev.url}/form` }, { method: "POST", body: "x=1" });
  const socket = await connect(sent);
  const [posted, upgraded] = dev.requests.slice(-2);
  expect(posted).toMatchObject({
    url: "/save?note=private",
    body: "x=1",
    headers: { referer: `http://${local}/form` },
  });
  for (const { headers } of [posted, upgraded]) {
    expect(headers).toMatchObject({ host: local, origin: `http://${local}`, cookie: "a=1" });
    expect(headers).not.toHaveProperty("x-forwarded-host");
  }
  socket.send("from Bob");
  await expect.poll(() => dev.heard).toContain("from Bob");

  const answer = async (...headers) =>
    (await ask(`/answer?${new URLSearchParams(headers)}`, { cookie })).resume().headers;
  expect(
    await answer(
      ["location", `http://127.0.0.1:${dev.port}/next?a=1`],
      ["set-cookie", "id=1; Domain=localhost; Path=/"],
      ["set-cookie", cookie],
      ["cache-control", "public, max-age=60"],
    ),
  ).toMatchObject({
    location: `${dev.url}/next?a=1`,
    "set-cookie": ["id=1; Path=/"],
    "cache-control": "private, max-age=60",
  });
  expect((await answer(["location", "https://login.example/"])).location).toBe("https://login.example/");
  const lines = auditOf(world).filter(({ agent, tool }) => agent === "guest Bob" && tool === "shared port");
  expect(lines.slice(0, 3).map(({ element }) => element)).toEqual(["entered", "POST /save", "WebSocket /live"]);
});

test.each(["watch", "approve"])("the role %s looks and listens, and sends nothing", async (role) => {
  const { cookie } = await visitor(role, "Cy");
  expect(await textOf("/", { cookie })).toBe("hello");
  expect(await textOf("/save", { cookie }, { method: "POST" })).toContain(`Your role, ${role}, only looks`);
  const socket = await connect({ cookie });
  const farEnd = [...sockets.clients].at(-1);
  socket.send("from Cy");
  socket.close();
  await once(farEnd, "close");
  expect(dev.heard).not.toContain("from Cy");
  expect(auditOf(world)).toContainEqual(expect.objectContaining({ agent: "guest Cy", outcome: "denied" }));
});

test.each(["watch", "drive"])("removing a guest who may %s cuts what is open, and ends their key", async (role) => {
  const { id, cookie } = await visitor(role, "Di");
  const [socket, stream] = [await connect({ cookie }), await ask("/stream", { cookie })];
  const ends = [once(socket, "close"), once([...sockets.clients].at(-1), "close"), once(stream.resume(), "error")];
  await host.ask("guests.remove", { guest: id });
  await Promise.all(ends);
  expect(await statusOf("/", { cookie })).toBe(401);
});

test("a guest who came by join gets in, and is told while the dev server is down", async () => {
  const { code, url } = await host.ask("guests.invite", { role: "drive", project: world.project });
  const theirs = (...args) => world.cli(args, { env: { ...world.env, TABWARDEN_HOME: join(world.folder, "theirs") } });
  const joined = theirs("join", code, "--host", new URL(url).host, "--port", `${dev.port}`, "--json");
  await answerCard(host, "guest", "once");
  const cookie = await enter(JSON.parse((await joined).stdout).url);
  expect((await theirs("join", "--port", "9")).stderr).toMatch(/^not_found: port 9 is not shared/);

  server.closeAllConnections();
  await new Promise((resolve) => server.close(resolve));
  expect(await textOf("/", { cookie })).toContain(`The dev server on port ${dev.port} is not running`);
  await expect(connect({ cookie })).rejects.toThrow("502");
  await startDev();
  expect(await textOf("/", { cookie })).toBe("hello");
});

test("tabwarden's own ports and origins are refused; --stop closes the listener", async () => {
  const { serving } = await world.status();
  const refusal = async (...args) => (await owner.cli(args)).stderr;
  const refusals = await Promise.all([
    ...[host.address, serving.url, dev.url].map((url) => refusal("share-port", new URL(url).port)),
    refusal("share-port", `${dev.port}`, "--url", new URL(serving.url).origin),
    refusal("serve", "--url", dev.url),
  ]);
  for (const text of refusals) expect(text).toMatch(/^policy: .*(tabwarden's own|an origin of its own)/);
  expect(await refusal("share-port", "70000")).toContain("from 1 to 65535");
  expect(await owner.json("share-port", `${dev.port}`, "--stop")).toEqual({ stopped: [dev.port] });
  await expect(ask("/")).rejects.toThrow("ECONNREFUSED");
});

test("Vite's hot reload reaches a guest's browser, with the guests' page and the port each behind nginx with TLS", async () => {
  const root = join(world.folder, "app");
  const say = (words) =>
    writeFileSync(
      join(root, "main.js"),
      `document.querySelector("h1").textContent = "${words}"; import.meta.hot.accept();`,
    );
  mkdirSync(root);
  writeFileSync(
    join(root, "index.html"),
    `<h1></h1><input aria-label="Draft"><script type="module" src="/main.js"></script>`,
  );
  say("Before");
  const port = await freePort();
  const vite = await createVite({ root, configFile: false, logLevel: "silent", server: { port, strictPort: true } });
  onTestFinished(() => vite.close());
  const [front, app] = await Promise.all([startNginx(world), startNginx(world), vite.listen()]);
  // Two sites, as two tunnels' addresses are.
  const appOrigin = app.origin.replace("localhost", "127.0.0.1");
  await Promise.all([
    owner.run(["serve", "--listen", `${front.behind}`, "--url", front.origin]),
    owner.run(["share-port", `${port}`, "--listen", `${app.behind}`, "--url", appOrigin]),
  ]);

  const context = await oracle.browser.newContext({ ignoreHTTPSErrors: true });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto((await host.ask("guests.invite", { role: "watch", project: world.project })).url);
  await page.getByLabel("Your name").fill("Flo");
  await page.getByRole("button", { name: "Ask to join" }).click();
  await answerCard(host, "guest", "once");
  const button = page.getByRole("button", { name: `Open port ${port}` });
  await button.waitFor();
  await expectAccessible(page);
  const [shared] = await Promise.all([context.waitForEvent("page"), button.click()]);
  await shared.getByText("Before").waitFor();
  expect(shared.url()).toBe(`${appOrigin}/`);
  expect(await shared.evaluate("[document.cookie, window.opener]")).toEqual(["", null]);

  await shared.getByLabel("Draft").fill("kept");

  await expect.poll(() => vite.ws.clients.size).toBe(1);
  say("After");
  await shared.getByText("After").waitFor();
  expect(await shared.getByLabel("Draft").inputValue()).toBe("kept");
});
