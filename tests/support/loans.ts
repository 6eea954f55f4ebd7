// An owner with tabs in their everyday browser, and agents that borrow them.
import { afterEach, beforeAll, expect } from "vitest";
import { openViewer } from "./dashboard.ts";
import { startOwnBrowser } from "./own-browser.ts";
import { ownerOf } from "./owner.ts";
import { requestOf } from "./scenes.ts";
import { useWorld } from "./world.ts";

/** The agent has the default profile. After each test its task ends, and the owner is back to one blank tab. */
export function useLoans(options) {
  const { world, site, agent } = useWorld(options);
  const owner = ownerOf(world);
  const own = {};
  const viewer = {};
  let first = null;
  const scene = {
    world,
    site,
    agent,
    owner,
    own,
    /** The dashboard's socket, which answers faster than a command. */
    viewer,
    async startBrowser() {
      Object.assign(own, await startOwnBrowser(world));
      // It starts no managed browser, and may give up on this one before a slow machine has connected it.
      await owner.cli(["start", "--profile", "own"]);
      await own.connected();
      [first] = await own.tabs();
    },
    watch: async () => Object.assign(viewer, await openViewer(owner)),
    /** Opens a tab of the owner's, and adds its `name` in the agent's list. */
    async open(html, where = {}) {
      const url = html.startsWith("http") ? html : site.page(html);
      const tab = await own.open(url, where.window ? where : { windowId: first.windowId, ...where });
      const line = (await agent.call("tabs", { action: "list" })).split("\n").find((one) => one.includes(`${url} `));
      return { ...tab, name: line?.split(" ")[0] };
    },
    ask: async (tab, input = {}, by = agent) =>
      requestOf(await by.call("tabs", { action: "borrow", tab: tab.name, ...input })),
    approve: (id, scope = "once") => viewer.ask("card.approve", { id, scope }),
    async borrow(tab, input = {}, by = agent) {
      const id = await scene.ask(tab, input, by);
      await scene.approve(id);
      return by.call("wait_for", { id });
    },
    async placeOf({ id }) {
      const { windowId, index, pinned, groupId } = await own.chrome("tabs.get", id);
      return { windowId, index, pinned, groupId };
    },
    /** Makes the browser refuse some of the extension's calls, until the returned function is called. */
    async refuse(...calls) {
      const each = (code) => own.inWorker(`${calls.map(code).join(";")}; 0`);
      const refusal = `() => Promise.reject(new Error("refused"))`;
      await each((name) => `chrome.${name} = Object.assign(${refusal}, { real: chrome.${name} })`);
      return () => each((name) => `chrome.${name} = chrome.${name}.real`);
    },
    /** All that the agent is told until something matches. */
    async told(pattern) {
      let text = "";
      const hear = async () => {
        text += `${await agent.call("tabs", { action: "list" })}\n`;
        return text;
      };
      await expect.poll(hear).toMatch(pattern);
      return text;
    },
  };
  beforeAll(async () => {
    await scene.startBrowser();
    await scene.watch();
  });
  afterEach(async () => {
    await agent.result("close");
    owner.setPolicy("");
    await own.closeAllBut(first);
  });
  return scene;
}
