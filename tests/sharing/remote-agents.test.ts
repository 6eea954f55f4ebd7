import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { request as secureRequest } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { auditOf } from "../support/audit-lines.ts";
import { selfSignedCertificate } from "../support/certificate.ts";
import { ownerOf } from "../support/owner.ts";
import { bearer, connectRemote, send } from "../support/remote.ts";
import { heldPage, requestOf } from "../support/scenes.ts";
import { LIBRARIES, refOf, tabOf, useWorld } from "../support/world.ts";

const { world, site, agent: local } = useWorld({ config: "browser: {tabs: {default_max_open: 12}}" });
const owner = ownerOf(world);
let url = "";

async function remoteAgent(name, options, ...flags) {
  const { token } = await owner.json("token", "create", name, ...flags);
  return { token, ...(await connectRemote(world, url, token, options)) };
}

beforeAll(async () => {
  await owner.start();
  owner.setPolicy('sensitive_patterns: ["127.0.0.1/bank"]');
  expect((await world.status()).serving).toBeNull();
  ({ url } = await owner.json("serve", "--listen", "127.0.0.1:0"));
});

test("only the owner serves or makes a token, and never beyond loopback without TLS", async () => {
  const asAnyone = [["serve"], ["token", "create", "mine"], ["token", "revoke", "mine"]].map((args) => world.cli(args));
  for (const { status, stderr } of await Promise.all(asAnyone))
    expect([status, stderr]).toEqual([1, expect.stringContaining("is the owner's command")]);
  for (const [args, why] of [
    [["--listen", "0.0.0.0:0"], "need TLS or a tunnel"],
    [["--url", "http://browser.example"], "in the clear"],
    [["--listen", `127.0.0.1:${site.port}`], "another program has that port"],
  ]) {
    const { status, stderr } = await owner.cli(["serve", ...args]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(why)]);
  }
  expect((await world.status()).serving.url).toBe(url);
  expect((await owner.json("token", "create", "slip", "--profile", "defualt")).note).toContain("Did you mean default?");
  await owner.run(["token", "revoke", "slip"]);
});

test.each([
  ["2025", "legacy"],
  ["2026", { pin: "2026-07-28" }],
])("a %s client with a token gets the same tools, under the same policy and audit", async (year, mode) => {
  const remote = await remoteAgent(`ci-${year}`, { clientOptions: { versionNegotiation: { mode } } });
  expect((await remote.client.listTools()).tools).toEqual((await local.client.listTools()).tools);
  const page = await remote.open(`<button onclick="this.after('Saved')">Save</button>`);
  expect(await remote.call("click", { target: refOf(page, "Save") })).toContain("effect: changed");
  await remote.fails("policy", "navigate", { url: "file:///etc/hosts" });
  const asked = requestOf(await remote.call("navigate", { url: site.url("/bank") }));
  expect(await owner.requests()).toMatchObject([{ id: asked, agent: `ci-${year}@remote` }]);
  await remote.call("close");
  expect(auditOf(world)).toContainEqual(expect.objectContaining({ agent: `ci-${year}@remote`, tool: "browser_click" }));
  expect(readFileSync(join(world.home, "tokens.json"), "utf8")).not.toContain(remote.token.slice(4));
});

test("a remote agent reaches none of the host's files, and its screenshots come inline", async () => {
  const remote = await remoteAgent("files");
  writeFileSync(join(world.project, "notes.txt"), "the host's");
  const download = site.route("/report", (_, response) =>
    response.writeHead(200, { "content-disposition": "attachment; filename=report.txt" }).end("report"),
  );
  await remote.open(`<input type=file aria-label=File><a href="${download}">Report</a>`);
  const refusals = [];
  for (const [tool, input] of [
    ["file_upload", { target: "File", paths: ["notes.txt"] }],
    ["file_upload", { target: "File", paths: ["missing.txt"] }],
    ["drop", { target: "File", paths: [join(world.project, "notes.txt")] }],
    ["run", { steps: [{ do: "upload", target: "File", value: "notes.txt" }] }],
    ["snapshot", { filename: "page.txt" }],
    ["take_screenshot", { filename: "page.png" }],
    ["pdf_save", {}],
  ])
    refusals.push(await remote.fails("policy", tool, input));
  const { text, content } = await remote.result("take_screenshot");
  expect(content[1]).toMatchObject({ type: "image", mimeType: "image/png" });
  const downloaded = await remote.call("click", { target: "Report" });
  expect(downloaded).toContain('"report.txt", kept for the owner');
  const saved = await remote.call("run", { steps: [{ do: "expect", value: "Report" }], save_as: "look" });
  expect([...refusals, text, downloaded, saved].join()).not.toContain(world.folder);
  expect(readdirSync(world.project).sort()).toEqual([".git", "notes.txt"]);
  await remote.call("close");
});

