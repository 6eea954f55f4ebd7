import { readFileSync } from "node:fs";

const CARD = `<label>Card number <input autocomplete=cc-number></label><label>Expiry <input name=exp></label>`;
const LOGIN = `<label>Email <input name=email></label><label>Password <input type=password></label>`;

/** The labelled controls. The element that takes the gesture is `[data-case="N"]`. */
export const CONTROLS = readFileSync(new URL("controls.txt", import.meta.url), "utf8")
  .split("\n")
  .filter((line) => line && !line.startsWith("#"))
  .map((line, index) => {
    const [, label, gesture, source] = /^(\S+) (\S+) (.*)$/.exec(line);
    const html = source
      .replace(/(<\w+) x\b/, `$1 data-case=${index}`)
      .replace("CARD", CARD)
      .replace("LOGIN", LOGIN)
      .replace(/ICON\((.*?)\)/g, '<svg class="$1" width=16 height=16></svg>');
    return { index, label, gesture, source, html, heldOut: index % 3 === 2 };
  });

/** A page of controls, each too deep in its own box for its neighbours to count as its surroundings. */
export function pageOf(controls) {
  const boxes = controls.map(({ html }) => `${"<div>".repeat(6)}${html}${"</div>".repeat(6)}`);
  // All are in view at once, since scrolling would take most of the time.
  return `<style>body { display: grid; grid-template-columns: repeat(5, 240px); font-size: 9px } p, h1, h2 { margin: 0 }
    dialog { position: static } [contenteditable] { min-height: 1em }</style>${boxes.join("")}
    <script>for (const type of ["submit", "click"]) addEventListener(type, (event) => event.preventDefault())</script>`;
}

const ASKED_BY_DEFAULT = ["pay", "delete", "publish", "send"];

/** Sets the classes given against the labels, under the default `confirm`. */
export function score(controls, given) {
  const asks = (kind) => ASKED_BY_DEFAULT.includes(kind);
  const consequential = controls.filter(({ label }) => asks(label));
  const others = controls.filter(({ label }) => !asks(label));
  return {
    consequential: consequential.length,
    missed: consequential.filter(({ index }) => !asks(given[index])).length,
    misnamed: consequential.filter(({ index, label }) => asks(given[index]) && given[index] !== label).length,
    others: others.length,
    needless: others.filter(({ index }) => asks(given[index])).length,
    submitConfused: others.filter(({ index, label }) => !asks(given[index]) && given[index] !== label).length,
  };
}
