import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tabOf, useWorld } from "../support/world.ts";

const { agent, site, world } = useWorld();

describe("evaluate", () => {
  test.for([
    ["() => ownGlobal", "42"],
    ["document.title;", '"Title"'],
    ["async function () { return [1, await 'two'] }", '[1,"two"]'],
    ["() => {}", "undefined"],
    [
      "() => { const a = { set: new Set([1n]), body: document.body }; a.self = a; return a }",
      '{"set":["1"],"body":"<body>","self":"[circular]"}',
    ],
  ])("%s gives %s", async ([source, result]) => {
    await agent.open("<title>Title</title><script>var ownGlobal = 42</script>");
    expect(await agent.call("evaluate", { function: source })).toContain(`\nresult: ${result}\n`);
  });

  test("gets its target, in that target's frame, and reports what it changed", async () => {
    await agent.open(`<iframe src="${site.crossPage("<h2>Inner</h2>")}"></iframe>`);
    const result = await agent.call("evaluate", {
      target: "Inner",
      function: "h => h.textContent = location.hostname",
    });
    expect(result).toMatch(/result: "localhost"\neffect: changed\n~ - heading "localhost"/);
  });

  test("says what was thrown, or what did not parse", async () => {
    expect(await agent.fails("error", "evaluate", { function: "() => { throw new RangeError('too far') }" })).toContain(
      "RangeError: too far",
    );
    await agent.fails("bad_input", "evaluate", { function: "() => {" });
    await agent.fails("unsupported", "evaluate", { function: "() => 'x'.repeat(6e6)" });
  });

  test("pages a long result, or saves it as JSON", async () => {
    const input = { function: "() => 'é'.repeat(20000)" };
    expect((await agent.pages("evaluate", input)).join("").match(/é/g)).toHaveLength(20_000);
    await agent.call("evaluate", { ...input, filename: "long.json" });
    expect(JSON.parse(readFileSync(join(world.project, "long.json"), "utf8"))).toHaveLength(20_000);
  });
});

test("console messages are listed by level, for this page or all", async () => {
  await agent.open("<script>console.log('earlier')</script>");
  await agent.open(
    "<script>console.debug('quiet'); console.log('%c%s items', 'color: red', 3, {a: [1]}); console.warn('careful'); missing()</script>",
  );
  const messages = await agent.call("console_messages");
  expect(messages).toMatch(
    /\[info\] 3 items \{a: Array\(1\)\}.*\n\[warning\] careful.*\n\[error\] uncaught ReferenceError/,
  );
  expect(messages).not.toMatch(/quiet|earlier/);
  expect(await agent.call("console_messages", { level: "error" })).not.toContain("careful");
  expect(await agent.call("console_messages", { level: "debug", all: true })).toMatch(/earlier[\s\S]*quiet/);
});

test("requests are listed, and one is shown with its credentials masked", async () => {
  site.route("/api/items", (_, response) =>
    response.writeHead(201, { "set-cookie": "sid=cookie-value", "x-trace": "seen" }).end('{"id":7}'),
  );
  site.route("/logo.svg", (_, response) => response.writeHead(200, { "content-type": "image/svg+xml" }).end("<svg/>"));
  await agent.open(`<img src=/logo.svg><script>fetch('/api/items', {method: 'POST', headers: {authorization: 'Bearer token-value'},
    body: '{"name":"Lamp","password":"body-value"}'}).then(r => r.text())</script>`);
  expect(await agent.call("network_requests")).not.toContain("logo.svg");
  expect(await agent.call("network_requests", { static: true })).toContain("logo.svg");
  const list = await agent.call("network_requests", { filter: "api/.*s$" });
  const index = Number(/\n1 request\n(\d+)\. POST \S+ 201$/.exec(list)[1]);
  const detail = await agent.call("network_request", { index });
  expect(detail).toMatch(/authorization: •••[\s\S]*"name":"Lamp"[\s\S]*x-trace: seen[\s\S]*\{"id":7\}/);
  expect(detail).not.toContain("-value");
  expect((await agent.call("network_request", { index, part: "response-body" })).split("\n").at(-1)).toBe('{"id":7}');
  await agent.fails("not_found", "network_request", { index: 99_999 });
});

test("size and media are emulated for one tab, across its navigations", async () => {
  const html =
    "<meta name=viewport content='width=device-width'><style>@media (width > 600px) { button { display: none } }</style><button onclick=\"this.after('Tapped')\">Menu</button>";
  const facts =
    "[innerWidth, navigator.maxTouchPoints > 0, matchMedia('(prefers-color-scheme: dark)').matches, matchMedia('(prefers-reduced-motion)').matches]";
  const tab = tabOf(await agent.open(html));
  expect(await agent.call("resize", { width: 390, height: 800, mobile: true })).toContain('+ - button "Menu"');
  await agent.call("emulate_media", { colorScheme: "dark" });
  await agent.call("emulate_media", { reducedMotion: "reduce" });
  await agent.open(html);
  expect(await agent.call("click", { target: "Menu" })).toContain("Tapped");
  await agent.call("tabs", { action: "new", url: site.page(html) });
  expect(await agent.value(facts)).toEqual([1280, false, false, false]);
  expect(await agent.value(facts, { tab })).toEqual([390, true, true, true]);
  await agent.call("emulate_media", { tab, colorScheme: null });
  expect(await agent.value(facts, { tab })).toEqual([390, true, false, true]);
});
