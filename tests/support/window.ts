import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll } from "vitest";
import { startXvfb } from "../../src/browser/display.ts";
import { outcome } from "./scenes.ts";
import { useWorld } from "./world.ts";

/** A world whose browser has a window on a display of its own, and a person with a real mouse and keyboard there. */
export function useWindow(config) {
  const folder = mkdtempSync(join(tmpdir(), "tw-display-"));
  const env = {};
  let display = { close() {} };
  beforeAll(async () => {
    display = await startXvfb(folder);
    Object.assign(env, display.env);
  });
  afterAll(() => {
    display.close();
    rmSync(folder, { recursive: true });
  });
  const shared = useWorld({ config, env });
  let origin = [0, 0];

  const person = {
    does: (...args) => promisify(execFile)("xdotool", args.map(String), { env: { ...process.env, ...env } }),
    /** Moves to a point of the page, and then does the rest. */
    at: (x, y, ...rest) => person.does("mousemove", Math.round(origin[0] + x), Math.round(origin[1] + y), ...rest),
  };

  /** The value of an expression, however long the call is held. */
  async function value(expression) {
    const text = await outcome(shared.agent, "evaluate", { function: `() => (${expression})` });
    return JSON.parse(/^result: (.*)$/m.exec(text)?.[1] ?? text);
  }

  /** Opens a page, and returns once it is on the screen. */
  async function show(url) {
    const text = await outcome(shared.agent, "navigate", { url });
    origin = await value(`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => {
      const edge = (outerWidth - innerWidth) / 2;
      done([screenX + edge, screenY + outerHeight - innerHeight - edge]);
    })))`);
    return text;
  }

  return { ...shared, person, show, value };
}
