import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { usePlaywright } from "../oracle/playwright.ts";
import { dashboardAddress } from "../support/dashboard.ts";
import { centreOf, expectAccessible, openDashboard } from "../support/dashboard-page.ts";
import { ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld();
const owner = ownerOf(world);
const oracle = usePlaywright();
beforeAll(() => owner.start());
beforeEach(() => agent.call("close"));

const open = async (options) => openDashboard(oracle.browser, await dashboardAddress(owner), options);
/** Small, and in the middle of the viewport, so that only a well-aimed click reaches it. */
const CENTRED = `style="position: fixed; inset: 0; margin: auto; width: 60px; height: 40px"`;

let reports = 0;
/** Opens a page whose script may call `tell(value)`, and then that tab's live view. */
async function watch(html, options) {
  const path = `/told-${++reports}`;
  site.route(path, (_, response) => response.end());
  await agent.open(`<title>Watched ${reports}</title>${html}
    <script>let n = 0; const tell = (value) => fetch("${path}", { method: "POST", body: JSON.stringify([n++, value]) })</script>`);
  const page = await open(options);
  await page.link(`Watched ${reports}`).click();
  await page.field("Address").waitFor();
  const picture = page.getByRole("img", { name: /Live view/ });
  await picture.waitFor();
  const told = () =>
    site
      .received(path)
      .map(({ body }) => JSON.parse(body))
      .sort(([a], [b]) => a - b)
      .at(-1)?.[1];
  return { page, picture, told };
}

test("clicks, keys, an input method and a paste reach the page, and Escape twice leaves it", async () => {
  const { page, picture, told } = await watch(`<input ${CENTRED} oninput="tell(value)">`);
  const { keyboard } = page;
  const before = await picture.getAttribute("src");
  await picture.click();
  await keyboard.type("r?ax");
  await keyboard.press("Backspace");
  await expect.poll(told).toBe("r?a");
  await expect.poll(() => picture.getAttribute("src")).not.toBe(before);

  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
  await expect.poll(told).toBe("r?aにほ");
  await input.send("Input.insertText", { text: "日本" });
  await keyboard.insertText("é");
  await expect.poll(told).toBe("r?a日本é");

  await page.field("Address").fill(" pasted");
  await keyboard.press("ControlOrMeta+a");
  await keyboard.press("ControlOrMeta+c");
  await page.field("Type in the page").focus();
  await keyboard.press("ControlOrMeta+v");
  await expect.poll(told).toBe("r?a日本é pasted");

  await keyboard.press("Escape");
  await keyboard.press("Escape");
  await keyboard.press("?");
  await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
});

test("the wheel, the page's dialog and the address bar work, and frames stop with the view", async () => {
  const { page, picture, told } = await watch(
    `<body style="height: 5000px" onscroll="tell('scrolled')"><button ${CENTRED} onclick="tell(prompt('Your <b>name?', 'Ada'))">Ask</button>`,
  );
  await picture.click();
  await page.shows("Your <b>name?");
  expect(await page.field("Your answer").inputValue()).toBe("Ada");
  await expectAccessible(page);
  await page.field("Your answer").fill("Grace");
  await page.button("OK").click();
  await expect.poll(told).toBe("Grace");
  await picture.hover();
  await page.mouse.wheel(0, 300);
  await expect.poll(told).toBe("scrolled");

  await page.field("Address").fill(site.page("<title>Elsewhere</title>"));
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Elsewhere" }).waitFor();
  await page.button("Back").click();
  await page.getByRole("heading", { name: "Watched" }).waitFor();
  await page.link("Timeline").click();
  await expect.poll(() => page.inputsOf("frame.watch").at(-1)).toEqual({ tabs: [] });
}, 120_000);

test("keys that a page's dialog catches are no shortcuts, and Escape answers it", async () => {
  const { page, picture, told } = await watch(`<button ${CENTRED} onclick="tell(confirm('Sure?'))">Ask</button>`);
  await picture.click();
  await page.locator(".page-dialog:focus").waitFor();
  await page.keyboard.type("rP");
  await page.keyboard.press("Escape");
  await expect.poll(told).toBe(false);
  expect(page.url()).toContain("#/tab/");
  expect(page.inputsOf("agents.pause")).toEqual([]);
}, 120_000);

test("a popup is a click away, and the view goes back when it closes", async () => {
  const popup = site.page(`<title>Consent</title>`);
  const { page, picture } = await watch(`<button ${CENTRED} onclick="window.open('${popup}')">Sign in</button>`);
  await page.button("Take over").click();
  await page.button("Hand back").waitFor();
  await picture.click();
  await page.link("Open popup").click();
  await page.getByRole("heading", { name: "Consent" }).waitFor();
  await page.button("Close tab").click();
  await page.getByRole("dialog").getByRole("button", { name: "Close tab" }).click();
  await page.getByRole("heading", { name: "Watched" }).waitFor();
  await page.button("Hand back").click();
  await page.button("Take over").waitFor();
});

test("on a phone a tap clicks and a drag scrolls", async () => {
  const { page, picture, told } = await watch(
    `<body style="height: 5000px" onscroll="tell('scrolled')"><button ${CENTRED} onclick="tell('tapped')">Tap</button>`,
    { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
  );
  await picture.tap();
  await expect.poll(told).toBe("tapped");
  const [x, y] = await centreOf(picture);
  const input = await page.context().newCDPSession(page);
  // With times of their own, so that a slow machine does not make a hold of it.
  const start = Date.now() / 1000;
  for (const [step, type] of ["touchStart", "touchMove", "touchMove", "touchEnd"].entries()) {
    const touchPoints = type === "touchEnd" ? [] : [{ x, y: y - 30 * step }];
    await input.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: start + step / 50 });
  }
  await expect.poll(told).toBe("scrolled");
});

