// Widgets with few roles or none, and widgets that take another value than the one chosen.
import { expect, test } from "vitest";
import { useWorld } from "../support/world.ts";

const { agent } = useWorld();

const LAYER = `style="position: absolute; background: white; cursor: pointer"`;

/** `take` gives the value that the page keeps when `text` is clicked. */
const list = (options, take = "text") => `<span id=l>Plan</span>
  <div id=face role=combobox tabindex=0 aria-labelledby=l onclick="menu.hidden = !menu.hidden">Select…</div>
  <div id=menu role=listbox hidden ${LAYER} onclick="const text = event.target.textContent; held = face.textContent = ${take}; hidden = true">
  ${options.map((option) => `<div role=option>${option}</div>`).join("")}</div>`;

const tags = (label, holder, tag) => `<label for=entry>${label}</label><${holder} id=made></${holder}>
  <input id=entry onkeydown="if (event.key != 'Enter') return; held = [held, value].filter(Boolean).join('|');
    made.insertAdjacentHTML('beforeend', '<${tag}>' + value + '</${tag}> '); value = ''">`;

const CALENDAR = `<label>Arrival <input id=field readonly onclick="box.hidden = false; draw()"></label>
  <div id=box hidden style="position: absolute"><span onclick="month--; draw()">&lt;</span><b id=title></b><span onclick="month++; draw()">&gt;</span>
  <p id=days onclick="held = field.value = month + '/' + event.target.textContent + '/2026'; box.hidden = true"></p></div>
  <script>let month = 12; function draw() {
    document.getElementById("title").textContent = new Date(2026, month - 1).toLocaleString("en", { month: "long", year: "numeric" });
    days.innerHTML = Array.from({ length: 30 }, (_, n) => "<span>" + (n + 1) + "</span>").join(" ") }</script>`;

const open = (html) =>
  agent.open(`<form onsubmit="window.sent = true; return false">${html}</form><script>var held = ""</script>`);

test.each([
  ["bare tags", tags("Keywords", "span", "span"), "Keywords", "red fox, blue", "red fox|blue"],
  ["tags that nothing announces", tags("Guests", "ul", "li"), "Guests", ["Ann", "Bo"], "Ann|Bo"],
  [
    "a text field, given a list",
    `<input aria-label=Guests oninput="held = value">`,
    "Guests",
    ["Ann", "Bo"],
    "Ann, Bo",
  ],
  [
    "a select with no roles",
    `<label>Size</label><div id=face style="cursor: pointer" onclick="menu.hidden = !menu.hidden">Choose…</div>
    <div id=menu hidden ${LAYER} onclick="held = face.textContent = event.target.textContent; hidden = true"><p>Small<p>Large</div>`,
    "Size",
    "Large",
    "Large",
  ],
  [
    "a menu of checkboxes that shows only a count",
    `<label for=face>Toppings</label><button type=button id=face aria-haspopup=true onclick="menu.hidden = !menu.hidden; ariaExpanded = !menu.hidden">1 chosen</button>
    <div id=menu hidden style="position: absolute" onchange="held = [...querySelectorAll(':checked')].map((box) => box.value).join('|')">
    ${["Ham", "Egg", "Leek"].map((one) => `<p><label><input type=checkbox value=${one} ${one === "Egg" ? "checked" : ""}>${one}</label>`).join("")}</div>`,
    "Toppings",
    ["Ham", "Leek"],
    "Ham|Leek",
  ],
  ["a calendar whose arrows are only text", CALENDAR, "Arrival", "2026-09-25", "9/25/2026"],
  [
    "a rating",
    `<fieldset onchange="held = event.target.id"><legend>Rating</legend><input type=radio name=r id=one aria-label="1 star"><input type=radio name=r id=two aria-label="2 stars"></fieldset>`,
    "Rating",
    2,
    "two",
  ],
  [
    "a slider that knows only up and down",
    `<p role=slider tabindex=0 aria-label=Volume aria-valuenow=50 onkeydown="held = ariaValueNow = +ariaValueNow + ({ArrowUp: 5, ArrowDown: -5}[event.key] ?? 0)">o</p>`,
    "Volume",
    65,
    65,
  ],
  ["a checkbox, given Y", `<label><input type=checkbox onchange="held = checked">Agree</label>`, "Agree", "Y", true],
  [
    "a list that takes its option when an animation ends",
    list(
      ["Free", "Pro"],
      "(menu.parentNode.animate({ opacity: [0.5, 1] }, 900).onfinish = () => { held = text }, text)",
    ).replace("held = face", "face"),
    "Plan",
    "Pro",
    "Pro",
  ],
])("%s is set", async (_, html, target, value, held) => {
  await open(html);
  const text = await agent.call("fill_form", { fields: [{ target, value }] });
  expect(await agent.value("[held, window.sent ?? false]"), text).toEqual([held, false]);
});

test.each([
  ["a longer option", list(["Pro", "Pro (annual)"], "'Pro (annual)'"), "Pro", "not_applied"],
  ["a shorter option", list(["Pro", "Pro Plus"], "'Pro'"), "Pro Plus", "not_applied"],
  ["what follows a comma", list(["Atlanta, Georgia"]), "Georgia", "not_found"],
  [
    "the text of the search",
    `<input role=combobox aria-label=Plan oninput="menu.hidden = false"><input type=hidden name=plan>
    <div id=menu role=listbox hidden ${LAYER} onclick="hidden = true"><p role=option>Pro</div>`,
    "Pro",
    "not_applied",
  ],
])("%s does not pass for the option asked for", async (_, html, value, code) => {
  await open(html);
  await agent.fails(code, "fill_form", { fields: [{ target: "Plan", value }] });
});
