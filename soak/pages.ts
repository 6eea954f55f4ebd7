export const BUTTONS = 12;

/** Each page keeps a socket to the site, and answers its roll calls. */
function page(title: string, body: string): string {
  return `<!doctype html><html lang="en"><title>${title}</title><link rel="icon" href="data:,">
<main><h1>${title}</h1>${body}</main>
<script>
  const line = new WebSocket("ws://" + location.host);
  line.onmessage = ({ data }) => line.send(data);
  async function store(id) {
    await fetch("/write", { method: "POST", body: new URLSearchParams({ id }) });
    document.querySelector("output").textContent = "Stored " + id;
  }
</script>`;
}

/** Nothing here guards against a repeat: each press of a button is a write. */
export function desk(visit: string): string {
  const numbers = Array.from({ length: BUTTONS }, (_, number) => number);
  const buttons = numbers.map((number) => `<button onclick="store('${visit}.${number}')">Add ${number}</button>`);
  const rows = Array.from({ length: 30 }, (_, row) => `<tr><td>Part ${row}<td>${row * 7} in stock`);
  return page(
    "Desk",
    `${buttons.join("")}<output></output>
<form onsubmit="store(this.note.value); this.reset(); return false"><label>Note <input name="note"></label></form>
<form method="post" action="/filed"><label>Reference <input name="id"></label><button>File it</button></form>
<table>${rows.join("")}</table>`,
  );
}

/** The answer to a form, with no redirect: loading it again would post again. */
export const FILED: string = page("Filed", "<p>The reference was filed.</p>");
