import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { encodeJoinCode } from "../../src/core/join-code.ts";
import { Host } from "../../src/join/host.ts";
import { Memberships } from "../../src/join/memberships.ts";
import { Home } from "../../src/store/home.ts";
import { auditOf } from "../support/audit-lines.ts";
import { ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { BIN, createWorld, tabOf, useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld({ config: "browser: {tabs: {default_max_open: 12}}" });
const owner = ownerOf(world);
/** The guest's machine. */
const far = {};

beforeAll(async () => {
  Object.assign(far, await createWorld());
  await owner.start();
  owner.setPolicy("dev_hosts: []");
});
afterAll(() => far.destroy());

async function openTab(url) {
  return tabOf(await agent.call("tabs", { action: "new", url }));
}

async function answerGuest(verdict) {
  await expect.poll(owner.requests).toMatchObject([{ kind: "guest" }]);
  await owner[verdict]((await owner.requests())[0].id);
}

async function joinAs(name, role, ...tabs) {
  const { code } = await owner.json("invite", "--role", role, ...tabs.flatMap((tab) => ["--tab", tab]));
  const joining = far.cli(["join", code, "--name", name, "--json"]);
  await answerGuest("approve");
  const { status, stdout, stderr } = await joining;
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ profile: "shared", name, role, state: "admitted" });
  return code;
}

test("a guest's agent works in a shared tab under the same leases and rules, and exchanges messages", async () => {
  const paid = site.route("/paid", (_, response) => response.end("paid"));
  const tab = await openTab(
    site.page(`<input aria-label=Note><a href="${site.page("<h1>Terms</h1>")}" target=_blank>Terms</a>
      <button onclick="fetch('${paid}', {method: 'POST'})">Pay now</button>`),
  );
  const code = await joinAs("Alice", "drive", tab);
  expect((await far.cli(["join", code, "--as", "again"])).stderr).toContain("was used");
  expect((await far.cli(["join", code.slice(0, -5)])).stderr).toContain("code is incomplete");
  const guest = await far.connect(["--profile", "shared"]);
  await guest.fails("tab_leased", "snapshot", { tab });
  const [, name] = /^"(.*)" \[you\]/m.exec(await guest.call("team", { action: "list" }));
  await guest.call("team", { action: "send", to: "all", text: "may I?" });
  expect(await agent.call("tabs", { action: "handoff", tab, to: "Alice" })).toContain(`"${name}" to all: "may I?"`);
  await agent.call("team", { action: "send", to: name, text: "go on" });
  await agent.call("team", { action: "send", to: "all", text: "among ourselves" });
  const typed = await guest.call("type", { target: "Note", text: "from afar" });
  expect(typed).toContain('"go on"');
  expect(typed).not.toContain("among ourselves");
  await agent.fails("tab_leased", "snapshot", { tab });

  const asked = requestOf(await guest.call("click", { target: "Pay now" }));
  expect(await owner.requests()).toMatchObject([{ id: asked, kind: "pay", agent: name }]);
  await owner.approve(asked, "always");
  await outcome(guest, "wait_for", { id: asked });
  expect(site.received("/paid")).toHaveLength(1);
  const popup = /^popup: (t\d+)/m.exec(await guest.call("click", { target: "Terms" }))[1];
  expect(await guest.call("snapshot", { tab: popup })).toContain("Terms");
  expect(auditOf(world)).toContainEqual(expect.objectContaining({ agent: name, tool: "browser_type" }));

  await owner.run(["guests", "unshare", "Alice", tab]);
  await guest.fails("not_found", "snapshot", { tab });
  await owner.run(["guests", "remove", "Alice"]);
  expect(await guest.fails("denied", "snapshot", { tab: popup })).toContain("removed you");
  expect((await owner.json("tabs")).tabs.map((one) => one.agent)).not.toContain(name);
  expect(await far.status()).toMatchObject({
    daemon: { pid: null },
    joined: [{ profile: "shared", host: expect.stringContaining("127.0.0.1") }],
  });
});

