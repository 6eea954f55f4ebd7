import { expect, test } from "vitest";
import { refOf, useWorld } from "../support/world.ts";

const { agent, site } = useWorld();

function answerAfter(path, ms, status, body, headers = {}) {
  site.route(path, (_, response) => setTimeout(() => response.writeHead(status, headers).end(body), ms));
}

test("a save that fails after 300 ms has the 500 and the message in its own result", async () => {
  answerAfter("/api/cart", 300, 500, '{"error":"out of stock"}');
  const page = await agent.open(`<title>Your cart</title><div role=alert id=message></div>
    <button onclick="fetch('/api/cart', {method: 'POST'}).then(() => message.textContent = 'Could not save your cart')">Save</button>`);
  const ref = refOf(page, "Save");
  expect((await agent.call("click", { target: ref })).split("\n")).toEqual([
    page.split("\n")[0],
    `clicked button "Save" [ref=${ref}]`,
    "effect: changed",
    'request: POST /api/cart 500 {"error":"out of stock"}',
    "+ - alert: Could not save your cart",
  ]);
});

test("a response whose body the page never reads still ends, and shows its start", async () => {
  answerAfter("/unread", 0, 503, "try later", { "cache-control": "no-store" });
  await agent.open(`<button onclick="fetch('/unread').then(r => this.after(r.status))">Go</button>`);
  expect(await agent.call("click", { target: "Go" })).toMatch(
    /effect: changed\nrequest: GET \/unread 503 try later\n\+ - text: 503/,
  );
});

test.for(["<button>Idle</button>", "<a href=#>Idle</a>"])("%s, with no handler, has no effect", async (html) => {
  await agent.open(html);
  expect(await agent.call("click", { target: "Idle" })).toMatch(/\neffect: none$/);
});

test("a chain of timers, requests and frames is followed to its end", async () => {
  answerAfter("/step", 100, 200, '{"word":"finished"}');
  await agent.open(`<button id=go>Go</button><script>go.onclick = async () => {
    const sleep = ms => new Promise(done => setTimeout(done, ms));
    for (let i = 0; i < 4; i++) await sleep(120);
    await fetch('/step');
    await new Promise(requestAnimationFrame);
    const { word } = await (await fetch('/step')).json();
    await sleep(480);
    go.after(word);
  }</script>`);
  expect(await agent.call("click", { target: "Go" })).toContain("+ - text: finished");
});

test("what follows a transition is part of the action", async () => {
  await agent.open(`<p id=panel style="transition: opacity .3s" ontransitionend="this.remove()">Notice</p>
    <button onclick="panel.style.opacity = 0">Hide</button>`);
  expect(await agent.call("click", { target: "Hide" })).toContain("- - paragraph: Notice");
});

test("what happens after a long timer is in the next result, under since", async () => {
  site.route("/late", (_, response) => response.writeHead(500).end("late failure"));
  site.route("/shown", (_, response) => response.end());
  await agent.open(`<button>Idle</button><button onclick="setTimeout(async () => {
    await fetch('/late', {method: 'POST'}); this.after('Exported'); fetch('/shown'); missing() }, 1500)">Export</button>`);
  expect(await agent.call("click", { target: "Export" })).toContain(
    "effect: none\nnote: the page set a timer of 1500 ms",
  );
  await expect.poll(() => site.received("/shown")).toHaveLength(1);
  const [since, now] = (await agent.call("click", { target: "Idle" })).split("clicked");
  expect(now).toMatch(/\neffect: none$/);
  expect(since).toContain("\nsince:\n");
  expect(since).toContain("request: POST /late 500 late failure");
  expect(since).toContain("uncaught: ReferenceError: missing is not defined");
  expect(since).toContain("+ - text: Exported");
  expect(await agent.call("click", { target: "Idle" })).not.toContain("since:");
});

test("a request that outlasts 3 s is unsettled, and its end is told later", async () => {
  let finish = () => {};
  site.route("/slow", (_, response) => {
    finish = () => response.end("done");
  });
  await agent.open(`<button onclick="fetch('/slow').then(() => this.after('Loaded'))">Load</button>`);
  expect(await agent.call("click", { target: "Load" })).toContain("effect: unsettled\nrequest: GET /slow pending");
  finish();
  const [, since] = (await agent.call("wait_for", { text: "Loaded" })).split("since:");
  expect(since).toContain("request: GET /slow 200");
  expect(since).toContain("+ - text: Loaded");
});

test("an uncaught error is reported with the action that threw it", async () => {
  await agent.open(`<button onclick="null.save()">Save</button>`);
  expect(await agent.call("click", { target: "Save" })).toMatch(/effect: none\nuncaught: TypeError/);
});

