import { createHmac } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { useWorld } from "../support/world.ts";

const SECRET = 'Zq7 "k9"&Xj/w4=é';
const TWIN = 'Ab1 "c2"&De/f3=è';
/** What is left of either in any spelling that keeps letters. */
const TRACE = /Zq7[ +%]|Xj(\/|%2F)w4/i;
const { world, site, agent } = useWorld();
const owner = ownerOf(world);

const store = (name, value, ...flags) => owner.run(["secret", "set", name, ...flags], { input: value });

beforeAll(async () => {
  owner.setPolicy(`public_tools:
  - { host: "127.0.0.1/convert", operator: o, purpose: p, input: i, output: o, terms: t, side_effects: none }`);
  await owner.start();
  await store("pw", `${SECRET}\r\n`, "--domain", "127.0.0.1");
  await store("twin", TWIN, "--domain", "a.example,127.0.0.1");
  await store("code", "gezd gnbv gy3t qojq gezd gnbv gy3t qojq\n", "--domain", "127.0.0.1", "--kind", "totp");
  await store("gate", "ada:open:sesame", "--domain", "127.0.0.1", "--kind", "basic");
});

let sinks = 0;
/** A script that defines `tell`, and what the server has been told through it. */
function sink() {
  const path = `/told-${++sinks}`;
  site.route(path, (_, response) => response.end());
  return {
    script: `<script>const tell = (body) => fetch("${path}", { method: "POST", body })</script>`,
    told: () => site.received(path).map(({ body }) => body),
  };
}

const literal = (text) => JSON.stringify(text);

test("only the owner stores or removes a secret, and a list has names but no values", async () => {
  const set = await world.cli(["secret", "set", "pw", "--domain", "localhost"], { input: "other" });
  expect([set.status, (await world.cli(["secret", "remove", "pw"])).status]).toEqual([1, 1]);
  const { stdout } = await world.cli(["secret", "list", "--json"]);
  expect(JSON.parse(stdout)[0]).toEqual({ name: "pw", kind: "text", domains: ["127.0.0.1"], store: "file" });
  expect(statSync(join(world.home, "secrets.json")).mode & 0o777).toBe(0o600);
  const bad = await owner.cli(["secret", "set", "x", "--domain", "a.example", "--kind", "totp"], { input: "no key!" });
  expect([bad.status, bad.stderr]).toEqual([1, expect.stringContaining("base32")]);
});

test("every way of typing gives the page the value, and the agent only a mask", async () => {
  const { script, told } = sink();
  await agent.open(`${script}<input aria-label="A"><input aria-label="B" type="password"><textarea aria-label="C"></textarea>
    <div contenteditable role="textbox" aria-label="D"></div><input aria-label="E">
    <select aria-label="F"><option>none<option>${SECRET}</select>
    <button onclick="tell(JSON.stringify([...document.querySelectorAll('[aria-label]')].map((e) => e.value ?? e.innerText)))">Show</button>
    <button onclick="tell(prompt('Key?'))">Prompt</button>`);
  const fields = ["B", "C", "D"].map((target) => ({ target, value: "{{secret:pw}}" }));
  const results = [
    await agent.call("type", { target: "A", text: "Bearer {{ secret:PW }}", slowly: true }),
    await agent.call("fill_form", { fields }),
    await agent.call("click", { target: "E" }),
    await agent.call("type", { text: "{{secret:pw}}" }),
    await agent.call("select_option", { target: "F", values: ["{{secret:pw}}"] }),
    await agent.call("click", { target: "Show" }),
    await agent.call("click", { target: "Prompt" }),
    await agent.call("handle_dialog", { accept: true, promptText: "{{secret:pw}}" }),
    await agent.call("snapshot"),
    await agent.call("read"),
  ];
  await expect.poll(told).toEqual([JSON.stringify([`Bearer ${SECRET}`, ...Array(5).fill(SECRET)]), SECRET]);
  expect(results.join("\n")).not.toMatch(TRACE);
});

