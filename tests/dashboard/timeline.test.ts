import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { openViewer } from "../support/dashboard.ts";
import { ownerOf } from "../support/owner.ts";
import { pictureReader } from "../support/pictures.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { useWorld } from "../support/world.ts";

const SECRET = "Zq7-k9Xj-w4";
const TWIN = "Ab1-c2De-f3";
const [RED, GREEN, BLUE, MARK] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 45, 120],
];
const { world, site, agent } = useWorld();
const owner = ownerOf(world);
let viewer = {};
let reader = {};

beforeAll(async () => {
  owner.setPolicy(`dev_hosts: [127.0.0.1]\ndeny: [denied.localhost]\n`);
  await owner.start();
  viewer = await openViewer(owner);
  reader = await pictureReader(world, site.page("<h1>Reader</h1>"));
});

const folder = () => join(world.home, "timeline");
const files = () => readdirSync(folder()).map((name) => join(folder(), name));
const taskOf = async (name) => (await viewer.ask("timeline.tasks")).find((task) => task.agent === name);

/** A subagent, so that each test has a task of its own. */
function actor(name) {
  const self = {
    call: (tool, input) => agent.call(tool, { ...input, agent: name }),
    result: (tool, input) => agent.result(tool, { ...input, agent: name }),
    open: (html) => self.call("navigate", { url: site.page(html) }),
    /** On a host whose actions need the owner. */
    visit: (html) => self.call("navigate", { url: site.crossPage(html) }),
    task: async () => (await viewer.ask("timeline.tasks")).find((task) => task.agent.endsWith(`/${name}`)),
    steps: async () => viewer.ask("timeline.steps", { task: (await self.task()).task }),
    /** The picture of its last action, once there is one. */
    async picture(tool) {
      const step = async () => (await self.steps()).findLast((one) => one.tool === `browser_${tool}`);
      await expect.poll(async () => (await step()).hasPicture).toBe(true);
      const { task, id } = await step();
      return viewer.ask("timeline.picture", { task, step: id });
    },
    async card(tool, input) {
      const id = requestOf(await self.call(tool, input));
      await expect.poll(() => viewer.last("cards").map((card) => card.id)).toContain(id);
      return viewer.last("cards").find((card) => card.id === id);
    },
  };
  return self;
}

test("each call and each step of a run is a step with its evidence, in the feed too, and content is left out", async () => {
  const ann = actor("ann");
  site.route("/save", (_, response) => response.writeHead(500).end("BODY-OF-ANSWER"));
  await ann.call("task", { action: "start", title: "Save the notice" });
  await ann.open(`<p>TEXT-OF-PAGE</p><input aria-label=Name>
    <button onclick="fetch('/save', { method: 'POST' }); this.after('Saved')">Save</button>`);
  await ann.call("click", { target: "Save" });
  await ann.call("snapshot");
  await ann.call("evaluate", { function: "() => 'RESULT' + '-OF-SCRIPT'" });
  await ann.result("evaluate", { function: "() => { throw new Error('THROWN' + '-BY-SCRIPT') }" });
  await ann.call("run", { steps: [{ do: "fill", target: "Name", value: "Ada" }, { do: "read" }] });
  await ann.call("press_key", { key: "x" });
  await ann.result("navigate", { url: site.url("/").replace("127.0.0.1", "denied.localhost") });
  await ann.result("click", {});

  const steps = await ann.steps();
  expect(steps.map(({ summary, outcome }) => `${outcome}: ${summary}`)).toEqual([
    'ok: started "Save the notice"',
    expect.stringMatching(/^ok: opened http/),
    'ok: clicked button "Save"',
    "ok: looked at the page",
    "ok: ran a script",
    "error: evaluate failed",
    'ok: filled textbox "Name"',
    "ok: read the page",
    "ok: ran 2 steps",
    expect.stringMatching(/^ok: pressed a key/),
    expect.stringMatching(/^policy: navigate http:\/\/denied.localhost\S+ was refused$/),
    "bad_input: click failed",
  ]);
  expect(steps[2].evidence).toEqual(["effect: changed", "request: POST /save 500", expect.stringContaining("Saved")]);
  expect(JSON.stringify(steps)).not.toMatch(/-OF-|-BY-/);
  expect(await ann.task()).toMatchObject({ title: "Save the notice", running: true, steps: 12, failures: 3 });

  const ids = steps.map(({ id }) => id);
  await expect.poll(() => viewer.events.activity.flat().map(({ id }) => id)).toEqual(expect.arrayContaining(ids));
  const newcomer = await openViewer(owner);
  await expect.poll(() => newcomer.events.activity.flat().map(({ id }) => id)).toEqual(expect.arrayContaining(ids));
  await newcomer.close();
  await ann.call("close");
  expect(await ann.task()).toMatchObject({ running: false });
});

