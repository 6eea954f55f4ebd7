import { beforeAll, expect, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { expectGone, processesOf } from "../support/processes.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { answering, NAMED_HOSTS, onHost, recaptcha } from "../support/troubles.ts";
import { tabOf, useWorld } from "../support/world.ts";

const { agent, site, world } = useWorld({ config: NAMED_HOSTS });
const owner = ownerOf(world);
beforeAll(() => owner.start());

const report = () => owner.json("project", "report");

test("captcha: it is recorded once, the owner is told, and the loop is stopped", async () => {
  const page = answering(site, [200, `<h1>One more step</h1>${recaptcha(site)}`], [200, "<h1>Results</h1>"]);
  const url = `${onHost("search.test", page.url)}?token=hunter2hunter2`;
  const met = await agent.call("navigate", { url });
  expect(met).toMatch(/failure: captcha \(.*reCAPTCHA.*\)\nnote: .*browser_ask_owner/);

  await agent.call("wait_for", { text: "Tick" });
  await agent.fails("captcha", "click", { target: "Tick" });
  await agent.call("press_key", { key: "Tab" });
  await agent.fails("captcha", "press_key", { key: "Space" });
  expect(await agent.fails("repeated", "navigate", { url })).toContain("browser_ask_owner");
  expect([page.times.length, site.received("/ticked").length]).toEqual([1, 0]);
  expect(await owner.requests()).toMatchObject([{ kind: "captcha", summary: expect.stringContaining("search.test") }]);

  const handOver = async (input) => {
    const id = requestOf(await agent.call("ask_owner", { reason: "Answer the CAPTCHA", ...input }));
    await owner.approve(id);
    return outcome(agent, "wait_for", { id });
  };
  expect(await handOver()).toMatch(/^captcha: the CAPTCHA is still unresolved\. Stop here/);
  await agent.fails("repeated", "navigate", { url });
  const encounter = { host: "search.test", route: page.path, step: "browser_navigate", time: expect.any(String) };
  const { captchas, failures } = await report();
  expect(captchas).toMatchObject([{ ...encounter, state: "unresolved", attempts: 5 }]);
  expect(JSON.stringify([captchas, failures])).not.toContain("hunter2");

  expect(await handOver({ url })).toContain('heading "Results"');
  expect((await report()).captchas).toMatchObject([{ ...encounter, state: "resolved" }]);
  expect(await owner.requests()).toEqual([]);
});

test("captcha: a reload is no new encounter, and neither is a badge or an article", async () => {
  const url = site.page("<div class=cf-turnstile data-sitekey=k></div>", "/gate");
  for (let load = 0; load < 3; load++) expect(await agent.call("navigate", { url })).toContain("failure: captcha");
  await agent.open(`<div class=grecaptcha-badge>${recaptcha(site, "size=invisible")}</div>`);
  await agent.open("<h1>How CAPTCHAs work</h1><p>reCAPTCHA and hCaptcha ask you to verify you are human.</p>");
  const local = (await report()).captchas.filter(({ host }) => host === "127.0.0.1");
  expect(local).toMatchObject([{ route: "/gate", kind: "Turnstile", attempts: 3 }]);
  expect(await owner.requests()).toHaveLength(1);
});

test("observed-cause: a crash's record holds evidence and no invented cause, and no form is sent again", async () => {
  const receipt = answering(site, [200, "<h1>Thank you</h1>"]);
  await agent.open(`<form method=post action="${receipt.url}"><button>Go on</button></form>`);
  const tab = tabOf(await agent.call("click", { target: "Go on" }));
  const renderers = processesOf(world).filter(({ command }) => command.includes("--type=renderer"));
  for (const { pid } of renderers) process.kill(pid, "SIGKILL");
  await expectGone(renderers);

  const told = await agent.fails("crash", "snapshot");
  expect(told).toContain("was the answer to a form");
  expect(await agent.call("task", { action: "status" })).toMatch(new RegExp(`checkpoint: ${tab} .*\\(recovery\\)`));
  expect(await agent.open("<h1>After</h1>")).toContain("After");
  expect(receipt.times).toHaveLength(1);

  // The record outlasts the daemon, and stopping that is no crash.
  await owner.run(["stop"]);
  const crashes = (await report()).failures.filter((failure) => failure.class === "crash");
  expect(crashes).toMatchObject([
    { tab, url: receipt.url, evidence: expect.stringMatching(/renderer crashed.*unknown/) },
  ]);
  expect(told + JSON.stringify(crashes)).not.toMatch(/memory|too many tabs|overload/i);
});
