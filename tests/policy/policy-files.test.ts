import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Policies } from "../../src/owner/policies.ts";
import { Home } from "../../src/store/home.ts";
import { findProject } from "../../src/store/project.ts";
import { ANY_TEST_HOST, hostsOf } from "../support/hosts.ts";
import { ownerOf } from "../support/owner.ts";
import { ownWorld } from "../support/scenes.ts";

const OWN = ".tabwarden/policy.yaml";
const AIWG = ".aiwg/browser-allowlist.yaml";

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** A home and a project, read as the daemon reads them. */
function folders() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tw-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const home = new Home(join(folder, "home"));
  const project = join(folder, "project");
  let policies = new Policies(home);
  const rules = () => policies.of(project, "default");
  return {
    folder,
    home,
    project,
    rules,
    inHome: (text) => write(home.file("policy.yaml"), text),
    inProject: (text, name = OWN) => write(join(project, name), text),
    verdicts: (...hosts) => hosts.map((host) => rules().judge(`https://${host}.test/x`).verdict).join(" "),
    report: () => policies.report(project),
    trust() {
      policies.report(project);
      policies.trust(project);
    },
    restart() {
      policies = new Policies(home);
    },
  };
}

describe("the home's file", () => {
  test.each([
    ["clean", "allow: [a.test]\ndeny: [b.test]\n"],
    ["with a byte-order mark and CRLF", "\ufeffallow:\r\n  - a.test\r\ndeny:\r\n  - b.test\r\n"],
    ["in UTF-16", Buffer.from("\ufeffallow: [a.test]\ndeny: [b.test]", "utf16le")],
    ["in upper case", "MODE: Allow-List\nAllow: [A.TEST]\nDENY: [B.Test.]\n"],
    ["with no-break spaces", "allow:\u00a0[a.test]\ndeny:\n\u00a0\u00a0-\u00a0b.test\n"],
    ["with whole addresses", "allow: [https://a.test/]\ndeny: ['https://b.test/']\n"],
    ["with one string for a list", "allow: a.test, d.test\ndeny: b.test\n"],
    ["with empty keys and entries", "version: 1\nallow:\n  - a.test\n  -\ndeny: b.test\ntools:\nconfirm:\n"],
  ])("%s gives the same rules", (_, text) => {
    const { inHome, verdicts, rules } = folders();
    inHome(text);
    expect(verdicts("a", "b", "c")).toBe("allow deny ask");
    expect([...rules().confirm]).toEqual(["pay", "delete", "publish", "send"]);
  });

  test.each([
    ["allow:\n  - a.test\n  - *.example.com\n", ':3: *.example.com needs quotes around it: "*.example.com"'],
    ["deny: [b.test, *.example.com]\n", ':1: *.example.com needs quotes around it: "*.example.com"'],
    ["allow:\n  - *\n", ':2: * needs quotes around it: "*"'],
    ["mode: block-list\nalow: [c.test]\n", ":2: alow is not a known key; did you mean allow?"],
    ["\nmode: allowlist\n", ":2: mode must be one of allow-list, block-list; did you mean allow-list?"],
    ["tools:\n  scripts: allow\n", ":2: tools.scripts is not a known key; did you mean tools.script?"],
    ["deny:\n  -b.test\n", "a space follows the dash"],
    ["confirm: [pay, delte]\n", "did you mean delete?"],
    [
      "public_tools:\n  - host: c.test\n    operater: x\n",
      ":3: public_tools.0.operater is not a known key; did you mean",
    ],
    ["\ndeny: .example.com\n", ':2: deny.0 ".example.com" is not a pattern; did you mean "*.example.com"?'],
    ["deny: [b.test]\nDeny: []\n", ":2: "],
  ])("broken as %j names the line and the mend, and opens nothing", (text, message) => {
    const { inHome, verdicts, report, restart } = folders();
    inHome("allow: [a.test]\ndeny: [b.test]\n");
    expect(verdicts("a")).toBe("allow");
    inHome(text);
    expect(report().problems.join()).toContain(message);
    expect(verdicts("a", "b", "c")).toBe("allow deny ask");
    restart();
    expect(verdicts("a", "b", "c")).toBe("deny deny deny");
  });
});

