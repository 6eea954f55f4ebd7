import { describe, expect, test } from "vitest";
import { refOf, useWorld } from "../support/world.ts";

const { agent, site } = useWorld();

const RECORD_CLICKS = "<script>clicks = []; addEventListener('click', e => clicks.push(e.target.textContent))</script>";

describe("what the pointer cannot reach is not clicked", () => {
  const BANNERS = {
    "one element": `<div id=consent style="position: fixed; inset: 0; background: #fff"><p>We use cookies</p>
      <button onclick="consent.remove()">Accept all</button><button>Reject</button></div>`,
    "a backdrop beside its panel": `<div id=consent><div style="position: fixed; inset: 0"></div><div style="position: fixed; bottom: 0">
      <p>We use cookies</p><button onclick="consent.remove()">Accept all</button><button>Reject</button></div></div>`,
    "a modal dialog": `<dialog id=consent><p>We use cookies</p><button onclick="consent.close()">Accept all</button><button>Reject</button></dialog>
      <script>consent.showModal()</script>`,
    "a frame": `<iframe id=consent style="position: fixed; inset: 0; width: 100%; height: 100%"
      srcdoc="<p>We use cookies</p><button onclick='frameElement.remove()'>Accept all</button><button>Reject</button>"></iframe>`,
  };

  test.for(Object.entries(BANNERS))("a consent banner made of %s is named, with its buttons", async ([, banner]) => {
    await agent.open(`<button onclick="this.after('Bought')">Buy</button>${banner}${RECORD_CLICKS}`);
    const refusal = await agent.fails("not_actionable", "click", { target: "Buy" });
    expect(refusal).toContain("We use cookies");
    expect(refusal).toContain('button "Reject"');
    expect(await agent.value("clicks")).toEqual([]);
    await agent.call("click", { target: refOf(refusal, "Accept all") });
    expect(await agent.call("click", { target: "Buy" })).toContain("Bought");
  });

  test.for([
    ["disabled", "<button id=b disabled>Go</button>"],
    ["disabled", "<fieldset disabled><button id=b>Go</button></fieldset>"],
    ["disabled", "<div role=button id=b aria-disabled=true>Go</div>"],
    ["not visible", "<button id=b hidden>Go</button>"],
    ["no pointer events", "<button id=b style='pointer-events: none'>Go</button>"],
  ])("a button that is %s: %s", async ([why, html]) => {
    await agent.open(html + RECORD_CLICKS);
    expect(await agent.fails("not_actionable", "click", { target: "#b" })).toContain(why);
    expect(await agent.value("clicks")).toEqual([]);
  });

  test("a cover that appears as the pointer arrives takes no click", async () => {
    await agent.open(`<button onmouseover="trap.hidden = false">Buy</button>
      <button id=trap hidden style="position: fixed; inset: 0; width: 100%; height: 100%">Subscribe</button>${RECORD_CLICKS}`);
    expect(await agent.fails("not_actionable", "click", { target: "Buy" })).toContain("Subscribe");
    expect(await agent.value("clicks")).toEqual([]);
  });
});

test("a click is a trusted event, on a button that had to stop moving first", async () => {
  await agent.open(`<style>@keyframes in { from { transform: translateX(600px) } } button { animation: in .7s }</style>
    <button onclick="this.after(event.isTrusted + ' ' + getComputedStyle(this).transform)">Go</button>`);
  expect(await agent.call("click", { target: "Go" })).toContain("true none");
});

test("a button under a sticky header, far down an inner scroller, is scrolled clear", async () => {
  await agent.open(`<header style="position: fixed; top: 0; height: 200px; width: 100%; background: red"></header>
    <div style="height: 2000px"></div><div style="height: 300px; overflow: auto"><div style="height: 3000px"></div>
    <button onclick="this.after('Reached')">Deep</button></div><div style="height: 2000px"></div>`);
  expect(await agent.call("click", { target: "Deep" })).toContain("Reached");
});

test("clicking a row does not press the button in its middle", async () => {
  await agent.open(`<div id=row style="cursor: pointer; text-align: center" onclick="this.after('Opened')">
    <button onclick="event.stopPropagation(); this.after('Deleted')">Delete</button></div>`);
  expect(await agent.call("click", { target: "#row" })).toContain("Opened");
});

test("hovering reports what a style revealed", async () => {
  await agent.open(
    "<style>nav { margin-top: 650px } ul { display: none } nav:hover ul { display: block }</style><nav><a href=#>Menu</a><ul><li><a href=/x>Settings</a></ul></nav>",
  );
  expect(await agent.call("hover", { target: "Menu" })).toMatch(/effect: changed[\s\S]*\+ +- link "Settings"/);
});

