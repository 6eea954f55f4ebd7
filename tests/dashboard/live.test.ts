import { afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { openViewer } from "../support/dashboard.ts";
import { at, click, colourOf, pixelsOf, press, typed, until, watch } from "../support/live.ts";
import { ownerOf } from "../support/owner.ts";
import { heldPage, ownWorld } from "../support/scenes.ts";
import { managedTest, tabOf, useWorld } from "../support/world.ts";

const { agent, site, world } = useWorld();
const owner = ownerOf(world);
let viewer = {};
beforeAll(async () => {
  await owner.start();
  viewer = await openViewer(owner);
});
afterEach(async () => {
  await watch(viewer, "full");
  // Handing back ends a hold, which the next test would wait out. The tab may have closed since it was listed.
  for (const { id: tab } of viewer.last("overview").tabs.filter(({ held }) => held))
    for (const action of ["tab.takeOver", "tab.handBack"]) await viewer.ask(action, { tab }).catch(() => {});
});

const painted = (colour, html = "") => `<body style="background:${colour}">${html}`;
const shows = (colour, who = viewer) => until(() => colourOf(who.last("frame"))).toBe(colour);
const give = (tab, ...events) => viewer.ask("tab.input", { tab, events: events.flat() });

let logs = 0;
/** A page tells the test what happens in it by `log(text)`, in order, so that no agent has to wait for the owner. */
function pageLog() {
  const path = `/log-${++logs}`;
  const script = `<script>let n = 0; const log = (text) => fetch("${path}?" + n++, { method: "POST", body: text })</script>`;
  const order = ({ search }) => Number(search.slice(1));
  const all = () =>
    site
      .received(path)
      .sort((a, b) => order(a) - order(b))
      .map(({ body }) => body);
  return { script, all, last: () => all().at(-1) };
}

test.each(["small", "full"])("%s frames show a still page at once, and follow it to another site", async (size) => {
  const tab = tabOf(await agent.open(painted("red")));
  await watch(viewer, size, tab);
  await shows("r");
  const frame = viewer.last("frame");
  expect([frame.width, frame.height]).toEqual(await agent.value("[innerWidth, innerHeight]"));
  await until(() => pixelsOf(viewer.last("frame")).width).toBe(size === "small" ? 480 : frame.width);
  await agent.call("navigate", { url: site.crossPage(painted("blue")) });
  await shows("b");
});

test("a slow viewer gets one frame at a time and ends on the last, while another watches", async () => {
  const log = pageLog();
  const flicker = `let left = 30; const step = () => {
    document.body.style.background = left ? "rgb(0 0 " + left * 8 + ")" : "lime";
    left-- ? requestAnimationFrame(step) : log("done") }; step()`;
  const tab = tabOf(await agent.open(painted("red", `${log.script}<button onclick='${flicker}'>Go</button>`)));
  const slow = await openViewer(owner);
  onTestFinished(() => slow.close());
  await Promise.all([slow.ask("frame.watch", { tabs: [{ tab, size: "full" }] }), watch(viewer, "small", tab)]);
  // Its one frame may be of the page before.
  await until(() => slow.events.frame).toHaveLength(1);
  await shows("r");
  await agent.call("click", { target: "Go" });
  await shows("g");
  expect(slow.events.frame).toHaveLength(1);
  slow.onEvent = (event) => event === "frame" && slow.ask("frame.shown", { tab });
  await slow.ask("frame.shown", { tab });
  await shows("g", slow);
});

test("small frames of a busy page come a few a second, and the page never notices", async () => {
  const spin = `<script>let hidden = 0; document.onvisibilitychange = () => (document.title = ++hidden);
    (function step(time) { document.body.textContent = time; requestAnimationFrame(step) })()</script>`;
  const tab = tabOf(await agent.open(painted("red", spin)));
  const began = performance.now();
  await watch(viewer, "small", tab);
  await until(() => viewer.events.frame.length).toBeGreaterThanOrEqual(4);
  expect(performance.now() - began).toBeGreaterThan(1000);
  expect(await agent.value("document.title")).toBe("");
});

managedTest(
  "a page is shown while its navigation waits, and a watch follows a pooled tab to its next holder",
  async () => {
    const first = await world.connect(["--agent", "first"]);
    const held = heldPage(site, painted("blue"));
    const tab = tabOf(await first.open(painted("red")));
    const going = first.call("navigate", { url: held.url });
    await held.reached();
    await watch(viewer, "full", tab);
    await shows("r");
    held.release();
    await going;
    await shows("b");
    await first.call("tabs", { action: "release" });
    const second = await world.connect(["--agent", "second"]);
    expect(tabOf(await second.open(painted("lime")))).toBe(tab);
    await shows("g");
    await second.call("tabs", { action: "close" });
  },
);

test("a phone's viewport is shown in its own pixels, and a click lands where it is seen", async () => {
  const phone = await world.connect(["--agent", "phone"]);
  const corner = "position:fixed;right:0;bottom:0;width:60px;height:60px";
  const button = `<button style="${corner}" onclick="document.body.style.background = 'blue'"></button>`;
  const tab = tabOf(await phone.open(painted("red", button)));
  await watch(viewer, "full", tab);
  await phone.call("resize", { width: 390, height: 700, mobile: true });
  await until(() => viewer.last("frame")?.width).toBe(await phone.value("innerWidth"));
  const { width, height } = viewer.last("frame");
  await give(tab, click(width - 30, height - 30));
  await shows("b");
  await phone.call("tabs", { action: "close" });
});

test("keys, a Mac's shortcuts, an input method and pasted text reach a field in another site's frame", async () => {
  const log = pageLog();
  const form = `${log.script}<form onsubmit="log('sent ' + q.value); return false"><input id=q ${at(0)} onfocus="log('focus')" oninput="log(value)"></form>`;
  const frame = `<iframe ${at(0)} src="${site.crossPage(form)}"></iframe>`;
  const tab = tabOf(await agent.open(frame));
  // Input finds a frame only once that has been drawn.
  await until(() => give(tab, click(100, 20)).then(log.last)).toBe("focus");
  await give(tab, typed("wrong"), press("a", 4), typed("hix"), press("Backspace"), press("@", 3));
  await until(log.last).toBe("hi@");
  await give(tab, { kind: "composition", text: "に" }, { kind: "composition", text: "にほ" });
  await until(log.last).toBe("hi@にほ");
  await give(tab, { kind: "text", text: "日本" }, press("v", 2), { kind: "text", text: " pasted" });
  await give(tab, press("ArrowLeft", 4), typed("x"), press("Enter"));
  await until(log.last).toBe("sent xhi@日本 pasted");
});

test("the wheel scrolls, a drag selects, a pasted code fills its boxes, and a list opens in the page", async () => {
  const log = pageLog();
  const box = `<input maxlength=1 oninput="nextElementSibling.focus(); log([...parentNode.children].map((one) => one.value).join(''))">`;
  const tab = tabOf(
    await agent.open(`${log.script}<body style="height:5000px" onscroll="log('at ' + scrollY)">
      <input type=range value=0 ${at(0)} onchange="log('slid to ' + value)">
      <div ${at(50)}>${box.repeat(4)}<button></button></div>
      <select ${at(200)} onchange="log(value)" onfocus="setTimeout(function look() { const { y, height } = options[2].getBoundingClientRect();
        height ? log('option at ' + Math.round(y + height / 2)) : setTimeout(look, 20) })"><option>One<option>Two<option>Three</select>`),
  );
  await give(tab, { kind: "wheel", x: 300, y: 300, deltaX: 0, deltaY: 240 });
  await until(log.last).toBe("at 240");
  const [down] = click(10, 22);
  await give(tab, down, { kind: "pointer", type: "move", x: 400, y: 22, buttons: 1 }, click(400, 22)[1]);
  await until(log.last).toBe("slid to 100");
  await give(tab, click(20, 60), { kind: "text", text: "4711" });
  await until(log.last).toBe("4711");
  await give(tab, click(100, 220));
  await until(log.last).toMatch(/^option at/);
  await give(tab, click(60, Number(/\d+/.exec(log.last())[0])));
  await until(log.last).toBe("Three");
});

test("what a viewer holds down is released when it goes", async () => {
  const log = pageLog();
  const tab = tabOf(await agent.open(`${log.script}<script>onkeyup = onmouseup = ({ type }) => log(type)</script>`));
  const leaver = await openViewer(owner);
  await leaver.ask("tab.input", { tab, events: [click(50, 50)[0], press("Shift", 8)[0]] });
  await leaver.close();
  await until(log.all).toEqual(["mouseup", "keyup"]);
});

test("a dialog holds up neither input nor frames, and is answered", async () => {
  const log = pageLog();
  const button = `<button ${at(0)} onclick="log(prompt('Your name?'))"></button>`;
  const tab = tabOf(await agent.open(painted("red", log.script + button)));
  // A page that opens a dialog before it is first drawn has nothing to show.
  await watch(viewer, "small", tab);
  await shows("r");
  await watch(viewer, "small");
  await give(tab, click(100, 20), typed("lost"));
  await until(() => viewer.last("overview").tabs.find(({ id }) => id === tab).dialog?.message).toBe("Your name?");
  await watch(viewer, "full", tab);
  await shows("r");
  await viewer.ask("tab.dialog", { tab, accept: true, text: "Ada" });
  await until(log.all).toEqual(["Ada"]);
  await expect(viewer.ask("tab.dialog", { tab, accept: true })).rejects.toThrow(/no dialog is open/);
});

test("the address bar opens web addresses only, and goes back and forward", async () => {
  const tab = tabOf(await agent.open(painted("red")));
  await watch(viewer, "full", tab);
  await viewer.ask("tab.navigate", { tab, url: site.page(painted("blue"), "/blue").replace("http://", "") });
  await shows("b");
  await expect(viewer.ask("tab.history", { tab, go: "forward" })).rejects.toThrow(/no later page/);
  await viewer.ask("tab.history", { tab, go: "back" });
  await shows("r");
  await viewer.ask("tab.history", { tab, go: "forward" });
  await shows("b");
  site.page(painted("lime"), "/blue");
  await viewer.ask("tab.history", { tab, go: "reload" });
  await shows("g");
  for (const url of ["javascript:alert(1)", "chrome://version"])
    await expect(viewer.ask("tab.navigate", { tab, url })).rejects.toThrow(/not an http or https address/);
  await expect(give("t999", typed("a"))).rejects.toThrow(/no tab "t999"/);
});

test("a password typed without a takeover is kept from the agent, after the page has gone too", async () => {
  const echo = site.route("/echo", ({ body }, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(`<p>Got ${body}</p>`),
  );
  const tab = tabOf(
    await agent.open(`<form method=post action="${echo}"><input type=password name=k ${at(0)}></form>`),
  );
  await give(tab, click(100, 20), typed("gotcorrecthorse"), press("Enter"));
  await until(() => site.received("/echo")[0]?.body).toBe("k=gotcorrecthorse");
  const seen = await agent.call("wait_for", { text: "Got" });
  const page = await agent.call("snapshot");
  expect(page).toContain("Got k=");
  expect(seen + page).not.toContain("horse");
  expect(await agent.open("<p>I gotcold</p>")).toContain("I gotcold");
});

test("input to a page that hangs comes back with an error, and the watch follows the page that replaces it", async () => {
  const stuck = await world.connect(["--agent", "stuck"]);
  const url = site.crossPage(`<button ${at(0)} onclick="for (;;);"></button>`);
  const tab = tabOf(await stuck.call("navigate", { url }));
  await watch(viewer, "small", tab);
  await expect(give(tab, click(100, 20), typed("hello"))).rejects.toThrow(/does not answer/);
  expect(tabOf(await stuck.open(painted("blue")))).toBe(tab);
  await shows("b");
  await viewer.ask("tab.close", { tab });
});

test.runIf(process.platform === "linux")(
  "in a window, a tab in the background is shown from its opening on, and takes input",
  async () => {
    const windowed = await ownWorld({ config: "browser: {headless: xvfb}\n" });
    const itsOwner = ownerOf(windowed);
    await itsOwner.start();
    const [watcher, worker] = await Promise.all([openViewer(itsOwner), windowed.connect()]);
    await watch(watcher, "full", "t2");
    await worker.open(painted("lime"));
    const button = `<button ${at(100)} onclick="document.body.style.background = 'blue'"></button>`;
    expect(tabOf(await worker.call("tabs", { action: "new", url: site.page(painted("red", button)) }))).toBe("t2");
    await shows("r", watcher);
    await watcher.ask("tab.input", { tab: "t2", events: click(100, 120) });
    await shows("b", watcher);
    await watch(watcher, "small", "t1");
    await shows("g", watcher);
  },
);
