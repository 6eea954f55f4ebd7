import { existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { managedTest, useWorld } from "../support/world.ts";

const { agent, site, world } = useWorld();
const owner = ownerOf(world);

const FILE_INPUT = `<input type=file aria-label=File onchange="this.after('got ' + this.files[0].name)">`;
const ZONES = `<p draggable=true>Card</p>
  <p ondragover="event.preventDefault()" ondrop="event.preventDefault(); this.after('Dropped')">Zone</p>`;
const DIALOGS = `<button onclick="this.after('answer ' + confirm('Go on?'))">Ask</button><button onclick="alert('Hello')">Tell</button>`;

function put(path, text = "text") {
  mkdirSync(dirname(join(world.project, path)), { recursive: true });
  writeFileSync(join(world.project, path), text);
}

const asked = async (tool, input) => requestOf(await agent.call(tool, input));
const withdraw = (id) => agent.call("wait_for", { id, cancel: true });

async function approved(id, scope) {
  await owner.approve(id, scope);
  return outcome(agent, "wait_for", { id });
}

beforeAll(async () => {
  put("notes.txt");
  await owner.start();
});
// `127.0.0.1` is an ordinary site here, and `localhost` one under development.
beforeEach(() => owner.setPolicy("dev_hosts: [localhost]\n"));

managedTest("an upload is judged by the frame that receives it, and a yes for the task covers the next", async () => {
  const input = { target: "File", paths: ["notes.txt"], agent: "frames" };
  await agent.call("navigate", {
    url: site.page(`<iframe src="${site.crossPage(FILE_INPUT)}"></iframe>`),
    agent: "frames",
  });
  expect(await agent.call("file_upload", input)).toContain("got notes.txt");

  await agent.call("navigate", {
    url: site.crossPage(`<iframe src="${site.page(FILE_INPUT)}"></iframe>`),
    agent: "frames",
  });
  const id = await asked("file_upload", input);
  expect(await owner.requests()).toMatchObject([
    {
      kind: "upload",
      origin: site.url(""),
      scopes: ["once", "task"],
      details: [`${world.project}/notes.txt (4 bytes)`],
    },
  ]);
  await owner.approve(id, "task");
  expect(await outcome(agent, "wait_for", { id, agent: "frames" })).toContain("got notes.txt");
  expect(await agent.call("file_upload", input)).toContain("gave");
});

test("a file that is changed, or becomes a link, while the owner is asked is not handed over", async () => {
  await agent.open(FILE_INPUT);
  put("draft.txt");
  const input = { target: "File", paths: ["draft.txt"] };
  const edited = await asked("file_upload", input);
  put("draft.txt", "something else");
  expect(await approved(edited)).toMatch(/^denied: .*changed while the owner/);
  const linked = await asked("file_upload", input);
  writeFileSync(join(world.folder, "outside.txt"), "private");
  rmSync(join(world.project, "draft.txt"));
  symlinkSync(join(world.folder, "outside.txt"), join(world.project, "draft.txt"));
  expect(await approved(linked)).toMatch(/^policy: .*outside the project/);
  expect(await agent.value("document.querySelector('input').files.length")).toBe(0);
});

managedTest(
  "keys, credentials, history and policy files are never handed to a page, even under development",
  async () => {
    await agent.call("navigate", { url: site.crossPage(FILE_INPUT + ZONES) });
    const named = [
      ".env",
      "app/.ENV.local",
      "prod.env",
      "id_ed25519",
      "tls/server.pem",
      ".npmrc",
      "credentials.json.bak",
    ];
    const placed = [".git/config", ".aws/config", "sub/.tabwarden/policy.yaml", "sub/.aiwg/browser-allowlist.yaml"];
    for (const path of [...named, ...placed]) put(path);
    put("deploy.txt", `${"notes\n".repeat(999)}-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA\n`);
    put("account.json", '{"private_key": "-----BEGIN PRIVATE KEY-----\\nAAAA"}');
    symlinkSync(".env", join(world.project, "harmless.txt"));
    for (const path of [...named, ...placed, "deploy.txt", "account.json", "harmless.txt"])
      await agent.fails("policy", "file_upload", { target: "File", paths: [path] });
    await agent.fails("policy", "drop", { target: "Zone", paths: [".env"] });
    for (const path of ["id_ed25519.pub", "environment.md", ".tabwarden/downloads/report.csv"]) {
      put(path);
      expect(await agent.call("file_upload", { target: "File", paths: [path] })).toContain("gave");
    }
  },
);

test("a file for a public tool needs the owner's word each time, whatever else is allowed", async () => {
  const tool =
    "host: 127.0.0.1, operator: Acme, purpose: convert, input: a file, output: text, terms: none, side_effects: none";
  owner.setPolicy(`tools: { upload: allow }\npublic_tools: [{ ${tool} }]\n`);
  await agent.open(FILE_INPUT);
  const id = await asked("file_upload", { target: "File", paths: ["notes.txt"] });
  const [{ scopes, details }] = await owner.requests();
  expect(scopes).toEqual(["once"]);
  expect(details[0]).toMatch(/public tool, run by "Acme".*files are public/);
  expect(await approved(id)).toContain("got notes.txt");
});

test("a drag and a drop wait for the owner", async () => {
  await agent.open(ZONES);
  await withdraw(await asked("drop", { target: "Zone", data: { "text/plain": "words" } }));
  expect(await agent.call("snapshot")).not.toContain("Dropped");
  expect(await approved(await asked("drag", { startTarget: "Card", endTarget: "Zone" }))).toContain("Dropped");
});

test("accepting a dialog asks; dismissing it withdraws the question, and an alert asks nothing", async () => {
  await agent.open(DIALOGS);
  await agent.call("click", { target: "Tell" });
  expect(await agent.call("handle_dialog", { accept: true })).toContain("accepted the alert");
  await agent.call("click", { target: "Ask" });
  const id = await asked("handle_dialog", { accept: true });
  expect(await agent.call("handle_dialog", { accept: false })).toContain("answer false");
  expect(await outcome(agent, "wait_for", { id })).toMatch(/^not_found: the dialog closed/);
  await agent.call("click", { target: "Ask" });
  expect(await approved(await asked("handle_dialog", { accept: true }))).toContain("answer true");
});

test("deny refuses even under development, allow asks nothing, and a dropped file counts as an upload", async () => {
  await agent.open(FILE_INPUT + ZONES + DIALOGS);
  owner.setPolicy("tools: { upload: deny, drag: deny, dialog_accept: deny }\n");
  await agent.fails("policy", "file_upload", { target: "File", paths: ["notes.txt"] });
  await agent.fails("policy", "drag", { startTarget: "Card", endTarget: "Zone" });
  await agent.call("click", { target: "Ask" });
  await agent.fails("policy", "handle_dialog", { accept: true });
  owner.setPolicy("dev_hosts: []\ntools: { upload: deny, drag: allow, dialog_accept: allow }\n");
  expect(await agent.call("handle_dialog", { accept: true })).toContain("answer true");
  expect(await agent.fails("policy", "drop", { target: "Zone", paths: ["notes.txt"] })).toContain("tools.upload");
  expect(await agent.call("drag", { startTarget: "Card", endTarget: "Zone" })).toContain("Dropped");
});

test("a saved file is the owner's once they edit it, and a link does not open a folder of settings", async () => {
  await agent.open("<h1>Saved</h1>");
  await agent.call("snapshot", { filename: "page.txt" });
  const { atime, mtime } = statSync(join(world.project, "page.txt"));
  put("page.txt", "mine");
  utimesSync(join(world.project, "page.txt"), atime, mtime);
  await agent.fails("policy", "snapshot", { filename: "page.txt" });
  mkdirSync(join(world.project, "settings"));
  symlinkSync("settings", join(world.project, ".aiwg"));
  await agent.fails("policy", "snapshot", { filename: ".aiwg/browser-allowlist.yaml" });
  rmSync(join(world.project, ".aiwg"));
});

test("a download neither replaces a file nor follows a link in its folder", async () => {
  const folder = join(world.project, ".tabwarden", "downloads");
  put(".tabwarden/downloads/data.csv", "mine");
  symlinkSync(join(world.folder, "escaped.csv"), join(folder, "data-2.csv"));
  site.route("/data", (_, response) =>
    response.writeHead(200, { "content-disposition": "attachment; filename=data.csv" }).end("theirs"),
  );
  await agent.open("<a href=/data>Get</a>");
  await agent.call("click", { target: "Get" });
  await expect.poll(() => readFileSync(join(folder, "data-3.csv"), "utf8")).toBe("theirs");
  expect(readFileSync(join(folder, "data.csv"), "utf8")).toBe("mine");
  expect(existsSync(join(world.folder, "escaped.csv"))).toBe(false);
});
