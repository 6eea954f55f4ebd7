import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { ownerOf } from "./owner.ts";
import { tabOf } from "./world.ts";

/**
 * A project of its own for one test, so that tests can share a daemon and not a limit. Its agents are subagents of
 * one connection, and give up their tabs when the test ends.
 */
export async function ownProject(world, { limit } = {}) {
  const cwd = mkdtempSync(join(world.folder, "project-"));
  mkdirSync(join(cwd, ".git"));
  const connection = await world.connect(["--agent", "team"], { cwd });
  const names = new Set();
  const run = (...args) => ownerOf(world).run(args, { cwd });

  const project = {
    cwd,
    run,
    json: async (...args) => JSON.parse(await run(...args, "--json")),
    tabs: () => project.json("tabs"),
    /** The queue, once it has that length. */
    async queue(length) {
      let queue = [];
      await expect.poll(async () => (queue = (await project.tabs()).queue)).toHaveLength(length);
      return queue;
    },
    as(name) {
      names.add(name);
      const agent = {
        result: (tool, input) => connection.result(tool, { ...input, agent: name }),
        call: (tool, input) => connection.call(tool, { ...input, agent: name }),
        fails: (code, tool, input) => connection.fails(code, tool, { ...input, agent: name }),
        value: (expression, input) => connection.value(expression, { ...input, agent: name }),
        /** Opens some HTML in a further tab, and gives the tab's id. */
        newTab: async (html = `<h1>${name}</h1>`, input = {}) =>
          tabOf(await agent.call("tabs", { action: "new", url: world.site.page(html), ...input })),
        tabs: (action, input) => agent.call("tabs", { action, ...input }),
      };
      return agent;
    },
  };
  if (limit) await run("project", "limit", String(limit));
  onTestFinished(async () => {
    await Promise.all([...names].map((agent) => connection.result("close", { agent })));
    await connection.close();
  });
  return project;
}
