import { beforeAll, describe, expect, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { useWorld } from "../support/world.ts";

const { agent, site, world } = useWorld();
const owner = ownerOf(world);
const COOKIE = "s3ss10n-c00k1e-value";

beforeAll(async () => {
  // `127.0.0.1` is an ordinary site here, and `localhost` one under development.
  owner.setPolicy("dev_hosts: [localhost]\n");
  await owner.start();
});

const page = () => `<title>Shop</title><style>#gone { display: none }</style>
  <main id=main data-user-id=7 class="wide dark"><h1 style="color: red">Lamps</h1><p id="a.b c">Odd id</p><p id=gone>Hidden</p>
  <ul><li class=row data-price=3><a href="/a/../b?x=1&y=two+words#top">One</a><li class=row data-price=4><a href=https://Example.com:443/c>Two</a></ul>
  <form name=search><label>Query <input name=q value=lamp></label><select name=size><option>S<option selected>M</select><input type=password></form>
  <table><tr><td>1<td>2<tr><td>3<td>4</table><button onclick="document.title = 'clicked'">Go</button><my-box></my-box></main>
  <iframe src="${new URL(site.page("<p>Inner</p><script>var innerGlobal = 1</script>")).pathname}"></iframe>
  <script>
    var shopState = { items: 2 }; let lexical = 5; function open() { return "own" }
    main.privateState = 9; Array.prototype.last = function () { return this.at(-1) };
    customElements.define("my-box", class extends HTMLElement {
      get value() { return "boxed" }
      connectedCallback() { this.attachShadow({ mode: "open" }).innerHTML = "<b id=deep>Deep</b><iframe srcdoc=Shadowed></iframe>" }
    });
    document.cookie = "sid=${COOKIE}"; document.cookie = "lang=en"; localStorage.token = "stored-token";
  </script>`;

const resultOf = (text) => /^result: (.*)$/m.exec(text)?.[1] ?? text;
const evaluate = (source, input = {}) => agent.call("evaluate", { function: source, ...input });

/** The `pending` answer to a script, which is then withdrawn. */
async function question(source, input = {}) {
  const text = await evaluate(source, input);
  await agent.call("wait_for", { id: requestOf(text), cancel: true, agent: input.agent });
  return text;
}

describe("on a site that is not under development", () => {
  let url = "";
  beforeAll(async () => {
    url = site.page(page());
    await agent.call("navigate", { url });
    await agent.call("navigate", { url: url.replace("127.0.0.1", "localhost"), agent: "full" });
  });

  test.for([
    "document.title;",
    "() => [document.getElementById('main').dataset.userId, document.getElementById('a.b c').innerText, document.getElementById('no')]",
    "() => [...document.querySelectorAll('a')].map(a => [a.closest('li.row').dataset.price, a.closest('nav'), a.matches('ul a')])",
    "() => Array.from(document.links, a => { const u = new URL(a.getAttribute('href'), 'http://h.test/d/e'); return [u, u.pathname, u.searchParams.get('y')] })",
    "() => [new URL(location.href).pathname, Object.fromEntries(new URLSearchParams('?a=1&b=%C3%A9'))]",
    "() => { const style = getComputedStyle(document.querySelector('h1')); return [style.color, style.getPropertyValue('font-size')] }",
    "() => JSON.stringify({ box: document.querySelector('h1').getBoundingClientRect(), width: window.innerWidth, y: scrollY })",
    "() => ({ ...main.dataset, classes: [...main.classList], ...{ last: 1 } })",
    "() => { let total = 0, seen; document.querySelectorAll('.row').forEach(row => { total += +row.dataset.price; seen = row.tagName }); return { total, seen } }",
    "async () => { const rows = await Promise.all([...document.querySelectorAll('tr')].map(r => r.innerText)); return await rows }",
    "async function () { return document.body.innerText.includes('async') }",
    "(async () => document.title)()",
    "() => [...document.querySelectorAll('form *, a')].filter(e => e.value ?? e.href).length",
    "() => [document.forms.search.q.value, document.forms[0].size.selectedOptions[0].text, document.querySelector('input').labels[0].innerText]",
    "() => [...main.innerText.matchAll(/(\\d)\\s(\\d)/g)].map(([, a, b]) => a * b).toSorted()",
    "() => [gone, main].map(e => [e.checkVisibility(), e.getClientRects().length, e.offsetParent !== null])",
    "() => { const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT); const texts = []; while (walker.nextNode()) texts.push(walker.currentNode.data); return texts }",
    "() => { const deep = document.querySelector('my-box').shadowRoot.getElementById('deep'); return [deep, deep.getRootNode().host, new Set([1n])] }",
    "() => [frames[0].document.querySelector('p').closest('body').innerText, frames.length]",
    "() => [typeof jQuery, window.nothing, main.nothing, navigator.language, 'href' in main, main instanceof HTMLInputElement]",
    "() => { const counts = Object.assign({}, { all: 0 }); for (const { tagName } of main.children) counts[tagName] = (counts[tagName] || 0) + 1; return Object.entries(counts) }",
    "() => { try { return document.querySelector('nav').id } catch (error) { return String(error) } }",
    "() => {}",
  ])("%s runs at once, and gives what the page's own world gives", async (source) => {
    const [read, full] = await Promise.all([evaluate(source), evaluate(source, { agent: "full" })]);
    if (read.startsWith("pending ")) await agent.call("wait_for", { id: requestOf(read), cancel: true });
    expect(read).toContain("\nresult: ");
    expect(resultOf(read)).toBe(resultOf(full));
  });

  test("a reading function gets its target, in any frame", async () => {
    expect(resultOf(await evaluate("e => e.closest('li').dataset.price", { target: "Two" }))).toBe('"4"');
    expect(resultOf(await evaluate("e => e.ownerDocument.body.children.length", { target: "Inner" }))).toBe("2");
  });

  test("a reading function's own mistakes are reported, and ask nobody", async () => {
    for (const source of ["() => document.querySelector('nav').id", "() => missing", "() => main.querySelector('!')"])
      await agent.fails("error", "evaluate", { function: source });
    for (const source of ["() => {", "1) }, document.title = 'x', function () { (1"])
      await agent.fails("bad_input", "evaluate", { function: source });
  });

  test("a function that writes, fetches or needs the page's own objects asks, and does nothing meanwhile", async () => {
    const write = "document.title = 'written'";
    for (const source of [
      `() => { ${write} }`,
      `() => { try { ${write} } catch { return 1 } }`,
      "() => document.querySelector('button')['cl' + 'ick']()",
      "() => fetch('/sent')",
      "() => { new Image().src = '/sent' }",
      "() => { location = '/sent' }",
      `async () => { await 1; ${write} }`,
      `() => ({ get late() { ${write} } })`,
      `() => ({ toJSON() { ${write} } })`,
      `() => { (async () => ({ then() { ${write} } }))(); return 1 }`,
      `async () => ({ then() { ${write} } })`,
      `() => { document.fonts.ready.then(() => { ${write} }); return 1 }`,
      `() => { throw { toString() { ${write} } } }`,
      "() => window.shopState",
      "() => typeof lexical",
      "() => open.length + ''",
      "() => Object.keys(window).length",
      "() => frames[0].innerGlobal",
      "() => main.privateState",
      "() => Object.keys(main)",
      "() => document.querySelector('my-box').value",
      "() => document.querySelector('button').onclick",
      "() => [1].last()",
    ])
      expect(await question(source), source).toContain("run a script with the page's full powers");
    expect(await agent.value("document.title")).toBe("Shop");
    expect(site.received("/sent")).toEqual([]);
  });

  test("a read of cookies or storage is known for one, however it is spelt", async () => {
    for (const source of [
      "() => document['coo' + 'kie']",
      "() => { try { return window['local' + 'Storage'].token } catch { return 'none' } }",
      "() => frames[0].document['coo' + 'kie']",
      "() => document.querySelector('my-box').shadowRoot.querySelector('iframe').contentWindow['local' + 'Storage'].token",
      "() => { main.id = 'x'; return document.cookie }",
    ])
      expect(await question(source), source).toContain(
        `cookies or storage, with the page's full powers on ${site.url("")}`,
      );
  });

  test("a yes for the task covers later scripts, but not cookies, which stay masked", async () => {
    const as = { agent: "granted" };
    await agent.call("navigate", { url, ...as });
    const id = requestOf(await evaluate("() => ++shopState.items", as));
    const [card] = await owner.requests();
    expect(card).toMatchObject({ id, kind: "script", origin: site.url(""), scopes: ["once", "task"] });
    expect(card.details).toContain("| () => ++shopState.items");
    await owner.approve(id, "task");
    expect(resultOf(await outcome(agent, "wait_for", { id, ...as }))).toBe("3");
    const hidden = "lexical, document['coo' + 'kie']";
    expect(resultOf(await evaluate(`() => (${hidden})`, as))).toBe('"sid=•••; lang=•••"');
    expect(await agent.fails("error", "evaluate", { function: `() => { throw (${hidden}) }`, ...as })).not.toContain(
      COOKIE,
    );

    const once = requestOf(await evaluate("() => document.cookie", as));
    expect((await owner.cli(["approve", once, "--scope", "task"])).status).toBe(1);
    await owner.approve(once);
    expect(await outcome(agent, "wait_for", { id: once, ...as })).toContain(COOKIE);
    await question("() => document.cookie", as);
  });
});

test("a response that echoes a cookie or an authorization header is masked", async () => {
  site.route("/echo", ({ headers }, response) => response.end(`${headers.cookie} ${headers.authorization.slice(7)}`));
  await agent.open(`<script>document.cookie = "sid=${COOKIE}"; fetch("/echo", { headers: { authorization: "Bearer b34r3r-token" } })
    .then((response) => response.text()).then(() => document.body.append("Done"))</script><body>`);
  await agent.call("wait_for", { text: "Done" });
  const index = Number(/(\d+)\. GET/.exec(await agent.call("network_requests", { filter: "echo" }))[1]);
  expect(await agent.call("network_request", { index, part: "response-body" })).toMatch(/sid=•••.* •••$/);
});

test("any script asks while a password is filled in, in any frame, or shown on a later page", async () => {
  await agent.open(`<iframe src="${site.crossPage("<input type=password aria-label=Password>")}"></iframe>`);
  expect(await agent.value("1 + 1")).toBe(2);
  await agent.call("type", { target: "Password", text: "hunter2-hunter2" });
  await question("() => 1 + 1");
  await agent.open("<input type=password hidden value=prefilled-password>");
  await question("() => [...document.querySelector('input').getAttribute('value')].reverse()");
  await agent.open("<p>You typed hunter2-hunter2</p>");
  await question("() => [...document.body.innerText].reverse()");
});

test("a request is withdrawn when its page leaves for another origin", async () => {
  let leave = () => {};
  const asked = new Promise((resolve) => {
    leave = resolve;
  });
  site.route("/leave", (_, response) => asked.then(() => response.end()));
  await agent.open(
    `<script>fetch("/leave").then(() => { location = "${site.crossPage("<title>Other</title>")}" })</script>`,
  );
  const id = requestOf(await evaluate("() => { document.title = 'written' }"));
  leave();
  expect(await outcome(agent, "wait_for", { id })).toMatch(/^stale_ref: .*withdrawn/);
  expect(await agent.value("document.title")).toBe("Other");
});

test("deny leaves only reading, even under development, and allow leaves only the question about cookies", async () => {
  owner.setPolicy("tools: { script: deny }\n");
  await agent.open("<title>Kept</title>");
  expect(await outcome(agent, "evaluate", { function: "document.body.id = 'x'" })).toMatch(
    /^policy: .*tools\.script: deny/,
  );
  await agent.fails("policy", "evaluate", { function: "document.cookie" });
  expect(await agent.value("document.title")).toBe("Kept");
  owner.setPolicy("dev_hosts: []\ntools: { script: allow }\n");
  expect(await outcome(agent, "evaluate", { function: "document.title = 'New'" })).toContain('result: "New"');
  await question("localStorage.length");
});
