import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { useWorld } from "../support/world.ts";
import { lostText, outline, parseOurs, parseTheirs } from "./compare.ts";
import { PYTHON_DOCS, servePages } from "./pages.ts";
import { usePlaywright } from "./playwright.ts";

const { agent, site, world } = useWorld();
const oracle = usePlaywright();
const VIEWPORT = { width: 1280, height: 800 };
let saved = 0;

beforeAll(async () => {
  servePages(site);
  await agent.open("");
  await agent.call("resize", VIEWPORT);
  await oracle.page.setViewportSize(VIEWPORT);
});

/** `ready` is an expression that holds once the page has built itself. */
async function expectAgreement(path, { atLeast, ready = "true" }) {
  const { page } = oracle;
  await Promise.all([agent.call("navigate", { url: site.url(path) }), page.goto(site.url(path))]);
  await page.waitForFunction(ready, null, { timeout: 15_000 });
  await expect.poll(() => agent.value(`document.readyState === "complete" && Boolean(${ready})`)).toBe(true);
  const filename = `snapshot-${++saved}.txt`;
  const [reference] = await Promise.all([page.locator("body").ariaSnapshot(), agent.call("snapshot", { filename })]);
  const summaries = await page.locator("summary:not([role])").allTextContents();
  const ours = parseOurs(readFileSync(join(world.project, filename), "utf8"));
  const theirs = parseTheirs(reference);
  expect(outline(ours, summaries).join("\n")).toBe(outline(theirs).join("\n"));
  expect(lostText(ours, theirs)).toEqual([]);
  expect(outline(ours).length).toBeGreaterThanOrEqual(atLeast);
}

test.each([
  ["index.html", 50],
  ["search.html", 20],
  ["py-modindex.html", 1000],
  ["tutorial/introduction.html", 200],
  ["library/functions.html", 1000],
  ["library/struct.html", 400],
  ["library/pathlib.html", 500],
  ["reference/lexical_analysis.html", 400],
])("Python's %s has Playwright's roles, names, states and text", async (path, atLeast) => {
  expect(existsSync(PYTHON_DOCS), "install python3.11-doc, or set TABWARDEN_PYTHON_DOCS").toBe(true);
  await expectAgreement(`/python/${path}`, { atLeast });
});

test("Swagger UI has Playwright's roles, names, states and text", () =>
  expectAgreement("/swagger.html?open", { atLeast: 100, ready: "document.querySelectorAll('.execute').length === 3" }));

test("Shoelace's components have Playwright's roles, names, states and text", () =>
  expectAgreement("/shoelace.html", { atLeast: 50, ready: "window.ready" }));

test("the hard corners of HTML have Playwright's roles, names, states and text", () =>
  expectAgreement("/corners.html", { atLeast: 100 }));

test("grouped options, and a visible control inside an invisible box, are listed although Playwright omits them", async () => {
  const page = await agent.open(`<select><optgroup label=Cold disabled><option>Blue</optgroup></select>
    <div style="visibility: hidden">Unseen <button style="visibility: visible">Seen</button></div>`);
  expect(page).toContain('- option "Blue" [disabled]');
  expect(page).toContain('- button "Seen"');
  expect(page).not.toContain("Unseen");
});
