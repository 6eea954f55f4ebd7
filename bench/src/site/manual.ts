// A long manual that names its subject in a few places, and gives the fact in one.
import { page } from "./pages.js";

export const MANUAL_BYTES = 600_000;
export const PHRASE = "purge valve";

const WORDS = `check the pump housing before each shift and replace any worn seal with a new one from service kit then
tighten bolts evenly until gauge reads within its green band while motor runs at idle speed filter must stay dry`.split(
  /\s/,
);

/** The same words in every run. */
function prose(seed: number, words: number): string {
  let state = seed + 1;
  const next = (): string | undefined => {
    state = (state * 48_271) % 2_147_483_647;
    return WORDS[state % WORDS.length];
  };
  return `Always ${Array.from({ length: words }, next).join(" ")}.`;
}

function section(n: number, remark: string): string {
  const steps = [1, 2, 3].map((step) => `<li>${prose(n * 10 + step, 12)}</li>`).join("");
  return `<section id="s${n}"><h2>Procedure ${n}</h2><p>${prose(n * 10, 70)}</p><ol>${steps}</ol>${remark}
<p>${prose(n * 10 + 4, 60)} Use <code>kit-${n}</code>, and see <a href="#s${n >> 1}">procedure ${n >> 1}</a>.</p></section>`;
}

export function manualPage(code: string): string {
  const remarks: Record<number, string> = {
    90: `<p>Close the ${PHRASE} first.</p>`,
    230: `<p>The ${PHRASE} is behind the left panel.</p>`,
    370: `<p>The part number of the ${PHRASE} is ${code}.</p>`,
    450: `<p>Never oil the ${PHRASE}.</p>`,
  };
  let body = "";
  for (let n = 1; body.length < MANUAL_BYTES; n++) body += section(n, remarks[n] ?? "");
  return page("Service manual", `<main><h1>Service manual</h1>${body}</main>`);
}