describe("a target", () => {
  test("is a name, a text, a selector or a point, and a control wins over a heading", async () => {
    await agent.open(
      `<h1>Sign in</h1><button id=go style="position: fixed; left: 100px; top: 200px">Sign in</button><p>Plain words</p>${RECORD_CLICKS}`,
    );
    for (const target of ["Sign in", "#go", "@110,208", "Plain words"]) await agent.call("click", { target });
    expect(await agent.value("clicks")).toEqual(["Sign in", "Sign in", "Sign in", "Plain words"]);
  });

  test("with several matches lists them, each with its row", async () => {
    await agent.open(`<ul><li>Alice <button>Edit</button><li>Bob <button>Edit</button></ul>${RECORD_CLICKS}`);
    const refusal = await agent.fails("ambiguous", "click", { target: "Edit" });
    expect(refusal).toMatch(/button "Edit" \[in="Alice Edit"\] \[ref=e\d+\]\n- button "Edit" \[in="Bob Edit"\]/);
    expect(await agent.value("clicks")).toEqual([]);
  });

  test("with no match names the nearest", async () => {
    await agent.open("<button>Save draft</button>");
    expect(await agent.fails("not_found", "click", { target: "Save" })).toContain('button "Save draft" [ref=');
    await agent.fails("not_found", "click", { target: "div >>> [" });
    await agent.fails("bad_input", "click", { target: "@99999,5" });
  });

  test("on a canvas is a point", async () => {
    await agent.open(
      `<body style="margin: 0"><canvas width=400 height=300 onclick="this.after(event.offsetX + ',' + event.offsetY)"></canvas>`,
    );
    expect(await agent.call("click", { target: "@120,80" })).toMatch(
      /clicked canvas \[ref=e\d+\] at 120,80[\s\S]*text: 120,80/,
    );
  });
});

