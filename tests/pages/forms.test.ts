import { describe, expect, test } from "vitest";
import { LIBRARIES, refOf, useWorld } from "../support/world.ts";

const { agent, site } = useWorld();

const FIELD = "<label>Note <input id=field value='old text'></label>";

test("text past maxlength is not applied, and the result has what the field holds", async () => {
  await agent.open("<input aria-label=Code maxlength=10>");
  expect(await agent.fails("not_applied", "type", { target: "Code", text: "12345678901234567890" })).toContain(
    'holds "1234567890"',
  );
});

test.for(["readonly", "disabled"])("a %s field is left untouched", async (attribute) => {
  await agent.open(`<input id=field aria-label=Code value=kept ${attribute}>`);
  await agent.fails("not_actionable", "type", { target: "Code", text: "new" });
  expect(await agent.value("field.value")).toBe("kept");
});

test.for(["new text", "", "👩‍👩‍👧 日本語 مرحبا שלום", "  spaces  "])(
  "filling replaces the field's text with %j",
  async (text) => {
    await agent.open(FIELD);
    await agent.call("type", { target: "Note", text });
    expect(await agent.value("field.value")).toBe(text);
  },
);

describe("a React-controlled field", () => {
  function openReact() {
    site.folder("/modules/", LIBRARIES);
    return agent.open(`<div id=root></div><script src=/modules/react/umd/react.production.min.js></script>
      <script src=/modules/react-dom/umd/react-dom.production.min.js></script><script>
      const h = React.createElement;
      function Form() {
        const [values, set] = React.useState({ line: 'old', area: 'old', day: '', size: 'S', fixed: 'never' });
        window.state = values;
        const bind = key => ({ 'aria-label': key, value: values[key], onChange: e => key !== 'fixed' && set({ ...values, [key]: e.target.value }) });
        return h('form', null, h('input', bind('line')), h('textarea', bind('area')), h('input', { type: 'date', ...bind('day') }),
          h('select', bind('size'), h('option', null, 'S'), h('option', null, 'L')), h('input', bind('fixed')));
      }
      ReactDOM.createRoot(root).render(h(Form))</script>`);
  }

  test("has the value in the page's own state", async () => {
    await openReact();
    const values = { line: "new", area: "two\nlines", day: "2026-03-31", size: "L" };
    await agent.call("fill_form", { fields: Object.entries(values).map(([target, value]) => ({ target, value })) });
    expect(await agent.value("state")).toMatchObject(values);
  });

  test.for([
    ["one line", "word ".repeat(10_000)],
    ["2,000 lines", "a line of twenty-five ch\n".repeat(2000)],
  ])("takes 50 KB of text in %s", async ([, text]) => {
    await openReact();
    expect((await agent.call("type", { target: "area", text })).length).toBeLessThan(1000);
    expect(await agent.value(`state.area === ${JSON.stringify(text)}`)).toBe(true);
  });

  test("that refuses the change is not applied", async () => {
    await openReact();
    expect(await agent.fails("not_applied", "type", { target: "fixed", text: "x" })).toContain('holds "never"');
  });
});

const PHONE = "d => d.replace(/\\D/g, '').replace(/^(\\d{3})(\\d{3})(\\d+)/, '($1) $2-$3')";

test.for([
  ["input events", `field.oninput = () => field.value = (${PHONE})(field.value)`],
  [
    "key events alone",
    `field.onbeforeinput = e => e.preventDefault(); field.onkeydown = e => { if (/^\\d$/.test(e.key)) field.value = (${PHONE})(field.value + e.key) }`,
  ],
])("a mask driven by %s is a success, shown as the page formatted it", async ([, script]) => {
  await agent.open(`<input id=field aria-label=Phone><script>${script}</script>`);
  expect(await agent.call("type", { target: "Phone", text: "4155550123" })).toContain(
    'the page shows it as "(415) 555-0123"',
  );
});

test("a mask that drops a decimal point is not a success", async () => {
  await agent.open(`<input aria-label=Amount oninput="value = value.replace(/\\D/g, '')">`);
  expect(await agent.fails("not_applied", "type", { target: "Amount", text: "12.50" })).toContain('holds "1250"');
});

test("a field that turns its text into a tag does not get it twice", async () => {
  await agent.open(`<input aria-label=Tags oninput="if (value.endsWith(',')) { this.before(value); value = '' }">`);
  expect((await agent.result("type", { target: "Tags", text: "red," })).text).toContain("+ - text: red,\n");
});

test.for(["other.focus()", "setTimeout(() => other.focus())", "requestAnimationFrame(() => other.focus())"])(
  "no text lands in another field when the focus handler does %s",
  async (handler) => {
    await agent.open(
      `<input id=field aria-label=First onfocus="${handler}"><input id=other aria-label=Second value=kept>`,
    );
    for (const slowly of [false, true]) {
      const { isError } = await agent.result("type", { target: "First", text: "some words", slowly });
      expect(await agent.value("other.value")).toBe("kept");
      if (!isError) expect(await agent.value("field.value")).toBe("some words");
    }
  },
);

