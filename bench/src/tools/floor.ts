// The least that each job can cost: the bare protocol, from the benchmark's own process, knowing every selector.
import { join } from "node:path";
import { browserSwitches } from "../../../src/browser/switches.js";
import { OFFLINE_SWITCHES } from "../chromium.js";
import { type Move, TURNS } from "../site/application.js";
import { movesOf, STAGES } from "../site/checkout.js";
import { type BareBrowser, BareTab, launchBare } from "./bare-tab.js";
import { atRest, IN_POPUP, linesWith, until } from "./scripts.js";
import type { Tool } from "./tool.js";

/** By folder. */
const browsers = new Map<string, BareBrowser>();

async function make(tab: BareTab, [verb, selector, value = ""]: Move): Promise<void> {
  const wait = IN_POPUP.test(selector) ? until(atRest(selector)) : "";
  if (verb === "fill") return tab.fill(selector, value);
  if (verb !== "select") return tab.click(selector, wait);
  // The protocol has no input for a native list.
  const choose = `[...element.options].find(({ text }) => text === ${JSON.stringify(value)}).selected = true;
    element.dispatchEvent(new Event("change", { bubbles: true }));`;
  await tab.on(selector, choose, wait);
}

/** The last move sends the form. */
async function send(tab: BareTab, moves: Move[]): Promise<void> {
  await tab.loading(async () => {
    for (const move of moves) await make(tab, move);
  });
}

export const floor: Tool = {
  id: "floor",
  label: "floor",
  version: () => "",

  configure: ({ folder, chromium, env }) => ({
    command: chromium,
    args: browserSwitches(join(folder, "profile"), "headless", OFFLINE_SWITCHES),
    cwd: folder,
    env,
  }),

  driver(_mcp, server) {
    let tab: BareTab;
    return {
      async open() {
        const browser = browsers.get(server.cwd) ?? launchBare(server);
        browsers.set(server.cwd, browser);
        tab = await BareTab.open(browser);
      },
      navigate: (url) => tab.goto(url).then(() => tab.text()),
      snapshot: () => tab.text(),
      // The form's ids are its controls' names.
      refOf: (_snapshot, control) => `#${control.split('"')[1]?.toLowerCase()}`,
      click: (selector, shownIn) => tab.click(selector).then(() => tab.text(shownIn)),
      fill: (selector, value) => tab.fill(selector, value).then(() => tab.on(selector, "return element.value")),
      async apply(url) {
        await tab.goto(url);
        await send(tab, TURNS.flat());
        return tab.text();
      },
      async checkOut(url, scripted) {
        await tab.goto(url);
        for (const stage of STAGES) {
          if (!scripted) await tab.text();
          await send(tab, movesOf(stage));
        }
        return tab.text();
      },
      find: (url, phrase) => tab.goto(url).then(() => tab.evaluate(linesWith(phrase))),
      look: (selector) => tab.text(selector),
    };
  },

  async stop({ cwd }) {
    await browsers.get(cwd)?.close();
    browsers.delete(cwd);
  },
};