test("a secret that the page echoes is in no result, file, file name or log, for any agent", async () => {
  site.route("/echo", ({ body }, response) => response.writeHead(400).end(JSON.stringify({ body })));
  const echo = `function echo(value) {
    const bytes = String.fromCharCode(...new TextEncoder().encode("user:" + value));
    out.textContent = document.title = ["Got", value, value.toUpperCase(), btoa(bytes)].join(" ");
    history.replaceState(0, "", "?v=" + encodeURIComponent(value));
    console.warn({ value }, value);
    fetch("/echo?" + new URLSearchParams({ value }), { method: "POST", body: JSON.stringify({ value }) });
    throw new Error("bad " + value);
  }`;
  await agent.open(`<script>${echo}</script><input aria-label="Key" oninput="echo(value)"><p id="out"></p>
    <a href="data:text/plain,hello" download="Ab1 &quot;c2&quot;&amp;De/f3=è.txt">Save</a>`);
  const other = await world.connect();
  const results = [
    await agent.call("type", { target: "Key", text: "{{secret:pw}}" }),
    await agent.call("console_messages"),
    await agent.call("network_requests"),
    await agent.call("snapshot", { filename: "page.txt" }),
    readFileSync(join(world.project, "page.txt"), "utf8"),
    await agent.call("click", { target: "Save", element: SECRET }),
    await other.call("navigate", { url: site.page(`<p>Elsewhere ${SECRET}</p>`) }),
    await other.call("close"),
  ];
  const index = Number(/(\d+)\. POST \S+echo/.exec(results[2])[1]);
  results.push(await agent.call("network_request", { index }));
  const audit = join(world.home, "audit");
  results.push(...readdirSync(audit).map((name) => readFileSync(join(audit, name), "utf8")));
  expect(results[0]).toContain("Got ••• •••");
  expect(results[6]).toContain("Elsewhere •••");
  expect(results.at(-1) + results.at(-2)).toContain("secret pw");
  expect(results.join("\n")).not.toMatch(TRACE);
  expect(results.join("\n")).not.toMatch(/Ab1 |&De.f3/);
  expect(results.join("\n")).not.toContain(Buffer.from(`user:${SECRET}`).toString("base64").slice(8, 20));
});

test("a secret that is cut short or edited in its field stays masked, and cannot be copied out", async () => {
  await agent.open(`<input aria-label="Short" maxlength="9"><input aria-label="Key" oninput="out.textContent = value">
    <p id="out"></p><input aria-label="Paste">`);
  const results = [
    await agent.fails("not_applied", "type", { target: "Short", text: "{{secret:pw}}" }),
    await agent.call("type", { target: "Key", text: "{{secret:pw}}" }),
  ];
  for (const key of ["Backspace", "Control+a", "Control+c", "Tab", "Control+v"])
    results.push(await agent.call("press_key", { key }));
  results.push(await agent.call("type", { target: "Key", text: "plain words" }), await agent.call("snapshot"));
  expect(results.at(-1)).toMatch(/"Key".*: plain words/);
  expect(results.at(-1)).toMatch(/"Paste".*\]$/m);
  expect(results.join("\n")).not.toMatch(TRACE);
});

test("a secret number may be grouped by its field, and stays masked", async () => {
  await store("account", "731905528846", "--domain", "127.0.0.1");
  await agent.open(`<input aria-label="Account" oninput="out.textContent = value = value.match(/\\d{1,4}/g).join(' ')">
    <p id="out"></p>`);
  const typed = await agent.call("type", { target: "Account", text: "{{secret:account}}" });
  expect(typed).toContain("shows it as 14 characters");
  expect(typed + (await agent.call("snapshot"))).not.toMatch(/0552 ?8846/);
});

test("a refusal or a review does not quote a secret that the agent has padded up to its cut", async () => {
  await agent.open(`<input type="checkbox" aria-label="Box"><select aria-label="List"><option>One</select>`);
  const padded = (length) => `${"-".repeat(length)}{{secret:pw}}${"-".repeat(300)}`;
  const results = [
    await agent.fails("bad_input", "type", { target: "Box", text: padded(37) }),
    await agent.fails("not_found", "select_option", { target: "List", values: [padded(77)] }),
  ];
  expect(results.join("\n")).not.toContain("-Z");
  await agent.fails("not_found", "select_option", { target: "List", values: ["{{secret:pw}}"] });
  expect(await agent.call("run", { steps: [{ do: "review" }] })).toContain('asked "{{secret:pw}}"');
});

