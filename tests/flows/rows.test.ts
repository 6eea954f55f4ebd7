import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { click, fill, formOn, goto, NAME_AND_EMAIL } from "../support/forms.ts";
import { ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { BIN, useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld({ config: "browser: { tabs: { default_max_open: 2 } }" });
// A test here runs the command up to five times.
vi.setConfig({ testTimeout: 180_000 });
const owner = ownerOf(world);
beforeAll(() => owner.start());

/** A form, a playbook of that name that fills it, and a file of rows for it. */
function batch(name, { button = "Save", fields = NAME_AND_EMAIL, ...options } = {}) {
  const form = formOn(site, fields, options);
  const fills = [fill("Name", "{{var:name}}"), fill("Email", "{{var:email}}")];
  mkdirSync(join(world.home, "playbooks"), { recursive: true });
  const steps = [goto(form.url), ...fills, click(button), { do: "read" }];
  writeFileSync(join(world.home, "playbooks", `${name}.yaml`), stringify({ version: 1, steps }));
  const args = ["playbook", "run", name, "--csv", `${name}.csv`];
  return {
    form,
    start: (...flags) =>
      spawn(process.execPath, [BIN, ...args, ...flags], { cwd: world.project, env: world.env, stdio: "ignore" }),
    names: () =>
      form
        .sent()
        .map((fields) => fields.name)
        .sort(),
    write: (...rows) => writeFileSync(join(world.project, `${name}.csv`), ["Name;Email", ...rows].join("\r\n")),
    async run(...flags) {
      const { status, stdout, stderr } = await world.cli([...args, ...flags, "--json"]);
      const json = stdout ? JSON.parse(stdout) : undefined;
      return { status, stderr, json, states: json?.rows.map((row) => row.status) };
    },
  };
}

function kill(child) {
  child.kill("SIGKILL");
  return once(child, "exit");
}

/** An answer that holds the submissions of these names until they are released. */
function holding(...names) {
  const held = [];
  const answer = ({ name }, _, thank) => (names.includes(name) ? held.push(thank) : thank());
  const release = () => {
    for (const thank of held.splice(0)) thank();
  };
  onTestFinished(release);
  return { answer, release, reached: () => expect.poll(() => held.length, { timeout: 60_000 }).toBe(names.length) };
}

test("rows run side by side, each with a result, and only what was never sent is run again", async () => {
  const both = holding("Ada", "Bo");
  const answer = (fields, response, thank) => {
    if (fields.name === "Di") return response.writeHead(500).end("full");
    if (fields.name === "Cy") return response.writeHead(200, { "content-type": "text/html" }).end("=1+1");
    return both.answer(fields, response, thank);
  };
  const { write, run, names } = batch("many", { answer });
  write("Ada;a@x.org", "Bo;", "Cy;c@x.org", "Di;d@x.org", "Ed;not an address");
  expect((await run("--dry-run")).states).toEqual(Array(5).fill("ready"));
  expect(names()).toEqual([]);

  const running = run();
  await both.reached();
  both.release();
  const first = await running;
  expect(first, first.stderr).toMatchObject({ status: 1, states: ["done", "done", "done", "failed", "failed"] });
  expect(first.stderr).toMatch(/^\[5\/5\] line \d: /m);
  expect(parse(readFileSync(first.json.results), { bom: true, delimiter: ";", columns: true })).toMatchObject([
    { line: "2", status: "done", Name: "Ada", output: "# Thanks, Ada" },
    { status: "done" },
    { output: "'=1+1" },
    { status: "failed", message: expect.stringContaining("500") },
    { status: "failed", message: expect.stringContaining("not sent") },
  ]);

  expect(await run()).toMatchObject({ status: 1, stderr: expect.stringMatching(/^repeated: .*--resume/) });
  write("Ed;e@x.org", "Di;d@x.org", "Cyrus;c@x.org", "Bo;", "Ada;a@x.org");
  expect((await run("--resume")).states).toEqual(["done", "failed", "in_doubt", "done", "done"]);
  expect(names()).toEqual(["Ada", "Bo", "Cy", "Di", "Ed"]);
  await run("--resume", "--retry", "4");
  expect(names()).toEqual(["Ada", "Bo", "Cy", "Cyrus", "Di", "Ed"]);
});

/** From here to the test's end, submitting a form needs the owner. */
function confirmSubmits() {
  owner.setPolicy("dev_hosts: []\nconfirm: [submit]");
  onTestFinished(() => owner.setPolicy(""));
}

async function nextRequest(seen = []) {
  const fresh = async () => (await owner.requests()).find(({ id }) => !seen.includes(id));
  await expect.poll(fresh, { timeout: 60_000 }).toBeDefined();
  return fresh();
}

test("a run that needs the owner is pending, and goes on from that step once", async () => {
  confirmSubmits();
  const form = formOn(site, NAME_AND_EMAIL);
  const input = { steps: [goto(form.url), fill("Name", "Ada"), click("Save"), { do: "expect", value: "Thanks" }] };
  const id = requestOf(await agent.call("run", input));
  const again = outcome(agent, "run", input);
  expect(await owner.run(["requests"])).toMatch(/"Name".*"Ada"/);
  expect(form.sent()).toEqual([]);
  await owner.approve(id);
  expect(await again).toContain("ran 4 steps");
  expect(form.sent()).toHaveLength(1);
  expect(site.received(new URL(form.url).pathname)).toHaveLength(1);
  await agent.call("close");
});

test("rows wait for the owner; one that was refused or left waiting is run again, and a yes for the task covers the rest", async () => {
  confirmSubmits();
  const { write, run, start, names } = batch("asked");
  write("Ada;a@x.org");
  const refused = run();
  const { id } = await nextRequest();
  await owner.deny(id);
  expect(await refused).toMatchObject({
    states: ["failed"],
    stderr: expect.stringContaining(`tabwarden approve ${id}`),
  });

  const child = start("--resume");
  const unanswered = await nextRequest([id]);
  await kill(child);

  write("Ada;a@x.org", "Bo;b@x.org", "Cy;c@x.org");
  const allowed = run("--resume");
  await owner.approve((await nextRequest([id, unanswered.id])).id, "task");
  expect(await allowed).toMatchObject({ status: 0, states: ["done", "done", "done"] });
  expect(names()).toEqual(["Ada", "Bo", "Cy"]);
});

test("a missing fact stops the file before its first row", async () => {
  const { write, run, form } = batch("facts", { button: "{{fact:button}}" });
  write("Ada;a@x.org");
  expect(await run()).toMatchObject({ status: 1, stderr: expect.stringContaining("tabwarden fact set button") });
  expect(site.received(new URL(form.url).pathname)).toEqual([]);
});

test("after the command is killed, rows under way are in doubt and the rest are run once", async () => {
  const held = holding("Bo", "Cy");
  const { write, run, start, names } = batch("killed", { answer: held.answer });
  write("Ada;a@x.org", "Bo;b@x.org", "Cy;c@x.org", "Di;d@x.org");
  const child = start();
  await held.reached();
  expect((await run("--resume")).stderr).toContain("another command is running this file");
  await kill(child);
  expect(await run("--resume")).toMatchObject({ status: 1, states: ["done", "in_doubt", "in_doubt", "done"] });
  expect(names()).toEqual(["Ada", "Bo", "Cy", "Di"]);
});

test("after the daemon is killed, the same holds", async () => {
  const held = holding("Ada", "Bo");
  const { write, run, names } = batch("crashed", { answer: held.answer });
  write("Ada;a@x.org", "Bo;b@x.org", "Cy;c@x.org");
  const running = run();
  await held.reached();
  process.kill((await world.status()).daemon.pid, "SIGKILL");
  expect(await running).toMatchObject({ status: 1, states: ["in_doubt", "in_doubt", "not_run"] });
  expect((await run("--resume")).states).toEqual(["in_doubt", "in_doubt", "done"]);
  expect(names()).toEqual(["Ada", "Bo", "Cy"]);
});

test("a gateway's timeout leaves a row in doubt, a repeated row is pointed out, and a password is not shown", async () => {
  const answer = (_, response) => response.writeHead(504).end("no answer");
  const fields = NAME_AND_EMAIL.replace("type=email", "type=password");
  const { write, run } = batch("gateway", { answer, fields });
  write("Ada;open-sesame", "Ada;open-sesame");
  const { states, json, stderr } = await run();
  expect(states).toEqual(["in_doubt", "in_doubt"]);
  expect(stderr).toContain("line 3 repeats an earlier row");
  expect(JSON.stringify(json) + readFileSync(json.results, "utf8")).not.toContain("open-sesame");
});

test("an agent cannot write to a file's journal", async () => {
  const id = "0".repeat(20);
  const row = { vars: {}, columns: [], journal: `${id}-${id}`, key: `${id}-1`, attempt: "", cells: [] };
  await agent.fails("policy", "run_row", { ...row, steps: [goto(site.page("Hello"))] });
});
