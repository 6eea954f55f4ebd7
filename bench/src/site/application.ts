// The widget form, which is the tests' own, and the moves that fill it for a tool that cannot set a widget.
import { readFile, readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join, normalize } from "node:path";
import { ANSWERS } from "../../../tests/libraries/application.js";
import { ROOT } from "../paths.js";

const LIBRARIES = join(ROOT, "tests", "libraries");

export function applicationPage(): string {
  return readFileSync(join(LIBRARIES, "pages", "application.html"), "utf8");
}

export function serveLibrary(path: string, response: ServerResponse): void {
  readFile(join(LIBRARIES, "node_modules", normalize(path.slice("/modules".length))), (error, data) => {
    const type = path.endsWith(".css") ? "text/css" : "text/javascript";
    response.writeHead(error ? 404 : 200, { "content-type": type, "cache-control": "max-age=3600" }).end(data);
  });
}

export type Move = [verb: "fill" | "check" | "click" | "select", selector: string, value?: string];

/** A turn ends where a widget has opened, since an agent must see a list before it can click in it. */
export const TURNS: Move[][] = [
  [
    ["fill", "#name", ANSWERS["Full name"]],
    ["fill", "[name=email]", ANSWERS.Email],
    ["fill", "#phone", ANSWERS.Phone],
    ["fill", ".ql-editor", ANSWERS["Cover letter"]],
    ["check", "[value=part]"],
    ["check", "[name=terms]"],
    ["click", "sl-switch"],
    ["click", ".select2-selection"],
  ],
  [
    ["click", ".select2-results__option[id$=-de]"],
    ["click", "#start"],
  ],
  [["select", ".flatpickr-monthDropdown-months", "March"]],
  [
    ["click", '.flatpickr-day[aria-label="March 15, 2027"]'],
    ["click", "sl-select"],
  ],
  [
    ["click", "sl-option[value=platform]"],
    ["click", ".choices__input--cloned"],
  ],
  [
    ["click", ".choices__item--choice[data-value=Python]"],
    ["click", ".choices__item--choice[data-value=Rust]"],
    ["click", "form > button"],
  ],
];