test("submit presses Enter, unless the text did not take", async () => {
  site.page("<h1>Results</h1>", "/search");
  await agent.open("<form action=/search><input name=q aria-label=Query maxlength=5></form>");
  await agent.fails("not_applied", "type", { target: "Query", text: "too long", submit: true });
  expect(await agent.call("type", { target: "Query", text: "tabs", submit: true })).toContain(
    'effect: navigated\n- heading "Results"',
  );
  expect(site.received("/search").map(({ search }) => search)).toEqual(["?q=tabs"]);
});

test("without a target, text goes in at the caret", async () => {
  await agent.open(FIELD);
  await agent.call("click", { target: "Note" });
  await agent.call("press_key", { key: "Home" });
  await agent.call("type", { text: "my " });
  expect(await agent.value("field.value")).toBe("my old text");
});

test.for([
  ["a few lines", "first\nsecond"],
  ["many lines", "a line\n".repeat(500).trim()],
])("an editable element takes %s", async ([, text]) => {
  await agent.open("<div id=field contenteditable aria-label=Body><p>old</p></div>");
  await agent.call("type", { target: "Body", text });
  expect(await agent.value("field.innerText.replace(/\\n+/g, '\\n').trim()")).toBe(text);
});

test("a key that moves the focus says where it went", async () => {
  await agent.open("<input aria-label=First autofocus><input aria-label=Second>");
  await agent.call("click", { target: "First" });
  expect(await agent.call("press_key", { key: "Tab" })).toMatch(/effect: changed\nfocus: textbox "Second" \[ref=/);
  await agent.fails("bad_input", "press_key", { key: "Entr" });
});

describe("a whole form", () => {
  const FORM = `<form method=post action=/signup><label>Name <input name=name></label><span>City</span><input name=city>
    <label><input type=checkbox name=news checked> News</label><label style="cursor: pointer"><input type=checkbox name=terms hidden> Terms</label>
    <label><input type=radio name=plan value=pro> Pro</label><label>Seats <input type=range name=seats max=10></label>
    <label>Country <select name=country onchange="setTimeout(() => region.innerHTML = '<label>State <input name=state></label>', 100)">
      <option value=de>Germany<option value=us>United States<option value=uk disabled>United Kingdom</select></label><span id=region></span>
    <label>Tags <select name=tags multiple><option>a<option>b<option>c</select></label><button>Join</button></form>`;

  test("is set in one call, fields that appear on the way included", async () => {
    site.page("Welcome", "/signup");
    await agent.open(FORM);
    const values = {
      Name: "Ada",
      City: "London",
      News: false,
      Terms: "true",
      Pro: "true",
      Seats: 7,
      Country: "United States",
      State: "CA",
    };
    await agent.call("fill_form", { fields: Object.entries(values).map(([target, value]) => ({ target, value })) });
    await agent.call("select_option", { target: "Tags", values: ["a", "c"] });
    await agent.call("click", { target: "Join" });
    expect(site.received("/signup")[0].body).toBe(
      "name=Ada&city=London&terms=on&plan=pro&seats=7&country=us&state=CA&tags=a&tags=c",
    );
  });

  test("stops at the first field that fails, saying what was and was not set", async () => {
    await agent.open(FORM);
    const fields = [
      { target: "Name", value: "Ada" },
      { target: "Country", value: "Germny" },
      { target: "City", value: "Bonn" },
    ];
    const refusal = await agent.fails("not_found", "fill_form", { fields });
    expect(refusal).toContain('the nearest are "Germany"');
    expect(refusal).toContain('stopped at field 2 of 3, with 1 field set; not tried: "City"');
    expect(refusal).toContain('filled textbox "Name"');
    await agent.fails("not_actionable", "select_option", { target: "Country", values: ["uk"] });
    await agent.fails("bad_input", "type", { target: "Seats", text: "11" });
  });
});

describe("a password", () => {
  const SECRET = "c0rrect horse&<b>";
  const leaks = /c0rrect/;

  test("is in no result, however the page passes it on", async () => {
    site.route("/login", (request, response) => response.writeHead(401).end(`bad login: ${request.body}`));
    const page = await agent.open(`<form><table><tr><td><label>Key <input id=field type=password name=k></label></table>
      <button type=button onclick="field.type = 'text'; console.log(field.value); document.title = field.value; this.after(field.value);
        fetch('/login', {method: 'POST', body: JSON.stringify({k: field.value})})">Show</button><button>Send</button></form>`);
    const results = [
      await agent.call("type", { target: refOf(page, '"Key"'), text: SECRET }),
      await agent.call("click", { target: "Show" }),
      await agent.call("snapshot"),
      await agent.call("read"),
      await agent.call("console_messages"),
      await agent.call("evaluate", { function: "() => field.value" }),
      await agent.call("network_request", {
        index: Number(/(\d+)\. POST/.exec(await agent.call("network_requests"))[1]),
      }),
      await agent.call("click", { target: "Send" }),
      await agent.call("tabs", { action: "list" }),
    ];
    for (const result of results) expect(result).not.toMatch(leaks);
    expect(results[2]).toMatch(/textbox "Key".*: •••/);
    expect(site.received("/login")[0].body).toContain(SECRET);
  });

  test("that the page or the owner filled in is not shown or searchable either", async () => {
    const page = await agent.open(
      "<div role=button>PIN <input type=password value=prefilled-9></div><input type=password value=abc aria-label=Short>",
    );
    expect(page).not.toMatch(/prefilled|abc/);
    expect(await agent.call("find", { regex: "pre.illed" })).toContain("no match");
    expect(await agent.call("evaluate", { function: "e => e.value", target: "Short" })).not.toContain("abc");
  });
});

test.for([
  ["maxlength=10", "Hello you!!!!!!!!!!!"],
  ["maxlength=10 type=password", "Tr0ub4dor3!#"],
  [`oninput="value = value.replace(',', '')"`, "1,5"],
  [`oninput="value = value.replace(/\\W/g, '')"`, "a.b@c.example"],
  [`oninput="outerHTML = '<input aria-label=Field>'"`, "lost in a new render"],
])("a field with %s has not taken %j", async ([attributes, text]) => {
  await agent.open(`<input aria-label=Field ${attributes}>`);
  expect(await agent.fails("not_applied", "type", { target: "Field", text })).not.toContain("filled");
});

test.for([false, true])("text that a full field drops at the caret is not applied (slowly: %s)", async (slowly) => {
  await agent.open("<input aria-label=Code maxlength=3 value=abc>");
  await agent.call("click", { target: "Code" });
  await agent.fails("not_applied", "type", { text: "b", slowly });
});

test("a code that the page sends off and clears is not typed again", async () => {
  await agent.open(
    `<input aria-label=Code oninput="if (value.length === 6) { fetch('/verify', {method: 'POST'}); value = '' }">`,
  );
  expect((await agent.result("type", { target: "Code", text: "123456" })).text).toContain("request: POST /verify");
  expect(site.received("/verify")).toHaveLength(1);
});

test("submit presses Enter in its field, wherever the page has put the focus", async () => {
  await agent.open(`<input aria-label=Query oninput="setTimeout(() => wipe.focus(), 50)" onkeydown="event.key === 'Enter' && this.after('Searched')">
    <button id=wipe onclick="this.after('Wiped')">Delete all</button>`);
  const result = await agent.call("type", { target: "Query", text: "x", submit: true });
  expect(result).toContain("Searched");
  expect(result).not.toContain("Wiped");
});

test("a form is read again at its end, since a later field may undo an earlier one", async () => {
  await agent.open(`<input id=city aria-label=City><input aria-label=Seats onchange="value = Math.min(100, value)">
    <select aria-label=Country onchange="city.value = ''"><option>US<option>FR</select>`);
  const fields = Object.entries({ City: "Paris", Seats: "500", Country: "FR" }).map(([target, value]) => ({
    target,
    value,
  }));
  expect(await agent.fails("not_applied", "fill_form", { fields })).toMatch(
    /"City" \S+ now holds ""; textbox "Seats" \S+ now holds "100"/,
  );
});

test("a dialog that interrupts a form names the fields that were not tried", async () => {
  await agent.open(`<input aria-label=A oninput="alert('Hi')"><input aria-label=B>`);
  const fields = ["A", "B"].map((target) => ({ target, value: "x" }));
  expect(await agent.call("fill_form", { fields })).toContain('not tried: "B"\neffect: dialog');
  await agent.call("handle_dialog", { accept: true });
});

test("a password cut short by a limit is masked, and one that spells our own words blanks none of them", async () => {
  const input = { agent: "masking" };
  await agent.call("navigate", {
    ...input,
    url: site.page(`<input id=p type=password aria-label=Key><input type=password hidden value=effect>
    <input type=password hidden value=button><button onclick="this.after(p.value); throw 'x'.repeat(285) + p.value">Go</button>`),
  });
  await agent.call("type", { ...input, target: "Key", text: "staple-battery-horse-zebra" });
  const result = await agent.call("click", { ...input, target: "Go" });
  expect(result).toContain("effect: changed");
  expect(result).not.toContain("staple");
  expect(await agent.call("snapshot", input)).toContain('- button "Go"');
});
