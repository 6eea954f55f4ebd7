import { expect, onTestFinished, vi } from "vitest";
import { createWorld } from "./world.ts";

/** A world that lasts for one test. */
export async function ownWorld(options) {
  const world = await createWorld(options);
  onTestFinished(() => world.destroy());
  return world;
}

let paths = 0;

/** A page that the server accepts, and answers only once it is released. */
export function heldPage(site, html = "<h1>Released</h1>") {
  const path = `/held-${++paths}`;
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const url = site.route(path, async (_, response) => {
    await released;
    response.writeHead(200, { "content-type": "text/html" }).end(html);
  });
  const requests = () => site.received(path).length;
  return { url, release, requests, reached: () => expect.poll(requests).toBeGreaterThan(0) };
}

/** The id in a `pending` answer. */
export function requestOf(text) {
  expect(text).toMatch(/^pending r\d+: /);
  return /r\d+/.exec(text)[0];
}

/** A call's final result, however often it answers `pending` first. */
export async function outcome(agent, tool, input) {
  let result = await agent.result(tool, input);
  while (result.text.startsWith("pending ")) result = await agent.result("wait_for", { id: requestOf(result.text) });
  return result.text;
}

/** Gives input until it has had its effect, for input that is dropped when it comes too early. */
export async function insist(give, hasWorked) {
  for (let tries = 0; tries < 8; tries++) {
    await give();
    if (await vi.waitUntil(hasWorked, { timeout: 4000, interval: 20 }).catch(() => false)) return;
  }
  expect.fail(`the input had no effect: ${give}`);
}