test("a guest's agent reaches nothing else, and without the role drive no page at all", async () => {
  await owner.run(["secret", "set", "pw", "--domain", "127.0.0.1"], { input: "sesame-4711" });
  await agent.call("memory", { action: "set", name: "street", value: "1 Elm Street" });
  const hidden = await openTab(site.crossPage("<h1>Private</h1>"));
  const tab = await openTab(site.page("<input aria-label=Note>"));
  await agent.call("tabs", { action: "release", tab });
  await joinAs("Bob", "drive", tab);
  const guest = await far.connect(["--profile", "shared"]);
  await guest.fails("policy", "navigate", { url: site.url("/") });
  await guest.fails("not_found", "snapshot", { tab: hidden });
  expect((await far.cli(["--profile", "shared", "tabs"])).stdout.match(/^t\d+/gm)).toEqual([tab]);
  expect((await guest.result("take_screenshot", { tab })).content[1].type).toBe("image");
  const shot = await far.cli(["--profile", "shared", "screenshot", "--filename", "shot.jpg"]);
  expect(shot.stdout).toMatch(/^screenshot: \S+shot\.jpg .*\n$/m);
  expect(readFileSync(join(far.project, "shot.jpg")).toString("hex", 0, 2)).toBe("ffd8");
  for (const [tool, input] of [
    ["tabs", { action: "new" }],
    ["tabs", { action: "close" }],
    ["type", { target: "Note", text: "{{secret:pw}}" }],
    ["type", { target: "Note", text: "{{fact:street}}" }],
    ["memory", { action: "list" }],
    ["evaluate", { function: "() => 1" }],
    ["network_requests", {}],
    ["run", { steps: [{ do: "fill", target: "Note", value: "{{fact:street}}" }] }],
  ])
    await guest.fails("policy", tool, input);

  await joinAs("Carol", "approve", tab);
  expect(await guest.fails("policy", "snapshot", { tab })).toContain("needs the role drive");
  await guest.call("team", { action: "send", to: "owner", text: "hello" });
  expect((await far.cli(["join", "--leave"])).status).toBe(0);
  expect(JSON.stringify(await owner.json("guests"))).not.toMatch(/Bob|Carol/);
  const afterwards = await far.cli(["--profile", "shared", "navigate", site.url("/")]);
  expect(afterwards.stdout).toMatch(/^not_found: nothing is joined as shared/);
  expect(existsSync(join(far.home, "profiles", "shared"))).toBe(false);
});

test("a guest whom the owner refuses is told so", async () => {
  const joining = far.cli(["join", (await owner.json("invite", "--role", "drive")).code, "--as", "refused"]);
  await expect.poll(owner.requests).toMatchObject([{ kind: "guest" }]);
  await owner.run(["deny", (await owner.requests())[0].id, "--note", "After lunch"]);
  const told = 'did not let you in. Their note: "After lunch"';
  expect(await joining).toMatchObject({ status: 1, stderr: expect.stringContaining(told) });
});

test("a code for a host that is new asks first, and one for another host than expected sends nothing", async () => {
  const memberships = new Memberships(new Home(join(far.folder, "fresh")));
  expect(memberships.knows("https://team.example")).toBe(false);
  memberships.write("shared", { origin: "https://team.example", key: "twg_key" });
  const origins = ["https://team.example", "https://team.example:8443", "https://team.example.evil.test"];
  expect(origins.map((origin) => memberships.knows(origin))).toEqual([true, false, false]);
  memberships.remove("shared");
  expect(memberships.isOwnProfile("shared")).toBe(false);
  mkdirSync(memberships.home.profile("shared"), { recursive: true });
  expect(memberships.isOwnProfile("shared")).toBe(true);

  // These names lead to the test's own site, and are not among loopback's usual ones.
  const joinAt = (origin, ...more) =>
    far.cli(["join", encodeJoinCode({ origin, secret: "s".repeat(43) }), "--as", "x", ...more]);
  for (const [origin, more, why] of [
    [`https://team.localhost:${site.port}`, [], "have not joined before"],
    [`http://team.localhost:${site.port}`, ["--host", "team.localhost"], "has no TLS"],
    [site.url(""), ["--host", "team.example"], "not at team.example"],
  ])
    expect(await joinAt(origin, ...more)).toMatchObject({ status: 1, stderr: expect.stringContaining(why) });
  expect(site.received("/join")).toEqual([]);
  expect(existsSync(join(far.home, "joined", "x.json"))).toBe(false);
});

