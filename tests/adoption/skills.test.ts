// Every example in the skills is run as it is written, against a stand-in for the site that they speak of.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { createWorld, ROOT } from "../support/world.ts";
import { SKILLS } from "./support.ts";

const { tools } = JSON.parse(readFileSync(join(ROOT, "dist/manifest.json"), "utf8"));
const form = (action, fields, button) =>
  `<form method=post action=${action}>${fields}<button>${button}</button></form>`;
const field = (label, attributes = "") => `<label>${label} <input name="${label}" ${attributes}></label>`;
const PAGES = {
  "/": `<form action=/found>${field("Search")}</form><p>A lamp for every desk`,
  "/found": "<a href=/lamp>Brass desk lamp</a><script>fetch('/terms')</script>",
  "/lamp": "<h1>Brass desk lamp</h1>",
  "/terms": "<p>We take returns within 30 days",
  "/join": form(
    "/joined",
    field("Full name") +
      field("Email") +
      field("Password", "type=password") +
      field("I accept the terms", "type=checkbox"),
    "Create account",
  ),
  "/joined": "<p>Check your inbox",
  "/sell": form(
    "/sold",
    `${field("Title") + field("Price") + field("Photos", "type=file")}<label>Category <select><option>Other<option>Lighting</select></label>`,
    "Publish",
  ),
  "/sold": "<p>Your listing is live",
};
const world = {};
const owner = ownerOf(world);

beforeAll(async () => {
  Object.assign(world, await createWorld());
  for (const [path, html] of Object.entries(PAGES)) world.site.page(html, path);
  mkdirSync(join(world.project, "photos"));
  writeFileSync(join(world.project, "photos/lamp.jpg"), "a picture");
  writeFileSync(join(world.project, "items.csv"), "title,price\nPine shelf,12\n");
  await owner.start();
  await owner.run(["secret", "set", "shop", "--domain", "127.0.0.1"], { input: "a long password" });
});
afterAll(() => world.destroy());

function examplesIn(skill) {
  const text = readFileSync(skill, "utf8").replace(
    /https:\/\/shop\.example|http:\/\/localhost:3000/g,
    world.site.url(""),
  );
  const blocks = [...text.matchAll(/```\w*\n([\s\S]*?)```/g)].map(([, block]) => block);
  return blocks.flatMap((block) => block.trim().split(/\n\s*(?=browser_|tabwarden )/));
}

/** The daemon repairs near misses, which a skill should not teach. */
function expectExact(schema, value) {
  if (schema.enum) expect(schema.enum).toContain(value);
  if (schema.items && Array.isArray(value)) for (const item of value) expectExact(schema.items, item);
  if (!schema.properties) return;
  expect(Object.keys(schema.properties)).toEqual(expect.arrayContaining(Object.keys(value)));
  for (const [key, inner] of Object.entries(value)) expectExact(schema.properties[key], inner);
}

async function runCall(agent, example, state) {
  const [, tool, json] = /^browser_(\w+) (\{[\s\S]*\})$/.exec(example);
  const input = JSON.parse(json);
  expectExact(tools.find(({ name }) => name === `browser_${tool}`).inputSchema, input);
  // The ids in a skill stand for those of a real session.
  if (input.tab) input.tab = state.tab;
  if (input.id) {
    input.id = /^pending (r\d+)/.exec(await agent.call("ask_owner", { reason: "Choose" }))[1];
    if (!input.cancel) await owner.approve(input.id);
  }
  const text = await agent.call(tool, input);
  state.tab = /^t\d+/.exec(text)?.[0] ?? state.tab;
  const pending = /^pending (r\d+)/.exec(text)?.[1];
  expect(pending !== undefined, text).toBe(tool === "ask_owner");
  if (pending) await agent.call("wait_for", { id: pending, cancel: true });
}

test("every example works", async () => {
  const agent = await world.connect();
  await agent.call("memory", { action: "set", name: "name", value: "Ada Lovelace" });
  await agent.call("memory", { action: "set", name: "email", value: "ada@mail.example" });
  for (const skill of SKILLS) {
    const [examples, state] = [examplesIn(skill), {}];
    expect(examples.length, basename(dirname(skill))).toBeGreaterThan(3);
    for (const example of examples) {
      if (example.startsWith("browser_")) await runCall(agent, example, state);
      else {
        const [, ...args] = example.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ""));
        expect(await world.cli(args), example).toMatchObject({ status: 0 });
      }
    }
    await agent.call("close");
  }
  expect(world.site.received("/joined").map(({ body }) => body)).toEqual([
    "Full+name=Ada+Lovelace&Email=ada%40mail.example&Password=a+long+password&I+accept+the+terms=on",
  ]);
  const listed = world.site.received("/sold").map(({ body }) => new URLSearchParams(body).get("Title"));
  expect(listed).toEqual(["Brass desk lamp", "Oak stool", "Pine shelf"]);
});

test("the commands that the skills mention exist, with their options", async () => {
  const mentioned = new Set(
    SKILLS.flatMap((skill) => readFileSync(skill, "utf8").match(/(?<=`tabwarden )[^`]+/g) ?? []),
  );
  expect(mentioned).toContain("approve r7");
  await Promise.all(
    [...mentioned].map(async (line) => {
      const words = line.split(" ");
      const { stdout } = await world.cli([...words, "--help"]);
      const name = /^Usage: tabwarden ([a-z -]+) \[options\](?! \[command\])/.exec(stdout)?.[1];
      expect(`${line} `.startsWith(`${name} `), line).toBe(true);
      for (const option of words.filter((word) => word.startsWith("--"))) expect(stdout).toContain(`${option} `);
    }),
  );
});
