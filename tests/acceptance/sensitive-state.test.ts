import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ownWorld, requestOf } from "../support/scenes.ts";

const PRIVATE = {
  urlPassword: "hunter2-in-the-url",
  typedPassword: "correct horse battery",
  queryToken: "q7Zk2LmX9vB4nR8sT1wY",
  pathToken: "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b",
  fragmentToken: "Fr4gM3ntT0k3nV4lu3xyz",
  cookie: "c00k1e-v4lue-8Hq2Lp",
  signInRoute: "oauth2/authorize",
  queuedSignature: "S1gN4tur3Qu3u3d99abc",
};

function filesOutsideProfiles(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === "profiles" ? [] : filesOutsideProfiles(path);
    return entry.isFile() ? [[path, readFileSync(path, "utf8")]] : [];
  });
}

test("sensitive-state: no export, and no file outside the browser's profile, holds credentials, tokens or sign-in routes", async () => {
  const world = await ownWorld({ config: "scheduler: false\nbrowser: { tabs: { default_max_open: 3 } }\n" });
  const { site } = world;
  const agent = await world.connect();
  const serve = (path, status, html) =>
    site.route(path, (_, response) =>
      response.writeHead(status, { "content-type": "text/html", "set-cookie": `sid=${PRIVATE.cookie}` }).end(html),
    );
  const account = `${serve("/account", 200, "<h1>Account</h1>").replace("//", `//ann:${PRIVATE.urlPassword}@`)}?token=${PRIVATE.queryToken}#access_token=${PRIVATE.fragmentToken}`;
  const shared = serve(`/files/${PRIVATE.pathToken}/view`, 403, "<h1>Forbidden</h1>");
  const signIn = serve(`/${PRIVATE.signInRoute}`, 200, `<form><input type="password" aria-label="Password"></form>`);
  const challenge = serve(
    `/verify/${PRIVATE.pathToken}`,
    200,
    `<title>Just a moment...</title><h1>Verify you are human</h1><div class="cf-turnstile" data-sitekey="x" style="height:65px"></div>`,
  );

  await agent.call("task", { action: "start", title: `Look at ${shared}`, batch: account });
  await agent.call("task", { action: "returned", urls: [account, shared, signIn] });
  await agent.call("tabs", { action: "new", url: account });
  await agent.call("snapshot");
  await agent.call("task", { action: "cite", url: account });
  await agent.result("tabs", { action: "new", url: shared });
  await agent.result("navigate", { url: challenge });
  await agent.result("tabs", { action: "new", url: signIn });
  await agent.call("type", { target: "Password", text: PRIVATE.typedPassword, element: `the field of ${signIn}` });
  const note = `signed in at ${signIn} with ${PRIVATE.typedPassword}, then saw ${shared} and ${account}`;
  await agent.call("tabs", { action: "checkpoint", note });
  requestOf(await agent.call("tabs", { action: "new", url: site.url(`/export?sig=${PRIVATE.queuedSignature}`) }));

  const held = [];
  for (const command of ["tabs --json", "status --json", "requests --json", "project report", "project end --json"])
    held.push([command, (await world.cli(command.split(" "))).stdout], ...filesOutsideProfiles(world.home));
  const { stdout } = await world.cli(["project", "report", "--json"]);
  await world.cli(["stop"]);
  held.push(["the report", stdout], ...filesOutsideProfiles(world.home));

  const leaks = held.flatMap(([where, text]) =>
    Object.entries(PRIVATE).flatMap(([name, value]) => (text.includes(value) ? [`${name} in ${where}`] : [])),
  );
  expect([...new Set(leaks)]).toEqual([]);
  const report = JSON.parse(stdout);
  expect(report.urls).toContainEqual({ url: site.url("/account"), state: "cited" });
  for (const part of ["tabs", "queue", "checkpoints", "unfinished", "failures", "captchas", "checks"])
    expect(report[part].length, part).toBeGreaterThan(0);
  expect(report.overages).toEqual([]);
});
