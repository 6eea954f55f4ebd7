import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { chatSite } from "../support/chat-site.ts";
import { ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { recaptcha } from "../support/troubles.ts";
import { useWorld } from "../support/world.ts";

const { world, agent } = useWorld({ config: "browser: { tabs: { default_max_open: 3 } }" });
const owner = ownerOf(world);
const KNOWN = ["chatgpt", "gemini", "grok"];
const sites = {};

beforeAll(async () => {
  // `localhost` stands for a site on which the owner is asked.
  owner.setPolicy("dev_hosts: [127.0.0.1]");
  for (const name of KNOWN) sites[name] = chatSite(world, name);
  await owner.start();
});

const poll = (id, wait = false) => agent.call("chat", { action: "poll", id, wait });
const idsIn = (text) => text.match(/^c\d+/gm);
const send = (providers, prompt, more) => outcome(agent, "chat", { action: "send", providers, prompt, ...more });

async function answers(ids) {
  for (;;) {
    const text = await poll(String(ids), true);
    if (!/^c\d+ .*: (waiting|streaming)/m.test(text)) return text;
  }
}

test("three sends at once get three tabs, and each its own answer and no older one", async () => {
  const held = KNOWN.map((name) => sites[name].hold());
  const { status, stdout } = await world.cli(["send", "--provider", KNOWN.join(), "Two lines,\nplease", "--json"]);
  const chats = JSON.parse(stdout);
  expect([status, ...chats.map(({ provider }) => provider)]).toEqual([0, ...KNOWN]);
  expect(new Set(chats.map(({ tab }) => tab).filter(Boolean)).size).toBe(3);
  const ids = chats.map(({ id }) => id);

  await expect.poll(() => KNOWN.flatMap((name) => sites[name].prompts())).toEqual(Array(3).fill("Two lines,\nplease"));
  expect(await poll(ids.join())).toMatch(/^(c\d+ \w+ in t\d+: waiting \(sent\)\n?){3}$/);
  for (const { start } of held) start();
  await expect.poll(() => poll(ids.join())).toMatch(/^(c\d+ (\w+) in t\d+: streaming\n {2}\2 says:\n?){3}$/);

  // By the time that one is complete, the others' text has been still for as long, and they are not.
  held[1].end();
  await answers(ids[1]);
  expect((await poll(ids.join())).match(/\w+$(?=\n {2})/gm)).toEqual(["streaming", "complete", "streaming"]);
  for (const { end } of held) end();
  await answers(ids);
  expect(JSON.parse((await world.cli(["poll", ids[2], "--json", "--agent", "other"])).stdout)).toMatchObject({
    id: ids[2],
    state: "complete",
    text: "grok says: Two lines, please",
  });
  expect((await owner.json("tabs")).tabs.map(({ lease }) => lease)).toEqual(["free", "free", "free"]);
});

test("more providers than tabs take turns", async () => {
  chatSite(world, "own", { like: "grok" });
  const names = [...KNOWN, "own"];
  const text = await answers(idsIn(await send(names, "Hello")));
  expect(text.match(/^ {2}.*/gm)).toEqual(names.map((name) => `  ${name} says: Hello`));
});

test("a reused tab continues its conversation, after the answer under way; a new tab is a new one", async () => {
  const { start, end } = sites.chatgpt.hold();
  const first = await send(["chatgpt"], "Same", { new_tab: true });
  const loads = sites.chatgpt.loads();
  const second = send(["chatgpt"], "Same", { new_tab: false });
  start();
  end();
  const text = await answers([...idsIn(first), ...idsIn(await second)]);
  expect(text).toMatch(
    /^c\d+ chatgpt in (t\d+): complete\n {2}chatgpt says: Same\nc\d+ chatgpt in \1: complete\n {2}chatgpt says: Same$/,
  );
  expect(sites.chatgpt.loads()).toBe(loads);
  expect(Number(/ t(\d+)/.exec(first)[1])).toBeGreaterThan(3);
});

test("sending needs the owner whatever the button is called, and poll names the request", async () => {
  const site = chatSite(world, "asks", { like: "grok", host: "crossUrl" });
  const refused = await agent.call("chat", { action: "send", providers: ["asks"], prompt: "Not this" });
  await owner.deny(requestOf(refused));
  expect(await outcome(agent, "wait_for", { id: requestOf(refused) })).toMatch(/^denied: .*The prompt was not sent/s);

  const { status, stdout } = await world.cli(["send", "--provider", "asks", "May I?", "--json"]);
  const [{ id, request }] = JSON.parse(stdout);
  expect(status).toBe(3);
  expect(await poll(id, true)).toContain(`waits as ${request} for the owner's permission to send`);
  const [card] = await owner.requests();
  expect(card).toMatchObject({ id: request, kind: "send" });
  expect(card.details.join()).toContain("May I?");
  expect(site.prompts()).toEqual([]);
  await owner.approve(request);
  expect(await answers(id)).toContain("asks says: May I?");
  expect(site.prompts()).toEqual(["May I?"]);
});

test("a sign-in wall goes to the owner, and the chat goes on after their turn", async () => {
  let signedIn = false;
  const wall = `<title>Sign in</title><h1>Sign in</h1><form><input aria-label="Email"><input type="password" aria-label="Password"><button>Sign in</button></form>`;
  chatSite(world, "walled", { like: "grok", page: () => (signedIn ? undefined : wall) });
  const id = requestOf(await agent.call("chat", { action: "send", providers: ["walled"], prompt: "In?" }));
  expect(await owner.requests()).toMatchObject([{ id, kind: "takeover" }]);
  signedIn = true;
  await owner.approve(id);
  expect(await answers(idsIn(await outcome(agent, "wait_for", { id })))).toContain("walled says: In?");
});

test("a CAPTCHA goes to the owner too, and their refusal fails the chat", async () => {
  const page = `<title>Just a moment</title><h1>Verify you are human</h1>${recaptcha(world.site)}`;
  chatSite(world, "guarded", { like: "grok", page: () => page });
  const pending = await agent.call("chat", { action: "send", providers: ["guarded"], prompt: "In?" });
  expect(pending).toContain("take over");
  await owner.deny(requestOf(pending));
  expect(await outcome(agent, "wait_for", { id: requestOf(pending) })).toMatch(/^denied: .*The prompt was not sent/s);
});

test("a wrong provider, file or id is named, and nothing is sent to the others", async () => {
  const before = sites.grok.prompts().length;
  const attempt = (name) => send(["grok", name], "Hello");
  expect(await attempt("nope")).toMatch(/^not_found: .*chatgpt, gemini, grok/);
  writeFileSync(join(world.home, "providers", "bare.yaml"), "url: a.example\ncomposer: #box\nsend: Go\nanswer: p");
  expect(await attempt("bare")).toMatch(/^bad_input: .*bare.yaml has no composer.*needs quotes/);
  writeFileSync(join(world.home, "providers", "bare.yaml"), "anwser: p");
  expect(await attempt("bare")).toMatch(/^bad_input: .*bare.yaml:1: .*answer/);
  expect(sites.grok.prompts()).toHaveLength(before);

  const [id] = idsIn(await agent.call("chat", { action: "poll" }));
  const elsewhere = join(world.folder, "elsewhere");
  mkdirSync(join(elsewhere, ".git"), { recursive: true });
  expect(await world.cli(["poll", id], { cwd: elsewhere })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no chat"),
  });
});

test("an answer that breaks off fails, with what there was of it", async () => {
  chatSite(world, "broken", { like: "grok" });
  let cut = () => {};
  world.site.route("/chat-broken/ask", (_, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" }).write("Half an");
    cut = () => response.destroy();
  });
  const id = idsIn(await outcome(agent, "chat", { action: "send", provider: "broken", prompt: "Hello" }));
  await expect.poll(() => poll(id), { timeout: 60_000 }).toContain("Half an");
  cut();
  expect(await answers(id)).toMatch(/: failed\nfailure: network .*The prompt was sent.*\n {2}Half an/);
});
