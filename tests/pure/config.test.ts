import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { parseDuration } from "../../src/core/duration.ts";
import { readConfig } from "../../src/store/config.ts";
import { Home } from "../../src/store/home.ts";
import { holds } from "../support/property.ts";

const home = new Home(mkdtempSync(join(tmpdir(), "tw-")));
afterAll(() => rmSync(home.path, { recursive: true }));

function read(content) {
  writeFileSync(home.file("config.yaml"), content);
  return readConfig(home);
}

test("a duration is its amount times its unit, and never a bare number or more than a timer holds", () => {
  const units = Object.entries({ ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 });
  holds(fc.nat(2000), fc.constantFrom(...units), (amount, [unit, ms]) => {
    expect(parseDuration(`${amount}${unit}`)).toBe(amount * ms <= 24 * 86_400_000 ? amount * ms : undefined);
    expect([`${amount}`, `-${amount}${unit}`].map(parseDuration)).toEqual([undefined, undefined]);
  });
});

test.each([
  ["# mine\nwait_budgt: 5s", /config\.yaml:2: wait_budgt .*did you mean wait_budget\?/],
  ["browser:\n  tabs:\n    max_totl: 3", /:3: browser\.tabs\.max_totl .*browser\.tabs\.max_total\?/],
  ["headless: true", /:1: headless .*did you mean browser\.headless\?/],
  ["retries: 1\nwait_budgt:", /:2: wait_budgt .*did you mean wait_budget\?/],
  ["browser:\n  headless: xvbf", /:2: browser\.headless .*did you mean xvfb\?/],
  ["browser:\n  headless: yes", /:2: browser\.headless .*did you mean true\?/],
  ["task_grace: 60", /:1: task_grace .*did you mean 60s\?/],
  ["task_grace: 1.5", /:1: task_grace .*did you mean 1\.5s\?/],
  ["unattended: perhaps", /:1: unattended must be true or false/],
  ["profiles:\n  cloud: {cpd: x}", /:2: profiles\.cloud\.cpd .*did you mean profiles\.cloud\.cdp\?/],
  ["profiles:\n  cloud:\n    cdp: host:9222", /:3: profiles\.cloud\.cdp must be an address that starts with wss:/],
  ["profiles:\n  grid: {webdriver: 'ws://a'}", /:2: profiles\.grid\.webdriver must be an address/],
  ["profiles:\n  cloud: {}", /:2: profiles\.cloud needs cdp/],
  ["profiles:\n  a:\n    cdp: ws://a\n    webdriver: http://a", /:4: profiles\.a\.webdriver cannot stand beside cdp/],
  ["profiles:\n  Own: {cdp: 'ws://a'}", /:2: profiles\.Own is the name of the owner's/],
  [
    "profiles:\n  cloud: {cdp:wss://a/?token=hidden}",
    /:2: profiles\.cloud\.cdp:wss:\/\/… is not a known key(?!.*hidden)/,
  ],
  ["retries: 1\nretries: 2", /:2: .*unique/],
  ["retries: 1\ntask_grace: *long", /config\.yaml:2: /],
  ["browser:\n  args:\n    - --lang=en\n    - --remote-debugging-port=0", /:4: browser\.args\.1 .*debugging port/],
  ["browser: {args: [-remote-debugging-address=localhost]}", /debugging port or address/],
  ["browser: {args: [--no-sandbox]}", /sandbox/],
  ["browser: {args: [--user-data-dir=x]}", /--profile/],
])("the error for %j names the place and the mend", (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test("a file reads the same however an editor saved it", () => {
  const text = "browser:\n  headless: true\n  args:\n  # - --lang=en\nwait_budget: 5s\n";
  const clean = read(text);
  expect(clean).toMatchObject({ browser: { headless: true, args: [] }, wait_budget: 5000 });
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  for (const saved of [windows, Buffer.from(windows, "utf16le")]) expect(read(saved)).toEqual(clean);
});
