import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openViewer } from "../support/dashboard.ts";
import { at, click, colourOf, until, watch } from "../support/live.ts";
import { OWNER_KEY, ownerOf } from "../support/owner.ts";
import { heldPage } from "../support/scenes.ts";
import { BIN, tabOf, useWorld } from "../support/world.ts";

const { site, world } = useWorld();
const owner = ownerOf(world);
beforeAll(() => owner.start());

const painted = (colour, html = "") => `<body style="background:${colour}">${html}`;

async function agentWith(name, html) {
  const agent = await world.connect(["--agent", name]);
  const tab = tabOf(await agent.open(html));
  onTestFinished(() => owner.cli(["tab-close", tab]));
  // A video's first frame would otherwise be of the blank page before.
  await agent.value("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(0))))");
  return { agent, tab };
}

/** A recording that has its first frame. `ended` gives its exit status and output. */
async function recording(args, env = {}) {
  const child = spawn(process.execPath, [BIN, "record", ...args], {
    cwd: world.project,
    env: { ...world.env, ...env },
  });
  onTestFinished(() => void child.kill());
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const ended = once(child, "close").then(([status]) => ({ status, output }));
  await until(() => output).toContain("recording t");
  return { child, ended };
}

/** Each frame's colour, as `colourOf` names it. */
function coloursIn(file) {
  const args = ["-v", "error", "-i", file, "-vf", "crop=8:8,scale=1:1", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"];
  const pixels = execFileSync("ffmpeg", args, { cwd: world.project });
  return Array.from({ length: pixels.length / 3 }, (_, frame) =>
    [..."rgb"].filter((_, channel) => pixels[frame * 3 + channel] > 127).join(""),
  );
}

test("without ffmpeg it says so, and makes no file", async () => {
  const { status, stderr } = await world.cli(["record", "t1", "none.webm"], {
    env: { ...world.env, PATH: world.folder },
  });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/needs ffmpeg.*Install it/)]);
  expect(existsSync(join(world.project, "none.webm"))).toBe(false);
  expect((await world.cli(["record", "film.avi"])).status).toBe(2);
});

describe.skipIf(spawnSync("ffmpeg", ["-version"]).error)("with ffmpeg", () => {
  test.each(["still.webm", "still.mp4"])("%s is as long as was asked, of a still page with odd sides", async (file) => {
    const { agent, tab } = await agentWith(file, painted("red"));
    await agent.call("resize", { width: 401, height: 301 });
    expect(await owner.json("record", "-o", file, "--duration", "1s")).toMatchObject({ tab, seconds: 1 });
    expect([...new Set(coloursIn(file))]).toEqual(["r"]);
    const probe = ["-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", file];
    expect(Number(execFileSync("ffprobe", probe, { cwd: world.project }))).toBeGreaterThan(0.9);
  });

  test("Ctrl-C ends it with a whole file", async () => {
    const { tab } = await agentWith("stopped", painted("blue"));
    const { child, ended } = await recording([tab, "stopped.mp4"], { TABWARDEN_OWNER_KEY: OWNER_KEY });
    child.kill("SIGINT");
    expect(await ended).toMatchObject({ status: 0, output: expect.stringContaining("saved") });
    expect(coloursIn("stopped.mp4")).toContain("b");
  });

  test("an agent records only its own tab, to a new file in its project", async () => {
    const [{ tab }, other] = [await agentWith("one", "One"), await agentWith("two", "Two")];
    const refusal = async (...args) => {
      const { status, stderr } = await world.cli(["record", "--duration", "100ms", ...args]);
      expect(status).toBe(1);
      return stderr;
    };
    expect(await refusal("a.webm")).toContain(`${tab} ("one"), ${other.tab} ("two")`);
    expect(await refusal("--agent", "one", other.tab, "a.webm")).toContain("owner's command");
    expect(await refusal("--agent", "one", tab, "../a.webm")).toContain("owner's command");
    writeFileSync(join(world.project, "kept.webm"), "mine");
    expect(await refusal("--agent", "one", "kept.webm")).toContain("exists");
    expect(readFileSync(join(world.project, "kept.webm"), "utf8")).toBe("mine");
    expect([join(world.project, "a.webm"), join(world.folder, "a.webm")].filter(existsSync)).toEqual([]);
  });

  test("an agent's video has no frame of a secret, a takeover or a denied page, and ends when its tab closes", async () => {
    owner.setPolicy("deny: [localhost]");
    const flip = `<button ${at(0)} onclick="document.body.style.background = 'blue'"></button>`;
    const { agent, tab } = await agentWith("filmed", painted("red", flip));
    const { ended } = await recording(["--agent", "filmed", "own.webm"]);
    const viewer = await openViewer(owner);
    onTestFinished(() => viewer.close());
    // Long enough for a few frames to be taken, if any are.
    const someFrames = () => new Promise((resolve) => setTimeout(resolve, 700));
    const staysAt = async (colour) => {
      await until(() => colourOf(viewer.last("frame"))).toBe(colour);
      await someFrames();
    };
    await watch(viewer, "full", tab);
    await viewer.ask("tab.takeOver", { tab });
    await viewer.ask("tab.input", { tab, events: click(100, 20) });
    await staysAt("b");
    // A page that the agent may not see stays on the screen until the next one is drawn.
    await viewer.ask("tab.navigate", { tab, url: site.crossPage(painted("lime")) });
    await until(() => colourOf(viewer.last("frame"))).toBe("g");
    await viewer.ask("tab.handBack", { tab });
    const script = heldPage(site, "");
    const leaving = agent.open(`<script src="${script.url}"></script>${painted("red")}`);
    await script.reached();
    await someFrames();
    script.release();
    await leaving;

    await viewer.ask("tab.takeOver", { tab });
    const echo = `<input type=password aria-label=Password oninput="shown.textContent = value; document.body.style.background = 'lime'"><p id=shown>`;
    await viewer.ask("tab.navigate", { tab, url: site.page(painted("red", echo)) });
    await until(() => colourOf(viewer.last("frame"))).toBe("r");
    await viewer.ask("tab.handBack", { tab });
    await agent.call("type", { target: "Password", text: "correct-horse" });
    await staysAt("g");
    await agent.call("tabs", { action: "close" });
    expect(await ended).toMatchObject({ status: 0, output: expect.stringContaining("stands still") });
    expect([...new Set(coloursIn("own.webm"))].filter((colour) => colour !== "rgb")).toEqual(["r"]);
  });
});