test("the owner takes a tab over, answers an agent's call for help, and pauses it", async () => {
  const { page } = await watch("<p>Sign in");
  await page.button("Take over").click();
  await page.shows("yours until you hand it back");
  await page.button("Hand back").click();
  await page.button("Take over").waitFor();

  const id = requestOf(await agent.call("ask_owner", { reason: "Please sign in" }));
  await page.link("1 waiting").click();
  await page.link("Open live view").click();
  await page.field("Address").waitFor();
  await page.button("Hand back").click();
  expect(await outcome(agent, "wait_for", { id })).toContain("Sign in");

  await page.link("Overview").click();
  await page.getByRole("button", { name: /^Pause (?!all|project)/ }).click();
  await page.getByRole("button", { name: /^Resume (?!all|project)/ }).click();
  await page.button("Pause all").click();
  await page.shows("All agents are paused");
  await page.button("Resume all").click();
  await page.button("Pause all").waitFor();
  await page.field("Message").fill("Use the blue one");
  await page.button("Send").click();
  await page.shows("Not yet delivered");
  expect(await outcome(agent, "snapshot")).toContain("Use the blue one");
});

test("settings keep rules that were refused, and ask before a removal", async () => {
  const page = await open();
  await page.link("Settings").click();
  const rules = page.getByRole("textbox", { name: "policy.yaml" });
  await rules.fill("denny: [a.example]");
  await page.button("Save rules").click();
  await page.getByRole("alert").filter({ hasText: "denny" }).waitFor();
  expect(await rules.inputValue()).toBe("denny: [a.example]");
  await rules.fill("deny: [a.example]");
  await page.button("Save rules").click();
  await page.shows("The rules are saved");
  expect(readFileSync(join(world.home, "policy.yaml"), "utf8")).toBe("deny: [a.example]");
  await page.field("Check an address").fill("a.example");
  await page.button("Check").click();
  await page.getByRole("status").filter({ hasText: "deny: a.example" }).waitFor();

  await page.field("Fact's name").fill("city");
  await page.field("Value").fill("Leeds");
  await page.button("Add fact").click();
  await page.button("Edit city").click();
  await page.getByRole("textbox", { name: "Value of city" }).fill("York");
  await page.button("Save").click();
  await expect.poll(() => owner.run(["fact", "list"])).toContain("York");
  await page.button("Remove city").click();
  await page.button("Remove").click();
  await page.shows("No facts yet");

  await page.button("Open a tab").click();
  await page.field("Address").fill(site.page("<title>Mine</title>"));
  await page.button("Open").click();
  await page.getByRole("heading", { name: "Mine" }).waitFor();
  await page.button("Close tab").click();
  await page.getByRole("dialog").getByRole("button", { name: "Close tab" }).click();
  await page.shows("Waiting for you");
});
