import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { WebSocket } from "ws";
import { ACTIONS, EVENTS, ROLES, ROUTES } from "../../src/dashboard/table.ts";
import { auditOf } from "../support/audit-lines.ts";
import {
  cardThatOpensByItself,
  connectViewer,
  dashboardAddress,
  enrol,
  newCredential,
  openViewer,
} from "../support/dashboard.ts";
import { OWNER_KEY, ownerOf } from "../support/owner.ts";
import { outcome, ownWorld } from "../support/scenes.ts";
import { useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld();
const owner = ownerOf(world);
let origin = "";
beforeAll(async () => {
  await owner.start();
  expect((await world.status()).dashboard).toBeNull();
  origin = new URL(await dashboardAddress(owner)).origin;
});

async function send(route, { headers, body } = {}) {
  const [method, path] = route.split(" ");
  const sent = request(origin, { method, path, headers, agent: false });
  sent.on("error", () => {}).end(body);
  const [response] = await once(sent, "response");
  response.resume();
  return response;
}

/** 101, or the status that refused the socket. */
function upgrade(options) {
  const socket = new WebSocket(`${origin.replace("http", "ws")}/socket`, options).on("error", () => {});
  return new Promise((resolve) => {
    socket.on("open", () => resolve(101)).on("unexpected-response", (_, { statusCode }) => resolve(statusCode));
  }).finally(() => socket.terminate());
}

test("only the owner gets an address, on loopback, and it works once", async () => {
  expect(await world.cli(["dashboard", "--print"])).toMatchObject({ status: 1, stdout: "" });
  const address = await dashboardAddress(owner);
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#/);
  const [first, second] = [newCredential(), newCredential()];
  await expect(connectViewer(address, first)).rejects.toThrow("4401");
  expect([await enrol(address, first), await enrol(address, second)]).toEqual([200, 401]);
  await expect(connectViewer(address, second)).rejects.toThrow("4401");
  await expect(connectViewer(address, { ...second, publicKey: first.publicKey })).rejects.toThrow("4401");
  const viewer = await connectViewer(address, first);
  expect(viewer.last("welcome").rights).toEqual(ROLES.owner);
  await viewer.ask("session.end");
  expect(await viewer.closed).toBe(4401);
  await expect(connectViewer(address, first)).rejects.toThrow("4401");
});

test("every route refuses another host or origin, and sets no cookie", async () => {
  const strangers = [{ host: "rebound.test" }, { origin: site.url("") }, { origin: "null" }];
  for (const route of Object.keys(ROUTES).filter((one) => !one.startsWith("UPGRADE"))) {
    for (const headers of [...strangers, { "sec-fetch-site": "same-site" }])
      expect((await send(route, { headers })).statusCode, `${route} ${JSON.stringify(headers)}`).toBe(403);
    const { statusCode, headers } = await send(route, { headers: { origin } });
    expect(statusCode).toBe(ROUTES[route] === "public" ? 200 : 400);
    expect(headers["set-cookie"]).toBeUndefined();
    expect(headers["x-frame-options"]).toBe("DENY");
    expect(headers["content-security-policy"]).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
  }
  for (const headers of [...strangers, {}]) expect(await upgrade({ headers })).toBe(403);
  expect(await upgrade({ origin })).toBe(101);
  for (const route of ["GET /../daemon.cjs", "GET /socket", "PUT /", "GET /constructor"])
    expect((await send(route, { headers: { origin } })).statusCode).toBe(404);
});

test("bodies and messages are bounded, and bad ones harm nothing", async () => {
  expect((await send("POST /session", { headers: { origin }, body: "x".repeat(10_000) })).statusCode).toBe(413);
  const viewer = await openViewer(owner);
  await expect(viewer.ask("constructor")).rejects.toThrow(/^unsupported: /);
  await expect(viewer.ask("card.approve", { id: 7 })).rejects.toThrow(/^bad_input: /);
  viewer.socket.send("x".repeat(2_000_000));
  expect([1006, 1009]).toContain(await viewer.closed);
  await (await openViewer(owner)).close();
});

test("no agent's tab loads it, by any name or route", async () => {
  const { port } = new URL(origin);
  for (const host of ["127.0.0.1", "localhost", "127.1", "a.localhost"])
    await agent.fails("policy", "navigate", { url: `http://${host}:${port}/` });
  const redirect = site.route("/to-dashboard", (_, response) => response.writeHead(302, { location: origin }).end());
  await agent.fails("policy", "navigate", { url: redirect });
  await agent.open(`<iframe src="${origin}"></iframe><a href="${origin}">Go</a>`);
  await expect.poll(() => agent.call("snapshot")).toContain("this frame is blocked");
  await agent.fails("policy", "click", { target: "Go" });
  expect(await owner.json("policy", "check", origin)).toMatchObject({ verdict: "deny" });
});

test("a page comes back after a restart, and a new key or a new port signs it out", async () => {
  const own = await ownWorld();
  const its = ownerOf(own);
  await its.start();
  const { address, credential, closed } = await openViewer(its);
  await its.run(["stop"]);
  await closed;
  await its.start();
  await expect.poll(async () => (await own.status()).dashboard).not.toBeNull();
  const back = await connectViewer(address, credential);
  expect(readFileSync(join(own.home, "dashboard.json"), "utf8")).not.toContain(/code=(.*)/.exec(address)[1]);
  await its.run(["key", "set"], { input: OWNER_KEY });
  expect(await back.closed).toBe(4401);

  const last = await openViewer(its);
  await its.run(["stop"]);
  const squatter = createServer().listen(new URL(address).port, "127.0.0.1");
  await once(squatter, "listening");
  const moved = await dashboardAddress(its).finally(() => squatter.close());
  expect(new URL(moved).port).not.toBe(new URL(address).port);
  await expect(connectViewer(moved, last.credential)).rejects.toThrow("4401");
});

test("a request opens its card by itself, and that address can do nothing without the key", async () => {
  const { own, shopper, id, address } = await cardThatOpensByItself();
  expect(address).toContain(`#/request/${id}?code=`);
  const credential = newCredential();
  await enrol(address, credential);
  const visitor = await connectViewer(address, credential);
  expect(visitor.last("cards")).toMatchObject([{ id, kind: "pay" }]);
  for (const [action, { rights }] of Object.entries(ACTIONS))
    if (!rights.includes("cards"))
      await expect(visitor.ask(action, { id, scope: "once" }), action).rejects.toThrow(/^denied: /);
  await expect(visitor.ask("session.prove", { key: "a guess" })).rejects.toThrow(/^denied: /);
  for (const [event, rights] of Object.entries(EVENTS))
    if (!rights.includes("cards")) expect(visitor.events[event], event).toEqual([]);

  await visitor.ask("session.prove", { key: OWNER_KEY });
  expect(visitor.last("overview").agents).toMatchObject([{ state: "waits for you" }]);
  await visitor.ask("card.approve", { id, scope: "once" });
  expect(await outcome(shopper, "wait_for", { id })).toContain("Paid");
  expect(auditOf(own)).toContainEqual(expect.objectContaining({ tool: "approve", authority: "owner's dashboard" }));
  const signIns = auditOf(own).filter(({ tool }) => tool === "dashboard key");
  expect(signIns.map(({ agent, outcome }) => `${agent} ${outcome}`)).toEqual(["anyone denied", "owner ok"]);
});