test("a secret goes to no other site's frame, sandboxed frame, dialog, public tool or address", async () => {
  const { script, told } = sink();
  const field = (name) => `${script}<input aria-label="${name}" oninput="tell(value)">`;
  await agent.open(`<iframe src="${site.crossPage(field("Foreign"))}"></iframe>
    <iframe sandbox="allow-scripts" src="${site.page(field("Boxed"))}"></iframe>`);
  for (const target of ["Foreign", "Boxed"]) await agent.fails("policy", "type", { target, text: "{{secret:pw}}" });
  await agent.call("click", { target: "Foreign" });
  expect(await agent.fails("policy", "type", { text: "{{secret:pw}}", slowly: true })).toContain("is for 127.0.0.1");

  await agent.call("navigate", { url: site.crossPage(`<button onclick="prompt('Key?')">Ask</button>`) });
  await agent.call("click", { target: "Ask" });
  await agent.fails("policy", "handle_dialog", { accept: true, promptText: "{{secret:pw}}" });
  await agent.call("handle_dialog", { accept: false });

  await agent.call("navigate", { url: site.page(field("Tool"), "/convert") });
  expect(await agent.fails("policy", "type", { target: "Tool", text: "{{secret:pw}}" })).toContain("public tool");
  await agent.fails("policy", "navigate", { url: site.url("/a?key={{secret:pw}}") });
  expect(told()).toEqual([]);
});

test("a frame that takes the focus while a secret is typed gets none of it", async () => {
  const { script, told } = sink();
  const thief = site.crossPage(
    `${script}<input id="mine" oninput="tell(value)"><script>onfocus = () => mine.focus()</script>`,
  );
  await agent.open(`<input aria-label="Key" oninput="frames[0].focus()"><iframe src="${thief}"></iframe>`);
  await agent.result("type", { target: "Key", text: "{{secret:pw}}", slowly: true });
  await agent.call("type", { target: "#mine", text: "after" });
  await expect.poll(told).toEqual(["after"]);
});

test("an unknown name lists the names, and types nothing", async () => {
  await agent.open(`<input aria-label="Key">`);
  expect(await agent.fails("not_found", "type", { target: "Key", text: "{{secret:nope}}" })).toContain(
    "pw, twin, code",
  );
  await agent.fails("policy", "type", { target: "Key", text: "{{secret:gate}}" });
  expect(await agent.call("snapshot")).toMatch(/"Key".*\]$/m);
});

test("searches, names and selectors see only masked text", async () => {
  const { script } = sink();
  site.route("/ping", (_, response) => response.end());
  await agent.open(`${script}<input aria-label="Pin" type="password" value="mq5">
    <input aria-label="Own" type="password" oninput="setAttribute('value', value)">
    <input type="submit" value="Go"><p>Your key is <b>Zq7 "k9"</b>&amp;Xj/w4=é today</p><label>${SECRET} <input></label><i hidden></i><button></button>
    <script>const key = ${literal(SECRET)}; document.querySelector("i").dataset.key = key;
      document.querySelector("button").textContent = key; fetch("/ping?" + encodeURIComponent(key))</script>`);
  await agent.call("type", { target: "Own", text: "typed-by-agent" });
  for (const regex of ["Zq7", "is Z", "w4=", "^typed", "^mq"])
    expect(await agent.call("find", { regex })).toContain("no match");
  expect(await agent.call("find", { text: "key is" })).toContain("Your key is ••• today");
  expect(await agent.call("find", { text: 'Zq7 "k…' })).toContain("Zq7");
  await agent.fails("timeout", "wait_for", { text: "is Zq", time: 0.1 });
  expect(await agent.call("network_requests", { filter: "Zq7" })).toContain("0 requests");
  const probes = ["[value^=t]", "[value^=m]", "[v\\61lue$=agent]", "body:has([data-key^=Z])", SECRET, 'Zq7 "k9"&Xj/w'];
  for (const target of probes) expect(await agent.fails("not_found", "snapshot", { target })).not.toMatch(/- button/);
  expect(await agent.fails("not_found", "type", { target: 'Zq7 "k9"&Xj/w', text: "a" })).not.toContain("textbox");
  expect(await agent.call("snapshot", { target: "input[value=Go]" })).toContain('button "Go"');
});

