import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { refOf, useWorld } from "../support/world.ts";

const { agent, site, world } = useWorld();

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1)).join("");
const FILLER = "Words that fill the manual and say little. ".repeat(46);
const MANUAL = `<nav>${times(150, (n) => `<a href="#s${n}">Go ${n}</a> `)}</nav><main><h1>Manual</h1>
  ${times(300, (n) => `<h2 id=s${n}>Section ${n}</h2><p>${FILLER} Fact ${n} is <a href="/facts/${n}">here</a>, worth ${n * 7}.</p>`)}</main>`;
const TABLE = `<table><tr><th>Order<th>Action${times(10_000, (n) => `<tr><td>Order-${n}<td><button onclick="this.after('Opened ${n}')">Open</button>`)}</table>`;

describe("a manual of 600 KB", () => {
  test("starts with what is in view and an outline of all of it", async () => {
    const page = await agent.open(MANUAL);
    expect(page).toMatch(
      /in view[\s\S]*heading "Manual"[\s\S]*outline[\s\S]*heading "Section 29\d"[\s\S]*\nmore: browser_snapshot \{/,
    );
    const [, ref, number] = /heading "Section (?=(?:2\d\d)" \[level=2\] \[ref=(e\d+))(\d+)/.exec(page);
    for (const tool of ["snapshot", "read"]) {
      const section = await agent.call(tool, { target: ref });
      expect(section).toContain(`Fact ${number} is`);
      expect(section).not.toContain(`Fact ${Number(number) + 1} is`);
    }
  });

  test("shows what is in view after a jump, and an open dialog before that", async () => {
    const url = site.page(`${MANUAL}<dialog id=d aria-label=Survey><button>No thanks</button></dialog>`);
    await agent.call("navigate", { url: `${url}#s200` });
    expect((await agent.call("snapshot")).split("outline")[0]).toContain('heading "Section 200"');
    await agent.value("void d.showModal() ?? 0");
    expect(await agent.call("snapshot")).toMatch(/^.*\nopen dialog:\n- dialog "Survey".*\n {2}- button "No thanks"/);
  });

  test("gives one fact in one call, with find in place of the snapshot, unless the page is blocked", async () => {
    const found = await agent.call("navigate", { url: site.page(MANUAL), find: "fact 287 is" });
    expect(found).toMatch(/effect: navigated\n1 result for "fact 287 is"\n- heading "Section 287"/);
    expect(found).toContain("worth 2009");
    expect(found.length).toBeLessThan(1000);
    const url = site.route("/closed", (_, response) =>
      response.writeHead(403, { "content-type": "text/html" }).end("<h1>Members only</h1>"),
    );
    expect(await agent.call("navigate", { url, find: "fact" })).toMatch(/failure: permission.*Members only/s);
  });

  test("is reached whole by find, read and the snapshot's pages", async () => {
    await agent.open(MANUAL);
    expect(await agent.call("find", { text: "fact 287 is here, worth" })).toMatch(
      /1 result[\s\S]*Section 287[\s\S]*worth 2009/,
    );
    expect(await agent.call("find", { regex: "/FACT \\d+ is/i", maxResults: 2 })).toContain("300 results");
    for (const tool of ["read", "snapshot"]) {
      const whole = (await agent.pages(tool)).join("\n");
      expect(new Set(whole.match(/Fact \d+ is/g)).size).toBe(300);
    }
  });
});

test("a table of 10,000 rows gives 8 KB and a cursor; find, read and a file reach its end", async () => {
  expect(await agent.open(TABLE)).toMatch(/Order-1"[\s\S]*\nmore: /);
  const found = await agent.call("find", { text: "Order-9876" });
  expect(await agent.call("click", { target: refOf(found, 'button "Open"') })).toContain("Opened 9876");
  expect((await agent.pages("read")).join("\n").match(/^\| Order-\d+ \|/gm)).toHaveLength(10_000);
  await agent.call("snapshot", { filename: "table.txt" });
  expect(readFileSync(join(world.project, "table.txt"), "utf8").match(/button "Open"/g)).toHaveLength(10_000);
});

test("a cursor gives the same page twice, and says so once its page has gone", async () => {
  const cursorOf = (text) => JSON.parse(/\nmore: \w+ (.*)$/.exec(text)[1]);
  const cursor = cursorOf(await agent.open(MANUAL));
  const second = await agent.call("snapshot", cursor);
  expect(await agent.call("snapshot", cursor)).toBe(second);
  await agent.open("<h1>Elsewhere</h1>");
  await expect(agent.pages("snapshot", cursorOf(second))).rejects.toThrow(/stale_ref/);
});

test("a snapshot can be limited in depth", async () => {
  await agent.open("<main><ul><li><a href=/x>Deep</a></ul></main>");
  expect(await agent.call("snapshot", { depth: 1 })).toMatch(/\n- main \[children=1\] \[ref=e\d+\]$/);
});

test("read gives the main content as Markdown", async () => {
  await agent.open(`<nav><a href=/home>Home</a></nav><main><h1>Title</h1><p>Some <b>bold</b> and <code>code</code>, with a <a href="/next">link</a>.</p>
    <p hidden>Hidden</p><ol><li>One<ul><li>Nested</ul><li>Two</ol><pre>a  =  1\n  b</pre><blockquote>Quoted</blockquote>
    <table><tr><th>Name<th>Sum<tr><td>a|b<td>3</table><div><template shadowrootmode=closed><p>In shadow</p></template></div>
    <iframe src="${site.crossPage("<p>In frame</p>")}"></iframe></main>`);
  expect((await agent.call("read")).split("\n").slice(2).join("\n")).toBe(
    [
      "# Title",
      `Some **bold** and \`code\`, with a [link](${site.url("/next")}).`,
      "1. One\n   - Nested\n2. Two",
      "```\na  =  1\n  b\n```",
      "> Quoted",
      "| Name | Sum |\n| --- | --- |\n| a\\|b | 3 |",
      "In shadow",
      "In frame",
    ].join("\n\n"),
  );
  expect(await agent.call("read", { target: "body" })).toContain("[Home](");
});

describe("scrolling", () => {
  function endlessList(pages) {
    site.route("/more", (_, response) => setTimeout(() => response.end(), 80));
    return agent.open(`<div id=list></div><div id=end style="height: 1px"></div><script>let n = 0;
      const add = () => { for (let i = 0; i < 20; i++) list.insertAdjacentHTML('beforeend', '<p style="height: 40px">Item ' + ++n + '.</p>') }; add();
      new IntersectionObserver(([e]) => e.isIntersecting && n < ${pages * 20} && fetch('/more').then(add)).observe(end)</script>`);
  }

  test("an endless list gives the lines that loaded, and says when it ends", async () => {
    await endlessList(2);
    const first = await agent.call("scroll", { to: "bottom" });
    expect(first).toMatch(/more below[\s\S]*\+ - paragraph: Item 40\./);
    expect(first).not.toContain("Item 20.");
    expect(await agent.call("scroll", { to: "end" })).toContain("end reached");
    expect(await agent.call("scroll")).toContain("end reached\neffect: none");
  });

  test("goes on until a text appears, or says that it never did", async () => {
    await endlessList(5);
    expect(await agent.call("scroll", { until_text: "Item 75." })).toContain('found "Item 75."');
    await agent.fails("not_found", "scroll", { until_text: "Item 101." });
  });

  test("reaches a row of a virtualized table, which can then be clicked", async () => {
    const page =
      await agent.open(`<div id=box style="height: 300px; overflow: auto"><div style="height: 300000px; position: relative" id=rows></div></div><p id=out></p><script>
      rows.innerHTML = '<div class=row style="position: absolute; height: 30px"><span></span> <button>Pick</button></div>'.repeat(12);
      (box.onscroll = () => [...rows.children].forEach((row, i) => {
        const n = Math.floor(box.scrollTop / 30) + i;
        row.style.top = n * 30 + 'px'; row.firstChild.textContent = 'Row #' + n + '.'; row.lastChild.onclick = () => out.textContent = 'Picked ' + n;
      }))()</script>`);
    const scrolled = await agent.call("scroll", { until_text: "Row #120." });
    await agent.fails("stale_ref", "click", { target: refOf(page, "Pick") });
    expect(await agent.call("click", { target: refOf(scrolled.split("Row #120.").at(-1), "Pick") })).toContain(
      "Picked 120",
    );
  });

  test("a plain page gives what came into view, by a real wheel", async () => {
    await agent.open(
      `${times(200, (n) => `<p style="height: 84px">Line ${n}.</p>`)}<script>onwheel = e => window.wheeled = e.isTrusted</script>`,
    );
    const result = await agent.call("scroll", { by: 1000 });
    expect(result).toMatch(/scrolled the page to 1000 of \d+ px; more below\neffect: changed[\s\S]*Line 12\./);
    expect(result).not.toMatch(/Line (2|30)\./);
    expect(await agent.value("wheeled")).toBe(true);
    expect(await agent.call("scroll", { to: "top" })).toContain("start reached");
  });
});

test("waiting for text ends when it comes or goes, or says that it did not", async () => {
  await agent.open("<p id=p>Working</p><script>setTimeout(() => p.textContent = 'Ready', 900)</script>");
  expect(await agent.call("wait_for", { textGone: "Working", text: "Ready" })).toContain("~ - paragraph: Ready");
  await agent.fails("timeout", "wait_for", { text: "Never", time: 0.2 });
});

test("read keeps columns, exponents, code and open dialogs, and saves its text as it is", async () => {
  await agent.open(`<main><table><tr><th>Item<th>Q1<tr><td rowspan=2>A<td>1<tr><td>10<sup>3</sup></table>
    <ul><li style="display: contents">Boxless</ul><pre>try:\nnote: this</pre></main><dialog open>Session expired</dialog>`);
  const text = await agent.call("read");
  expect(text).toMatch(/Session expired[\s\S]*\| A \| 1 \|\n\| A \| 10\^3 \|\n\n- Boxless/);
  expect(text).toContain("\ntry:\n\\note: this");
  await agent.call("read", { filename: "page.md" });
  expect(readFileSync(join(world.project, "page.md"), "utf8")).toContain("\ntry:\nnote: this");
});

test("a grid that handles the wheel itself is scrolled by the wheel", async () => {
  await agent.open(`<div id=grid style="height: 200px; overflow: hidden">Row 0.</div><div style="height: 3000px"></div><script>let row = 0;
    grid.addEventListener('wheel', e => { e.preventDefault(); if (row < 9) grid.textContent = 'Row ' + ++row + '.' })</script>`);
  expect(await agent.call("scroll", { target: "#grid" })).toContain("Row 1.");
  expect(await agent.call("scroll", { target: "#grid", until_text: "Row 5." })).toContain('found "Row 5."');
  await agent.fails("not_found", "scroll", { target: "#grid", until_text: "Row 12." });
});
