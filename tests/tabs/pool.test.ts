import { beforeAll, expect, onTestFinished, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { requestOf } from "../support/scenes.ts";
import { ownProject } from "../support/tabs.ts";
import { refOf, tabOf, useWorld } from "../support/world.ts";

const { world, site } = useWorld();
beforeAll(() => ownerOf(world).start());

const TRACES = `<button>Old</button><script>
  sessionStorage.left = name = "by ann"; console.log("ann was here"); addEventListener("pagehide", () => (sessionStorage.late = 1));
</script>`;
const LEFT = "[sessionStorage.length, name, innerWidth === 500]";

test.each([
  ["two sites", () => [site.crossPage(TRACES), site.page(TRACES)]],
  ["a frame of another site", () => [site.page(`${TRACES}<iframe src="${site.crossPage(TRACES)}"></iframe>`)]],
])("a reused tab that showed %s has nothing of its last holder", async (_, urls) => {
  const project = await ownProject(world);
  const [ann, bob] = ["ann", "bob"].map(project.as);
  let before = "";
  for (const url of urls()) before = await ann.call("navigate", { url });
  await ann.call("resize", { width: 500, height: 400 });
  await ann.tabs("release");

  expect(tabOf(await bob.call("navigate", { url: site.page("<button>New</button>") }))).toBe(tabOf(before));
  expect(await bob.value(LEFT)).toEqual([0, "", false]);
  await bob.fails("not_found", "navigate_back");
  await bob.fails("stale_ref", "click", { target: refOf(before, "Old") });
  expect(await bob.call("console_messages", { all: true })).not.toContain("ann was here");
  expect(await bob.call("network_requests", { static: true })).not.toContain(urls()[0]);
  await bob.call("navigate", { url: site.crossPage("") });
  expect(await bob.value(LEFT)).toEqual([0, "", false]);
  await ann.fails("tab_leased", "snapshot", { tab: tabOf(before) });
  expect(site.received("/.tabwarden-blank")).toEqual([]);
});

test("tabs explains each tab, tab-cleanup says what it closed and kept, and idle tabs close by themselves", async () => {
  const project = await ownProject(world);
  const ann = project.as("ann");
  const [first, second, held] = [await ann.newTab(), await ann.newTab(), await ann.newTab()];
  await ann.tabs("release", { tab: first });
  await ann.tabs("release", { tab: second });
  expect(await project.run("tabs")).toMatch(
    /^3 of 4 tabs open.*released by team\/ann.*in the pool.*leased to team\/ann.*tab-cleanup/s,
  );
  const choice = {
    closed: [{ id: first, reason: expect.stringContaining("over the maximum of 2") }],
    kept: expect.arrayContaining([
      { id: held, reason: "protected: leased" },
      { id: second, reason: expect.stringContaining("under 30m") },
    ]),
  };
  expect(await project.json("tab-cleanup", "--max-tabs", "2", "--dry-run")).toEqual(choice);
  expect(await project.json("tab-cleanup", "--max-tabs", "2")).toEqual(choice);
  expect((await world.cli(["tab-cleanup", "--include-untracked"])).status).toBe(1);
  expect((await world.cli(["tab-cleanup", "--idle-after", "5"])).status).toBe(2);

  world.configure("browser: {tabs: {idle_after: 100ms}}\n");
  onTestFinished(() => world.configure(""));
  await expect.poll(async () => (await project.tabs()).tabs.map(({ id }) => id)).toEqual([held]);
});

test("a handoff passes the lease, the page and its checkpoint", async () => {
  const project = await ownProject(world);
  const [ann, bob] = ["ann", "bob"].map(project.as);
  const tab = await ann.newTab(
    "<label>Code <input type=password oninput='echo.textContent = value'></label><p id=echo>",
  );
  await ann.call("type", { target: "Code", text: "hunter2-hunter2" });
  await ann.tabs("checkpoint", { note: "the price is 12", next: "confirm the order" });
  expect(await ann.fails("not_found", "tabs", { action: "handoff", to: "bob" })).toContain('there are "team/ann"');
  await bob.call("task", { action: "start", title: "Finish the order" });
  await ann.tabs("handoff", { to: "bob" });

  const received = await bob.call("snapshot");
  expect(tabOf(received)).toBe(tab);
  expect(received).toMatch(/"team\/ann" has handed you.*\n.*findings "the price is 12"; next "confirm the order"/);
  expect(received).not.toContain("hunter2");
  await ann.fails("tab_leased", "snapshot", { tab });
});

test("a checkpoint says to go on in its tab while that is held, and what opening it again would lack", async () => {
  const project = await ownProject(world);
  const ann = project.as("ann");
  const url = site.page("<p>An item");
  const tab = tabOf(await ann.call("navigate", { url: `${url}?id=7` }));
  const again = `open ${url} with browser_navigate; its query was not kept`;
  expect(await ann.tabs("checkpoint")).toContain(
    `next "go on in ${tab} from a browser_snapshot; if it is gone, ${again}"`,
  );
  await ann.tabs("close");
  expect((await project.json("project", "report")).unfinished).toMatchObject([{ tab, nextAction: again }]);
});

test("a navigation that waits for the owner does not follow its tab to another holder", async () => {
  const project = await ownProject(world);
  const [ann, bob] = ["ann", "bob"].map(project.as);
  await Promise.all([ann.newTab(), bob.call("task", { action: "start", title: "Take over" })]);
  const owner = ownerOf(world);
  owner.setPolicy("allow: [127.0.0.1]\n");
  onTestFinished(() => owner.setPolicy(""));
  const id = requestOf(await ann.call("navigate", { url: site.crossPage("") }));
  await ann.tabs("handoff", { to: "bob" });
  expect(await ann.fails("not_found", "wait_for", { id })).toContain("was handed off");
  expect(await owner.requests()).toEqual([]);
});

test("a tab that comes back to its task from the pool has none of the earlier work's outcome", async () => {
  const project = await ownProject(world);
  const ann = project.as("ann");
  const tab = await ann.newTab();
  await ann.tabs("release", { note: "the price is 12", outcome: "done" });
  expect(await ann.newTab()).toBe(tab);
  await ann.tabs("close");
  expect((await project.json("project", "report")).unfinished).toMatchObject([{ tab, findings: null, outcome: null }]);
});

test("only an address that was reviewed can be cited", async () => {
  const project = await ownProject(world);
  const ann = project.as("ann");
  const [good, blocked] = [site.page("<h1>Source</h1>"), site.url("/missing")];
  const moved = site.route("/moved", (_, response) => response.writeHead(302, { location: good }).end());
  const refusal = (url) => ann.fails("policy", "task", { action: "cite", url });
  await ann.call("task", { action: "returned", urls: [good, blocked] });
  expect(await refusal(good)).toContain("it is returned");
  await ann.call("navigate", { url: blocked });
  await ann.call("read");
  expect(await refusal(blocked)).toContain("it is blocked");
  await ann.call("navigate", { url: moved });
  expect(await refusal(good)).toContain("it is opened");
  await ann.call("read");
  await ann.call("task", { action: "cite", url: moved });
  await ann.call("task", { action: "cite", url: `${good}#part` });
  await refusal(`${good}?other`);
  expect((await project.tabs()).tabs).toMatchObject([{ urlState: "cited" }]);
  expect(await ann.call("task", { action: "status" })).toMatch(
    /page: t\d+ .*\nprofile: default\nlimit: 4 tabs; 1 open.*\nsign-in: unknown/,
  );
});

test("browser_read takes many addresses through the few free tabs, and gives them back", async () => {
  const project = await ownProject(world, { limit: 3 });
  const ann = project.as("ann");
  const own = await ann.newTab();
  const urls = [1, 2, 3, 4, 5].map((number) => site.page(`<h1>Part ${number}</h1>`));
  const text = await ann.call("read", { urls: [...urls, "file:///etc/hosts"] });
  expect(text).toMatch(/^read 5 of 6 pages.*Part 1.*Part 2.*Part 3.*Part 4.*Part 5.*failure: policy/s);
  expect((await project.tabs()).tabs.map(({ lease }) => lease)).toEqual(["held", "free", "free"]);
  expect(tabOf(await ann.call("snapshot"))).toBe(own);
  await ann.call("task", { action: "cite", url: urls[4] });
});

test("--new-tab takes a further tab, and --reuse-tab stays in the current one", async () => {
  const project = await ownProject(world);
  const open = async (flag) => tabOf(await project.run("navigate", site.page(""), flag));
  const [first, second] = [await open("--reuse-tab"), await open("--new-tab")];
  expect(second).not.toBe(first);
  expect(await open("--reuse-tab")).toBe(second);
});

test("subagents that never end their tasks do not use up the daemon, or cost a holder its tab", async () => {
  const project = await ownProject(world);
  const ann = project.as("ann");
  const tab = await ann.newTab();
  const crowd = await world.connect(["--agent", "crowd"], { cwd: project.cwd });
  for (let group = 0; group < 11; group++) {
    const names = Array.from({ length: 92 }, (_, index) => `job-${group}-${index}`);
    await Promise.all(names.map((agent) => crowd.call("tabs", { action: "list", agent })));
  }
  expect(tabOf(await ann.call("snapshot"))).toBe(tab);
});