test("an action's picture shows what it led to, and the page notices nothing", async () => {
  const bob = actor("bob");
  const paint = (colour) => `<button onclick="document.body.style.background = '${colour}'">${colour}</button>`;
  await bob.open(`<body style="background: red">${paint("lime")}${paint("blue")}<script>let seen = 0;
    for (const type of ["resize", "scroll", "blur", "visibilitychange"]) addEventListener(type, () => seen++)</script>`);
  expect(await reader.share(await bob.picture("navigate"), RED)).toBeGreaterThan(0.9);
  await bob.call("evaluate", { function: "() => { seen = 0 }" });
  await bob.call("click", { target: "lime" });
  await bob.call("snapshot");
  expect(await reader.share(await bob.picture("click"), GREEN)).toBeGreaterThan(0.9);

  for (const target of ["blue", "lime", "blue", "lime", "blue"])
    expect(await bob.call("click", { target })).not.toContain("since:");
  await bob.picture("click");
  for (const { task, id, summary } of (await bob.steps()).filter(
    (one) => one.hasPicture && /^click/.test(one.summary),
  )) {
    const picture = await viewer.ask("timeline.picture", { task, step: id });
    expect(await reader.share(picture, summary.includes("blue") ? BLUE : GREEN)).toBeGreaterThan(0.9);
  }
  expect(await bob.call("evaluate", { function: "() => seen" })).toContain("result: 0");
  expect(viewer.events.activity.flat().some((step) => step.agent.endsWith("/bob") && step.hasPicture)).toBe(true);
  expect(await viewer.ask("timeline.picture", { task: "../..", step: "../config.yaml" })).toBeNull();
  await bob.call("close");
});

test("the last action before a release gets its picture, and a dialog holds nothing up", async () => {
  const cy = actor("cy");
  await cy.open(`<button onclick="alert('Hello'); document.body.style.background = 'blue'">Greet</button>`);
  expect(await cy.call("click", { target: "Greet" })).toContain("effect: dialog");
  await cy.call("handle_dialog", { accept: true });
  await cy.call("tabs", { action: "release" });
  expect(await reader.share(await cy.picture("handle_dialog"), BLUE)).toBeGreaterThan(0.9);
});

test("a picture leaves an emulated viewport alone, and a page that hangs holds up no later call", async () => {
  const di = actor("di");
  await di.open(`<meta name=viewport content="width=device-width"><button>Nothing</button>
    <script>let resizes = 0; for (const one of [window, visualViewport]) one.addEventListener("resize", () => resizes++)</script>`);
  await di.call("resize", { width: 400, height: 700, mobile: true });
  await di.picture("resize");
  await di.call("evaluate", { function: "() => { resizes = 0 }" });
  await di.call("click", { target: "Nothing" });
  await di.picture("click");
  expect(await di.call("evaluate", { function: "() => resizes + ' ' + innerWidth" })).toContain('result: "0 400"');

  const streams = [];
  site.route("/events", (_, response) =>
    streams.push(response.writeHead(200, { "content-type": "text/event-stream" })),
  );
  await di.open(
    `<script>new EventSource("/events").onmessage = () => { navigator.sendBeacon("/hanging"); for (;;); }</script>`,
  );
  await expect.poll(() => streams.length, { interval: 1 }).toBe(1);
  streams[0].write("data: hang\n\n");
  await expect.poll(() => site.received("/hanging").length).toBe(1);
  await di.open(`<body style="background: blue">`);
  expect(await reader.share(await di.picture("navigate"), BLUE)).toBeGreaterThan(0.9);
  await di.call("close");
});

