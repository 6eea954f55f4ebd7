import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { auditOf } from "../support/audit-lines.ts";
import { openViewer } from "../support/dashboard.ts";
import { admitted, answerCard, cardOf } from "../support/guests.ts";
import { at, click, colourOf, pixelsOf, press, typed, until, watch } from "../support/live.ts";
import { ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { tabOf, useWorld } from "../support/world.ts";

const SECRET = "tangerine-4711";
const POLICY =
  "dev_hosts: []\nallow: [127.0.0.1, localhost]\ndeny: [denied.test]\nsensitive_patterns: [127.0.0.1/vault]";
const { world, site, agent } = useWorld({
  config: `browser: { args: ["--host-resolver-rules=MAP *.test 127.0.0.1"] }`,
});
const owner = ownerOf(world);
let host: Awaited<ReturnType<typeof openViewer>>;
beforeAll(async () => {
  owner.setPolicy(POLICY);
  await owner.start();
  host = await openViewer(owner);
});

const elsewhere = (name, url) => url.replace("127.0.0.1", `${name}.test`);

/** A guest in a new tab of the agent's, which is then the only one. */
async function scene(role, html) {
  const tab = tabOf(await agent.open(html));
  onTestFinished(async () => {
    // The agent's own close would first wait for the guest's hands to be still.
    await host.ask("tab.close", { tab });
    await agent.call("close");
  });
  const guest = await admitted(host, world.project, role, [tab]);
  return Object.assign(guest, { tab, give: (...events) => guest.ask("tab.input", { tab, events: events.flat() }) });
}

describe("a guest who drives", () => {
  const pays = (path) => `<button ${at(0)} onclick="fetch('${path}', {method: 'POST'})">Pay now</button>`;

  test("types freely, without the clipboard or secrets, and is named to the agent and in the log", async () => {
    const guest = await scene(
      "drive",
      `<input ${at(0)} aria-label="Note" oninput="document.title = this.value"
        onkeydown="for (const end = Date.now() + 100; event.key === 'z' && Date.now() < end; );">`,
    );
    await guest.give(click(100, 20), typed("quokka"), { kind: "text", text: " {{secret:token}}" });
    await until(() => guest.stay().tabs[0].title).toBe("quokka {{secret:token}}");
    for (const keys of [press("c", 2), press("x", 4), press("v", 2), press("Insert", 8)])
      await expect(guest.give(keys)).rejects.toThrow(/^denied: .*clipboard/);
    expect(await agent.call("snapshot")).toContain('note: the guest "Ada" touched this page');
    const lines = auditOf(world).filter(({ task, tool }) => task === guest.id && tool === "guest input");
    expect(lines).toMatchObject([{ agent: "guest Ada", tab: guest.tab, origin: site.url("") }]);
    expect(JSON.stringify(auditOf(world))).not.toContain("quokka");

    // The page is slow to take this key, so the pause comes before the last of them.
    const typing = expect(guest.give(Array(100).fill(press("z")[0]))).rejects.toThrow(/^paused: /);
    await host.ask("agents.pause");
    onTestFinished(() => host.ask("agents.resume"));
    await typing;
  });

  test("needs the owner's yes to pay, by whichever input, and has no use of the agent's grant", async () => {
    const guest = await scene(
      "drive",
      `${pays("/paid")}<form method="post" action="/paid"><input ${at(50)} aria-label="Amount"><button ${at(100)}>Pay now</button></form>
      <iframe ${at(150)} src="${site.crossPage(pays("/paid"))}"></iframe>`,
    );
    const id = requestOf(await agent.call("click", { target: "@100,20" }));
    await answerCard(host, "pay", "task");
    await outcome(agent, "wait_for", { id });
    await until(() => site.received("/paid")).toHaveLength(1);

    const disguised = { kind: "key", type: "down", key: "\r", code: "KeyA", keyCode: 65 };
    const ways = [
      click(100, 20),
      press(" "),
      click(100, 170),
      [...click(100, 70), ...press("Enter")],
      [{ kind: "text", text: "\n" }],
      [disguised],
    ];
    for (const events of ways) {
      const refused = expect(guest.give(events)).rejects.toThrow(/^denied: that needs the owner's yes/);
      expect((await cardOf(host, "pay")).summary).toMatch(/^"guest Ada" wants to pay: /);
      await expect(guest.give(typed("a"))).rejects.toThrow(/waits for the owner/);
      await answerCard(host, "pay");
      await refused;
    }
    const noted = expect(guest.give(click(100, 20))).rejects.toThrow('Their note: "Not today"');
    await answerCard(host, "pay", undefined, "Not today");
    await noted;
    expect(site.received("/paid")).toHaveLength(1);

    const paying = guest.give(click(100, 20));
    await answerCard(host, "pay", "once");
    await paying;
    await until(() => site.received("/paid")).toHaveLength(2);
    expect(auditOf(world)).toContainEqual(
      expect.objectContaining({ agent: "guest Ada", kind: "pay", outcome: "begun" }),
    );

    void guest.give(click(100, 20)).catch(() => {});
    await cardOf(host, "pay");
    await host.ask("guests.share", { guest: guest.id, tab: guest.tab, shared: false });
    await until(() => host.last("cards")).toEqual([]);
    expect(site.received("/paid")).toHaveLength(2);
  });

  test("cannot send a form again by reloading its answer", async () => {
    const answer = site.page("<title>Sent</title>", "/sent");
    const guest = await scene("drive", `<form method="post" action="${answer}"><button ${at(0)}>Next</button></form>`);
    await guest.give(click(100, 20));
    await until(() => guest.stay().tabs[0].title).toBe("Sent");
    await expect(guest.ask("tab.history", { tab: guest.tab, go: "reload" })).rejects.toThrow(/^denied: reloading/);
    expect(site.received("/sent")).toHaveLength(1);
  });

  test("neither reads nor accepts the dialog of a frame that is not allowed, and cannot fill the log by trying", async () => {
    const guest = await scene(
      "drive",
      `<button ${at(0)} onclick="frames[0].postMessage(0, '*')">Options</button>
      <iframe ${at(50)} src="${site.crossPage("<script>onmessage = () => confirm('Hush')</script>")}"></iframe>`,
    );
    const answer = (accept) => guest.ask("tab.dialog", { tab: guest.tab, accept });
    await guest.give(click(100, 20));
    await until(() => guest.stay().tabs[0].dialog?.message).toBe("Hush");
    owner.setPolicy(POLICY.replace(", localhost", ""));
    onTestFinished(() => owner.setPolicy(POLICY));
    await until(() => guest.stay().tabs[0].dialog.message).toContain("does not let guests see");
    for (let tries = 0; tries < 60; tries++) await expect(answer(true)).rejects.toThrow(/^policy: /);
    expect(auditOf(world).filter(({ task, outcome }) => task === guest.id && outcome === "policy").length).toBeLessThan(
      40,
    );
    await answer(false);
  });

  test("needs it to drag, and to accept a dialog", async () => {
    const guest = await scene(
      "drive",
      `<button ${at(0)} onclick="document.title = confirm('Delete this project?')">Options</button>`,
    );
    const [down, up] = click(300, 200);
    const dragging = guest.give(down, { ...up, x: 400 });
    expect((await answerCard(host, "drag", "once")).agent).toBe("guest Ada");
    await dragging;
    await guest.give(click(100, 20));
    await until(() => guest.stay().tabs[0].dialog?.type).toBe("confirm");
    const accepting = guest.ask("tab.dialog", { tab: guest.tab, accept: true });
    expect((await answerCard(host, "delete", "once")).agent).toBe("guest Ada");
    await accepting;
    await until(() => guest.stay().tabs[0].title).toBe("true");
  });

  test("goes only where an agent could, by the address bar or by a link", async () => {
    const unlisted = elsewhere("unlisted", site.page("<title>Unlisted</title>", "/unlisted"));
    const vault = site.page(`<title>Vault</title><button ${at(0)} onclick="fetch('/opened')">Next</button>`, "/vault");
    const guest = await scene("drive", `<a ${at(0)} href="${unlisted}">Away</a>`);
    const go = (url) => guest.ask("tab.navigate", { tab: guest.tab, url });
    for (const url of [elsewhere("denied", site.url("/denied")), "file:///", "javascript:1", host.address])
      await expect(go(url), url).rejects.toThrow(/^policy: /);
    await guest.give(click(100, 20));
    expect((await answerCard(host, "open")).summary).toMatch(/^"guest Ada" wants to open http:\/\/unlisted\.test/);
    await until(() => guest.last("notice")).toMatch(/was not opened/);
    expect([site.received("/denied"), site.received("/unlisted")]).toEqual([[], []]);

    const going = go(vault);
    await answerCard(host, "sensitive", "task");
    await going;
    await until(() => guest.stay().tabs[0]).toMatchObject({ title: "Vault", loading: false });
    for (const events of [press("#", 1), click(100, 20)]) {
      const refused = expect(guest.give(events)).rejects.toThrow(/^denied: /);
      await answerCard(host, "sensitive_action");
      await refused;
    }
    expect(site.received("/opened")).toEqual([]);
    const lines = auditOf(world).filter(({ task, tool }) => task === guest.id && tool === "guest navigate");
    expect(lines.map((line) => line.outcome)).toEqual(["policy", "policy", "denied", "ok"]);

    await host.ask("agents.pause");
    await expect(go(site.url("/"))).rejects.toThrow(/^paused: /);
    await host.ask("agents.resume");
  });
});

test("a guest who approves answers a shared tab's requests, once or for the task, and no others", async () => {
  const guest = await scene("approve", `<button onclick="this.textContent = 'Paid'">Pay now</button>`);
  const offered = async () => {
    await until(() => guest.stay().cards).toHaveLength(1);
    return guest.stay().cards[0];
  };
  const id = requestOf(await agent.call("click", { target: "Pay now" }));
  expect(await offered()).toMatchObject({ id, kind: "pay", tab: guest.tab, scopes: ["once", "task"] });
  await expect(guest.ask("card.approve", { id, scope: "always" })).rejects.toThrow(/^denied: /);
  await guest.ask("card.approve", { id, scope: "once" });
  expect(await outcome(agent, "wait_for", { id })).toContain("Paid");
  expect(auditOf(world)).toContainEqual(
    expect.objectContaining({ agent: "guest Ada", tool: "approve", element: `${id} once` }),
  );
  expect(auditOf(world)).toContainEqual(
    expect.objectContaining({ tool: "browser_click", authority: `guest Ada ${id} (once)` }),
  );

  const away = requestOf(await agent.call("navigate", { url: elsewhere("unlisted", site.url("/")) }));
  await until(() => guest.stay().cards[0]?.id).toBe(away);
  await guest.ask("card.deny", { id: away, note: "Not there" });
  expect(await agent.fails("denied", "wait_for", { id: away })).toContain(`the guest Ada refused ${away}`);

  const script = requestOf(await agent.call("evaluate", { function: "() => document.cookie" }));
  await expect(guest.ask("card.approve", { id: script, scope: "once" })).rejects.toThrow(/^not_found: /);
  await answerCard(host, "script");
  await agent.fails("denied", "wait_for", { id: script });

  const takeover = requestOf(await agent.call("ask_owner", { reason: "Sign in" }));
  await until(() => guest.stay()).toMatchObject({
    cards: [],
    tabs: [{ url: "", withheld: expect.stringContaining("taken") }],
  });
  await expect(guest.ask("card.approve", { id: takeover, scope: "once" })).rejects.toThrow(/^not_found: /);
  await answerCard(host, "takeover", "once");
  await outcome(agent, "wait_for", { id: takeover });
});

describe("a guest's frames", () => {
  /** Whatever must not be seen is the only red on these pages. */
  const STYLE = `<style>body { margin: 0; background: #fff } input, p { color: #f00; font: bold 60px sans-serif; width: 700px; margin: 0 }
    input[type=password] { color: #000 } p::selection { color: #f00 !important }</style>`;
  const HUES = `<div id="hue" style="position: fixed; inset: 45% 0; background: #0f0"></div>`;
  function redIn(frame) {
    const { data } = pixelsOf(frame);
    let red = 0;
    for (let at = 0; at < data.length; at += 4) if (data[at] > 150 && data[at + 1] < 50 && data[at + 2] < 50) red++;
    return red;
  }
  const reds = (viewer) =>
    [...new Map(viewer.events.frame.map((frame) => [frame.data, frame])).values()].map(redIn).filter(Boolean);

  test("never show a password, though it is shown and hidden again and again", async () => {
    const guest = await scene(
      "drive",
      `${STYLE}${HUES}<input id="field" type="password"><button ${at(100)} onclick="flicker()">Show</button>
      <script>function flicker(left = 40) {
        field.type = left % 2 ? "password" : "text";
        if (left > 0) return setTimeout(flicker, 20, left - 1);
        field.after(Object.assign(document.createElement("p"), { textContent: field.value }));
        hue.style.background = "#00f";
      }</script>`,
    );
    await watch(guest, "full", guest.tab);
    await until(() => colourOf(guest.last("frame"))).toBe("g");
    await guest.give(click(100, 20), typed("hunter"), click(100, 120));
    await until(() => colourOf(guest.last("frame"))).toBe("b");
    expect(reds(guest)).toEqual([]);
    // The page does show it, as the owner sees once the guest has gone.
    await guest.ask("guest.leave");
    await watch(host, "small", guest.tab);
    await until(() => host.last("frame") && redIn(host.last("frame"))).toBeGreaterThan(0);
    await watch(host, "small");
  });

  test("never show a stored secret: at once, in a frame, in a closed root, in passing or selected", async () => {
    await owner.run(["secret", "set", "token", "--domain", "127.0.0.1"], { input: SECRET });
    const guest = await scene(
      "drive",
      `<title>${SECRET} tange…</title>${STYLE}${HUES}<p>${SECRET}</p><span id="closed"></span><p id="passing"></p>
      <iframe style="position: fixed; bottom: 0; width: 700px" src="${site.crossPage(`${STYLE}<p>${SECRET}</p>`)}"></iframe>
      <script>document.getElementById("closed").attachShadow({ mode: "closed" }).innerHTML = '${STYLE.replace("\n", "")}<p>${SECRET}</p>';
      function flash(left = 20) {
        passing.textContent = left % 2 ? "${encodeURIComponent(btoa(SECRET)).replace(/%3D/g, "")}" : "";
        if (left > 0) setTimeout(flash, 30, left - 1);
        else hue.style.background = "#00f";
      }
      onkeydown = () => flash();</script>`,
    );
    await watch(guest, "full", guest.tab);
    await until(() => colourOf(guest.last("frame"))).toBe("g");
    // A mask on its beginning would let a driver spell it out, by searching a site that puts the words in its title.
    await until(() => guest.stay().tabs[0].title).toBe("••• tange…");
    await guest.give(press("a", 2));
    await until(() => colourOf(guest.last("frame"))).toBe("b");
    expect(reds(guest)).toEqual([]);
    await guest.ask("guest.leave");
    const { content } = await agent.result("take_screenshot", { type: "jpeg", inline: true });
    expect(redIn(content.find(({ type }) => type === "image"))).toBe(0);
  });

  test("are withheld in a takeover and off the policy, and end with the guest's removal", async () => {
    const guest = await scene("drive", `${STYLE}${HUES}`);
    const { tab } = guest;
    const red = site.page(`<title>Hush</title><body style="background: #f00">`);
    await watch(guest, "full", tab);
    await until(() => colourOf(guest.last("frame"))).toBe("g");
    await host.ask("tab.takeOver", { tab });
    await host.ask("tab.navigate", { tab, url: elsewhere("unlisted", red) });
    await watch(host, "small", tab);
    await until(() => colourOf(host.last("frame"))).toBe("r");
    await expect(guest.give(click(1, 1))).rejects.toThrow(/^tab_leased: /);
    await host.ask("tab.handBack", { tab });
    await until(() => guest.stay().tabs[0].withheld).toContain("policy");
    await expect(guest.give(click(1, 1))).rejects.toThrow(/^policy: /);

    const moving = site.page(
      `<body style="background: #00f"><script>setInterval(() => document.body.textContent = Math.random(), 16)</script>`,
    );
    await guest.ask("tab.navigate", { tab, url: moving });
    await until(() => colourOf(guest.last("frame"))).toBe("b");
    expect(reds(guest)).toEqual([]);
    expect(JSON.stringify(guest.events.stay)).not.toMatch(/Hush|unlisted/);
    const order = [];
    const acknowledge = guest.onEvent;
    guest.onEvent = (event, data) => order.push(data.state ?? event) && acknowledge(event, data);
    await host.ask("guests.remove", { guest: guest.id });
    expect(await guest.closed).toBe(4401);
    expect(order.at(-1)).toBe("gone");
    await watch(host, "small");
  });

  test("of a tab that the owner opened can be watched, on allowed sites, and not driven", async () => {
    const { tab } = await host.ask("profile.open", { name: "default", url: site.page(`${STYLE}${HUES}`) });
    await expect(host.ask("guests.invite", { role: "drive", project: world.project, tab: [tab] })).rejects.toThrow(
      /not drive it/,
    );
    const guest = await admitted(host, world.project, "watch", [tab]);
    await watch(guest, "full", tab);
    await until(() => colourOf(guest.last("frame"))).toBe("g");
    await host.ask("tab.navigate", { tab, url: elsewhere("unlisted", site.page(`<body style="background: #f00">`)) });
    await until(() => guest.stay().tabs[0].withheld).toContain("policy");
    expect(reds(guest)).toEqual([]);
  });
});