describe.each([OWN, AIWG])("a project's %s", (name) => {
  test("tightens at once, and loosens only once trusted", () => {
    const { inHome, inProject, verdicts, rules, report, trust } = folders();
    inHome("allow: [a.test, b.test]\ndeny: [d.test]\n");
    inProject("allow: [a.test, c.test, d.test]\nconfirm: [submit]\ntools: {script: allow, drag: deny}\n", name);
    expect(verdicts("a", "b", "c", "d")).toBe("allow ask ask deny");
    expect([rules().tools.script, rules().tools.drag, rules().confirm.size]).toEqual(["ask", "deny", 5]);
    expect(report().untrusted).toEqual(
      expect.arrayContaining(['allow: adds "c.test"', 'confirm: drops "pay"', "tools.script: allow, in place of ask"]),
    );
    trust();
    expect(verdicts("a", "b", "c", "d")).toBe("allow ask allow deny");
    expect([rules().tools.script, ...rules().confirm, ...report().untrusted]).toEqual(["allow", "submit"]);
  });

  test("cannot be loosened, broken or deleted without the owner, across restarts too", () => {
    const { home, project, inProject, verdicts, trust, restart } = folders();
    inProject("allow: [a.test]\ndeny: [b.test]\n", name);
    expect(verdicts("a", "b", "c")).toBe("allow deny ask");
    for (const text of ["allow: [a.test, b.test, c.test]", "mode: block-list", "allow: [", ""]) {
      inProject(text, name);
      restart();
      expect(verdicts("a", "b", "c")).toBe("allow deny ask");
    }
    rmSync(dirname(join(project, name)), { recursive: true });
    mkdirSync(join(project, "src"));
    restart();
    expect(findProject(join(project, "src"), undefined, home).root).toBe(project);
    expect(verdicts("a", "b", "c")).toBe("allow deny ask");
    trust();
    restart();
    expect(verdicts("a", "b", "c")).toBe("allow allow allow");
  });

  test("allows nothing, and cannot be trusted, if it was never whole", () => {
    const { inProject, verdicts, trust } = folders();
    inProject("deny: [*.b.test]", name);
    expect(verdicts("a")).toBe("deny");
    expect(trust).toThrow("needs quotes");
  });
});

test("an AIWG allow-list works as it is, and its other keys only warn", () => {
  const { inProject, verdicts, report } = folders();
  const keys = `version: "1.0"\nnotes: {a: b}\nmode: allow-list\nallow:\n  - https://a.test\n  - http://localhost:*\n  - about:blank\n`;
  inProject(
    `# Browser allow-list\n${keys}deny:\n  - "*://b.test/*"\n  - file://*\nsensitive_patterns:\n  - "*.bank*"\n`,
    AIWG,
  );
  expect(verdicts("a", "b", "c")).toBe("allow deny ask");
  expect(report()).toEqual({
    problems: [],
    warnings: [expect.stringContaining(":3: notes is not a known key")],
    untrusted: [],
  });
});

test("trust lets agents use the files of a --project that is away from their working directory", () => {
  const { folder, home, project, trust } = folders();
  const elsewhere = join(folder, "elsewhere");
  for (const path of [project, join(elsewhere, ".git")]) mkdirSync(path, { recursive: true });
  expect(findProject(elsewhere, project, home).noFiles).toContain("tabwarden trust");
  trust();
  expect(findProject(elsewhere, project, home).noFiles).toBeUndefined();
});

test("the agent, policy check and trust all go by the files as they stand", async () => {
  const world = await ownWorld({ config: `${ANY_TEST_HOST}unattended: true\n` });
  const owner = ownerOf(world);
  const hosts = hostsOf(world.site);
  const [listed, other] = [hosts.page("a.test"), hosts.page("b.test")];
  owner.setPolicy("allow: [a.test]");
  await owner.start();
  const agent = await world.connect();

  write(join(world.project, OWN), "allow: [a.test, b.test]");
  expect(await owner.json("policy", "check", other.url)).toMatchObject({ verdict: "ask", rule: "mode: allow-list" });
  const refusal = await agent.fails("denied", "navigate", { url: hosts.redirect("a.test", other.url).url });
  expect(refusal).toMatch(/to allow in policy\.yaml.*tabwarden trust/s);
  expect((await world.cli(["trust"])).status).toBe(1);
  expect(await owner.run(["trust"])).toContain('allow: adds "b.test"');
  await agent.call("navigate", { url: other.url });

  owner.setPolicy("allow: [a.test]\ndenny: [b.test]");
  const message = "policy.yaml:2: denny is not a known key; did you mean deny?";
  expect(await agent.call("navigate", { url: listed.url })).toContain(message);
  expect(await world.cli(["policy", "check", listed.url])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(message),
  });
});
