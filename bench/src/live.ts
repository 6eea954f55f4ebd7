// The dashboard's live view: how soon it answers input, and what watching costs the agents.
import { setTimeout as sleep } from "node:timers/promises";
import { Connection } from "./connection.js";
import { Instance } from "./instance.js";
import { expectEqual, expectShown } from "./rows/checks.js";
import { formPage, switchPage } from "./site/pages.js";
import type { Site } from "./site/site.js";
import { randomCode } from "./site/visit.js";
import { quantile } from "./statistics.js";
import { asOwner, tabwarden } from "./tools/tabwarden.js";
import { Viewer } from "./viewer.js";

const WARM_UPS = 3;
const AGENTS = 4;
const JOBS_A_ROUND = 5;
const FRAME_LIMIT_MS = 10_000;

export interface InputLag {
  median: number;
  p95: number;
  times: number[];
}

/** What is watched: nothing, the four tabs in the overview, or one of them at full size beside the other three. */
const VIEWS = ["none", "overview", "opened"] as const;
type View = (typeof VIEWS)[number];

export interface Watched {
  /** Each round's milliseconds. */
  times: Record<View, number[]>;
  /** The median of each round's time over that of the unwatched round beside it, less one. */
  slowdown: Record<Exclude<View, "none">, number>;
}

const tabOf = (reply: string): string => /^t\d+/.exec(reply)?.[0] ?? "";

async function withDaemon<T>(chromium: string, work: (instance: Instance) => Promise<T>): Promise<T> {
  const instance = new Instance(tabwarden, chromium);
  try {
    await asOwner(instance.server, "start");
    return await work(instance);
  } finally {
    await instance.stop();
  }
}

async function viewerOf({ server }: Instance): Promise<Viewer> {
  return Viewer.open((await asOwner(server, "dashboard", "--print")).trim());
}

/** The daemon sends a frame only if it differs from the last. */
function nextFrame(viewer: Viewer): Promise<number> {
  return new Promise((resolve, reject) => {
    setTimeout(reject, FRAME_LIMIT_MS, new Error("no frame came")).unref();
    viewer.onFrame = () => resolve(performance.now());
  });
}

export function runInputLag(chromium: string, site: Site, runs = 60): Promise<InputLag> {
  return withDaemon(chromium, async (instance) => {
    await instance.start();
    const visit = site.visit(switchPage);
    const tab = tabOf(await instance.driver.navigate(visit.url));
    const viewer = await viewerOf(instance);
    await Promise.all([nextFrame(viewer), viewer.ask("frame.watch", { tabs: [{ tab, size: "full" }] })]);
    const at = { kind: "pointer", x: 600, y: 20, button: "left", clickCount: 1 } as const;
    const times: number[] = [];
    for (let trial = 0; trial < WARM_UPS + runs; trial++) {
      // Out of step with the browser's frames, and at times long enough for the screencast to settle.
      await sleep(trial % 5 === 0 ? 600 + Math.random() * 200 : 100 + Math.random() * 50);
      const start = performance.now();
      const events = [{ ...at, type: "down", buttons: 1 } as const, { ...at, type: "up" } as const];
      const [shownAt] = await Promise.all([nextFrame(viewer), viewer.ask("tab.input", { tab, events })]);
      if (trial >= WARM_UPS) times.push(shownAt - start);
    }
    expectEqual("the page's clicks", await visit.ask(), WARM_UPS + runs);
    expectEqual("frames", viewer.frames, 1 + WARM_UPS + runs);
    await viewer.close();
    return { median: quantile(times, 0.5), p95: quantile(times, 0.95), times };
  });
}

/** Opens a form, fills its field and clicks. Gives the tab. */
async function job(agent: Connection, site: Site): Promise<string> {
  const visit = site.visit(formPage);
  const note = randomCode();
  const tab = tabOf(await agent.call("browser_navigate", { url: visit.url }));
  expectShown(await agent.call("browser_type", { target: "#note", text: note }), note);
  expectShown(await agent.call("browser_click", { target: "#reveal" }), visit.code);
  return tab;
}

async function round(
  instance: Instance,
  agents: Connection[],
  tabs: string[],
  site: Site,
  view: View,
): Promise<number> {
  const viewer = view === "none" ? undefined : await viewerOf(instance);
  const sizeOf = (index: number): "full" | "small" => (view === "opened" && index === 0 ? "full" : "small");
  await viewer?.ask("frame.watch", { tabs: tabs.map((tab, index) => ({ tab, size: sizeOf(index) })) });
  // What the last round left to do is no part of this one.
  await sleep(700);
  const start = performance.now();
  await Promise.all(
    agents.map(async (agent) => {
      for (let done = 0; done < JOBS_A_ROUND; done++) await job(agent, site);
    }),
  );
  const ms = performance.now() - start;
  if (viewer && viewer.frames < 2 * tabs.length) throw new Error(`only ${viewer.frames} frames came in a round`);
  await viewer?.close();
  return ms;
}

export function runWatched(chromium: string, site: Site, runs = 6): Promise<Watched> {
  return withDaemon(chromium, async (instance) => {
    const agents = Array.from({ length: AGENTS }, () => new Connection());
    try {
      for (const agent of agents) await agent.open(instance.server);
      const tabs = await Promise.all(agents.map((agent) => job(agent, site)));
      await round(instance, agents, tabs, site, "opened");
      const times: Watched["times"] = { none: [], overview: [], opened: [] };
      for (let run = 0; run < runs; run++) {
        const shift = run % VIEWS.length;
        for (const view of [...VIEWS.slice(shift), ...VIEWS.slice(0, shift)])
          times[view].push(await round(instance, agents, tabs, site, view));
      }
      const slowdownOf = (view: View): number =>
        quantile(
          times[view].map((ms, run) => ms / (times.none[run] ?? Number.NaN)),
          0.5,
        ) - 1;
      return { times, slowdown: { overview: slowdownOf("overview"), opened: slowdownOf("opened") } };
    } finally {
      await Promise.all(agents.map((agent) => agent.close()));
    }
  });
}
