// What editors, diagrams and lists of real applications do, each on a page of its own.
import { expect, test } from "vitest";
import { useWorld } from "../support/world.ts";

const { agent } = useWorld();

test("a tag input among wrappers is set without the Escape that would discard its form", async () => {
  await agent.open(`<div style="width: 300px" onkeydown="if (event.key == 'Escape') window.discarded = true"><div>
    <span id=end></span><div><div><span><input id=entry placeholder="tag name" style="border: 0"></span><button>add</button></div></div></div>
    <div id=menu hidden style="position: absolute; background: white">No tags found</div></div>
    <div style="position: fixed; right: 0; top: 200px" id=side></div>
    <script>
      const add = (text) => end.insertAdjacentHTML("beforebegin", '<span class=tag-label>' + text + '<button onclick="parentNode.remove()"><svg width=9 height=9></svg></button></span>');
      add("old");
      entry.onfocus = () => { menu.hidden = false };
      entry.oninput = () => { side.innerHTML = "<a href=#>Draft</a>" };
      entry.onkeydown = ({ key }) => { if (key == "Enter") { add(entry.value); entry.value = "" } };
    </script>`);
  const text = await agent.call("fill_form", { fields: [{ target: "tag name", value: ["old", "red"] }] });
  expect(text).toMatch(/set textbox "tag name" .* to "old, red"/);
  expect(await agent.value("[document.querySelectorAll('.tag-label').length, 'discarded' in window]")).toEqual([
    2,
    false,
  ]);
});

test("a title bar with a Delete button is no chip of the field below it", async () => {
  await agent.open(`<div><div>Draft <button aria-label="Delete this">-</button><button aria-label=Save>+</button></div>
    <input aria-label=Title></div><p><input aria-label=Other></p>`);
  const steps = [{ do: "fill", target: "Title", value: "Gamma" }, { do: "review" }];
  expect(await agent.call("run", { steps })).toMatch(/"Title" .*: "Gamma"\n/);
});

test("an editor that hides its lines from assistive tools is read back, in the order in which they show", async () => {
  await agent.open(`<div style="position: relative; width: 400px; height: 100px">
    <div aria-hidden=true style="position: absolute; width: 20px"><div>1</div><div>2</div></div>
    <div aria-hidden=true id=sheet style="position: absolute; left: 20px; width: 380px; height: 100px"></div>
    <textarea aria-label=Code style="position: absolute; width: 1px; height: 1px; opacity: 0" onpaste="event.preventDefault();
      sheet.innerHTML = event.clipboardData.getData('text/plain').split('\\n')
        .map((line, n) => '<div style=position:absolute;top:' + n * 20 + 'px>' + line + '</div>').reverse().join('')"></textarea></div>`);
  const text = await agent.call("fill_form", { fields: [{ target: "Code", value: "one()\ntwo()" }] });
  expect(text).toContain('to "one()\\ntwo()"');
});

test("a page that checks its field on keyup sees the whole text", async () => {
  await agent.open(
    `<textarea aria-label=Data onkeyup="go.disabled = value != '[1]'"></textarea><button id=go disabled>Import</button>`,
  );
  expect(await agent.call("type", { target: "Data", text: "[1]" })).toMatch(/~ - button "Import" \[ref/);
});

test("a diagram's label is clicked through to its own shape, and to no other", async () => {
  await agent.open(`<svg width=400 height=200><g><rect width=100 height=40 onclick="window.hit = 'own'"/>
    <g><text x=10 y=25 pointer-events=none>greet</text></g></g>
    <g><text x=10 y=125 pointer-events=none>under</text></g><g><rect y=100 width=100 height=40 onclick="window.hit = 'other'"/></g></svg>`);
  await agent.call("click", { target: "greet" });
  await agent.fails("not_actionable", "click", { target: "under" });
  expect(await agent.value("hit")).toBe("own");
});

test("a run hovers and double-clicks, and a button that needs a hover says so", async () => {
  await agent.open(`<style>li:not(:hover) button { display: none }</style><ul style="margin-top: 50px">
    <li><span ondblclick="textContent = 'ham'">eggs</span><li><span>milk</span> <button onclick="parentNode.remove()">Drop</button></ul>`);
  expect(await agent.fails("not_actionable", "click", { target: "li button" })).toMatch(
    /hover over its row.*\n- listitem/,
  );
  const steps = [
    { do: "dblclick", target: "eggs" },
    { do: "hover", target: "milk" },
    { do: "click", target: "Drop" },
  ];
  await agent.call("run", { steps });
  expect(await agent.value("document.body.innerText")).toBe("ham");
});

test("a run tells what earlier steps left on the page, and finds a button before its count", async () => {
  await agent.open(`<button onclick="panel.hidden = menu.hidden = false">Open</button>
    <div id=panel hidden><input aria-label=Note></div>
    <div id=menu hidden><button onclick="menu.hidden = true; panel.after('Cleared')">Clear done (3)</button></div>`);
  const steps = ["Open", "Clear done"].map((target) => ({ do: "click", target }));
  expect(await agent.call("run", { steps })).toMatch(
    /earlier steps added:\n {2}- textbox "Note" \[ref=e\d+\]\n\+ - text: Cleared/,
  );
});

test("icon links that lead nowhere are told apart, and a difference keeps its nesting", async () => {
  const page = await agent.open(`<a href="#"><i class="fa fa-bars" style="padding: 9px"></i></a>
    <main><ul><li><a href=/a>Old</a></ul></main>
    <button onclick="document.querySelector('main').innerHTML = '<nav><ul><li><a href=/b>New</a></ul></nav>'">Go</button>`);
  expect(page).toContain('link [hint="fa-bars"]');
  expect(await agent.call("click", { target: "Go" })).toMatch(/\+ - navigation.*\n\+ {3}- link "New"/);
});

test("Playwright MCP's missing arguments name what does their job", async () => {
  expect(await agent.fails("bad_input", "snapshot", { boxes: true })).toContain("browser_evaluate");
  expect(await agent.fails("bad_input", "tabs", { action: "new", isolatedContext: "a" })).toContain("pass profile");
  await agent.call("snapshot", { boxes: false });
});