test("a remote agent sees only its own tabs, whatever it is called and whoever offers it one", async () => {
  const remote = await remoteAgent("cli");
  const namesake = await world.connect(["--agent", "cli@remote"]);
  const left = tabOf(await namesake.call("navigate", { url: site.crossPage("<h1>Payroll</h1>") }));
  await namesake.call("tabs", { action: "pin" });
  await namesake.call("close");
  const held = tabOf(await local.call("navigate", { url: site.crossPage("<h1>Payroll</h1>") }));
  await remote.open("<h1>Mine</h1>");
  await remote.fails("tab_leased", "snapshot", { tab: held });
  await remote.fails("not_found", "tabs", { action: "select", tab: left });
  await remote.fails("not_found", "tabs", { action: "close", tab: left });
  await local.fails("policy", "tabs", { action: "handoff", tab: held, to: "cli@remote" });
  await remote.call("close");
  const lists = [
    await remote.call("task", { action: "status" }),
    await remote.call("tabs", { action: "list" }),
    await remote.call("team", { action: "list" }),
  ];
  expect(lists.join()).not.toContain("localhost");
  await remote.call("close");
});

test("a new token gets nothing of the last one of its name, and its subagents push out only each other", async () => {
  const first = await remoteAgent("again");
  await first.open("<h1>First</h1>");
  await first.call("tabs", { action: "checkpoint", note: "for the first" });
  await local.call("team", { action: "send", to: "again@remote", text: "for the first" });
  await owner.run(["token", "revoke", "again"]);
  const second = await remoteAgent("again");
  expect(await second.call("task", { action: "status" })).not.toContain("for the first");
  expect(await second.call("team", { action: "inbox" })).toBe("you have no messages");

  for (let n = 0; n < 52; n++) await second.call("team", { action: "inbox", agent: `helper${n}` });
  expect((await local.call("team", { action: "list" })).match(/^"again@remote/gm)).toHaveLength(50);
  await owner.run(["token", "revoke", "again"]);
});

test("a token is bound to its project and its profile", async () => {
  const elsewhere = join(world.folder, "elsewhere");
  mkdirSync(join(elsewhere, ".tabwarden"), { recursive: true });
  writeFileSync(join(elsewhere, ".tabwarden", "policy.yaml"), "deny: [localhost]");
  const remote = await remoteAgent("bound", {}, "--project", elsewhere, "--profile", "work");
  const refusal = await remote.fails("policy", "navigate", { url: site.crossUrl("/") });
  expect(refusal).not.toContain(world.folder);
  await remote.fails("policy", "tabs", { action: "new", profile: "default" });
  await remote.fails("policy", "tabs", { action: "new", profile: "own" });
  expect(await remote.call("task", { action: "status" })).toContain("profile: work");
  expect(await owner.json("token", "list")).toContainEqual({
    name: "bound",
    project: elsewhere,
    profile: "work",
    createdAt: expect.any(String),
  });
});

test("a withdrawn call stops, and revoking a token ends its calls and its task at once", async () => {
  const remote = await remoteAgent("brief");
  const isLoading = async () =>
    (await owner.json("tabs")).tabs.some(({ agent, pendingAction }) => agent === "brief@remote" && pendingAction);
  const [first, second] = [heldPage(site), heldPage(site)];
  const withdrawal = new AbortController();
  const call = { name: "browser_navigate", arguments: { url: first.url } };
  const withdrawn = remote.client.callTool(call, { signal: withdrawal.signal }).catch(() => "withdrawn");
  await first.reached();
  withdrawal.abort();
  expect(await withdrawn).toBe("withdrawn");
  await expect.poll(isLoading).toBe(false);

  const cut = remote.fails("denied", "navigate", { url: second.url });
  await second.reached();
  await owner.run(["token", "revoke", "brief"]);
  await cut;
  expect((await owner.json("tabs")).tabs.map(({ agent }) => agent)).not.toContain("brief@remote");
  const revoked = await send(url, { headers: bearer(remote.token) });
  expect(revoked).toEqual({ status: 401, text: expect.stringContaining("unknown or revoked") });
  expect(await send(new URL(url).origin)).toEqual({ status: 404, text: expect.stringContaining("at /mcp") });
});

test("wrong keys, foreign pages, large bodies and floods are refused while agents work on", async () => {
  const [worker, flooder] = [await remoteAgent("worker"), await remoteAgent("flooder")];
  const headers = bearer(flooder.token);
  const statusOf = async (options) => (await send(url, options)).status;
  expect(await statusOf({ headers })).toBe(200);
  expect(await statusOf({})).toBe(401);
  expect(await statusOf({ headers: { ...headers, origin: site.url("") } })).toBe(403);
  expect(await statusOf({ headers: { ...headers, host: "rebound.example" } })).toBe(403);
  expect(await statusOf({ headers, body: "{" })).toBe(400);
  expect(await statusOf({ headers, body: [{ jsonrpc: "2.0", id: 1, method: "ping" }] })).toBe(400);
  const body = "x".repeat(3_000_000);
  expect(await statusOf({ headers: { ...headers, connection: "keep-alive" }, body })).toBe(413);
  expect(
    await statusOf({ headers: { ...headers, connection: "keep-alive", "transfer-encoding": "chunked" }, body }),
  ).toBe(413);

  const guesses = await Promise.all(Array.from({ length: 30 }, (_, n) => statusOf({ headers: bearer(`twt_${n}`) })));
  expect(new Set(guesses)).toEqual(new Set([401, 429]));
  const wait = { name: "browser_wait_for", arguments: { time: 30 } };
  await flooder.open("<p>Busy");
  const flood = Array.from({ length: 40 }, (_, id) =>
    statusOf({ headers, body: { jsonrpc: "2.0", id, method: "tools/call", params: wait } }),
  );
  expect(await Promise.race(flood)).toBe(429);
  const silent = Array.from({ length: 200 }, () =>
    connect(Number(new URL(url).port), "127.0.0.1").on("error", () => {}),
  );
  onTestFinished(() => {
    for (const socket of silent) socket.destroy();
  });
  await once(silent[0], "close");
  expect(await worker.open("<h1>Still served</h1>")).toContain("Still served");
  await owner.run(["token", "revoke", "flooder"]);
  await Promise.allSettled(flood);
});

test("the MCP conformance suite's server scenarios pass, where they ask for nothing but tools", async () => {
  const { token } = await owner.json("token", "create", "conformance");
  // The suite sends no key.
  const signer = createServer((incoming, response) => {
    const { method, headers } = incoming;
    const forward = request(url, { method, headers: { ...headers, ...bearer(token) } }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forward.on("error", () => response.destroy()));
  }).listen(0, "127.0.0.1");
  await once(signer, "listening");
  onTestFinished(() => void signer.close().closeAllConnections());
  // It imports a function that Node 20 lacks, for a command that is not used here.
  const dist = join(LIBRARIES, "@modelcontextprotocol", "conformance", "dist");
  const suite = join(dist, "for-node-20.js");
  writeFileSync(suite, readFileSync(join(dist, "index.js"), "utf8").replace(/globSync as \w+,/, ""));
  const output = join(world.folder, "conformance");
  const args = [suite, "server", "--url", `http://127.0.0.1:${signer.address().port}/mcp`, "-o", output];
  // It fails as a whole, since most scenarios want resources, prompts or tools of its own.
  await promisify(execFile)(process.execPath, args).catch(() => {});
  const statusesOf = (scenario) =>
    readdirSync(output)
      .filter((name) => name.startsWith(`server-${scenario}-2`) && existsSync(join(output, name, "checks.json")))
      .flatMap((name) => JSON.parse(readFileSync(join(output, name, "checks.json"), "utf8")))
      .map(({ status }) => status);
  for (const scenario of ["server-initialize", "ping", "tools-list", "tools-call-error", "dns-rebinding-protection"])
    expect(new Set(statusesOf(scenario)), scenario).toEqual(new Set(["SUCCESS"]));
  expect(statusesOf("server-sse-multiple-streams")).not.toContain("FAILURE");
});

test("it serves over TLS; a stop ends the listening, and tokens outlast it", async () => {
  const { token } = await owner.json("token", "create", "lasting");
  const { cert } = selfSignedCertificate();
  writeFileSync(join(world.project, "both.pem"), cert);
  await owner.run(["stop"]);
  await expect(send(url)).rejects.toThrow("ECONNREFUSED");
  expect(await owner.json("token", "list")).toContainEqual(expect.objectContaining({ name: "lasting" }));
  expect((await world.status()).serving).toBeNull();
  const secure = await owner.json("serve", "--tls-cert", "both.pem", "--tls-key", "both.pem");
  const headers = {
    ...bearer(token),
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
  };
  const asking = secureRequest(secure.url, { method: "POST", headers, ca: cert, servername: "localhost" });
  const [answer] = await once(asking.end('{"jsonrpc":"2.0","id":1,"method":"tools/list"}'), "response");
  expect((await answer.toArray()).join("")).toContain("browser_navigate");
  expect(await owner.json("serve", "--stop")).toEqual({ stopped: true });
  await expect(send(secure.url.replace("https", "http"))).rejects.toThrow("ECONNREFUSED");
});
