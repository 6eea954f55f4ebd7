import { describe, expect, test } from "vitest";
import { SIGN_IN_FORM } from "../support/troubles.ts";
import { useWorld } from "../support/world.ts";

const { agent, site } = useWorld();

// A page that is slow to answer is reported as last known, so the tests ask until it has answered.
const status = () => agent.call("task", { action: "status" });
const protections = async () => /^protected: .*/m.exec(await status())?.[0] ?? "";
const isUnsaved = async () => (await protections()).includes("unsaved");
const type = (target, text) => agent.call("type", { target, text });
const click = (target) => agent.call("click", { target });

describe("input is unsaved", () => {
  test("while a field differs from what it held, even if the page mirrors it into the attribute", async () => {
    await agent.open(`<input aria-label=Name oninput="this.setAttribute('value', this.value)">
      <input type=search aria-label=Find><input type=checkbox id=own>
      <script>document.querySelector("input").value = "Ada"; own.click()</script>`);
    await type("Find", "shoes");
    await expect.poll(isUnsaved).toBe(false);
    await type("Name", "Grace");
    await expect.poll(isUnsaved).toBe(true);
    await type("Name", "Ada");
    await expect.poll(isUnsaved).toBe(false);
  });

  test("in a select, a checkbox, a radio group, an editor, a closed shadow root and a cross-site frame", async () => {
    const frame = site.crossPage("<input aria-label=Framed>");
    await agent.open(`<select aria-label=Size><option>S<option>M</select><label><input type=checkbox>Gift</label>
      <label><input type=radio name=r checked>Post</label><label><input type=radio name=r>Courier</label>
      <div contenteditable aria-label=Letter>Hi</div><div id=host></div><iframe src="${frame}"></iframe>
      <script>host.attachShadow({mode: "closed"}).innerHTML = "<input aria-label=Hidden value=a>"</script>`);
    const choose = (value) => agent.call("select_option", { target: "Size", values: [value] });
    for (const [edit, undo] of [
      [() => choose("M"), () => choose("S")],
      [() => click("Gift"), () => click("Gift")],
      [() => click("Courier"), () => click("Post")],
      [() => type("Letter", "Dear Ada"), () => type("Letter", "Hi")],
      [() => type("Hidden", "b"), () => type("Hidden", "a")],
      [() => type("Framed", "b"), () => type("Framed", "")],
    ]) {
      await edit();
      await expect.poll(isUnsaved, { message: String(edit) }).toBe(true);
      await undo();
      await expect.poll(isUnsaved, { message: String(undo) }).toBe(false);
    }
  });

  test("until its form is submitted or reset, or a write succeeds; a failed one or telemetry saves nothing", async () => {
    for (const [path, code] of Object.entries({ "/save": 200, "/broken": 500, "/analytics": 200 }))
      site.route(path, (_, response) => response.writeHead(code).end());
    await agent.open(`<form onsubmit="return false"><input aria-label=Note><button>Keep</button>
      <button onclick="post('/broken')">Break</button><button type=reset>Clear</button></form>
      <button onclick="post('/save')">Store</button><button onclick="post('/analytics')">Count</button>
      <script>const post = (path) => setTimeout(() => fetch(path, {method: "POST"}))</script>`);
    for (const [button, unsaved] of Object.entries({
      Keep: false,
      Clear: false,
      Count: true,
      Break: true,
      Store: false,
    })) {
      await type("Note", button);
      await click(button);
      await expect.poll(isUnsaved, { message: button }).toBe(unsaved);
    }
  });
});

test.for([
  [true, "signed_out", SIGN_IN_FORM],
  [true, "signed_out", "<h1>Two-step verification</h1><label>Code <input></label>"],
  [true, "unknown", "<h1>Acme wants to access your account</h1><button>Allow</button>"],
  [false, "signed_out", "<header><input name=user><input type=password><button>Log in</button></header><h1>News</h1>"],
  [false, "signed_in", "<a href=/out>Log out</a><h1>Change password</h1><input type=password><input type=password>"],
  [false, "unknown", "<h1>Checkout</h1><label>Security code <input></label>"],
])("signing in: %s, and %s, on %s", async ([signingIn, state, html]) => {
  await agent.open(html);
  await expect.poll(status).toContain(`sign-in: ${state}`);
  expect((await protections()).includes("auth")).toBe(signingIn);
});

test("a page that cannot answer counts as unsaved once it has had input", async () => {
  await agent.open(`<button onclick="alert('Hi')">Ask</button>`);
  await click("Ask");
  await expect.poll(isUnsaved).toBe(true);
});