describe("a ref", () => {
  const PEOPLE = "people = ['Alice', 'Bob', 'Carol', 'Dave']; deleted = [];";

  test("stays with its element from snapshot to snapshot, through changes in its row", async () => {
    const page = await agent.open(`<table><tr><td>Apples<td id=n>1<td><button onclick="n.textContent++">Add</button>
      <tr><td>Pears<td>1<td><button>Add</button></table><button onclick="this.textContent = 'Pause'">Play</button>`);
    const [add, play] = [refOf(page, "Add"), refOf(page, "Play")];
    for (const target of [add, add, play, play]) await agent.call("click", { target });
    const after = await agent.call("snapshot");
    expect([refOf(after, "Add"), refOf(after, "Pause")]).toEqual([add, play]);
    expect(after).toContain('cell "3"');
  });

  test("is stale once its row is rendered again, and the candidate is that row's button", async () => {
    const page = await agent.open(`<button onclick="render()">Refresh</button><ul id=list></ul><script>${PEOPLE}
      render = () => list.innerHTML = people.map(p => '<li>' + p + ' <button onclick="deleted.push(\\'' + p + '\\')">Delete</button>').join(''); render()</script>`);
    const bobs = [...page.matchAll(/"Delete" \[ref=(e\d+)/g)][1][1];
    await agent.call("click", { target: "Refresh" });
    const refusal = await agent.fails("stale_ref", "click", { target: bobs });
    await agent.call("click", { target: refOf(refusal, /"Delete".*Bob/) });
    expect(await agent.value("deleted")).toEqual(["Bob"]);
  });

  test.for([
    [
      "table rows",
      "<table><tbody id=list></table>",
      "<tr><td>Active<td class=name></td><td><button>Delete</button></td></tr>",
    ],
    ["list items", "<ul id=list></ul>", "<li><button>Delete</button> <b class=name></b></li>"],
    ["plain divs", "<div id=list></div>", "<div><span class=name></span><div><button>Delete</button></div></div>"],
  ])("is stale once %s are reused for other records", async ([, list, row]) => {
    const page = await agent.open(`${list}<script>${PEOPLE} list.innerHTML = ${JSON.stringify(row)}.repeat(4);
      render = () => [...list.children].forEach((row, i) => {
        if (!people[i]) return row.remove();
        row.querySelector('.name').textContent = people[i];
        row.querySelector('button').onclick = () => { deleted.push(...people.splice(i, 1)); render() };
      }); render()</script>`);
    const [alices, bobs] = [...page.matchAll(/"Delete" \[ref=(e\d+)/g)].map((match) => match[1]);
    await agent.call("click", { target: alices });
    await agent.call("snapshot");
    await agent.fails("stale_ref", "click", { target: alices });
    const refusal = await agent.fails("stale_ref", "click", { target: bobs });
    await agent.call("click", { target: refOf(refusal, /"Delete".*Bob/) });
    expect(await agent.value("deleted")).toEqual(["Alice", "Bob"]);
  });

  test("is stale if its element changed its name unseen", async () => {
    const page = await agent.open(`<button id=b>Save draft</button>${RECORD_CLICKS}`);
    await agent.call("evaluate", {
      function: "() => void setTimeout(() => { b.textContent = 'Publish'; fetch('/renamed') }, 700)",
    });
    await expect.poll(() => site.received("/renamed")).toHaveLength(1);
    expect(await agent.fails("stale_ref", "click", { target: refOf(page, "Save draft") })).toContain(
      'button "Publish"',
    );
    expect(await agent.value("clicks")).toEqual([]);
  });

  test("is stale after a navigation, even to the same markup", async () => {
    const html = `<button>Send</button>${RECORD_CLICKS}`;
    const old = refOf(await agent.open(html), "Send");
    const fresh = refOf(await agent.open(html), "Send");
    expect(await agent.fails("stale_ref", "click", { target: old })).toContain(`[ref=${fresh}]`);
    expect(await agent.value("clicks")).toEqual([]);
  });
});

describe("an old ref never reaches another record", () => {
  const DROP = "<button>Drop</button>";
  const refsIn = (page) => [...page.matchAll(/"Drop" \[ref=(e\d+)/g)].map((match) => match[1]);

  test.for([
    [
      "an id",
      `<ul><li><b id=a>Invoice 1001</b>${DROP}<li><b>Refund 2002</b>${DROP}</ul>`,
      "a.textContent = 'Invoice 1003'",
    ],
    [
      "a field's value",
      `<table><tr><td>1<td><input id=a value=Ann><td>${DROP}<tr><td>2<td><input value=Bob><td>${DROP}</table>`,
      "a.value = 'Cy'",
    ],
    ["a picture", `<ul><li><img id=a alt=Ann>${DROP}<li><img alt=Bob>${DROP}</ul>`, "a.alt = 'Cy'"],
    ["the text before it", `<span id=a>Ann</span>${DROP}<span>Bob</span>${DROP}`, "a.textContent = 'Cy'"],
    [
      "a name that moves to another column",
      `<table><tr><td id=a>Ann<td id=b>Bob<td>${DROP}<tr><td>Di<td>Ed<td>${DROP}</table>`,
      "a.textContent = 'Cy', b.textContent = 'Ann'",
    ],
  ])("in a row known only by %s", async ([, html, reuse]) => {
    const [first, second] = refsIn(await agent.open(html + RECORD_CLICKS));
    await agent.value(reuse);
    await agent.fails("stale_ref", "click", { target: first });
    expect(await agent.value("clicks")).toEqual([]);
    await agent.call("click", { target: second });
  });

  test("but a row that the agent edits keeps its refs", async () => {
    const page = await agent.open(
      `<ul><li><input aria-label=Who value=Ann>${DROP}<li><input aria-label=Who value=Bob>${DROP}</ul>`,
    );
    for (const text of ["Cy", "Di"]) await agent.call("type", { target: refOf(page, "Ann"), text });
    expect(await agent.call("click", { target: refsIn(page)[0] })).toContain("clicked");
  });

  test.for([
    ["Keep account", "Delete account"],
    ["Pay $10", "Pay $9000"],
  ])("once %j has become %j among changes too many to show", async ([before, after]) => {
    const page = await agent.open(`${"<p>old</p>".repeat(30)}<button id=b>${before}</button><script>change = () => {
      for (const p of document.querySelectorAll('p')) p.textContent = 'new'; b.textContent = '${after}'; fetch('/changed${before.length}') }</script>`);
    await agent.value("setTimeout(change, 700)");
    await expect.poll(() => site.received(`/changed${before.length}`)).toHaveLength(1);
    expect(await agent.call("find", { text: "absent" })).not.toContain(after);
    await agent.fails("stale_ref", "click", { target: refOf(page, before) });
  });
});

test("the items of a container that takes their clicks can each be named", async () => {
  const page = await agent.open(`<ol id=a><li>Alpha<li>Beta</ol><div id=b><div>Gamma</div><div>Delta</div></div>
    <script>clicks = []; a.onclick = b.onclick = e => clicks.push(e.target.textContent)</script>`);
  await agent.call("click", { target: refOf(page, /listitem.*Beta/) });
  await agent.call("click", { target: "Gamma" });
  expect(await agent.value("clicks")).toEqual(["Beta", "Gamma"]);
});