test("secrets, passwords and tokens are in no step, and a picture is the same whichever secret the page shows", async () => {
  for (const [name, input] of Object.entries({ pw: SECRET, twin: TWIN }))
    await owner.run(["secret", "set", name, "--domain", "127.0.0.1"], { input });
  const dee = actor("dee");
  async function picture(name) {
    await dee.open(`<style>* { font: 16px monospace; caret-color: transparent }</style>
      <input aria-label=Key oninput="echo.textContent = this.value"><p id=echo></p>`);
    await dee.call("type", { target: "Key", text: name });
    return (await dee.picture("type")).data;
  }
  const first = await picture("{{secret:pw}}");
  const covers = "() => CSS.highlights.size + document.getAnimations().length";
  expect(await dee.call("evaluate", { function: covers })).toContain("result: 0");
  expect((await picture("{{secret:twin}}")) === first).toBe(true);
  expect((await picture("plain words")) === first).toBe(false);

  await dee.open(`<input type=password aria-label=Password id=pw><button onclick="this.after(pw.value);
    fetch('/reset/PRIVATE1?code=PRIVATE2', { method: 'POST' });
    this.insertAdjacentHTML('afterend', '<a href=/go?token=PRIVATE3>Go</a> ghp_PRIVATE4aaaabbbbccccdddd')">Send</button>`);
  await dee.call("type", { target: "Password", text: "PRIVATE5 horse" });
  await dee.call("click", { target: "Send" });
  expect((await dee.steps()).at(-1).evidence.join("\n")).toMatch(/request: POST \/••• 404.*link "Go"/s);
  for (const file of files()) expect(readFileSync(file, "latin1")).not.toMatch(/PRIVATE|Zq7-k9|Ab1-c2/);
  await dee.call("close");
});

test("a card's number and code are in no step or picture, though the agent reads them back", async () => {
  const kit = actor("kit");
  const group =
    "this.value = this.value.replace(/(....)(?=.)/g, '$1 '); echo.textContent = this.value.replaceAll(' ', '-')";
  async function pay(number, code) {
    await kit.open(`<style>* { font: 16px monospace; caret-color: transparent }</style><p id=echo></p>
      <input aria-label=Number oninput="${group}"><input aria-label="On the back" autocomplete=cc-csc>
      <input aria-label=Order><button onclick="this.after('Order 4000123412341235')">Check</button>`);
    expect(await kit.call("type", { target: "Number", text: number })).toContain(number.slice(-4));
    await kit.call("type", { target: "On the back", text: code });
    await kit.call("click", { target: "Check" });
    return (await kit.picture("click")).data;
  }
  expect((await pay("4242424242424242", "737")) === (await pay("5555555555554444", "918"))).toBe(true);
  expect(await kit.call("find", { text: "5555-4444" })).toContain("5555-5555-5555-4444");
  expect(await kit.call("take_screenshot")).not.toContain("blacked out");
  const kept = (await kit.steps()).flatMap(({ summary, evidence }) => [summary, ...evidence]).join("\n");
  expect(kept).not.toMatch(/4242\D?4242|5555\D?4444|\b(737|918)\b/);
  expect(kept).toContain("Order 4000123412341235");
  await kit.call("close");
});

