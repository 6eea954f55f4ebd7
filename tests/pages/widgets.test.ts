// Labels, and widgets that a page makes by hand.
import { expect, test } from "vitest";
import { useWorld } from "../support/world.ts";

const { agent, site } = useWorld();

const fieldsFrom = (values) => ({ fields: Object.entries(values).map(([target, value]) => ({ target, value })) });
const fill = (values) => agent.call("fill_form", fieldsFrom(values));
const refuse = (code, values) => agent.fails(code, "fill_form", fieldsFrom(values));
const sent = () => agent.value("decodeURIComponent(new URLSearchParams(new FormData(document.forms[0])))");

test("a field is found by the label that a person sees", async () => {
  const frame = site.crossPage("<p><b>Card holder *</b> <input name=holder></p>");
  await agent.open(`<form><label for=a>First name <abbr>*</abbr></label><input id=a name=a>
    <div><label>LAST NAME:</label><div><input name=b></div></div>
    <table><tr><th>Town (optional)<td><input name=c><tr><td>Address<td><textarea name=d></textarea></table><address>Here</address>
    <fieldset><legend>Billing</legend><label>Zip <input name=e></label></fieldset>
    <fieldset><legend>Shipping</legend><label>Zip <input name=f></label></fieldset>
    <fieldset><legend>Age *</legend><input name=g></fieldset></form><div id=host></div><iframe src="${frame}"></iframe>
    <script>const root = host.attachShadow({mode: 'closed'}); root.innerHTML = '<span>Nickname:</span><input>'; window.nick = root.lastChild</script>`);
  const values = {
    "First name": 1,
    "Last name": 2,
    Town: 3,
    address: 4,
    "Shipping Zip": 5,
    Age: 6,
    Nickname: 7,
    "Card holder": 8,
  };
  await fill(values);
  expect(await sent()).toBe("a=1&b=2&c=3&d=4&e=&f=5&g=6");
  expect(await agent.value("nick.value")).toBe("7");
  await refuse("ambiguous", { Zip: "1" });
  expect(await refuse("not_found", { "Frist name": "x" })).toContain('- textbox "First name"');
});

test("a disclosure or a tab is opened for its field, but never by a button that would submit", async () => {
  await agent.open(`<form action=/never><details><summary>More</summary>
    <button type=button aria-expanded=false aria-controls=deep onclick="deep.hidden = false; ariaExpanded = true">Deeper</button>
    <div id=deep hidden><label><input type=checkbox name=a> Gift</label></div></details>
    <div role=tablist><a role=tab href=#second onclick="second.hidden = false; ariaSelected = true; return false">Second</a></div>
    <div id=second role=tabpanel hidden><label>Size <select name=b><option>S<option>L</select></label></div>
    <button aria-expanded=false aria-controls=unsafe>Next</button><div id=unsafe hidden><label>Coupon <input></label></div></form>`);
  expect(await fill({ Gift: true, Size: "L" })).toMatch(
    /opened button "More".*\nopened button "Deeper".*\nchecked .*\nopened tab "Second"/,
  );
  expect(await sent()).toBe("a=on&b=L");
  await refuse("not_found", { Coupon: "x" });
  expect(site.received("/never")).toEqual([]);
});

test("groups take the names of their members", async () => {
  await agent.open(`<form><p>Married?</p><label><input type=radio name=m value=y> Yes</label><label><input type=radio name=m value=n> No</label>
    <fieldset><legend>Toppings</legend><label><input type=checkbox name=ham checked> Ham</label>
      <label><input type=checkbox name=egg> Egg</label><label><input type=checkbox name=salt> Salt, coarse</label></fieldset>
    <label>Days <select name=d multiple><option>Mon<option>Tue<option>Wed</select></label></form>
    <div role=group aria-label=Align onclick="for (const b of children) b.ariaPressed = b === event.target"><button aria-pressed=true>Left</button><button id=right aria-pressed=false>Right</button></div>`);
  await fill({ Married: "No", Toppings: "Egg, Salt, coarse", Days: "Mon, Wed", Align: "Right" });
  expect(await refuse("not_found", { Toppings: ["Ham", "Eg"] })).toContain('the nearest are "Egg"');
  expect(await sent()).toBe("m=n&egg=on&salt=on&d=Mon&d=Wed");
  expect(await agent.value("right.ariaPressed")).toBe("true");
  expect(await agent.call("run", { steps: [{ do: "review" }] })).toMatch(/"Married\?" \S+ "No"\n.*"Ham" \S+ "false"\n/);
});

test("a value is spread over the boxes of a code, a phone number or a date", async () => {
  const months = Array.from(
    { length: 12 },
    (_, n) => `<option value=${n + 1}>${new Date(2000, n).toLocaleString("en", { month: "long" })}`,
  );
  await agent.open(`<form><p>Code</p><div oninput="event.target.value && event.target.nextElementSibling?.focus()">${"<input name=c maxlength=1 size=1>".repeat(4)}</div>
    <div><label for=p>Phone</label><input id=p name=p maxlength=3><input name=p maxlength=3><input name=p maxlength=4></div>
    <fieldset><legend>Date of birth</legend><label>Day <input name=d></label><label>Month <select name=m>${months}</select></label><label>Year <input name=y></label></fieldset></form>`);
  await fill({ Code: "9999" });
  await fill({ Code: "12 34", Phone: "415-555-0123", "Date of birth": "4 March 1985" });
  expect(await refuse("bad_input", { Code: "123" })).toContain("takes 4 characters, not 3");
  expect(await sent()).toBe("c=1&c=2&c=3&c=4&p=415&p=555&p=0123&d=04&m=3&y=1985");
});

