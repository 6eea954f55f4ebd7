import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { click, fill, formOn, goto, NAME_AND_EMAIL } from "../support/forms.ts";
import { ownerOf } from "../support/owner.ts";
import { refOf, useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld();
const owner = ownerOf(world);
beforeAll(() => owner.start());

const pathOf = (name) => join(world.home, "playbooks", `${name}.yaml`);

test("a fact is typed by any tool, and a missing one is asked for", async () => {
  expect((await world.cli(["fact", "set", "company", "Engines & Co"])).status).toBe(0);
  await agent.call("memory", { action: "set", name: "First name", value: "Ada" });
  await agent.open(NAME_AND_EMAIL);
  await agent.call("type", { target: "Name", text: "{{fact:first_name}} of {{fact:company}}" });
  expect(await agent.value("document.querySelector('input').value")).toBe("Ada of Engines & Co");
  await agent.call("run", {
    steps: [fill("Name", "{{fact:company}}"), { do: "expect", target: "Name", value: "Engines & Co" }],
  });

  await agent.call("memory", { action: "remove", name: "company" });
  const text = await agent.fails("not_found", "type", { target: "Name", text: "{{fact:company}}" });
  expect(text).toContain("ask the owner");
  expect(await agent.call("memory", { action: "list" })).toContain('First name: "Ada"');
  await agent.fails("bad_input", "memory", { action: "set", name: "password", value: "hunter2" });
});

test("a run by refs on an open page is saved with labels, a start and no password, and replays", async () => {
  const fields = `${NAME_AND_EMAIL}<label>Word <input name=word type=password></label><input name=a><input name=b>`;
  const form = formOn(site, fields);
  const page = await agent.call("navigate", { url: `${form.url}?lang=en` });
  const unnamed = [...page.matchAll(/- textbox (?!").*\[ref=(e\d+)\]/g)].at(-1)[1];
  const steps = [
    fill(refOf(page, '"Name"'), "Ada"),
    fill("Word", "correct horse"),
    fill(unnamed, "second"),
    click(refOf(page, 'button "Save"')),
  ];
  const text = await agent.call("run", {
    steps: [...steps, { do: "expect", value: "Thanks, Ada" }],
    save_as: "sign-up",
  });
  expect(text).toContain("saved: playbook sign-up");
  const saved = readFileSync(pathOf("sign-up"), "utf8");
  expect(saved).toMatch(/^version: 1$/m);
  expect(saved).toContain(`value: ${form.url}?lang=en`);
  expect(saved).not.toMatch(/correct horse|target: e\d/);

  expect(await agent.fails("bad_input", "run", { playbook: "sign-up" })).toContain('"word" has no value');
  expect(await agent.fails("bad_input", "run", { playbook: "sign-up", vars: { nmae: "Bo" } })).toContain(
    "did you mean name?",
  );
  const { status, stdout } = await world.cli(["playbook", "run", "sign-up", "--var", "name=Bo", "--var", "word=a=b c"]);
  expect(status, stdout).toBe(0);
  expect(form.sent().at(-1)).toEqual({ name: "Bo", email: "", word: "a=b c", a: "", b: "second" });
  expect(stdout).toContain("note: the playbook's defaults were used for ");
  const [listed] = JSON.parse((await world.cli(["playbook", "list", "--json"])).stdout);
  expect(listed).toMatchObject({ name: "sign-up", site: site.url(""), steps: 6 });
});

test("a secret is sent, and is in neither the review nor the playbook", async () => {
  await owner.run(["secret", "set", "key", "--domain", "127.0.0.1"], { input: "open-sesame-42" });
  const form = formOn(site, "<label>Code <input name=code></label>");
  const steps = [goto(form.url), fill("Code", "{{secret:key}}"), { do: "review" }, click("Save")];
  expect(await agent.call("run", { steps, save_as: "unlock" })).not.toContain("sesame");
  expect(form.sent()).toEqual([{ code: "open-sesame-42" }]);
  expect(readFileSync(pathOf("unlock"), "utf8")).toContain("{{secret:key}}");
  expect(await agent.call("memory", { action: "list" })).toMatch(/^secrets.*\n {2}key$/m);
  await agent.fails("policy", "memory", { action: "get", name: "key" });
  const guess = [goto(site.page("<p>open-sesame-42</p>")), { do: "expect", target: "p", value: "open-ses" }];
  expect(await agent.fails("not_found", "run", { steps: guess })).not.toContain("sesame");
});

test("a site's playbook is mentioned once a task", async () => {
  const open = (url) => agent.call("navigate", { url, agent: "newcomer" });
  await agent.call("run", { steps: [goto(site.page("<h1>Hi</h1>"))], save_as: "visit" });
  expect(await open(site.crossPage("<h1>Elsewhere</h1>"))).not.toContain("playbook");
  expect(await open(site.page("<h1>Here</h1>"))).toMatch(/^note: .*playbook.*visit/m);
  expect(await open(site.page("<h1>Again</h1>"))).not.toContain("playbook");
  await agent.call("close", { agent: "newcomer" });
});

test("a run that fails is not saved, and one with an unsafe name does not start", async () => {
  const form = formOn(site, NAME_AND_EMAIL);
  await agent.fails("not_applied", "run", { steps: [goto(form.url), click("Save")], save_as: "broken" });
  await agent.fails("not_found", "run", { playbook: "broken" });
  await agent.fails("bad_input", "run", { steps: [fill("Name", "Ada"), click("Save")], save_as: "../config" });
  expect(form.sent()).toEqual([]);
});

test("a playbook written by hand keeps its numbers as written, and its faults name their line", async () => {
  const form = formOn(site, NAME_AND_EMAIL);
  const write = (value) => {
    mkdirSync(join(world.home, "playbooks"), { recursive: true });
    const lines = [
      "steps:",
      `  - {do: goto, value: "${form.url}"}`,
      "  - do: fill",
      "    target: Name",
      `    value: ${value}`,
    ];
    writeFileSync(pathOf("mine"), `\ufeff${[...lines, "  - {do: click, target: Save}"].join("\r\n")}`);
  };
  write("01234");
  await agent.call("run", { playbook: "mine" });
  expect(form.sent()).toMatchObject([{ name: "01234" }]);
  write("{{var:name}}");
  expect(await agent.fails("bad_input", "run", { playbook: "mine" })).toMatch(/mine\.yaml:3: .*put quotes around/);
});

test("another agent resumes a saved run after a restart, with nothing private stored", async () => {
  const as = { agent: "monday" };
  const list = site.page("<title>Orders</title><input type=password aria-label=Word>");
  const other = site.page("<title>Sheet</title>");
  await agent.call("navigate", { ...as, url: other });
  await agent.call("tabs", { ...as, action: "new", url: `${list}?page=7&token=s3cr3tt0ken` });
  await agent.call("type", { ...as, target: "Word", text: "correct horse" });
  await agent.call("tabs", { ...as, action: "checkpoint", note: "order 61 is disputed" });
  const progress = {
    goal: "Copy the orders",
    done: "pages 1 to 6, using correct horse",
    next: ["page 7", "the totals"],
  };
  await agent.call("task", { ...as, action: "save", name: "orders", ...progress });
  await world.cli(["stop"]);

  const { stdout } = await world.cli(["runs", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject([{ name: "orders", goal: "Copy the orders" }]);
  expect(stdout).not.toMatch(/s3cr3tt0ken|correct horse/);
  const text = await agent.call("task", { agent: "tuesday", action: "resume", name: "orders" });
  for (const part of [
    'goal: "Copy the orders"',
    'done: "pages 1 to 6',
    'next: "the totals"',
    "order 61 is disputed",
    `${other} "Sheet"`,
  ])
    expect(text).toContain(part);
  expect(await agent.call("snapshot", { agent: "tuesday" })).toContain(`${list}?page=7 "Orders"`);
  expect(await agent.call("task", { agent: "tuesday", action: "resume", name: "orders" })).toContain(
    `still open: ${other}`,
  );
});
