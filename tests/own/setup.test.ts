import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { splitFrames } from "../../src/browser/own/frames.ts";
import { EXTENSION_ID, HOST_NAME, RELAY_PROTOCOL } from "../../src/core/extension.ts";
import { ownWorld } from "../support/scenes.ts";

/** A user with no browser on their PATH, whose home needs quoting. */
async function newUser() {
  // Doctor's check of the managed browser then fails at once, and starts none.
  const world = await ownWorld({ homeName: "it's $a `home`", env: { PATH: "", TABWARDEN_BROWSER: "none" } });
  Object.assign(world.env, {
    HOME: world.folder,
    XDG_CONFIG_HOME: join(world.folder, "config"),
    CHROME_CONFIG_HOME: "",
  });
  return Object.assign(world, {
    setup: (...args) => world.cli(["setup", "extension", ...args]),
    hasRun(browser) {
      mkdirSync(join(world.folder, "config", browser), { recursive: true });
      writeFileSync(join(world.folder, "config", browser, "Local State"), "{}");
      return join(world.folder, "config", browser, "NativeMessagingHosts", `${HOST_NAME}.json`);
    },
    async chain() {
      const { checks } = JSON.parse((await world.cli(["doctor", "--json"])).stdout);
      const from = checks.findIndex(({ name }) => name === "extension");
      return checks.slice(from).map(({ name, status, detail }) => `${status} ${name}: ${detail}`);
    },
  });
}

const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));
const edit = (path, change) => writeFileSync(path, change(readFileSync(path, "utf8")));

test("without a browser or a usable folder, nothing is set up, and doctor has no complaint", async () => {
  const user = await newUser();
  expect(await user.setup()).toMatchObject({ status: 1, stderr: expect.stringMatching(/no Chrome.*--user-data-dir/) });
  expect(existsSync(user.home)).toBe(false);
  writeFileSync(join(user.folder, "file"), "");
  expect(await user.setup("--user-data-dir", "~/file")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/was not installed.*ENOTDIR.*folder you can write to/),
  });
  expect((await user.setup("--user-data-dir", "")).status).toBe(2);
  expect(await user.chain()).toEqual(like(/^ok extension: not set up/));
});

test("setup serves each browser found, doctor names each broken link, and setup mends them", async () => {
  const user = await newUser();
  const [chrome, edge] = ["google-chrome", "microsoft-edge"].map(user.hasRun);
  const extensionDir = join(user.home, "extension");
  const { stdout } = await user.setup();
  expect(stdout).toMatch(/host for Chrome.*\n.*host for Edge[\s\S]*One step is left[\s\S]*Load unpacked/);
  expect(stdout).toContain(extensionDir);
  expect(JSON.parse(readFileSync(edge, "utf8"))).toMatchObject({
    path: join(user.home, "host.sh"),
    allowed_origins: [`chrome-extension://${EXTENSION_ID}/`],
  });
  const token = readFileSync(join(user.home, "relay.json"), "utf8");

  edit(join(extensionDir, "manifest.json"), (text) => text.replace(/("version_name": ")[^"]*/, "$10.0.0-old"));
  rmSync(edge);
  for (const file of ["host.sh", "extension.json"])
    edit(join(user.home, file), (text) => text.replace(process.execPath, "/gone/node"));
  expect(await user.chain()).toEqual(
    like(
      /^warn extension: .*is version 0\.0\.0-old.*setup extension, then reload/,
      /^warn manifest: .*microsoft-edge.* is missing\. Run: tabwarden setup extension$/,
      /^fail host: .*its Node, \/gone\/node, is gone\. Run: tabwarden setup extension$/,
      /^ok relay: not checked while no daemon runs/,
    ),
  );

  rmSync(extensionDir, { recursive: true });
  rmSync(join(user.home, "host.sh"));
  const elsewhere = { env: { ...user.env, TABWARDEN_HOME: join(user.folder, "other") } };
  expect((await user.cli(["setup", "extension"], elsewhere)).stderr).toContain("Chrome now serves this one");
  expect((await user.chain()).slice(0, 3)).toEqual(
    like(
      /^fail extension: .*is missing/,
      /^fail manifest: .*not this home's host/,
      /^fail host: .*host\.sh is missing/,
    ),
  );

  expect(JSON.parse((await user.setup("--json")).stdout)).toMatchObject({ extensionDir, hostManifest: chrome });
  edit(join(extensionDir, "worker.js"), () => "");
  expect((await user.setup("--user-data-dir", "~/my data")).stdout).toContain("press its Reload button");
  expect(readFileSync(join(user.home, "relay.json"), "utf8")).toBe(token);
  expect(await user.chain()).toEqual(
    like(/^ok extension/, /^ok manifest: .*my data, Chrome, Edge$/, /^ok host/, /^ok relay/),
  );
});

test("doctor tells an extension that is not connected from one of another version or protocol", async () => {
  const user = await newUser();
  await user.setup("--user-data-dir", "~/data");
  await user.cli(["pause"]);
  expect((await user.chain()).at(-1)).toMatch(/^warn relay: the extension is not connected.*chrome:\/\/extensions/);

  const { token } = JSON.parse(readFileSync(join(user.home, "relay.json"), "utf8"));
  for (const [protocol, finding] of [
    [RELAY_PROTOCOL + 1, /^fail relay: .*is version 0\.0\.0.*another protocol.*then reload/],
    [RELAY_PROTOCOL, /^warn relay: .*is version 0\.0\.0.*--user-data-dir ".*data", then reload/],
  ]) {
    const socket = connect(join(user.home, "daemon.sock"));
    socket.write(`${JSON.stringify({ id: 1, method: "relay", params: { token } })}\n`);
    const greet = (json) => {
      const { id, call } = JSON.parse(json);
      if (call !== "relay.hello") return;
      const body = Buffer.from(JSON.stringify({ id, result: { protocol, version: "0.0.0", product: "Chrome/1" } }));
      socket.write(Buffer.concat([Buffer.from(Uint32Array.of(body.length).buffer), body]));
    };
    await once(socket.on("data", splitFrames(greet)), "data");
    expect((await user.chain()).at(-1)).toMatch(finding);
    await once(socket.end(), "close");
  }
});
