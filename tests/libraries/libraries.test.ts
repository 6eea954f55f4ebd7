// The real libraries, each checked against the page's own state or what the server receives.
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { outcome } from "../support/scenes.ts";
import { LIBRARIES, ROOT, useWorld } from "../support/world.ts";
import { fieldsOf, STEPS, SUBMITTED } from "./application.ts";

const { agent, site } = useWorld({ config: "wait_budget: 55s" });
const PAGES = join(ROOT, "tests", "libraries", "pages");
const CITIES = ["Berlin, Germany", "Bern, Switzerland", "Paris, France", "Paris, Texas"];
const SLOW = { timeout: 180_000 };

beforeAll(async () => {
  site.folder("/modules/", LIBRARIES);
  site.folder("/pages/", PAGES);
  site.page("<h1>Thank you</h1>", "/pages/applied");
  site.route("/cities", ({ search }, response) => {
    const term = new URLSearchParams(search).get("term");
    const found = CITIES.filter((city) => term && city.split(",")[0].startsWith(term));
    response.end(JSON.stringify({ results: found.map((text) => ({ id: text, text })) }));
  });
  const entries = {
    react: join(PAGES, "react.jsx"),
    shoelace: join(LIBRARIES, "@shoelace-style/shoelace/cdn/shoelace.js"),
  };
  for (const [name, entry] of Object.entries(entries)) {
    const { outputFiles } = await build({
      entryPoints: [entry],
      bundle: true,
      write: false,
      minify: true,
      jsx: "automatic",
      // The project's own settings would compile the page for Preact.
      tsconfigRaw: {},
    });
    site.route(`/${name}.js`, (_, response) =>
      response.writeHead(200, { "content-type": "text/javascript" }).end(outputFiles[0].text),
    );
  }
  site.page("<meta charset=utf-8><div id=root></div><script src=/react.js></script>", "/pages/react.html");
});

async function open(name) {
  const result = await outcome(agent, "navigate", { url: site.url(`/pages/${name}.html`) });
  await expect.poll(() => agent.value("document.readyState === 'complete' && !!document.forms[0]"), SLOW).toBe(true);
  return result;
}

/** Each row is a label, a value, the page's name for the field, what it must then hold, and the error if there is one. */
async function expectFills(page, rows) {
  if (page) await open(page);
  for (const [target, value, name, held, error] of rows) {
    const result = await outcome(agent, "fill_form", { fields: [{ target, value }] });
    expect(result).toMatch(error ?? /^t\d/);
    expect(await agent.value(`held("${name}")`), result).toBe(held);
    const expanded = "[...document.querySelectorAll('[aria-expanded=true], .flatpickr-calendar.open')].length";
    if (error) expect(await agent.value(expanded), result).toBe(0);
  }
  expect(site.received("/sent")).toEqual([]);
}

test("a form of eleven fields and widgets takes two calls and under 5 KB", SLOW, async () => {
  const results = [await open("application"), await outcome(agent, "run", { steps: STEPS })];
  expect(
    site.received("/pages/applied").map(({ body }) => fieldsOf(body)),
    results[1],
  ).toEqual([SUBMITTED]);
  expect(Buffer.byteLength(results.join(""))).toBeLessThan(5000);
});

test("Select2 is set: single, multiple, remote and with tags", SLOW, () =>
  expectFills("classic", [
    ["Country", "Korea, Republic of", "country", "kr"],
    ["Country", "us", "country", "us"],
    ["Country", "Germny", "country", "us", /^not_found: .*the nearest are "Germany"/],
    ["Country", "Vatican", "country", "us", /^not_actionable: .*disabled/],
    ["Colours", "Green, Black, matt", "colours", "Green|Black, matt"],
    ["Colours", ["Blue", "Pink"], "colours", "Green|Black, matt", /^not_found: .*"Pink"/],
    ["City", "Berlin", "city", "Berlin, Germany"],
    ["City", "Paris", "city", "Berlin, Germany", /^ambiguous: .*"Paris, France", "Paris, Texas"/],
    ["Topics", ["News", "Sport"], "topics", "News|Sport"],
  ]),
);

test("Choices is set: single, multiple and with tags", SLOW, async () => {
  await expectFills("classic", [
    ["Fruit", "Apple", "fruit", "Apple"],
    ["Fruit", "Peach", "fruit", "Apple", /^not_found: .*the nearest are "Pear"/],
    ["Tags", "a, b c", "tags", "a,b c"],
  ]);
  await agent.call("select_option", { target: "Tools", values: ["Drill", "File"] });
  expect(await agent.value("held('tools')")).toBe("Drill|File");
});

