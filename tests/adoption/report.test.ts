import { hostname } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { useFolders } from "../setup/support.ts";
import { ROOT } from "../support/world.ts";
import { userIn } from "./support.ts";

const folder = useFolders();
const KEY = "Zx9pQ2-owners-key";
const PLANTED = [
  ...["quillon", "grid.corp", "tok_81f3", "proxypass", "open window", "12 high street", "order/77", "10.1.2.3"],
  ...["fd00:1::7", "4111", "ada@", "eyJhbGci", "Mühlbach", "private.page", "my tax", "hunter2", KEY, hostname()],
];
const LOG = `2026-01-02T03:04:05.678Z tabwarden 0.2.0 started as process 41
TypeError: Cannot read properties of undefined at https://quillon.example/order/77?k=tok_81f3
    at async Allocator.pass (${ROOT}dist/daemon.cjs:120:4567)
    at eval (https://quillon.example/app.js:1:2)
Error: typed open window and 12 High Street for ada@mail.example, card 4111 1111 1111 1111, Mühlbach, hunter2
Error: connect ECONNREFUSED 10.1.2.3:443, fd00:1::7, private.page/order/77, Bearer eyJhbGciOiJIUzI1NiJ9.e30.c2ln ${KEY}
Error: the profile web went away
Error: ENOENT: no such file, open '/srv/my tax/return.pdf' on ${hostname()}
`;

function plantedUser() {
  const user = userIn(join(folder(), "quillon smith"));
  const secrets = [{ name: "shop", kind: "text", domains: ["quillon.example"], value: "open window" }];
  user.write(".tabwarden/secrets.json", JSON.stringify({ version: 1, secrets }));
  user.write(".tabwarden/facts.json", JSON.stringify({ version: 1, facts: [{ name: "st", value: "12 High Street" }] }));
  user.write(".tabwarden/daemon.log", LOG);
  const env = {
    USER: "quillon",
    TABWARDEN_OWNER_KEY: KEY,
    TABWARDEN_KEYCHAIN: "off",
    DISPLAY: "",
    WAYLAND_DISPLAY: "",
  };
  const { TABWARDEN_BROWSER } = process.env;
  return { ...user, doctor: (...args) => user.cli(["doctor", ...args], { env: { ...env, TABWARDEN_BROWSER } }) };
}

function expectNothingPlanted(report, user) {
  expect([...PLANTED, user.home, ROOT].filter((value) => report.toLowerCase().includes(value.toLowerCase()))).toEqual(
    [],
  );
}

describe.concurrent("doctor --report", () => {
  test("tells versions, checks, settings and errors, and nothing private", async () => {
    const user = plantedUser();
    user.write(
      ".tabwarden/config.yaml",
      `retries: 7\nbrowser: {executable: "${user.home}/chrome", args: ["--proxy-server=http://me:proxypass@grid.corp:3128"]}
profiles:
  quillon: {cdp: "wss://grid.corp/?token=tok_81f3"}
  grid: {webdriver: "http://127.0.0.1:1", headers: {X-Quillon: a}, capabilities: {hosts: {grid.corp: true}}}`,
    );
    user.write(".tabwarden/policy.yaml", "mode: allow-list\nallow: [quillon.example]\ndeny: [private.page]");
    user.write("project/.tabwarden/policy.yaml", "allow: [grid.corp, private.page/order/77]");
    user.write(".tabwarden/profiles/web/Local State", "{}");
    const { stdout } = await user.doctor("--report");
    expect(stdout).toContain("the profile ••• went away");
    expectNothingPlanted(stdout, user);
    const told = [
      `node: ${process.version}`,
      "retries: 7",
      "--proxy-server=•••",
      "mode: allow-list",
      "entries: 2",
      "fail  browser",
    ];
    told.push(
      "<home>/config.yaml",
      "2026-01-02T03:04:05.678Z tabwarden 0.2.0",
      "(daemon.cjs:120:4567)",
      "ECONNREFUSED",
    );
    for (const text of told) expect(stdout).toContain(text);
  });

  test("is written when the settings are broken, as JSON too, and replaces no file", async () => {
    const user = plantedUser();
    user.write(".tabwarden/config.yaml", "retries: 1\nbrowser: {args: [grid.corp]}");
    user.write(".tabwarden/policy.yaml", 'allow: ["ftp://me:proxypass@private.page:x"]');
    expect(await user.doctor("--report", "bug.json", "--json")).toMatchObject({ status: 1, stdout: "" });
    const report = user.read("project/bug.json");
    expectNothingPlanted(report, user);
    expect(JSON.parse(report).checks).toContainEqual({
      name: "config",
      status: "fail",
      detail: expect.stringContaining("<home>/config.yaml:2:"),
    });
    expect((await user.doctor("--report", "bug.json")).stderr).toContain("exists already");
    expect(user.read("project/bug.json")).toBe(report);
  });
});
