// The pages' HTML. Codes are random and come only from the server, so a reply that has one has seen the page.

export const STATUS = "#status";
/** A row is a tr, three cells and a link. */
export const ELEMENTS_A_ROW = 5;

export function page(title: string, body: string): string {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title>
<link rel="icon" href="data:,"><body>${body}</body></html>`;
}

/** Runs `answer` when the server asks, and posts what it gives. Nothing is sent during a timed step. */
function answering(answer: string): string {
  return `<script>
const questions = new EventSource("questions");
questions.onmessage = async () => {
  const sent = await fetch("answer", { method: "POST", body: JSON.stringify(await (${answer})()) });
  await sent.text(); // Or the request never ends, and a tool may wait for it.
};
addEventListener("pagehide", () => questions.close());
</script>`;
}

export function navigation(): string {
  const links = ["Home", "Tools", "Garden", "Offers", "Orders", "Help"].map((name) => `<a href="#${name}">${name}</a>`);
  return `<nav>${links.join(" ")}</nav>`;
}

function shop(main: string): string {
  const items = Array.from(
    { length: 20 },
    (_, n) => `<li><a href="#item-${n}">Item ${n}</a> <span>$${10 + n}.50</span> <button>Add item ${n}</button></li>`,
  );
  return `${navigation()}<main><h1>Shop</h1>${main}<ul>${items.join("")}</ul></main>`;
}

export function catalogPage(code: string): string {
  return page("Catalog", `${shop("<p>Everything in stock.</p>")}<footer>Offer ${code}</footer>`);
}

/** "Reveal" changes the page at once. "Save" does so when the server has answered its request. */
export function formPage(code: string): string {
  const form = `<p><label>Note <input id="note"></label></p>
<button id="reveal">Reveal</button> <button id="save">Save</button> <p id="status" role="status">Waiting</p>
<script>
const element = (id) => document.getElementById(id);
const clicks = [];
const show = (code) => { element("status").textContent = "Receipt " + code; };
addEventListener("click", (event) => clicks.push(event.target.id));
element("reveal").onclick = () => show("${code}");
element("save").onclick = async () => show(await (await fetch("save", { method: "POST" })).text());
</script>`;
  return page("Order", shop(form) + answering(`() => ({ clicks, note: element("note").value })`));
}

/** Each click changes its colour, and nothing else moves. */
export function switchPage(): string {
  const script = `<script>
let clicks = 0;
document.body.style.userSelect = "none";
onclick = () => { document.body.style.background = ++clicks % 2 ? "lightblue" : "wheat"; };
</script>`;
  return page("Switch", shop("") + script + answering("() => clicks"));
}

/** Empty until the server asks. Then it builds its table, and answers once that has been laid out and painted. */
export function ledgerPage(code: string, elements: number): string {
  const build = `async () => {
  const row = (_, n) => "<tr><td>${code}-" + n + "-</td><td>" + ((n * 37) % 1000) + ".00</td>" +
    "<td><a href='#entry-" + n + "'>Open " + n + "</a></td></tr>";
  const rows = document.querySelector("tbody");
  rows.innerHTML = Array.from({ length: ${elements / ELEMENTS_A_ROW} }, row).join("");
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  return { elements: rows.querySelectorAll("*").length };
}`;
  const head = "<thead><tr><th>Entry</th><th>Amount</th><th>Details</th></tr></thead>";
  return page("Ledger", `<main><h1>Ledger</h1><table>${head}<tbody></tbody></table></main>${answering(build)}`);
}
