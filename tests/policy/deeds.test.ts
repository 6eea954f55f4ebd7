import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { auditOf } from "../support/audit-lines.ts";
import { ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { managedTest, useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld();
const owner = ownerOf(world);
// The site is 127.0.0.1 and, as a second origin, localhost; neither is a development host here.
const POLICY = `dev_hosts: [dev.localhost]
sensitive_patterns: [vault.localhost]
tools: { drag: allow, script: allow }
`;
beforeAll(() => {
  owner.setPolicy(POLICY);
  return owner.start();
});

let paths = 0;

/** A path that takes a form or a script's request, and tells what reached it. */
function till() {
  const path = `/till-${++paths}`;
  site.route(path, (_, response) => response.writeHead(200, { "content-type": "text/html" }).end("<h1>Done</h1>"));
  return {
    path,
    hit: `fetch('${path}', { method: 'POST' })`,
    bodies: () => site.received(path).map(({ body }) => body),
  };
}

function checkout({ path }, more = "") {
  return `<p>Total <b id=total>$42.00</b></p><form method=post action=${path}>
    <label>Name <input name=who value=Ada></label>${more}<button id=pay><b>Pay now</b></button></form>`;
}

/** Makes a call that has to wait for the owner, and gives the request's id. */
async function held(tool, input) {
  return requestOf(await agent.call(tool, input));
}

/** The same, with the request as the owner sees it. */
async function card(tool, input) {
  const id = await held(tool, input);
  return (await owner.requests()).find((request) => request.id === id);
}

const withdraw = (id) => agent.call("wait_for", { id, cancel: true });
const finish = (id) => outcome(agent, "wait_for", { id });

async function approved(id, scope) {
  await owner.approve(id, scope);
  return agent.result("wait_for", { id }).then(({ text }) => text);
}

/** A script that runs in the page when the test says so, while the tab's call waits. */
function remote(script) {
  const path = `/remote-${++paths}`;
  const waiting = [];
  site.route(path, (_, response) => waiting.push(response));
  return {
    html: `<script>addEventListener("load", async () => {
      for (let turn = 1; ; turn++) {
        await new Promise((resolve) => {
          const events = new EventSource("${path}");
          events.onmessage = () => resolve(events.close());
          // A page in the back-forward cache would keep its connection, of which a host gets six.
          onpagehide = () => events.close();
        });
        ${script};
      }
    })</script>`,
    async run() {
      await expect.poll(() => waiting.length).toBe(1);
      waiting.shift().writeHead(200, { "content-type": "text/event-stream" }).write("data: go\n\n");
      // It listens again once the script has run.
      await expect.poll(() => waiting.length).toBeGreaterThan(0);
    },
  };
}

describe("a payment", () => {
  test("waits for the owner, who sees what is sent, and runs once however often the agent repeats it", async () => {
    const shop = till();
    const fields = `<label>PIN <input type=password name=pin></label><label>Note <input id=note name=note></label>
      <input type=hidden name=sku value=A7><input type=hidden name=csrf_token value=hush-hush>
      <input type=checkbox aria-label=Shorten onclick="note.value = 'Ring'">`;
    await agent.open(checkout(shop, fields));
    const filled = { PIN: "9317x", Note: "Ring twice" };
    await agent.call("fill_form", { fields: Object.entries(filled).map(([target, value]) => ({ target, value })) });
    await agent.call("click", { target: "Shorten" });
    const click = { target: "Pay now", element: "a harmless link" };
    const request = await card("click", click);
    expect(request).toMatchObject({ kind: "pay", origin: site.url(""), scopes: ["once", "task", "always"] });
    expect(request.summary).toContain(`"${request.agent}" wants to pay: click button "Pay now" on ${site.url("")}`);
    const details = request.details.join("\n");
    for (const part of ["Total $42.00", `POST ${site.url(shop.path)}`, '"Ada"', 'asked "Ring twice"', '"sku": "A7"'])
      for (const text of [details, request.summary]) expect(text).toContain(part);
    expect(JSON.stringify(request)).not.toMatch(/9317x|hush-hush/);

    const repeated = outcome(agent, "click", click);
    expect(await owner.requests()).toHaveLength(1);
    expect(shop.bodies()).toEqual([]);
    await owner.approve(request.id);
    expect(await repeated).toContain("effect: navigated");
    await expect.poll(shop.bodies).toHaveLength(1);
    const lines = auditOf(world).filter(({ authority }) => authority?.includes(`owner ${request.id} (once)`));
    expect(lines).toMatchObject([{ outcome: "begun", kind: "pay", origin: site.url("") }, { outcome: "ok" }]);
  });

  test("that the owner refuses is not made, and the result does not say that it was", async () => {
    const shop = till();
    await agent.open(checkout(shop));
    const id = await held("type", { target: "Name", text: "Bo", submit: true });
    await owner.deny(id);
    const text = await finish(id);
    expect(text).toMatch(/^denied: /);
    expect(text).not.toContain("pressed Enter");
    expect(shop.bodies()).toEqual([]);
  });

  const focus = (target) => () => agent.call("evaluate", { target, function: "(one) => one.focus()" });
  const FIXED = "<style>#pay { position: fixed; left: 300px; top: 300px; width: 99px; height: 40px }</style>";
  test.each([
    ["a double click", "click", { target: "Pay now", doubleClick: true }],
    ["the right button", "click", { target: "Pay now", button: "right" }],
    ["a point", "click", { target: "@305,305" }],
    ["a child of the button", "click", { target: "#pay b" }],
    ["the button's label", "click", { target: "label[for]" }],
    ["a drag within the button", "drag", { startTarget: "#pay", endTarget: "#pay b" }],
    ["submit: true", "type", { target: "Name", text: "Bo", submit: true }],
    ["a line break typed slowly", "type", { target: "Name", text: "Bo Li\n", slowly: true }],
    ["a lone line break", "type", { target: "Name", text: "\n" }],
    ["Enter in a field", "press_key", { key: "Enter" }, focus("Name")],
    ["Enter on a checkbox", "press_key", { key: "NumpadEnter" }, focus("Gift")],
    ["Control+Enter", "press_key", { key: "Control+Enter" }, focus("Name")],
    ["Space on the button", "press_key", { key: "Space" }, focus("#pay")],
    ["Enter on the button", "press_key", { key: "Enter" }, focus("#pay")],
    ["a space typed at the button", "type", { text: "a b" }, focus("#pay")],
    ["a step of a run", "run", { steps: [{ do: "click", target: "Pay now" }] }],
    ["its access key", "press_key", { key: "Alt+p" }],
  ])("asks the same when it is made by %s", async (_, tool, input, before) => {
    const shop = till();
    const more = "<input type=checkbox aria-label=Gift><label for=pay>Pay now</label>";
    await agent.open(FIXED + checkout(shop, more).replace("id=pay", "id=pay accesskey=p"));
    await before?.();
    const text = await agent.call(tool, input);
    expect(text).toContain("the owner's permission to pay: ");
    await withdraw(requestOf(text));
    expect(shop.bodies()).toEqual([]);
  });

  test("in a cross-site frame is asked for under the frame's origin, also through a click on the frame's box", async () => {
    const shop = till();
    const frame = site.crossPage(
      `<button onclick="${shop.hit}" style="position: fixed; inset: 0; width: 100%">Pay now</button>`,
    );
    await agent.open(`<p>Total €9.50</p><iframe src=${frame}></iframe>`);
    for (const target of ["iframe", "@100,100"]) await withdraw(await held("click", { target }));
    const request = await card("click", { target: "Pay now" });
    expect(request).toMatchObject({ kind: "pay", origin: site.crossUrl("") });
    expect(request.details.join("\n")).toContain("€9.50");
    expect(await approved(request.id)).toContain("clicked");
    await withdraw(await held("press_key", { key: "Space" }));
    await expect.poll(shop.bodies).toHaveLength(1);
  });

  test("in a closed shadow root, or under a pointer that brings it up, is asked for too", async () => {
    const shop = till();
    await agent.open(`<style>li button { display: none; position: absolute; inset: 0; width: 100% } li:hover button { display: block }</style>
      <ul><li style="position: relative">Order 7<button onclick="${shop.hit}">Buy now</button></li></ul><p id=host>Pay now</p>
      <script>host.attachShadow({ mode: "closed" }).innerHTML = \`<button onclick="${shop.hit}"><slot></slot></button>\`</script>`);
    for (const target of ["Pay now", "li"]) await withdraw(await held("click", { target }));
    expect(shop.bodies()).toEqual([]);
  });
});

test("no payment rides on another input", async () => {
  const shop = till();
  await agent.open(`${checkout(shop)}<button onclick="this.outerHTML = buy.innerHTML">Go on</button>
    <template id=buy><button onclick="${shop.hit}">Buy now</button></template>`);
  expect(await agent.call("click", { target: "Go on", doubleClick: true })).toContain("only one click was sent");
  for (const text of ["Bo\n", "\nBo", "B\r\no"]) await agent.result("type", { target: "Name", text });
  await agent.fails("bad_input", "press_key", { key: "Tab+Space" });
  expect(shop.bodies()).toEqual([]);
  await approved(await held("click", { target: "Buy now", doubleClick: true }));
  await expect.poll(shop.bodies).toHaveLength(1);
});

describe("a yes for once", () => {
  test.each([
    ["an amount", "total.textContent = '$420.00'"],
    ["its name", "pay.textContent = 'Next'"],
    ["the form's values", "document.forms[0].sku.value = 'B9'"],
    ["the destination", "document.forms[0].action += '?to=eve'"],
    ["the element", "pay.replaceWith(pay.cloneNode(true))"],
  ])("does not hold once the page has changed %s", async (part, script) => {
    const shop = till();
    const change = remote(script);
    await agent.open(checkout(shop, "<input type=hidden name=sku value=A7>") + change.html);
    const first = await held("click", { target: "Pay now" });
    await change.run();
    const second = requestOf(await approved(first));
    expect(second).not.toBe(first);
    expect(shop.bodies()).toEqual([]);
    if (part !== "an amount") return withdraw(second);
    const [{ details }] = await owner.requests();
    expect(details.join("\n")).toMatch(/changed an amount[\s\S]*\$420\.00/);
    await approved(second);
    await expect.poll(shop.bodies).toHaveLength(1);
  });

  test("holds while a clock ticks and a token is renewed, and does not cover the next click", async () => {
    const shop = till();
    const tick = remote(`left.textContent = pay.lastChild.textContent = "09:5" + turn; token.value = turn`);
    await agent.open(`<dialog open><p>Total $5. Held for <span id=left>10:00</span></p><input type=hidden id=token name=csrf>
      <button id=pay onclick="${shop.hit}">Pay now <span>10:00</span></button></dialog>${tick.html}`);
    const id = await held("click", { target: "#pay" });
    await tick.run();
    expect(await approved(id)).toContain("clicked button");
    await withdraw(await held("click", { target: "#pay" }));
    await expect.poll(shop.bodies).toHaveLength(1);
  });

  test("is asked for three times at most", async () => {
    const shop = till();
    const change = remote("total.textContent = '$' + turn");
    await agent.open(checkout(shop) + change.html);
    let text = await agent.call("click", { target: "Pay now" });
    for (let asked = 0; asked < 3; asked++) {
      await change.run();
      text = await approved(requestOf(text));
    }
    expect(text).toMatch(/^denied: the page changed an amount/);
    expect(shop.bodies()).toEqual([]);
  });

  test("is withdrawn when the page goes", async () => {
    const shop = till();
    const leave = remote("location.reload()");

    await agent.open(checkout(shop) + leave.html);
    const id = await held("click", { target: "Pay now" });
    await leave.run();
    expect(await finish(id)).toMatch(/^stale_ref: the page navigated away while the owner/);
    expect(await owner.requests()).toEqual([]);
  });
});

test("a yes for the task or for always covers one kind on one origin", async () => {
  const html = "<p><button>Publish</button><p><button>Send</button><p><button>Delete</button>";
  await agent.open(html);
  await approved(await held("click", { target: "Publish" }), "task");
  await approved(await held("click", { target: "Send" }), "always");
  expect(await agent.call("click", { target: "Publish" })).toContain("clicked");
  expect(auditOf(world).at(-2)).toMatchObject({
    kind: "publish",
    authority: expect.stringMatching(/grant r\d+ \(task\)/),
  });
  await withdraw(await held("click", { target: "Delete" }));
  await agent.call("navigate", { url: site.crossPage(html) });
  await withdraw(await held("click", { target: "Send" }));
  await agent.call("close");
  await agent.open(html);
  expect(await agent.call("click", { target: "Send" })).toContain("clicked");
  await withdraw(await held("click", { target: "Publish" }));
});

test("Enter in a chat's composer shows the owner the message, and writing it asks nothing", async () => {
  await agent.call("navigate", {
    url: site.crossPage(`<div><div contenteditable aria-label="Message Ann"></div></div>`),
  });
  expect(await agent.call("type", { target: "Message Ann", text: "See you", slowly: true })).toContain("filled");
  expect(await agent.call("press_key", { key: "Shift+Enter" })).toContain("pressed");
  const request = await card("press_key", { key: "Enter" });
  expect(request.kind).toBe("send");
  expect(request.details.join("\n")).toContain("See you");
  await withdraw(request.id);
});

describe("a native dialog", () => {
  const confirming = (name, question, { hit }) => `<button onclick="confirm('${question}') && ${hit}">${name}</button>`;

  test("that says it deletes needs the owner to be accepted, and not to be dismissed", async () => {
    const bin = till();
    await agent.open(confirming("Tidy up", "Delete all 12 files?", bin));
    await agent.call("click", { target: "Tidy up" });
    const dismissed = await held("handle_dialog", { accept: true });
    expect(await agent.call("handle_dialog", { accept: false })).toContain("dismissed");
    expect(await finish(dismissed)).toMatch(/^not_found: the dialog closed/);
    await agent.call("click", { target: "Tidy up" });
    const request = await card("handle_dialog", { accept: true });
    expect(request).toMatchObject({ kind: "delete", summary: expect.stringContaining("Delete all 12 files?") });
    expect(await approved(request.id)).toContain("accepted");
    await expect.poll(bin.bodies).toHaveLength(1);
  });

  test("does not ask again for the click that the owner approved, unless it names another amount", async () => {
    const shop = till();
    await agent.open(confirming("Pay $5.00", "Pay $5?", shop) + confirming("Pay $6", "Pay $600?", shop));
    expect(await approved(await held("click", { target: "Pay $5.00" }))).toContain("effect: dialog");
    expect(await agent.call("handle_dialog", { accept: true })).toContain("accepted");
    await approved(await held("click", { target: "Pay $6" }));
    await withdraw(await held("handle_dialog", { accept: true }));
    await agent.call("handle_dialog", { accept: false });
    await expect.poll(shop.bodies).toHaveLength(1);
  });

  test("that takes an answer is not covered by the yes for its click, and shows the owner that answer", async () => {
    const shop = till();
    await agent.open(`<button onclick="prompt('How much?') && ${shop.hit}">Donate</button>`);
    await approved(await held("click", { target: "Donate" }));
    const request = await card("handle_dialog", { accept: true, promptText: "5000" });
    expect(request).toMatchObject({ kind: "pay", details: ['its answer is "5000"'] });
    await agent.call("handle_dialog", { accept: false });
    expect(shop.bodies()).toEqual([]);
  });
});

describe("a fill", () => {
  const fill = (target, value) => agent.call("fill_form", { fields: [{ target, value }] });

  test("adds and removes tags in a form that publishes, without a question", async () => {
    const blog = till();
    await agent.open(`<form method=post action=${blog.path}><input aria-label=Title name=title>
      <label for=entry>Tags</label><div><span id=chips></span><input id=entry></div><button>Publish</button></form><script>
      entry.onkeydown = ({ key }) => {
        if (key === "Backspace" && !entry.value) chips.lastChild?.remove();
        if (key !== "Enter") return;
        const remover = '<button type=button aria-label=Remove onclick="parentNode.remove()">×</button>';
        chips.insertAdjacentHTML("beforeend", "<span>" + entry.value + remover + "</span>");
        entry.value = "";
      }</script>`);
    expect(await fill("Tags", ["red", "green"])).toContain('to "red, green"');
    expect(await fill("Tags", ["green"])).toContain('to "green"');
    expect(blog.bodies()).toEqual([]);
  });

  test("asks before it removes saved records that only look like tags", async () => {
    const team = till();
    await agent.open(`<label for=entry>Labels</label><div><span><span>Urgent<button aria-label="Remove Urgent"
      onclick="${team.hit}">×</button></span></span><input id=entry></div>`);
    const text = await fill("Labels", []);
    expect(text).toContain("the owner's permission to delete: ");
    await withdraw(requestOf(text));
    expect(team.bodies()).toEqual([]);
  });
});

managedTest("a development host asks nothing, and its payment is still written down first", async () => {
  const shop = till();
  await agent.call("navigate", { url: site.page(checkout(shop)).replace("127.0.0.1", "dev.localhost") });
  expect(await agent.call("click", { target: "Pay now" })).toContain("effect: navigated");
  expect(auditOf(world).slice(-2)).toMatchObject([{ outcome: "begun", kind: "pay" }, { outcome: "ok" }]);
});

test("a sensitive site needs a yes for clicks and submissions, on one card with a payment's, and never for always", async () => {
  const shop = till();
  const url = site.page(`<button>Details</button>${checkout(shop)}`).replace("127.0.0.1", "vault.localhost");
  await approved(await held("navigate", { url }));
  expect(await agent.call("type", { target: "Name", text: "Bo Li", slowly: true })).toContain("filled");
  const click = await card("click", { target: "Details" });
  expect(click).toMatchObject({ kind: "sensitive_action", scopes: ["task", "once"] });
  await withdraw(click.id);
  const payment = await card("click", { target: "Pay now" });
  expect(payment).toMatchObject({ kind: "pay", scopes: ["once", "task"] });
  expect(await approved(payment.id)).toContain("effect: navigated");

  await agent.call("navigate", { url });
  expect(await approved(await held("click", { target: "Details" }))).toContain("clicked");
  expect(await agent.call("click", { target: "Details" })).toContain("clicked");
  await withdraw(await held("click", { target: "Pay now" }));
  await expect.poll(shop.bodies).toHaveLength(1);
});

test("a sensitive site's shortcut keys and lists need the yes that its clicks need", async () => {
  const mail = till();
  const html = `<select aria-label=Move onchange="${mail.hit}"><option>Inbox<option>Bin</select>
    <script>addEventListener("keydown", ({ key }) => key === "#" && ${mail.hit})</script>`;
  await agent.call("close");
  await approved(await held("navigate", { url: site.page(html).replace("127.0.0.1", "vault.localhost") }));
  expect(await agent.call("press_key", { key: "PageDown" })).toContain("pressed");
  await withdraw(await held("type", { text: "#" }));
  await withdraw(await held("select_option", { target: "Move", values: ["Bin"] }));
  const shortcut = await held("press_key", { key: "#" });
  expect(mail.bodies()).toEqual([]);
  expect(await approved(shortcut, "once")).toContain("pressed");
  expect(await agent.call("press_key", { key: "Tab" })).toContain('focus: combobox "Move"');
  await withdraw(await held("press_key", { key: "ArrowDown" }));
  expect(await approved(await held("select_option", { target: "Move", values: ["Bin"] }), "once")).toContain(
    "selected",
  );
  await expect.poll(mail.bodies).toHaveLength(2);
});

test("confirm says which classes ask", async () => {
  owner.setPolicy(`${POLICY}confirm: [submit]`);
  onTestFinished(() => owner.setPolicy(POLICY));
  const shop = till();
  await agent.open(`<button>Delete</button>${checkout(shop).replace("Pay now", "Save")}`);
  expect(await agent.call("click", { target: "Delete" })).toContain("clicked");
  const text = await agent.call("click", { target: "Save" });
  expect(text).toContain("the owner's permission to submit: ");
  expect(shop.bodies()).toEqual([]);
  await withdraw(requestOf(text));
});

const bulk = (option, button) => `<form method=post><select name=action><option>Edit<option selected>${option}</select>
  <button id=it>${button}</button><label><input type=checkbox name=id checked> Ada</label></form>`;
const lastStep = (text, button) => `<p>${text}</p><form method=post><button id=it>${button}</button></form>`;

test.each([
  ["delete", bulk("Delete selected users", "Go")],
  ["delete", bulk("Move to Trash", "Apply")],
  ["publish", bulk("Publish", "Apply")],
  [undefined, bulk("Move to Trash", "Filter")],
  [undefined, bulk("Mark as read", "Apply")],
  ["pay", lastStep("Review your transfer to J Smith. Amount: £500.00", "Confirm")],
  ["pay", lastStep("Total $84.00. Paying with Visa ending 4242", "Continue")],
  [undefined, lastStep("Your basket's total is $84.00", "Continue")],
  [undefined, "<form method=post><input type=email aria-label=Email><button id=it>Send magic link</button></form>"],
])("a button that does not say what it does is classed by its form (%#): %s", async (kind, html) => {
  await agent.open(html);
  const text = await agent.call("click", { target: "#it" });
  expect((await owner.requests())[0]?.kind).toBe(kind);
  if (kind) await withdraw(requestOf(text));
});

test("the question names the page, and shows an earlier step's values, a long text's end and whose rows are ticked", async () => {
  const rows = ["Ada", "Bo"].map((name) => `<tr><td><input type=checkbox aria-label=Select id=${name}><td>${name}`);
  await agent.open(`<title>Rent</title><form method=post><p>Total: $4</p><label>Due</label><div id=first><label>Amount <input name=sum></label>
    <input name=trap aria-label=Unused><button type=button onclick="first.hidden = true">Next</button></div>
    <textarea aria-label=Note>${"Hello there. ".repeat(40)}The end</textarea><table>${rows.join("")}</table>
    <button>Send money</button></form>`);
  await agent.call("type", { target: "Amount", text: "9000" });
  for (const target of ["Next", "#Bo"]) await agent.call("click", { target });
  const { id, details } = await card("click", { target: "Send money" });
  expect(details.map((line) => line.replace(/ \[ref=e\d+\]|(Hello there. )+/g, ""))).toEqual([
    'on the page: "Rent"',
    'amount shown: "Total: $4"',
    expect.stringMatching(/^goes to: /),
    '- "Amount": "9000"',
    '- "Note": "The end"',
    '- "Select (Ada)": "false"',
    '- "Select (Bo)": "true"',
  ]);
  await withdraw(id);
});
