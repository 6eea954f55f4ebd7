import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { BIN, useWorld } from "../support/world.ts";

const { world, agent } = useWorld();
const megabytes = (count) => "x".repeat(count * 2 ** 20);

function fill(folder, extension) {
  mkdirSync(folder, { recursive: true });
  for (let number = readdirSync(folder).length; number < 500; number++)
    writeFileSync(join(folder, `n${number}${extension}`), "");
}

test("a call over 16 MB is refused, and the next is answered", async () => {
  expect(await agent.fails("bad_input", "type", { text: megabytes(16) })).toContain("over 16 MB");
  expect(await agent.call("memory", { action: "list" })).toContain("facts");
});

test("a message too long to read is refused under its own id, at whichever end that is", async () => {
  const server = spawn(process.execPath, [BIN, "mcp"], { cwd: world.project, env: world.env });
  onTestFinished(() => void server.kill());
  const params = { id: 1, text: megabytes(32), last: { id: 2 } };
  for (const message of [
    { jsonrpc: "2.0", id: "first", method: "tools/call", params },
    { method: "tools/call", params, id: 7, jsonrpc: "2.0" },
  ])
    server.stdin.write(`${JSON.stringify(message)}\n`);
  server.stdin.write('{"jsonrpc":"2.0","id":8,"method":"ping"}\n');
  const answers = [];
  for await (const line of createInterface(server.stdout)) if (answers.push(JSON.parse(line)) === 3) break;
  const error = { code: -32600, message: expect.stringContaining("over 16 MB") };
  expect(answers).toMatchObject([
    { id: "first", error },
    { id: 7, error },
    { id: 8, result: {} },
  ]);
});

test("too many steps are refused with both numbers", async () => {
  const text = await agent.fails("bad_input", "run", { steps: Array(201).fill({ do: "read" }) });
  expect(text).toContain("steps has 201 items, and one call takes at most 200");
});

test("a huge address is stored short", async () => {
  const urls = [`https://a.example/${"a/".repeat(50_000)}`, `https://${"a.".repeat(5000)}example/`];
  await agent.call("task", { action: "returned", urls });
  const [project] = readdirSync(join(world.home, "projects"));
  const stored = readFileSync(join(world.home, "projects", project, "urls.jsonl"), "utf8");
  expect(stored).toContain("https://a.example/a/a/");
  expect(stored.length).toBeLessThan(2500);
});

test("a playbook too large to read again is not saved, and its run still counts as done", async () => {
  await agent.open("<p>here</p>");
  const steps = [{ do: "wait", value: `here${" ".repeat(1_000_000)}` }];
  expect(await agent.call("run", { steps, save_as: "big" })).toMatch(/ran 1 step\n.*not saved: it would be over 1 MB/);
  expect(existsSync(join(world.home, "playbooks", "big.yaml"))).toBe(false);
});

test("a 501st playbook or saved run is refused, and one that exists can still be replaced", async () => {
  fill(join(world.home, "playbooks"), ".yaml");
  const refusal = await agent.fails("bad_input", "run", { steps: [{ do: "read" }], save_as: "more" });
  expect(refusal).toContain("500 playbooks already");

  await agent.call("task", { action: "save", name: "first" });
  const saved = join(world.home, "runs", "saved");
  const first = readdirSync(saved, { recursive: true }).find((path) => path.endsWith("first.json"));
  fill(join(saved, dirname(first)), ".json");
  expect(await agent.fails("bad_input", "task", { action: "save", name: "more" })).toContain("500 saved runs already");
  await agent.call("task", { action: "save", name: "first" });
});