test("dates are understood in any unambiguous spelling, and a plain field keeps what it is given", async () => {
  await agent.open(`<form><label>A <input type=date name=a></label><label>B <input name=b placeholder=dd/mm/yyyy></label>
    <label>C <input name=c></label><label>D <input type=time name=d></label><label>E <input name=e></label></form>`);
  await fill({ A: "March 4th, 2026", B: "2026-03-04", C: "03/04/2026", D: "2:30 pm", E: '["a", "b"]' });
  expect(await refuse("bad_input", { A: "03/04/2026" })).toContain("ambiguous");
  expect(await sent()).toBe('a=2026-03-04&b=04/03/2026&c=03/04/2026&d=14:30&e=["a",+"b"]');
});

test("Enter makes a tag and never sends the form, even where the page forgets to stop it", async () => {
  await agent.open(`<form action=/never><label for=entry>Tags</label><div><span id=chips></span><input id=entry></div><button>Save</button></form><script>
    entry.onkeydown = ({ key }) => { if (key !== 'Enter') return;
      chips.insertAdjacentHTML('beforeend', '<span>' + entry.value + '<button type=button onclick="parentNode.remove()">×</button></span>'); entry.value = '' }</script>`);
  await fill({ Tags: "red, green" });
  await fill({ Tags: ["green", "dark blue"] });
  expect(await agent.value("chips.textContent")).toBe("green×dark blue×");
  expect(site.received("/never")).toEqual([]);
});

const SUGGEST = `const show = () => { list.hidden = false; list.innerHTML = ['Oslo', 'Osaka'].filter(c => c.startsWith(box.value)).map(c => '<li>' + c).join('') };
  box.oninput = show; list.onmousedown = e => { box.value = picked.value = e.target.textContent; list.hidden = true }; box.onblur = () => list.hidden = true`;
const LIST = `<ul id=list hidden style="position: absolute; margin: 0; width: 20em; background: white"></ul>`;

test("suggestions without roles are taken or closed, and browser_type leaves them open", async () => {
  await agent.open(
    `<form><div><input id=box name=city aria-label=City>${LIST}</div><input aria-label=Street><input id=picked hidden></form><script>${SUGGEST}</script>`,
  );
  await fill({ City: "Os", Street: "Main" });
  expect(await agent.value("[box.value, picked.value]")).toEqual(["Os", ""]);
  await fill({ City: "Oslo" });
  expect(await agent.value("picked.value")).toBe("Oslo");
  expect(await agent.call("type", { target: "City", text: "Osa" })).toContain("Osaka");
});

test("text that a combobox does not pass on to its form is no choice", async () => {
  await agent.open(
    `<form><div><input id=box role=combobox aria-label=City aria-controls=list><input type=hidden id=picked name=city>${LIST}</div></form><script>${SUGGEST}</script>`,
  );
  await fill({ City: "Osaka" });
  expect(await refuse("not_found", { City: "Osloo" })).toContain('the nearest are "Oslo"');
  expect(await agent.value("[box.value, picked.value, list.hidden]")).toEqual(["Osaka", "Osaka", true]);
});

test("a suggestion that would send a search is not clicked", async () => {
  await agent.open(
    `<form role=search><input id=box role=combobox name=q aria-label=Find>${LIST}</form><input id=picked hidden><script>${SUGGEST}</script>`,
  );
  await fill({ Find: "Oslo" });
  expect(await agent.value("[box.value, picked.value]")).toEqual(["Oslo", ""]);
});

test("a slider is moved by its keys, and put back if it cannot stop at the value", async () => {
  await agent.open(`<div id=knob role=slider tabindex=0 aria-label=Volume aria-valuemin=0 aria-valuemax=50 aria-valuenow=10
    onkeydown="ariaValueNow = +ariaValueNow + ({ArrowRight: 5, ArrowLeft: -5}[event.key] ?? 0)">o</div>`);
  await fill({ Volume: 45 });
  await refuse("bad_input", { Volume: 60 });
  await refuse("not_applied", { Volume: 33 });
  expect(await agent.value("knob.ariaValueNow")).toBe("45");
});

test("a review shows what the page holds, what differs, what is missing and what is invalid", async () => {
  await agent.open(`<form><label>Name * <input></label><label>City <input id=city></label><label>Key <input type=password></label>
    <label>Phone <input oninput="value = value.replace(/^(\\d{3})(\\d)/, '$1-$2')"></label>
    <label>Code <input aria-invalid=true aria-errormessage=why></label><p id=why>Too short</p><input type=hidden value=token>
    <iframe src="${site.crossPage("<input aria-label=Card value=42>")}"></iframe></form>`);
  await fill({ City: "Oslo", Key: "open sesame", Phone: "5550123" });
  await agent.value("city.value = 'Bergen'");
  const review = await agent.call("run", { steps: [{ do: "review" }] });
  expect(
    review
      .replace(/ \[ref=e\d+\]/g, "")
      .match(/- ".*/g)
      .slice(0, 6),
  ).toEqual([
    '- "Name": "" (required, still empty)',
    '- "City": "Bergen" (differs: asked "Oslo")',
    '- "Key": •••',
    '- "Phone": "555-0123"',
    '- "Code": "" (invalid: "Too short")',
    '- "Card": "42"',
  ]);
});