test("lines are reported as added, changed and removed", async () => {
  const page = await agent.open(`<p id=total>Total 1</p><ul><li id=old>Old</ul>
    <button aria-expanded=false onclick="total.textContent = 'Total 2'; old.outerHTML = '<li>New'; this.ariaExpanded = true">More</button>`);
  const result = await agent.call("click", { target: "More" });
  expect(result).toContain("~ - paragraph: Total 2");
  expect(result).toMatch(/\+ - listitem \[ref=e\d+\]: New/);
  expect(result).toContain(`- - listitem [ref=${refOf(page, "Old")}]: Old`);
  expect(result).toContain(`~ - button "More" [expanded] [ref=${refOf(page, "More")}]`);
});

test("sorting rows is a change, though no line is new", async () => {
  await agent.open(`<ul id=list><li>b<li>a</ul><button onclick="list.append(list.firstChild)">Sort</button>`);
  expect(await agent.call("click", { target: "Sort" })).toMatch(/effect: changed\n~ .*: a\n~ .*: b/);
});

test("a change that only styling shows is still a change", async () => {
  await agent.open(`<button onclick="document.body.className = 'dark'">Theme</button>`);
  expect(await agent.call("click", { target: "Theme" })).toContain(
    'effect: changed\nnote: the page now has class="dark"',
  );
});

