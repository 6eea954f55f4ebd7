import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { OWNER_KEY, ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { atTerminal } from "../support/terminal.ts";
import { BIN, tabOf, useWorld } from "../support/world.ts";

const programs = mkdtempSync(join(tmpdir(), "tw-programs-"));
const notifications = join(programs, "notify-send.log");
writeFileSync(join(programs, "notify-send"), `#!/bin/sh\nprintf '%s\\n' "$@" >> "$0.log"\n`, { mode: 0o755 });
afterAll(() => rmSync(programs, { recursive: true }));

const { world, site, agent } = useWorld({ env: { PATH: programs + delimiter + process.env.PATH } });
const owner = ownerOf(world);
beforeAll(async () => {
  owner.setPolicy("dev_hosts: []\n");
  await owner.start();
});
beforeEach(async () => {
  world.configure("");
  await agent.call("close");
});

let shops = 0;
/** A page whose button needs the owner. */
function shop(label = "Pay now") {
  const path = `/pay-${++shops}`;
  site.route(path, (_, response) => response.end("paid"));
  const url = site.page(`<button id="pay" onclick="fetch('${path}', {method: 'POST'})">${label}</button>`);
  return { url, payments: () => site.received(path).length };
}

async function tryToPay({ url }) {
  const tab = tabOf(await agent.call("tabs", { action: "new", url }));
  return agent.call("click", { target: "#pay", tab });
}

const collect = (pending) => outcome(agent, "wait_for", { id: requestOf(pending) });

test("a request reaches the desktop with the page's text as plain data, and its task's end withdraws it", async () => {
  const id = requestOf(await tryToPay(shop("Pay now &lt;b&gt; $(touch ran)")));
  await expect
    .poll(() => existsSync(notifications) && readFileSync(notifications, "utf8"))
    .toContain("Pay now &lt;b&gt; $(touch ran)");
  expect(readFileSync(notifications, "utf8")).toContain(`--\ntabwarden ${id}\n`);
  expect(await owner.requests()).toMatchObject([{ id, kind: "pay", origin: site.url("") }]);
  await agent.call("close");
  expect(await owner.requests()).toEqual([]);
  expect((await owner.cli(["approve", id])).status).toBe(1);
});

test("approve without an id shows each card in turn, after one proof", async () => {
  const [first, second, third] = ["one", "two", "three"].map((name) => shop(`Pay for ${name}`));
  const pending = [await tryToPay(first), await tryToPay(second), await tryToPay(third)];
  const [one, two, three] = pending.map(requestOf);
  expect((await world.cli(["approve"], { input: "y\ny\ny\n" })).status).toBe(1);

  const stepping = atTerminal(world, ["approve"]);
  await stepping.answer("The owner's key:", OWNER_KEY);
  expect(await stepping.answer(`Approve ${one}?`, "y")).toContain("Pay for one");
  expect(await stepping.answer(`Approve ${two}?`, "n")).toContain("Pay for two");
  await stepping.answer(`Approve ${three}?`, "s");
  expect((await stepping.done).status).toBe(0);

  expect(await collect(pending[0])).toContain("clicked");
  expect(await collect(pending[1])).toMatch(/^denied: /);
  expect(await owner.requests()).toMatchObject([{ id: three }]);
  await expect.poll(() => [first, second, third].map(({ payments }) => payments())).toEqual([1, 0, 0]);
});

test("identical questions share a card: a yes for once serves one call, and a yes for the task serves all", async () => {
  const same = shop();
  const pending = [await tryToPay(same), await tryToPay(same), await tryToPay(same)];
  const other = await tryToPay(shop("Pay for another"));
  expect(await owner.requests()).toHaveLength(2);

  await owner.approve(requestOf(pending[0]), "once");
  await collect(pending[0]);
  const cards = await owner.requests();
  expect(cards).toHaveLength(2);
  await expect.poll(same.payments).toBe(1);

  await owner.approve(cards[1].id, "task");
  for (const one of [pending[1], pending[2], other]) expect(await collect(one)).toContain("clicked");
  await expect.poll(same.payments).toBe(3);
  expect(await owner.requests()).toEqual([]);
});

test("a yes for always is listed, and holds for other tasks until it is revoked", async () => {
  const id = requestOf(await tryToPay(shop()));
  await owner.approve(id, "always");
  await agent.call("close");
  expect(await tryToPay(shop())).toContain("clicked");
  expect(await owner.json("grants")).toMatchObject([{ id, kind: "pay", project: world.project }]);
  expect(await owner.json("grants", "revoke", id)).toMatchObject([{ id }]);
  requestOf(await tryToPay(shop()));
});

test("a request left unanswered is denied after request_ttl", async () => {
  world.configure("request_ttl: 50ms\n");
  const unanswered = shop();
  await agent.call("navigate", { url: unanswered.url });
  expect(await outcome(agent, "click", { target: "#pay" })).toMatch(/^denied: the owner did not answer/);
  expect(unanswered.payments()).toBe(0);
});

test("a call that is approved during a pause is not carried out", async () => {
  const stopped = shop();
  const pending = await tryToPay(stopped);
  await world.cli(["pause"]);
  await owner.approve(requestOf(pending));
  expect(await collect(pending)).toMatch(/^paused: /);
  await owner.run(["resume"]);
  await agent.call("snapshot");
  expect(stopped.payments()).toBe(0);
});

/** A client that answers the server's prompts with the given actions, in turn. */
async function promptingAgent(mode, actions) {
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode } },
  );
  const prompts = [];
  client.setRequestHandler("elicitation/create", ({ params }) => {
    prompts.push(params.message);
    return { action: actions.shift(), content: {} };
  });
  const launch = { command: process.execPath, args: [BIN, "mcp"], cwd: world.project, env: world.env };
  await client.connect(new StdioClientTransport(launch));
  const result = async (tool, input = {}) =>
    (await client.callTool({ name: `browser_${tool}`, arguments: input })).content[0];
  onTestFinished(() => result("close").then(() => client.close()));
  return { prompts, result };
}

test.each([
  ["2025", "legacy"],
  ["2026", { pin: "2026-07-28" }],
])("a %s client's prompt counts only with elicitation: true, and for its request alone", async (_, mode) => {
  const prompting = await promptingAgent(mode, ["accept", "decline", "cancel"]);
  const { url, payments } = shop();
  const pay = { target: "#pay" };
  await prompting.result("navigate", { url });
  const unprompted = requestOf((await prompting.result("click", pay)).text);
  await prompting.result("wait_for", { id: unprompted, cancel: true });
  expect(prompting.prompts).toEqual([]);

  world.configure("elicitation: true\n");
  expect(await outcome(prompting, "click", pay)).toContain("clicked");
  expect(await outcome(prompting, "click", pay)).toMatch(/^denied: /);
  const dismissed = requestOf((await prompting.result("click", pay)).text);
  expect(await owner.requests()).toMatchObject([{ id: dismissed }]);
  await expect.poll(() => prompting.prompts).toEqual(Array(3).fill(expect.stringContaining("Pay now")));
  await expect.poll(payments).toBe(1);

  // A client that offers no prompts is simply told to wait.
  requestOf(await tryToPay(shop()));
});
