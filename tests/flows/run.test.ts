import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { click, fill, formOn, goto, NAME_AND_EMAIL } from "../support/forms.ts";
import { heldPage } from "../support/scenes.ts";
import { refOf, tabOf, useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld();

const ELEVEN = `${NAME_AND_EMAIL}
  <label>Company <input name=company></label><label>Street <input name=street></label>
  <label>Seats <input name=seats type=number></label><label>Start <input name=start type=date></label>
  <label>Country <select name=country><option>Spain<option>Peru</select></label>
  <label>Topics <select name=topics multiple><option>Maths<option>Music<option>Looms</select></label>
  <label><input type=radio name=plan value=pro> Pro</label><label><input type=checkbox name=terms> Terms</label>
  <label>Notes <textarea name=notes></textarea></label>`;

/** Sends the form with `fetch`, and shows what the server said. */
const BY_FETCH = `onsubmit="event.preventDefault(); fetch(this.action, {method: 'POST', body: new URLSearchParams(new FormData(this))})
  .then((r) => { said.textContent = r.ok ? 'Stored' : 'Could not store'; if (r.ok) this.reset() })"`;
const SAID = "<p id=said role=status></p>";

describe("a run", () => {
  test("fills and sends eleven fields in one call, in a short result", async () => {
    const form = formOn(site, ELEVEN);
    const values = { Name: "Ada", Email: "ada@example.org", Company: "Engines", Street: "1 Square", Seats: 12 };
    const more = {
      Start: "2026-03-04",
      Country: "Peru",
      Topics: ["Maths", "Looms"],
      Pro: true,
      Terms: true,
      Notes: "a\nb",
    };
    const fills = Object.entries({ ...values, ...more }).map(([label, value]) => fill(label, value));
    const text = await agent.call("run", { steps: [goto(form.url), ...fills, click("Save")] });
    expect(site.received(form.action).map(({ body }) => decodeURIComponent(body))).toEqual([
      "name=Ada&email=ada@example.org&company=Engines&street=1+Square&seats=12&start=2026-03-04&country=Peru&topics=Maths&topics=Looms&plan=pro&terms=on&notes=a\r\nb",
    ]);
    expect(text).toMatch(/^t\d+ \S+\/sent "Done"\nran 13 steps\n/);
    expect(text).toContain(`request: POST ${form.action} 200`);
    expect(text).toContain("read back: 11 fields held what was set");
    expect(text).toContain('heading "Thanks, Ada"');
    expect(Buffer.byteLength(text)).toBeLessThan(1500);
  });

  test("takes every other kind of step", async () => {
    writeFileSync(join(world.project, "cv.txt"), "my life");
    const url =
      site.page(`<input aria-label=Search onkeydown="if (event.key == 'Enter') setTimeout(() => out.append('Found ' + value), 700)">
      <input type=file aria-label=CV><p id=out></p><div style="height: 3000px"></div>
      <button onclick="confirm('Sure?') && this.replaceWith('Wiped')">Wipe</button>`);
    const text = await agent.call("run", {
      steps: [
        goto(url),
        fill("Search", "looms"),
        { do: "upload", target: "CV", value: "cv.txt" },
        { do: "press", target: "Search", value: "Enter" },
        { do: "wait", value: "Found looms" },
        { do: "expect", target: "Search", value: "looms" },
        { do: "expect", target: "#out", value: "found" },
        { do: "review" },
        { do: "scroll", value: "bottom" },
        click("Wipe"),
        { do: "dialog", value: "accept" },
        { do: "expect", value: "Wiped" },
        { do: "read", target: "#out" },
      ],
    });
    expect(text).toMatch(/^ {2}- "Search" \[ref=e\d+\]: "looms"$/m);
    expect(text).toMatch(/"CV".*cv\.txt/);
    expect(text).toMatch(/13\. read "#out"\n {2}Found looms/);
  });

  test("lists every fault of its steps, and does nothing", async () => {
    const form = formOn(site, NAME_AND_EMAIL);
    const text = await agent.fails("bad_input", "run", {
      vars: { email: "a@example.org" },
      steps: [
        goto(form.url),
        { do: "clik", target: "Save" },
        { do: "fill", target: "Name" },
        fill("Name", "{{var:emial}}"),
        fill("Name", "{{fact:shoe_size}}"),
        fill("Name", "{{secret:nope}}"),
        goto("./page.html"),
        { do: "press", value: "Entre" },
        { do: "upload", value: "missing.txt" },
        "click Save",
      ],
    });
    expect(text.match(/^step \d+/gm)).toEqual([2, 3, 4, 5, 6, 7, 8, 9, 10].map((number) => `step ${number}`));
    expect(text).toContain("did you mean click?");
    expect(text).toContain("did you mean email?");
    expect(text).toContain("tabwarden fact set shoe_size VALUE");
    expect(site.received(new URL(form.url).pathname)).toEqual([]);
  });

  test("stops at the first failure, with what was and was not done, and the page", async () => {
    const form = formOn(site, NAME_AND_EMAIL);
    const steps = [
      goto(form.url),
      fill("Name", "Ada"),
      fill("Telephone", "1"),
      fill("Email", "a@b.example"),
      click("Save"),
    ];
    const text = await agent.fails("not_found", "run", { steps });
    expect(text).toContain('stopped at step 3 of 5, fill "Telephone"');
    expect(text).toMatch(/done:\n1\. opened .*\n2\. filled textbox "Name"/);
    expect(text).toContain('not done: 4. fill "Email"; 5. click "Save"');
    expect(text).toMatch(/the page shows:[\s\S]*textbox "Name".*: Ada/);
    expect(form.sent()).toEqual([]);
  });

  test("does not send a form in which a later step reset a field", async () => {
    const form = formOn(
      site,
      `<label>City <input name=city></label><label>Zip <input name=zip oninput="city.value = ''"></label>`,
    );
    const steps = [goto(form.url), fill("City", "Lima"), fill("Zip", "15001"), click("Save")];
    expect(await agent.fails("not_applied", "run", { steps })).toMatch(/"City".*differs: asked "Lima"/);
    expect(form.sent()).toEqual([]);
    await agent.call("run", { steps: [fill("Zip", "15002"), click("Save")] });
  });

  test("leaves its last field before reading it back, and gives it the focus again", async () => {
    const wiped = formOn(site, `<label>Zip <input name=zip onblur="value = ''"></label>`);
    await agent.fails("not_applied", "run", { steps: [goto(wiped.url), fill("Zip", "1"), click("Save")] });
    expect(wiped.sent()).toEqual([]);
    const checked = formOn(
      site,
      `<label>Zip <input name=zip aria-describedby=why onblur="why.textContent = 'Too short'; ariaInvalid = true"></label><p id=why></p>`,
    );
    expect(await agent.call("run", { steps: [goto(checked.url), fill("Zip", "1")] })).toContain('invalid: "Too short"');
    expect(await agent.value("document.activeElement.name")).toBe("zip");
  });

  test("waits for a form that its page sends after a timer", async () => {
    const attributes = `onsubmit="said.append('Saving…'); setTimeout(() => this.submit(), 2500); return false"`;
    const form = formOn(site, NAME_AND_EMAIL, { attributes, after: SAID });
    expect(await agent.call("run", { steps: [goto(form.url), fill("Name", "Ada"), click("Save")] })).toContain(
      "Thanks, Ada",
    );
  });

  test.each([
    ["<p>That email is already taken.</p>", true],
    ["<p>Already registered? A field with * is required</p><p>Stored</p>", false],
  ])("takes a form that comes back with %s as refused: %s", async (said, isError) => {
    const answer = (_, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end(`${said}<form>${NAME_AND_EMAIL}</form>`);
    const steps = [goto(formOn(site, NAME_AND_EMAIL, { answer }).url), fill("Name", "Ada"), click("Save")];
    expect(await agent.result("run", { steps })).toMatchObject({
      isError,
      text: expect.stringContaining('textbox "Email"'),
    });
  });

  test.each([
    ["/again-1", "<p role=alert>That address is not allowed</p>", /^not_applied: .*not allowed/],
    ["/authors", "<p role=alert>Stored</p><p>Error: a remark of Bo's</p>", /^ran 4 steps/m],
    ["/login", "<input type=password aria-label=Password>", /^authentication: .*may have dropped it/],
  ])("judges a form that is redirected to %s with %s", async (path, said, verdict) => {
    const location = site.page(`${said}<form>${NAME_AND_EMAIL}</form>`, path);
    const form = formOn(site, NAME_AND_EMAIL, { answer: (_, response) => response.writeHead(302, { location }).end() });
    const steps = [goto(form.url), fill("Name", "Ada"), click("Save"), { do: "read" }];
    expect((await agent.result("run", { steps })).text).toMatch(verdict);
  });

  test("takes a plain error text beside a form that was sent as a refusal", async () => {
    const attributes = BY_FETCH.replace("'Stored'", "'Error: no room'").replace("this.reset()", "0");
    const form = formOn(site, NAME_AND_EMAIL, { attributes, after: "<div id=said></div>" });
    await agent.fails("not_applied", "run", { steps: [goto(form.url), fill("Name", "Ada"), click("Save")] });
  });

  test("takes steps in the words of other tools", async () => {
    const form = formOn(site, ELEVEN);
    const steps = [
      { action: "browser_navigate", url: form.url },
      { type: "type", selector: "[name=name]", text: "Ada", description: "the name" },
      { do: "select_option", target: "Country", name: "country", type: "combobox", values: ["Peru"] },
      JSON.stringify({ do: "check", label: "Terms" }),
      { do: "wait_for", time: "0" },
      { do: "press_key", target: "Tab" },
      { do: "click", text: "Save" },
      { do: "assert", text: "Thanks" },
    ];
    await agent.call("run", { steps: JSON.stringify(steps), variables: {} });
    expect(form.sent()).toMatchObject([{ name: "Ada", country: "Peru", terms: "on" }]);
  });

  test("reports its own form's required fields and messages, and not the footer's", async () => {
    const form = formOn(site, NAME_AND_EMAIL, { after: "<form><input aria-label=Newsletter required></form>" });
    await agent.call("navigate", { url: form.url });
    const text = await agent.call("run", { steps: [fill("Email", "ada")] });
    expect(text).toMatch(/"Name".*required, still empty/);
    expect(text).toMatch(/"Email".*invalid: /);
    expect(text).not.toContain("Newsletter");
  });

  test("stays on its tab, and lets no other call between its steps", async () => {
    const held = heldPage(site, "<input aria-label=Word>");
    const first = tabOf(await agent.open("<h1>First</h1>"));
    await agent.call("tabs", { action: "new", url: site.page("<h1>Second</h1>") });
    const run = agent.call("run", { tab: first, steps: [goto(held.url), fill("Word", "one"), fill("Word", "two")] });
    await held.reached();
    const value = agent.value("document.querySelector('input').value", { tab: first });
    expect(await agent.call("snapshot")).toContain("Second");
    held.release();
    expect(tabOf(await run)).toBe(first);
    expect(await value).toBe("two");
    await agent.call("tabs", { action: "close", tab: first });
  });

  test("follows a ref to its tab", async () => {
    const page = await agent.open("<input aria-label=Word>");
    await agent.call("tabs", { action: "new" });
    const text = await agent.call("run", { steps: [{ do: "review" }, fill(refOf(page, "Word"), "x")] });
    expect(tabOf(text)).toBe(tabOf(page));
    await agent.call("tabs", { action: "close", tab: tabOf(page) });
  });
});

describe("a submit", () => {
  const submit = (form, name = "Ada") => ({ steps: [goto(form.url), fill("Name", name), click("Save")] });
  const refuse = (status) => (_, response) => response.writeHead(status).end("no room");

  test("that the browser blocks is a failure", async () => {
    const text = await agent.fails("not_applied", "run", submit(formOn(site, NAME_AND_EMAIL), ""));
    expect(text).toMatch(/not sent[\s\S]*"Name".*required, still empty/);
  });

  test("that the page's script blocks is a failure", async () => {
    const attributes = `onsubmit="this.name.ariaInvalid = true; why.textContent = 'Too short'; return false"`;
    const form = formOn(site, "<label>Name <input name=name aria-describedby=why></label><p id=why></p>", {
      attributes,
    });
    expect(await agent.fails("not_applied", "run", submit(form))).toContain('invalid: "Too short"');
  });

  test.each([
    ["not_applied", "only says so", "said.textContent = 'Please enter your full name'; return false"],
    ["unknown", "says nothing", "return false"],
  ])("is %s if the page drops it and %s", async (code, _, script) => {
    await agent.fails(
      code,
      "run",
      submit(formOn(site, NAME_AND_EMAIL, { attributes: `onsubmit="${script}"`, after: SAID })),
    );
  });

  test("that the server answers with the form and an error is a failure", async () => {
    const again = "<label>Name <input value=Ada aria-invalid=true aria-describedby=why></label><p id=why>Taken</p>";
    const answer = (_, response) => response.writeHead(200, { "content-type": "text/html" }).end(again);
    expect(await agent.fails("not_applied", "run", submit(formOn(site, NAME_AND_EMAIL, { answer })))).toMatch(
      /was sent[\s\S]*Taken/,
    );
  });

  test.each([
    ["a page", {}],
    ["fetch", { attributes: BY_FETCH, after: SAID }],
  ])("whose request by %s fails is a failure", async (_, how) => {
    const form = formOn(site, NAME_AND_EMAIL, { ...how, answer: refuse(500) });
    expect(await agent.fails("error", "run", submit(form))).toContain(`request: POST ${form.action} 500`);
  });

  test("that goes through and empties the form is a success, told by its changes", async () => {
    const text = await agent.call("run", submit(formOn(site, NAME_AND_EMAIL, { attributes: BY_FETCH, after: SAID })));
    expect(text).toContain("Stored");
    expect(text).not.toMatch(/required, still empty|Email/);
  });

  test("that is answered late is waited for", async () => {
    const answer = (_, response) => setTimeout(() => response.writeHead(503).end(), 3500);
    const form = formOn(site, NAME_AND_EMAIL, { attributes: BY_FETCH, after: SAID, answer });
    expect(await agent.fails("error", "run", submit(form))).toContain("503");
  });
});