test("flatpickr is set through its calendar, whatever its format", SLOW, () =>
  expectFills("classic", [
    ["Born", "23 July 1985", "born", "1985-07-23"],
    ["Born", "03/04/2026", "born", "1985-07-23", /^bad_input: .*2026-03-04 or 2026-04-03/],
    ["Due", "2026-03-04", "due", "04/03/2026"],
    ["Due", "2026-12-25", "due", "04/03/2026", /^not_actionable: .*does not offer 2026-12-25/],
    ["Meeting", "2027-02-03 14:30", "meeting", "2027-02-03 14:30"],
    ["Stay", ["2027-05-30", "2027-06-02"], "stay", "2027-05-30 to 2027-06-02"],
  ]),
);

test("IMask and Quill are set, and a review has one entry a widget", SLOW, async () => {
  await expectFills("classic", [
    ["Price", "1234.5", "price", "1,234.5"],
    ["Card", "4242424242424242", "card", "4242 4242 4242 4242"],
    ["Issued", "2020-11-05", "issued", "05.11.2020"],
    ["Notes", "one\ntwo", "notes", "one\ntwo"],
  ]);
  const review = await agent.call("run", { steps: [{ do: "review" }] });
  expect([...review.matchAll(/^ *- "(.*?)" \[ref/gm)].map(([, label]) => label).join()).toBe(
    "Country,Colours,City,Topics,Fruit,Tools,Tags,Born,Due,Meeting,Stay,Price,Card,Issued,Notes",
  );
  expect(review).toMatch(/"Colours" \S+ "Red"\n/);
  expect(review).not.toContain("differs");
});

test("Shoelace is set, also behind its disclosure and its tab", SLOW, () =>
  expectFills("shoelace", [
    ["Name", "Ada", "name", "Ada"],
    ["Size", "Large", "size", "l"],
    ["Days", "Tuesday, Wednesday, Thursday, Friday", "days", "tu|we|th|fr"],
    ["Speed", "Fast", "speed", "2"],
    ["Alerts", "yes", "alerts", "on"],
    ["I agree", true, "agree", "on"],
    ["Volume", 30, "volume", "30"],
    ["Stars", 4, "stars", "4"],
    ["Remarks", "None", "remarks", "None"],
    ["Company", "Acme", "company", "Acme"],
  ]),
);

test("react-select is set: searchable or not, multiple, remote and creatable", SLOW, () =>
  expectFills("react", [
    ["Flavour", "Vanilla", "flavour", "Vanilla"],
    ["Flavour", "Mint", "flavour", "Vanilla", /^not_found: .*the nearest are /],
    ["Flavour", "", "flavour", ""],
    ["Toppings", '["Vanilla", "Strawberry"]', "toppings", "Vanilla|Strawberry"],
    ["Cone", "Vanilla fudge", "cone", "Vanilla fudge"],
    ["City", "Bern", "city", "Bern, Switzerland"],
    ["Wishes", ["Vanilla", "Mint"], "wishes", "Vanilla|Mint"],
  ]),
);

test("MUI is set, also in a tab that is empty until opened", SLOW, () =>
  expectFills("react", [
    ["Name", "Ada", "name", "Ada"],
    ["Favourite", "Vanilla", "age", "Vanilla"],
    ["Scoops", ["Chocolate", "Strawberry"], "scoops", "Chocolate|Strawberry"],
    ["Sauce", "Vanilla", "sauce", "Vanilla"],
    ["Sauce", "Mint", "sauce", "Vanilla", /^not_found: /],
    ["Extras", "Vanilla, Strawberry", "extras", "Vanilla|Strawberry"],
    ["Idea", "Mint, fresh", "idea", "Mint, fresh"],
    ["Keywords", ["cold", "Van"], "keywords", "cold|Van"],
    ["Cup", "No", "cup", "No"],
    ["Spoon", "on", "spoon", "true"],
    ["Sweetness", 65, "level", "65"],
    ["Budget", [50, 80], "spread", "50|80"],
    ["Street", "Main Street", "street", "Main Street"],
  ]),
);

test("a menu in a dialog is closed without closing the dialog", SLOW, async () => {
  await open("react");
  await agent.call("click", { target: "Gift" });
  await expectFills(undefined, [["Gifts", "Vanilla, Chocolate", "gifts", "Vanilla|Chocolate"]]);
  expect(await agent.value("held('dialog')")).toBe("true");
});