test("a form that the browser refuses to send says which field is wrong", async () => {
  await agent.open("<form><label>Email <input required></label><button>Send</button></form>");
  expect(await agent.call("click", { target: "Send" })).toMatch(/invalid: textbox "Email": "Please fill/);
});

test("a form's post is reported with the page that it led to", async () => {
  site.page("<title>Thanks</title><h1>Thank you</h1>", "/thanks");
  answerAfter("/order", 200, 303, "", { location: "/thanks" });
  await agent.open("<form method=post action=/order><button>Order</button></form>");
  expect(await agent.call("click", { target: "Order" })).toMatch(
    /^t\d+ \S+\/thanks "Thanks"\nclicked.*\neffect: navigated\nrequest: POST \/order 303\n- heading "Thank you"/,
  );
});

test("a route change within a page gives the new view once it has loaded", async () => {
  answerAfter("/api/inbox", 150, 200, "Two messages");
  await agent.open(
    `<button onclick="history.pushState(0, '', '/inbox'); fetch('/api/inbox').then(r => r.text()).then(t => document.body.innerHTML = '<h1>' + t)">Inbox</button>`,
  );
  expect(await agent.call("click", { target: "Inbox" })).toMatch(
    /\/inbox ""\n.*\neffect: navigated\n- heading "Two messages"/,
  );
});

test("a page that renders after its load is shown rendered", async () => {
  answerAfter("/api/list", 200, 200, "Rendered");
  const page = await agent.open(
    `<script>onload = () => setTimeout(async () => document.body.append(await (await fetch('/api/list')).text()), 100)</script>`,
  );
  expect(page).toContain("- text: Rendered");
});

const RESTLESS_PAGES = {
  "polls on an interval": "setInterval(() => fetch('/poll').then(r => r.text()), 60)",
  "polls in a loop":
    "(async () => { for (;;) { await (await fetch('/poll')).text(); await new Promise(r => setTimeout(r, 50)) } })()",
  "ticks on a timer": "(function tick() { clock.textContent = Math.random(); setTimeout(tick, 20) })()",
  "ticks on an interval": "setInterval(() => clock.textContent = Math.random(), 10)",
  animates: "(function draw(t) { clock.style.marginLeft = t % 100 + 'px'; requestAnimationFrame(draw) })(0)",
  "streams events": "new EventSource('/events').onmessage = e => clock.textContent = e.data",
};

test.for(Object.entries(RESTLESS_PAGES))(
  "on a page that %s for ever, actions settle and are told apart from it",
  async ([, script]) => {
    answerAfter("/poll", 100, 200, "ok");
    site.route("/events", (_, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      const timer = setInterval(() => response.write(`data: ${Math.random()}\n\n`), 20);
      response.on("close", () => clearInterval(timer));
    });
    await agent.open(
      `<button>Idle</button><button onclick="setTimeout(() => this.after('Saved'), 200)">Save</button><p id=clock>0</p><script>${script}</script>`,
    );
    await agent.call("wait_for", { time: 0.5 });
    expect(await agent.call("click", { target: "Idle" })).toContain("effect: none");
    expect(await agent.call("click", { target: "Save" })).toMatch(/effect: changed\n\+ - text: Saved/);
  },
);

test("an action that starts an endless stream is unsettled", async () => {
  site.route("/stream", (_, response) => {
    const timer = setInterval(() => response.write("word "), 50);
    response.on("close", () => clearInterval(timer));
  });
  await agent.open(
    `<p id=out></p><button onclick="fetch('/stream').then(async r => { for await (const _ of r.body) out.append('x') })">Ask</button>`,
  );
  expect(await agent.call("click", { target: "Ask" })).toMatch(/effect: unsettled[\s\S]*paragraph: x+/);
});

test("a document that never stops arriving is shown as far as it has come", async () => {
  const url = site.route("/endless", (_, response) => {
    response
      .writeHead(200, { "content-type": "text/html" })
      .write("<!doctype html><h1>Build log</h1><button onclick=this.after('Marked')>Mark</button>");
    const timer = setInterval(() => response.write("<p>line</p>"), 200);
    response.on("close", () => clearInterval(timer));
  });
  expect(await agent.call("navigate", { url })).toContain('heading "Build log"');
  expect(await agent.call("click", { target: "Mark" })).toContain("Marked");
});

test("a save through the endpoint that the page loaded from is not taken for a poll", async () => {
  site.route("/graphql", ({ body }, response) =>
    setTimeout(() => response.writeHead(body === "save" ? 500 : 200).end(), 100),
  );
  await agent.open(`<button onclick="ask('save').then(() => this.after('Failed'))">Save</button><script>
    async function ask(body) { await 0; return fetch('/graphql', {method: 'POST', body}) }
    ask('user').then(() => ask('cart')).then(() => ask('offers'))</script>`);
  expect(await agent.call("click", { target: "Save" })).toContain("request: POST /graphql 500\n+ - text: Failed");
});

test("an action's timer is awaited though a loop of the page's uses the same helper", async () => {
  answerAfter("/quick", 0, 200, "ok");
  await agent.open(`<button onclick="fetch('/quick').then(() => sleep(200)).then(() => this.after('Shown'))">Save</button><script>
    const sleep = ms => new Promise(done => setTimeout(done, ms)); (async () => { for (;;) await sleep(200) })()</script>`);
  expect(await agent.call("click", { target: "Save" })).toContain("+ - text: Shown");
});

test.for([
  ["const id = setInterval(() => { clearInterval(id); this.after('Done') }, 200)", "effect: changed\n+ - text: Done"],
  ["navigator.sendBeacon('/noted', 'x')", "effect: changed\nrequest: POST /noted 200"],
  [
    "let n = 0; const id = setInterval(() => { if (++n > 20) { clearInterval(id); this.after('Done') } }, 13)",
    "+ - text: Done",
  ],
  ["window.scrollTo(0, 2000)", "effect: changed"],
  ["document.title = 'Renamed'", "effect: changed"],
  ["fetch('/noted')", "effect: none\nnote: the page made 1 request"],
  ["new Blob(['Done']).text().then(text => this.after(text))", "effect: changed\n+ - text: Done"],
])("a click that runs %s says so", async ([script, expected]) => {
  answerAfter("/noted", 0, 200, "ok");
  await agent.open(`<button onclick="${script}">Go</button><div style="height: 5000px"></div>`);
  expect(await agent.call("click", { target: "Go" })).toContain(expected);
});

test.for([
  ["a scroll handler", "box.scrollTop = 50", "box.onscroll = show"],
  ["a dialog's close handler", "d.close()", "d.onclose = show"],
  [
    "a resize observer",
    "box.style.height = '9px'",
    "new ResizeObserver(([e]) => e.contentRect.height < 20 && show()).observe(box)",
  ],
  [
    "an intersection observer",
    "tall.hidden = false",
    "tall.hidden = true; new IntersectionObserver(([e]) => e.isIntersecting && show()).observe(tall)",
  ],
])("what %s does with the next frame is part of the action", async ([, handler, setUp]) => {
  await agent.open(`<button onclick="${handler}">Go</button><div id=box style="height: 50px; overflow: auto"><p id=tall style="height: 500px"></div>
    <dialog id=d open></dialog><script>const show = () => document.body.append('Followed'); ${setUp}</script>`);
  expect(await agent.call("click", { target: "Go" })).toContain("+ - text: Followed");
});

test("being scrolled into view is no effect of a click", async () => {
  await agent.open('<div style="height: 5000px"></div><button>Idle</button>');
  expect(await agent.call("click", { target: "Idle" })).toMatch(/\neffect: none$/);
});

test("a field that scrolls back as it loses the focus is no effect of a click", async () => {
  await agent.open("<input aria-label=Line><button onclick='requestAnimationFrame(() => {})'>Idle</button>");
  await agent.call("type", { target: "Line", text: "long ".repeat(200) });
  expect(await agent.call("click", { target: "Idle" })).toMatch(/\neffect: none$/);
});

test("a link to a local file opens nothing, and says why", async () => {
  await agent.open("<a href='file:///no/such/file'>Local</a>");
  expect(await agent.call("click", { target: "Local" })).toMatch(/effect: none\nnote: .*local resource/);
});

test("a click that leads off the web is reported, and that page is not read", async () => {
  await agent.open(
    `<button onclick="location = window.URL.createObjectURL(new Blob(['Inside'], {type: 'text/html'}))">Go</button>`,
  );
  expect(await agent.fails("policy", "click", { target: "Go" })).toContain('clicked button "Go"');
  expect(await agent.fails("policy", "read")).not.toContain("Inside");
});