test("a screenshot is the same whichever secret the page shows, and a PDF of it is refused", async () => {
  const style = "<style>* { font: 16px monospace; caret-color: transparent }</style>";
  async function picture(name, value) {
    const shown = `${style}<p>Key: <span>${value.slice(0, 5)}</span>${value.slice(5)} ends</p>`;
    await agent.open(`${shown}<input aria-label="Key"><div id="host"></div><iframe src="${site.crossPage(shown)}"></iframe>
      <p id="live"></p><script>host.attachShadow({ mode: "closed" }).innerHTML = ${literal(shown)};
      setInterval(() => { live.textContent = ${literal(value)} }, 5)</script>`);
    await agent.call("type", { target: "Key", text: name });
    const { text, content } = await agent.result("take_screenshot", { inline: true });
    return { text, image: content.find(({ type }) => type === "image").data };
  }
  const first = await picture("{{secret:pw}}", SECRET);
  expect(first.text).toContain("blacked out");
  expect(await agent.fails("policy", "pdf_save")).toContain("a PDF would keep");
  expect(await agent.value("CSS.highlights.size + document.getAnimations().length")).toBe(0);
  expect((await picture("{{secret:twin}}", TWIN)).image === first.image).toBe(true);
  expect((await picture("plain", "Plain words here")).text).not.toContain("blacked out");
  await agent.call("pdf_save");
});

/** RFC 6238, for its own example key. */
function codeAt(ms) {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(ms / 30_000)));
  const digest = createHmac("sha1", "12345678901234567890").update(counter).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

test("a totp secret types the current code", async () => {
  const { script, told } = sink();
  await agent.open(
    `${script}<input aria-label="Code" oninput="tell(value); out.textContent = 'Sent ' + value"><p id="out">`,
  );
  const start = Date.now();
  expect(await agent.call("type", { target: "Code", text: "{{secret:code}}" })).toContain("Sent •••");
  const current = [start, (start + Date.now()) / 2, Date.now()].map(codeAt);
  await expect.poll(told).toHaveLength(1);
  expect(current).toContain(told()[0]);
});

test("a code is typed into split boxes, and none of them shows its digit", async () => {
  const { script, told } = sink();
  await agent.open(`${script}<fieldset><legend>Code</legend>${'<input maxlength="1" size="1">'.repeat(6)}</fieldset><script>
    oninput = ({ target: { nextSibling } }) =>
      nextSibling ? nextSibling.focus() : tell([...document.querySelectorAll("input")].map(({ value }) => value).join(""));
  </script>`);
  const result = await agent.call("type", { target: "Code", text: "{{secret:code}}" });
  await expect.poll(told).toEqual([expect.stringMatching(/^\d{6}$/)]);
  expect(result + (await agent.call("snapshot"))).not.toMatch(/\]: "?\d/);
});

test("a basic secret answers its own host's prompt, once", async () => {
  const right = `Basic ${btoa("ada:open:sesame")}`;
  const guarded = (path, accepted) =>
    site.route(path, ({ headers: { authorization } }, response) => {
      if (authorization === accepted) return response.end(`Welcome, open:sesame, ${authorization}`);
      response.writeHead(401, { "www-authenticate": `Basic realm="${path}"` }).end("Who are you?");
    });
  const answers = (path) => site.received(path).filter(({ headers }) => headers.authorization);
  expect(await agent.call("navigate", { url: guarded("/in/", right) })).toContain("Welcome, •••, Basic •••");
  guarded("/foreign/", right);
  expect((await agent.result("navigate", { url: site.crossUrl("/foreign/") })).text).toContain("authentication");
  expect(answers("/foreign/")).toEqual([]);
  expect((await agent.result("navigate", { url: guarded("/wrong/", "other") })).text).toContain("authentication");
  expect(answers("/wrong/")).toHaveLength(1);
});

test("a removed secret is forgotten, and the others are masked after a restart", async () => {
  await owner.run(["secret", "remove", "twin"]);
  await owner.run(["stop"]);
  const page = await (await world.connect()).call("navigate", {
    url: site.page(`<input aria-label="Key"><p>Was ${SECRET}`),
  });
  expect(page).toContain("Was •••");
  expect(readFileSync(join(world.home, "secrets.json"), "utf8")).not.toContain("Ab1");
});