test("a card has the form's values as fields, the rest as notes, and a picture with its target outlined", async () => {
  const eve = actor("eve");
  site.page("<h1>Paid</h1>", "/till");
  await eve.visit(`<p>Total $42.00</p><form method=post action=/till><input type=hidden name=plan value=gold>
    <label>Name <input name=who oninput="setTimeout(() => this.dataset.set = 1)"></label>
    <label>Code <input type=password value=hunter22></label><label>City <input required></label>
    <button type=button onclick="form.who.value = 'Bea'">Swap</button><button formnovalidate>Pay now</button></form>`);
  await eve.call("type", { target: "Name", text: "Ada" });
  await eve.call("click", { target: "Swap" });
  const { id, fields, notes, hasPicture } = await eve.card("click", { target: "Pay now" });
  expect(fields).toEqual([
    { label: "Name", value: "Bea", asked: "Ada" },
    { label: "Code", value: "•••" },
    { label: "City", value: "" },
    { label: "plan (hidden)", value: "gold" },
  ]);
  expect(notes).toEqual([
    'amount shown: "Total $42.00"',
    expect.stringMatching(/^goes to: "POST /),
    expect.stringMatching(/^"City": required, still empty/),
  ]);
  expect(hasPicture).toBe(true);
  expect(await reader.share(await viewer.ask("card.picture", { id }), MARK)).toBeGreaterThan(0.0002);
  const [request] = await owner.requests();
  expect(request.details.join("\n")).toMatch(/- "Name" \[ref=e\d+\]: "Bea" \(differs: asked "Ada"\)/);
  expect(JSON.stringify(request)).not.toMatch(/picture|fields/);

  await viewer.ask("card.approve", { id, scope: "once" });
  expect(await outcome(eve, "wait_for", { id })).toContain("Paid");
  expect(await viewer.ask("card.picture", { id })).toBeNull();
  expect((await eve.steps()).slice(3).map(({ summary }) => summary)).toEqual(['clicked button "Pay now"']);
  await eve.call("close");
});

test("a script's target is brought into its card's picture, and the page is put back", async () => {
  const fay = actor("fay");
  await fay.visit(`<div style="height: 4000px"></div><p id=far>Far</p><div style="height: 1000px"></div>`);
  const script = "(far) => { far.remove(); return [scrollY, document.getAnimations().length] }";
  const { id } = await fay.card("evaluate", { function: script, target: "#far" });
  expect(await reader.share(await viewer.ask("card.picture", { id }), MARK)).toBeGreaterThan(0.0002);
  await viewer.ask("card.approve", { id, scope: "once" });
  expect(await outcome(fay, "wait_for", { id })).toMatch(/result: \[\s*0,\s*0\s*\]/);
  await fay.call("close");
});

test("a takeover's card shows the tab as it was last pictured, and its step has nothing of the page", async () => {
  const gus = actor("gus");
  await gus.open(`<body style="background: red">`);
  const before = await gus.picture("navigate");
  const { id, hasPicture } = await gus.card("ask_owner", { reason: "Sign in" });
  expect(hasPicture).toBe(true);
  expect((await viewer.ask("card.picture", { id })).data === before.data).toBe(true);
  await viewer.ask("card.approve", { id, scope: "once" });
  await outcome(gus, "wait_for", { id });
  await gus.open("<h1>Next</h1>");
  await gus.picture("navigate");
  expect((await gus.steps())[1]).toMatchObject({
    tool: "browser_ask_owner",
    evidence: [expect.stringMatching(/^allowed by: owner r\d+ /)],
    hasPicture: false,
  });
  await gus.call("close");
});

test("the timeline is private, and outlives the daemon and a torn line", async () => {
  const hal = await world.connect(["--agent", "hal"]);
  await hal.call("tabs", { action: "list" });
  await owner.run(["stop"]);
  for (const file of files()) expect(statSync(file).mode & 0o777).toBe(0o600);
  appendFileSync(files().at(-1), '{"version":1,"id":"torn');
  await owner.start();
  viewer = await openViewer(owner);
  await expect.poll(() => viewer.events.activity[0]?.at(-1)?.agent).toBe("hal");
  expect(await taskOf("hal")).toMatchObject({ steps: 1, running: false });
  expect((await actor("gus").picture("navigate")).data).toMatch(/^\/9j\//);
  await world.cli(["snapshot", "--agent", "ivy"]);
  expect(await taskOf("ivy")).toMatchObject({ steps: 1 });
});

test("it stays under its cap, the oldest going first even within a task; a store that fails costs no call", async () => {
  world.configure("timeline: { max_size: 20KB, pictures: false }");
  const jo = await world.connect(["--agent", "jo"]);
  const size = () => files().reduce((sum, file) => sum + statSync(file).size, 0);
  for (let count = 1; count <= 150; count++) await jo.call("task", { action: "start", title: `Part ${count}` });
  const steps = await viewer.ask("timeline.steps", { task: (await taskOf("jo")).task });
  expect(size()).toBeLessThanOrEqual(20_000);
  expect(steps.length).toBeGreaterThan(40);
  expect(steps.map(({ summary }) => summary)).toEqual(
    steps.map((_, at) => `started "Part ${151 - steps.length + at}"`),
  );
  expect(await taskOf("hal")).toBeUndefined();

  world.configure("timeline: { max_size: 0 }");
  await jo.call("tabs", { action: "list" });
  expect(await viewer.ask("timeline.tasks")).toEqual([]);
  expect(files()).toEqual([]);
  await expect.poll(() => viewer.last("activity").at(-1).summary).toBe("listed its tabs");

  world.configure("timeline: { max_size: lots }");
  expect((await jo.result("snapshot")).text).toContain("a size with a unit");
  world.configure("");
  rmSync(folder(), { recursive: true });
  writeFileSync(folder(), "in the way");
  await jo.call("tabs", { action: "list" });
  expect(await viewer.ask("timeline.tasks")).toEqual([]);
  rmSync(folder());
  await jo.call("tabs", { action: "list" });
  expect(await taskOf("jo")).toMatchObject({ steps: 1 });
});