test("following opens the shared addresses in order, under the guest's policy, with no cookie", async () => {
  ownerOf(far).setPolicy('deny: ["127.0.0.1/theirs"]');
  const first = await openTab(site.page("<script>document.cookie = 'session=owners'</script>"));
  await agent.call("navigate", { url: site.page("<p>First", "/first") });
  const tabs = [
    first,
    await openTab(site.page("<p>Theirs", "/theirs")),
    await openTab(`${site.page("<p>Reset", "/reset")}?token=Zk3mQ9vT7xW2pL8r`),
    await openTab(site.page("<p>Last", "/last")),
  ];
  await joinAs("Dana", "watch", ...tabs);
  const follower = spawn(process.execPath, [BIN, "join", "--follow"], { cwd: far.project, env: far.env });
  onTestFinished(() => void follower.kill());
  const ended = once(follower, "close");
  const followed = async () => (await far.status()).tabs.map(({ url }) => new URL(url).pathname);
  await expect.poll(followed).toEqual(["/first", "/last"]);
  expect(site.received("/last").map(({ headers }) => headers.cookie)).toEqual(["session=owners", undefined]);
  expect([site.received("/theirs").length, site.received("/reset").length]).toEqual([1, 1]);

  await agent.call("navigate", { tab: first, url: site.page("<p>Next", "/next") });
  await owner.run(["guests", "unshare", "Dana", tabs[3]]);
  await expect.poll(followed).toEqual(["/next"]);
  await owner.run(["guests", "remove", "Dana"]);
  expect(await ended).toEqual([1, null]);
});

test("an unshared tab shows a guest's agent nothing more: not by a cursor, nor at the end of a takeover", async () => {
  const rows = Array.from({ length: 400 }, (_, n) => `<p><button>Row number ${n} of many</button>`).join("");
  const tab = await openTab(site.page(rows));
  await agent.call("tabs", { action: "release", tab });
  await joinAs("Erin", "drive", tab);
  const guest = await far.connect(["--profile", "shared"]);
  const [, cursor] = /"cursor":"(\w+)"/.exec(await guest.call("snapshot", { tab }));
  const asked = requestOf(await guest.call("ask_owner", { reason: "Sign in" }));
  await owner.run(["guests", "unshare", "Erin", tab]);
  await expect.poll(owner.requests).toEqual([]);
  expect(await guest.fails("not_found", "wait_for", { id: asked })).toContain("does not share it");
  await guest.fails("not_found", "snapshot", { cursor });
  expect(await guest.call("tabs", { action: "list" })).not.toContain(tab);
  await owner.run(["guests", "remove", "Erin"]);
});

test("of what a host lists, only whole web addresses are followed, and an odd one spoils no other", async () => {
  const urls = ["localhost:3000", "127.0.0.1:3000", `http://a.example/${"x".repeat(9000)}`, "https://a.example/b"];
  const tabs = urls.map((url, n) => ({ id: `t${n}`, url }));
  const visit = JSON.stringify({ name: "Fay", role: "watch", state: "admitted", tabs });
  site.route("/guest", (_, response) => response.end(visit));
  expect((await new Host(site.url("")).visit()).tabs.map(({ url }) => url)).toEqual([null, null, null, urls[3]]);
});

test("an open invitation takes more tabs, and serve names whom it cuts off", async () => {
  const tab = await openTab(site.page("<p>Later"));
  const { id, url } = await owner.json("invite", "--role", "watch");
  const { origin } = new URL(url);
  expect(await owner.json("guests", "share", id, tab)).toMatchObject({ id, tabs: [tab] });
  expect((await owner.cli(["invite", "--role", "watch", "--expires", "soon"])).stderr).toMatch(
    /^bad_input: --expires: give a duration .* Nothing was changed\.\n$/,
  );
  expect((await owner.json("serve")).url).toBe(`${origin}/mcp`);
  expect(await owner.json("serve", "--stop")).toEqual({ stopped: true, stranded: [id] });
  expect((await owner.cli(["guests"])).stdout).toContain("[cut off");
  expect((await new Host(origin).call("browser_close", {})).text).toMatch(/^network: .*Nothing was done\.$/);
});
